"""How a wrong value stands to the right one. Values are read as they are spelt, never evaluated."""

import re

from grader.feedback.hints.types import ATOM

MAX_LENGTH = 10_000  # characters of a value that is read
INTEGER = re.compile(r"-?\d{1,100}")
TOKEN = re.compile(rf"{ATOM.pattern}|.", re.DOTALL)
CONTAINERS = {"[": "list", "(": "tuple"}


def shape(expected: str, actual: str) -> str:
    """Such as "too many items", or nothing if there is no plain way to put it."""
    if {expected, actual} == {"True", "False"}:
        return f"{actual} where it should be {expected}"
    if INTEGER.fullmatch(expected) and INTEGER.fullmatch(actual):
        return "too high" if int(actual) > int(expected) else "too low"
    if expected[:1] not in CONTAINERS or max(len(expected), len(actual)) > MAX_LENGTH:
        return ""
    if actual[:1] != expected[0]:
        return "" if actual == "None" else f"not a {CONTAINERS[expected[0]]}"
    right, wrong = _items(expected), _items(actual)
    if len(right) != len(wrong):
        return "too many items" if len(wrong) > len(right) else "too few items"
    if right == wrong or sorted(right) != sorted(wrong):
        return ""
    return "the right items in the wrong order"


def _items(value: str) -> list[str]:
    """Those of a list or a tuple."""
    items, depth = [""], 0
    for token in TOKEN.findall(value[1:-1]):
        if token in ("[", "(", "{"):
            depth += 1
        elif token in ("]", ")", "}"):
            depth -= 1
        if token == "," and depth == 0:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items if item.strip()]
