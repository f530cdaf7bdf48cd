"""A digest of all that a page is made from. A page that already bears it need not be made again."""

import hashlib
from pathlib import Path

import grader
from grader.model.assignment import Assignment
from grader.reporting.report import Report
from grader.reporting.serialising import Serialiser

RENDERING = ("model", "marking", "feedback", "reporting")  # the packages whose code shapes a page


class Stamper:
    """A page depends on its report, and on the code that renders it and draws its pictures."""

    def __init__(self, assignment: Assignment) -> None:
        self._serialiser = Serialiser(assignment)
        self._code = hashlib.sha256(grader.__version__.encode())
        for path in _code_files(assignment):
            self._code.update(path.read_bytes())

    def stamp(self, report: Report) -> str:
        digest = self._code.copy()
        digest.update(self._serialiser.dumps(report).encode())
        return digest.hexdigest()[:32]


def _code_files(assignment: Assignment) -> list[Path]:
    folders = [Path(grader.__file__).parent / package for package in RENDERING]
    if assignment.toolkit:
        folders.append(assignment.toolkit)
    paths = [path for folder in folders for path in sorted(folder.rglob("*"))]
    if assignment.reference:  # a toolkit may draw with its help
        paths.append(assignment.reference)
    return [path for path in paths if path.is_file() and path.suffix != ".pyc"]
