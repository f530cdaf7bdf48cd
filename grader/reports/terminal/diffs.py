"""Diffs as lines of text. Signs and carets carry the meaning, and colour only repeats it."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from grader.feedback.diff import DiffRow, Line, line_diff
from grader.model.mismatch import Mismatch, split_lines
from grader.model.text import counted
from grader.reports.terminal.style import Colour, Style, columns

LEGEND = {"·": "· is a space", "→": "→ is a tab"}


def diff_lines(style: Style, mismatch: Mismatch, verbose: bool) -> list[str]:
    is_one_value = mismatch.channel == "value" and len(split_lines(mismatch.expected)) == 1
    rows = line_diff(
        mismatch,
        context=20 if verbose else 2,
        max_rows=100 if verbose else 9,
        width=style.width - 8 if is_one_value and not verbose else max(style.width, 120),
        ascii_only=not style.unicode,
    )
    sides = [line for row in rows for line in (row.expected, row.actual) if line]
    symbols = "".join(span.text for line in sides for span in line.spans if span.symbol)
    legend = ["- expected", "+ yours", *(meaning for symbol, meaning in LEGEND.items() if symbol in symbols)]
    lines = [f"{mismatch.label} ({', '.join(legend)}):"]
    lines += _grid_rows(style, rows) if mismatch.is_grid else _rows(style, rows)
    return lines if mismatch.actual else [*lines, style.paint("+ (nothing)", "red")]


def _rows(style: Style, rows: Iterable[DiffRow]) -> Iterator[str]:
    for row in rows:
        if row.kind == "skipped":
            yield style.paint(f"  ... {counted(row.skipped, 'line')} not shown", None, "dark")
        elif row.kind == "same" and row.expected:
            yield style.paint(f"  {row.expected.text}", None, "dark")
        else:
            yield from _differing(style, row)


def _grid_rows(style: Style, rows: Iterable[DiffRow]) -> Iterator[str]:
    """Neighbouring rows that differ stand as two blocks, since interleaving them would lose the picture."""
    for changed, group in groupby(rows, lambda row: row.kind == "changed"):
        run = list(group)
        if changed and len(run) > 1:
            yield from (_side(style, "- ", row.expected, "green", True) for row in run if row.expected)
            yield from (_side(style, "+ ", row.actual, "red", True) for row in run if row.actual)
        else:
            yield from _rows(style, run)


def _differing(style: Style, row: DiffRow) -> Iterator[str]:
    both = row.kind == "changed"
    above, below = (_carets(style, line) if line and both else "" for line in (row.expected, row.actual))
    if row.expected:
        yield _side(style, "- ", row.expected, "green", both)
    if above and above.find("^") != below.find("^"):
        yield style.paint(f"  {above}", "green")
    if row.actual:
        yield _side(style, "+ ", row.actual, "red", both)
    if below:
        yield style.paint(f"  {below}", "red")


def _side(style: Style, sign: str, line: Line, colour: Colour, mark: bool) -> str:
    return style.paint(sign, colour) + "".join(
        style.paint(span.text, colour, "reverse") if span.changed and mark else style.paint(span.text, colour)
        for span in line.spans
    )


def _carets(style: Style, line: Line) -> str:
    """Nothing if they would underline the whole line, or wrap and so point at the wrong place."""
    carets = "".join(("^" if span.changed else " ") * columns(span.text) for span in line.spans)
    return carets.rstrip() if " " in carets and len(carets) <= style.width - 2 else ""
