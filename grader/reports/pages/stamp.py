"""A digest of all that a page is made from. A page that already bears it need not be made again."""

import hashlib
import os
import re
from pathlib import Path

import grader
from grader.model.assignment import Assignment
from grader.reports.serialiser import Serialiser

_STAMP = re.compile(rb'<meta name="grader-stamp" content="([\w-]+)">')


class Stamper:
    """A digest of some records and the code. No hidden case counts, unless the records hold it."""

    def __init__(self, assignment: Assignment) -> None:
        self._serialiser = Serialiser(assignment, by_content=True)
        self._basis = hashlib.sha256()
        for path in _code_files(assignment):
            self._basis.update(path.read_bytes())

    def stamp(self, *records: object) -> str:
        digest = self._basis.copy()
        digest.update(self._serialiser.dumps(records).encode())
        return digest.hexdigest()[:32]


def is_current(page: Path, stamp: str) -> bool:
    """Whether the page is there, is whole, and was made from the same."""
    if read_stamp(page) != stamp:
        return False
    with page.open("rb") as stream:
        stream.seek(-16, os.SEEK_END)
        return b"</html>" in stream.read()  # a student's text is escaped, so this stands only at the end


def read_stamp(page: Path) -> str:
    if not page.is_file():
        return ""
    with page.open("rb") as stream:
        found = _STAMP.search(stream.read(300))
    return found[1].decode() if found else ""


def _code_files(assignment: Assignment) -> list[Path]:
    package = Path(grader.__file__).parent
    paths = [*package.rglob("*.py"), *package.glob("reports/pages/templates/*")]
    if assignment.toolkit:
        paths += assignment.toolkit.rglob("*")
    # A toolkit may draw with the reference's help, and look-alikes are judged beyond the starter.
    paths += filter(None, (assignment.reference, assignment.starter))
    return sorted((path for path in paths if path.suffix != ".pyc" and path.is_file()), key=str)
