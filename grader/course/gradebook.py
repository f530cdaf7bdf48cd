"""Filling in the instructor's own gradebook, with an account of every row and every submission."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from grader.course.columns import Column, column_headed, holds_other_grade, number_in
from grader.course.enrolment import OTHER_NAME, person_of
from grader.course.marks import Mark, Marks
from grader.course.matching import match
from grader.course.people import described, squeeze
from grader.course.roster import Roster
from grader.course.sheet import Row
from grader.course.worksheet import why_work_is_elsewhere
from grader.course.zeros import LooseWork
from grader.model.errors import GraderError
from grader.model.notes import NoteKind
from grader.model.results import format_mark, rounded
from grader.submissions.wording import listed

_EXCUSED = {"ex", "excused", "exempt"}
_WORTH_A_LOOK = {
    "late-without-time",
    "other-candidates",
    "earlier-attempt",
    "other-name",
    "draft",
    "garbled-names",
    "cut-short",
    "missing-package",
    "late-disputed",
    "past-cut-off",
    "repair-lapsed",
    "repair-broken",
    "no-repair",
    "decision-lapsed",
    "unreadable",
}
_RIVAL = "another submission may be this student's too"
_CANVAS_GROUPS = (
    "In a Canvas group assignment, a mark for one member goes to all, so a teammate's 0 would replace the "
    "group's mark. If this is one, upload no zeros, and check the preview."
)

Remark = tuple[str, str]  # who, and what about them


@dataclass(frozen=True)
class Entry:
    """What became of one student of the sheet."""

    person: int  # their place on the roster
    who: str
    mark: Mark | None
    value: Fraction | None  # as it was written; None if the cell was left
    withheld: str | None  # why they should get no feedback, if they should not


@dataclass
class Filling:
    values: dict[int, dict[int, str]] = field(default_factory=dict)  # by line, then by column
    entries: list[Entry] = field(default_factory=list)
    filled: list[Remark] = field(default_factory=list)
    left: list[Remark] = field(default_factory=list)  # rows that stay as they were
    unplaced: list[Remark] = field(default_factory=list)  # submissions with no row
    to_check: list[Remark] = field(default_factory=list)  # among the filled
    loosely: int = 0  # how many of the filled were matched by less than a whole id
    warnings: list[str] = field(default_factory=list)


def scale_for(column: Column, marks: Marks, scale: bool | None) -> Fraction:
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


def fill(roster: Roster, column: Column, marks: Marks, factor: Fraction, zero_missing: bool) -> Filling:
    matching = match([person_of(each.student) for each in marks.students], roster.people, {})
    owner = {row: number for number, rows in matching.rows.items() for row in rows}
    doubted = {row for rows in matching.doubts.values() for row in rows}
    loose = LooseWork(roster, marks, matching)
    filling = Filling()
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
            filling.entries.append(Entry(number, who, mark, None, why))
            continue
        value = rounded(mark.final * factor if mark and mark.final else Fraction(0))
        filling.values |= {row.line: {column.number: str(value).replace(".", column.point)} for row in rows}
        filling.filled.append((who, str(value)))
        cautions = _cautions(rows[0][column.number], Fraction(value), column, mark)
        if is_absent:
            cautions.append("given 0, with nothing to grade")
        if number in doubted:
            cautions.append(_RIVAL)
        if mark and (owner[number] in matching.loosely or mark.has_note(NoteKind.MATCHED_LOOSELY)):
            filling.loosely += 1
        elif mark and person_of(mark.student).is_named_unlike(person):
            cautions.append(OTHER_NAME.text)
        filling.to_check += ((who, caution) for caution in dict.fromkeys(cautions))
        doubt = next((each for each in cautions if each in (_RIVAL, OTHER_NAME.text)), None)
        filling.entries.append(Entry(number, who, mark, Fraction(value), doubt))
    if loose.groups or (zero_missing and "canvas_id" in roster.columns):
        filling.warnings.append(_CANVAS_GROUPS)
    for number, mark in enumerate(marks.students):
        if number not in matching.rows:
            rows_like = [roster.people[row] for row in matching.doubts.get(number, ())]
            filling.unplaced.append(_unplaced(mark, [described(each.id, each.name) for each in rows_like]))
    return filling


def _why_locked(roster: Roster, rows: Sequence[Row], column: Column) -> str | None:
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


def _why_not_zero(rows: Sequence[Row], column: Column, loose_work: str | None) -> str | None:
    for row in rows:
        if number_in(row[column.number]):
            return f"nothing to grade, but the cell holds {row[column.number]}"
    return loose_work


def _cautions(old: str, value: Fraction, column: Column, mark: Mark | None) -> list[str]:
    cautions = [note.text for note in mark.student.notes if note.kind in _WORTH_A_LOOK] if mark else []
    if mark and mark.open_repair is not None and not mark.has_note(NoteKind.PAST_CUT_OFF):
        cautions.append(f"nobody has decided on a repair that earns {format_mark(mark.open_repair)}")
    if mark and not mark.handed_in and value:
        cautions.append("staff gave marks, though nothing was handed in")
    if number_in(old) not in (None, value):
        cautions.append(f"{old} was replaced by {format_mark(value)}")
    if column.maximum is not None and value > column.maximum:
        cautions.append("the mark is above the column's maximum")
    return cautions


def _unplaced(mark: Mark, rows_like: Sequence[str]) -> Remark:
    what = "no mark" if mark.final is None or mark.missing else f"mark {format_mark(mark.final)}"
    where = f"could be {listed(rows_like)}" if rows_like else "not in the sheet"
    return described(mark.student.id, mark.student.name), f"{what}; {where}"
