"""The parts of a failure that a report shows, whatever its medium."""

from grader.feedback.model import Failure
from grader.feedback.source import Source
from grader.feedback.symptom import raisers
from grader.matchers.exits import WAITING
from grader.model.annotation import Annotation
from grader.model.assignment import Assignment, Case
from grader.model.observation import Outcome
from grader.model.results import CaseResult, StepResult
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


def screen(step: StepResult) -> str | None:
    """The run as a terminal would have shown it, and how it ended. None for code that needs no terminal."""
    outcome = step.outcome
    if step.answer.script is None and not outcome.asides:
        return None
    if outcome.left_waiting:
        return outcome.until_it_asked().screen + WAITING
    text = outcome.screen
    endings = [str(outcome.raised)] if outcome.crashed else []
    if outcome.exit_status and not outcome.crashed:
        endings.append(f"(exit status {outcome.exit_status})")
    if text and endings and not text.endswith("\n"):
        text += "\n"
    return text + "".join(endings)


def unseen_stderr(result: CaseResult) -> str:
    """What the case wrote on stderr, unless a `screen` has all of it in its place."""
    stderr = result.observation.stderr if result.observation else ""
    asides = "".join(aside.text for step in result.steps for aside in step.outcome.asides)
    return "" if stderr.strip() in asides else stderr


def setup_code(assignment: Assignment, case: Case) -> str:
    return "\n".join(filter(None, (assignment.setup, case.setup)))


def input_size(case: Case) -> int:
    """In characters."""
    return sum(map(len, case.files.values())) + sum(map(len, case.given.values())) + len(case.stdin)
