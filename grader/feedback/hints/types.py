"""A value with the right content and the wrong type."""

from typing import Any

from grader.feedback.symptom import Symptom, code
from grader.literal import literal
from grader.model.values import Value, scalars

NAMED = (list, tuple, str, bytes, int, float, bool)


def wrong_type(expected: Value, actual: Value) -> Symptom | None:
    if not actual.is_plain or _content(expected.data) != _content(actual.data):
        return None
    if swapped := _list_for_tuple(expected.data, actual.data):
        right, wrong = (kind.__name__ for kind in swapped)
    else:
        right, wrong = _type_name(expected.data), _type_name(actual.data)
    if not right or not wrong or right == wrong:
        return None
    right, wrong = _with_article(right), _with_article(wrong)
    title = f"{wrong.capitalize()} where {right} is expected"
    hint = f"The type counts too: {code(actual.text, 40)} is not {code(expected.text, 40)}."
    return Symptom("wrong-type", title, (hint,), f"{wrong} for {right}")


def _list_for_tuple(expected: Any, actual: Any) -> tuple[type, type] | None:
    """The first two types that differ, however deep they lie, if only lists and tuples are mixed up."""
    if literal(_as_lists(expected)) != literal(_as_lists(actual)):
        return None
    while type(expected) is type(actual) and isinstance(expected, list | tuple | dict):
        items = (each.values() if isinstance(each, dict) else each for each in (expected, actual))
        differing = (pair for pair in zip(*items, strict=True) if literal(pair[0]) != literal(pair[1]))
        expected, actual = next(differing, (None, None))
    return (type(expected), type(actual)) if isinstance(expected, list | tuple) else None


def _as_lists(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _as_lists(item) for key, item in data.items()}
    return [_as_lists(item) for item in data] if isinstance(data, list | tuple) else data


def _type_name(data: Any) -> str:
    """Such as "int" or "list of strings". Empty for a type that is seldom mixed up."""
    if type(data) not in NAMED:
        return ""
    name, first = type(data).__name__, data
    for _ in range(3):
        if not isinstance(first, list | tuple) or not first:
            break
        first = first[0]
        if isinstance(first, list | tuple):
            name += f" of {type(first).__name__}s"
        elif _only_strings(data):
            name += " of strings"
    return name


def _only_strings(data: Any) -> bool:
    return all(isinstance(each, str) for each in scalars(data))


def _with_article(name: str) -> str:
    return f"an {name}" if name == "int" else f"a {name}"


def _content(data: Any) -> str:
    """What a value says, whatever its type: the same for `(1, 2)` and `[1, 2]`, or `3`, `3.0` and `'3'`."""
    if _only_strings(data):
        return "".join(scalars(data))
    numbers = (int(each) if isinstance(each, bool) else each for each in scalars(data))
    return ",".join(literal(each).removesuffix(".0") for each in numbers)
