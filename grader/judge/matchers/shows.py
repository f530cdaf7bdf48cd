"""`shows`: the value's `repr()`, as Python's prompt shows it."""

from grader.judge.comparison.texts import compare_texts
from grader.judge.matchers.matcher import Matcher, StepContext
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    wanted = MATCHER.expectation(answer).text
    return compare_texts("value", "Value, as repr() shows it", wanted, outcome.shown or "", context.compare)


MATCHER = Matcher(
    "shows", "The text that repr() gives for the value.", "value", compare, needs=lambda _: {"show": True}
)
