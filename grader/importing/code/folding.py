"""Writing known values into a step's code, in place of the expressions that give them."""

import ast
from typing import Any, Protocol

from grader.importing.code import trees
from grader.importing.draft import Unconvertible

SHORT = 60  # characters of a value that reads better in place than by its name
LONG = 300  # characters of a value that reads better as the code that makes it


class Knowledge(Protocol):
    """What folding asks of a `Scope`."""

    def knows(self, node: ast.AST) -> bool: ...

    def value(self, node: ast.expr) -> Any: ...

    def is_variable(self, name: str) -> bool: ...


def can_change(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(map(can_change, value))
    return not isinstance(value, int | float | complex | str | bytes | range | type | None)


class Folding(ast.NodeTransformer):
    def __init__(self, scope: Knowledge) -> None:
        self._scope = scope
        self._own: set[str] = set()  # names that the code being folded binds
        self._in_place: list[ast.AST] = []  # values that it may change

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, trees.Definition):
            return node
        if isinstance(node, ast.expr) and (tree := self._as_value(node)):
            return tree
        outer = self._own
        if isinstance(node, ast.Lambda | trees.Comprehension):
            self._own = outer | trees.stored_names(ast.iter_child_nodes(node))
        elif isinstance(node, ast.stmt) and not isinstance(node, ast.Assign):
            self._own = outer | trees.stored_names([node])
        if isinstance(node, ast.Attribute | ast.Subscript):
            self._in_place.append(node.value)
        if isinstance(node, ast.For | ast.comprehension):
            self._drop_unused_columns(node)
        if isinstance(node, ast.For | trees.Comprehension):
            self._loop = node
        try:
            return self.generic_visit(node)
        finally:
            self._own = outer

    def _as_value(self, node: ast.expr) -> ast.expr | None:
        names = trees.free_names(node)
        is_whole = not isinstance(node, ast.Starred | ast.Slice | ast.FormattedValue | ast.List | ast.Dict)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not (names and is_whole and is_read) or self._own.intersection(names):
            return None
        if not self._scope.knows(node) or not any(map(self._scope.is_variable, names)):
            return None
        try:
            value = self._scope.value(node)
        except Unconvertible:
            return None  # the test may want the exception
        keeps_identity = isinstance(node, ast.Name | ast.Tuple) or node in self._in_place
        tree = trees.tree_of(value)
        if tree is None or (keeps_identity and can_change(value)):
            return None
        size = len(ast.unparse(tree))
        if isinstance(node, ast.Name):
            return tree if size <= SHORT else None
        return tree if size <= LONG or isinstance(node, ast.Subscript | ast.Attribute) else None

    def _drop_unused_columns(self, clause: ast.For | ast.comprehension) -> None:
        """A loop over the inputs of a table must not bring the answers beside them."""
        if not isinstance(clause.target, ast.Tuple) or self._own.intersection(trees.free_names(clause.iter)):
            return
        loop = clause if isinstance(clause, ast.For) else self._loop
        read = {
            node.id for node in ast.walk(loop) if isinstance(node, ast.Name) and type(node.ctx) is ast.Load
        }
        used = [each for each in clause.target.elts if trees.stored_names([each]) & read]
        if used and len(used) < len(clause.target.elts) and self._scope.knows(clause.iter):
            kept = used[0] if len(used) == 1 else ast.Tuple(used, ast.Store())
            columns = ast.ListComp(kept, [ast.comprehension(clause.target, clause.iter, [], 0)])
            if tree := trees.tree_of(self._scope.value(columns)):
                clause.target, clause.iter = kept, tree
