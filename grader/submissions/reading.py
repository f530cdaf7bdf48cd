"""One student's file, folder or archive -> the Submission to grade."""

import posixpath
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from grader.model.assignment import Assignment
from grader.model.notes import Note
from grader.model.submission import Submission
from grader.submissions import wording
from grader.submissions.companions import Companions
from grader.submissions.limits import LimitError, UnreadableError
from grader.submissions.names import is_safe
from grader.submissions.projects import gather
from grader.submissions.search import (
    MOST_FOLLOWED,
    Candidate,
    Claim,
    Shortlist,
    has_right_name,
    misnamed_work,
    possible_code,
    search,
)
from grader.submissions.sought import defines_the_work
from grader.submissions.source import mentions
from grader.submissions.tree import (
    ARCHIVE_SUFFIXES,
    DENIED,
    LINK,
    SPECIAL,
    UNOPENED_SUFFIXES,
    File,
    Folder,
    MachineError,
    folder_at,
    folder_of,
    node_at,
)
from grader.submissions.walk import Location


def read_submission(path: Path | str, assignment: Assignment) -> Submission:
    path = Path(path)
    node = node_at(path)
    if isinstance(node, Folder):
        return read_folder(Submission(node.name), folder_at(path, _answers(assignment, path)), assignment)
    student = Submission(stem_of(node.name))
    if node.is_archive or wording.why_not_code(node.name):
        return read_folder(student, folder_of([node]), assignment)
    try:
        return _read_file(student, node, folder_at(path.parent, _answers(assignment, path)), assignment)
    except UnreadableError as error:
        _require_permission({node.name: str(error)})
        return noted(student, *wording.not_read({node.name: str(error)}, fatal=True))
    except LimitError as error:
        return noted(student, wording.refused(str(error)))


def read_folder(student: Submission, root: Folder, assignment: Assignment, file: str = "") -> Submission:
    """`student` with the work that is in `root`. `file` is the path that staff chose, if they did."""
    with ExitStack() as stack:
        try:
            return _choose(student, search(root, assignment, stack, only=file), assignment)
        except LimitError as error:
            return noted(student, wording.refused(str(error)))


def stem_of(name: str) -> str:
    suffix = next((each for each in ARCHIVE_SUFFIXES if name.lower().endswith(each)), None)
    return name[: -len(suffix)] if suffix else name.rpartition(".")[0] or name


def noted(submission: Submission, *notes: Note) -> Submission:
    return replace(submission, notes=tuple(dict.fromkeys((*submission.notes, *notes))))


def _answers(assignment: Assignment, path: Path) -> list[Path]:
    """What never joins a submission by lying near it, as when the library is checked out inside it in CI."""
    answers = [*assignment.sources, *assignment.data_files, *filter(None, [assignment.toolkit])]
    if assignment.reference and assignment.reference.resolve().parent != path.resolve():
        answers.append(assignment.reference)
    return answers


def _read_file(student: Submission, file: File, home: Folder, assignment: Assignment) -> Submission:
    """The folder around a named file may be anyone's, so only the files that it asks for are taken."""
    chosen = Candidate(Location(file, home), file.read_code())
    # A file under a name of its own, beside others that define the class, is one of a cohort's.
    among_classmates = not has_right_name(chosen.place, assignment)

    def is_own(sibling: File) -> bool:
        if not among_classmates:
            return True
        return sibling.is_python and not defines_the_work(sibling.read_code(), assignment)

    companions = gather(chosen.source, chosen.place, is_own)
    if not among_classmates:
        _add_for_suite(companions, assignment)
        companions.add_unnamed_data()
    return _take(student, chosen, companions, assignment)


