"""What a file or a stream holds: the text itself, `{from: PATH}`, or `{base64: ...}`."""

import base64
import binascii
import codecs
import re
from pathlib import Path
from typing import Any

from grader.assignment.kept import depend_on
from grader.assignment.kinds import TEXT
from grader.assignment.nodes import Node
from grader.assignment.table import Kind, Reading, Say, Schema
from grader.model.content import Content, as_bytes, as_content, plain_lines

MAX_GIVEN = 20_000_000  # bytes in a file that a case is given
MAX_EXPECTED = 2_000_000  # bytes in what a step prints, and in all the files that it writes
SOURCES = ("from", "base64")
_FILE_NAME: Schema = {"not": {"type": "string", "pattern": r"(^|/)\.{0,2}(/|$)|[\\:]"}}


def is_source(node: Node) -> bool:
    """Whether the mapping says where the content is."""
    return node.is_mapping and not node.mapping().keys().isdisjoint(SOURCES)


def source_path(node: Node) -> Path:
    """Where the text of a `from` leads, whether or not a file is there."""
    folder = node.path.parent.resolve()
    try:
        path = depend_on(folder / node.text().replace("\\", "/")).resolve()
    except (OSError, RuntimeError, ValueError):  # a loop of links, or a character that no name can have
        node.fail(f"{node.text()!r} is not the path of a file.")
    if not path.is_relative_to(folder) or Path(node.text()).anchor:
        node.fail(f"'from' takes a relative path that stays in the library's folder, not {node.text()!r}.")
    return path


class Contents(Kind):
    """`lines` is for a stream, whose text is the same whichever editor saved it. An `expected` file
    need not exist until it is recorded.
    """

    def __init__(self, *, lines: bool = False, expected: bool = False) -> None:
        self._lines, self._expected = lines, expected

    def read(self, node: Node, reading: Reading) -> Content:
        if not node.is_mapping or not node.pairs():
            return node.text()
        fields = node.fields(SOURCES)
        if len(fields) > 1:
            node.fail("give 'from' or 'base64', not both.")
        data = self._read_file(fields["from"], reading) if "from" in fields else _decoded(fields["base64"])
        content = as_content(data)
        if self._lines and isinstance(content, str):
            return plain_lines(content.removeprefix("\N{BYTE ORDER MARK}"))
        if self._lines and (self._expected or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))):
            node.fail(f"{node.label} is not UTF-8 text. Save its file as UTF-8.")
        return content

    def _read_file(self, node: Node, reading: Reading) -> bytes:
        path = source_path(node)
        most = MAX_EXPECTED if self._expected else MAX_GIVEN
        try:
            if self._expected and not path.exists():
                if reading.unfinished:
                    return b""
                node.fail(f"{node.text()!r} does not exist. `grader record` writes it from the reference.")
            if not path.is_file():
                node.fail(f"{node.text()!r} {'is not a file' if path.exists() else 'does not exist'}.")
            if path.stat().st_size > most:
                node.fail(f"{node.text()!r} is larger than {most // 10**6} MB.")
            if path not in reading.files:
                reading.files[path] = path.read_bytes()
        except OSError as error:
            node.fail(f"cannot read {node.text()!r}: {error.strerror}.")
        return reading.files[path]

    def write(self, value: Content | Path) -> Any:
        if isinstance(value, Path):
            return {"from": value.as_posix()}
        return value if isinstance(value, str) else {"base64": base64.b64encode(value).decode()}

    def translate(self, value: Content, say: Say) -> Content:
        return say(value) if isinstance(value, str) else value

    def schema(self) -> Schema:
        properties = {
            "from": {"description": "The path of a file in the library's folder.", "type": "string"},
            "base64": {"description": "The bytes themselves, in base64.", "type": "string"},
        }
        source = {"type": "object", "properties": properties, "additionalProperties": False}
        return {"anyOf": [TEXT.schema(), {**source, "minProperties": 1, "maxProperties": 1}]}


class Files(Kind):
    """Files in the working directory, by name."""

    def __init__(self, content: Contents) -> None:
        self._content = content

    def read(self, node: Node, reading: Reading) -> Any:
        _check_names([key for key, _ in node.pairs()])
        return {name: self._content.read(value, reading) for name, value in node.mapping().items()}

    def write(self, value: Any) -> Any:
        return {name: self._content.write(content) for name, content in dict(value).items()}

    def schema(self) -> Schema:
        return {"type": "object", "propertyNames": _FILE_NAME, "additionalProperties": self._content.schema()}


class WrittenFiles(Files):
    """A list of names accepts any content. The value is made of pairs, so that an answer can be hashed."""

    def read(self, node: Node, reading: Reading) -> tuple[tuple[str, Content | None], ...]:
        if node.is_list:
            _check_names(node.one_or_more())
            return tuple((name.text(), None) for name in node.items())
        files = super().read(node, reading)
        if not files:
            node.fail(f"{node.label} is empty.")
        if sum(len(as_bytes(content)) for content in files.values()) > MAX_EXPECTED:
            node.fail(f"the files of one step can hold {MAX_EXPECTED // 10**6} MB in all.")
        return tuple(files.items())

    def write(self, value: Any) -> Any:
        files = dict(value)
        return list(files) if None in files.values() else super().write(files)

    def translate(self, value: Any, say: Say) -> tuple[tuple[str, Content | None], ...]:
        return tuple((name, self._content.translate(content, say)) for name, content in value)

    def schema(self) -> Schema:
        names = {"type": "array", "items": _FILE_NAME, "minItems": 1}
        return {"anyOf": [{**super().schema(), "minProperties": 1}, names]}


def _check_names(nodes: list[Node]) -> None:
    for node in nodes:
        name = node.text()
        # A backslash or a colon leads elsewhere on Windows.
        if {"", ".", ".."} & set(name.split("/")) or re.search(r"[\\:\0]", name):
            node.fail(f"the file name {name!r} is not a plain path inside the working directory.")
        if any(other.text().startswith(name + "/") for other in nodes):
            node.fail(f"{name!r} is both a file and a folder.")


def _decoded(node: Node) -> bytes:
    try:
        return base64.b64decode("".join(node.text().split()), validate=True)
    except (binascii.Error, ValueError):
        node.fail(f"{node.label} is not valid base64.")


FILES = Files(Contents())
INPUT = Contents(lines=True)
OUTPUT = Contents(lines=True, expected=True)
WRITTEN = WrittenFiles(Contents(expected=True))
