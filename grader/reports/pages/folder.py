"""students/ and staff/: which pages are up to date, and which are left over."""

import hashlib
from collections.abc import Collection, Iterable
from pathlib import Path

from grader.feedback.report import Report
from grader.model.files import Staging, write_text
from grader.reports.page_names import folded, untagged
from grader.reports.pages.stamp import Stamper, is_current, read_stamp

FOLDERS = ("students", "staff")


class PageFolders:
    def __init__(self, out: Path, stamper: Stamper, fresh: bool = False) -> None:
        self._out, self._stamper, self._fresh = out, stamper, fresh

    def write(self, name: str, report: Report, staging: Staging | None) -> str:
        """Write the report's page, unless it is current, and return its stamp."""
        path = self._out / ("staff" if report.audience == "staff" else "students") / name
        stamp = f"{_owner(name)}-{self._stamper.stamp(report)}"
        if self._fresh or not is_current(path, stamp) or (staging and path in staging):
            from grader.reports.pages.student import student_page

            write_text(staging.draft_of(path) if staging else path, student_page(report, stamp))
        return stamp

    def are_current(self, name: str, stamps: tuple[str, str]) -> bool:
        """Whether both pages of this name are whole and have these stamps, in the order of `FOLDERS`."""
        pages = (self._out / folder / name for folder in FOLDERS)
        return all(map(is_current, pages, stamps))

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            for folder in FOLDERS:
                (self._out / folder / name).unlink(missing_ok=True)

    def remove_all_but(self, names: Collection[str]) -> None:
        """Only pages that the grader wrote, under the name it gave them: a user's copy is theirs."""
        by_folded = {folded(name): name for name in names}
        for folder in FOLDERS:
            for path in [each for each in (self._out / folder).glob("*.html") if each.name not in names]:
                twin = by_folded.get(folded(path.name))  # some disks list a file under another spelling
                in_use = twin and path.samefile(path.with_name(twin))
                if not in_use and read_stamp(path).startswith(_owner(path.name)):
                    path.unlink()


def _owner(name: str) -> str:
    return hashlib.sha256(ascii(folded(untagged(name))).encode()).hexdigest()[:8]
