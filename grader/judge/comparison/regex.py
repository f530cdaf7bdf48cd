"""Searching with a regular expression, in time that grows no faster than the text.

Python's `re` backtracks, so the right output can keep it busy for years, and a timeout would let the load
on the machine decide a mark. The engines that do not backtrack are compiled, and the students' kit is pure
Python. So `re` parses the pattern and says what each character means, and an automaton does the search.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any

_parser = import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
_compiler = import_module("re._compiler" if sys.version_info >= (3, 11) else "sre_compile")

MAX_STATES = 5_000  # of the automaton; `x{100}` takes a hundred
MAX_WORK = 3_000_000  # states visited in one search, where a move that was made before is free

_ONE_CHARACTER = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
_START, _END = 0, 1

Places = Callable[[str], Iterable[int]]  # the positions in a text where an anchor or a lookaround holds


class TooMuchWork(Exception):
    """The text is too long and too varied for this pattern."""


def search(pattern: str, text: str, *, any_case: bool = False, no_spaces: bool = False) -> bool:
    """Whether `re.search` would find a match. With `no_spaces`, the pattern's own spaces match nothing."""
    return bool(compiled(pattern, any_case, no_spaces).ends(text))


@lru_cache(1024)
def compiled(pattern: str, any_case: bool = False, no_spaces: bool = False) -> "_Automaton":
    """Raises ValueError, with the cause, for a pattern that cannot be used."""
    flags = re.IGNORECASE if any_case else 0
    try:
        re.compile(pattern)
        tree = _parser.parse(pattern, flags)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"the pattern is not a regular expression: {error}.") from None
    return _Automaton(tree, tree.state.flags, no_spaces)


@dataclass
class _Move:
    """An edge of the automaton. It reads one character, or else it is free wherever its condition holds."""

    to: int
    reads: re.Pattern[str] | None = None
    condition: int = 0  # a bit for each of the automaton's conditions that must hold


class _Automaton:
    def __init__(self, tree: Any, flags: int, no_spaces: bool, backwards: bool = False) -> None:
        self._no_spaces, self._backwards = no_spaces, backwards
        self._moves: list[list[_Move]] = [[], []]  # from each state
        self._conditions: list[Places] = []
        self._known: dict[int, int] = {}  # a condition's bit by its piece of the tree, which may be repeated
        self._moves[self._sequence(tree, flags, _START)].append(_Move(_END))

    def ends(self, text: str) -> list[int]:
        """The positions at which some match ends, or at which one starts if this one reads backwards."""
        holding: dict[int, int] = defaultdict(int)
        for number, places in enumerate(self._conditions):
            for place in places(text):
                holding[place] |= 1 << number
        positions = range(len(text), -1, -1) if self._backwards else range(len(text) + 1)
        characters = text[::-1] if self._backwards else text
        remembered: dict[tuple[frozenset[int], str, int], frozenset[int]] = {}
        distinct: dict[frozenset[int], frozenset[int]] = {}  # equal sets are one object, and compare at once
        states: frozenset[int] = frozenset()
        found, work = [], 0
        for position, character in zip(positions, ["", *characters], strict=True):
            move = states, character, holding.get(position, 0)
            if move not in remembered:
                reached = self._after(*move)
                remembered[move] = distinct.setdefault(reached, reached)
                work += len(states) + len(reached)
                if work > MAX_WORK:
                    raise TooMuchWork
            states = remembered[move]
            if _END in states:
                found.append(position)
        return found

    def _after(self, states: frozenset[int], character: str, holding: int) -> frozenset[int]:
        waiting = [_START]  # a match may begin anywhere
        for state in states:
            waiting += [move.to for move in self._moves[state] if move.reads and move.reads.match(character)]
        reached = set()
        while waiting:
            state = waiting.pop()
            if state not in reached:
                reached.add(state)
                free = (move for move in self._moves[state] if not move.reads)
                waiting += [move.to for move in free if move.condition & holding == move.condition]
        return frozenset(reached)

    def _add(self, state: int, reads: re.Pattern[str] | None = None, condition: int = 0) -> int:
        """A new state, with a move to it from `state`."""
        if len(self._moves) >= MAX_STATES:
            raise ValueError("the pattern is too large. Use * or + in place of a high count.")
        self._moves.append([])
        self._moves[state].append(_Move(len(self._moves) - 1, reads, condition))
        return len(self._moves) - 1

    def _sequence(self, tree: Any, flags: int, state: int) -> int:
        """Build `tree` on from `state`, and return the state that it ends in. So do the methods below."""
        for piece in reversed(tree.data) if self._backwards else tree.data:
            state = self._piece(piece, flags, state)
        return state

    def _piece(self, piece: Any, flags: int, state: int) -> int:
        kind, argument = str(piece[0]), piece[1]
        if kind == "LITERAL" and self._no_spaces and chr(argument).isspace() and argument != ord("\n"):
            return state
        if kind in _ONE_CHARACTER:
            return self._add(state, reads=_alone(piece, flags))
        if kind in ("AT", "ASSERT", "ASSERT_NOT", "FAILURE"):
            if id(piece) not in self._known:
                self._known[id(piece)] = 1 << len(self._conditions)
                self._conditions.append(self._condition(piece, flags))
            return self._add(state, condition=self._known[id(piece)])
        if kind == "SUBPATTERN":
            _, added, removed, inner = argument
            return self._sequence(inner, _compiler._combine_flags(flags, added, removed), state)
        if kind == "BRANCH":
            return self._joined([self._sequence(each, flags, self._add(state)) for each in argument[1]])
        if kind in ("MAX_REPEAT", "MIN_REPEAT"):
            return self._repeat(argument, flags, state)
        raise ValueError(
            "a pattern cannot have a back-reference, an atomic group or a possessive repeat, since those "
            "need a search that some output could make endless. Use a checker."
        )

    def _repeat(self, argument: Any, flags: int, state: int) -> int:
        least, most, inner = argument
        for _ in range(least):
            state = self._sequence(inner, flags, self._add(state))
        if most == _parser.MAXREPEAT:
            loop = self._add(state)
            self._moves[self._sequence(inner, flags, loop)].append(_Move(loop))
            return self._add(loop)
        ends = [state]
        for _ in range(most - least):
            ends.append(self._sequence(inner, flags, self._add(ends[-1])))
        return self._joined(ends)

    def _joined(self, ends: list[int]) -> int:
        joint = self._add(ends[0])
        for end in ends[1:]:
            self._moves[end].append(_Move(joint))
        return joint

    def _condition(self, piece: Any, flags: int) -> Places:
        kind = str(piece[0])
        if kind in ("AT", "FAILURE"):
            anchor = _alone(piece, flags)
            return lambda text: (match.start() for match in anchor.finditer(text))
        direction, inner = piece[1]
        looking = _Automaton(inner, flags, self._no_spaces, backwards=direction > 0)
        if kind == "ASSERT":
            return looking.ends
        return lambda text: set(range(len(text) + 1)).difference(looking.ends(text))


def _alone(piece: Any, flags: int) -> re.Pattern[str]:
    """A pattern of one character or anchor, which has nothing to backtrack over."""
    pattern: re.Pattern[str] = _compiler.compile(_parser.SubPattern(_parser.State(), [piece]), flags)
    return pattern
