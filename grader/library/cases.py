"""Reading a file of cases."""

import keyword
import re
from pathlib import Path

from grader.library.nodes import Node
from grader.library.steps import Reading, read_step
from grader.model.assignment import Case

FORMAT = 1
FILE_KEYS = ("format", "cases")
CASE_KEYS = ("id", "about", "why", "hint", "hidden", "files", "given", "stdin", "steps")


def read_cases(path: Path, reading: Reading) -> list[Case]:
    root = Node.read(path)
    check_format(root)
    return [_read_case(node, reading) for node in root.fields(FILE_KEYS, ["cases"])["cases"].items()]


def check_format(root: Node) -> None:
    """Before any other key, since a later format may well have keys that this one lacks."""
    stated = root.mapping().get("format")
    if stated and stated.count() != FORMAT:
        stated.fail(f"format {stated.text()} needs a later grader. This one reads format {FORMAT}.")


def _read_case(node: Node, reading: Reading) -> Case:
    fields = node.fields(CASE_KEYS, required=("id", "steps"))

    def text(key: str) -> str:
        return fields[key].text() if key in fields else ""

    if not re.fullmatch(r"[^\s,]+", text("id")) or not text("id").isprintable():
        fields["id"].fail(f"an id is one word with no comma, such as 'empty-file', not {text('id')!r}.")
    if not fields["steps"].items():
        fields["steps"].fail("a case needs at least one step.")
    return Case(
        id=text("id"),
        steps=tuple(read_step(step, reading) for step in fields["steps"].items()),
        files=read_files(fields["files"]) if "files" in fields else {},
        given=_read_given(fields["given"]) if "given" in fields else {},
        stdin=text("stdin"),
        hidden="hidden" in fields and fields["hidden"].flag(),
        about=text("about").strip(),
        why=text("why").strip(),
        hint=text("hint").strip(),
        group=node.path.stem,
        path=node.path,
        line=node.line,
    )


def read_files(node: Node) -> dict[str, str]:
    files = {key.text(): value.text() for key, value in node.pairs()}
    for key, _ in node.pairs():
        name = key.text()
        # A backslash or a colon leads elsewhere on Windows.
        if {"", ".", ".."} & set(name.split("/")) or re.search(r"[\\:\0]", name):
            key.fail(f"the file name {name!r} is not a plain path inside the working directory.")
        if any(other.startswith(name + "/") for other in files):
            key.fail(f"{name!r} is both a file and a folder.")
    return files


def _read_given(node: Node) -> dict[str, str]:
    for key, _ in node.pairs():
        if not key.text().isidentifier() or keyword.iskeyword(key.text()):
            key.fail(f"{key.text()!r} cannot be the name of a variable.")
    return {name: value.text() for name, value in node.mapping().items()}
