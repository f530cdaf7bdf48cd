"""Whether one name or word is a typo of another."""

from collections.abc import Iterable
from difflib import SequenceMatcher

MIN_LIKENESS = 0.75
MAX_LENGTH = 60
# With one of these before it, a word means its opposite.
NEGATING = ("a", "anti", "de", "dis", "il", "im", "in", "ir", "mis", "no", "non", "not", "on", "un")


def likeness(one: str, other: str) -> float:
    """From 0 to 1. Letter case and underscores count for nothing."""
    one, other = (each.lower().replace("_", "") for each in (one, other))
    if one == other:
        return 1
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < 2 or len(longer) > MAX_LENGTH or any(longer == start + shorter for start in NEGATING):
        return 0
    ratio = SequenceMatcher(None, one, other).ratio()
    if len(one) > 2 and _are_neighbours_swapped(one, other):
        return max(ratio, MIN_LIKENESS)
    return ratio


def _are_neighbours_swapped(one: str, other: str) -> bool:
    return any(one[:at] + one[at + 1] + one[at] + one[at + 2 :] == other for at in range(len(one) - 1))


def is_typo_of(one: str, other: str) -> bool:
    return one != other and likeness(one, other) >= MIN_LIKENESS


def nearest(name: str, known: Iterable[str], most: int = 2) -> list[str]:
    """Those that `name` may be a typo of, the likeliest first."""
    close = [each for each in sorted(set(known)) if is_typo_of(name, each)]
    return sorted(close, key=lambda each: -likeness(name, each))[:most]
