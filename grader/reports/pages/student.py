"""One student's page: the mark, what to fix, the cases, the highlighted code and a repair's diff."""

import html
import keyword
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby
from typing import Literal

from markupsafe import Markup, escape
from pygments.lexer import inherit
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text, _TokenType

from grader.assignment.toolkit import Toolkit
from grader.feedback.report import Report
from grader.feedback.student_code import MAX_BYTES, source_lines
from grader.judge.comparison.alignment import common_ends
from grader.model.notebook import CellLine, cell_line
from grader.model.results import Annotation, CaseResult, checks_per_weight, credits_of
from grader.model.submission import Submission
from grader.model.text import clipped
from grader.model.trace import Frame, Moment
from grader.reports.pages.render import Pictures, render, visible
from grader.reports.terminal.check import where_to_look

PICTURE_BUDGET = 100_000
MAX_FILES = 12
MAX_LINES = 3_000  # of all files together, as is MAX_BYTES here
MAX_HIGHLIGHTED = 50_000  # bytes, likewise; the rest is shown plain
MAX_WIDTH = 500
MAX_SPAN = 40  # lines of a function that is stepped through, beyond which only those that ran are shown
MAX_DIFF_ROWS = 200
MAX_DIFF_WIDTH = 300
HUNK = re.compile(r"@@ -(?P<start>\d+)(?:,(?P<old>\d+))? \+\d+(?:,(?P<new>\d+))? @@")
_CLASSES = {
    Comment: "c",
    Keyword: "k",
    Operator.Word: "k",
    String: "s",
    Number: "n",
    Name.Function: "f",
    Name.Class: "f",
}


def student_page(report: Report, stamp: str = "") -> str:
    return render("student.html", stamp=stamp, **student_values(report))


def student_values(report: Report) -> dict[str, object]:
    """What the page's parts need, wherever they are shown."""
    result, source = report.result, Listings(report.result.submission)
    keys = {problem.key for problem in report.problems}
    return {
        "report": report,
        "assignment": report.assignment,
        "result": result,
        "marks": {mark.criterion: mark for mark in report.marks},
        "explained": {each.problem.key: each for each in reversed(report.explanations)},
        "discovered": [each for each in report.explanations if each.problem.key not in keys],
        "shown": [each for each in result.cases if report.sees_hidden or not each.case.hidden],
        "hidden": report.hidden,
        "hidden_numbers": {each.case.id: number for number, each in enumerate(report.hidden, 1)},
        "case_numbers": {each.case.id: number for number, each in enumerate(result.cases, 1)},
        "source": source,
        "remarks": source.remarks(report.annotations),
        "pictures": Pictures(Toolkit(report.assignment), PICTURE_BUDGET),
        "cost_of": partial(_cost, report),
        "diff_rows": source.diff_rows,
        "where_to_look": where_to_look,
        "MAX_DIFF_ROWS": MAX_DIFF_ROWS,
    }


def _cost(report: Report, case: CaseResult) -> Fraction:
    """For staff, whose report has every check."""
    checks, rubric = checks_per_weight(report.result.credits), report.assignment.rubric
    lost = [each for each in credits_of([case]) if each.earned < each.possible]
    return Fraction(
        sum(rubric[each.criterion] * (each.possible - each.earned) / checks[each.criterion] for each in lost)
    )


@dataclass(frozen=True)
class Listing:
    name: str
    number: int  # stands for the name in anchors
    lines: tuple[Markup, ...]
    cut: bool  # whether the file goes on
    title: str
    cells: tuple[CellLine, ...] = ()  # of a notebook, for each line

    def attributes(self, number: int, *classes: str) -> Markup:
        """Of that line's element. A notebook's lines are numbered within their cells."""
        if not self.cells:
            return Markup(' class="{}"').format(" ".join(classes)) if any(classes) else Markup()
        cell = self.cells[number - 1]
        kind = (
            "header" if number == 1 else "cell" if not cell.line else "text" if cell.is_text else "code-line"
        )
        return Markup(' value="{}" class="{}"').format(cell.line, " ".join((kind, *classes)))


