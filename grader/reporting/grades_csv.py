"""grades.csv: a row for each student, for a spreadsheet."""

import csv
import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

from grader.files import replacing
from grader.model.assignment import Assignment
from grader.model.results import format_mark
from grader.reporting.summary import Summary

# Also after a semicolon or a tab, since some spreadsheets start a new cell there.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@])|^(?=[\t\r])")


def write_grades(path: Path, assignment: Assignment, rows: Iterable[Summary]) -> None:
    header = ["id", *assignment.rubric, "total", "final", "name", "status", "adjustments"]
    with replacing(path) as stream:
        writer = csv.writer(stream)
        writer.writerow(map(_text, header))
        writer.writerows(_cells(assignment, row) for row in rows)


def _cells(assignment: Assignment, row: Summary) -> list[str]:
    criteria = [None if row.score is None else row.criteria.get(name) for name in assignment.rubric]
    adjustments = " | ".join(f"{each.reason} ({format_mark(each.amount)})" for each in row.adjustments)
    marks = map(_number, [*criteria, row.score, row.final])
    return [_text(row.id), *marks, _text(row.name), row.status, _text(adjustments)]


def _number(mark: Fraction | None) -> str:
    return "" if mark is None else format_mark(mark)


def _text(text: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run as a formula."""
    return _FORMULA.sub("'", text.replace("\0", "\N{REPLACEMENT CHARACTER}"))
