"""From the spelling of a plain value back to the value."""

import ast
from collections.abc import Callable
from typing import Any

_NOT_FINITE = {"inf": float, "nan": float, "infj": complex, "nanj": complex}  # as `repr` spells them
_CONSTRUCTORS: dict[str, Callable[..., Any]] = {
    "frozenset": frozenset,
    "float": float,
    "complex": complex,
    "bytearray": lambda content=b"": bytearray(memoryview(content)),  # never of a size, which could be vast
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
        if not isinstance(node.func, ast.Name) or node.func.id not in self._constructors or node.keywords:
            return node
        arguments = [ast.literal_eval(self.visit(argument)) for argument in node.args]
        return ast.Constant(self._constructors[node.func.id](*arguments))

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return node  # the inherited method is slow
