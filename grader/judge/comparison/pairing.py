"""Giving each expected item an actual one of its own, when their order does not count."""

import cmath
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import inf
from operator import getitem
from typing import TypeVar

from grader.model.assignment import Tolerance

# In the search for better pairs, once the answer is known to be wrong. So a right one is never cut short.
MAX_TRIES = 100_000  # a count, so that a busy machine gives the same pairs

Number = int | float | complex
_EXACT_AS_FLOAT = 2**52  # longer integers would be rounded
T = TypeVar("T")
_Numbers = tuple[int | float, ...]


def pair_off(
    expected: Sequence[T],
    actual: Sequence[T],
    same: Callable[[T, T], bool],
    rank: Callable[[T], tuple[Hashable, _Numbers]],
    max_tries: int = MAX_TRIES,
    tolerance: Tolerance | None = None,
) -> dict[int, int]:
    """As many pairs as can be made, from the index of the actual item to that of the expected one.

    `rank` gives an item's group, and the numbers in it. Only items of one group can be the same.
    """
    pairing = _Pairing(lambda i, j: same(expected[i], actual[j]), max_tries)
    offered = _grouped(actual, rank)
    groups = [
        _in_order(wanted, offered.get(group, {}), tolerance)
        for group, wanted in _grouped(expected, rank).items()
    ]
    if len(expected) != len(actual) or any(len(wanted) != len(got) for wanted, got in groups):
        pairing.know_it_is_wrong()
    for wanted, got in groups:
        unpaired = []
        for place, i in enumerate(wanted):
            if place < len(got) and same(expected[i], actual[got[place]]):
                pairing.partners[got[place]] = i
            else:
                unpaired.append(i)
        free = [j for j in got if j not in pairing.partners]
        for i in unpaired:
            if not pairing.has_given_up and not pairing.take_one_of(free, i):
                pairing.make_room(i, got)
                free = [j for j in free if j not in pairing.partners]
    return pairing.partners


def _grouped(
    items: Sequence[T], rank: Callable[[T], tuple[Hashable, _Numbers]]
) -> dict[Hashable, dict[int, _Numbers]]:
    groups: dict[Hashable, dict[int, _Numbers]] = defaultdict(dict)
    for index, item in enumerate(items):
        group, numbers = rank(item)
        groups[group][index] = numbers
    return groups


def _in_order(
    wanted: dict[int, _Numbers], got: dict[int, _Numbers], tolerance: Tolerance | None
) -> tuple[list[int], list[int]]:
    """The indices of both sides, sorted so that partners most likely stand in the same place.

    Numbers that are close sort as equal. Otherwise noise in the first would undo the order of the second.
    """
    columns = zip(*wanted.values(), *got.values(), strict=False) if tolerance and len(wanted) > 1 else ()
    levels = [_levels(column, tolerance or Tolerance()) for column in columns]

    def in_order(side: dict[int, _Numbers]) -> list[int]:
        return sorted(side, key=lambda index: (list(map(getitem, levels, side[index])), side[index]))

    return in_order(wanted), in_order(got)


def _levels(numbers: _Numbers, tolerance: Tolerance) -> dict[int | float, int]:
    """Counts up through the numbers, but only where two neighbours are not close."""
    ascending = sorted(set(numbers))
    steps = (not is_close(one, other, tolerance) for one, other in pairwise(ascending))
    return dict(zip(ascending, accumulate(steps, initial=0), strict=True))


class _Pairing:
    """Within a tolerance an item can suit several others, so the first partner found may have to move on."""

    def __init__(self, suits: Callable[[int, int], bool], max_tries: int) -> None:
        self.partners: dict[int, int] = {}
        self._suits, self._max_tries = suits, max_tries
        self._tries_left = inf

    @property
    def has_given_up(self) -> bool:
        return self._tries_left <= 0

    def know_it_is_wrong(self) -> None:
        self._tries_left = min(self._tries_left, self._max_tries)

    def take_one_of(self, free: list[int], newcomer: int) -> bool:
        """Rounding moves an item only a little way from its place, so this seldom looks far."""
        for j in free:
            self._tries_left -= 1
            if self._suits(newcomer, j):
                self.partners[j] = newcomer
                free.remove(j)
                return True
        return False

    def make_room(self, newcomer: int, offered: Sequence[int]) -> None:
        """Search breadth first for a chain of exchanges that ends at an item which is still free."""
        takers: dict[int, tuple[int, int | None]] = {}  # actual item -> who would take it, and give up which
        waiting: deque[tuple[int, int | None]] = deque([(newcomer, None)])
        while waiting and not self.has_given_up:
            i, given_up = waiting.popleft()
            offered = [j for j in offered if j not in takers]
            for j in offered:
                self._tries_left -= 1
                if not self._suits(i, j):
                    continue
                takers[j] = i, given_up
                if j not in self.partners:
                    self._exchange(j, takers)
                    return
                waiting.append((self.partners[j], j))
        self.know_it_is_wrong()

    def _exchange(self, free: int | None, takers: dict[int, tuple[int, int | None]]) -> None:
        while free is not None:
            taker, given_up = takers[free]
            self.partners[free] = taker
            free = given_up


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
