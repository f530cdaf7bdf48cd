"""Line diffs in which two texts that differ never look the same."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Span:
    text: str  # ready to show: it holds no control or invisible character
    changed: bool = False  # the other side differs here
    symbol: bool = False  # it stands for something else: · a space, → a tab, \u200b an escape, … a cut


@dataclass(frozen=True)
class Line:
    number: int  # from 1
    spans: tuple[Span, ...]  # an empty line that differs has one symbol, to say so

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass(frozen=True)
class Row:
    """A row of a side-by-side diff. "missing" has only `expected`, "extra" only `actual`, "skipped" neither."""

    kind: Literal["same", "changed", "missing", "extra", "skipped"]
    expected: Line | None = None
    actual: Line | None = None
    skipped: int = 0  # how many rows are left out here


def line_diff(
    expected: str, actual: str, *, context: int = 40, max_rows: int = 100, width: int = 200
) -> tuple[Row, ...]:
    """Both texts, row by row. A missing final newline is no difference.

    At most `context` equal rows stand on either side of a difference, and about `max_rows` in all, around the
    first difference. A line longer than `width` is clipped around its own first difference.
    """
    return ()
