"""Finding the code in a file of cases that has no expectation yet, and writing one in.

Text is only ever inserted, so every comment and every byte of the author's layout stays.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import yaml

from grader.library.keys import ANSWER
from grader.library.writing import block_lines, one_line

_ALIAS = re.compile(r"\s*:\s*\*[\w-]+")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_MARGINS = re.compile(r"\s*")


@dataclass(frozen=True)
class Blank:
    """A `run` with no expectation beside it. Cases that share it through an alias give equal blanks."""

    line: int
    column: int  # of its key
    end: int  # the index in the text just after its value
    flow: bool  # whether it stands between braces


class Place(NamedTuple):
    """Which answer of the library a blank is."""

    case_id: str
    step: int
    answer: int


def find_blanks(text: str) -> dict[Place, Blank]:
    """The blanks of a file that the loader accepts."""
    # The compiled loader's indices do not count a byte-order mark.
    root = yaml.compose(text, yaml.BaseLoader)
    assert root is not None
    blanks = {}
    for case in _values(root)["cases"].value:
        fields = _values(case)
        for step_index, step in enumerate(fields["steps"].value):
            for answer_index, answer in _unanswered(step):
                blanks[Place(fields["id"].value, step_index, answer_index)] = _blank(text, answer)
    return blanks


def fill_blanks(text: str, expectations: Mapping[Blank, Mapping[str, Any]]) -> tuple[str, dict[Blank, int]]:
    """The new text, and the line that each blank has moved to."""
    newline = "\r\n" if "\r\n" in text else "\n"
    pieces, lines = [], {}
    copied = 0  # characters of `text`
    added = 0  # lines
    for blank in sorted(expectations, key=lambda blank: blank.end):
        position, addition = _addition(text, blank, expectations[blank])
        pieces += [text[copied:position], addition.replace("\n", newline)]
        lines[blank] = blank.line + added
        copied = position
        added += addition.count("\n")
    return "".join(pieces) + text[copied:], lines


def _addition(text: str, blank: Blank, entries: Mapping[str, Any]) -> tuple[int, str]:
    """Where in the text to insert, and what."""
    one_line_each = [f"{key}: {one_line(value)}" for key, value in entries.items()]
    if blank.flow:
        return blank.end, "".join(f", {entry}" for entry in one_line_each)
    position = _end_of(_REST_OF_LINE, text, blank.end)  # past any comment
    # A block of text would swallow a comment, or a line of spaces, that is indented under it.
    margins = text[position : _end_of(_MARGINS, text, position)].splitlines()
    crowded = any(len(margin) > blank.column for margin in margins)
    lines = one_line_each if crowded else block_lines(entries)
    margin = " " * blank.column
    return position, "".join(f"\n{margin}{line}" if line else "\n" for line in lines)


def _unanswered(step: yaml.MappingNode) -> Iterator[tuple[int, yaml.MappingNode]]:
    fields = _values(step)
    for index, answer in enumerate(fields["any_of"].value if "any_of" in fields else [step]):
        keys = _values(answer).keys()
        if "run" in keys and keys.isdisjoint(ANSWER.expectations):
            yield index, answer


def _blank(text: str, answer: yaml.MappingNode) -> Blank:
    key, value = next(pair for pair in answer.value if pair[0].value == "run")
    # The marks of an alias are those of its anchor, and those of a block take in the blank lines after it.
    alias = _ALIAS.match(text, key.end_mark.index)
    end = alias.end() if alias else value.end_mark.index
    while text[end - 1].isspace():
        end -= 1
    return Blank(key.start_mark.line + 1, key.start_mark.column, end, bool(answer.flow_style))


def _values(mapping: yaml.Node) -> dict[str, yaml.MappingNode]:
    return {key.value: value for key, value in mapping.value}


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start
