"""`yields`: the items of a generator or another iterator."""

from grader.judge.comparison.alignment import as_a_whole
from grader.judge.comparison.values import compare_values
from grader.judge.matchers.matcher import Matcher, StepContext
from grader.model.assignment import Answer, Expectation
from grader.model.literal import literal
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome
from grader.model.values import Value, value_of

MAX_ITEMS = 10_000  # the same for every step, so that the bound tells the program nothing of the answer


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    wanted = MATCHER.expectation(answer)
    expected = literal(value_of(wanted.text), sort=context.compare.order != "strict")
    take = wanted.option("take")
    label = f"The first {take} items" if take else "Items"
    if outcome.yielded is None:
        reason = "This should be a generator or another iterator, which gives its items one at a time."
        return as_a_whole("value", "Value", f"an iterator of {expected}", str(outcome.returned), reason)
    return compare_values(label, Value(expected), Value(outcome.yielded), context.compare)


def _needs(wanted: Expectation) -> dict[str, int]:
    return {"take": int(wanted.option("take") or MAX_ITEMS + 1)}


def _check(wanted: Expectation) -> None:
    try:
        items = value_of(wanted.text)
    except ValueError:
        items = None
    if not isinstance(items, list):
        raise ValueError("""'yields' must be a Python list of the items, in quotes, such as "[1, 2]".""")
    if len(items) > MAX_ITEMS or literal(items).startswith("<"):
        raise ValueError(f"'yields' is too large to compare. It can hold {MAX_ITEMS:,} items.")
    take = wanted.option("take")
    if take is not None and not (take.isdecimal() and max(len(items), 1) <= int(take) <= MAX_ITEMS):
        raise ValueError(f"'take' must be a number from {max(len(items), 1)} to {MAX_ITEMS}, not {take!r}.")


MATCHER = Matcher(
    "yields",
    "All the items of the generator or iterator that the code gives, as a Python list.",
    "value",
    compare,
    options={"take": "How many items to take, from an iterator that has no end."},
    check=_check,
    needs=_needs,
)
