"""Tutors' sheets, blank and filled: `id`, a column for each tutor's criterion, `comment` and `submission`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.course.decisions.actions import Action, Comment, GiveMark
from grader.course.decisions.versions import DIGEST, Statement
from grader.course.export.marks import Mark
from grader.course.roster.class_list import Roster, column_headed, identifier_in, is_id_heading
from grader.course.roster.matches import match
from grader.course.roster.people import Directory, fold, person_of, squeeze
from grader.course.roster.spreadsheet import Sheet, SheetRow, read_sheet
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.results import format_mark
from grader.model.text import listed

_COMMENT = ("comment", "comments", "feedback", "feedbackcomments")
_NO_MARK = ("", "-", "n/a")
_NUMBER = re.compile(r"[+-]?(?:\d{1,9}(?:[.,]\d{0,20})?|[.,]\d{1,20})")
_OUT_OF = re.compile(r"\s*(?:[(\[].*|/.*|out of .*)$", re.IGNORECASE)  # as in "Style (out of 2)"


@dataclass(frozen=True)
class TutorSheet:
    sheet: Sheet
    id: int  # each of these is a column's number
    criteria: dict[str, int]
    comment: int | None
    submission: int | None  # the version of the work that was marked


def read_tutor_sheets(
    paths: Sequence[Path], assignment: Assignment, students: Directory
) -> dict[int, list[Statement]]:
    """By each student's position in the directory. A bad mark is an error."""
    if paths and not assignment.by_tutor:
        raise GraderError(
            f"--marks is for tutors' criteria, and the rubric of {assignment.name} has none. "
            "Add one such as 'style: {marks: 2, by: tutor}'."
        )
    statements = defaultdict[int, list[Statement]](list)
    for table in (open_tutor_sheet(path, assignment.by_tutor) for path in paths):
        for row in table.sheet.rows:
            where = f"{table.sheet.path}:{row.line}"
            if squeeze(row[table.id]) in ("total", "average") and not students.has(row[table.id]):
                continue
            comment = _comment(table, row, where)
            said: list[Action] = [
                *_marks(table, row, where, assignment),
                *([Comment(comment)] if comment else []),
            ]
            if said:
                source, version = f"{table.sheet.path.name}:{row.line}", _version(table, row)
                student = _student(row[table.id], where, students)
                statements[student] += (Statement(each, source, version) for each in said)
    return dict(statements)


def open_tutor_sheet(path: Path, criteria: Sequence[str]) -> TutorSheet:
    def is_known(heading: str) -> bool:
        return bool(is_id_heading(heading) or _criterion(heading, criteria) or squeeze(heading) in _COMMENT)

    sheet = read_sheet(path, is_known)
    headings, where = sheet.header.cells, f"{path}:{sheet.header.line}"
    columns: dict[str, int] = {}
    for number, heading in enumerate(headings):
        name = _criterion(heading, criteria)
        if name and columns.setdefault(name, number) != number:
            raise GraderError(f"{where}: two columns are for {name}. Keep one of them.")
    others = {squeeze(heading): n for n, heading in enumerate(headings) if n not in columns.values()}
    ids = [heading for heading in ("id", *others) if heading in others and is_id_heading(heading)]
    if not (ids and columns):
        raise GraderError(
            f"{where}: a sheet of marks needs the heading 'id', and one for {' or '.join(criteria)}. "
            f"This line has: {', '.join(headings[:8])[:200]}"
        )
    comment = next((others[heading] for heading in _COMMENT if heading in others), None)
    return TutorSheet(sheet, others[ids[0]], columns, comment, others.get("submission"))


def _criterion(heading: str, criteria: Sequence[str]) -> str | None:
    if heading.strip() in criteria:
        return heading.strip()
    for spelling in (squeeze(heading), squeeze(_OUT_OF.sub("", heading[:200]))):
        for name in criteria:
            if spelling and spelling == squeeze(name):
                return name
    return None


def _comment(table: TutorSheet, row: SheetRow, where: str) -> str:
    """An unquoted comma moves the cells after it, and would turn a mark of 1,5 into 1."""
    sheet = table.sheet
    width = max(n for n, heading in enumerate(sheet.header.cells, 1) if heading.strip())
    comment = "" if table.comment is None else row[table.comment]
    has_moved = comment.isdigit() and sheet.separator == ","
    if has_moved or any(cell.strip() for cell in row.cells[width:]):
        raise GraderError(
            f"{where}: a cell seems to have spilled into the next. Put quotes around a mark or a comment "
            f"that holds {sheet.separator!r}. A comment cannot be a bare number."
        )
    return "\n".join(comment.splitlines())


def _marks(table: TutorSheet, row: SheetRow, where: str, assignment: Assignment) -> Iterator[GiveMark]:
    for name, column in table.criteria.items():
        cell, weight = fold(row[column]), assignment.rubric[name]
        if cell in _NO_MARK:
            continue
        mark = Fraction(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
        if mark is None or not 0 <= mark <= weight:
            raise GraderError(
                f"{where}: the mark of {row[table.id]} for {name} must be a number from 0 to "
                f"{format_mark(weight)}, not {row[column][:40]!r}."
            )
        yield GiveMark(name, mark)


def _version(table: TutorSheet, row: SheetRow) -> str:
    """A column of this name may also be the tutor's own, such as one of links."""
    match = DIGEST.fullmatch(fold(row[table.submission])) if table.submission is not None else None
    return match[1] if match else ""


def _student(cell: str, where: str, students: Directory) -> int:
    if not cell:
        raise GraderError(f"{where}: the row has no id.")
    text = cell if students.has(cell) else identifier_in(where, "id", cell)
    return students.find_in_sheet(text, where)


UNASSIGNED = "unassigned"
ABOUT = ("id", "name", "page", "submission")  # the columns that come filled


def split(students: Sequence[Mark], roster: Roster, heading: str) -> dict[str, list[Mark]]:
    """By each one's cell in a column of the roster, letter case and spacing aside."""
    column = column_headed(roster, heading)
    if column is None:
        known = listed((repr(cell) for cell in roster.sheet.header.cells if cell), most=30)
        raise GraderError(f"{roster.sheet.path} has no column {heading!r}. It has {known}.")
    matching = match([person_of(each.student) for each in students], roster.people, {})
    spellings: dict[str, str] = {}
    parts = defaultdict(list)
    for number, student in enumerate(students):
        people = matching.rows.get(number)
        cell = " ".join(roster.rows[people[0]][0][column].split()) if people else ""
        name = cell or UNASSIGNED
        parts[spellings.setdefault(fold(name), name)].append(student)
    return dict(sorted(parts.items()))


def is_blank(path: Path, criteria: Sequence[str]) -> bool:
    """Whether it is a sheet of marks in which nobody has written, so that it can be replaced."""
    try:
        sheet = open_tutor_sheet(path, criteria).sheet
    except GraderError:
        return False
    about = {n for n, heading in enumerate(sheet.header.cells) if squeeze(heading) in ABOUT}
    written = (cell.strip() for row in sheet.rows for n, cell in enumerate(row.cells) if n not in about)
    return sheet.header.line == 1 and not any(written)
