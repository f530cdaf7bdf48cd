"""Giving each expected item an actual one of its own, when their order does not count."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

MAX_TRIES = 100_000  # in the search for better pairs; a count, so that a busy machine gives the same verdict

T = TypeVar("T")


def pair_off(
    expected: Sequence[T],
    actual: Sequence[T],
    same: Callable[[T, T], bool],
    rank: Callable[[T], tuple[Hashable, Any]],
) -> dict[int, int]:
    """As many pairs as can be made, from the index of the actual item to that of the expected one.

    `rank` gives an item's group, and its place in that group. Only items of one group can be the same.
    """
    pairing = _Pairing(lambda i, j: same(expected[i], actual[j]))
    offered = _grouped(actual, rank)
    groups = [(wanted, offered.get(group, [])) for group, wanted in _grouped(expected, rank).items()]
    for wanted, got in groups:
        unpaired = []
        for place, i in enumerate(wanted):
            if place < len(got) and same(expected[i], actual[got[place]]):
                pairing.partners[got[place]] = i
            else:
                unpaired.append(i)
        free = [j for j in got if j not in pairing.partners]
        for i in [i for i in unpaired if not pairing.take_one_of(free, i)]:
            pairing.make_room(i, got)
    return pairing.partners


def _grouped(items: Sequence[T], rank: Callable[[T], tuple[Hashable, Any]]) -> dict[Hashable, list[int]]:
    places = defaultdict(list)
    for index, item in enumerate(items):
        group, place = rank(item)
        places[group].append((place, index))
    return {group: [index for _, index in sorted(found)] for group, found in places.items()}


class _Pairing:
    """Within a tolerance an item can suit several others, so the first partner found may have to move on."""

    def __init__(self, suits: Callable[[int, int], bool]) -> None:
        self.partners: dict[int, int] = {}
        self._suits = suits
        self._tries = 0

    def take_one_of(self, free: list[int], newcomer: int) -> bool:
        """Rounding moves an item only a little way from its place, so this seldom looks far."""
        for j in free if self._tries < MAX_TRIES else ():
            self._tries += 1
            if self._suits(newcomer, j):
                self.partners[j] = newcomer
                free.remove(j)
                return True
        return False

    def make_room(self, newcomer: int, offered: Sequence[int]) -> None:
        """Search breadth first for a chain of exchanges that ends at an item which is still free."""
        takers: dict[int, tuple[int, int | None]] = {}  # actual item -> who would take it, and give up which
        waiting: deque[tuple[int, int | None]] = deque([(newcomer, None)])
        while waiting and self._tries < MAX_TRIES:
            i, given_up = waiting.popleft()
            for j in offered:
                self._tries += 1
                if j in takers or not self._suits(i, j):
                    continue
                takers[j] = i, given_up
                if j not in self.partners:
                    self._exchange(j, takers)
                    return
                waiting.append((self.partners[j], j))

    def _exchange(self, free: int | None, takers: dict[int, tuple[int, int | None]]) -> None:
        while free is not None:
            taker, given_up = takers[free]
            self.partners[free] = taker
            free = given_up
