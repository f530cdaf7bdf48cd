"""Diffs as lines of text. Signs and carets carry the meaning, and colour only repeats it."""

from collections.abc import Iterable, Iterator

from grader.feedback.model import Comparison
from grader.marking.diff import Line, Row, line_diff
from grader.reporting.terminal.style import Colour, Style, columns, counted

LEGEND = {"·": "· is a space", "→": "→ is a tab"}


def diff_lines(style: Style, comparison: Comparison, verbose: bool) -> list[str]:
    rows = line_diff(
        comparison.expected,
        comparison.actual,
        context=20 if verbose else 2,
        max_rows=100 if verbose else 9,
        width=max(style.width - 8, 120),
        ascii_only=not style.unicode,
    )
    sides = [line for row in rows for line in (row.expected, row.actual) if line]
    symbols = "".join(span.text for line in sides for span in line.spans if span.symbol)
    legend = ["- expected", "+ yours", *(meaning for symbol, meaning in LEGEND.items() if symbol in symbols)]
    lines = [f"{comparison.label} ({', '.join(legend)}):"]
    lines += _rows(style, rows)
    return lines if comparison.actual else [*lines, style.paint("+ (nothing)", "red")]


def _rows(style: Style, rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        if row.kind == "skipped":
            yield style.paint(f"  ... {counted(row.skipped, 'line')} not shown", None, "dark")
        elif row.kind == "same" and row.expected:
            yield style.paint(f"  {row.expected.text}", None, "dark")
        else:
            yield from _differing(style, row)


def _differing(style: Style, row: Row) -> Iterator[str]:
    both = row.kind == "changed"
    if row.expected:
        yield _side(style, "- ", row.expected, "green", both)
    if row.actual:
        yield _side(style, "+ ", row.actual, "red", both)
    if row.expected and row.actual:
        carets = _carets(row.actual) or _carets(row.expected)
        if (
            "^" in carets
            and carets.count("^") < 0.8 * columns(row.actual.text)
            and len(carets) < style.width - 6
        ):
            yield style.paint(f"  {carets}", "red")


def _side(style: Style, sign: str, line: Line, colour: Colour, mark: bool) -> str:
    return style.paint(sign, colour) + "".join(
        style.paint(span.text, colour, "reverse") if span.changed and mark else style.paint(span.text, colour)
        for span in line.spans
    )


def _carets(line: Line) -> str:
    return "".join(("^" if span.changed else " ") * columns(span.text) for span in line.spans).rstrip()
