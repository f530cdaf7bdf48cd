"""A Jupyter notebook as one Python file, so that all that reads, edits and shows code can take it.

Each cell starts with a comment that says what it is. Text becomes comments, and saved outputs are dropped.
`runner/worker/case/notebook.py` runs such a file cell by cell. It is read with `json`, since the students'
kit cannot carry nbformat's compiled dependencies.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from textwrap import dedent
from typing import Any

HEADER = "# coding: utf-8, from a notebook"
MAX_TEXT_LINE = 2000  # characters, since a pasted picture is one line of text
_MARKER = re.compile(r"# %% cell (\d+)(, text|, test)?")
_LINE_END = re.compile(r"\r\n|\r|\n")
_RUN_THEIR_BODY = ("time", "capture", "prun")  # of the magics
_OTTER_CHECK = re.compile(r"""\w+\.check\(\s*["']([^"'\n]+)["']\s*\)""")
# What can hide a line end: strings, comments, brackets and backslashes. An open string runs to its end.
_TOKEN = re.compile(
    r"""'''(?:\\.|[^\\])*?(?:'''|\Z)|\"\"\"(?:\\.|[^\\])*?(?:\"\"\"|\Z)|"""
    r"""'(?:\\.|[^\\'\n])*'?|"(?:\\.|[^\\"\n])*"?|#[^\n]*|\\\n|[][(){}\n]""",
    re.DOTALL,
)
_MAGIC = re.compile(r"([ \t]*)((?:[\w, ]+=[ \t]*)?(?:!(?!=)|%[A-Za-z]).*|\?.*|[\w.]+\?\??[ \t]*)")


class DamagedNotebook(ValueError):
    """The message completes "<its name> ..."."""


@dataclass(frozen=True)
class Cell:
    kind: str  # code, markdown or raw
    source: str
    metadata: dict[str, Any]
    outputs: list[Any]

    @property
    def nbgrader(self) -> dict[str, Any]:
        settings = self.metadata.get("nbgrader")
        return settings if isinstance(settings, dict) else {}

    @property
    def tests(self) -> list[str]:
        """The names of the course's tests, if this cell is only their place in the notebook."""
        if self.nbgrader.get("grade") and not self.nbgrader.get("solution"):
            return [str(self.nbgrader.get("grade_id"))]
        lines = [line.strip() for line in self.source.split("\n") if line.strip()[:1] not in ("", "#")]
        checks = [_OTTER_CHECK.fullmatch(line) for line in lines]
        return [each[1] for each in checks if each] if all(checks) else []


def read_notebook(content: bytes) -> tuple[list[Cell], dict[str, Any]]:
    """Its cells and its metadata."""
    try:
        notebook = json.loads(content)
        if "worksheets" in notebook:
            raise DamagedNotebook("is a notebook in an old format; open it in Jupyter and save it again")
        cells = [
            Cell(
                str(each["cell_type"]),
                _LINE_END.sub("\n", "".join(each["source"])),
                dict(each.get("metadata") or {}),
                list(each.get("outputs") or ()),
            )
            for each in notebook["cells"]
        ]
        return cells, dict(notebook.get("metadata") or {})
    except DamagedNotebook:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        where = f" at its line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise DamagedNotebook(f"is damaged{where}, so Jupyter cannot open it either") from None


def write_notebook(*cells: tuple[str, str]) -> bytes:
    """Of the kind and the source of each cell."""
    of_code: dict[str, Any] = {"execution_count": None, "outputs": []}
    written = [
        {"cell_type": kind, "metadata": {}, "source": source, **(of_code if kind == "code" else {})}
        for kind, source in cells
    ]
    notebook = {"cells": written, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1).encode() + b"\n"


def as_python(content: bytes) -> bytes:
    lines = [HEADER]
    for number, cell in enumerate(read_notebook(content)[0], 1):
        if cell.kind != "code" or "otter_ignore" in str(cell.metadata.get("tags")):
            note, body = ", text", [f"# {line[:MAX_TEXT_LINE]}" for line in cell.source.split("\n")]
        elif cell.tests:  # the course's own copy is run in its place
            note, body = f", test {' '.join(map(plain_name, cell.tests))}", []
        else:
            note, body = "", without_magics(cell.source).split("\n")
        lines += [f"# %% cell {number}{note}", *(_unlike_a_marker(line) for line in body)]
    return "\n".join([*lines, ""]).replace("\0", "\\0").encode(errors="backslashreplace")


def plain_name(name: str) -> str:
    """One that serves for a file, a module or a test."""
    return re.sub(r"\W", "_", name)


def _unlike_a_marker(line: str) -> str:
    return line.replace("# %%", "#  %%", 1) if line.startswith("# %% cell") else line


def without_magics(source: str) -> str:
    """With as many lines. What only IPython understands becomes a comment."""
    source = dedent(source)
    if found := re.match(r"\s*%%(\w+)", source):
        if found[1] not in _RUN_THEIR_BODY:
            return "\n".join(f"# {line}" for line in source.split("\n"))
        source = source.replace("%%", "# %%", 1)
    return "\n".join(_statements(source))


def _statements(source: str) -> Iterator[str]:
    """A `%` or `!` that starts a line within a string or brackets is Python's."""
    start = 0
    while start <= len(source):
        end = source.find("\n", start)
        end = len(source) if end < 0 else end
        magic = _MAGIC.fullmatch(source, start, end) if end - start < MAX_TEXT_LINE else None
        if magic is None:
            end = _end_of_statement(source, start)
            yield source[start:end]
        elif timed := re.match(r"([\w, ]+=\s*)?%time\s+(.*)", magic[2]):
            yield f"{magic[1]}{timed[1] or ''}{timed[2]}"
        else:
            yield f"{magic[1]}{'pass  ' if magic[1] else ''}# {magic[2]}"
        start = end + 1


def _end_of_statement(source: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(source, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "\n" and depth <= 0:
            return token.start()
    return len(source)


@dataclass(frozen=True)
class CellLine:
    cell: int  # from 1, counting cells of every kind
    line: int  # from 1; 0 for the comment that starts the cell
    is_text: bool

    def __str__(self) -> str:
        return f"cell {self.cell}, line {self.line}" if self.line else f"cell {self.cell}"


def cell_line(python: bytes, line: int) -> CellLine:
    """Where a line of `as_python` stands in the notebook."""
    starts = _cell_starts(python)
    first, cell, is_text = starts[max(bisect_right(starts, line, key=lambda each: each[0]) - 1, 0)]
    return CellLine(cell, max(line - first, 0), is_text)


@lru_cache(maxsize=8)
def _cell_starts(python: bytes) -> list[tuple[int, int, bool]]:
    markers = map(_MARKER.match, python.decode(errors="replace").split("\n"))
    found = [(line, int(each[1]), each[2] == ", text") for line, each in enumerate(markers, 1) if each]
    return found or [(0, 1, False)]
