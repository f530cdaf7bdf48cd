"""A class list, or a platform's gradebook read as one."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.course.roster.people import INTERNAL, PUBLIC, Person, squeeze
from grader.course.roster.spreadsheet import Sheet, SheetRow, read_sheet
from grader.model.errors import GraderError
from grader.submissions.times import parse_time

# Compared without case, spaces or punctuation. Of two columns for one thing, the first listed here is used.
_HEADINGS = {
    "student_id": "student id, student number, student no, sis user id, sid, orgdefinedid, id number, "
    "roster identifier",
    "id": "id, identifier, user id, zid",
    "username": "username, sis login id, login, login id, netid, user",
    "email": "email, email address, mail, student email",
    "github": "github username, github",
    "folder": "folder, repository, student repository name",
    "canvas_id": "canvas id",
    "moodle_id": "moodle id",
    "brightspace_id": "brightspace id",
    "name": "full name, student name, name, student",
    "first": "first name, given name, given names, forename, first",
    "last": "last name, surname, family name, last",
    "group": "group, group name, team",
    "time": "submitted at, submitted, submission time, submission timestamp, submission date, "
    "date submitted, time submitted, submitted on, last modified (submission)",
    "status": "status",
    "due": "due date",
}
_MEANINGS = {
    squeeze(each): meaning for meaning, headings in _HEADINGS.items() for each in headings.split(",")
}
_WHO = {*PUBLIC, *INTERNAL, "name", "first", "last"}
_CANVAS_ROWS = {"pointspossible", "muted", "manualposting"}
_NO_VALUE = {"", "-", "n/a"}


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    columns: Mapping[str, int]  # by meaning
    people: Sequence[Person]
    rows: Sequence[Sequence[SheetRow]]  # of each person; a student in two sections can have two

    def cell(self, person: int, meaning: str) -> str:
        return self.rows[person][0][self.columns[meaning]] if meaning in self.columns else ""

    def has_time(self, person: int) -> bool:
        return self.cell(person, "time").lower() not in _NO_VALUE

    def where(self, person: int) -> str:
        return f"{self.sheet.path}:{self.rows[person][0].line}"

    def times(self) -> list[datetime | None]:
        """When each person submitted. A date such as 01/02/2026 is read only if another shows the order."""
        texts = {person: self.cell(person, "time") for person in range(len(self.people))}
        given = {person: text for person, text in texts.items() if self.has_time(person)}
        best, other = sorted((_read_times(given, True), _read_times(given, False)), key=len, reverse=True)
        for person, text in given.items():
            if person not in best:
                cause = "is not a date and time"
            elif len(other) == len(given) and other[person] != best[person]:
                cause = "could be day first or month first"
            else:
                continue
            raise GraderError(f"{self.where(person)}: {text!r} {cause}. Write it like 2026-03-01 17:00.")
        return [best.get(person) for person in texts]


def _read_times(texts: Mapping[int, str], day_first: bool) -> dict[int, datetime]:
    """Those that can be read in this order."""
    return {person: time for person, text in texts.items() if (time := parse_time(text, day_first))}


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path, lambda heading: _MEANINGS.get(squeeze(heading)))
    columns = _columns(sheet)
    found: dict[str, tuple[Person, list[SheetRow]]] = {}
    for row in sheet.rows:
        if _is_no_student(row, columns):
            continue
        person = _person(sheet, row, columns)
        # Rows that have only a name are two people, even if it is the same name.
        first, rows = found.setdefault(person.id if person.identifiers else f"\n{row.line}", (person, []))
        other_time = bool(rows) and "time" in columns and row[columns["time"]] != rows[0][columns["time"]]
        if first != person or other_time:
            raise GraderError(
                f"{path}:{row.line}: {person.id} is also on line {rows[0].line}, with other details."
            )
        rows.append(row)
    if not found:
        raise GraderError(f"{path} lists no students.")
    people = _with_shared_folders([person for person, _ in found.values()])
    return Roster(sheet, columns, people, [rows for _, rows in found.values()])


def _with_shared_folders(people: Sequence[Person]) -> list[Person]:
    holders = Counter(person.identifiers.get("folder") for person in people)

    def member(person: Person) -> Person:
        own = dict(person.identifiers)
        return replace(person, shared_folder=own.pop("folder"), identifiers=own)

    shared = {folder for folder, count in holders.items() if folder and count > 1}
    return [member(each) if each.identifiers.get("folder") in shared else each for each in people]


def is_id_heading(heading: str) -> bool:
    return _MEANINGS.get(squeeze(heading)) in PUBLIC or squeeze(heading) == "student"


def _is_no_student(row: SheetRow, columns: Mapping[str, int]) -> bool:
    """Canvas's rows under the header, and a rule or a total that someone has added."""
    who = {squeeze(row[column]) for meaning, column in columns.items() if meaning in _WHO} - {""}
    is_canvas_row = who <= _CANVAS_ROWS and any(squeeze(cell) in _CANVAS_ROWS for cell in row.cells)
    return not any(map(squeeze, row.cells)) or who in ({"total"}, {"average"}) or is_canvas_row


