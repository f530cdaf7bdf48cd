"""Case -> YAML that a person would be content to have typed, and that the loader reads back equal."""

import ast
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import yaml

from grader.literal import literal
from grader.model.assignment import Answer, Case, Step

_SHORT = 40  # characters of a value that read well on one line


def case_yaml(case: Case) -> str:
    """One item for the `cases:` list of a library file, indented to go there, with a final newline."""
    return "".join(f"{line}\n" for line in _indented(_item(_case(case))))


def entry_lines(key: str, text: str) -> list[str]:
    """`key: text` as lines of a block mapping. Text of several lines keeps its shape."""
    key = scalar(key)
    rows = text.removesuffix("\n").split("\n")
    if len(rows) == 1:
        return [f"{key}: {scalar(text)}"]
    # Editors and terminals lose spaces at the end of a line, so those need quotes.
    if rows[0][:1].strip() and rows[-1] and all(row.isprintable() and row == row.rstrip() for row in rows):
        return [f"{key}: " + ("|" if text.endswith("\n") else "|-"), *_indented(rows)]
    return [f'{key}: "\\', *_quoted_rows(text)]


def answer_entries(answer: Answer) -> dict[str, str]:
    """The keys that state what an answer expects."""
    returns = answer.returns and _shaped(answer.returns)
    entries = {"prints": answer.prints or None, "returns": returns, "raises": answer.raises}
    return {key: str(value) for key, value in entries.items() if value is not None}


def scalar(text: str) -> str:
    """On one line, and bare only if every YAML reader takes it for text."""
    return text if text.isprintable() and _dump({"key": text}) == f"key: {text}" else quoted(text)


def quoted(text: str) -> str:
    return _dump(text, default_style='"')


def _case(case: Case) -> Iterator[str]:
    for key, text in (("id", case.id), ("about", case.about), ("why", case.why), ("hint", case.hint)):
        if text:
            yield from entry_lines(key, text)
    if case.hidden:
        yield "hidden: true"
    yield from _texts("files", case.files)
    yield from _texts("given", case.given)
    if case.stdin:
        yield from entry_lines("stdin", case.stdin)
    yield "steps:"
    for step in case.steps:
        yield from _indented(_item(_step(step)))


def _step(step: Step) -> Iterator[str]:
    one_run = len(step.runs) == 1
    if one_run:
        yield from entry_lines("run", step.run)
    if len(step.answers) == 1:
        yield from _entries(answer_entries(step.answers[0]))
    else:
        yield "any_of:"
        for answer in step.answers:
            entries = ({} if one_run else {"run": answer.run}) | answer_entries(answer)
            yield from _indented(_item(_entries(entries or {"prints": ""})))
    if step.by_line:
        yield f"marks: {_dump(list(step.marks), default_flow_style=True)}"
    elif step.marks:
        yield f"marks: {scalar(step.marks[0])}"


def _shaped(text: str) -> str:
    """A long literal with each row on a line of its own, if it is a text or a list with rows."""
    value = ast.literal_eval(text) if len(text) > _SHORT else None
    if isinstance(value, str) and "\n" in value[:-1]:
        rows, brackets = "\n".join(map(literal, value.splitlines(keepends=True))), "()"
    elif isinstance(value, list) and any(isinstance(row, str | list) and len(row) > 1 for row in value):
        rows, brackets = ",\n".join(_shaped(literal(row)) for row in value), "[]"
    else:
        return text
    return brackets[0] + rows.replace("\n", "\n ") + brackets[1]


def _texts(key: str, texts: Mapping[str, str]) -> list[str]:
    return [f"{key}:", *_indented(_entries(texts))] if texts else []


def _entries(texts: Mapping[str, str]) -> list[str]:
    return [line for key, text in texts.items() for line in entry_lines(key, text)]


def _quoted_rows(text: str) -> Iterator[str]:
    """The inside of a quoted scalar, a row to a line, with the rows in one column."""
    *rows, last = text.split("\n")
    rows = [f"{row}\n" for row in rows] + ([last] if last else [])
    for number, row in enumerate(rows, start=1):
        margin = "  \\" if row.startswith(" ") else "   "  # YAML would skip a bare leading space
        yield margin + quoted(row)[1:-1] + ('"' if number == len(rows) else "\\")


def _item(lines: Iterable[str]) -> list[str]:
    first, *rest = lines
    return [f"- {first}", *_indented(rest)]


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]


def _dump(value: object, **style: Any) -> str:
    text: str = yaml.safe_dump(value, allow_unicode=True, width=math.inf, **style)
    return text.removesuffix("\n")
