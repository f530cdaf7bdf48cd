"""The kinds of value that keys take, from numbers and code to the contents of files."""

import base64
import binascii
import codecs
import keyword
import re
from fractions import Fraction
from pathlib import Path
from typing import Any

from grader.assignment.library_cache import depend_on
from grader.assignment.python_code import split_code
from grader.assignment.yaml_reader import Kind, Node, Plain, Reading, Say, Schema
from grader.model.assignment import ExpectedError, Tolerance
from grader.model.literal import Table, literal
from grader.model.text import Content, as_bytes, as_content, plain_lines
from grader.model.values import value_of

FORMAT = 1
_SHORT = 40  # characters of a value that read well on one line

MOST_PROCESSES = 64  # each has a thread, and a case may have 256 of those
# The grader reads every value as text, but an editor guesses a type for a bare 3 or no.
_ANY_TEXT: Schema = {"type": ["string", "number", "boolean", "null"]}
# JSON Schema's patterns have no class for the letters of every script, so this lists the ASCII to refuse.
_IDENTIFIER = r"[^\x00-@\[-^`{-~][^\x00-/:-@\[-^`{-~]*"
_NAME: Schema = {"type": "string", "pattern": f"^{_IDENTIFIER}$"}


def _one_or_more(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item, "minItems": 1}]}


def _texts_by(name: Schema) -> Schema:
    return {"type": "object", "propertyNames": name, "additionalProperties": _ANY_TEXT}


def _read_texts(node: Node) -> dict[str, str]:
    return {name: value.text() for name, value in node.mapping().items()}


def _read_processes(node: Node) -> int:
    if node.number().denominator != 1 or not 0 <= node.number() <= MOST_PROCESSES:
        node.fail(f"{node.label} must be a whole number from 0 to {MOST_PROCESSES}, not {node.text()!r}.")
    return int(node.number())


TEXT = Plain(Node.text, _ANY_TEXT)
PROSE = Plain(lambda node: node.text().strip(), _ANY_TEXT)
TEXTS = Plain(_read_texts, {"type": "object", "additionalProperties": _ANY_TEXT}, dict)
FLAG = Plain(
    Node.flag,
    {
        "type": ["boolean", "string"],
        "pattern": "^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy][Ee][Ss]|[Nn][Oo])$",
    },
)
COUNT = Plain(Node.count, {"type": "integer", "exclusiveMinimum": 0})
PROCESSES = Plain(_read_processes, {"type": "integer", "minimum": 0, "maximum": MOST_PROCESSES})
SECONDS = Plain(
    lambda node: float(node.positive()),
    {"type": "number", "exclusiveMinimum": 0},
    write=lambda seconds: str(Fraction(str(seconds))),  # `str` alone could give an exponent
)


def choice(*words: str) -> Plain:
    def read(node: Node) -> str:
        if node.text() not in words:
            node.fail(f"{node.label} must be {', '.join(words[:-1])} or {words[-1]}, not {node.text()!r}.")
        return node.text()

    return Plain(read, {"enum": list(words)})


def _read_tolerance(node: Node) -> Tolerance:
    if not node.is_mapping:
        return Tolerance(_read_margin(node), _read_margin(node))
    margins = node.fields(("relative", "absolute"))
    return Tolerance(**{name: _read_margin(margin) for name, margin in margins.items()})


def _read_margin(node: Node) -> float:
    if not re.fullmatch(_MARGIN["pattern"], node.text()):
        node.fail(f"{node.label} must be a number such as 0.01 or 1e-9, not {node.text()!r}.")
    return float(node.text())


_MARGIN: Schema = {
    "type": ["number", "string"],
    "minimum": 0,
    "pattern": r"^([0-9]{1,20}\.?|[0-9]{0,20}\.[0-9]+)([eE](-[0-9]+|\+?[0-9]{1,2}))?$",
}
_MARGINS = {"relative": _MARGIN, "absolute": _MARGIN}
TOLERANCE = Plain(
    _read_tolerance,
    {"anyOf": [_MARGIN, {"type": "object", "properties": _MARGINS, "additionalProperties": False}]},
    write=lambda tolerance: {name: repr(margin) for name, margin in vars(tolerance).items()},
)


def read_blocks(marks: Node) -> list[tuple[Node, int]]:
    """The criterion of each of a step's checks, and how many lines that check covers."""
    blocks = []
    for item in marks.one_or_more():
        if item.is_mapping and marks.is_list:
            fields = item.fields(_BLOCK["required"], _BLOCK["required"])
            blocks.append((fields["criterion"], fields["lines"].count()))
        else:
            blocks.append((item, 1))
    return blocks


