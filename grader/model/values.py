"""A returned value as typed data. This is the only place where its recorded spelling is read."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from grader.model.literal import Table

# A string may lack its closing quote, so that no quote is searched from twice. The parser refuses it.
_TEXT = r"""b?(?:'(?:[^'\\\n]|\\.)*'?|"(?:[^"\\\n]|\\.)*"?)"""
_TEXT_OR_OBJECT = re.compile(rf"{_TEXT}|<(\w{{1,200}}) object>")
_REAL = r"[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?"
_SCALAR = re.compile(rf"None|True|False|-?(?:0x[0-9a-f]+|{_REAL}(?:[-+]{_REAL}j|j)?)")
_CALL = re.compile(r"(?:frozenset|set|float|complex|bytearray|array|Series|DataFrame)\(")
_KEYWORD = re.compile(r"(?<=[( ])(?:columns|index|data)=")
_LARGE_TABLE = re.compile(r"<very large (ndarray|Series|DataFrame) object>")
# With `x` for each scalar: any other character, or one value straight after another.
_NOT_DATA = re.compile(r"[^x()\[\]{},: ]|[x)\]}] *[x(\[{]")


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not plain data, of which only the class is known."""

    name: str | None = None  # None for data that was too large to record, or that could not be read


@dataclass(frozen=True)
class Value:
    """Two are equal if they are spelt alike. A student's process may have written any text at all."""

    text: str  # as `grader.model.literal.literal` spells it

    @cached_property
    def data(self) -> Any:
        """Numbers, strings and their containers, with an `Opaque` for anything else. Do not change it."""
        # A long enough expression can crash Python's parser, so only scalars in brackets reach it.
        outline = _SCALAR.sub("x", _CALL.sub("(", _KEYWORD.sub("", _TEXT_OR_OBJECT.sub("x", self.text))))
        if _NOT_DATA.search(outline):
            return Opaque()
        code = _TEXT_OR_OBJECT.sub(lambda match: f"Opaque({match[1]!r})" if match[1] else match[0], self.text)
        try:
            return value_of(code, Opaque=Opaque)
        except ValueError:
            return Opaque()

    @cached_property
    def is_plain(self) -> bool:
        return not any(isinstance(each, Opaque) for each in scalars(self.data))

    @property
    def is_oversized_table(self) -> bool:
        return _LARGE_TABLE.fullmatch(self.text) is not None

    @property
    def is_none(self) -> bool:
        return self.text == "None"

    @property
    def string(self) -> str | None:
        """The data, if it is a string."""
        return self.data if isinstance(self.data, str) else None


NONE = Value("None")


def scalars(data: Any) -> Iterator[Any]:
    """All that is no container, from left to right."""
    if isinstance(data, Table):
        data = [data.columns, data.index, data.data]
    if isinstance(data, dict):
        data = list(data.items())
    if isinstance(data, list | tuple | set | frozenset):
        for item in data:
            yield from scalars(item)
    else:
        yield data


_NOT_FINITE = {"inf": float, "nan": float, "infj": complex, "nanj": complex}  # as `repr` spells them
_CONSTRUCTORS: dict[str, Callable[..., Any]] = {
    "frozenset": frozenset,
    "float": float,
    "complex": complex,
    "bytearray": lambda content=b"": bytearray(memoryview(content)),  # never of a size, which could be vast
    **{kind: partial(Table, kind) for kind in ("array", "Series", "DataFrame")},
}


def value_of(text: str, **constructors: Callable[..., Any]) -> Any:
    """As `ast.literal_eval`, and also every other plain value that `literal` spells. No code is run.

    Raises ValueError for any other text. It is for an author's: a student's goes through `Value`.
    """
    try:
        tree = ast.parse(text.strip(), mode="eval")
        return ast.literal_eval(_Constants(_CONSTRUCTORS | constructors).visit(tree))
    except (SyntaxError, TypeError, OverflowError, RecursionError, MemoryError) as error:
        raise ValueError(str(error)) from None


class _Constants(ast.NodeTransformer):
    """Puts a constant in the place of each plain value for which Python has no literal."""

    def __init__(self, constructors: dict[str, Callable[..., Any]]) -> None:
        self._constructors = constructors

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in _NOT_FINITE:
            return ast.Constant(_NOT_FINITE[node.id](node.id))
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        if not isinstance(node.func, ast.Name) or node.func.id not in self._constructors:
            return node
        arguments = [ast.literal_eval(self.visit(argument)) for argument in node.args]
        keywords = {str(each.arg): ast.literal_eval(self.visit(each.value)) for each in node.keywords}
        return ast.Constant(self._constructors[node.func.id](*arguments, **keywords))

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return node  # the inherited method is slow
