"""A repair's diff as rows for a page, with the characters that change marked."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from grader.judge.matchers.align import common_ends
from grader.model.text import clipped

MAX_ROWS = 200
MAX_WIDTH = 300
HUNK = re.compile(r"@@ -(?P<start>\d+)(?:,(?P<old>\d+))? \+\d+(?:,(?P<new>\d+))? @@")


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
        text = clipped(line[1:], MAX_WIDTH)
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