_BLOCK: Schema = {
    "type": "object",
    "properties": {"criterion": _ANY_TEXT, "lines": COUNT.schema()},
    "required": ["criterion", "lines"],
    "additionalProperties": False,
}
CRITERIA = Plain(
    lambda node: tuple(criterion.text() for criterion, _ in read_blocks(node)),
    {"anyOf": [_ANY_TEXT, {"type": "array", "items": {"anyOf": [_ANY_TEXT, _BLOCK]}, "minItems": 1}]},
)


def _read_format(node: Node) -> int:
    if node.count() != FORMAT:
        node.fail(f"format {node.text()} needs a later grader. This one reads format {FORMAT}.")
    return FORMAT


VERSION = Plain(_read_format, {"const": FORMAT})


def _read_id(node: Node) -> str:
    text = node.text()
    if not re.fullmatch(r"[^\s,]+", text) or not text.isprintable():
        node.fail(f"an id is one word with no comma, such as 'empty-file', not {text!r}.")
    return text


ID = Plain(_read_id, {**_ANY_TEXT, "pattern": r"^[^\s,]+$"})


def _read_names(node: Node) -> tuple[str, ...]:
    for name in node.one_or_more():
        if not name.text().isidentifier():
            name.fail(f"{name.text()!r} cannot be the name of a class or function.")
    return tuple(name.text() for name in node.one_or_more())


LABELS = Plain(lambda node: tuple(each.text() for each in node.one_or_more()), _one_or_more(_ANY_TEXT), list)
NAMES = Plain(_read_names, _one_or_more(_NAME), list)


def _read_module_file(node: Node) -> str:
    name = node.text()
    is_importable = name.endswith((".py", "/")) and re.sub(r"(\.py|/)$", "", name).isidentifier()
    if not (is_importable or re.fullmatch(_NOTEBOOK, name)):
        examples = "such as task.py, a package such as shop/, or a notebook such as lab.ipynb"
        node.fail(f"{node.label} must name a module that can be imported, {examples}, not {name!r}.")
    return name


_NOTEBOOK = r'[^./\\:*?"<>|][^/\\:*?"<>|]*\.ipynb'
MODULE_FILE = Plain(
    _read_module_file, {"type": "string", "pattern": rf"^({_IDENTIFIER}(\.py|/)|{_NOTEBOOK})$"}
)


def _read_path(node: Node) -> Path:
    path = depend_on(node.path.parent / node.text()).resolve()
    if not path.exists():
        node.fail(f"{node.label} names {node.text()!r}, which does not exist.")
    return path


def _write_path(path: Path) -> str:
    if path.is_absolute():
        raise ValueError(f"{path} is on this machine only. Bring the file along, or leave its key out.")
    return path.as_posix()


PATH = Plain(_read_path, {"type": "string"}, _write_path)


def _read_variables(node: Node) -> dict[str, str]:
    for key, _ in node.pairs():
        if not key.text().isidentifier() or keyword.iskeyword(key.text()):
            key.fail(f"{key.text()!r} cannot be the name of a variable.")
    return _read_texts(node)


VARIABLES = Plain(_read_variables, _texts_by(_NAME), dict)


def _read_code(node: Node) -> str:
    code = node.text().strip()
    if not code:
        node.fail(f"{node.label} is empty.")
    try:
        split_code(code)
    except (SyntaxError, ValueError) as error:
        node.fail(f"{node.label} is not valid Python: {error.args[0]}.")
    return code


CODE = Plain(_read_code, {"type": "string", "pattern": r"\S"})


def _read_arguments(node: Node) -> tuple[str, ...]:
    if not node.is_list:
        node.fail(f"{node.label} must be a list of arguments, such as [in.csv, 3], or [] for none.")
    return tuple(argument.text() for argument in node.items())


ARGUMENTS = Plain(_read_arguments, {"type": "array", "items": _ANY_TEXT}, list)


def _read_literal(node: Node, text: str) -> str:
    try:
        spelt = literal(value_of(text))
    except ValueError:
        node.fail(
            f"""{node.label} must be a Python literal. A string needs quotes of its own, as in "'yes'"."""
        )
    if spelt.startswith("<"):
        node.fail(f"{node.label} is too large or too deeply nested to compare.")
    return spelt


