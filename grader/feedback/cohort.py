"""What a cohort has in common, and what staff should look at."""

from grader.feedback.model import Feedback, Finding, Group
from grader.library.model import Assignment
from grader.marking.results import SubmissionResult


class CohortAnalysis:
    """Fed one result at a time. It keeps small summaries, and the order of arrival changes nothing."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment

    def add(self, result: SubmissionResult, feedback: Feedback) -> None:
        """`feedback` is `diagnose(assignment, result)` of the whole result, not the redacted one."""

    def groups(self) -> tuple[Group, ...]:
        """Every wrong behaviour, the most widely shared first. A student can be in several, or alone."""
        return ()

    def findings(self) -> tuple[Finding, ...]:
        """The "needs a human" list, the most urgent first. It includes the Notes that ask for one."""
        return ()
