"""One student's file, folder or archive -> the Submission to grade."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from grader.intake.companions import Companions, is_safe
from grader.intake.limits import CODE_BYTES, MB, LimitError, UnreadableError
from grader.intake.search import Candidate, Claim, Findings, has_right_name, search
from grader.intake.source import original_name
from grader.intake.submission import Note, Submission
from grader.intake.tree import ARCHIVE_SUFFIXES, LINK, File, Folder, folder_of, node_at
from grader.intake.walk import Place
from grader.library.model import Assignment

_NOT_CODE = {
    (".ipynb",): "is a notebook; export it as a .py file",
    (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages"): "is a document, not a Python file",
    (".rar", ".7z", ".bz2", ".xz"): "is a kind of archive that is not opened; use zip",
    (".py.txt",): "is named as a text file; its name must end in .py",
}


def read_submission(path: Path | str, assignment: Assignment) -> Submission:
    path = Path(path)
    node = node_at(path)
    student = Submission(stem_of(node.name) if isinstance(node, File) else node.name)
    if isinstance(node, Folder):
        return read_folder(student, node, assignment)
    if node.is_archive or _why_not_code(node.name):
        return read_folder(student, folder_of([node]), assignment)
    home = node_at(path.parent)
    assert isinstance(home, Folder)
    return _read_file(student, Place(node, home), node, assignment)


def read_folder(student: Submission, root: Folder, assignment: Assignment, file: str = "") -> Submission:
    """`student` with the work that is in `root`. `file` is the path that staff chose, if they did."""
    with ExitStack() as stack:
        found = search(root, assignment, stack, thorough=bool(file))
        if file:
            found.candidates = [each for each in found.candidates if each.place.path == file]
        try:
            return _choose(student, found, assignment)
        except LimitError as error:
            return noted(student, _refusal(str(error)))


def stem_of(name: str) -> str:
    suffix = next((each for each in ARCHIVE_SUFFIXES if name.lower().endswith(each)), None)
    return name[: -len(suffix)] if suffix else name.rpartition(".")[0] or name


def noted(submission: Submission, *notes: Note) -> Submission:
    return replace(submission, notes=(*submission.notes, *notes))


def listed(names: Iterable[str], most: int = 6) -> str:
    names = [name if len(name) <= 200 else f"{name[:200]}..." for name in names]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _read_file(student: Submission, place: Place, file: File, assignment: Assignment) -> Submission:
    """The folder around a named file may be anyone's, so only what the file asks for is taken from it."""
    try:
        if file.size > CODE_BYTES:
            raise UnreadableError(f"is larger than the limit of {CODE_BYTES // MB} MB")
        return _take(student, Candidate(place, file.read(), Claim.NAMED), assignment, spare=False)
    except UnreadableError as error:
        return noted(student, *_unread_notes({file.name: str(error)}))
    except LimitError as error:
        return noted(student, _refusal(str(error)))


def _choose(student: Submission, found: Findings, assignment: Assignment) -> Submission:
    if found.limit:
        return noted(student, _refusal(found.limit))
    unread = {path: why for path, why in found.unread.items() if why != LINK or _may_be_code(path)}
    best = _best(found.candidates)
    if not best or (best[0].claim == Claim.PYTHON and (len(found.candidates) > 1 or unread)):
        return noted(student, *(_unread_notes(found.unread) or [_no_code(found.seen, assignment)]))
    if len(best) > 1:
        text = f"Nothing was graded, since each of these could be the work: {listed(_paths(best))}."
        return noted(student, Note("several-candidates", text))
    submission = _take(student, best[0], assignment, spare=True)
    notes = [*_rivals(best[0], found.candidates), *_unread_notes(unread)]
    return noted(submission, *(note for note in notes if note not in submission.notes))


def _best(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates of the first rank that differ from each other, less those that another imports."""
    tied = [each for each in candidates if each.rank == candidates[0].rank]
    if not 1 < len(tied) <= 20:
        return tied
    uses = [frozenset(each.companions().files.values()) for each in tied]
    distinct = dict(zip(reversed(uses), reversed(tied), strict=True))
    best = [each for used, each in distinct.items() if not any(used < other for other in distinct)]
    return sorted(best, key=lambda each: each.place.path)


def _take(student: Submission, chosen: Candidate, assignment: Assignment, spare: bool) -> Submission:
    place, name = chosen.place, chosen.place.node.name
    right = has_right_name(place, assignment)
    entry = assignment.file if right and assignment.file and name != "__init__.py" else name
    if not is_safe(entry) or not entry.endswith(".py"):
        entry = assignment.file or "submission.py"
    companions = chosen.companions(entry)
    if spare and isinstance(place.node, File):
        companions.add_spare(but=place.node)
    notes = _companion_notes(companions)
    if not right:
        text = f"The file must be named {assignment.file}, but is named {name}. It was graded all the same."
        notes.insert(0, Note("wrong-file-name", text))
    return noted(
        replace(student, files=companions.files, entry=entry, folder="/".join(place.folders)), *notes
    )


def _companion_notes(companions: Companions) -> list[Note]:
    notes = _unread_notes(companions.unread)
    if companions.doubled:
        text = f"There is more than one copy of {listed(sorted(companions.doubled))}. Only one was used."
        notes.append(Note("other-candidates", text))
    return notes


def _rivals(chosen: Candidate, candidates: Sequence[Candidate]) -> list[Note]:
    others = [each for each in candidates if each.claim < Claim.PYTHON and each.source != chosen.source]
    if others:
        used = set(chosen.companions().files.values())
        others = [each for each in others if each.source not in used]
    if not others:
        return []
    text = (
        f"{chosen.place.path} was graded. Not graded, though it could be the work: {listed(_paths(others))}."
    )
    return [Note("other-candidates", text)]


def _no_code(seen: Sequence[str], assignment: Assignment) -> Note:
    if not seen:
        return Note("no-code", "There is nothing to grade: the submission is empty.")
    wanted = f"no Python file defines {assignment.defines[0]}"
    if assignment.file:
        wanted = f"there is no {assignment.file}, and {wanted}"
    reasons = [f" {listed([path])} {why}." for path in seen if (why := _why_not_code(path))]
    return Note(
        "no-code", f"Nothing was graded: {wanted}." + ("".join(reasons[:3]) or f" Found: {listed(seen)}.")
    )


def _why_not_code(name: str) -> str | None:
    return next((why for suffixes, why in _NOT_CODE.items() if name.lower().endswith(suffixes)), None)


def _may_be_code(path: str) -> bool:
    return original_name(path).lower().endswith((".py", *ARCHIVE_SUFFIXES))


def _unread_notes(unread: Mapping[str, str]) -> list[Note]:
    notes = [Note("unreadable", f"{listed([path])} {why}.") for path, why in list(unread.items())[:5]]
    if len(unread) > len(notes):
        notes.append(Note("unreadable", f"{len(unread) - len(notes):,} more entries were not read."))
    return notes


def _refusal(limit: str) -> Note:
    return Note("refused", f"Nothing was graded, since the submission {limit}.")


def _paths(candidates: Iterable[Candidate]) -> list[str]:
    return [each.place.path for each in candidates]
