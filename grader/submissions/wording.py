"""The notes that say why something in a submission was not graded. Its author reads them."""

from collections.abc import Iterable, Mapping, Sequence

from grader.model.assignment import Assignment
from grader.model.notes import Note, NoteKind
from grader.model.text import clipped
from grader.submissions.sought import main_name
from grader.submissions.tree import UNOPENED_SUFFIXES

DOCUMENT_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages")
_NOT_CODE = {
    (".ipynb",): "is a notebook; export it as a .py file",
    DOCUMENT_SUFFIXES: "is a document, not a Python file",
    UNOPENED_SUFFIXES: "is a kind of archive that is not opened; use zip",
    (".py.txt",): "is named as a text file; its name must end in .py",
}


def listed(names: Iterable[str], most: int = 6) -> str:
    names = [clipped(name, 200) for name in names]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def why_not_code(name: str) -> str | None:
    return next((why for suffixes, why in _NOT_CODE.items() if name.lower().endswith(suffixes)), None)


def no_code(seen: Sequence[str], starters: Sequence[str], assignment: Assignment) -> Note:
    if not seen:
        return Note(NoteKind.NO_CODE, "Nothing was graded: the submission is empty.")
    lacks = []
    if assignment.file:
        lacks.append(f"there is no {assignment.file}")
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


def code_not_run(code: Sequence[str]) -> list[Note]:
    """With this note, a submission that has nothing to grade is not given 0 as if it held no code."""
    return [Note(NoteKind.CODE_NOT_RUN, f"The work may be in {listed(code)}.", False)] if code else []


def not_read(unread: Mapping[str, str], fatal: bool = False) -> list[Note]:
    """`unread` holds why, by path."""
    texts = [f"{listed([path])} {why}." for path, why in list(unread.items())[:5]]
    if len(unread) > len(texts):
        texts.append(f"{len(unread) - len(texts):,} more entries were not read.")
    if fatal:
        texts[0] = f"Nothing was graded: {texts[0]}"
    return [Note(NoteKind.UNREADABLE, text) for text in texts]


def refused(limit: str) -> Note:
    return Note(NoteKind.REFUSED, f"Nothing was graded: the submission {limit}.")


def several_candidates(paths: Iterable[str]) -> Note:
    text = (
        f"Nothing was graded: each of these could be the work: {listed(paths)}. "
        "Hand in only the one that counts, or name that file when you check your work."
    )
    return Note(NoteKind.SEVERAL_CANDIDATES, text)


def other_candidates(graded: str, paths: Iterable[str]) -> Note:
    text = f"{listed([graded])} was graded. Not graded, though it could be the work: {listed(paths)}."
    return Note(NoteKind.OTHER_CANDIDATES, text)


def doubled(paths: Iterable[str]) -> Note:
    return Note(
        NoteKind.OTHER_CANDIDATES, f"There is more than one copy of {listed(paths)}. Only one was used."
    )


def garbled(names: Iterable[str]) -> Note:
    text = (
        f"The code names {listed(names)}, but the archive's names are in a local encoding such as GBK or "
        "cp850, not in UTF-8, so no such file was found."
    )
    return Note(NoteKind.GARBLED_NAMES, text)


def wrong_name(name: str, assignment: Assignment) -> Note:
    text = f"The file must be named {assignment.file}, not {listed([name])}. It was graded all the same."
    return Note(NoteKind.WRONG_FILE_NAME, text)
