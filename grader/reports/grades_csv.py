"""grades.csv: a row for each student, for a spreadsheet."""

import csv
import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from grader.model.assignment import Assignment
from grader.model.files import replacing
from grader.model.results import format_mark
from grader.reports.summary import Summary

# Also after a semicolon or a tab, since some spreadsheets start a new cell there.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@])|^(?=[\t\r])")
# The heading for each kind of identifier by which a course may know its students.
_OTHER_IDS = {
    "student_id": "student_id",
    "id": "roster_id",
    "username": "username",
    "email": "email",
    "github": "github",
}


def write_grades(path: Path, assignment: Assignment, rows: Sequence[Summary]) -> None:
    kinds = [kind for kind in _OTHER_IDS if any(row.identifiers.get(kind, row.id) != row.id for row in rows)]
    header = ["id", *assignment.rubric, "total", "final", "name", "status", "adjustments"]
    header += (_OTHER_IDS[kind] for kind in kinds)
    with replacing(path) as stream:
        writer = csv.writer(stream)
        writer.writerow(map(as_text, header))
        for row in rows:
            other_ids = [as_text(row.identifiers.get(kind, "")) for kind in kinds]
            writer.writerow([*_cells(assignment, row), *other_ids])


def _cells(assignment: Assignment, row: Summary) -> list[str]:
    known = {} if row.score is None else row.criteria
    criteria = [None if name in row.awaited else known.get(name) for name in assignment.rubric]
    changes = (*row.deductions, *row.adjustments)
    adjustments = " | ".join(f"{each.reason} ({format_mark(each.amount)})" for each in changes)
    marks = map(_number, [*criteria, row.score, row.final])
    return [as_text(row.id), *marks, as_text(row.name), row.status, as_text(adjustments)]


def _number(mark: Fraction | None) -> str:
    return "" if mark is None else format_mark(mark)


def as_text(text: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run as a formula."""
    return _FORMULA.sub("'", text.replace("\0", "\N{REPLACEMENT CHARACTER}"))
