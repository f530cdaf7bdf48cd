"""`prints: {contains: ...}`: a text that stands anywhere in the output, and cuts no number in two."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from grader.judge.comparison.alignment import as_a_whole
from grader.judge.comparison.pairing import is_close
from grader.judge.comparison.texts import NormalLine, TrailingDots, counted_lines, folded, normal_line
from grader.judge.matchers.matcher import Matcher, StepContext
from grader.model.assignment import Answer, Compare, Tolerance
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome
from grader.model.text import clipped, plain_lines

_LINE_END = "\0"  # no space, so that it outlasts `spaces: any`
_NEARBY = 30  # characters that are looked at on each side of a find
# What would make a number at the edge of a find another number: 5 is not in 15, 0.5, -5, 50 or 5.2.
_STARTS_WITH_NUMBER = re.compile(r"[0-9]")
_CHANGES_FIRST = re.compile(r"(?:[1-9]|[0-9]\.|[0-9.]e[-+]|(?<![\w.-])[-.])0*\Z")
_ENDS_WITH_NUMBER = re.compile(r"(\.?)[0-9]+\Z")
_CHANGES_WHOLE = re.compile(r"[0-9]|\.0*[1-9]|(?:\.0*)?e[-+][0-9]")
_CHANGES_DECIMAL = re.compile(r"[0-9]*e[-+][0-9]")  # further digits only make it more exact
_MORE_DIGITS = re.compile(r"[0-9]|e[-+][0-9]")


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    expectation = MATCHER.expectation(answer)
    wanted = plain_lines(expectation.text)
    parts = split_lines(wanted) if context.compare.order == "any" else [wanted]
    lacking = next(iter(_lacking(parts, outcome.printed, context.compare)), None)
    if lacking is None:
        return None
    if "\n" in lacking.strip():
        reason = "Your output should contain the expected lines, one after another."
    else:
        reason = f"Your output should contain `{clipped(lacking.strip(), 200)}`."
        if lacking in outcome.printed:
            reason += " In yours, that is only a part of another number."
    return as_a_whole("output", "Output", expectation.option("shown") or wanted, outcome.printed, reason)


def _lacking(parts: list[str], text: str, compare: Compare) -> list[str]:
    """Each way of looking forgives more than the one before."""
    parts = [part for part in parts if not _holds(text, part, compare)]
    if not parts:
        return []
    whole = _joined(text, compare) + _LINE_END
    sought = {part: _joined(part, compare) for part in parts}
    sought |= {part: each + _LINE_END for part, each in sought.items() if each and part.endswith("\n")}
    for numbers_apart in (True, False) if compare.tolerance is None else (True,):
        within = folded(whole, compare, numbers_apart)
        parts = [
            part
            for part in parts
            if not _holds(within, folded(sought[part], compare, numbers_apart), compare)
        ]
    if not parts or compare.tolerance is None:
        return parts
    forms = {part: form for part in parts if (form := normal_line(sought[part], compare)).numbers}
    found = _NearSearch(list(forms.values()), compare.tolerance).found_in(normal_line(whole, compare))
    return [part for part in parts if forms.get(part) not in found]


def _joined(text: str, compare: Compare) -> str:
    lines = split_lines(text)
    kept = [lines[index] for index in counted_lines(lines, compare)]
    return _LINE_END.join(line.rstrip() if compare.spaces == "trailing" else line for line in kept)


def _holds(text: str, part: str, compare: Compare) -> bool:
    last = _ENDS_WITH_NUMBER.search(part[-_NEARBY:])
    decimals = _CHANGES_DECIMAL if compare.tolerance is None else _MORE_DIGITS
    changes_last = last and (decimals if last[1] else _CHANGES_WHOLE)
    for start in _places(text, part):
        if _STARTS_WITH_NUMBER.match(part) and _CHANGES_FIRST.search(text, max(start - _NEARBY, 0), start):
            continue
        end = start + len(part)
        if not (changes_last and changes_last.match(text, end, end + _NEARBY)):
            return True
    return False


def _places(text: str, part: str) -> Iterator[int]:
    start = text.find(part)
    while start >= 0:
        yield start
        start = text.find(part, start + 1)


class _NearSearch:
    """Looks for several parts, with their numbers within a tolerance, in one pass over the output's numbers.

    This is the shift-and search. Each number of each part has a bit, which is set for as long as the output
    just read matches the part up to that number.
    """

    def __init__(self, parts: Sequence[NormalLine], tolerance: Tolerance) -> None:
        self._tolerance = tolerance
        self._numbers: dict[int | float, int] = defaultdict(int)  # each of these has the bits that ask for it
        self._stops: dict[TrailingDots, int] = defaultdict(int)
        self._between: dict[str, int] = defaultdict(int)  # the words before a number that is not a first
        self._openings: dict[str, int] = defaultdict(int)
        self._closings: dict[str, int] = defaultdict(int)
        self._parts: dict[int, NormalLine] = {}  # by the bit of its last number
        self._open_ended = 0  # the last numbers that nothing follows, so that a full stop may
        bit = 1
        for part in parts:
            for at, (number, stop) in enumerate(zip(part.numbers, part.stops, strict=True)):
                self._numbers[number] |= bit
                self._stops[stop] |= bit
                (self._between if at else self._openings)[part.words[at]] |= bit
                bit <<= 1
            self._parts[bit >> 1] = part
            self._closings[part.words[-1]] |= bit >> 1
            self._open_ended |= 0 if part.words[-1] else bit >> 1

    def found_in(self, whole: NormalLine) -> set[NormalLine]:
        suits_number = self._suited_by(sorted(set(whole.numbers)))
        opening_sizes, closing_sizes = set(map(len, self._openings)), set(map(len, self._closings))

        @cache
        def suits_stop(stop: TrailingDots) -> int:
            same = sum(bits for each, bits in self._stops.items() if each.is_same(stop))
            fewer = sum(bits for each, bits in self._stops.items() if each.dots < stop.dots)
            return same | (fewer & self._open_ended)

        @cache
        def opens(word: str) -> int:
            ends = {word[len(word) - size :] for size in opening_sizes if size <= len(word)}
            return sum(self._openings.get(end, 0) for end in ends)

        @cache
        def closes(word: str) -> int:
            return sum(self._closings.get(start, 0) for start in {word[:size] for size in closing_sizes})

        state = found = 0
        for at, (number, stop) in enumerate(zip(whole.numbers, whole.stops, strict=True)):
            word = whole.words[at]
            dots = "." * whole.stops[at - 1].dots if at else ""
            state = ((state << 1) & self._between.get(word, 0)) | opens(dots + word)
            state &= suits_number[number] & suits_stop(stop)
            if state:
                found |= state & closes(whole.words[at + 1])
        return {part for bit, part in self._parts.items() if found & bit}

    def _suited_by(self, ascending: list[int | float]) -> dict[int | float, int]:
        """For each of the output's numbers, the bits that it is close to. Those of one bit are neighbours."""
        flips = [0] * (len(ascending) + 1)
        for number, bits in self._numbers.items():

            def side(other: int | float, number: int | float = number) -> int:
                return 0 if is_close(number, other, self._tolerance) else -1 if other < number else 1

            flips[bisect_left(ascending, 0, key=side)] ^= bits
            flips[bisect_left(ascending, 1, key=side)] ^= bits
        running: Iterator[int] = accumulate(flips, lambda bits, flip: bits ^ flip if flip else bits)
        return dict(zip(ascending, running, strict=False))


MATCHER = Matcher(
    "contains",
    "A text that must stand somewhere in the output.",
    "output",
    compare,
    under="prints",
    options={"shown": "A right output, for students to see."},
)
