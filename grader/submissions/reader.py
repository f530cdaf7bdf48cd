"""One student's file, folder or archive -> the Submission to grade, with notes on what was left out."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from grader.model.assignment import Assignment
from grader.model.files import module_file
from grader.model.notes import Note, NoteKind
from grader.model.submission import Submission
from grader.model.text import listed
from grader.submissions.search import (
    MOST_FOLLOWED,
    Candidate,
    Claim,
    SearchResult,
    has_right_name,
    misnamed_work,
    possible_code,
    search,
)
from grader.submissions.source_scan import defines_the_work, main_name, mentions, original_name
from grader.submissions.supporting_files import SupportingFiles, gather
from grader.submissions.tree import (
    ARCHIVE_SUFFIXES,
    DENIED,
    DOCUMENT_SUFFIXES,
    LINK,
    SPECIAL,
    UNOPENED_SUFFIXES,
    File,
    Folder,
    LimitError,
    Location,
    MachineError,
    UnreadableError,
    folder_at,
    folder_of,
    is_safe,
    node_at,
)

_NOT_CODE = {
    DOCUMENT_SUFFIXES: "is a document, not a Python file",
    UNOPENED_SUFFIXES: "is a kind of archive that is not opened; use zip",
    (".py.txt",): "is named as a text file; its name must end in .py",
}


def read_submission(path: Path | str, assignment: Assignment) -> Submission:
    path = Path(path)
    node = node_at(path)
    if isinstance(node, Folder):
        return read_folder(Submission(node.name), folder_at(path, _answers(assignment, path)), assignment)
    student = Submission(stem_of(node.name))
    if node.is_archive or why_not_code(node.name):
        return read_folder(student, folder_of([node]), assignment)
    try:
        return _read_file(student, node, folder_at(path.parent, _answers(assignment, path)), assignment)
    except UnreadableError as error:
        _require_permission({node.name: str(error)})
        return noted(student, *_unread_notes({node.name: str(error)}, fatal=True))
    except LimitError as error:
        return noted(student, _refusal_note(str(error)))


def read_folder(
    student: Submission, root: Folder, assignment: Assignment, file: str = "", with_spare: bool = True
) -> Submission:
    """`student` with the work that is in `root`. `file` is the path that staff chose, if they did.

    Spare files are those beside the program that it does not name.
    """
    with ExitStack() as stack:
        try:
            if assignment.form == "package" and (
                work := _read_package(student, root, assignment, file, stack)
            ):
                return work
            return _choose(student, search(root, assignment, stack, only=file), assignment, with_spare)
        except LimitError as error:
            return noted(student, _refusal_note(str(error)))


def _read_package(
    student: Submission, root: Folder, assignment: Assignment, only: str, stack: ExitStack
) -> Submission | None:
    from grader.submissions.package import find_packages, read_package

    name = assignment.hand_in.removesuffix("/")
    try:
        found = {
            path: each
            for path, each in find_packages(root, name, stack).items()
            if only.rstrip("/") in ("", path)
        }
        if len(found) != 1:
            return noted(student, _tie_note(found)) if found else None
        [(path, folder)] = found.items()
        files, unread = read_package(folder, name)
    except UnreadableError:
        return None  # the search for a single file says why
    _require_permission(unread)
    notes = (
        []
        if original_name(folder.name) == name
        else [_wrong_name_note(folder.name or "the upload", assignment)]
    )
    work = replace(student, files=files, entry=f"{name}/__init__.py", folder=posixpath.dirname(path))
    return noted(work, *notes, *_unread_notes(unread))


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

    supporting = gather(chosen.source, chosen.place, is_own)
    if not among_classmates:
        _add_for_suite(supporting, assignment)
        supporting.add_unnamed_data()
    return _take(student, chosen, supporting, assignment)


def _choose(student: Submission, found: SearchResult, assignment: Assignment, with_spare: bool) -> Submission:
    if found.limit:
        return noted(student, _refusal_note(found.limit))
    unread = {path: why for path, why in found.unread.items() if _matters(path, why)}
    best = _best(found.candidates)
    # A file with neither the name nor the class is taken only if nothing else could be the work.
    alone = len(found.candidates) == 1 and not unread and not any(map(why_not_code, found.seen))
    if not best or (best[0].claim == Claim.PYTHON and (not alone or misnamed_work(found, assignment))):
        _require_permission(found.unread)
        if found.unread:
            return noted(student, *_unread_notes(found.unread, fatal=True))
        starters = [each.place.path for each in found.starters]
        code = [path for path in possible_code(found, assignment) if path not in starters]
        return noted(student, _no_code_note(found.seen, starters, assignment), *_code_not_run_notes(code))
    if len(best) > 1:
        return noted(student, _tie_note(each.place.path for each in best))
    [chosen] = best
    unread |= _unopened(found.seen, chosen.supporting)
    notes = [*_rivals(chosen, found.candidates), *_unread_notes(unread)]
    _add_for_suite(chosen.supporting, assignment)
    chosen.supporting.add_unnamed_data()
    if with_spare:
        chosen.supporting.add_spare()
    if names := _lost_to_encoding(chosen):
        notes.append(_garbled_note(names))
    return noted(_take(student, chosen, chosen.supporting, assignment), *notes)


def _add_for_suite(supporting: SupportingFiles, assignment: Assignment) -> None:
    if suite := assignment.suite:
        supporting.add_named_by(content for path, content in suite.files.items() if path.endswith(".py"))


def _require_permission(unread: Mapping[str, str]) -> None:
    """No student chooses who may read their files on this machine."""
    if denied := [path for path, why in unread.items() if why == DENIED]:
        raise MachineError(f"The grader has no permission to read {listed(denied)}.")


def _unopened(seen: Sequence[str], supporting: SupportingFiles) -> dict[str, str]:
    """The archives that may hold the real work, when what lies beside them is only the starter."""
    archives = [path for path in seen if path.lower().endswith(UNOPENED_SUFFIXES)]
    unused = [path for path in archives if not supporting.is_named(posixpath.basename(path))]
    return {path: why for path in unused if (why := why_not_code(path))}


def _lost_to_encoding(chosen: Candidate) -> list[str]:
    """The files that the code names, and that its archive may hold under garbled names."""
    if not any(folder.garbled for folder in (*chosen.place.above, chosen.place.parent)):
        return []
    kept = {posixpath.basename(path) for path in chosen.supporting.files}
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
    return [_other_candidates_note(chosen.place.path, paths)] if paths else []


def _take(
    student: Submission, chosen: Candidate, supporting: SupportingFiles, assignment: Assignment
) -> Submission:
    place, name = chosen.place, chosen.place.node.name
    right = has_right_name(place, assignment)
    entry = assignment.file if right and assignment.file and name != "__init__.py" else name
    notebook = name if name.lower().endswith(".ipynb") else ""
    if notebook:
        entry = assignment.file or module_file(name)
    if not is_safe(entry) or not entry.endswith(".py"):
        entry = assignment.file or "submission.py"
    entry = "/".join((*supporting.inside, entry))
    files = {path: data for path, data in supporting.files.items() if not f"{path}/".startswith(f"{entry}/")}
    folder = posixpath.normpath("/".join((".", *place.folders, *[".."] * len(supporting.inside))))
    _require_permission(supporting.unread)
    notes = [] if right else [_wrong_name_note(name, assignment)]
    if supporting.duplicated:
        notes.append(_duplicates_note(sorted(supporting.duplicated)))
    notes += _unread_notes(supporting.unread)
    files = {entry: chosen.source} | files
    folder = "" if folder == "." else folder
    return noted(replace(student, files=files, entry=entry, folder=folder, notebook=notebook), *notes)


def why_not_code(name: str) -> str | None:
    return next((why for suffixes, why in _NOT_CODE.items() if name.lower().endswith(suffixes)), None)


def _no_code_note(seen: Sequence[str], starters: Sequence[str], assignment: Assignment) -> Note:
    if not seen:
        return Note(NoteKind.NO_CODE, "Nothing was graded: the submission is empty.")
    lacks = []
    if assignment.file:
        lacks.append(f"there is no {assignment.handed_in}")
    if name := main_name(assignment):
        lacks.append(f"no Python file defines {name}")
    wanted = ", and ".join(lacks) or "no Python file stands out as the work"
    if starters:
        wanted = f"{listed(starters)} is the untouched starter, and no other Python file is the work"
    reasons = [f"{listed([path])} {why}." for path in seen if (why := why_not_code(path))]
    found = " ".join(reasons[:3]) or f"Found: {listed(seen)}."
    may_hold_it = any(path.lower().endswith(UNOPENED_SUFFIXES) for path in seen)
    return Note(
        NoteKind.UNREADABLE if may_hold_it else NoteKind.NO_CODE, f"Nothing was graded: {wanted}. {found}"
    )


def _code_not_run_notes(code: Sequence[str]) -> list[Note]:
    """With this note, a submission that has nothing to grade is not given 0 as if it held no code."""
    return [Note(NoteKind.CODE_NOT_RUN, f"The work may be in {listed(code)}.", False)] if code else []


def _unread_notes(unread: Mapping[str, str], fatal: bool = False) -> list[Note]:
    """`unread` holds why, by path."""
    texts = [f"{listed([path])} {why}." for path, why in list(unread.items())[:5]]
    if len(unread) > len(texts):
        texts.append(f"{len(unread) - len(texts):,} more entries were not read.")
    if fatal:
        texts[0] = f"Nothing was graded: {texts[0]}"
    return [Note(NoteKind.UNREADABLE, text) for text in texts]


def _refusal_note(limit: str) -> Note:
    return Note(NoteKind.REFUSED, f"Nothing was graded: the submission {limit}.")


def _tie_note(paths: Iterable[str]) -> Note:
    text = (
        f"Nothing was graded: each of these could be the work: {listed(paths)}. "
        "Hand in only the one that counts, or name that file when you check your work."
    )
    return Note(NoteKind.SEVERAL_CANDIDATES, text)


def _other_candidates_note(graded: str, paths: Iterable[str]) -> Note:
    text = f"{listed([graded])} was graded. Not graded, though it could be the work: {listed(paths)}."
    return Note(NoteKind.OTHER_CANDIDATES, text)


def _duplicates_note(paths: Iterable[str]) -> Note:
    return Note(
        NoteKind.OTHER_CANDIDATES, f"There is more than one copy of {listed(paths)}. Only one was used."
    )


def _garbled_note(names: Iterable[str]) -> Note:
    text = (
        f"The code names {listed(names)}, but the archive's names are in a local encoding such as GBK or "
        "cp850, not in UTF-8, so no such file was found."
    )
    return Note(NoteKind.GARBLED_NAMES, text)


def _wrong_name_note(name: str, assignment: Assignment) -> Note:
    text = f"The file must be named {assignment.handed_in}, not {listed([name])}. It was graded all the same."
    return Note(NoteKind.WRONG_FILE_NAME, text)