class Listings:
    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        code = (name for name in submission.files if name.endswith(".py") or name == submission.entry)
        self._names = sorted(code, key=lambda name: (name != submission.entry, name.count("/"), name))

    @cached_property
    def listings(self) -> dict[str, Listing]:
        return {listing.name: listing for listing in self._listings()}

    @property
    def not_shown(self) -> list[str]:
        return sorted(name for name in self._submission.files if name not in self.listings)

    def anchor(self, place: Annotation) -> str | None:
        return self.anchor_of(place.file, place.line)

    def anchor_of(self, file: str, line: int) -> str | None:
        listing = self.listings.get(file)
        return f"L{listing.number}-{line}" if listing and 0 < line <= len(listing.lines) else None

    def around(self, steps: Sequence[Moment]) -> dict[tuple[str, int], Markup]:
        """By file and number, the lines from the first to the last that ran in each function."""
        ran = defaultdict(list)
        for frame in (step.frame for step in steps):
            if frame.file not in self.listings or frame.line > len(self.listings[frame.file].lines):
                return {}
            ran[frame.file, frame.function].append(frame.line)
        places = {
            (file, line)
            for (file, _), lines in ran.items()
            for line in (
                range(max(min(lines) - 1, 1), max(lines) + 1) if max(lines) - min(lines) < MAX_SPAN else lines
            )
        }
        return {(file, line): self.listings[file].lines[line - 1] for file, line in sorted(places)}

    def remarks(self, annotations: Iterable[Annotation]) -> dict[str, list[Annotation]]:
        """Those with something to say, by the anchor of their line."""
        found = defaultdict(list)
        for annotation in dict.fromkeys(annotations):
            if annotation.text and (anchor := self.anchor(annotation)):
                found[anchor].append(annotation)
        return dict(found)

    def _listings(self) -> Iterator[Listing]:
        size = length = 0
        for number, name in enumerate(self._names[:MAX_FILES]):
            if size >= MAX_BYTES or length >= MAX_LINES:
                return
            content = self._submission.files[name]
            lines = source_lines(content, MAX_BYTES - size)
            shown = lines[: MAX_LINES - length]
            size, length = size + len(content), length + len(shown)
            text = "\n".join(map(_readable, shown))
            marked_up = _highlighted(text) if size <= MAX_HIGHLIGHTED else html.escape(text)
            cut = size > MAX_BYTES or len(shown) < len(lines)
            listing = Listing(name, number, tuple(map(Markup, marked_up.split("\n"))), cut, name)
            yield self._as_notebook(listing, shown) if self._submission.cell_line(name, 1) else listing

    def _as_notebook(self, listing: Listing, plain: Sequence[str]) -> Listing:
        """Its text is shown as it was typed, so nothing in it is active."""
        cells = tuple(cell_line(self._submission.files[listing.name], at) for at in range(1, len(plain) + 1))

        def shown(cell: CellLine, text: str, code: Markup) -> Markup:
            if not cell.line:
                return Markup(f"Cell {cell.cell}" + ", where the course's test runs" * (", test" in text))
            return escape(visible(text[2:])) if cell.is_text else code

        lines = tuple(map(shown, cells, plain, listing.lines))
        return replace(listing, lines=lines, title=self._submission.notebook, cells=cells)

    def line_name(self, frame: Frame) -> str:
        return self._submission.line_name(frame.file, frame.line)

    def number(self, file: str, line: int) -> int:
        """As the student counts it."""
        cell = self._submission.cell_line(file, line)
        return cell.line if cell else line

    def diff_rows(self, diff: str) -> "list[PatchRow]":
        """A notebook's lines go by their cells."""
        rows, file, last = [], "", 0
        for row in diff_rows(diff):
            file = row.start if row.kind == "file" else file
            cell = self._submission.cell_line(file, row.number or 1)
            if cell is None or row.kind in ("gap", "new"):
                rows.append(row)
            elif row.number and cell.line and not cell.is_text:
                rows += [PatchRow("file", None, f"Cell {cell.cell}")] * (cell.cell != last)
                rows.append(replace(row, number=cell.line))
                last = cell.cell
        return rows


