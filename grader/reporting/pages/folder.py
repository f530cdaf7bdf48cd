"""students/ and staff/: which file is whose, which are up to date, and which are left over."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from grader.files import write_text
from grader.reporting.file_names import folded, page_name, tagged_name, untagged

FOLDERS = ("students", "staff")

_STAMP = re.compile(rb'<meta name="grader-stamp" content="(\w+-\w+)">')


class PageFolders:
    def __init__(self, out: Path) -> None:
        self._out = out
        self._first: dict[str, str] = {}  # a folded name -> the first id to want it
        self.names: dict[str, str] = {}  # an id -> the name of its pages

    def claim(self, student_id: str) -> None:
        """If two ids want one name, neither gets it: so nothing depends on who came first."""
        name = page_name(student_id)
        first = self._first.setdefault(folded(name), student_id)
        if first != student_id:
            self._rename(first, tagged_name(first))
            name = tagged_name(student_id)
        self.names.setdefault(student_id, name)

    def write(self, folder: str, student_id: str, digest: str, make: Callable[[str], str]) -> None:
        """Write `make(stamp)`, unless the page there was made from what `digest` stands for."""
        path = self._out / folder / self.names[student_id]
        stamp = f"{_owner(path.name)}-{digest}"
        if _read_stamp(path) != stamp:
            write_text(path, make(stamp))

    def remove_left_over(self) -> None:
        """Only pages that the grader wrote, under the name it gave them: a user's copy is theirs."""
        names = set(self.names.values())
        by_folded = {folded(name): name for name in names}
        for folder in FOLDERS:
            for path in [each for each in (self._out / folder).glob("*.html") if each.name not in names]:
                twin = by_folded.get(folded(path.name))  # some disks list a file under another spelling
                in_use = twin and path.samefile(path.with_name(twin))
                if not in_use and _read_stamp(path).startswith(_owner(path.name)):
                    path.unlink()

    def _rename(self, student_id: str, name: str) -> None:
        for folder in FOLDERS:
            (self._out / folder / self.names[student_id]).replace(self._out / folder / name)
        self.names[student_id] = name


def _owner(name: str) -> str:
    return hashlib.sha256(ascii(folded(untagged(name))).encode()).hexdigest()[:8]


def _read_stamp(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as stream:
        found = _STAMP.search(stream.read(300))
    return found[1].decode() if found else ""
