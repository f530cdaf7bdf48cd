"""Credit towards a criterion. Wherever it comes from, `add_up` is what turns it into marks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Credit:
    """So many checks earned, of so many. A check can be earned in part."""

    criterion: str
    earned: Fraction | int
    possible: Fraction | int
    origin: str  # what gave it, such as "cases"


def pooled(credits: Iterable[Credit]) -> tuple[Credit, ...]:
    """One credit for each criterion and origin."""
    earned: dict[tuple[str, str], Fraction | int] = {}
    possible: dict[tuple[str, str], Fraction | int] = {}
    for credit in credits:
        key = credit.criterion, credit.origin
        earned[key] = earned.get(key, 0) + credit.earned
        possible[key] = possible.get(key, 0) + credit.possible
    return tuple(
        Credit(name, earned[name, origin], possible[name, origin], origin) for name, origin in earned
    )


def add_up(rubric: Mapping[str, Fraction], credits: Sequence[Credit]) -> dict[str, Fraction]:
    """The marks of each criterion: its weight times the share of its checks that were earned."""
    marks = {}
    for criterion, weight in rubric.items():
        own = [credit for credit in credits if credit.criterion == criterion]
        earned = sum(credit.earned for credit in own)
        possible = sum(credit.possible for credit in own)
        marks[criterion] = weight * earned / possible if possible else Fraction()
    return marks
