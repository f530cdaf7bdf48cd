"""How an outcome differs from an answer. A matcher decides this once, and everything else reads it."""

from dataclasses import dataclass
from typing import Literal

from grader.model.assignment import EXACT, Compare

# What a piece of code printed, what it returned, the exception or exit that ended it, and what it wrote.
Channel = Literal["output", "value", "ending", "files"]
LineKind = Literal["same", "changed", "missing", "extra"]


def split_lines(text: str) -> list[str]:
    """Only a newline ends a line, and a missing final one is no difference."""
    return text.removesuffix("\n").split("\n") if text else []


@dataclass(frozen=True)
class Stretch:
    """Neighbouring lines of one kind. "missing" ones are only expected, and "extra" ones only actual."""

    kind: LineKind
    expected_start: int  # the index of its first line on each side, or of the next if it has none there
    actual_start: int
    length: int

    @property
    def expected(self) -> range:
        length = 0 if self.kind == "extra" else self.length
        return range(self.expected_start, self.expected_start + length)

    @property
    def actual(self) -> range:
        length = 0 if self.kind == "missing" else self.length
        return range(self.actual_start, self.actual_start + length)


@dataclass(frozen=True)
class TableCell:
    expected: str | None  # None where that table has no such cell
    actual: str | None
    is_wrong: bool


TableRow = tuple[TableCell, ...]  # its label comes first


@dataclass(frozen=True)
class Mismatch:
    """`actual` is the student's own text, and untrusted."""

    channel: Channel
    label: str  # only to be shown: the heading of its diff, such as "Output"
    expected: str  # both as a student should read them
    actual: str
    alignment: tuple[Stretch, ...]  # every line of both texts, in order
    reason: str = ""  # the matcher's sentence on what is wrong; with one, the lines only stand side by side
    compare: Compare = EXACT  # says which differences within a line did not count
    # Where the order or blank lines did not count, `expected` follows `actual` in them. This then has the
    # index of each of its lines in the author's text, or None for a blank one that was added.
    origins: tuple[int | None, ...] = ()
    absent: bool = False  # whether it is about a file that was not written at all
    summary: str = ""  # a sentence on how two tables or plots differ
    table: tuple[TableRow, ...] = ()  # the same as the two texts, cell by cell; the headings come first

    def origin(self, line: int) -> int | None:
        return self.origins[line] if self.origins else line

    @property
    def is_grid(self) -> bool:
        """Whether the expected lines are equally long, bar a first and a last. Such rows belong together."""
        lengths = [len(line) for line in split_lines(self.expected)]
        return len(lengths) >= 3 and len(set(lengths[1:-1] if len(lengths) > 4 else lengths)) == 1
