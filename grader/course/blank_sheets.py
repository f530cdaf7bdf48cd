"""Blank sheets for tutors, which `grade --marks` reads once they are filled."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from grader.course.columns import column_headed
from grader.course.enrolment import person_of
from grader.course.marks import Mark
from grader.course.matching import match
from grader.course.people import fold, squeeze
from grader.course.roster import Roster
from grader.course.tutor_sheets import open_tutor_sheet
from grader.model.errors import GraderError
from grader.submissions.wording import listed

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
