"""Records -> YAML that a person would be content to have typed, and that the loader reads back equal."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import yaml

from grader.assignment.keys import ANSWER, ASSIGNMENT, CASE
from grader.assignment.kinds import FORMAT
from grader.model.assignment import Answer, Assignment, Case


def case_yaml(case: Case) -> str:
    """One item for the `cases:` list of a library file, indented to go there, with a final newline."""
    return _joined(_indented(_item(CASE.write(case))))


def assignment_yaml(assignment: Assignment) -> str:
    """Its assignment.yaml, as that of an original even if it is a translation. Paths must be relative."""
    return _joined(block_lines({"format": FORMAT} | ASSIGNMENT.write(assignment)))


def answer_entries(answer: Answer) -> dict[str, Any]:
    """The keys that state what an answer expects."""
    return {key: value for key, value in ANSWER.write(answer).items() if key in ANSWER.expectations}


def block_lines(mapping: Mapping[str, Any]) -> list[str]:
    """Texts, numbers, flags, lists and dicts as the lines of a block mapping."""
    return [line for key, value in mapping.items() for line in _entry(scalar(key), value)]


def one_line(value: Any) -> str:
    """A value as it can stand between braces."""
    if isinstance(value, str):
        return _quoted(value)
    return _dump([value], default_flow_style=True)[1:-1]


def scalar(text: str) -> str:
    """On one line, and bare only if every YAML reader takes it for text."""
    return text if text.isprintable() and _dump({"key": text}) == f"key: {text}" else _quoted(text)


def _entry(key: str, value: Any) -> list[str]:
    if isinstance(value, str):
        return _text_entry(key, value)
    if value and isinstance(value, dict) and key != "compare":
        return [f"{key}:", *_indented(block_lines(value))]
    if value and isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return [f"{key}:", *_indented(line for item in value for line in _item(item))]
    return [f"{key}: {one_line(value)}"]


def _text_entry(key: str, text: str) -> list[str]:
    """Text of several lines keeps its shape."""
    rows = text.removesuffix("\n").split("\n")
    if len(rows) == 1:
        return [f"{key}: {scalar(text)}"]
    if _fits_a_block(rows):
        header = "|" if text.endswith("\n") else "|-"
        return [f"{key}: {header}", *_indented(rows)]
    return [f'{key}: "\\', *_quoted_rows(text)]


def _fits_a_block(rows: list[str]) -> bool:
    """A block takes its margin from its first row, and editors lose spaces at the end of a line."""
    starts_at_the_margin = rows[0][:1].strip() != ""
    ends_in_text = rows[-1] != ""
    return (
        starts_at_the_margin
        and ends_in_text
        and all(row.isprintable() and row == row.rstrip() for row in rows)
    )


def _quoted_rows(text: str) -> Iterator[str]:
    """The inside of a quoted scalar, a row to a line, with the rows in one column."""
    *whole, last = text.split("\n")
    rows = [f"{row}\n" for row in whole]
    if last:
        rows.append(last)
    for number, row in enumerate(rows, start=1):
        margin = "  \\" if row.startswith(" ") else "   "  # YAML would skip a bare leading space
        end = '"' if number == len(rows) else "\\"
        yield margin + _quoted(row)[1:-1] + end


def _item(mapping: Mapping[str, Any]) -> list[str]:
    first, *rest = block_lines(mapping) or ["{}"]
    return [f"- {first}", *_indented(rest)]


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]


def _joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _quoted(text: str) -> str:
    return _dump(text, default_style='"')


def _dump(value: object, **style: Any) -> str:
    text: str = yaml.safe_dump(value, allow_unicode=True, width=math.inf, **style)
    return text.removesuffix("\n")
