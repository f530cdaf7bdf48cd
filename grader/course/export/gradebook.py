"""Filling in the instructor's own gradebook, with an account of every row and every submission."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from grader.course.export.marks import CohortMarks, Mark
from grader.course.roster.class_list import Roster, column_headed, points_row
from grader.course.roster.matches import Matches, match
from grader.course.roster.moodle_worksheet import why_work_is_elsewhere
from grader.course.roster.people import OTHER_NAME, Person, described, person_of, squeeze
from grader.course.roster.spreadsheet import SheetRow
from grader.model.errors import GraderError
from grader.model.notes import NoteKind
from grader.model.results import format_mark, rounded
from grader.model.text import listed

_EXCUSED = {"ex", "excused", "exempt"}
_WORTH_A_LOOK = (
    NoteKind.LATE_WITHOUT_TIME,
    NoteKind.OTHER_CANDIDATES,
    NoteKind.EARLIER_ATTEMPT,
    NoteKind.DRAFT,
    NoteKind.GARBLED_NAMES,
    NoteKind.CUT_SHORT,
    NoteKind.MISSING_PACKAGE,
    NoteKind.LATE_DISPUTED,
    NoteKind.PAST_CUT_OFF,
    NoteKind.REPAIR_BROKEN,
    NoteKind.UNREADABLE,
    # Release 1.1 gave a mark in spite of these.
    NoteKind.NO_REPAIR,
    NoteKind.OUT_OF_DATE,
    "repair-lapsed",
)
_RIVAL = "another submission may be this student's too"
_CANVAS_GROUPS = (
    "In a Canvas group assignment, a mark for one member goes to all, so a teammate's 0 would replace the "
    "group's mark. If this is one, upload no zeros, and check the preview."
)

_NUMBER = r"\d{1,9}(?:[.,]\d{1,9})?"

_MARK_HEADINGS = (
    re.compile(r"(?P<title>.+?) *\(\d+\)"),  # Canvas
    re.compile(r"(?P<title>.+?) *(?:\[Total Pts:.*\] *)?\|\d+"),  # Blackboard
    re.compile(r"(?P<title>.+?) Points Grade(?: *<.*>)?", re.IGNORECASE),  # Brightspace
    re.compile(r"(?P<title>Grade)", re.IGNORECASE),  # Moodle
)

# What a platform puts in a cell that has no mark yet.
_PLACEHOLDER = re.compile(r"-*|(?:needs (?:grading|marking)|in progress|not graded|ungraded)(?: ?\(.*\))?")

_MAXIMUM = re.compile(rf"(?:Total Pts:(?: up to)?|MaxPoints:) *({_NUMBER})", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    number: int
    heading: str
    maximum: Fraction | None  # None if the sheet does not say
    point: str  # the decimal mark


Remark = tuple[str, str]  # who, and what about them


@dataclass(frozen=True)
class GradebookRow:
    """What became of one student of the sheet."""

    person: int  # their place on the roster
    who: str
    mark: Mark | None
    value: Fraction | None  # as it was written; None if the cell was left
    withheld: str | None  # why they should get no feedback, if they should not


@dataclass
class FilledGradebook:
    values: dict[int, dict[int, str]] = field(default_factory=dict)  # by line, then by column
    entries: list[GradebookRow] = field(default_factory=list)
    filled: list[Remark] = field(default_factory=list)
    left: list[Remark] = field(default_factory=list)  # rows that stay as they were
    unplaced: list[Remark] = field(default_factory=list)  # submissions with no row
    to_check: list[Remark] = field(default_factory=list)  # among the filled
    loosely: int = 0  # how many of the filled were matched by less than a whole id
    warnings: list[str] = field(default_factory=list)


def scale_for(column: Column, marks: CohortMarks, scale: bool | None) -> Fraction:
    """What to multiply marks by. If the two maximums differ, the instructor has to say."""
    if scale and not column.maximum:
        raise GraderError(f"Cannot scale: the sheet does not say what {column.heading!r} is out of.")
    if column.maximum in (None, marks.maximum) or scale is False:
        return Fraction(1)
    assert column.maximum is not None
    if scale:
        return column.maximum / marks.maximum
    raise GraderError(
        f"{column.heading!r} is out of {format_mark(column.maximum)}, but the marks are out of "
        f"{format_mark(marks.maximum)}. Add --scale to convert them, or --no-scale to write them as they are."
    )


def fill(
    roster: Roster, column: Column, marks: CohortMarks, factor: Fraction, zero_missing: bool
) -> FilledGradebook:
    matching = match([person_of(each.student) for each in marks.students], roster.people, {})
    owner = {row: number for number, rows in matching.rows.items() for row in rows}
    doubted = {row for rows in matching.doubts.values() for row in rows}
    loose = LooseWork(roster, marks, matching)
    filling = FilledGradebook()
    for number, (person, rows) in enumerate(zip(roster.people, roster.rows, strict=True)):
        who = described(person.id, person.name)
        mark = marks.students[owner[number]] if number in owner else None
        is_absent = mark is None or (mark.missing and not mark.adjusted and not mark.final)
        why = _why_locked(roster, rows, column) or why_no_mark(mark)
        if is_absent and not why:
            why = _why_not_absent(roster, number, mark, number in doubted)
        if is_absent and not why:
            why = _why_not_zero(rows, column, loose.why_not_zero(person)) if zero_missing else _absence(mark)
        if why:
            filling.left.append((who, why))
            filling.entries.append(GradebookRow(number, who, mark, None, why))
            continue
        value = rounded(mark.final * factor if mark and mark.final else Fraction(0))
        filling.values |= {row.line: {column.number: str(value).replace(".", column.point)} for row in rows}
        filling.filled.append((who, str(value)))
        remarks = _remarks(rows[0][column.number], Fraction(value), column, mark)
        if is_absent:
            remarks.append("given 0, with nothing to grade")
        doubts = [_RIVAL] if number in doubted else []  # about whose work it is
        if mark and mark.has_note(NoteKind.OTHER_NAME):
            doubts.append(OTHER_NAME.text)
        if mark and (owner[number] in matching.loosely or mark.has_note(NoteKind.MATCHED_LOOSELY)):
            filling.loosely += 1
        elif mark and person_of(mark.student).is_named_unlike(person):
            doubts.append(OTHER_NAME.text)
        filling.to_check += ((who, remark) for remark in dict.fromkeys([*remarks, *doubts]))
        filling.entries.append(
            GradebookRow(number, who, mark, Fraction(value), doubts[0] if doubts else None)
        )
    if loose.groups or (zero_missing and "canvas_id" in roster.columns):
        filling.warnings.append(_CANVAS_GROUPS)
    for number, mark in enumerate(marks.students):
        if number not in matching.rows:
            rows_like = [roster.people[row] for row in matching.doubts.get(number, ())]
            filling.unplaced.append(_unplaced(mark, [described(each.id, each.name) for each in rows_like]))
    return filling


def _why_locked(roster: Roster, rows: Sequence[SheetRow], column: Column) -> str | None:
    changeable = column_headed(roster, "Grade can be changed")
    if changeable is not None and any(squeeze(row[changeable]) == "no" for row in rows):
        return "the grade is locked"
    if "canvas_id" in roster.columns and any(row[column.number].upper() == "N/A" for row in rows):
        return "N/A: Canvas takes no mark in this cell"
    for cell in (row[column.number] for row in rows):
        if squeeze(cell) in _EXCUSED:
            return "excused"
        if holds_other_grade(cell):
            return f"the cell holds {listed([cell])}, which is not a number; clear it to have it filled"
    return None


def why_no_mark(mark: Mark | None) -> str | None:
    return " ".join(each.text for each in mark.held) if mark and mark.held else None


def _why_not_absent(roster: Roster, person: int, mark: Mark | None, doubted: bool) -> str | None:
    """What this sheet knows and the run did not, with another roster or none."""
    if doubted:
        return "a submission may be this student's"
    if mark and mark.handed_in:
        return None
    elsewhere = why_work_is_elsewhere(roster, person)
    return elsewhere.text if elsewhere else None


def _absence(mark: Mark | None) -> str:
    return (
        "nothing to grade in the submission" if mark and mark.has_note(NoteKind.NO_CODE) else "no submission"
    )


def _why_not_zero(rows: Sequence[SheetRow], column: Column, loose_work: str | None) -> str | None:
    for row in rows:
        if number_in(row[column.number]):
            return f"nothing to grade, but the cell holds {row[column.number]}"
    return loose_work


def _remarks(old: str, value: Fraction, column: Column, mark: Mark | None) -> list[str]:
    remarks = [note.text for note in mark.student.notes if note.kind in _WORTH_A_LOOK] if mark else []
    if mark and mark.open_repair is not None and not mark.has_note(NoteKind.PAST_CUT_OFF):
        remarks.append(f"nobody has decided on a repair that earns {format_mark(mark.open_repair)}")
    if mark and not mark.handed_in and value:
        remarks.append("staff gave marks, though nothing was handed in")
    if mark and mark.by_hand and value and mark.has_note(NoteKind.LATE):
        remarks.append("the work is late, and an adjustment carries no late penalty")
    if number_in(old) not in (None, value):
        remarks.append(f"{old} was replaced by {format_mark(value)}")
    if column.maximum is not None and value > column.maximum:
        remarks.append("the mark is above the column's maximum")
    return remarks


def _unplaced(mark: Mark, rows_like: Sequence[str]) -> Remark:
    what = "no mark" if mark.final is None or mark.missing else f"mark {format_mark(mark.final)}"
    where = f"could be {listed(rows_like)}" if rows_like else "not in the sheet"
    return described(mark.student.id, mark.student.name), f"{what}; {where}"


class LooseWork:
    """The work whose owners are not all known."""

    def __init__(self, roster: Roster, marks: CohortMarks, matching: Matches) -> None:
        self._strays = marks.has_stray_work
        self.groups = _canvas_groups(roster, marks, matching)
        handed_in = [number for number, mark in enumerate(marks.students) if mark.handed_in]
        unplaced = [number for number in handed_in if number not in matching.rows]
        # If most of the work fits no row, the sheet's ids are not the download's, and they rule nobody out.
        ids_fit = len(unplaced) <= len(handed_in) / 2
        has_groups = any(each.group or not each.name for each in roster.people)
        self._by_kinds: dict[frozenset[str], str] = {}  # one such submission for each set of kinds of id
        for number in unplaced:
            if ids_fit and number in matching.doubts:
                continue  # its rows are known, and are left for that reason
            student = marks.students[number].student
            kinds = set(student.identifiers) if ids_fit else set()
            kinds.discard("folder")  # typed by someone, and perhaps mistyped
            if has_groups:
                kinds.discard("moodle_id")  # it may be a group's
            self._by_kinds.setdefault(frozenset(kinds), described(student.id, student.name))

    def why_not_zero(self, person: Person) -> str | None:
        for kinds, who in self._by_kinds.items():
            # Work that has an id of a kind that this row has too, and yet fitted no row, is someone else's.
            if kinds.isdisjoint(person.identifiers):
                return f"work that was given to no row, such as {who}, may be this student's"
        if self._strays:
            return "an entry of the download that belongs to no one may be this student's"
        if self.groups:
            return f"this student may be in a group, such as {listed(self.groups, most=1)}"
        return None


def _canvas_groups(roster: Roster, marks: CohortMarks, matching: Matches) -> Sequence[str]:
    """Canvas files a group's work under the group's name and one member's id, and names no other member."""
    if "canvas_id" not in roster.columns:
        return []
    groups = []
    for number, rows in matching.rows.items():
        mark, row = marks.students[number], roster.people[rows[0]]
        other_name = mark.has_note(OTHER_NAME.kind) or person_of(mark.student).is_named_unlike(row)
        if other_name and number not in matching.loosely:
            groups.append(f"that of {described(row.id, row.name)}")
    return groups


