"""An asserted condition -> the code that a step runs, and the answer that the grader holds it to."""

import ast
import builtins
import re
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from grader.importing.code import trees
from grader.importing.code.known import Approx, quoted
from grader.importing.code.predicates import Predicate
from grader.importing.code.script import CHECKER, TOOLS, NeedsCapture, Script, pattern_of, spelt
from grader.importing.draft import Entries, Unconvertible

_OPPOSITES = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}


def check(script: Script, condition: ast.expr) -> None:
    scope = script.scope
    condition = _simplified(condition)
    if scope.knows(condition):
        raise Unconvertible(f"{quoted(condition)} does not depend on the student's code")
    if isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And):
        for part in condition.values:
            check(script, part)
        return
    for convert in (_exception, _output, _equality, _identity, _closeness, _in_any_order, _predicate):
        if convert(script, condition):
            return
    _in_students_process(script, condition)


def _simplified(condition: ast.expr) -> ast.expr:
    match condition:
        case ast.Compare(left=inner, ops=[ast.NotEq()], comparators=[ast.Constant(None)]):
            return trees.expression("inner is not None", inner=inner)
        case ast.Compare(left=inner, ops=[ast.Is() | ast.Eq()], comparators=[ast.Constant(bool() as wanted)]):
            if _is_comparison(inner):
                return _simplified(inner if wanted else ast.UnaryOp(ast.Not(), inner))
        case ast.UnaryOp(op=ast.Not(), operand=ast.UnaryOp(op=ast.Not(), operand=inner)):
            return _simplified(inner)
        case ast.UnaryOp(op=ast.Not(), operand=ast.Compare(ops=[op]) as inner) if type(op) in _OPPOSITES:
            return ast.Compare(inner.left, [_OPPOSITES[type(op)]()], inner.comparators)
    return condition


def _is_comparison(node: ast.expr) -> bool:
    if isinstance(node, ast.BoolOp):
        return all(map(_is_comparison, node.values))
    return isinstance(node, ast.Compare) or trees.last_name(node) in ("all", "any", "isclose")


def _parted(script: Script, one: ast.expr, other: ast.expr) -> tuple[ast.expr, Any] | None:
    """The side that the student's code gives, and the value of the side that is known."""
    scope = script.scope
    for actual, expected in ((one, other), (other, one)):
        if scope.knows(expected):
            return actual, scope.value(expected)
    for actual, expected in ((one, other), (other, one)):
        # An answer that is worked out from the input, as `sorted(numbers)` is, is about the input as given.
        first = scope.with_first_values(expected)
        is_derived = isinstance(expected, ast.Call) and trees.last_name(expected) not in ("len", "list")
        if is_derived and scope.knows(first) and not scope.knows(scope.with_first_values(actual)):
            return actual, scope.value(first)
    return None


def _sides(script: Script, condition: ast.expr, *operators: type[ast.cmpop]) -> tuple[ast.expr, Any] | None:
    match condition:
        case ast.Compare(left=one, ops=[operator], comparators=[other]) if type(operator) in operators:
            return _parted(script, one, other)
    return None


class _Sought(NamedTuple):
    """A text or a pattern that must be found."""

    place: str  # the code of what is searched
    wanted: Any
    is_pattern: bool


def _sought(script: Script, condition: ast.expr) -> _Sought | None:
    match condition:
        case ast.Compare(left=text, ops=[ast.In()], comparators=[place]) if script.scope.knows(text):
            return _Sought(ast.unparse(place), script.scope.value(text), is_pattern=False)
        case ast.Call(args=[pattern, place], keywords=[]) if ast.unparse(condition.func) == "re.search":
            if script.scope.knows(pattern):
                return _Sought(ast.unparse(place), script.scope.value(pattern), is_pattern=True)
    return None


