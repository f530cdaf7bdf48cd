"""`returns`: the value, with its type."""

from grader.matchers.matcher import Matcher, Terms
from grader.matchers.values import compare_values
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome


def compare(answer: Answer, outcome: Outcome, terms: Terms) -> Mismatch | None:
    expected, actual = str(answer.returns), str(outcome.returned)
    if terms.compare.order == "strict":
        expected, actual = answer.returns_in_order or expected, outcome.returned_in_order or actual
    return compare_values("Value", expected, actual, terms.compare)


MATCHER = Matcher("returns", "The value of the code, as a Python literal.", "value", compare, built_in=True)
