"""A mismatch as the rows of a diff, in which two lines that differ never look the same."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, chain, groupby, islice
from typing import Literal

from grader.judge.comparison.alignment import common_ends
from grader.judge.comparison.texts import counted_changes
from grader.model.assignment import Compare
from grader.model.mismatch import LineKind, Mismatch, Stretch, split_lines

TOKEN = re.compile(r"\w+|.", re.DOTALL)
NAMED_PER_LINE = 3  # enough to tell look-alikes apart, without burying a line in another script
FEW_HUNKS = 4
BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"  # "printable", yet they print nothing


@dataclass(frozen=True)
class Segment:
    text: str  # ready to show: it holds no control or invisible character
    changed: bool = False  # the other side differs here
    symbol: bool = False  # it stands for something else: · a space, → a tab, \u200b an escape, … a cut


@dataclass(frozen=True)
class Line:
    number: int  # from 1
    spans: tuple[Segment, ...]  # an empty line that differs has one symbol, to say so

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass(frozen=True)
class DiffRow:
    """Side by side: "missing" has only `expected`, "extra" only `actual`, "skipped" neither."""

    kind: LineKind | Literal["skipped"]
    expected: Line | None = None
    actual: Line | None = None
    skipped: int = 0  # how many rows are left out here


def line_diff(
    mismatch: Mismatch, *, context: int = 40, max_rows: int = 100, width: int = 200, ascii_only: bool = False
) -> tuple[DiffRow, ...]:
    """Both texts, row by row, as the matcher aligned them.

    At most `context` equal rows stand on either side of a difference, and about `max_rows` in all, around the
    first difference. A line longer than `width` is clipped around its own first difference.
    """
    expected, actual = split_lines(mismatch.expected), split_lines(mismatch.actual)
    speller = _SegmentMaker(expected, actual, width, ascii_only, not mismatch.reason, mismatch.compare)
    shown = islice(_worth_showing(mismatch.alignment, min(context, max_rows // 2), max_rows), max_rows + 1)
    rows: list[DiffRow] = []
    done = 0
    for position, stretch, offset in shown:
        if position > done:
            rows.append(DiffRow("skipped", skipped=position - done))
        rows.append(speller.row(stretch, offset))
        done = position + 1
    total = sum(stretch.length for stretch in mismatch.alignment)
    if done < total:
        rows.append(DiffRow("skipped", skipped=total - done))
    return tuple(rows)


def _worth_showing(
    alignment: Sequence[Stretch], context: int, max_rows: int
) -> Iterator[tuple[int, Stretch, int]]:
    """Each such row's position among all rows, its stretch, and its offset in that stretch."""
    start = 0
    for stretch in alignment:
        if stretch.kind == "same":
            head = 0 if stretch is alignment[0] else context
            tail = 0 if stretch is alignment[-1] else context
        elif stretch.kind == "changed":
            head, tail = max_rows, 0
        else:  # a flood of extra lines must leave room for what follows it
            head, tail = max(max_rows // 3, 1), 0
        offsets: Iterable[int] = range(stretch.length)
        if stretch.length > head + tail + 1:
            offsets = chain(range(head), range(stretch.length - tail, stretch.length))
        for offset in offsets:
            yield start + offset, stretch, offset
        start += stretch.length


def _changes(one: str, other: str) -> tuple[set[int], set[int]]:
    """The positions in each line that the other does not share."""
    if len(one) == len(other):
        places = {index for index, (a, b) in enumerate(zip(one, other, strict=True)) if a != b}
        if len(places) <= 2 or not any(map(str.isalpha, one)):  # in a grid, columns are what count
            return places, places
    left, right = TOKEN.findall(one), TOKEN.findall(other)
    left_at, right_at = [0, *accumulate(map(len, left))], [0, *accumulate(map(len, right))]
    changes: tuple[set[int], set[int]] = set(), set()
    shared, _ = common_ends(left, right)
    left_at, right_at = left_at[shared:], right_at[shared:]
    matcher = SequenceMatcher(None, left[shared:], right[shared:], autojunk=len(right) > 60)
    hunks = [places for tag, *places in matcher.get_opcodes() if tag != "equal"]
    for i1, i2, j1, j2 in hunks:
        head, tail = common_ends(one[left_at[i1] : left_at[i2]], other[right_at[j1] : right_at[j2]])
        changes[0].update(range(left_at[i1] + head, left_at[i2] - tail))
        changes[1].update(range(right_at[j1] + head, right_at[j2] - tail))
    unlike = len(hunks) > FEW_HUNKS or 2 * len(changes[1]) > len(other)
    if unlike and one.replace(" ", "") != other.replace(" ", ""):  # spaces are not the point
        return {at for at in changes[0] if one[at] != " "}, {at for at in changes[1] if other[at] != " "}
    return changes


@dataclass(frozen=True)
class _SegmentMaker:
    """Turns lines into spans that can be told apart by eye."""

    expected: Sequence[str]
    actual: Sequence[str]
    width: int
    ascii_only: bool
    compared: bool  # whether the characters of one side were held against those of the other
    compare: Compare

    def row(self, stretch: Stretch, offset: int) -> DiffRow:
        i, j = stretch.expected_start + offset, stretch.actual_start + offset
        if stretch.kind == "changed" and self.compared:
            one, other = self._both(self.expected[i], self.actual[j])
            return DiffRow("changed", Line(i + 1, one), Line(j + 1, other))
        differs = stretch.kind != "same" and self.compared
        expected = self._alone(self.expected[i], i, differs) if stretch.expected else None
        actual = self._alone(self.actual[j], j, differs) if stretch.actual else None
        return DiffRow(stretch.kind, expected, actual)

    def _alone(self, text: str, index: int, differs: bool) -> Line:
        if not differs and not text:
            return Line(index + 1, ())
        edge = range(len(text.rstrip()), min(len(text), self.width)) if differs else ()
        spans = self._spans(text, 0, set(edge))
        return Line(index + 1, _merged(Segment(span.text, differs, span.symbol) for span in spans))

    def _both(self, one: str, other: str) -> tuple[tuple[Segment, ...], tuple[Segment, ...]]:
        first, _ = common_ends(one, other)
        start = max(0, min(first - self.width // 2, max(len(one), len(other)) - self.width))
        parts = one[start : start + self.width], other[start : start + self.width]
        changes = counted_changes(*parts, self.compare) if self.compare.loosens_lines else _changes(*parts)
        left, right = (
            _merged(self._spans(one, start, changes[0])),
            _merged(self._spans(other, start, changes[1])),
        )
        if Line(0, left).text.rstrip() == Line(0, right).text.rstrip():  # one side spells out our own symbols
            left, right = (
                (Segment(ascii(text[start : start + self.width]), True, True),) for text in (one, other)
            )
        return left, right

    def _spans(self, text: str, start: int, changes: set[int]) -> Iterator[Segment]:
        cut = Segment("..." if self.ascii_only else "…", symbol=True)
        if not text:
            yield Segment("(empty line)", True, True)
        if start:
            yield cut
        part = text[start : start + self.width]
        if not changes and part.isascii() and part.isprintable():
            yield Segment(part)
        else:
            yield from self._characters(part, changes)
        if len(text) > start + self.width:
            yield cut

    def _characters(self, text: str, changes: set[int]) -> Iterator[Segment]:
        named = 0
        for index, character in enumerate(text):
            changed = index in changes
            if symbol := self._symbol(character, changed, _between_words(text, index, changes)):
                yield Segment(symbol, changed, True)
                continue
            yield Segment(character, changed)
            if changed and not character.isascii() and (named := named + 1) <= NAMED_PER_LINE:
                yield Segment(f"[U+{ord(character):04X}]", True, True)

    def _symbol(self, character: str, changed: bool, between_words: bool) -> str:
        if character == " ":
            return "" if between_words or not changed else "\\x20" if self.ascii_only else "·"
        if character == "\t" and not self.ascii_only:
            return "→"
        unseen = not character.isprintable() or character in BLANK_LETTERS
        foreign = not character.isascii() and self.ascii_only
        if unseen or foreign or (changed and unicodedata.category(character) in ("Mn", "Me")):
            return ascii(character)[1:-1]
        return ""


def _between_words(text: str, index: int, changes: set[int]) -> bool:
    """Whether a space is a lone one that goes with a changed word, where a symbol would only be noise."""
    lone = 0 < index < len(text) - 1 and text[index - 1].isalnum() and text[index + 1].isalnum()
    return lone and (index - 1 in changes or index + 1 in changes)


def _merged(spans: Iterable[Segment]) -> tuple[Segment, ...]:
    runs = groupby((span for span in spans if span.text), lambda span: (span.changed, span.symbol))
    return tuple(Segment("".join(span.text for span in run), *style) for style, run in runs)
