"""What the statements that ran in a loop can name, and what they do.

It is read from their syntax, which unlike bytecode is the same in every version of Python.
"""

from __future__ import annotations

import _ast as ast
import builtins

from . import Unprovable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

# A program or a test may replace the shared ones.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# These reach something that no name in the statement leads to.
REACH_FURTHER = (ast.Import, ast.ImportFrom, ast.ClassDef, ast.MatchClass, ast.Await, ast.AsyncFunctionDef)
FRAMES = frozenset({"gi_frame", "cr_frame", "ag_frame", "tb_frame"})
# A removal leaves a gap in the table of a set or a dict, which no snapshot shows.
REMOVALS = frozenset(
    "pop popitem remove discard clear difference_update intersection_update "
    "symmetric_difference_update".split()
)
SET_REMOVALS = (ast.Sub, ast.BitAnd, ast.BitXor)
# An object's address is a matter of chance. It shows in its text, and in its place in a set.
SHOW_ADDRESSES = frozenset("add update union symmetric_difference format format_map".split())
METHODS = frozenset(
    name for kind in (int, float, str, bytes, list, tuple, dict, set) for name in dir(kind)
) | {"popleft", "appendleft", "extendleft", "rotate"}


class Footprint:
    """Of all the statements that ran, in whichever function."""

    def __init__(self) -> None:
        self.attributes: set[str] = set()
        self.assigned: set[str] = set()
        self.removes_from: set[str | None] = set()  # variables, and None for any other expression
        self.iterates = False
        self.compares_identity = False
        self.makes_addresses = False  # new objects that are told apart only by where they lie
        self.shows_addresses = False
        self.kept_results: set[str] = set()  # the names used for more than a `for`, `raise` or `except`

    def add(self, statement: ast.AST) -> set[str]:
        """Returns the variables that it names. The blocks of a compound statement are left out."""
        names: set[str] = set()
        self._add(statement, names, None, statement)
        return names

    def _add(self, node: ast.AST, names: set[str], parent: ast.AST | None, grandparent: ast.AST) -> None:
        is_called = isinstance(parent, ast.Call) and parent.func is node
        if isinstance(node, REACH_FURTHER) or (isinstance(node, ast.Raise) and node.exc is None):
            raise Unprovable
        if isinstance(node, ast.Name):
            if node.id.startswith("__") and node.id != "__name__":
                raise Unprovable  # in a class it is spelt another way
            names.add(node.id)
            if not isinstance(node.ctx, ast.Load):
                self.assigned.add(node.id)
            value, user = (parent, grandparent) if is_called else (node, parent)
            if not any(getattr(user, field, None) is value for field in ("iter", "exc", "type")):
                self.kept_results.add(node.id)
        elif isinstance(node, ast.Attribute):
            self._add_attribute(node, is_called)
        else:
            self._add_effects(node)
        for child in _parts(node):
            self._add(child, names, node, parent or node)

    def _add_attribute(self, node: ast.Attribute, is_called: bool) -> None:
        name = node.attr
        if name in FRAMES or (name.startswith("__") and name.endswith("__") and name != "__init__"):
            raise Unprovable
        self.attributes.add(name)
        if name in REMOVALS or name == "__init__":
            self._removes_from(node.value)
        self.shows_addresses |= name in SHOW_ADDRESSES
        self.makes_addresses |= name == "mro" or (name in METHODS and not is_called)

    def _add_effects(self, node: ast.AST) -> None:
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Del):
            self._removes_from(node.value)
        elif isinstance(node, ast.Compare):
            self.compares_identity |= any(
                isinstance(operator, ast.Is | ast.IsNot) and not _is_singleton(right)
                for operator, right in zip(node.ops, node.comparators, strict=True)
            )
        elif isinstance(node, ast.BinOp | ast.AugAssign):
            if not _is_number(node.right if isinstance(node, ast.BinOp) else node.value):
                # `%` may format a text, and the others may make a set of a dict's keys.
                self.shows_addresses |= isinstance(node.op, (ast.Mod, ast.BitOr, *SET_REMOVALS))
                if isinstance(node, ast.AugAssign) and isinstance(node.op, SET_REMOVALS):
                    self._removes_from(node.target)
        elif (
            isinstance(node, ast.FunctionDef | ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and node.name
        ):
            self.assigned.add(node.name)
            self.makes_addresses = True
        self.iterates |= isinstance(node, ast.For | ast.comprehension)
        self.shows_addresses |= isinstance(node, ast.Set | ast.SetComp | ast.FormattedValue)
        self.makes_addresses |= isinstance(node, ast.Lambda | ast.GeneratorExp | ast.With)

    def _removes_from(self, container: ast.AST) -> None:
        self.removes_from.add(container.id if isinstance(container, ast.Name) else None)


def statements_on(lines: Collection[int], node: ast.AST) -> Iterator[ast.AST]:
    """Each statement or clause that has code of its own on one of the lines."""
    for child in _blocks(node):
        first, last = _span(child)
        if any(first <= line <= last for line in lines):
            own_end = max((_span(part)[1] for part in _parts(child)), default=first)
            if any(first <= line <= own_end for line in lines) or not any(_blocks(child)):
                yield child
            yield from statements_on(lines, child)


def loop_around(lines: Collection[int], node: ast.AST) -> ast.While | None:
    """The innermost `while` that holds them all, without its `else`."""
    for child in _blocks(node):
        first, last = _span(child)
        if first <= min(lines) and max(lines) <= last:
            if inner := loop_around(lines, child):
                return inner
            if isinstance(child, ast.While) and max(lines) <= _span(child.body[-1])[1]:
                return child
    return None


def walk(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in (*_parts(node), *_blocks(node)):
        yield from walk(child)


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    """The children that are not statements or clauses."""
    is_expression = isinstance(node, ast.expr)  # `lambda` and `if` have a `body` too
    for field in node._fields:
        if is_expression or field not in BLOCKS:
            value = getattr(node, field, None)
            yield from (
                each for each in (value if type(value) is list else [value]) if isinstance(each, ast.AST)
            )


def _blocks(node: ast.AST) -> Iterator[ast.AST]:
    if not isinstance(node, ast.expr):
        for field in BLOCKS:
            yield from getattr(node, field, ())


def _span(node: ast.AST) -> tuple[int, int]:
    """Its first and last line. Some nodes have none of their own, and decorators come before theirs."""
    if not hasattr(node, "lineno"):
        spans = [_span(child) for child in (*_parts(node), *_blocks(node))]
        return min((first for first, _ in spans if first), default=0), max(
            (last for _, last in spans), default=0
        )
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return first, getattr(node, "end_lineno", first)


def _is_singleton(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and (node.value is None or isinstance(node.value, bool))


def _is_number(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int | float)
