"""Reading the spelling of a returned value. It is untrusted, so only a lone string is ever evaluated."""

import re
from ast import literal_eval

_ESCAPE = r"\\(?:[\\'nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4})"
_PLAIN = r"\\\x00-\x1f\ud800-\udfff"
STRING = re.compile(rf"""'(?:[^'{_PLAIN}]|{_ESCAPE})*'|"(?:[^"{_PLAIN}]|{_ESCAPE})*\"""")
# A closing quote is optional, so that no match fails late and is tried again at every later quote.
ATOM = re.compile(r"""'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|[-+.\w]+""")
ROW = r"\[(?:'[^'\\]', )*'[^'\\]'\]"
GRID = re.compile(rf"\[{ROW}(?:, {ROW})*\]")
PAIR = re.compile(r"[(\[](-?\d+), (-?\d+)[)\]]")
TYPES = (
    (r"\[", "list"),
    (r"\(", "tuple"),
    (r"['\"]", "str"),
    (r"b['\"]", "bytes"),
    (r"-?\d+$", "int"),
    (r"-?\d[\d.e+-]*$", "float"),
    (r"(True|False)$", "bool"),
)


def as_string(value: str) -> str | None:
    return str(literal_eval(value)) if STRING.fullmatch(value) else None


def as_grid(value: str) -> list[str] | None:
    """The rows of a list of lists of single characters."""
    return (
        [row[1::5] for row in value[2:-2].replace("'], ['", "'\n'").split("\n")]
        if GRID.fullmatch(value)
        else None
    )


def as_pair(value: str) -> tuple[str, str] | None:
    match = PAIR.fullmatch(value)
    return (match[1], match[2]) if match else None


def atoms(value: str) -> list[str]:
    """The numbers, strings and constants in a value, whatever holds them."""
    return ATOM.findall(value)


def type_name(value: str) -> str | None:
    """Such as "int" or "list of strings", judged by the first item. None if it is of no plain kind."""
    name = next((name for start, name in TYPES if re.match(start, value)), None)
    inner = value[1:4]
    if name in ("list", "tuple") and inner[:1] in ("[", "(", "'", '"'):
        item, of, rest = str(type_name(inner)).partition(" of ")
        return f"{name} of {'string' if item == 'str' else item}s{of}{rest}"
    return name
