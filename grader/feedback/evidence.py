"""The parts of a failure that a report shows, whatever its medium."""

from grader.feedback.hints.symptom import raisers
from grader.feedback.model import Failure
from grader.feedback.source import Source
from grader.model.annotation import Annotation
from grader.model.assignment import Case
from grader.model.observation import Outcome
from grader.model.results import CaseResult
from grader.model.submission import Submission


def first_failure(result: CaseResult) -> Failure:
    """The first wrong step of a case that did not pass, with the first criterion it lost."""
    for index, step in enumerate(result.steps):
        if not step.matched:
            lost = (mark for mark, earned in zip(step.step.marks, step.earned, strict=False) if earned < 1)
            return Failure(result, index, next(lost, None))
    return Failure(result)


def traceback(submission: Submission, outcome: Outcome) -> tuple[Annotation, ...]:
    """Where in the submission the code raised or exited, if it did."""
    source = Source(submission)
    return tuple(line for each in raisers(outcome) for line in source.along(each.stack, each.remark))


def input_size(case: Case) -> int:
    """In characters."""
    return sum(map(len, case.files.values())) + sum(map(len, case.given.values())) + len(case.stdin)
