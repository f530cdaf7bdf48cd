"""One test -> a script for each set of its parameters, with its fixtures, patches and set-up in front."""

import ast
from collections.abc import Iterator, Mapping
from itertools import product
from math import prod

from grader.importing.code import trees
from grader.importing.code.assertions import is_assertion
from grader.importing.code.calls import signature_of
from grader.importing.code.known import quoted
from grader.importing.code.properties import DependsOnResults
from grader.importing.code.scope import Scope
from grader.importing.code.script import TOOLS, NeedsCapture, Script
from grader.importing.code.walker import MAX_STEPS, Walker
from grader.importing.discovery import Test
from grader.importing.draft import Unconvertible

Row = dict[str, ast.expr]  # a value for each parameter
# These say nothing of what is right. Weights and visibility are read with the rubric.
_LABELS = ("weight", "visibility", "number", "tags", "timeout", "hide_errors", "usefixtures", "parametrize")
_MONKEYPATCH = {
    ("setattr", 2): "patch(a, b).start()",
    ("setattr", 3): "setattr(a, b, c)",
    ("setitem", 3): "a.__setitem__(b, c)",
    ("setenv", 2): "os.environ.update({a: b})",
    ("delenv", 1): "os.environ.pop(a, None)",
    ("chdir", 1): "os.chdir(a)",
}


def scripts_of(test: Test, preamble: list[ast.stmt]) -> Iterator[Script]:
    if not isinstance(test.function, ast.FunctionDef):
        raise Unconvertible("it is asynchronous")
    count = len(_Run(test, captures=False).rows())
    if not count:
        raise Unconvertible("it has no parameters to run with")
    for number in range(count):
        try:
            yield _Run(test, captures=False).script(number, preamble)
        except NeedsCapture:
            yield _Run(test, captures=True).script(number, preamble)
        except DependsOnResults:
            yield _Run(test, captures=True, runs_helpers=True).script(number, preamble)


