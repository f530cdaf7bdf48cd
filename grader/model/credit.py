"""Credit towards a criterion. Wherever it comes from, `add_up` is what turns it into marks."""

from collections import defaultdict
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
    all_or_nothing: bool = False  # whether one lost check loses the criterion


def add_up(rubric: Mapping[str, Fraction], credits: Sequence[Credit]) -> dict[str, Fraction]:
    """The marks of each criterion: its weight times the share of its checks that were earned."""
    marks = {}
    for criterion, weight in rubric.items():
        own = [credit for credit in credits if credit.criterion == criterion]
        earned = sum(credit.earned for credit in own)
        possible = sum(credit.possible for credit in own)
        forfeited = earned < possible and any(credit.all_or_nothing for credit in own)
        marks[criterion] = weight * earned / possible if possible and not forfeited else Fraction()
    return marks


def checks_per_weight(credits: Iterable[Credit]) -> dict[str, Fraction]:
    """How many lost checks cost each criterion's whole weight. If it is all or nothing, all the lost."""
    possible: dict[str, Fraction] = defaultdict(Fraction)
    lost: dict[str, Fraction] = defaultdict(Fraction)
    forfeitable = set()
    for credit in credits:
        possible[credit.criterion] += credit.possible
        lost[credit.criterion] += credit.possible - credit.earned
        if credit.all_or_nothing:
            forfeitable.add(credit.criterion)
    return possible | {name: lost[name] for name in forfeitable if lost[name]}
