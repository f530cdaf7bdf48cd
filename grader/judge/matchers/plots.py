"""`plots`: the data and labels of a matplotlib figure."""

from dataclasses import replace
from typing import Any

from grader.judge.comparison.alignment import by_line
from grader.judge.comparison.values import compare_values, same_value
from grader.judge.matchers.matcher import Matcher, StepContext
from grader.model.assignment import Answer, Expectation
from grader.model.literal import literal
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome
from grader.model.values import Value, value_of

PARTS = ("title", "xlabel", "ylabel", "legend", "categories", "bars", "lines", "points")


def wanted(expectation: Expectation) -> dict[str, Any]:
    try:
        parts = value_of(expectation.text)
    except ValueError:
        parts = None
    if not isinstance(parts, dict) or not parts or not parts.keys() <= set(PARTS):
        raise ValueError(f"'plots' must be a Python dict with some of these keys: {', '.join(PARTS)}.")
    return parts


def drawn(outcome: Outcome) -> list[dict[str, Any]]:
    value = Value(outcome.plotted or "[]")
    plots = value.data if value.is_plain and isinstance(value.data, list) else []
    return [each for each in plots if isinstance(each, dict)]


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    """Any one plot may meet it, since a notebook draws many. The nearest is shown."""
    parts, loose = wanted(MATCHER.expectation(answer)), replace(context.compare, types="any")

    def wrong(plot: dict[str, Any]) -> list[str]:
        return [name for name in parts if not same_value(parts[name], plot.get(name), loose)]

    nearest = min(reversed(drawn(outcome)), key=lambda plot: len(wrong(plot)), default=None)
    if nearest is None:
        shown = by_line("value", "Plot", literal(parts, sort=False), "")
        return replace(shown, summary="Nothing was plotted.")
    for name in wrong(nearest):
        expected, actual = (Value(literal(each.get(name))) for each in (parts, nearest))
        found = compare_values(f"Plot's {name}", expected, actual, loose)
        return found and replace(found, summary=f"The plot differs in its {' and '.join(wrong(nearest))}.")
    return None


MATCHER = Matcher(
    "plots",
    f"What one of the matplotlib plots so far must have, as a Python dict with some of: {', '.join(PARTS)}.",
    "value",
    compare,
    check=wanted,
    needs=lambda expectation: {"plots": 1},
)
