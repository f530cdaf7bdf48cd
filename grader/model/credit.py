"""Credit towards a criterion. Wherever it comes from, `add_up` is what turns it into marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Credit:
    """So many checks earned, of so many. A check can be earned in part."""

    criterion: str
    earned: Fraction | int
    possible: Fraction | int
    origin: str  # what gave it, such as "cases"


def add_up(rubric: Mapping[str, Fraction], credits: Sequence[Credit]) -> dict[str, Fraction]:
    """The marks of each criterion: its weight times the share of its checks that were earned."""
    marks = {}
    for criterion, weight in rubric.items():
        own = [credit for credit in credits if credit.criterion == criterion]
        earned = sum(credit.earned for credit in own)
        possible = sum(credit.possible for credit in own)
        marks[criterion] = weight * earned / possible if possible else Fraction()
    return marks
