"""A value with the right content and the wrong type. Values are read as they are spelt, never evaluated."""

import re

from grader.feedback.symptom import Symptom, code
from grader.matchers.align import common_ends

# A closing quote is optional, so that no match fails late and is tried again at every later quote.
ATOM = re.compile(r"""'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|[-+.\w]+""")
TYPES = (
    (r"\[", "list"),
    (r"\(", "tuple"),
    (r"['\"]", "str"),
    (r"b['\"]", "bytes"),
    (r"-?\d+$", "int"),
    (r"-?\d[\d.e+-]*$", "float"),
    (r"(True|False)$", "bool"),
)
TRUTHS = {"True": "1", "False": "0"}


def wrong_type(expected: str, actual: str) -> Symptom | None:
    right, wrong = _type_name(expected), _type_name(actual)
    if _as_lists(expected) == _as_lists(actual):  # the list and the tuple may lie deep inside
        first, _ = common_ends(expected, actual)
        right, wrong = _type_name(expected[first : first + 1]), _type_name(actual[first : first + 1])
    if right is None or wrong is None or right == wrong or _content(expected) != _content(actual):
        return None
    right, wrong = _with_article(right), _with_article(wrong)
    title = f"{wrong.capitalize()} where {right} is expected"
    hint = f"The type counts too: {code(actual, 40)} is not {code(expected, 40)}."
    return Symptom("wrong-type", title, (hint,), f"{wrong} for {right}")


def _type_name(value: str) -> str | None:
    """Such as "int" or "list of strings". None if it is of no plain kind."""
    name = next((name for start, name in TYPES if re.match(start, value)), None)
    if name not in ("list", "tuple"):
        return name
    for bracket in value[1:4]:
        if bracket in "'\"":
            return f"{name} of strings" if _only_strings(value) else name
        if bracket not in "[(":
            break
        name += " of lists" if bracket == "[" else " of tuples"
    return name


def _only_strings(value: str) -> bool:
    return all(atom[0] in "'\"" for atom in ATOM.findall(value))


def _with_article(name: str) -> str:
    return f"an {name}" if name == "int" else f"a {name}"


def _as_lists(value: str) -> str:
    return value.replace("(", "[").replace(")", "]")


def _content(value: str) -> str:
    """What a value says, whatever its type: the same for `(1, 2)` and `[1, 2]`, or `3`, `3.0` and `'3'`."""
    atoms = ATOM.findall(value)
    if _only_strings(value):
        return "".join(atom[1:-1] for atom in atoms)
    return ",".join(TRUTHS.get(atom) or atom.removesuffix(".0") for atom in atoms)
