"""`returns`: the value, with its type."""

from grader.matchers.matcher import Matcher, by_line
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome
from grader.model.values import as_grid, as_string


def compare(answer: Answer, outcome: Outcome) -> Mismatch | None:
    if outcome.returned == answer.returns:
        return None
    return _laid_out(str(answer.returns), str(outcome.returned))


def _laid_out(expected: str, actual: str) -> Mismatch:
    """Grids and texts of several lines are shown as lines, unless that would hide how they differ."""
    rows, other_rows = as_grid(expected), as_grid(actual)
    if rows and other_rows:
        return by_line("value", "Value, each inner list as a line", "\n".join(rows), "\n".join(other_rows))
    text, other = as_string(expected), as_string(actual)
    if text and other and "\n" in text and text != other:
        return by_line("value", "Value, as text", text + "\n", other + "\n")
    return by_line("value", "Value", expected, actual)


MATCHER = Matcher("returns", "The value of the code, as a Python literal.", "value", compare, built_in=True)
