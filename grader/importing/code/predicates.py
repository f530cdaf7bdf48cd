"""Parting `1 < roll() <= 6` into `roll()`, for a step, and `1 < value <= 6`, for a checker."""

import ast
from dataclasses import dataclass

from grader.importing.code import known, trees
from grader.importing.code.scope import Scope
from grader.importing.code.script import pattern_of, spelt

_SEARCHES = ("re.search", "re.match", "re.fullmatch")
_TESTS = (*_SEARCHES, "math.isclose", "isclose")  # each holds its arguments against one another
_METHODS = ("startswith", "endswith", "issubset", "issuperset")


class _NotPlain(Exception):
    """The condition needs the student's own objects or functions."""


@dataclass(frozen=True)
class Predicate:
    value: ast.expr
    text: str

    @staticmethod
    def of(scope: Scope, condition: ast.expr) -> "Predicate | None":
        """None if the condition holds no known value, or cannot be judged on plain data."""
        parting = _Parting(scope)
        try:
            outside = parting.truth(condition)
        except _NotPlain:
            return None
        parts = list(parting.parts.values())
        may_skip_a_part = any(isinstance(node, ast.Or) for node in ast.walk(outside))
        if not parting.holds_an_answer or not parts or (may_skip_a_part and parting.depends_on_order):
            return None
        if len(parts) == 1:
            outside = trees.substituted(outside, {"_part0": trees.expression("value")})
            return Predicate(parts[0], ast.unparse(outside))
        items = {f"_part{number}": trees.expression(f"value[{number}]") for number in range(len(parts))}
        return Predicate(ast.Tuple(parts, ast.Load()), ast.unparse(trees.substituted(outside, items)))


class _Parting:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._items: set[str] = set()  # the variables of `all` and `any`
        self.parts: dict[str, ast.expr] = {}
        self.holds_an_answer = False
        self.depends_on_order = False  # as in `found is None or found.size > 3`

    def truth(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.BoolOp():
                return ast.BoolOp(node.op, [self.truth(each) for each in node.values])
            case ast.UnaryOp(op=ast.Not()):
                return ast.UnaryOp(node.op, self.truth(node.operand))
            case ast.Compare(ops=[ast.Is() | ast.IsNot()], left=ast.Call() as call) if _is_search(call):
                found = self.truth(call)
                return ast.UnaryOp(ast.Not(), found) if isinstance(node.ops[0], ast.Is) else found
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[place]) if self._seeks_an_item(node):
                items = self._part(trees.expression("list(place)", place=place))
                return ast.Compare(self._known(node.left), node.ops, [items])
            case ast.Compare() if not self._is_about_types(node):
                left, *others = map(self._operand, [node.left, *node.comparators])
                return ast.Compare(left, node.ops, others)
            case ast.Call(func=ast.Name("all" | "any"), args=[ast.GeneratorExp() | ast.ListComp() as inner]):
                return ast.Call(node.func, [self._for_each(inner)], [])
            case ast.Call() if ast.unparse(node.func) in _TESTS:
                return self._test(node)
            case ast.Call(func=ast.Attribute(value=owner, attr=name), args=[other]) if name in _METHODS:
                return ast.Call(
                    ast.Attribute(self._operand(owner), name, ast.Load()), [self._operand(other)], []
                )
        if self._items.intersection(trees.free_names(node)):
            return self._operand(node)
        self.depends_on_order = True
        return self._part(node if isinstance(node, ast.Compare) else trees.expression("bool(it)", it=node))

    def _seeks_an_item(self, node: ast.Compare) -> bool:
        """Then any collection of the student's will do. A text could be part of a text."""
        if self._items or not self._scope.knows(node.left) or self._scope.is_instance(node.comparators[0]):
            return False
        return not isinstance(self._scope.value(node.left), str | bytes)

    def _is_about_types(self, node: ast.Compare) -> bool:
        return isinstance(node.ops[0], ast.Is | ast.IsNot) or trees.last_name(node.left) == "type"

    def _test(self, call: ast.Call) -> ast.expr:
        arguments = call.args
        if _is_search(call):
            if len(arguments) != 2 or call.keywords or not self._scope.knows(arguments[0]):
                raise _NotPlain
            arguments = [ast.Constant(pattern_of(self._scope.value(arguments[0]))), arguments[1]]
        function = call.func if _is_search(call) else trees.expression("math.isclose")
        keywords = [ast.keyword(each.arg, self._operand(each.value)) for each in call.keywords]
        return ast.Call(function, list(map(self._operand, arguments)), keywords)

    def _for_each(self, node: ast.GeneratorExp | ast.ListComp) -> ast.expr:
        clauses = []
        for clause in node.generators:
            items = clause.iter
            if not self._items.intersection(trees.free_names(items)):
                items = trees.expression("list(items)", items=items)
            items = self._operand(items)
            self._items |= trees.stored_names([clause.target])
            clauses.append(ast.comprehension(clause.target, items, list(map(self.truth, clause.ifs)), 0))
        if "value" in self._items:
            raise _NotPlain
        return ast.GeneratorExp(self.truth(node.elt), clauses)

    def _operand(self, node: ast.expr) -> ast.expr:
        names = trees.free_names(node)
        if self._items.intersection(names):
            return self._of_an_item(node)
        if self._scope.knows(node):
            return self._known(node)
        if self._scope.is_instance(node) or trees.last_name(node) == "approx":
            raise _NotPlain
        match node:
            case ast.Call(func=ast.Name("abs"), args=[ast.BinOp(one, ast.Sub(), other)]):
                return trees.expression("abs(a - b)", a=self._operand(one), b=self._operand(other))
            case ast.Call(args=[]) if trees.last_name(node) in ("keys", "values", "items"):
                return self._part(trees.expression("list(view)", view=node))
        return self._part(node)

    def _known(self, node: ast.expr) -> ast.expr:
        value = self._scope.value(node)
        if isinstance(value, range):
            return trees.expression(repr(value))
        text = spelt(value)
        if text is None:
            raise _NotPlain
        self.holds_an_answer = True
        return trees.tree_of(value) or trees.expression(text)

    def _of_an_item(self, node: ast.expr) -> ast.expr:
        others = set(trees.free_names(node)) - self._items
        has_attributes = any(isinstance(each, ast.Attribute) for each in ast.walk(node))
        if has_attributes or any(self._scope.has(name) or name not in known.BUILTINS for name in others):
            raise _NotPlain
        return node

    def _part(self, node: ast.expr) -> ast.expr:
        self.parts.setdefault(ast.unparse(node), node)
        return trees.expression(f"_part{list(self.parts).index(ast.unparse(node))}")


def _is_search(call: ast.Call) -> bool:
    return ast.unparse(call.func) in _SEARCHES
