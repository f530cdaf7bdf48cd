"""The folder of reports for a cohort."""

import json
import os
import tempfile
import weakref
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from grader.feedback.report import Report
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.files import Staging, sweep_drafts, write_text
from grader.model.notes import Note
from grader.model.observation import Machine
from grader.reports.grades_csv import write_grades
from grader.reports.mark_changes import MarkChange, earlier_marks, mark_changes, regrade_warnings
from grader.reports.ownership import (
    SET_ASIDE,
    earlier_results,
    file_digest,
    keep_if_edited,
    require_own_grades,
    require_own_pages,
)
from grader.reports.page_names import page_names
from grader.reports.pages.folder import FOLDERS, PageFolders
from grader.reports.pages.index import Index, Unfinished, cases_page
from grader.reports.pages.stamp import Stamper, is_current
from grader.reports.results_json import Json, header, submission_record, write_results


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
    """Refuse a folder where anyone's file would be lost. Returns the results of the last whole run."""
    latest = earlier_results(out)
    earlier = earlier_results(out, SET_ASIDE) or latest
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

    Wherever it is stopped, the folder holds marks of the last run or of this one, and never of both.
    New files wait out of sight until `write_marks`, unless `withdraw` has taken the old ones away.
    results.json is the first to go and the last to come. The caller holds the folder's lock.
    """

    def __init__(self, out: Path, edition: Edition, fresh: bool = False) -> None:
        self._out, self._edition = out, edition
        earlier = claim_folder(out, edition.assignment, edition.students)
        self._earlier_marks = (earlier and earlier_marks(earlier)) or {}
        latest = earlier_results(out) if (out / SET_ASIDE).exists() else earlier
        self._grades_digest = (latest or {}).get("grades_digest")
        self.warnings = regrade_warnings(earlier, edition.roster, edition.policy, edition.marks)
        self.stamper, self._fresh = Stamper(edition.assignment), fresh
        self._names = page_names(edition.students)
        self._pages = PageFolders(out, self.stamper, fresh)
        self._index = Index(edition.assignment, edition.machine, edition.revealed, self._names)
        out.mkdir(parents=True, exist_ok=True)
        sweep_drafts(out)
        self._staging, self._withdrawn = Staging(out), False
        stamp = self.stamper.stamp(edition.assignment)
        if fresh or not is_current(out / "cases.html", stamp):
            write_text(out / "cases.html", cases_page(edition.assignment, stamp))
        # Records wait on disk, next to their destination, since a system's temporary folder may be memory.
        self._spool = tempfile.TemporaryFile(dir=out)  # noqa: SIM115
        self._close = weakref.finalize(self, _discard, self._spool)
        self._offsets: dict[str, int] = {}
        self._stamps: dict[str, tuple[str, str]] = {}

    @property
    def has_same_students(self) -> bool:
        return self._earlier_marks.keys() == self._names.keys()

    def withdraw(self, students: Collection[str]) -> None:
        """Remove every file that shows an old mark of these students. New pages then come at once."""
        self.warnings += keep_if_edited(self._out / "grades.csv", self._grades_digest)
        self._set_results_aside()
        for name in ("grades.csv", "index.html"):
            (self._out / name).unlink(missing_ok=True)
        self._pages.remove(self._names[student] for student in students)
        self._pages.remove_all_but(set(self._names.values()))
        self._withdrawn = True

    def add(self, for_student: Report, for_staff: Report) -> tuple[str, str]:
        """Write one student's two pages, and return their stamps. Later reports replace earlier ones."""
        name = self._names[for_staff.result.submission.id]
        stamps = self._write_page(name, for_student), self._write_page(name, for_staff)
        self.enter(for_staff, stamps)
        return stamps

    def has_pages(self, student: str, stamps: tuple[str, str]) -> bool:
        return self._pages.are_current(self._names[student], stamps)

    def enter(self, for_staff: Report, stamps: tuple[str, str]) -> None:
        """Count a student whose pages are written in the cohort's files. Only a summary stays in memory."""
        student = for_staff.result.submission.id
        self._stamps[student] = stamps
        self._index.add(for_staff)
        self._offsets[student] = self._spool.seek(0, os.SEEK_END)
        record = submission_record(for_staff, f"students/{self._names[student]}")
        self._spool.write(json.dumps(record).encode() + b"\n")

    def write_interim(self, provisional: Iterable[Report] = ()) -> None:
        """The index and staff's pages alone, so that no part of a mark reaches a student or a gradebook."""
        unfinished = []
        for for_staff in provisional:
            self._write_page(self._names[for_staff.result.submission.id], for_staff)
            unfinished.append(Unfinished.of(for_staff))
        write_text(self._out / "index.html", self._index.page(self._notes, (), unfinished))

    def finish(self) -> list[MarkChange]:
        changes = self.write_marks()
        (self._out / SET_ASIDE).unlink(missing_ok=True)
        self._close()
        return changes

    def write_marks(self) -> list[MarkChange]:
        """All of the cohort's files. Reports can still be replaced afterwards."""
        grades, summaries = self._out / "grades.csv", self._index.summaries
        changes = mark_changes(self._earlier_marks, summaries)
        self.warnings += keep_if_edited(grades, self._grades_digest)
        self._write_index(changes)
        write_grades(draft := self._staging.draft_of(grades), self._edition.assignment, summaries)
        self._grades_digest = file_digest(draft)
        results = self._staging.draft_of(self._out / "results.json")
        write_results(results, self._header(self._grades_digest), self._records())
        self._set_results_aside()
        self._pages.remove_all_but(set(self._names.values()))
        self._staging.swap()
        self._withdrawn = False
        return changes

    def _set_results_aside(self) -> None:
        results, aside = self._out / "results.json", self._out / SET_ASIDE
        # What this run wrote itself is nothing to compare with.
        if self._earlier_marks and results.exists() and not aside.exists():
            results.replace(aside)
        results.unlink(missing_ok=True)

    def _write_page(self, name: str, report: Report) -> str:
        return self._pages.write(name, report, None if self._withdrawn else self._staging)

    @property
    def look_alikes(self) -> tuple[tuple[str, ...], ...] | None:
        """Sets of students. None if the index was up to date, since they are then not sought again."""
        if self._index.flag_groups is None:
            return None
        found = (group for group in self._index.flag_groups if group.kind == "look-alike")
        return tuple((entry.student, *entry.others) for finding in found for entry in finding.entries)

    @property
    def _notes(self) -> list[Note]:
        return [*self.warnings, *self._edition.notes]

    def _write_index(self, changes: list[MarkChange]) -> None:
        edition = self._edition
        stamp = self.stamper.stamp(
            edition.assignment,
            sorted(self._stamps.items()),
            sorted(self._names.items()),
            self._notes,
            changes,
            edition.machine,
            edition.revealed,
        )
        path = self._out / "index.html"
        if self._fresh or not is_current(path, stamp):
            write_text(self._staging.draft_of(path), self._index.page(self._notes, changes, (), stamp))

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