class _Run:
    def __init__(self, test: Test, captures: bool, runs_helpers: bool = False) -> None:
        assert isinstance(test.function, ast.FunctionDef)
        self._test, self._function, self._captures = test, test.function, captures
        self._script = Script(Scope(test.around, seed=test.function.name), line=test.function.lineno)
        self._walker = Walker(self._script, test.shared, captures, runs_helpers)
        self._row: Row = {}
        self._made: Row = {}

    def script(self, number: int, preamble: list[ast.stmt]) -> Script:
        test, walker = self._test, self._walker
        self._row = self.rows()[number]
        walker.block(preamble)
        for function in test.before:
            walker.call(function, {})
        for name in self._unasked_fixtures():
            self._fixture(name)
        mocks = [mock for decorator in test.decorators for mock in self._apply(decorator)]
        parameters = self._parameters(self._function)
        arguments = dict(zip(parameters, mocks, strict=False))
        arguments |= {name: self._fixture(name) for name in parameters[len(mocks) :]}
        walker.call(self._without_monkeypatch(self._function), arguments)
        for function in test.after:
            if any(map(is_assertion, ast.walk(function))):
                walker.call(function, {})
        if not any(step["marks"] for step in self._script.steps):
            if not self._script.scope.reaches_student(self._function) and not arguments:
                raise Unconvertible("it neither asserts anything nor calls the student's code")
            self._script.flush()
            if not self._script.steps:
                raise Unconvertible("it neither asserts anything nor calls the student's code")
            self._script.steps[-1]["marks"] = True  # it asks only that nothing is raised
        elif any(not line.endswith(".close()") for line in self._script.scope.pending):
            self._script.add(None)["marks"] = True
        return self._script

    def rows(self) -> list[Row]:
        tables = [self._table(each) for each in self._marks("parametrize")]
        for name in self._fixtures_used([*self._unasked_fixtures(), *self._parameters(self._function)]):
            if given := self._option(name, "params"):
                tables.append([{f"{name}.param": _values(item, 1)[0]} for item in self._items(given)])
        if prod(map(len, tables)) > MAX_STEPS:
            raise Unconvertible(f"it would make more than {MAX_STEPS} cases")
        return [{name: value for row in rows for name, value in row.items()} for rows in product(*tables)]

    def _marks(self, name: str) -> list[ast.Call]:
        return [
            it for it in self._test.decorators if isinstance(it, ast.Call) and trees.last_name(it) == name
        ]

    def _table(self, mark: ast.Call) -> list[Row]:
        names, values = trees.argument(mark, 0, "argnames"), trees.argument(mark, 1, "argvalues")
        if (
            not names
            or not values
            or trees.argument(mark, 2, "indirect")
            or not self._script.scope.knows(names)
        ):
            raise Unconvertible(f"{quoted(mark)} has no step")
        stated = self._script.scope.value(names)
        columns = [
            name.strip()
            for name in (stated.split(",") if isinstance(stated, str) else stated)
            if name.strip()
        ]
        width = len(columns) if isinstance(stated, str) or len(columns) > 1 else 0
        return [dict(zip(columns, _values(item, width), strict=False)) for item in self._items(values)]

    def _items(self, node: ast.expr) -> list[ast.expr]:
        items = self._walker.items(node)
        if items is None:
            raise Unconvertible(f"the parameters {quoted(node)} cannot be worked out beforehand")
        return items

    def _apply(self, decorator: ast.expr) -> list[ast.expr]:
        """The mock that it passes to the test, if any."""
        text, scope = ast.unparse(getattr(decorator, "func", decorator)), self._script.scope
        name = trees.last_name(decorator)
        if name.lower() in ("skipif", "skipunless") and isinstance(decorator, ast.Call) and decorator.args:
            condition = decorator.args[0]
            if not scope.knows(condition) or bool(scope.value(condition)) == (name == "skipUnless"):
                return []
        if name.startswith("skip") or name in ("xfail", "expectedFailure"):
            raise Unconvertible(f"it is marked `{name}`")
        if "patch" in text.split(".") and isinstance(decorator, ast.Call):
            started = trees.expression("patch.start()", patch=decorator)
            if name in ("dict", "multiple") or trees.argument(decorator, 2 if name == "object" else 1, "new"):
                scope.run(ast.Expr(started))
                return []
            return [started]
        if name in _LABELS or "mark" in text.split("."):
            return []
        raise Unconvertible(f"the decorator {quoted(decorator)} has no step")

    def _parameters(self, function: ast.FunctionDef) -> list[str]:
        parameters = signature_of(function).parameters.values()
        return [it.name for it in parameters if it.default is it.empty and not it.kind.name.startswith("VAR")]

    def _unasked_fixtures(self) -> list[str]:
        named = [ast.literal_eval(name) for mark in self._marks("usefixtures") for name in mark.args]
        automatic = [
            name for name in self._test.fixtures if getattr(self._option(name, "autouse"), "value", 0)
        ]
        return automatic + named

    def _fixtures_used(self, names: list[str]) -> list[str]:
        used = list(dict.fromkeys(name for name in names if name in self._test.fixtures))
        for name in used:
            needed = self._parameters(self._test.fixtures[name])
            used += [each for each in needed if each in self._test.fixtures and each not in used]
        return used

    def _option(self, fixture: str, name: str) -> ast.expr | None:
        calls = (it for it in self._test.fixtures[fixture].decorator_list if isinstance(it, ast.Call))
        return next((value for call in calls if (value := trees.argument(call, None, name))), None)

    def _fixture(self, name: str) -> ast.expr:
        if name not in self._made:
            self._made[name] = ast.Constant(None)  # so that one which asks for itself ends
            value = self._make(name)
            if not (isinstance(value, ast.Constant) and value.value is None):
                self._made[name] = trees.expression(self._walker.reserve(name))
                self._walker.assign(ast.Name(ast.unparse(self._made[name]), ast.Store()), value)
        return self._made[name]

    def _make(self, name: str) -> ast.expr:
        need = self._script.need
        if name in self._row:
            return self._row[name]
        if name in self._test.fixtures:
            function = self._without_monkeypatch(self._test.fixtures[name])
            if f"{name}.param" in self._row:
                function = _Replacing({"request.param": self._row[f"{name}.param"]}).visit(function)
            wanted = [each for each in self._parameters(function) if each != "request"]
            return self._walker.call(function, {each: self._fixture(each) for each in wanted})
        if name in ("capsys", "capfd") and self._captures:
            return ast.Call(need(TOOLS, "Capture"), [], [])
        if name in ("capsys", "capfd", "monkeypatch"):
            return trees.expression("...")  # the walker reads their calls
        if name == "tmp_path":
            return trees.expression("P(new())", P=need("pathlib", "Path"), new=need("tempfile", "mkdtemp"))
        raise Unconvertible(f"the fixture `{name}` has no step")

    def _without_monkeypatch(self, function: ast.FunctionDef) -> ast.FunctionDef:
        """Nothing need be undone, since every case has a new process."""
        function = trees.substituted(function, {})
        for node in ast.walk(function):
            match node:
                case ast.Expr(value=ast.Call() as call) if trees.root_name(call) == "monkeypatch":
                    template = _MONKEYPATCH.get((trees.last_name(call), len(call.args)))
                    if template is None:
                        raise Unconvertible(f"{quoted(call)} has no step")
                    holes = dict(zip("abc", call.args, strict=False))
                    holes["patch"] = self._script.need("unittest.mock", "patch")
                    holes["os"] = self._script.need("os")
                    node.value = trees.expression(template, **holes)
        return function


class _Replacing(ast.NodeTransformer):
    def __init__(self, attributes: Mapping[str, ast.expr]) -> None:
        self._attributes = attributes

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return self._attributes.get(ast.unparse(node)) or self.generic_visit(node)


def _values(item: ast.expr, width: int) -> list[ast.expr]:
    """The values in one row of parameters. With a width of 1, the row is the value."""
    if isinstance(item, ast.Call) and trees.last_name(item) == "param":
        marks = trees.argument(item, None, "marks")
        if marks and any(word in ast.unparse(marks) for word in ("skip", "xfail")):
            raise Unconvertible(f"a row of its parameters is marked {quoted(marks)}")
        return item.args
    if width == 1:
        return [item]
    if isinstance(item, ast.Tuple | ast.List):
        return item.elts
    return [trees.expression(f"row[{column}]", row=item) for column in range(width or 1)]
