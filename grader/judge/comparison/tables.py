"""Two tables or arrays, by shape, labels and values."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import zip_longest
from typing import Any

from grader.judge.comparison.alignment import by_line
from grader.judge.comparison.pairing import pair_off
from grader.judge.comparison.texts import compare_texts
from grader.model.assignment import Compare
from grader.model.literal import Table, literal
from grader.model.mismatch import Mismatch, TableCell, TableRow
from grader.model.text import clipped, counted, listed

MAX_ROWS, MAX_COLUMNS, MAX_WIDTH = 12, 10, 30  # that are shown
NOTHING = object()


@dataclass(frozen=True)
class _Grid:
    """Any table or array as labelled rows and columns."""

    index: list[Any]
    columns: list[Any]
    rows: list[list[Any]]

    @classmethod
    def of(cls, table: Table) -> "_Grid":
        is_flat = table.kind == "Series" or not all(isinstance(row, list) for row in table.data)
        rows = [[each] for each in table.data] if is_flat else table.data
        width = max(map(len, rows), default=0)
        index = list(range(len(rows))) if table.index is None else table.index
        columns = table.columns if table.columns is not None else [""] if is_flat else list(range(width))
        return cls(index, columns, rows)

    @property
    def is_numbered(self) -> bool:
        return self.index == list(range(len(self.index)))

    def transposed(self) -> "_Grid":
        return _Grid(self.columns, self.index, [list(each) for each in zip(*self.rows, strict=False)])


@dataclass(frozen=True)
class TableComparer:
    compare: Compare
    same_value: Callable[[Any, Any, Compare], bool]
    rank: Callable[..., Any]

    def same(self, expected: Table, actual: Table) -> bool:
        one, other = _Grid.of(expected), _Grid.of(actual)
        if (expected.kind, expected.shape) != (actual.kind, actual.shape):
            return False
        return self._same_in_any_order(one, other) if self.compare.order == "any" else self._same(one, other)

    def mismatch(self, label: str, expected: Table, actual: Table) -> Mismatch:
        one, other = _Grid.of(expected), _Grid.of(actual)
        summary = self._summary(expected, actual)
        if self.compare.order == "any":
            one = self._following(one, other)
        rows = self._shown(one, other)
        texts = _as_text(rows, wanted=True), _as_text(rows, wanted=False)
        label = f"{label}, as a table"
        shown = compare_texts("value", label, *texts, Compare(spaces="any")) or by_line(
            "value", label, *texts
        )
        return replace(shown, summary=summary, table=rows)

    def _equal(self, one: Any, other: Any) -> bool:
        inner = replace(self.compare, order=None)
        return NOTHING not in (one, other) and self.same_value(one, other, inner)

    def _same(self, one: _Grid, other: _Grid) -> bool:
        return self._equal([one.index, one.columns, one.rows], [other.index, other.columns, other.rows])

    def _same_in_any_order(self, one: _Grid, other: _Grid) -> bool:
        return self._same(self._following(one, other), other)

    def _following(self, one: _Grid, other: _Grid) -> _Grid:
        """`one` in the order of `other`. Rows that are merely numbered have no labels to keep."""
        if not one.transposed().is_numbered and all(len(row) == len(one.columns) for row in one.rows):
            order = self._order(one.columns, other.columns)
            one = _Grid(
                one.index, [one.columns[at] for at in order], [[row[at] for at in order] for row in one.rows]
            )
        if not one.is_numbered:
            order = self._order(*(list(zip(each.index, each.rows, strict=False)) for each in (one, other)))
            return _Grid([one.index[at] for at in order], one.columns, [one.rows[at] for at in order])
        index = other.index if len(other.index) == len(one.index) else one.index
        return _Grid(index, one.columns, [one.rows[at] for at in self._order(one.rows, other.rows)])

    def _order(self, expected: Sequence[Any], actual: Sequence[Any]) -> list[int]:
        """Each item stands where its equal does, and the others fill the gaps."""
        rank = partial(self.rank, compare=replace(self.compare, order=None))
        pairs = pair_off(expected, actual, self._equal, rank, 0, self.compare.tolerance)
        spare = sorted(set(range(len(expected))) - set(pairs.values()), reverse=True)
        placed = [
            pairs[at] if at in pairs else spare.pop() for at in range(len(actual)) if at in pairs or spare
        ]
        return [*placed, *reversed(spare)]

    def _summary(self, expected: Table, actual: Table) -> str:
        one, other = _Grid.of(expected), _Grid.of(actual)
        if expected.kind != actual.kind:
            return f"It is {_named(actual)} where {_named(expected)} is expected."
        if len(expected.shape) == len(actual.shape) == 2 and self._same(one, other.transposed()):
            return "It is transposed: its rows should be its columns."
        if expected.shape == actual.shape and self._equal(one.rows, other.rows):
            which = "columns" if self._equal(one.index, other.index) else "rows"
            return f"Its values are right, but its {which} have other labels."
        if expected.shape == actual.shape and self._same_in_any_order(one, other):
            which = "rows" if self._equal(one.columns, other.columns) else "columns"
            return f"It has the right {which}, but in another order."
        if lacking := [str(each) for each in expected.columns or () if each not in other.columns]:
            return f"It lacks the {'columns' if lacking[1:] else 'column'} {listed(lacking)}."
        if expected.shape != actual.shape:
            return f"It has {_size(actual)}, and should have {_size(expected)}."
        one = self._following(one, other) if self.compare.order == "any" else one
        pairs = (
            pair for rows in zip(one.rows, other.rows, strict=False) for pair in zip(*rows, strict=False)
        )
        wrong = sum(not self._equal(*pair) for pair in pairs)
        return f"It differs in {wrong:,} of its {counted(sum(map(len, one.rows)), 'value')}."

    def _shown(self, one: _Grid, other: _Grid) -> tuple[TableRow, ...]:
        """The headings, and the rows and columns that differ or stand near the start."""

        def lines(grid: _Grid) -> list[list[Any]]:
            return [
                ["", *grid.columns],
                *([name, *row] for name, row in zip(grid.index, grid.rows, strict=False)),
            ]

        both = _side_by_side(lines(one), lines(other), by_label=not one.is_numbered)
        rows = [list(zip_longest(*pair, fillvalue=NOTHING)) for pair in both]
        wrong = [[not self._equal(*pair) for pair in row] for row in rows]
        width = max(map(len, rows))
        columns = _chosen(
            [any(row[at] for row in wrong if at < len(row)) for at in range(width)], MAX_COLUMNS
        )
        return tuple(
            tuple(_cell(*rows[row][at], wrong[row][at]) for at in columns if at < len(rows[row]))
            for row in _chosen(list(map(any, wrong)), MAX_ROWS)
        )


def _side_by_side(one: list[list[Any]], other: list[list[Any]], by_label: bool) -> Iterator[tuple[Any, Any]]:
    """A row that one table lacks stands beside an empty one, so that it does not spoil those after it."""
    if len(one) == len(other):
        yield from zip(one, other, strict=True)
        return
    keys = ([literal(row[0] if by_label else row[1:]) for row in rows[1:]] for rows in (one, other))
    yield one[0], other[0]
    for _, start, end, other_start, other_end in SequenceMatcher(None, *keys).get_opcodes():  # type: ignore[call-overload]
        pairs = zip_longest(
            one[start + 1 : end + 1], other[other_start + 1 : other_end + 1], fillvalue=list[Any]()
        )
        # Where rows are merely numbered, a missing one renumbers the rest.
        yield from (([*b[:1], *a[1:]] if a and b and not by_label else a, b) for a, b in pairs)


def _chosen(differs: list[bool], most: int) -> list[int]:
    """The first, which has the labels, and then those that differ before the others."""
    return sorted(sorted(range(len(differs)), key=lambda at: bool(at) and not differs[at])[: most + 1])


def _cell(expected: Any, actual: Any, is_wrong: bool) -> TableCell:
    def spelt(value: Any, other: Any) -> str | None:
        if value is NOTHING:
            return None
        is_clear = isinstance(value, str) and (not is_wrong or _is_plainly_other(value, other))
        return clipped(value if is_clear and value.isprintable() else literal(value), MAX_WIDTH, "...")

    # What counts as equal is shown alike, so that only the wrong cells stand out.
    return TableCell(spelt(expected if is_wrong else actual, actual), spelt(actual, expected), is_wrong)


def _is_plainly_other(text: str, other: Any) -> bool:
    """Otherwise it needs its quotes, as '1' does beside 1."""
    return other is NOTHING or (
        isinstance(other, str) and text.split() != other.split() and bool(text.strip())
    )


def _as_text(rows: Sequence[TableRow], wanted: bool) -> str:
    sizes = [[max(len(cell.expected or ""), len(cell.actual or "")) for cell in row] for row in rows]
    widths = list(map(max, zip_longest(*sizes, fillvalue=0)))
    sides = [[cell.expected if wanted else cell.actual for cell in row] for row in rows]
    present = (side for side in sides if any(text is not None for text in side))
    lines = (
        "  ".join((text or "").rjust(width) for text, width in zip(side, widths, strict=False))
        for side in present
    )
    return "".join(f"{line.rstrip()}\n" for line in lines if line.strip())


def _named(table: Table) -> str:
    return "an array" if table.kind == "array" else f"a {table.kind}"


def _size(table: Table) -> str:
    if len(table.shape) == 2:
        return f"{counted(table.shape[0], 'row')} of {counted(table.shape[1], 'column')}"
    return counted(table.shape[0], "value") if len(table.shape) == 1 else f"the shape {table.shape}"
