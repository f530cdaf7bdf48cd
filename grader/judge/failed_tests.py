"""A suite's test that did not pass, retold as the step that its assertion stands for.

`assert add(1, 2) == 3` becomes the code `add(1, 2)`, which should return 3. Diffs, hints and repairs then
treat it as any other step. The runner has given the verdict, and nothing here changes a mark.
"""

import ast
import re
import warnings
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.util import decode_source
from textwrap import dedent

from grader.judge.comparison.alignment import as_a_whole
from grader.judge.comparison.texts import compare_texts
from grader.judge.comparison.values import compare_values
from grader.judge.matchers import raises
from grader.judge.matchers.matcher import StepContext
from grader.model.assignment import EXACT, ExpectedError
from grader.model.literal import literal
from grader.model.observation import Assertion, Raised
from grader.model.results import Excerpt, StepResult
from grader.model.suite import file_of, names_of
from grader.model.values import Value

MAX_LINES = 15  # of a test's code
EQUAL = {f"assert{kind}Equal" for kind in ("", "List", "Tuple", "Dict", "Set", "Sequence", "MultiLine")}
# What the other comparisons of unittest ask for, around the expected value.
LOOSELY_EQUAL = {"assertAlmostEqual": "about {}", "assertCountEqual": "{} in any order", "assertIs": "{}"}
RAISES = {"raises", "assertRaises", "assertRaisesRegex"}
_NAMES_THE_ANSWER = re.compile(r"expect|want|correct|model|reference|oracle|approx", re.I)
_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class _Stop:
    """A statement of the staff's that was running when the test failed."""

    source: str
    statement: ast.stmt
    function: _Function | None


def as_asserted(result: StepResult, context: StepContext) -> StepResult:
    """A public test is quoted from the public files alone, whatever lines its process names."""
    suite, test = context.assignment.suite, str(result.answer.passes)
    assert suite
    files = suite.files if context.case.hidden else suite.public_files
    assertion = result.outcome.tested.assertion if result.outcome.tested else Assertion()
    if assertion.examples:
        return _of_example(result, assertion)
    stops = [stop for file, line in assertion.lines if (stop := _stop_at(files.get(file, b""), line))]
    if not stops:
        excerpt = Excerpt(_whole_test(files.get(file_of(test), b""), test), _runners_words(result))
        return replace(result, excerpt=excerpt)
    code = _quoted(stops, test)
    if assertion.variables:
        code += "\n# Here " + ", ".join(f"{name} = {value}" for name, value in assertion.variables)
    result = _running(result, ast.unparse(_subject(stops[-1].statement)))
    raised, last = result.failed_assertion, stops[-1]
    if raised and (retold := _of_comparison(result, last, assertion) or _of_raises(result, last, context)):
        message = assertion.message or _message_of_assert(last.statement, raised)
        return replace(retold, excerpt=Excerpt(code, message))
    return replace(result, excerpt=Excerpt(code, _runners_words(result)))


def _running(result: StepResult, code: str) -> StepResult:
    return replace(result, answer=replace(result.answer, run=code))


def _runners_words(result: StepResult) -> str:
    raised = result.failed_assertion
    return raised.message if raised else ""


def _message_of_assert(statement: ast.stmt, raised: Raised) -> str:
    """pytest adds its own account of the comparison, which the diff replaces."""
    has_one = isinstance(statement, ast.Assert) and statement.msg
    return raised.message.partition("\nassert ")[0].replace("\n  ", "\n") if has_one else ""


# What was asserted.


def _of_example(result: StepResult, assertion: Assertion) -> StepResult:
    code = "\n".join(">>> " + each.rstrip().replace("\n", "\n... ") for each in assertion.examples)
    result = replace(_running(result, assertion.examples[-1].strip()), excerpt=Excerpt(code))
    if len(assertion.operands) != 2:
        return result
    expected, actual = assertion.operands
    values = Value(expected.strip()), Value(actual.strip() or "None")
    if all(map(_is_literal, values)) and values[0] != values[1]:
        return _with_values(result, values[0].text, values[1].text)
    mismatch = compare_texts("output", "Output", expected, actual, EXACT)
    if mismatch is None:
        return result
    outcome = replace(result.outcome, raised=None, returned="None", printed=actual)
    answer = replace(result.answer, prints=expected)
    return replace(result, answer=answer, outcome=outcome, mismatches=(mismatch,))


def _of_comparison(result: StepResult, stop: _Stop, assertion: Assertion) -> StepResult | None:
    match stop.statement:
        case ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right])):
            wording = ""
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=method), args=[left, right, *_])) if (
            method in EQUAL or method in LOOSELY_EQUAL
        ):
            wording = LOOSELY_EQUAL.get(method, "")
        case _:
            return None
    if len(assertion.operands) != 2 or len(set(assertion.operands)) == 1:
        return None
    # Authors write the expected value on either side.
    sides = [(_looks_expected(side, stop), place, side) for place, side in enumerate((left, right))]
    (_, place, code), _ = sorted(sides, key=lambda side: side[:2])
    result = _running(result, ast.unparse(_origin(code, stop)))
    return _with_values(result, assertion.operands[1 - place], assertion.operands[place], wording)


