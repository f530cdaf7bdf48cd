"""How a wrong value stands to the right one."""

from grader.literal import literal
from grader.model.values import Opaque, Value


def shape(expected: Value, actual: Value) -> str:
    """Such as "too many items", or nothing if there is no plain way to put it."""
    right, wrong = expected.data, actual.data
    kind = type(right)
    if kind is not type(wrong):
        return f"not a {kind.__name__}" if kind in (list, tuple) and _is_known(actual) else ""
    if kind is bool and right != wrong:
        return f"{wrong} where it should be {right}"
    if kind is int:
        return "too high" if wrong > right else "too low"
    if kind not in (list, tuple):
        return ""
    if len(right) != len(wrong):
        return "too many items" if len(wrong) > len(right) else "too few items"
    if expected == actual or sorted(map(literal, right)) != sorted(map(literal, wrong)):
        return ""
    return "the right items in the wrong order"


def _is_known(value: Value) -> bool:
    """A list that is too large to record is a list all the same."""
    return not value.is_none and not (isinstance(value.data, Opaque) and value.data.name is None)