def choose_column(roster: Roster, wanted: str | None, titles: Sequence[str]) -> Column:
    """The one named by `wanted`; else the only one with one of `titles`, or the only one for marks."""
    sheet = roster.sheet
    headings = {n: sheet.header[n] for n in range(len(sheet.header.cells))}
    for taken in roster.columns.values():
        headings.pop(taken, None)
    marks = {n: title for n, heading in headings.items() if (title := _title(heading))}
    found = _named(headings, marks, wanted) if wanted else _for_assignment(headings, marks, titles)
    if len(found) != 1:
        options = listed((repr(headings[n]) for n in found or marks or headings), most=30)
        advice = f"Choose with --column from: {options}." if options else "It has no column for marks."
        raise GraderError(f"{sheet.path}: cannot tell which column is for {wanted or titles[0]!r}. {advice}")
    point = _decimal_mark(roster, {*found, *marks, column_headed(roster, "Maximum grade")})
    return Column(found[0], headings[found[0]], _maximum(roster, found[0]), point)


def _named(headings: dict[int, str], marks: dict[int, str], wanted: str) -> list[int]:
    """`marks` holds the title of each column that the platform made for marks."""
    exact = [n for n, heading in headings.items() if heading == wanted]
    return exact or _titled(headings | marks, [wanted])


