"""Filling in the instructor's own gradebook, with an account of every row and every submission."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from grader.course.columns import Column, column_headed, number_in
from grader.course.enrolment import OTHER_NAME, person_of
from grader.course.marks import Mark, Marks
from grader.course.matching import match
from grader.course.people import described, squeeze
from grader.course.roster import Roster
from grader.course.sheet import Row
from grader.errors import GraderError
from grader.intake.wording import listed
from grader.model.results import format_mark, rounded

_EXCUSED = {"ex", "excused", "exempt"}
# Work may exist that nobody has graded, so these never become a 0.
_UNDECIDED = {"several-candidates", "uncertain-match", "refused", "unreadable"}
_WORTH_A_LOOK = {
    "late-without-time",
    "other-candidates",
    "earlier-attempt",
    "other-name",
    "draft",
    "cut-short",
    "missing-package",
    "late-disputed",
    "past-cut-off",
    "unreadable",
}

Remark = tuple[str, str]  # who, and what about them


@dataclass
class Filling:
    values: dict[int, str] = field(default_factory=dict)  # by line
    filled: list[Remark] = field(default_factory=list)
    left: list[Remark] = field(default_factory=list)  # rows that stay as they were
    unplaced: list[Remark] = field(default_factory=list)  # submissions with no row
    to_check: list[Remark] = field(default_factory=list)  # among the filled
    loosely: int = 0  # how many of the filled were matched by less than a whole id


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
    filling = Filling()
    for number, (person, rows) in enumerate(zip(roster.people, roster.rows, strict=True)):
        who = described(person.id, person.name)
        mark = marks.students[owner[number]] if number in owner else None
        why = _why_locked(roster, rows, column) or _why_no_mark(mark, number in doubted, zero_missing)
        if why:
            filling.left.append((who, why))
            continue
        value = rounded(mark.final * factor if mark and mark.final else Fraction(0))
        filling.values |= {row.line: str(value).replace(".", column.point) for row in rows}
        filling.filled.append((who, str(value)))
        cautions = _cautions(rows[0][column.number], Fraction(value), column, mark)
        if mark is None or (mark.missing and not mark.adjusted):
            cautions.append("given 0, with nothing to grade")
        if number in doubted:
            cautions.append("another submission may be this student's too")
        if mark and (owner[number] in matching.loosely or _has_note(mark, "matched-loosely")):
            filling.loosely += 1
        elif mark and person_of(mark.student).is_named_unlike(person):
            cautions.append(OTHER_NAME.text)
        filling.to_check += ((who, caution) for caution in cautions)
    for number, mark in enumerate(marks.students):
        if number not in matching.rows:
            rows_like = [roster.people[row] for row in matching.doubts.get(number, ())]
            filling.unplaced.append(_unplaced(mark, [described(each.id, each.name) for each in rows_like]))
    return filling


def _why_locked(roster: Roster, rows: Sequence[Row], column: Column) -> str | None:
    changeable = column_headed(roster, "Grade can be changed")
    if changeable is not None and any(squeeze(row[changeable]) == "no" for row in rows):
        return "the grade is locked"
    return "excused" if any(squeeze(row[column.number]) in _EXCUSED for row in rows) else None


def _why_no_mark(mark: Mark | None, doubted: bool, zero_missing: bool) -> str | None:
    if mark and mark.final is None:
        return "the grader failed on this submission; grade again"
    if mark and (not mark.missing or mark.adjusted):
        return None
    notes = mark.student.notes if mark else ()
    if undecided := next((note for note in notes if note.kind in _UNDECIDED), None):
        return undecided.text
    if doubted:
        return "a submission may be this student's"
    if zero_missing:
        return None
    return "nothing to grade in the submission" if mark and _has_note(mark, "no-code") else "no submission"


def _has_note(mark: Mark, kind: str) -> bool:
    return any(note.kind == kind for note in mark.student.notes)


def _cautions(old: str, value: Fraction, column: Column, mark: Mark | None) -> list[str]:
    cautions = [note.text for note in mark.student.notes if note.kind in _WORTH_A_LOOK] if mark else []
    if number_in(old) not in (None, value):
        cautions.append(f"{old} was replaced by {format_mark(value)}")
    if column.maximum is not None and value > column.maximum:
        cautions.append("the mark is above the column's maximum")
    return cautions


def _unplaced(mark: Mark, rows_like: Sequence[str]) -> Remark:
    what = "no mark" if mark.final is None or mark.missing else f"mark {format_mark(mark.final)}"
    where = f"could be {listed(rows_like)}" if rows_like else "not in the sheet"
    return described(mark.student.id, mark.student.name), f"{what}; {where}"
