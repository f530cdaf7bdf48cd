"""Reading the spelling of a returned value. It is untrusted, so only a lone string is ever evaluated."""

import re
from ast import literal_eval

_ESCAPE = r"\\(?:[\\'nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4})"
_NOT_PLAIN = r"\\\x00-\x1f\ud800-\udfff"
_STRING = rf"""'(?:[^'{_NOT_PLAIN}]|{_ESCAPE})*'|"(?:[^"{_NOT_PLAIN}]|{_ESCAPE})*\""""
_CHARACTER = r"'([^'\\])'"
_ROW = rf"\[(?:{_CHARACTER}, )*{_CHARACTER}\]"
_FLAT = r"\[[^\[\]'\"]*\]|\([^()'\"]*\)"  # a list or a tuple of numbers and the like
_ANY_ROW = rf"{_STRING}|{_FLAT}"
_AROUND = r"""[^'"]{0,40}?"""


def as_string(value: str) -> str | None:
    return str(literal_eval(value)) if re.fullmatch(_STRING, value) else None


def as_grid(value: str) -> list[str] | None:
    """The rows of a list of lists of single characters."""
    if not re.fullmatch(rf"\[{_ROW}(?:, {_ROW})*\]", value):
        return None
    return ["".join(re.findall(_CHARACTER, row[0])) for row in re.finditer(_ROW, value)]


def as_rows(value: str) -> tuple[str, list[str], str] | None:
    """A list of strings or of flat lists, as the spellings of its rows and of what stands around them."""
    match = re.fullmatch(rf"({_AROUND}\[)((?:{_ANY_ROW})(?:, (?:{_ANY_ROW}))+)(\]{_AROUND})", value)
    return (match[1], re.findall(_ANY_ROW, match[2]), match[3]) if match else None
