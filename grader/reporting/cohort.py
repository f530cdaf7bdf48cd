"""The folder of reports for a cohort."""

import json
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from grader.errors import GraderError
from grader.files import sweep_drafts, write_text
from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.submission import Note
from grader.reporting.changes import MarkChange, earlier_marks, mark_changes, regrade_warnings
from grader.reporting.file_names import page_names
from grader.reporting.grades_csv import write_grades
from grader.reporting.ownership import (
    earlier_results,
    file_digest,
    keep_if_edited,
    require_own_grades,
    require_own_pages,
)
from grader.reporting.pages.cases import cases_page
from grader.reporting.pages.folder import FOLDERS, PageFolders
from grader.reporting.pages.index import Index
from grader.reporting.report import Report
from grader.reporting.results_json import header, submission_record, write_results
from grader.results_file import Json


@dataclass(frozen=True)
class Edition:
    """What is true of all the reports in a folder."""

    assignment: Assignment
    machine: Machine
    students: tuple[str, ...]  # their ids
    notes: tuple[Note, ...] = ()  # about no one student
    revealed: bool = False
    roster: Path | None = None
    policy: Path | None = None
    marks: tuple[Path, ...] = ()  # the tutors' sheets
    decisions_digest: str | None = None


def claim_folder(out: Path, assignment: Assignment, students: Iterable[str]) -> Json | None:
    """Refuse a folder where anyone's file would be lost. Returns what `earlier_results` finds there."""
    earlier = earlier_results(out)
    if earlier and earlier["command"] == "grade" and earlier["assignment"] != assignment.name:
        raise GraderError(
            f"{out} holds the marks of another assignment, {earlier['assignment']!r}. "
            "Choose another folder with --out, or delete that one."
        )
    known = (earlier and earlier_marks(earlier)) or {}  # their pages are ours, however damaged
    new = [name for student, name in page_names(students).items() if student not in known]
    require_own_pages([out / "index.html", out / "cases.html"])
    require_own_pages(out / folder / name for folder in FOLDERS for name in new)
    require_own_grades(out / "grades.csv")
    return earlier


class CohortFolder:
    """Takes each student's reports in any order, and writes the same files whatever the order.

    The caller holds the folder's lock.
    """

    def __init__(self, out: Path, edition: Edition, fresh: bool = False) -> None:
        self._out, self._edition = out, edition
        earlier = claim_folder(out, edition.assignment, edition.students)
        self._earlier_marks = (earlier and earlier_marks(earlier)) or {}
        self._grades_digest = (earlier or {}).get("grades_digest")
        self.warnings = regrade_warnings(earlier, edition.roster, edition.policy, edition.marks)
        self.has_interim = False
        self._names = page_names(edition.students)
        self._pages = PageFolders(out, edition.assignment, fresh)
        self._index = Index(edition.assignment, edition.machine, edition.revealed, self._names)
        out.mkdir(parents=True, exist_ok=True)
        sweep_drafts(out)
        write_text(out / "cases.html", cases_page(edition.assignment))
        # Records wait on disk, next to their destination, since a system's temporary folder may be memory.
        self._spool = tempfile.TemporaryFile(dir=out)  # noqa: SIM115
        self._close = weakref.finalize(self, _discard, self._spool)
        self._offsets: dict[str, int] = {}

    def add(self, for_student: Report, for_staff: Report) -> None:
        """Write one student's two pages now, and keep only a summary. Later reports replace earlier ones."""
        student = for_staff.result.submission.id
        name = self._names[student]
        self._pages.write(name, for_student)
        self._pages.write(name, for_staff)
        self._index.add(for_staff)
        self._offsets[student] = self._spool.seek(0, os.SEEK_END)
        self._spool.write(json.dumps(submission_record(for_staff, f"students/{name}")).encode() + b"\n")

    def write_interim(self) -> None:
        """The index alone, so that nobody takes a part of the marks for all of them."""
        self._write_index(changes=[])
        self.has_interim = True

    def finish(self) -> list[MarkChange]:
        changes = self.write_marks()
        self._close()
        return changes

    def write_marks(self) -> list[MarkChange]:
        """All of the cohort's files. Reports can still be replaced afterwards."""
        grades, summaries = self._out / "grades.csv", self._index.summaries
        changes = mark_changes(self._earlier_marks, summaries)
        self.warnings += keep_if_edited(grades, self._grades_digest)
        self._write_index(changes)
        write_grades(grades, self._edition.assignment, summaries)
        self._pages.remove_all_but(set(self._names.values()))
        # Last, so that a run which is stopped before here still has the old marks to compare with.
        self._grades_digest = file_digest(grades)
        write_results(self._out / "results.json", self._header(self._grades_digest), self._records())
        return changes

    def _write_index(self, changes: list[MarkChange]) -> None:
        notes = [*self.warnings, *self._edition.notes]
        write_text(self._out / "index.html", self._index.page(notes, changes))

    def _header(self, grades_digest: str) -> Json:
        edition = self._edition
        hidden_run = sum(case.hidden for case in edition.assignment.cases)
        return {
            **header(edition.assignment, edition.machine, "grade", hidden_run, edition.notes),
            "revealed": edition.revealed,
            "roster": edition.roster.name if edition.roster else None,
            "policy": edition.policy.name if edition.policy else None,
            "marks": [path.name for path in edition.marks],
            "decisions_digest": edition.decisions_digest,
            "grades_digest": grades_digest,
        }

    def _records(self) -> Iterator[str]:
        for _, offset in sorted(self._offsets.items()):
            self._spool.seek(offset)
            yield self._spool.readline().decode().removesuffix("\n")


def _discard(spool: IO[bytes]) -> None:
    with suppress(OSError):  # closing tries to write the rest, which fails again on a full disk
        spool.close()
