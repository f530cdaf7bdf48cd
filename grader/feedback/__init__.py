"""Results -> what to fix."""

from grader.feedback.model import Feedback
from grader.library.model import Assignment
from grader.marking.results import SubmissionResult


def diagnose(assignment: Assignment, result: SubmissionResult) -> Feedback:
    """Group failures by root cause. For a student, pass `result.redacted()`."""
    return Feedback()
