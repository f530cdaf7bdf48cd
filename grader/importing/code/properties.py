"""A helper that checks a property of the student's results, as code that a step can run.

This is for one that cannot be followed, since what it asserts depends on those results.
It must hold no answer.
"""

import ast
from typing import Any

from grader.importing.code import trees
from grader.importing.code.assertions import condition_of
from grader.importing.code.known import quoted
from grader.importing.code.script import TOOLS, Script
from grader.importing.draft import Unconvertible


class DependsOnResults(Unconvertible):
    pass


def check_property(script: Script, call: ast.Call) -> None:
    scope = script.scope
    if any(map(scope.knows, [*call.args, *(keyword.value for keyword in call.keywords)])):
        raise Unconvertible(f"{quoted(call)} would need its expected value inside the student's process")
    names = trees.free_names(call.func)
    for name in names:
        match scope.definitions.get(name):
            case [ast.FunctionDef() as function]:
                scope.definitions[name] = [_Raising(script).visit(trees.substituted(function, {}))]
                names += [each for each in trees.free_names(function) if each not in names]
    script.weaker.append((script.line, quoted(call)))
    script.add(call)["marks"] = True


class _Raising(ast.NodeTransformer):
    def __init__(self, script: Script) -> None:
        self._script = script

    def visit(self, node: ast.AST) -> Any:
        condition = condition_of(node) if isinstance(node, ast.stmt) else None
        if condition is None:
            return super().visit(node)
        message = ast.Constant(f"this should hold: {ast.unparse(condition)}")
        failure = ast.Raise(trees.expression("AssertionError(message)", message=message))
        if isinstance(condition, ast.Constant):
            return node if isinstance(node, ast.Raise) else failure
        return ast.If(ast.UnaryOp(ast.Not(), self.visit(condition)), [failure], [])

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if len(node.ops) > 1 or not isinstance(node.ops[0], ast.Eq):
            return node
        sides = [node.left, *node.comparators]
        if any(not trees.free_names(side) for side in sides):
            raise Unconvertible(f"{quoted(node)} would bring an answer into the student's process")
        return ast.Call(self._script.need(TOOLS, "equal"), sides, [])