def _columns(sheet: Sheet) -> dict[str, int]:
    headings = [squeeze(cell) for cell in sheet.header.cells]
    columns: dict[str, int] = {}
    for heading, meaning in _MEANINGS.items():
        if heading in headings:
            columns.setdefault(meaning, headings.index(heading))
    if not columns.keys() & _WHO:
        raise GraderError(
            f"{sheet.path}: no heading says who the students are. Give it a header row with ID, "
            f"Student number, Username, Email or Name. "
            f"Line {sheet.header.line} has: {', '.join(sheet.header.cells[:8])[:200]}"
        )
    if "student" in headings and headings[columns["name"]] != "student":
        columns.setdefault("id", headings.index("student"))  # beside a Name, it can only be an id
    if "id" in columns and _is_canvas(sheet, headings):
        columns["canvas_id"] = columns.pop("id")
    elif "identifier" in headings and _is_moodle(sheet, headings.index("identifier")):
        columns["moodle_id"] = headings.index("identifier")
        if columns["id"] == columns["moodle_id"]:
            del columns["id"]
    return columns


def _is_canvas(sheet: Sheet, headings: Sequence[str]) -> bool:
    named = "student" in headings or "lastname" in headings
    marks = any(re.search(r"\(\d+\)\s*$", cell) for cell in sheet.header.cells)
    return (
        named
        and "section" in headings
        and (marks or "sisloginid" in headings or points_row(sheet) is not None)
    )


def points_row(sheet: Sheet) -> SheetRow | None:
    """Canvas's row of maximums."""
    return next((row for row in sheet.rows if "pointspossible" in map(squeeze, row.cells)), None)


def _is_moodle(sheet: Sheet, column: int) -> bool:
    return any(re.fullmatch(r"\D+\s\d+", row[column]) for row in sheet.rows)


def _person(sheet: Sheet, row: SheetRow, columns: Mapping[str, int]) -> Person:
    where = f"{sheet.path}:{row.line}"
    if any(cell.strip() for cell in row.cells[len(sheet.header.cells) :]):
        raise GraderError(
            f"{where}: the row has more cells than the header. "
            f"Put quotes around a cell that holds {sheet.separator!r}."
        )
    cells = {meaning: " ".join(row[column].split()) for meaning, column in columns.items()}
    identifiers = {
        kind: identifier_in(where, kind, cells[kind])
        for kind in (*PUBLIC, *INTERNAL)
        if cells.get(kind, "").lstrip("#").lower() not in _NO_VALUE
    }
    name = _name(cells)
    if not (identifiers or name):
        raise GraderError(f"{where}: the row has neither an id nor a name.")
    alias = cells.get("moodle_id", "").rpartition(" ")[0]
    return Person(name, identifiers, cells.get("group", ""), alias)


def _name(cells: Mapping[str, str]) -> str:
    first, last = cells.get("first") or cells.get("name", ""), cells.get("last", "")
    if "first" not in cells and squeeze(last) in squeeze(first):
        return first  # it is the full name already
    return f"{first} {last}".strip()


def identifier_in(where: str, kind: str, text: str) -> str:
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.IGNORECASE):
        raise GraderError(f"{where}: a spreadsheet has rounded an id to {text}. Format that column as text.")
    if kind == "moodle_id":
        return text.split()[-1]
    if whole := re.fullmatch(r"(\d+)\.0", text):  # from a program that read the column as numbers
        return whole[1]
    # Brightspace's #00123, and the ="00123" and '00123 that keep a spreadsheet from eating zeros.
    return re.sub(r"""^[#']|^="(.*)"$""", r"\1", text)


def column_headed(roster: Roster, heading: str) -> int | None:
    headings = [squeeze(cell) for cell in roster.sheet.header.cells]
    return headings.index(squeeze(heading)) if squeeze(heading) in headings else None
