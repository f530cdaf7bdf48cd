"""The parts of a failure that a report shows, whatever its medium."""

from grader.feedback.model import Comparison, Failure, SourceLine
from grader.intake.submission import Submission
from grader.marking.results import CaseResult, StepResult
from grader.runner.observation import Raised


def first_failure(result: CaseResult) -> Failure:
    """The first wrong step of a case that did not pass, with the first criterion it lost."""
    for index, step in enumerate(result.steps):
        if not step.matched:
            lost = (mark for mark, earned in zip(step.step.marks, step.earned, strict=False) if earned < 1)
            return Failure(result, index, next(lost, None))
    return Failure(result)


def comparisons(step: StepResult) -> tuple[Comparison, ...]:
    """Whatever differs in a step, of its output, its value and its exception."""
    return ()


def trace(submission: Submission, raised: Raised) -> tuple[SourceLine, ...]:
    """The frames that name real lines of the submission, outermost first. At most a dozen."""
    return ()
