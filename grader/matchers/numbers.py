"""Numbers within a tolerance, and finding them in text."""

import cmath
import re
from fractions import Fraction

from grader.model.compare import Tolerance

# A sign that follows a letter or a digit is a hyphen or an operator, as in 2024-01.
NUMBER = re.compile(r"((?:(?<![\w.])[-+])?(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:[eE][-+]?[0-9]+)?)")
MAX_DIGITS = 4000  # Python refuses to read much longer integers

Number = int | float | complex


def read_number(text: str) -> int | float:
    """A whole number keeps every digit."""
    whole = text.lstrip("+-").isdigit() and len(text) <= MAX_DIGITS
    return int(text) if whole else float(text)


def is_close(one: Number, other: Number, tolerance: Tolerance) -> bool:
    if one == other:
        return True
    if isinstance(one, int) and isinstance(other, int):  # as floats, long ones would be rounded
        share = Fraction(tolerance.relative) * max(abs(one), abs(other))
        return abs(one - other) <= max(share, Fraction(tolerance.absolute))
    try:
        return cmath.isclose(one, other, rel_tol=tolerance.relative, abs_tol=tolerance.absolute)
    except OverflowError:  # an integer beyond every float
        return False
