"""A block that must raise: the code that it runs, and the answer that it is held to."""

import ast
from collections.abc import Iterator
from typing import Any

from grader.importing.code import trees
from grader.importing.code.assertions import condition_of
from grader.importing.code.known import quoted
from grader.importing.code.scope import Scope
from grader.importing.code.script import pattern_of
from grader.importing.draft import Unconvertible


def without_assertion(scope: Scope, statement: ast.stmt) -> Iterator[ast.stmt]:
    """Where an exception is expected, an assertion is never reached."""
    condition = condition_of(statement)
    if condition is None:
        yield statement
        return
    sides = [condition.left, *condition.comparators] if isinstance(condition, ast.Compare) else [condition]
    for side in sides:
        if not scope.knows(side):
            yield ast.Expr(side)


def expected_exception(scope: Scope, call: ast.Call) -> dict[str, Any]:
    """A step's keys for a call of `pytest.raises` or `assertRaises`."""
    kinds = _exception_names(scope, trees.argument(call, 0, "expected_exception"))
    pattern = trees.argument(call, 1, "match", "expected_regex")
    if pattern and not scope.knows(pattern):
        raise Unconvertible(f"the pattern {quoted(pattern)} cannot be worked out beforehand")
    wanted = scope.value(pattern) if pattern else None
    answers = [
        {"raises": {"name": kind, "matches": pattern_of(wanted)} if wanted else kind} for kind in kinds
    ]
    return answers[0] if len(answers) == 1 else {"any_of": answers}


def _exception_names(scope: Scope, node: ast.expr | None) -> list[str]:
    if isinstance(node, ast.Tuple):
        return [name for each in node.elts for name in _exception_names(scope, each)]
    if node is None:
        return ["BaseException"]
    if scope.knows(node):
        kinds = scope.value(node)
        return [kind.__name__ for kind in (kinds if isinstance(kinds, tuple) else [kinds])]
    for made in scope.definitions.get(trees.root_name(node), ()):
        if isinstance(made, ast.ImportFrom) and isinstance(node, ast.Name):
            return [made.names[0].name]
    if isinstance(node, ast.Name) and node.id in scope.aliases:
        return _exception_names(scope, scope.aliases[node.id])
    if isinstance(node, ast.Name | ast.Attribute):
        return [trees.last_name(node)]
    raise Unconvertible(f"{quoted(node)} does not name an exception")
