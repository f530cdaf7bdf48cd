"""Other ways to assert, each rewritten as one of the few that the walker knows."""

import ast

from grader.importing.code import trees
from grader.importing.code.assertions import condition_of


def rewritten(statement: ast.stmt) -> list[ast.stmt] | None:
    match statement:
        case ast.If(body=[only], orelse=[]) if _always_fails(only):
            return [ast.Assert(ast.UnaryOp(ast.Not(), statement.test))]
        case ast.Try():
            return _try(statement)
        case ast.Expr(value=ast.Call() as call) if is_raises(call):
            first = 2 if "Regex" in trees.last_name(call) else 1
            if len(call.args) > first:  # as in `assertRaises(ValueError, function, 1)`
                context = ast.Call(call.func, call.args[:first], [])
                action = ast.Call(call.args[first], call.args[first + 1 :], call.keywords)
                return [ast.With([ast.withitem(context)], [ast.Expr(action)], lineno=0)]
    return None


def is_raises(node: ast.AST) -> bool:
    names = ("raises", "assertRaises", "assertRaisesRegex", "assertRaisesRegexp")
    return isinstance(node, ast.Call) and trees.last_name(node) in names


def as_one_assertion(loop: ast.For) -> list[ast.stmt] | None:
    """For a loop over the student's items that does nothing but assert."""
    conditions = [condition for each in loop.body if (condition := condition_of(each))]
    if len(conditions) < len(loop.body) or loop.orelse:
        return None
    every = ast.GeneratorExp(
        conditions[0] if len(conditions) == 1 else ast.BoolOp(ast.And(), conditions),
        [ast.comprehension(loop.target, loop.iter, [], 0)],
    )
    return [ast.Assert(trees.expression("all(every)", every=every))]


def with_bare_exceptions(function: ast.FunctionDef) -> ast.FunctionDef:
    """`caught.exception` and `caught.value` become `caught`, as it is in an `except`."""
    names = {
        item.optional_vars.id
        for item in ast.walk(function)
        if isinstance(item, ast.withitem) and isinstance(item.optional_vars, ast.Name)
        if "raises" in trees.last_name(item.context_expr).lower()
    }

    class Baring(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            if isinstance(node.value, ast.Name) and node.value.id in names:
                if node.attr in ("exception", "value"):
                    return node.value
                if node.attr == "type":
                    return trees.expression("type(caught)", caught=node.value)
            return self.generic_visit(node)

        def visit_Expr(self, node: ast.Expr) -> ast.AST:
            is_match = trees.last_name(node.value) == "match" and trees.root_name(node.value) in names
            return (
                self.visit(ast.copy_location(ast.Assert(node.value), node))
                if is_match
                else self.generic_visit(node)
            )

        def visit_Call(self, node: ast.Call) -> ast.AST:
            match node:
                case ast.Call(func=ast.Attribute(ast.Name(name) as caught, "match"), args=[pattern]):
                    if name in names:
                        return trees.expression("re.search(it, str(caught))", it=pattern, caught=caught)
            return self.generic_visit(node)

    result: ast.FunctionDef = Baring().visit(trees.substituted(function, {}))
    return result


def _try(statement: ast.Try) -> list[ast.stmt] | None:
    body, handlers = statement.body, statement.handlers
    reporting = [each for each in handlers if each.body and _always_fails(each.body[-1])]
    if len(reporting) == len(handlers):  # an exception fails a step anyway
        return [*body, *statement.orelse, *statement.finalbody]
    *action, last = [*body, *statement.orelse]
    handler, *others = [each for each in handlers if each not in reporting]
    if others or not action or not _always_fails(last):
        return None
    context = trees.expression("pytest.raises(kind)", kind=handler.type or trees.expression("BaseException"))
    caught = ast.Name(handler.name, ast.Store()) if handler.name else None
    return [ast.With([ast.withitem(context, caught)], action, lineno=0), *handler.body, *statement.finalbody]


def _always_fails(statement: ast.stmt) -> bool:
    condition = condition_of(statement)
    return isinstance(condition, ast.Constant) and not condition.value
