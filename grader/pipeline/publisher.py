"""The end of the pipeline for a cohort: assess, diagnose and render. Grading and later decisions share it."""

from collections.abc import Collection, Iterable
from pathlib import Path

from grader.course.assessment import Assessor, Student
from grader.course.cohort_store import CohortStore, Overview, Published, Row, RunSettings
from grader.feedback.diagnosis import page_reports, provisional_report
from grader.feedback.report import Report
from grader.model.files import write_text
from grader.model.results import SubmissionResult
from grader.reports.cohort import CohortFolder, Edition
from grader.reports.mark_changes import MarkChange

# It is in the folder from when a run withdraws the old marks until it has stored the new ones.
UNFINISHED = ".unfinished"


def reports_for(student: Student, assessor: Assessor, reveal: bool) -> tuple[Report, Report]:
    """The student's own report, and that for staff."""
    result = assessor.assess(student)
    return page_reports(
        assessor.assignment, result, assessor.machine, reveal, student.explanations, student.random_inputs
    )


class Publisher:
    """The caller holds the folder's lock."""

    def __init__(
        self, out: Path, run: RunSettings, assessor: Assessor, cohort: CohortStore, fresh: bool = False
    ) -> None:
        ledger = assessor.ledger
        self.notes = (*run.notes, *assessor.notes(run.students))
        edition = Edition(
            assessor.assignment,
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
        self._unfinished = out / UNFINISHED
        self.rows: dict[str, Row] = {}
        self._assessor, self._cohort, self._reveal = assessor, cohort, run.revealed

    def withdraw(self, students: Collection[str]) -> None:
        """Until the marks are written, nothing shows an old mark of these students or can bring it back."""
        write_text(
            self._unfinished, "`grader grade` has not finished here. If it was stopped, run it again.\n"
        )
        self.folder.withdraw(students)

    def add(self, student: Student, inputs: str = "") -> Report:
        """Write the student's pages, and return the report for staff. A student can be added again.

        `inputs` is a digest of all that the pages are made from, for a later run's `add_unchanged`.
        """
        name = student.marked.submission.id
        for_student, for_staff = reports_for(student, self._assessor, self._reveal)
        stamps = self.folder.add(for_student, for_staff)
        self.rows[name] = Row.of(for_staff)
        if for_staff.result.accepted or (self._assessor.dropped and not student.marked.passed):
            inputs = ""  # the mark of a changed copy is stored for one run only
        self._cohort.save_published(name, inputs, Published(for_staff, stamps))
        return for_staff

    def add_unchanged(self, name: str, inputs: str) -> Report | None:
        """The report for staff, if the pages were made from the same `inputs` and are still whole."""
        published = self._cohort.published(name, inputs)
        if published is None or not self.folder.has_pages(name, published.stamps):
            return None
        self.folder.enter(published.for_staff, published.stamps)
        self.rows[name] = Row.of(published.for_staff)
        return published.for_staff

    def write_interim(self, unfinished: Iterable[SubmissionResult]) -> None:
        """For staff, with the results so far of those whose cases are still running."""
        assessor = self._assessor
        so_far = map(assessor.without_dropped, unfinished)
        self.folder.write_interim(
            provisional_report(assessor.assignment, each, assessor.machine) for each in so_far
        )

    def write_marks(self) -> None:
        self._commit()
        self.folder.write_marks()

    def finish(self) -> list[MarkChange]:
        self._commit()
        changes = self.folder.finish()
        if (look_alikes := self.folder.look_alikes) is not None:
            self._cohort.save_look_alikes(look_alikes)
            self._cohort.commit()
        return changes

    def _commit(self) -> None:
        """First, so that a later refresh can never put older marks in the place of newer ones."""
        self._cohort.save_overview(
            Overview(tuple(self.rows.values()), tuple(self._assessor.ledger.decisions))
        )
        self._cohort.commit()
        self._unfinished.unlink(missing_ok=True)