def _choose(student: Submission, found: Shortlist, assignment: Assignment) -> Submission:
    if found.limit:
        return noted(student, wording.refused(found.limit))
    unread = {path: why for path, why in found.unread.items() if _matters(path, why)}
    best = _best(found.candidates)
    # A file with neither the name nor the class is taken only if nothing else could be the work.
    alone = len(found.candidates) == 1 and not unread and not any(map(wording.why_not_code, found.seen))
    if not best or (best[0].claim == Claim.PYTHON and (not alone or misnamed_work(found, assignment))):
        _require_permission(found.unread)
        if found.unread:
            return noted(student, *wording.not_read(found.unread, fatal=True))
        starters = [each.place.path for each in found.starters]
        code = [path for path in possible_code(found, assignment) if path not in starters]
        return noted(student, wording.no_code(found.seen, starters, assignment), *wording.code_not_run(code))
    if len(best) > 1:
        return noted(student, wording.several_candidates(each.place.path for each in best))
    [chosen] = best
    unread |= _unopened(found.seen, chosen.companions)
    notes = [*_rivals(chosen, found.candidates), *wording.not_read(unread)]
    _add_for_suite(chosen.companions, assignment)
    chosen.companions.add_unnamed_data()
    chosen.companions.add_spare()
    if names := _lost_to_encoding(chosen):
        notes.append(wording.garbled(names))
    return noted(_take(student, chosen, chosen.companions, assignment), *notes)


def _add_for_suite(companions: Companions, assignment: Assignment) -> None:
    if suite := assignment.suite:
        companions.add_named_by(content for path, content in suite.files.items() if path.endswith(".py"))


def _require_permission(unread: Mapping[str, str]) -> None:
    """No student chooses who may read their files on this machine."""
    if denied := [path for path, why in unread.items() if why == DENIED]:
        raise MachineError(f"The grader has no permission to read {wording.listed(denied)}.")


def _unopened(seen: Sequence[str], companions: Companions) -> dict[str, str]:
    """The archives that may hold the real work, when what lies beside them is only the starter."""
    archives = [path for path in seen if path.lower().endswith(UNOPENED_SUFFIXES)]
    unused = [path for path in archives if not companions.is_named(posixpath.basename(path))]
    return {path: why for path in unused if (why := wording.why_not_code(path))}


def _lost_to_encoding(chosen: Candidate) -> list[str]:
    """The files that the code names, and that its archive may hold under garbled names."""
    if not any(folder.garbled for folder in (*chosen.place.above, chosen.place.parent)):
        return []
    kept = {posixpath.basename(path) for path in chosen.companions.files}
    names = {name for source in chosen.code for name in mentions(source)} - kept
    return sorted(name for name in names if not name.isascii() and posixpath.splitext(name)[1][1:].isalnum())


def _matters(path: str, why: str) -> bool:
    """A link to something that is not code is nothing to remark on."""
    return why not in (LINK, SPECIAL) or path.lower().endswith((".py", *ARCHIVE_SUFFIXES))


def _best(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates of the first rank that differ from each other, less those that another imports."""
    tied = [each for each in candidates if each.rank == candidates[0].rank]
    if not 1 < len(tied) <= MOST_FOLLOWED:
        return tied
    distinct = {each.code: each for each in reversed(tied)}
    best = [each for code, each in distinct.items() if not any(code < other for other in distinct)]
    return sorted(best, key=lambda each: each.place.path)


def _rivals(chosen: Candidate, candidates: Sequence[Candidate]) -> list[Note]:
    used = chosen.code
    paths = [each.place.path for each in candidates if each.claim < Claim.PYTHON and each.source not in used]
    return [wording.other_candidates(chosen.place.path, paths)] if paths else []


def _take(
    student: Submission, chosen: Candidate, companions: Companions, assignment: Assignment
) -> Submission:
    place, name = chosen.place, chosen.place.node.name
    right = has_right_name(place, assignment)
    entry = assignment.file if right and assignment.file and name != "__init__.py" else name
    if not is_safe(entry) or not entry.endswith(".py"):
        entry = assignment.file or "submission.py"
    entry = "/".join((*companions.inside, entry))
    files = {path: data for path, data in companions.files.items() if not f"{path}/".startswith(f"{entry}/")}
    folder = posixpath.normpath("/".join((".", *place.folders, *[".."] * len(companions.inside))))
    _require_permission(companions.unread)
    notes = [] if right else [wording.wrong_name(name, assignment)]
    if companions.doubled:
        notes.append(wording.doubled(sorted(companions.doubled)))
    notes += wording.not_read(companions.unread)
    files = {entry: chosen.source} | files
    return noted(replace(student, files=files, entry=entry, folder="" if folder == "." else folder), *notes)
