"""The assert methods of unittest and of mocks, each as the condition that it states."""

import ast

from grader.importing.code import trees
from grader.importing.code.known import quoted
from grader.importing.draft import Unconvertible

_SAME = "Equal Equals MultiLineEqual ListEqual TupleEqual DictEqual"
_OF_UNITTEST = {
    **dict.fromkeys(_SAME.split(), "a == b"),
    "SequenceEqual": "list(a) == list(b)",
    "SetEqual": "a == b",
    "CountEqual": "in_any_order(a, b)",
    "NotEqual": "a != b",
    "NotEquals": "a != b",
    "True": "a",
    "_": "a",
    "False": "not a",
    "Is": "a is b",
    "IsNot": "a is not b",
    "IsNone": "a is None",
    "IsNotNone": "a is not None",
    "In": "a in b",
    "NotIn": "a not in b",
    "IsInstance": "isinstance(a, b)",
    "NotIsInstance": "not isinstance(a, b)",
    "IsSubclass": "issubclass(a, b)",
    "NotIsSubclass": "not issubclass(a, b)",
    "HasAttr": "hasattr(a, b)",
    "NotHasAttr": "not hasattr(a, b)",
    "StartsWith": "a.startswith(b)",
    "NotStartsWith": "not a.startswith(b)",
    "EndsWith": "a.endswith(b)",
    "NotEndsWith": "not a.endswith(b)",
    "Greater": "a > b",
    "GreaterEqual": "a >= b",
    "Less": "a < b",
    "LessEqual": "a <= b",
    "Regex": "re.search(b, a)",
    "RegexpMatches": "re.search(b, a)",
    "NotRegex": "not re.search(b, a)",
}
_FIRST = ("first", "expr", "obj", "member", "text", "a", "seq1", "list1", "tuple1", "set1", "d1", "expr1")
_SECOND = ("second", "container", "cls", "b", "seq2", "list2", "tuple2", "set2", "d2", "expr2")
_OF_MOCKS = {
    "assert_called": "mock.called",
    "assert_not_called": "mock.call_count == 0",
    "assert_called_once": "mock.call_count == 1",
    "assert_called_with": "tuple(mock.call_args or ()) == given",
    "assert_called_once_with": "[tuple(each) for each in mock.call_args_list] == [given]",
    "assert_any_call": "given in [tuple(each) for each in mock.call_args_list]",
}


def is_assertion(node: ast.AST) -> bool:
    match node:
        case ast.Assert():
            return True
        case ast.Raise(exc=ast.expr() as error):
            return trees.last_name(error) == "AssertionError"
        case ast.Call(func=ast.Attribute(attr=name, value=owner)):
            is_framework = trees.last_name(owner) in ("self", "pytest")
            return name.startswith("assert") or (is_framework and name == "fail")
    return False


def condition_of(statement: ast.stmt) -> ast.expr | None:
    """None if the statement is no assertion."""
    match statement:
        case ast.Assert(test=condition):
            return condition
        case ast.Raise() if is_assertion(statement):
            return ast.Constant(False)
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=name, value=owner)) as call) if is_assertion(
            call
        ):
            if name == "fail":
                return ast.Constant(False)
            if name in _OF_MOCKS:
                named = ast.Dict(
                    [ast.Constant(each.arg) for each in call.keywords], [k.value for k in call.keywords]
                )
                given = ast.Tuple([ast.Tuple(call.args, ast.Load()), named], ast.Load())
                return trees.expression(_OF_MOCKS[name], mock=owner, given=given)
            return _of_unittest(name.removeprefix("assert"), call)
    return None


def _of_unittest(name: str, call: ast.Call) -> ast.expr:
    first = trees.argument(call, 0, *_FIRST)
    second = trees.argument(call, 1, *_SECOND, "expected_regex", "unexpected_regex") or ast.Constant(None)
    if first is None or any(isinstance(each, ast.Starred) for each in call.args):
        raise Unconvertible(f"the arguments of {quoted(call)} cannot be told apart")
    if name in _OF_UNITTEST:
        return trees.expression(_OF_UNITTEST[name], a=first, b=second)
    if name.removeprefix("Not") not in ("AlmostEqual", "AlmostEquals"):
        raise Unconvertible(f"{quoted(call.func)} has no step")
    places = trees.argument(call, 2, "places") or ast.Constant(7)
    margin = trees.argument(call, 4, "delta") or trees.expression("0.5 / 10**places", places=places)
    close = trees.expression("abs(a - b) <= margin", a=first, b=second, margin=margin)
    return ast.UnaryOp(ast.Not(), close) if name.startswith("Not") else close
