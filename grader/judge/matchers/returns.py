"""`returns`: the value, with its type."""

from grader.judge.comparison.values import compare_values
from grader.judge.matchers.matcher import Matcher, StepContext
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome
from grader.model.values import NONE, Value


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    expected, actual = answer.value or NONE, outcome.value or NONE
    if context.compare.order == "strict":
        expected = Value(answer.returns_in_order or expected.text)
        actual = Value(outcome.returned_in_order or actual.text)
    return compare_values("Value", expected, actual, context.compare)


MATCHER = Matcher("returns", "The value of the code, as a Python literal.", "value", compare, built_in=True)
