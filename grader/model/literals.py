"""From the spelling of a plain value back to the value."""

import ast
import re
from collections.abc import Callable
from typing import Any

_NOT_FINITE = {"inf": float, "nan": float, "infj": complex, "nanj": complex}  # as `repr` spells them
_CONSTRUCTORS: dict[str, Callable[..., Any]] = {
    "frozenset": frozenset,
    "float": float,
    "complex": complex,
    "bytearray": lambda content=b"": bytearray(memoryview(content)),  # never of a size, which could be vast
}

# A string may lack its closing quote, so that no quote is searched from twice. The parser refuses it.
_TEXT = re.compile(r"""b?(?:'(?:[^'\\\n]|\\.)*'?|"(?:[^"\\\n]|\\.)*"?)""")
_REAL = r"[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?"
_SCALAR = re.compile(rf"None|True|False|-?(?:0x[0-9a-f]+|{_REAL}(?:[-+]{_REAL}j|j)?)")
_CALL = re.compile(r"(?:frozenset|set|float|complex|bytearray)\(")
# With `x` for each scalar: any other character, or one value straight after another.
_NOT_DATA = re.compile(r"[^x()\[\]{},: ]|[x)\]}] *[x(\[{]")


def untrusted_value_of(text: str) -> Any:
    """As `value_of`, for what a student's process wrote. A long enough expression can crash Python's parser.

    So only scalars in brackets reach it, and it refuses brackets that are too deep.
    """
    outline = _SCALAR.sub("x", _CALL.sub("(", _TEXT.sub("x", text)))
    if _NOT_DATA.search(outline):
        raise ValueError("not a plain value")
    return value_of(text)


def value_of(text: str) -> Any:
    """As `ast.literal_eval`, and also every other plain value that `literal` spells. No code is run.

    Raises ValueError for any other text.
    """
    try:
        return ast.literal_eval(_Constants().visit(ast.parse(text.strip(), mode="eval")))
    except (SyntaxError, TypeError, OverflowError, RecursionError, MemoryError) as error:
        raise ValueError(str(error)) from None


class _Constants(ast.NodeTransformer):
    """Puts a constant in the place of each plain value for which Python has no literal."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in _NOT_FINITE:
            return ast.Constant(_NOT_FINITE[node.id](node.id))
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        if not isinstance(node.func, ast.Name) or node.func.id not in _CONSTRUCTORS or node.keywords:
            return node
        arguments = [ast.literal_eval(self.visit(argument)) for argument in node.args]
        return ast.Constant(_CONSTRUCTORS[node.func.id](*arguments))

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return node  # the inherited method is slow
