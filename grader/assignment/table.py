"""What the table of keys is made of. The table itself is in keys.py."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grader.assignment.nodes import Node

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
