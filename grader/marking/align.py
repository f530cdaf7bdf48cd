"""Which printed line stands for which expected line, in bounded time."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import compress, count, zip_longest
from operator import ne

Pair = tuple[int | None, int | None]  # an index into each side; None where that side has no line

MAX_MATCHED = 150  # SequenceMatcher is cubic at worst
MAX_COMPARISONS = 2_000


def align(expected: Sequence[str], actual: Sequence[str]) -> list[Pair]:
    """Every line of both sides, in order: by position if they are equally long, as marking does."""
    if len(expected) == len(actual):
        return [(index, index) for index in range(len(expected))]
    pairs: list[Pair] = []
    left = right = 0
    for next_left, next_right in (*_equal_lines(expected, actual), (len(expected), len(actual))):
        if next_left > left or next_right > right:
            pairs += _pair_by_likeness(expected, actual, range(left, next_left), range(right, next_right))
        pairs.append((next_left, next_right))
        left, right = next_left + 1, next_right + 1
    return pairs[:-1]


def common_ends(one: Sequence[str], other: Sequence[str]) -> tuple[int, int]:
    """How many items both start with, and how many more both end with."""
    head = _common_start(one, other)
    return head, _common_start(one[head:][::-1], other[head:][::-1])


def _common_start(one: Sequence[str], other: Sequence[str]) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))


def _equal_lines(expected: Sequence[str], actual: Sequence[str]) -> Iterator[tuple[int, int]]:
    head, tail = common_ends(expected, actual)
    yield from ((index, index) for index in range(head))
    # Lines that one side lacks are dropped first, so that a flood of them cannot hide the others.
    shared = set(expected) & set(actual)
    left = [index for index in range(head, len(expected) - tail) if expected[index] in shared][:MAX_MATCHED]
    right = [index for index in range(head, len(actual) - tail) if actual[index] in shared][:MAX_MATCHED]
    if left and right:
        matcher = SequenceMatcher(None, [expected[i] for i in left], [actual[i] for i in right], False)
        for i, j, size in matcher.get_matching_blocks():
            yield from zip(left[i : i + size], right[j : j + size], strict=True)
    yield from ((len(expected) - back, len(actual) - back) for back in range(tail, 0, -1))


def _pair_by_likeness(
    expected: Sequence[str], actual: Sequence[str], left: range, right: range
) -> list[Pair]:
    """Give each line of the shorter side its likest partner, so that a banner is not taken for an answer."""
    if len(left) > len(right):
        return [(i, j) for j, i in _pair_by_likeness(actual, expected, right, left)]
    if not left or len(left) * (len(right) - len(left)) > MAX_COMPARISONS:
        return list(zip_longest(left, right))
    pairs: list[Pair] = []
    start = right.start
    for i in left:
        choices = range(start, right.stop - (left.stop - i) + 1)
        likeness = [_likeness(expected[i], actual[j]) for j in choices]
        enough = 0.8 * max(likeness)  # between near equals, the line in its place is the better guess
        best = next(j for j, like in zip(choices, likeness, strict=True) if like >= enough)
        pairs += [*((None, j) for j in range(start, best)), (i, best)]
        start = best + 1
    return pairs + [(None, j) for j in range(start, right.stop)]


def _likeness(one: str, other: str) -> float:
    """The share of their words that both have."""
    words, others = set(one[:200].split()), set(other[:200].split())
    return len(words & others) / (len(words | others) or 1)
