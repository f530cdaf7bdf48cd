"""Reading the spelling of a returned value. It is untrusted, so only a lone string is ever evaluated."""

import re
from ast import literal_eval

_ESCAPE = r"\\(?:[\\'nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4})"
_NOT_PLAIN = r"\\\x00-\x1f\ud800-\udfff"
_STRING = rf"""'(?:[^'{_NOT_PLAIN}]|{_ESCAPE})*'|"(?:[^"{_NOT_PLAIN}]|{_ESCAPE})*\""""
_CHARACTER = r"'([^'\\])'"
_ROW = rf"\[(?:{_CHARACTER}, )*{_CHARACTER}\]"


def as_string(value: str) -> str | None:
    return str(literal_eval(value)) if re.fullmatch(_STRING, value) else None


def as_grid(value: str) -> list[str] | None:
    """The rows of a list of lists of single characters."""
    if not re.fullmatch(rf"\[{_ROW}(?:, {_ROW})*\]", value):
        return None
    return ["".join(re.findall(_CHARACTER, row[0])) for row in re.finditer(_ROW, value)]
