"""The end of the pipeline for a cohort: settle, diagnose and render. Grading and later decisions share it."""

from pathlib import Path

from grader.decisions.kept import Kept, Overview, Row, Run, Student
from grader.decisions.settling import Settling
from grader.diagnosing import page_reports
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

    def add(self, student: Student) -> Report:
        """Write the student's pages, and return the report for staff. A student can be added again."""
        for_student, for_staff = reports_for(student, self._settling, self._reveal)
        self.folder.add(for_student, for_staff)
        self.rows[student.marked.submission.id] = Row.of(for_staff)
        return for_staff

    def write_marks(self) -> None:
        self._commit()
        self.folder.write_marks()

    def finish(self) -> list[MarkChange]:
        self._commit()
        return self.folder.finish()

    def _commit(self) -> None:
        """First, so that a later refresh can never put older marks in the place of newer ones."""
        self._kept.keep_overview(Overview(tuple(self.rows.values()), tuple(self._settling.ledger.decisions)))
        self._kept.commit()