def _for_assignment(headings: dict[int, str], marks: dict[int, str], titles: Sequence[str]) -> list[int]:
    squeezed = [squeeze(title) for title in titles]
    added_by_hand = {n: heading for n, heading in headings.items() if squeeze(heading) in squeezed}
    candidates = (marks | added_by_hand) or headings
    return _titled(candidates, titles) or list(marks)


def number_in(cell: str) -> Fraction | None:
    return Fraction(cell.replace(",", ".")) if re.fullmatch(_NUMBER, cell) else None


def holds_other_grade(cell: str) -> bool:
    """Such as `complete`, `B+` or `85%`. Someone meant it, and no number of marks says the same."""
    text = " ".join(cell.lower().split())
    return number_in(text) is None and not _PLACEHOLDER.fullmatch(text)


def _title(heading: str) -> str | None:
    matches = (pattern.fullmatch(heading[:500]) for pattern in _MARK_HEADINGS)
    return next((match["title"] for match in matches if match), None)


def _titled(columns: dict[int, str], titles: Sequence[str]) -> list[int]:
    exact = [n for n, title in columns.items() if squeeze(title) in map(squeeze, titles)]
    # By whole words, so that "Lab 1" is not found in "Lab 10".
    within = "|".join(rf"(?<!\w){re.escape(title)}(?!\w)" for title in titles)
    return exact or [n for n, title in columns.items() if re.search(within, title, re.IGNORECASE)]


def _decimal_mark(roster: Roster, columns: Collection[int | None]) -> str:
    """As in the `columns` of marks. Elsewhere, 1,2 may be a list of sections."""
    cells = [row[column] for row in roster.sheet.rows for column in columns if column is not None]
    numbers = "".join(cell for cell in cells if number_in(cell) is not None)
    return "," if numbers.count(",") > numbers.count(".") else "."


def _maximum(roster: Roster, column: int) -> Fraction | None:
    sheet = roster.sheet
    if match := _MAXIMUM.search(sheet.header[column]):
        return number_in(match[1])
    if column_headed(roster, "Scale") is not None and "moodle_id" in roster.columns:
        raise GraderError(f"{sheet.path}: this assignment is graded on a scale. In Moodle, give it points.")
    if row := points_row(sheet):
        cells = [(row, row[column])]
    elif (beside := column_headed(roster, "Maximum grade")) is not None:
        cells = [(rows[0], rows[0][beside]) for rows in roster.rows]
    else:
        return None
    for row, cell in cells:
        if cell and number_in(cell) is None:
            raise GraderError(f"{sheet.path}:{row.line}: the maximum {cell!r} is not a number such as 10.00.")
    return next((number_in(cell) for _, cell in cells if cell), None)
