"""The end of the pipeline for a cohort: settle, diagnose and render. Grading and later decisions share it."""

from collections.abc import Iterable
from pathlib import Path

from grader.decisions.kept import Kept, Overview, Published, Row, Run, Student
from grader.decisions.settling import Settling
from grader.diagnosing import page_reports, provisional_report
from grader.model.results import SubmissionResult
from grader.reporting.changes import MarkChange
from grader.reporting.cohort import CohortFolder, Edition
from grader.reporting.report import Report


def reports_for(student: Student, settling: Settling, reveal: bool) -> tuple[Report, Report]:
    """The student's own report, and that for staff."""
    result = settling.settle(student.marked, student.terms)
    return page_reports(
        settling.assignment, result, settling.machine, reveal, student.explanations, student.random_inputs
    )


class Publisher:
    """The caller holds the folder's lock."""

    def __init__(self, out: Path, run: Run, settling: Settling, kept: Kept, fresh: bool = False) -> None:
        ledger = settling.ledger
        self.notes = (*run.notes, *ledger.notes(run.students))
        edition = Edition(
            settling.assignment,
            run.machine,
            run.students,
            self.notes,
            run.revealed,
            run.roster,
            run.policy,
            run.marks,
            ledger.digest,
        )
        self.folder = CohortFolder(out, edition, fresh)
        self.rows: dict[str, Row] = {}
        self._settling, self._kept, self._reveal = settling, kept, run.revealed

    def add(self, student: Student, inputs: str = "") -> Report:
        """Write the student's pages, and return the report for staff. A student can be added again.

        `inputs` is a digest of all that the pages are made from, for a later run's `add_unchanged`.
        """
        name = student.marked.submission.id
        for_student, for_staff = reports_for(student, self._settling, self._reveal)
        stamps = self.folder.add(for_student, for_staff)
        self.rows[name] = Row.of(for_staff)
        if for_staff.result.accepted or (student.marked.repair and self._settling.ledger.dropped):
            inputs = ""  # the mark of a changed copy is kept for one run only
        self._kept.keep_published(name, inputs, Published(for_staff, stamps))
        return for_staff

    def add_unchanged(self, name: str, inputs: str) -> Report | None:
        """The report for staff, if the pages were made from the same `inputs` and are still whole."""
        published = self._kept.published(name, inputs)
        if published is None or not self.folder.has_pages(name, published.stamps):
            return None
        self.folder.enter(published.for_staff, published.stamps)
        self.rows[name] = Row.of(published.for_staff)
        return published.for_staff

    def write_interim(self, unfinished: Iterable[SubmissionResult]) -> None:
        """For staff, with the results so far of those whose cases are still running."""
        settling = self._settling
        so_far = map(settling.without_dropped, unfinished)
        self.folder.write_interim(
            provisional_report(settling.assignment, each, settling.machine) for each in so_far
        )

    def write_marks(self) -> None:
        self._commit()
        self.folder.write_marks()

    def finish(self) -> list[MarkChange]:
        self._commit()
        changes = self.folder.finish()
        if (look_alikes := self.folder.look_alikes) is not None:
            self._kept.keep_look_alikes(look_alikes)
            self._kept.commit()
        return changes

    def _commit(self) -> None:
        """First, so that a later refresh can never put older marks in the place of newer ones."""
        self._kept.keep_overview(Overview(tuple(self.rows.values()), tuple(self._settling.ledger.decisions)))
        self._kept.commit()
