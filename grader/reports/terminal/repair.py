"""A repair as text: what it would earn, a sentence for each edit, and the diff."""

from collections.abc import Iterator

from grader.feedback.report import Report
from grader.model.repair import Repair
from grader.model.results import format_mark
from grader.model.text import clipped, counted
from grader.reports.terminal.style import Colour, Style

BRIEF_LINES = 14  # of the diff, unless all is asked for
MOST_LINES = 200
COLOURS: dict[str, Colour] = {"+": "green", "-": "red", "@": "cyan"}


def repair_headline(report: Report, repair: Repair) -> str:
    score = f"{'at least ' if repair.cut_short else ''}{format_mark(repair.score)}"
    edits = counted(len(repair.edits), "small edit")
    return f"With {edits}, this would earn {score} / {format_mark(report.out_of)}"


def repair_lines(report: Report, style: Style, verbose: bool) -> Iterator[str]:
    repair = report.result.repair
    if repair is None:
        return
    yield ""
    yield style.paint(
        f"{repair_headline(report, repair)}. That was run on a copy of your code.", None, "bold"
    )
    for edit in repair.edits:
        yield from style.wrap(f"{edit.place}: {edit.text}", "    ", "  - ")
    lines = repair.diff.removesuffix("\n").split("\n")
    if not verbose:
        lines = [
            line
            for line in lines
            if line.startswith(("+", "-")) and not line.startswith(("--- a/", "+++ b/"))
        ]
    most = MOST_LINES if verbose else BRIEF_LINES
    for line in lines[:most]:
        yield "    | " + style.paint(clipped(line.expandtabs(4), style.width - 6), COLOURS.get(line[0]))
    if len(lines) > most:
        yield f"    ... and {counted(len(lines) - most, 'more line')}"