def _write_literal(spelt: str) -> str:
    """A long literal with each row on a line of its own, if it is a text or a list with rows."""
    if len(spelt) <= _SHORT:
        return spelt
    value = value_of(spelt)
    if isinstance(value, Table):
        parts = {name: _write_literal(literal(part)) for name, part in value.parts.items()}
        if value.kind == "array":
            return "array(\n  " + parts["data"].replace("\n", "\n  ") + ")"
        parts["columns" if value.columns is not None else "data"] = literal(value.columns or value.data)
        lines = (f"  {name}=" + text.replace("\n", "\n   " + " " * len(name)) for name, text in parts.items())
        return f"{value.kind}(\n" + ",\n".join(lines) + ")"
    if isinstance(value, str) and "\n" in value[:-1]:
        rows = "\n".join(literal(row) for row in value.splitlines(keepends=True))
        return "(" + rows.replace("\n", "\n ") + ")"
    if isinstance(value, list) and any(isinstance(row, str | list) and len(row) > 1 for row in value):
        rows = ",\n".join(_write_literal(literal(row)) for row in value)
        return "[" + rows.replace("\n", "\n ") + "]"
    return spelt


def _read_error(node: Node) -> ExpectedError:
    if node.is_mapping:
        return _read_error_with_pattern(node)
    match = re.fullmatch(r"(\w+)(?::(?: (.*))?)?", node.text().rstrip("\n"), re.DOTALL)
    if not match:
        node.fail(f"""{node.label} must be a class name, or "Name: message".""")
    return ExpectedError(match[1], match[2])


def _translate_error(error: ExpectedError, say: Say) -> ExpectedError:
    return ExpectedError(
        say(error.name), error.message and say(error.message), error.pattern and say(error.pattern)
    )


def _read_error_with_pattern(node: Node) -> ExpectedError:
    from grader.judge.comparison.regex import compiled

    fields = node.fields(["name", "matches"], ["name", "matches"])
    if not fields["name"].text().isidentifier():
        fields["name"].fail("'name' must be the name of a class.")
    try:
        compiled(fields["matches"].text())
    except ValueError as error:
        fields["matches"].fail(str(error))
    return ExpectedError(fields["name"].text(), pattern=fields["matches"].text())


def _write_error(error: ExpectedError) -> object:
    return str(error) if error.pattern is None else {"name": error.name, "matches": error.pattern}


_ERROR_AS_TEXT: Schema = {"type": "string", "pattern": r"^[^\s:]+(:( |\n*$)|\n*$)"}
_ERROR_WITH_PATTERN: Schema = {
    "type": "object",
    "properties": {"name": _NAME, "matches": _ANY_TEXT},
    "required": ["name", "matches"],
    "additionalProperties": False,
}
ERROR = Plain(_read_error, {"anyOf": [_ERROR_AS_TEXT, _ERROR_WITH_PATTERN]}, _write_error, _translate_error)


def _read_status(node: Node) -> int | str:
    text = node.text().strip()
    if text in ("nonzero", "asking"):
        return text
    if not re.fullmatch(r"[0-9]{1,3}", text) or int(text) > 255:
        node.fail(f"{node.label} must be a number from 0 to 255, nonzero or asking, not {text!r}.")
    return int(text)


STATUS = Plain(
    _read_status,
    {"type": ["integer", "string"], "minimum": 0, "maximum": 255, "pattern": "^(nonzero|asking|[0-9]{1,3})$"},
)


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


class PythonLiteral(Kind):
    """Typed in place, or in a file."""

    def read(self, node: Node, reading: Reading) -> str | None:
        text = self.text(node, reading)
        return None if node.is_mapping and not text and reading.unfinished else _read_literal(node, text)

    def text(self, node: Node, reading: Reading) -> str:
        return str(OUTPUT.read(node, reading)) if is_source(node) else node.text()

    def write(self, value: str | Path) -> Any:
        return OUTPUT.write(value) if isinstance(value, Path) else _write_literal(value)

    def translate(self, value: str, say: Say) -> str:
        return say(value)

    def schema(self) -> Schema:
        return {"anyOf": [{"type": ["string", "number", "boolean"]}, OUTPUT.schema()["anyOf"][1]]}


LITERAL = PythonLiteral()
FILES = Files(Contents())
INPUT = Contents(lines=True)
OUTPUT = Contents(lines=True, expected=True)
WRITTEN = WrittenFiles(Contents(expected=True))
