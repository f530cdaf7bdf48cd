"""Finding the code in a file of cases that has no expectation yet, and writing one in.

Text is only ever inserted, so every comment and every byte of the author's layout stays.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from grader.assignment.answers import ACTIONS
from grader.assignment.contents import source_path
from grader.assignment.keys import ANSWER
from grader.assignment.nodes import Node
from grader.assignment.writing import block_lines, one_line

_ALIAS = re.compile(r"\s*:\s*\*[\w-]+")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_MARGINS = re.compile(r"\s*")


@dataclass(frozen=True)
class Blank:
    """Code or a script with no expectation. Cases that share it through an alias give equal blanks.

    A `from` whose file does not exist is no expectation yet, and is filled in even beside other ones.
    """

    line: int
    column: int  # of its key
    end: int  # the index in the text just after its value
    flow: bool  # whether it stands between braces
    prints_into: Path | None = None  # the missing file of `prints`
    writes_into: tuple[tuple[str, Path], ...] = ()  # those of `writes`, by the name of the written file
    stated: frozenset[str] = frozenset()  # the keys that must not be added


class Address(NamedTuple):
    """Which answer of the library a blank is."""

    case_id: str
    step: int
    answer: int


def find_blanks(path: Path, text: str) -> dict[Address, Blank]:
    """The blanks of a file that the loader accepts."""
    # The compiled loader's indices do not count a byte-order mark.
    root = yaml.compose(text, yaml.BaseLoader)
    assert root is not None
    blanks = {}
    for case in _values(root)["cases"].value:
        fields = _values(case)
        for step_index, step in enumerate(fields["steps"].value):
            answers = _values(step)["any_of"].value if "any_of" in _values(step) else [step]
            for answer_index, answer in enumerate(answers):
                if blank := _blank(path, text, answer):
                    blanks[Address(fields["id"].value, step_index, answer_index)] = blank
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


def _blank(path: Path, text: str, answer: yaml.MappingNode) -> Blank | None:
    fields = Node(path, answer, "a step").mapping()
    written = fields["writes"].mapping() if "writes" in fields and fields["writes"].is_mapping else {}
    prints_into = _missing_file(fields["prints"]) if "prints" in fields else None
    writes_into = {name: file for name, node in written.items() if (file := _missing_file(node))}
    stated = fields.keys() & ANSWER.expectations
    pending = {key for key, files in (("prints", prints_into), ("writes", writes_into)) if files}
    actions = [pair for pair in answer.value if pair[0].value in ACTIONS]
    if not pending and (stated or not actions):
        return None
    if stated - pending or not actions:  # the author has said what to expect, so only files are filled in
        stated = set(ANSWER.expectations)
    key, value = (actions or answer.value)[0]
    line, column, end = key.start_mark.line + 1, key.start_mark.column, _end_of_value(text, key, value)
    flow = bool(answer.flow_style)
    return Blank(line, column, end, flow, prints_into, tuple(writes_into.items()), frozenset(stated))


def _missing_file(node: Node) -> Path | None:
    source = node.mapping().get("from") if node.is_mapping else None
    return source_path(source) if source and not source_path(source).exists() else None


def _end_of_value(text: str, key: yaml.Node, value: yaml.Node) -> int:
    if (
        isinstance(value, yaml.SequenceNode)
        and not value.flow_style
        and not _ALIAS.match(text, key.end_mark.index)
    ):
        value = value.value[-1]  # a block list ends only where the next key starts
    # The marks of an alias are those of its anchor, and those of a block take in the blank lines after it.
    alias = _ALIAS.match(text, key.end_mark.index)
    end = alias.end() if alias else value.end_mark.index
    while text[end - 1].isspace():
        end -= 1
    return int(end)


def _values(mapping: yaml.Node) -> dict[str, yaml.MappingNode]:
    return {key.value: value for key, value in mapping.value}


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start
