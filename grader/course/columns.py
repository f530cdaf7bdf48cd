"""Finding the column of a gradebook that takes the marks, and what it is out of."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from grader.course.people import squeeze
from grader.course.roster import Roster, points_row
from grader.model.errors import GraderError
from grader.submissions.wording import listed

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


def column_headed(roster: Roster, heading: str) -> int | None:
    headings = [squeeze(cell) for cell in roster.sheet.header.cells]
    return headings.index(squeeze(heading)) if squeeze(heading) in headings else None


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
