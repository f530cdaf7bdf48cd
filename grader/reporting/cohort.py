"""The folder of reports for a cohort."""

import json
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from grader.feedback import diagnose
from grader.feedback.model import Explanation
from grader.files import write_text
from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.results import SubmissionResult
from grader.model.submission import Note
from grader.reporting.changes import MarkChange, earlier_marks, mark_changes
from grader.reporting.grades_csv import write_grades
from grader.reporting.pages.folder import PageFolders
from grader.reporting.pages.index import Index
from grader.reporting.pages.source import Source
from grader.reporting.pages.stamp import Stamper
from grader.reporting.pages.student import View, student_page
from grader.reporting.results_json import header, submission_record, write_results

__all__ = ["CohortReport", "MarkChange"]

_UNREADABLE = Note(
    "earlier-results-unreadable",
    "The results.json that was in this folder could not be read, so changes of marks are not listed.",
)


class CohortReport:
    """Takes each student's result once, in any order, and writes the same files whatever the order."""

    def __init__(
        self,
        out: Path,
        assignment: Assignment,
        machine: Machine,
        reveal: bool = False,
        notes: Iterable[Note] = (),
    ) -> None:
        notes = tuple(notes)
        earlier = earlier_marks(out / "results.json", assignment)
        self._out, self._assignment, self._reveal = out, assignment, reveal
        self._earlier = earlier or {}
        self._header = {**header(assignment, machine, "grade", notes), "revealed": reveal}
        self._index = Index(assignment, machine, reveal, (*notes, _UNREADABLE) if earlier is None else notes)
        self._folders = PageFolders(out)
        self._stamper = Stamper(assignment)
        out.mkdir(parents=True, exist_ok=True)
        # Records wait on disk, next to their destination, since a system's temporary folder may be memory.
        self._spool = tempfile.TemporaryFile(dir=out)  # noqa: SIM115
        self._close = weakref.finalize(self, self._spool.close)
        self._offsets: dict[str, int] = {}

    def add(self, result: SubmissionResult, explanations: Sequence[Explanation] = ()) -> None:
        """Write this student's two pages now, and keep only a summary."""
        student = result.submission.id
        if student in self._offsets:
            raise ValueError(f"{student!r} is in the report already")
        feedback = diagnose(self._assignment, result)
        source = Source(result.submission)
        self._folders.claim(student)
        for folder, view in (
            ("students", View.of("revealed" if self._reveal else "student", result, explanations)),
            ("staff", View.of("staff", result, explanations)),
        ):
            known = feedback if view.sees_hidden else None
            make = partial(student_page, self._assignment, view, source, feedback=known)
            self._folders.write(folder, student, self._stamper.stamp(view), make)
        self._index.add(result, feedback)
        self._offsets[student] = self._spool.tell()
        self._spool.write(json.dumps(submission_record(result)).encode() + b"\n")

    def write_interim(self, pending_ids: Iterable[str]) -> None:
        """The index alone, so that nobody takes a part of the marks for all of them."""
        write_text(self._out / "index.html", self._index.page(self._folders.names, pending=pending_ids))

    def finish(self) -> list[MarkChange]:
        rows = self._index.rows
        changes = mark_changes(self._earlier, rows)
        write_text(self._out / "index.html", self._index.page(self._folders.names, changes))
        write_grades(self._out / "grades.csv", self._assignment, rows)
        self._folders.remove_left_over()
        # Last, so that a run which is stopped before here still has the old marks to compare with.
        write_results(self._out / "results.json", self._header, self._records())
        self._close()
        return changes

    def _records(self) -> Iterator[str]:
        for student, offset in sorted(self._offsets.items()):
            self._spool.seek(offset)
            page = json.dumps(f"students/{self._folders.names[student]}")
            yield self._spool.readline().decode().removesuffix("}\n") + f', "page": {page}}}'
