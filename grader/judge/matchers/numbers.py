"""Numbers within a tolerance, and finding them in text."""

import cmath
import re
from fractions import Fraction

from grader.model.compare import Tolerance

# A sign that follows a letter or a digit is a hyphen or an operator, as in 2024-01.
_SIGN = r"(?:(?<![\w.])[-+])?"
_EXPONENT = r"[eE][-+]?[0-9]+"
_DIGITS = rf"[0-9]+(?:\.[0-9]+|\.(?={_EXPONENT}))?|(?<![\w.])\.[0-9]+"
NUMBER = re.compile(f"({_SIGN}(?:{_DIGITS})(?:{_EXPONENT})?)")
# A row of an array as numpy prints it, such as `[1. 2.]`, and the points in it that no digit follows.
_ARRAY = re.compile(r"\[[-+0-9.,ej\s]*")
_BARE_POINT = re.compile(r"(?<=[0-9])\.(?![0-9.])")
MAX_DIGITS = 4000  # Python refuses to read much longer integers
_EXACT_AS_FLOAT = 2**52  # longer integers would be rounded

Number = int | float | complex


def with_whole_decimals(line: str) -> str:
    """`[2.]` becomes `[2.0]`. Outside brackets, such a point may as well be a full stop."""
    return _ARRAY.sub(lambda row: _BARE_POINT.sub(".0", row[0]), line) if "[" in line else line


def bare_points(line: str) -> set[int]:
    """The places of the points that `with_whole_decimals` completes."""
    return {
        point.start() for row in _ARRAY.finditer(line) for point in _BARE_POINT.finditer(line, *row.span())
    }


def read_number(text: str) -> int | float:
    """A whole number keeps every digit."""
    whole = text.lstrip("+-").isdigit() and len(text) <= MAX_DIGITS
    return int(text) if whole else float(text)


def is_close(one: Number, other: Number, tolerance: Tolerance) -> bool:
    if one == other:
        return True
    if isinstance(one, int) and isinstance(other, int) and max(abs(one), abs(other)) >= _EXACT_AS_FLOAT:
        share = Fraction(tolerance.relative) * max(abs(one), abs(other))
        return abs(one - other) <= max(share, Fraction(tolerance.absolute))
    try:
        return cmath.isclose(one, other, rel_tol=tolerance.relative, abs_tol=tolerance.absolute)
    except OverflowError:  # an integer beyond every float
        return False