def _exception(script: Script, condition: ast.expr) -> bool:
    """What is asked of an exception joins the step that raises it, as far as `raises` can say it."""
    name = next((name for name in trees.free_names(condition) if name in script.caught), None)
    if name is None or not isinstance(kind := script.caught[name].get("raises"), str):
        return False
    step, text = script.caught[name], ast.unparse(condition)
    if re.fullmatch(rf"type\({name}\) (==|is) (\w+\.)*{re.escape(kind.partition(':')[0])}", text):
        return True
    if ":" in kind:
        return False
    if sides := _sides(script, condition, ast.Eq):
        asked, expected = ast.unparse(sides[0]), sides[1]
        if asked == f"{name}.code" and type(expected) is int and 0 <= expected < 256:
            del step["raises"]
            step["exits"] = expected
            return True
        if asked == f"{name}.args[0]" and kind == "KeyError":
            expected = repr(expected)
        if asked in (f"str({name})", f"{name}.args[0]") and isinstance(expected, str):
            is_bare = expected != "" and expected == expected.strip()
            exact = {"name": kind, "matches": rf"\A{re.escape(expected)}\Z"}
            step["raises"] = f"{kind}: {expected}" if is_bare else exact
            return True
    if (sought := _sought(script, condition)) and sought.place in (f"str({name})", f"{name}.args[0]"):
        wanted = sought.wanted
        pattern = pattern_of(wanted) if sought.is_pattern else re.escape(str(wanted)).replace("\\ ", " ")
        step["raises"] = {"name": kind, "matches": pattern}
        return True
    return False


def _output(script: Script, condition: ast.expr) -> bool:
    name = next((name for name in trees.free_names(condition) if name in script.outputs), None)
    if name is None:
        return False
    if len(script.outputs[name]) != 1 or "prints" in script.outputs[name][0]:
        raise NeedsCapture
    (step,) = script.outputs[name]
    sides, sought = _sides(script, condition, ast.Eq), _sought(script, condition)
    if sides and ast.unparse(sides[0]) == f"{name}.out" and isinstance(sides[1], str) and sides[1]:
        step["prints"] = sides[1]
    elif sought and sought.place == f"{name}.out" and not sought.is_pattern:
        step["prints"] = {"contains": sought.wanted}
    else:
        raise NeedsCapture
    step["marks"] = True
    return True


def _equality(script: Script, condition: ast.expr) -> bool:
    sides = _sides(script, condition, ast.Eq)
    if sides is None or script.scope.is_instance(sides[0]) or isinstance(sides[1], type):
        return False
    actual, expected = sides
    margins = list(_margins(expected))
    if margins:
        _close_to(script, actual, _without_margins(expected), max(margins))
    elif isinstance(expected, Fraction | Decimal):  # equal numbers of any type have the same ratio
        ratio = trees.expression("actual.as_integer_ratio()", actual=actual)
        script.add(ratio, returns=str(expected.as_integer_ratio()))
    elif isinstance(expected, date | time | timedelta):
        script.add(trees.expression("str(actual)", actual=actual), returns=repr(str(expected)))
    elif text := spelt(expected):
        script.add(_as_plain(actual, "set"), returns=text)
    elif " at 0x" not in repr(expected):
        script.add(actual, shows=repr(expected))
    else:
        raise Unconvertible(f"the expected value in {quoted(condition)} is not plain data")
    return True


def _as_plain(node: ast.expr, kind: str) -> ast.expr:
    is_view = isinstance(node, ast.Call) and trees.last_name(node) in ("keys", "items") and not node.args
    return trees.expression(f"{kind}(view)", view=node) if is_view else node


def _margins(value: Any, approx: Approx | None = None) -> Iterator[float]:
    """How far off each approximate number may be."""
    if isinstance(value, Approx):
        yield from _margins(value.expected, value)
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _margins(item, approx)
    elif approx and isinstance(value, int | float | complex):
        yield approx.margin(value) if abs(value) < float("inf") else 0


def _without_margins(value: Any) -> Any:
    if isinstance(value, Approx):
        return value.expected
    if isinstance(value, dict):
        return {key: _without_margins(item) for key, item in value.items()}
    return type(value)(map(_without_margins, value)) if type(value) in (list, tuple) else value


def _close_to(script: Script, actual: ast.expr, expected: Any, margin: float) -> None:
    text = spelt(expected)
    if text is None:
        raise Unconvertible(f"the value expected of {quoted(actual)} is not plain data")
    script.add(actual, returns=text, compare={"tolerance": {"absolute": float(f"{margin:.12g}")}})