def _readable(line: str) -> str:
    text = line.rstrip(" \t")
    return visible(clipped(text, MAX_WIDTH, "…"))


@lru_cache(maxsize=MAX_FILES)  # a student's two pages are made one after the other
def _highlighted(text: str) -> str:
    """With no element left open at the end of a line."""
    parts = []
    tokens = _lexer().get_tokens_unprocessed(text + "\n")
    for style, run in groupby(tokens, key=lambda token: _style(token[1])):
        piece = html.escape("".join([words for _, _, words in run]))
        start = f'<i class="{style}">'
        parts.append(start + piece.replace("\n", "</i>\n" + start) + "</i>" if style else piece)
    return "".join(parts).rpartition("\n")[0]


class _Lexer(PythonLexer):
    """Most of a program gets no colour. Passing over that first spares dozens of patterns for each token."""

    _keywords = "|".join([*keyword.kwlist, "match", "case"])
    _name = rf"(?!(?:{_keywords})\b)[A-Za-z]\w*(?![\w'\"])"  # and no string's prefix
    _plain = rf"(?:{_name}|[][(),:=+*<>-]|\.(?![\d.])|(?<=[^\n]) +)+"
    tokens = {"root": [(_plain, Text), inherit]}  # noqa: RUF012


@cache
def _lexer() -> PythonLexer:
    return _Lexer()


@cache
def _style(token: _TokenType) -> str:
    return next((style for kind, style in _CLASSES.items() if token[: len(kind)] == kind), "")


@dataclass(frozen=True)
class PatchRow:
    kind: Literal["file", "gap", "same", "old", "new"]
    number: int | None = None  # in the file as it was handed in
    start: str = ""
    marked: str = ""
    end: str = ""


def diff_rows(diff: str) -> list[PatchRow]:
    rows: list[PatchRow] = []
    number = left = 0  # `left` counts the lines to come in this hunk, on both sides
    for line in diff.removesuffix("\n").split("\n"):
        text = clipped(line[1:], MAX_DIFF_WIDTH)
        if left and line.startswith("+"):
            rows.append(PatchRow("new", None, text))
            left -= 1
        elif left:
            rows.append(PatchRow("old" if line.startswith("-") else "same", number, text))
            number += 1
            left -= 1 if line.startswith("-") else 2
        elif hunk := HUNK.match(line):
            number = int(hunk["start"])
            left = int(hunk["old"] or 1) + int(hunk["new"] or 1)
            if rows and rows[-1].kind != "file":
                rows.append(PatchRow("gap"))
        elif line.startswith("--- a/"):
            rows.append(PatchRow("file", None, line.removeprefix("--- a/")))
    marked: list[PatchRow] = []
    for _, run in groupby(rows, key=lambda row: row.kind in ("old", "new")):
        marked += _with_marks(list(run))
    return marked


def _with_marks(rows: list[PatchRow]) -> list[PatchRow]:
    """Where lines are changed one for one, so that even a space at the end of a text can be seen."""
    old, new = ([row for row in rows if row.kind == kind] for kind in ("old", "new"))
    if not old or len(old) != len(new):
        return rows
    return [*map(_against, old, new), *map(_against, new, old)]


def _against(row: PatchRow, other: PatchRow) -> PatchRow:
    text = row.start
    head, tail = common_ends(text, other.start)
    end = len(text) - tail
    return PatchRow(row.kind, row.number, text[:head], text[head:end], text[end:])
