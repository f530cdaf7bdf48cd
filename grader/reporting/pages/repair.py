"""A repair's diff as rows for a page, with the characters that change marked."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from grader.clipping import clipped

MAX_ROWS = 200
MAX_WIDTH = 300
HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@")


@dataclass(frozen=True)
class DiffRow:
    kind: Literal["file", "gap", "same", "old", "new"]
    number: int | None = None  # in the file as it was handed in
    start: str = ""
    marked: str = ""
    end: str = ""


def diff_rows(diff: str) -> list[DiffRow]:
    rows: list[DiffRow] = []
    number = left = 0  # `left` counts the lines to come in this hunk, on both sides
    for line in diff.removesuffix("\n").split("\n"):
        text = clipped(line[1:], MAX_WIDTH)
        if left and line.startswith("+"):
            rows.append(DiffRow("new", None, text))
            left -= 1
        elif left:
            rows.append(DiffRow("old" if line.startswith("-") else "same", number, text))
            number += 1
            left -= 1 if line.startswith("-") else 2
        elif hunk := HUNK.match(line):
            number, left = int(hunk[1]), int(hunk[2] or 1) + int(hunk[3] or 1)
            if rows and rows[-1].kind != "file":
                rows.append(DiffRow("gap"))
        elif line.startswith("--- a/"):
            rows.append(DiffRow("file", None, line.removeprefix("--- a/")))
    marked: list[DiffRow] = []
    for _, run in groupby(rows, key=lambda row: row.kind in ("old", "new")):
        marked += _with_marks(list(run))
    return marked


def _with_marks(rows: list[DiffRow]) -> list[DiffRow]:
    """Where lines are changed one for one, so that even a space at the end of a text can be seen."""
    old, new = ([row for row in rows if row.kind == kind] for kind in ("old", "new"))
    if not old or len(old) != len(new):
        return rows
    return [*map(_against, old, new), *map(_against, new, old)]


def _against(row: DiffRow, other: DiffRow) -> DiffRow:
    start = _shared_start(row.start, other.start)
    rest, other_rest = row.start[len(start) :], other.start[len(start) :]
    end = _shared_start(rest[::-1], other_rest[::-1])[::-1]
    return DiffRow(row.kind, row.number, start, rest.removesuffix(end), end)


def _shared_start(one: str, other: str) -> str:
    differences = (position for position, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return one[: next(differences, len(other))]
