"""`exits`: the status with which the code ends the program, or that it is left asking for input."""

from grader.judge.comparison.alignment import as_a_whole
from grader.judge.matchers.matcher import Matcher, StepContext
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome

WAITING = "(waiting for input)"


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    if _is_right(answer, outcome):
        return None
    expected, should = _expected(answer)
    actual, does = _actual(outcome)
    subject = "code" if answer.script is None else "program"
    return as_a_whole("ending", "Exit", expected, actual, f"Your {subject} should {should}, but it {does}.")


def _is_right(answer: Answer, outcome: Outcome) -> bool:
    if answer.exits == "asking":
        return outcome.asking
    if outcome.left_waiting:
        return False
    if answer.exits == "nonzero":
        return outcome.exit_status not in (None, 0)
    return outcome.exit_status == (answer.exits or 0)


def _expected(answer: Answer) -> tuple[str, str]:
    if answer.exits == "asking":
        return WAITING, "ask for more input"
    status = "any status but 0" if answer.exits == "nonzero" else f"status {answer.exits or 0}"
    return status, f"exit with {status}"


def _actual(outcome: Outcome) -> tuple[str, str]:
    if outcome.left_waiting:
        return WAITING, "asks for more input"
    if outcome.crashed and outcome.raised:
        return str(outcome.raised), f"raises {outcome.raised.name}"
    if outcome.exit_status is None:
        return "(no exit)", "does not exit"
    return f"status {outcome.exit_status}", f"exits with status {outcome.exit_status}"


MATCHER = Matcher("exits", "How the code ends the program, if it does.", "ending", compare, built_in=True)