def _closeness(script: Script, condition: ast.expr) -> bool:
    match condition:
        case ast.Compare(
            left=ast.Call(func=ast.Name("abs"), args=[ast.BinOp(one, ast.Sub(), other)]),
            ops=[ast.LtE()],
            comparators=[margin],
        ) if script.scope.knows(margin):
            sides = _parted(script, one, other)
            if sides and isinstance(sides[1], int | float | complex):
                _close_to(script, *sides, script.scope.value(margin))
                return True
    return False


def _identity(script: Script, condition: ast.expr) -> bool:
    sides = _sides(script, condition, ast.Is)
    if sides is None or not isinstance(sides[1], int | str | None):
        return False
    strict: Entries = {} if sides[1] is None else {"compare": {"types": "exact"}}
    script.add(sides[0], returns=repr(sides[1]), **strict)
    return True


def _in_any_order(script: Script, condition: ast.expr) -> bool:
    match condition:
        case ast.Call(func=ast.Name("in_any_order"), args=[one, other]):
            sides = _parted(script, one, other)
            if sides and (text := spelt(list(sides[1]))):
                items = trees.expression("list(actual)", actual=sides[0])
                script.add(items, returns=text, compare={"order": "any"})
                return True
            script.need(TOOLS, "in_any_order")
    return False


def _predicate(script: Script, condition: ast.expr) -> bool:
    predicate = Predicate.of(script.scope, condition)
    if predicate:
        answer = {
            "checker": CHECKER,
            "with": repr(predicate.text),
            "shown": f"a value where {predicate.text}",
        }
        script.add(predicate.value, **answer)
    return predicate is not None


def _in_students_process(script: Script, condition: ast.expr) -> None:
    """For truth and types, which hold no answer, and for one result of the student's against another."""
    wanted = True
    if isinstance(condition, ast.UnaryOp) and isinstance(condition.op, ast.Not):
        condition, wanted = condition.operand, False
    guarding = _Guarding(script)
    guarded = guarding.visit(trees.substituted(condition, {}))
    if guarding.compares or trees.last_name(condition) == "in_any_order":
        script.weaker.append((script.line, quoted(condition)))
    gives_a_bool = ("equal", "in_any_order", "isinstance", "issubclass", "hasattr", "callable", "all", "any")
    if not (isinstance(guarded, ast.Compare | ast.UnaryOp) or trees.last_name(guarded) in gives_a_bool):
        guarded = trees.expression("bool(condition)", condition=guarded)
    script.add(guarded, returns=str(wanted))


class _Guarding(ast.NodeTransformer):
    """Puts `equal` in the place of ==, and refuses to bring an answer into the student's process."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self.compares = False

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        scope, sides = self._script.scope, [node.left, *node.comparators]
        if isinstance(node.ops[0], ast.Is | ast.IsNot) or "type" in map(trees.last_name, sides):
            return node
        self.compares = True
        if len(sides) > 2 or not isinstance(node.ops[0], ast.Eq | ast.NotEq):
            return node
        # The variable of a comprehension could be anything.
        own = [
            side for side in sides if all(map(scope.has, set(trees.free_names(side)) - set(dir(builtins))))
        ]
        foreign = [side for side in own if not scope.reaches_student(side) and not scope.knows(side)]
        if foreign and not any(map(scope.is_instance, sides)) and any(map(scope.reaches_student, sides)):
            raise Unconvertible(f"the expected value {quoted(foreign[0])} cannot be worked out beforehand")
        for place, side in enumerate(sides):
            if trees.last_name(side) == "approx" and isinstance(side, ast.Call):
                return self._approximately(sides[1 - place], side, isinstance(node.ops[0], ast.Eq))
        call = ast.Call(self._script.need(TOOLS, "equal"), sides, [])
        return call if isinstance(node.ops[0], ast.Eq) else ast.UnaryOp(ast.Not(), call)

    def _approximately(self, actual: ast.expr, approx: ast.Call, wanted: bool) -> ast.expr:
        relative, absolute = trees.argument(approx, 1, "rel"), trees.argument(approx, 2, "abs")
        return trees.expression(
            f"{'' if wanted else 'not '}isclose(actual, other, rel_tol=relative, abs_tol=absolute)",
            isclose=self._script.need("math", "isclose"),
            actual=actual,
            other=approx.args[0],
            relative=relative or ast.Constant(0 if absolute else 1e-6),
            absolute=absolute or ast.Constant(1e-12),
        )
