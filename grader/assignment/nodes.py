"""YAML read as text, lists and mappings that remember where they stand, so every mistake has a line."""

from collections.abc import Collection
from fractions import Fraction
from pathlib import Path
from typing import NoReturn

import yaml

from grader.assignment.kept import depend_on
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
