"""Reading YAML into records by a table of keys, so that every mistake has a file and a line.

The case library's table is in keys.py. The course policy has one of its own.
"""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn

import yaml

from grader.assignment.library_cache import depend_on
from grader.model.errors import GraderError, suggestion

MAX_BYTES = 20_000_000
# The base loader never guesses a type. The students' kit cannot carry the compiled one.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_SLIPS = {
    "\t": "Indent with spaces, not tabs",
    "\N{NO-BREAK SPACE}": "Retype the no-break space on this line or the one before",
    "```": "Remove the Markdown fence",
}


class Node:
    """A value in a YAML file. Each method returns it as one type, or fails with file, line and cause."""

    __slots__ = ("_node", "label", "path")

    def __init__(self, path: Path, node: yaml.Node, label: str) -> None:
        self.path, self._node, self.label = path, node, label

    @classmethod
    def read(cls, path: Path) -> "Node":
        try:
            if depend_on(path).stat().st_size > MAX_BYTES:
                raise GraderError(f"{path}: the file is larger than {MAX_BYTES // 10**6} MB.")
            root = yaml.compose(path.read_bytes(), _LOADER)
        except OSError as error:
            raise GraderError(f"{path}: {error.strerror}.") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise GraderError(f"{path}:{line}: not valid YAML: {_explain(path, line, error)}.") from None
        except yaml.reader.ReaderError as error:
            line = path.read_bytes().count(b"\n", 0, error.position) + 1
            raise GraderError(f"{path}:{line}: {error.reason}. Save the file as UTF-8 text.") from None
        if root is None:
            raise GraderError(f"{path}:1: the file is empty.")
        return cls(path, root, "the file")

    @property
    def line(self) -> int:
        return int(self._node.start_mark.line) + 1

    @property
    def is_list(self) -> bool:
        return isinstance(self._node, yaml.SequenceNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self._node, yaml.MappingNode)

    def fail(self, cause: str) -> NoReturn:
        raise GraderError(f"{self.path}:{self.line}: {cause}")

    def text(self) -> str:
        if not isinstance(self._node, yaml.ScalarNode):
            self.fail(f"{self.label} must be text. Put it in quotes if it holds brackets, braces or ': '.")
        return str(self._node.value)

    def flag(self) -> bool:
        if self.text().lower() not in _FLAGS:
            self.fail(f"{self.label} must be true or false, not {self.text()!r}.")
        return _FLAGS[self.text().lower()]

    def number(self) -> Fraction:
        text = self.text()
        try:
            # An exponent could ask for a number with a billion digits.
            if "e" not in text.lower():
                return Fraction(text)
        except (ValueError, ZeroDivisionError):
            pass
        self.fail(f"{self.label} must be a number such as 2 or 1.5, not {text!r}.")

    def positive(self) -> Fraction:
        if self.number() <= 0:
            self.fail(f"{self.label} must be more than 0.")
        return self.number()

    def count(self) -> int:
        if self.positive().denominator != 1:
            self.fail(f"{self.label} must be a whole number, not {self.text()!r}.")
        return int(self.positive())

    def items(self) -> list["Node"]:
        if not self.is_list:
            self.fail(f"{self.label} must be a list.")
        return [Node(self.path, item, f"each item of {self.label}") for item in self._node.value]

    def one_or_more(self) -> list["Node"]:
        """The items of a list that is not empty, or else the value itself."""
        if self.is_list and not self._node.value:
            self.fail(f"{self.label} is empty.")
        return self.items() if self.is_list else [self]

    def pairs(self) -> list[tuple["Node", "Node"]]:
        """The keys and values of a mapping in which no key stands twice."""
        if not self.is_mapping:
            self.fail(f"{self.label} must be a mapping of keys to values.")
        pairs: dict[str, tuple[Node, Node]] = {}
        for raw_key, value in self._node.value:
            key = Node(self.path, raw_key, "a key")
            name = key.text()
            if name in pairs:
                first, _ = pairs[name]
                key.fail(f"duplicate key {name!r}, first on line {first.line}.")
            pairs[name] = key, Node(self.path, value, repr(name))
        return list(pairs.values())

    def mapping(self) -> dict[str, "Node"]:
        return {key.text(): value for key, value in self.pairs()}

    def fields(self, known: Collection[str], required: Collection[str] = ()) -> dict[str, "Node"]:
        """A mapping whose keys are all `known`."""
        fields = {}
        for key, value in self.pairs():
            name = key.text()
            if name not in known:
                key.fail(f"unknown key {name!r}. {suggestion(name, known)}")
            fields[name] = value
        for name in required:
            if name not in fields:
                self.fail(f"{name!r} is missing.")
        return fields


def _explain(path: Path, line: int, error: yaml.MarkedYAMLError) -> str:
    """The parser's words, and the usual slip behind them."""
    cause = " ".join(filter(None, (error.context, error.problem)))
    nearby = b"\n".join(path.read_bytes().splitlines()[max(line - 2, 0) : line])
    for slip, advice in _SLIPS.items():
        if slip.encode() in nearby:
            return f"{cause}. {advice}"
    if "mapping values are not allowed" in cause:
        return f"{cause}. Check the indentation, and put text that holds ': ' in quotes"
    return cause


