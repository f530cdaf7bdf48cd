"""Small questions about syntax trees, and ways to build them."""

import ast
import builtins
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from typing import Any, TypeVar

from grader.literal import literal

Tree = TypeVar("Tree", bound=ast.AST)
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom


def expression(template: str, **holes: ast.expr) -> ast.expr:
    return substituted(ast.parse(template, mode="eval").body, holes)


def assignment(target: str | ast.expr, value: ast.expr) -> ast.stmt:
    stored = ast.Name(target, ast.Store()) if isinstance(target, str) else target
    return ast.Assign([stored], value, lineno=0)


def substituted(tree: Tree, names: Mapping[str, ast.expr]) -> Tree:
    """A copy with these expressions in place of the names."""

    class Substituting(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            new = names.get(node.id, node)
            if isinstance(new, ast.Name):
                return ast.Name(new.id, node.ctx)
            return deepcopy(new) if isinstance(node.ctx, ast.Load) else node

        def visit_arg(self, node: ast.arg) -> ast.arg:
            new = names.get(node.arg)
            return ast.arg(new.id) if isinstance(new, ast.Name) else node

    result: Tree = Substituting().visit(deepcopy(tree))
    return result


def last_name(node: ast.AST) -> str:
    """`raises` for `pytest.raises`, and for a call of it."""
    match node:
        case ast.Call(func=function):
            return last_name(function)
        case ast.Attribute(attr=name) | ast.Name(id=name):
            return name
    return ""


def root_name(node: ast.AST) -> str:
    """`rows` for `rows[0].append(1)`."""
    match node:
        case ast.Call(func=inner) | ast.Attribute(value=inner) | ast.Subscript(value=inner):
            return root_name(inner)
        case ast.Name(id=name):
            return name
    return ""


def argument(call: ast.Call, position: int | None, *names: str) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    return next((keyword.value for keyword in call.keywords if keyword.arg in names), None)


def in_own_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all below it, but for the insides of functions, classes and comprehensions."""
    yield node
    if not isinstance(node, Definition | ast.Lambda | Comprehension):
        for child in ast.iter_child_nodes(node):
            yield from in_own_scope(child)


def stored_names(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in (inner for each in nodes for inner in in_own_scope(each)):
        match node:
            case ast.Name(ctx=ast.Store()):
                names.add(node.id)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case ast.arg():
                names.add(node.arg)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.ExceptHandler():
                names.update([node.name] if node.name else [])
    return names


def changed_names(statement: ast.stmt) -> set[str]:
    """Those that it binds, and those whose value it may change in place."""
    names = stored_names([statement])
    for node in in_own_scope(statement):
        match node:
            case ast.Expr(value=ast.Call(func=ast.Attribute())):
                names.add(root_name(node.value))
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                names.add(root_name(node))
    return names


def free_names(node: ast.AST) -> list[str]:
    """The names that it takes from outside, in order."""
    if isinstance(node, ast.Name):
        return [] if isinstance(node.ctx, ast.Store) else [node.id]
    children = list(ast.iter_child_nodes(node))
    names = [name for child in children for name in free_names(child)]
    if isinstance(node, ast.AugAssign):
        names.append(root_name(node.target))
    if isinstance(node, Definition | ast.Lambda | Comprehension):
        own = stored_names(children)
        names = [name for name in names if name not in own]
    if isinstance(node, Comprehension):
        names += free_names(node.generators[0].iter)
    return list(dict.fromkeys(names))


def tree_of(value: Any) -> ast.expr | None:
    """Code that makes an equal value of the same type, with a dict's keys in order, if there is any."""
    kind = type(value)
    if value is None or kind in (bool, int, float, complex, str, bytes, bytearray, set, frozenset):
        text = literal(value)
        return expression(text) if " object>" not in text or (kind is str and text[0] != "<") else None
    if kind is type and value in vars(builtins).values():
        return expression(value.__name__)
    if kind not in (list, tuple, dict):
        return None
    parts = [*value, *value.values()] if kind is dict else value
    trees = [tree for tree in map(tree_of, parts) if tree]
    if len(trees) < len(parts):
        return None
    if kind is dict:
        return ast.Dict(list(trees[: len(value)]), trees[len(value) :])
    return ast.List(trees, ast.Load()) if kind is list else ast.Tuple(trees, ast.Load())
