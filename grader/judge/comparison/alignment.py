"""Which actual line stands for which expected line. Marks, diffs and hints all rest on this one answer."""

from collections.abc import Iterator, Sequence
from itertools import compress, count, groupby
from operator import eq, ne

from grader.model.mismatch import Channel, LineKind, Mismatch, Stretch, split_lines

MAX_SEARCHED = 10_000  # lines of each side, from the first difference; later ones are paired by position
MAX_COMPARISONS = 2_000  # in choosing partners for one run of wrong lines


def align(expected: Sequence[str], actual: Sequence[str]) -> tuple[Stretch, ...]:
    """By position if the sides are equally long. Otherwise as many equal lines as can be paired in order."""
    alignment = _Alignment(expected, actual)
    if len(expected) != len(actual):
        alignment.add("same", common_start(expected, actual))
        for i, j in _equal_lines(expected, actual, alignment.i):
            alignment.by_likeness(i, j)
            alignment.add("same", 1)
    alignment.by_likeness(len(expected), len(actual))
    return tuple(alignment.stretches)


def common_start(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items both start with, which is where they first differ."""
    differences = compress(count(), map(ne, one, other))
    return next(differences, min(len(one), len(other)))


def common_ends(one: Sequence[str], other: Sequence[str]) -> tuple[int, int]:
    """How many items both start with, and how many more both end with."""
    head = common_start(one, other)
    return head, common_start(one[head:][::-1], other[head:][::-1])


def _equal_lines(expected: Sequence[str], actual: Sequence[str], start: int) -> Iterator[tuple[int, int]]:
    places: Sequence[int] = range(start, len(actual))
    if len(actual) >= 2 * len(expected):  # a flood earns nothing, but it should not hide the answer in it
        wanted = set(expected)
        places = [j for j in places if actual[j] in wanted]
    searched = [actual[j] for j in places[:MAX_SEARCHED]]
    for i, j in _longest_common(expected[start : start + MAX_SEARCHED], searched):
        yield start + i, places[j]


def _longest_common(expected: Sequence[str], actual: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The indices of a longest common subsequence, which difflib does not promise to find."""
    spare = _spare_lines(expected, actual)
    i = j = 0
    while i < len(expected) and j < len(actual):
        if expected[i] == actual[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif spare[i] & _bit(actual, j):
            j += 1
        else:
            i += 1


def _spare_lines(expected: Sequence[str], actual: Sequence[str]) -> list[int]:
    """For each i, the set of those `actual[j]` that can be skipped at no loss in matching `expected[i:]`.

    This is the textbook table of common subsequences in its bit-parallel form. A whole row is one integer,
    so thousands of lines take milliseconds.
    """
    places: dict[str, int] = {}
    for j, line in enumerate(actual):
        places[line] = places.get(line, 0) | _bit(actual, j)
    every = (1 << len(actual)) - 1
    row, rows = every, []
    for line in reversed(expected):
        found = row & places.get(line, 0)
        row = ((row + found) | (row - found)) & every
        rows.append(row)
    return rows[::-1]


def _bit(lines: Sequence[str], index: int) -> int:
    """The last line has the lowest bit, because the table is filled from the end."""
    return 1 << (len(lines) - 1 - index)


class _Alignment:
    """Stretches, built from the top. `i` and `j` are the next expected and actual lines."""

    def __init__(self, expected: Sequence[str], actual: Sequence[str]) -> None:
        self._expected, self._actual = expected, actual
        self.stretches: list[Stretch] = []
        self.i = self.j = 0

    def add(self, kind: LineKind, length: int) -> None:
        if length == 0:
            return
        stretch = Stretch(kind, self.i, self.j, length)
        if self.stretches and self.stretches[-1].kind == kind:
            last = self.stretches.pop()
            stretch = Stretch(kind, last.expected_start, last.actual_start, last.length + length)
        self.stretches.append(stretch)
        self.i, self.j = stretch.expected.stop, stretch.actual.stop

    def by_likeness(self, i_stop: int, j_stop: int) -> None:
        """Give each line of the shorter side its most similar partner, so that a banner answers nothing."""
        while self.i < i_stop and self.j < j_stop:
            wanted, got = i_stop - self.i, j_stop - self.j
            surplus = abs(got - wanted)
            if surplus == 0 or surplus * min(wanted, got) > MAX_COMPARISONS:
                self._by_position(min(wanted, got))
                break
            if got > wanted:
                self.add(
                    "extra",
                    _most_similar(self._expected[self.i], self._actual[self.j : self.j + surplus + 1]),
                )
            else:
                self.add(
                    "missing",
                    _most_similar(self._actual[self.j], self._expected[self.i : self.i + surplus + 1]),
                )
            self._by_position(1)
        self.add("missing", i_stop - self.i)
        self.add("extra", j_stop - self.j)

    def _by_position(self, length: int) -> None:
        equal = map(eq, self._expected[self.i : self.i + length], self._actual[self.j : self.j + length])
        for same, run in groupby(equal):
            self.add("same" if same else "changed", len(list(run)))


def _most_similar(line: str, choices: Sequence[str]) -> int:
    likeness = [_likeness(line, choice) for choice in choices]
    enough = 0.8 * max(likeness)  # between near equals, the line in its place is the better guess
    return next(index for index, like in enumerate(likeness) if like >= enough)


def _likeness(one: str, other: str) -> float:
    """The share of their words that both have."""
    words, others = set(one[:200].split()), set(other[:200].split())
    return len(words & others) / (len(words | others) or 1)


def by_line(channel: Channel, label: str, expected: str, actual: str) -> Mismatch:
    """For texts that should have been exactly equal. The diff marks what differs, and hints name any slip."""
    return Mismatch(channel, label, expected, actual, align(split_lines(expected), split_lines(actual)))


def as_a_whole(channel: Channel, label: str, expected: str, actual: str, reason: str) -> Mismatch:
    """For an expectation that only describes what is right. Both are shown, and `reason` is the hint."""
    wanted, got = len(split_lines(expected)), len(split_lines(actual))
    both = min(wanted, got)
    stretches = (
        Stretch("changed", 0, 0, both),
        Stretch("missing", both, both, wanted - both),
        Stretch("extra", both, both, got - both),
    )
    alignment = tuple(stretch for stretch in stretches if stretch.length)
    return Mismatch(channel, label, expected, actual, alignment, reason)