Schema = dict[str, Any]  # a piece of JSON Schema
Say = Callable[[str], str]  # gives a text in the words of a translation


@dataclass(frozen=True)
class Reading:
    """What reading a value depends on, besides its own text."""

    criteria: Collection[str] = ()
    translated: bool = False  # leave out the answers marked `original_only`
    unfinished: bool = False  # expectations have yet to be recorded
    program: str | None = None  # the name of the file to submit
    files: dict[Path, bytes] = dataclasses.field(default_factory=dict)  # gathers those that `from` names


class Kind:
    """A kind of value: how it is read, written, translated and described to an editor."""

    def read(self, node: Node, reading: Reading) -> Any:
        """The value for the record. A mistake goes to `node.fail`, which adds the file and the line."""
        raise NotImplementedError

    def write(self, value: Any) -> Any:
        """Texts, numbers, flags, lists and dicts that `read` turns into an equal value."""
        raise NotImplementedError

    def translate(self, value: Any, say: Say) -> Any:
        raise NotImplementedError

    def schema(self) -> Schema:
        raise NotImplementedError


class Plain(Kind):
    """A kind that is given by a function that reads it, its schema and a function that writes it."""

    def __init__(
        self,
        read: Callable[[Node], Any],
        schema: Schema,
        write: Callable[[Any], Any] = lambda value: value,
        translate: Callable[[Any, Say], Any] = lambda value, say: say(value),
    ) -> None:
        self._read, self._schema, self._write, self._translate = read, schema, write, translate

    def read(self, node: Node, reading: Reading) -> Any:
        return self._read(node)

    def write(self, value: Any) -> Any:
        return self._write(value)

    def translate(self, value: Any, say: Say) -> Any:
        return self._translate(value, say)

    def schema(self) -> Schema:
        return self._schema


class ListOf(Kind):
    """A list in YAML, and a tuple in the record."""

    def __init__(self, item: Kind, if_empty: str = "") -> None:
        """With `if_empty`, an empty list is refused in those words."""
        self._item, self._if_empty = item, if_empty

    def read(self, node: Node, reading: Reading) -> tuple[Any, ...]:
        items = tuple(self._item.read(item, reading) for item in node.items())
        if self._if_empty and not items:
            node.fail(self._if_empty)
        return items

    def write(self, value: tuple[Any, ...]) -> list[Any]:
        return [self._item.write(item) for item in value]

    def translate(self, value: tuple[Any, ...], say: Say) -> tuple[Any, ...]:
        return tuple(self._item.translate(item, say) for item in value)

    def schema(self) -> Schema:
        return {"type": "array", "minItems": 1 if self._if_empty else 0, "items": self._item.schema()}


@dataclass(frozen=True)
class Key:
    """One entry of the table. Its value goes into the record's field of the same name."""

    name: str
    kind: Kind
    about: str  # for an editor to show
    required: bool = False
    translated: bool = False  # whether a translation replaces words in it
    stored: bool = True  # False for a key that has no such field, and that its mapping deals with itself


class Keys(Kind):
    """A mapping with known keys, which is read into a record. A key that is left out keeps its default."""

    def __init__(self, record: Any, keys: Iterable[Key]) -> None:
        self.record = record
        self.keys = {key.name: key for key in keys}
        self.required = [key.name for key in self.keys.values() if key.required]
        self.stored = {key.name: key for key in self.keys.values() if key.stored}
        self._defaults = _defaults_of(record) if self.stored else {}

    def fields(self, node: Node) -> dict[str, Node]:
        """The mapping's nodes by key. An unknown or a missing key is a mistake."""
        return node.fields(self.keys, self.required)

    def values(self, fields: Mapping[str, Node], reading: Reading) -> dict[str, Any]:
        """The record's fields, for the stored keys among `fields`."""
        return {
            name: self.stored[name].kind.read(node, reading)
            for name, node in fields.items()
            if name in self.stored
        }

    def read(self, node: Node, reading: Reading) -> Any:
        return self.record(**self.values(self.fields(node), reading))

    def write(self, value: Any) -> dict[str, Any]:
        written = {}
        for name, key in self.stored.items():
            field = getattr(value, name)
            if name not in self._defaults or field != self._defaults[name]:
                written[name] = key.kind.write(field)
        return written

    def translate(self, value: Any, say: Say) -> Any:
        changes = {}
        for name, key in self.stored.items():
            field = getattr(value, name)
            if key.translated and field:
                changes[name] = key.kind.translate(field, say)
        return replace(value, **changes)

    def schema(self) -> Schema:
        schema: Schema = {"type": "object", "properties": {}, "additionalProperties": False}
        for name, key in self.keys.items():
            described = schema["properties"][name] = {"description": key.about, **key.kind.schema()}
            if type(self._defaults.get(name)) in (int, float):
                described["default"] = self._defaults[name]
        if self.required:
            schema["required"] = self.required
        return schema


def _defaults_of(record: Any) -> dict[str, Any]:
    defaults = {}
    for field in dataclasses.fields(record):
        if field.default is not dataclasses.MISSING:
            defaults[field.name] = field.default
        elif field.default_factory is not dataclasses.MISSING:
            defaults[field.name] = field.default_factory()
    return defaults
