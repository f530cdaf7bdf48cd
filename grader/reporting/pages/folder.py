"""students/ and staff/: which pages are up to date, and which are left over."""

import hashlib
import os
import re
from collections.abc import Collection
from pathlib import Path

from grader.files import write_text
from grader.model.assignment import Assignment
from grader.reporting.file_names import folded, untagged
from grader.reporting.pages.stamp import Stamper
from grader.reporting.report import Report

FOLDERS = ("students", "staff")

_STAMP = re.compile(rb'<meta name="grader-stamp" content="(\w+-\w+)">')


class PageFolders:
    def __init__(self, out: Path, assignment: Assignment, fresh: bool = False) -> None:
        self._out, self._fresh = out, fresh
        self._stamper = Stamper(assignment)

    def write(self, name: str, report: Report) -> None:
        """Write the report's page, unless the one there is whole and was made from the same."""
        path = self._out / ("staff" if report.audience == "staff" else "students") / name
        stamp = f"{_owner(name)}-{self._stamper.stamp(report)}"
        if self._fresh or _read_stamp(path) != stamp or not _is_whole(path):
            from grader.reporting.pages.student import student_page

            write_text(path, student_page(report, stamp))

    def remove_all_but(self, names: Collection[str]) -> None:
        """Only pages that the grader wrote, under the name it gave them: a user's copy is theirs."""
        by_folded = {folded(name): name for name in names}
        for folder in FOLDERS:
            for path in [each for each in (self._out / folder).glob("*.html") if each.name not in names]:
                twin = by_folded.get(folded(path.name))  # some disks list a file under another spelling
                in_use = twin and path.samefile(path.with_name(twin))
                if not in_use and _read_stamp(path).startswith(_owner(path.name)):
                    path.unlink()


def _owner(name: str) -> str:
    return hashlib.sha256(ascii(folded(untagged(name))).encode()).hexdigest()[:8]


def _read_stamp(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as stream:
        found = _STAMP.search(stream.read(300))
    return found[1].decode() if found else ""


def _is_whole(path: Path) -> bool:
    """A student's text is escaped, so this tag stands nowhere but at the end."""
    with path.open("rb") as stream:
        stream.seek(-16, os.SEEK_END)
        return b"</html>" in stream.read()
