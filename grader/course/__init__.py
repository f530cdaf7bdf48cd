"""A cohort together with its class list and course policy."""

from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError
from grader.intake.cohort import Cohort, read_cohort
from grader.library.model import Assignment
from grader.marking.results import SubmissionResult


@dataclass(frozen=True)
class Course(Cohort):
    def settle(self, result: SubmissionResult) -> SubmissionResult:
        return result


def open_course(
    path: Path, assignment: Assignment, roster: Path | None = None, policy: Path | None = None
) -> Course:
    if roster or policy:
        raise GraderError("Rosters and policies are not read yet.")
    cohort = read_cohort(path, assignment)
    return Course(cohort.submissions, cohort.notes, cohort.layout)