def _with_values(result: StepResult, expected: str, actual: str, wording: str = "") -> StepResult:
    right, wrong = Value(expected), Value(actual)
    is_exact = wording in ("", "{}") and _is_literal(right)
    mismatch = compare_values("Value", right, wrong, EXACT) if is_exact else None
    if mismatch is None:
        expected_text = (wording or "{}").format(expected)
        mismatch = as_a_whole("value", "Value", expected_text, actual, "The test does not accept this value.")
    handovers = result.outcome.tested.assertion.handovers if result.outcome.tested else ()
    returns = [each.stack for each in handovers if (each.how, each.text) == ("returned", actual)]
    outcome = replace(
        result.outcome, raised=None, returned=actual, returned_at=returns[-1] if returns else ()
    )
    answer = replace(result.answer, returns=expected if is_exact else None)
    return replace(result, answer=answer, outcome=outcome, mismatches=(mismatch,))


def _is_literal(value: Value) -> bool:
    return value.is_plain and literal(value.data) == value.text


def _of_raises(result: StepResult, stop: _Stop, context: StepContext) -> StepResult | None:
    """Both runners fail where the `with` ends, and only their words say that nothing was raised."""
    match stop.statement:
        case ast.With(items=[ast.withitem(context_expr=ast.Call() as call)]) | ast.Expr(ast.Call() as call):
            method = ast.unparse(call.func).rpartition(".")[2]
        case _:
            return None
    kind = ast.unparse(call.args[0]).rpartition(".")[2] if call.args else ""
    if method not in RAISES or not kind.isidentifier():
        return None
    said = _runners_words(result)[:200]
    if not re.match(rf"DID NOT RAISE .*\b{kind}\b|{kind} not raised", said):
        return None
    if isinstance(stop.statement, ast.Expr) and method != "assertRaisesRegex" and len(call.args) > 1:
        result = _running(result, ast.unparse(ast.Call(call.args[1], call.args[2:], call.keywords)))
    answer = replace(result.answer, raises=ExpectedError(kind))
    outcome = replace(result.outcome, raised=None, returned="None")
    mismatch = raises.MATCHER.compare(answer, outcome, context)
    return replace(result, answer=answer, outcome=outcome, mismatches=(mismatch,)) if mismatch else None


def _looks_expected(side: ast.expr, stop: _Stop) -> int:
    """The higher, the likelier that this side is the author's answer."""
    origin = _origin(side, stop)
    inner = list(ast.walk(origin))
    if not any(isinstance(node, ast.Name) for node in inner):
        return 3
    if _NAMES_THE_ANSWER.search(ast.unparse(side.func if isinstance(side, ast.Call) else side)):
        return 2
    is_call = isinstance(origin, ast.Call | ast.Subscript | ast.Attribute | ast.Await)
    return 0 if is_call else 1


def _origin(side: ast.expr, stop: _Stop) -> ast.expr:
    """For a variable, the code that gave it its value, if nothing else has used it since."""
    if not isinstance(side, ast.Name) or stop.function is None:
        return side
    earlier = [
        node for node in ast.walk(stop.function) if 0 < getattr(node, "lineno", 0) < stop.statement.lineno
    ]
    if sum(isinstance(node, ast.Name) and node.id == side.id for node in earlier) == 1:
        for node in earlier:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == side.id:
                return node.value
    return side


def _subject(statement: ast.stmt) -> ast.AST:
    """The part of a statement that uses the student's code."""
    match statement:
        case ast.With(body=[*_, last]):
            return _subject(last)
        case ast.Expr(ast.Call(func=ast.Attribute(attr=method), args=[first, *_])) if method in (
            "assertTrue",
            "assertFalse",
        ):
            return first
        case ast.Assert(test=value) | ast.Expr(value=value) | ast.Assign(value=value) | ast.For(iter=value):
            return value
        case ast.If(test=value) | ast.While(test=value):
            return value
    return statement


# The test's own code.


@lru_cache(maxsize=32)
def _parsed(content: bytes) -> tuple[str, ast.Module]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return decode_source(content), ast.parse(content)
    except (SyntaxError, ValueError):  # a file of data or of examples
        return "", ast.Module([], [])


@lru_cache(maxsize=1024)
def _stop_at(content: bytes, line: int) -> _Stop | None:
    source, tree = _parsed(content)
    statement = function = None
    pending: list[ast.AST] = [tree]
    for node in pending:
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.stmt) or child.lineno <= line <= (child.end_lineno or line):
                pending.append(child)
        if isinstance(node, ast.stmt):
            statement = node
            function = node if isinstance(node, _Function) else function
    return _Stop(source, statement, function) if statement else None


def _quoted(stops: list[_Stop], test: str) -> str:
    """The test as far as it got, and then the statement that failed, if that is in a helper."""
    name = "".join(names_of(test)[-1:])
    own = next((stop for stop in stops if stop.function and stop.function.name == name), stops[0])
    start = (own.function or own.statement).lineno
    code = _lines(own.source, start, own.statement.end_lineno or start, keep_end=True)
    last = stops[-1]
    if last.statement is not own.statement:
        helper = f"In {last.function.name}:" if last.function else "In turn:"
        inner = _lines(last.source, last.statement.lineno, last.statement.end_lineno or 0)
        code += f"\n# {helper}\n{inner}"
    return code


def _whole_test(content: bytes, test: str) -> str:
    source, tree = _parsed(content)
    node: ast.AST | None = tree
    for name in names_of(test):
        named = [each for each in getattr(node, "body", ()) if getattr(each, "name", "") == name]
        node = named[-1] if named else None
    return _lines(source, node.lineno, node.end_lineno or 0) if isinstance(node, _Function) else ""


def _lines(source: str, first: int, last: int, keep_end: bool = False) -> str:
    lines = [line for line in dedent("\n".join(source.split("\n")[first - 1 : last])).split("\n") if line]
    if len(lines) > MAX_LINES:
        lines[slice(1, 2 - MAX_LINES) if keep_end else slice(MAX_LINES - 1, None)] = ["    ..."]
    return "\n".join(lines)
