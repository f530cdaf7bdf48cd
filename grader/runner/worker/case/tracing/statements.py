"""What each statement of a file reads and writes."""

from __future__ import annotations

import _ast as ast

from ..scopes import children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MUTATORS = frozenset(
    "add append appendleft clear difference_update discard extend insert intersection_update pop popitem "
    "popleft remove reverse setdefault sort update".split()
)
CLAUSES = (ast.stmt, ast.ExceptHandler, ast.match_case)
ENDINGS = (ast.Raise, ast.Assert)
MAX_READS = 10


class Path:
    """A variable with any attributes and plain subscripts after it, as `self.rows[i]` is."""

    def __init__(self, name: str, parts: tuple[tuple[str, Any], ...] = (), text: str = "") -> None:
        self.name, self.parts, self.text = name, parts, text or name

    def then(self, kind: str, part: Any, text: str) -> Path:
        return Path(self.name, (*self.parts, (kind, part)), self.text + text)


class Statement:
    """Of a compound statement, only its head. Statements that share a line are one."""

    def __init__(self, line: int, parent: Statement | None) -> None:
        self.line = line
        self.parent = parent  # the nearest `if`, `while` or `for` around it
        self.reads: list[Path] = []
        self.writes: list[Path] = []
        self.changes: list[Path] = []  # containers
        self.body: range | None = None  # the lines that run if it is a test, and holds
        self.is_loop = False  # a `for`
        self.is_shared = False  # whether a part of its line may not run
        self.guards_a_raise = False


def by_line(source: bytes) -> dict[int, Statement]:
    statements: dict[int, Statement] = {}
    _add_block(compile(source, "<source>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True), None, statements)
    return statements


def _add_block(node: Any, parent: Statement | None, statements: dict[int, Statement]) -> None:
    for child in children(node):
        if isinstance(child, ast.stmt):
            _add_statement(child, parent, statements)
        elif isinstance(child, CLAUSES):
            _add_block(child, parent, statements)


def _add_statement(node: Any, parent: Statement | None, statements: dict[int, Statement]) -> None:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        _add_block(node, None, statements)
        return
    if statement := statements.get(node.lineno):
        statement.is_shared, statement.body = True, None
    else:
        statement = Statement(node.lineno, parent)
    head = [each for each in children(node) if not isinstance(each, CLAUSES)]
    for line in range(node.lineno, max([node.lineno, *(getattr(e, "end_lineno", 0) for e in head)]) + 1):
        statements[line] = statement
    for each in head:
        _add_expression(each, statement)
    if isinstance(node, ast.AugAssign) and (path := _path(node.target)):
        statement.reads.insert(0, path)
    statement.reads = list({path.text: path for path in statement.reads}.values())[:MAX_READS]
    if isinstance(node, ENDINGS):
        for guard in (statement, parent):
            if guard:
                guard.guards_a_raise = True
    if isinstance(node, ast.If | ast.While | ast.For):
        statement.body = range(node.body[0].lineno, (node.body[-1].end_lineno or 0) + 1)
        statement.is_loop, parent = isinstance(node, ast.For), statement
    _add_block(node, parent, statements)


def _add_expression(node: Any, statement: Statement) -> None:
    path = _path(node)
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        statement.writes += [path] if path and isinstance(node.ctx, ast.Store) else []
        if isinstance(node, ast.Subscript):
            statement.changes += _containers(node.value)
        if path:
            return
    elif path:
        statement.reads.append(path)
        return
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in MUTATORS:
        statement.changes += _containers(node.func.value)
    for child in children(node):
        if isinstance(node, ast.comprehension) and child is node.target:
            continue  # its variables are its own
        _add_expression(child, statement)


def _containers(node: Any) -> list[Path]:
    """A change to a row is also a change to the grid that holds it."""
    outer = _containers(node.value) if isinstance(node, ast.Subscript) else []
    return [*filter(None, [_path(node)]), *outer]


def _path(node: Any) -> Path | None:
    if isinstance(node, ast.Name):
        return Path(node.id)
    if not isinstance(node, ast.Attribute | ast.Subscript) or not (start := _path(node.value)):
        return None
    if isinstance(node, ast.Attribute):
        return start.then("attribute", node.attr, f".{node.attr}")
    if isinstance(node.slice, ast.Constant):
        return start.then("constant", node.slice.value, f"[{node.slice.value!r}]")
    if isinstance(node.slice, ast.Name):
        return start.then("variable", node.slice.id, f"[{node.slice.id}]")
    return None
