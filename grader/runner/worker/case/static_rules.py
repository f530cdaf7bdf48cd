"""Where a program has the import, call, loop or recursion that a rule asks about.

Only what the text settles is followed. Which function a method of an unknown object is, or which module a
computed name loads, is left to `runtime_rules.py`. A place that is not `sure` may be the student's own
function or module of that name.
"""

from __future__ import annotations

import _ast as ast
import builtins

from .scopes import Program, Scope, children, is_main_guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from .scopes import Meaning

    Place = tuple[str, int, bool]  # a file, a line, and whether it is sure

MAX_PLACES = 10  # for one question
# These are given a function or a class without calling it.
_INSPECTING = "isinstance issubclass print help type hasattr super callable id repr dir".split()
NEVER_CALLING = {"typing.cast", *(f"builtins.{name}" for name in _INSPECTING)}
CALLING = {f"builtins.{name}" for name in "map filter sorted min max".split()}  # these call it at once
OPERATIONS = (ast.Call, ast.BinOp, ast.BoolOp, ast.Compare, ast.Subscript, ast.AugAssign)
WORK = (*OPERATIONS, ast.If, ast.IfExp, ast.For, ast.While, ast.comprehension)


class Use:
    """A function that is called, or handed to another that will call it."""

    def __init__(self, line: int, meanings: set[Meaning], method: str = "", handed: bool = False) -> None:
        self.line, self.meanings, self.handed = line, meanings, handed
        self.method = method  # if it is a method of an unknown object


class Inspector:
    def __init__(self, program: Program, everywhere: bool = False) -> None:
        """With `everywhere`, it can also tell of the files that no import leads to."""
        self._program, self._scopes = program, list(program.scopes)
        if everywhere:
            program.read_the_rest()
        self._own_methods = {name for scope in self._scopes for name in scope.attributes}
        self._own_methods |= {each.name for each in self._scopes if each.parent and each.parent.is_class}
        self._uses = {scope: list(self._uses_in(scope)) for scope in program.scopes}

    def answer(self, kind: str, name: str, within: list[str], defines: list[str]) -> dict[str, Any]:
        """`within` and `defines` each hold the accepted names of one function, or none."""
        roots = self.defined(within)
        main = roots or self.defined(defines) or self._scopes
        files = self._program.imported_files | {root.file for root in roots}
        scopes = [each for each in (self.reached(roots) if within else self._scopes) if each.file in files]
        places = sorted(self.places(kind, name, scopes, bool(within)), key=lambda at: (not at[2], at))
        first = main[0] if main else None
        return {
            "places": places[:MAX_PLACES],
            "defined": bool(roots) or not within,
            "empty": self._is_empty(main),
            "home": first and (first.file, getattr(first.node, "lineno", 1), True),
        }

    def defined(self, names: list[str]) -> list[Scope]:
        """The first of these that exists, as a name of the graded module or else as a method."""
        if self._program.entry is None:
            return []
        for name in names:
            expression: Any = compile(name, "<rule>", "eval", ast.PyCF_ONLY_AST)
            found = self._program.meanings(expression.body, self._program.entry)
            scopes = {each for each in found if isinstance(each, Scope)}
            scopes = scopes or {each for each in self._scopes if each.name == name}
            if scopes:
                return sorted(scopes, key=lambda scope: (scope.file, getattr(scope.node, "lineno", 1)))
        return []

    def _is_empty(self, scopes: list[Scope]) -> bool:
        """To call a function of one's own is no work, unless that one does some."""
        own = {scope.name for scope in self._scopes if scope.name}
        return not any(_does_work(scope.node, own) for scope in self.reached(scopes))

    def places(self, kind: str, name: str, scopes: list[Scope], in_a_function: bool) -> set[Place]:
        places = set()
        for scope in scopes:
            if kind == "imports":
                found = self._imports(scope, name, with_uses=in_a_function)
            elif kind == "calls":
                found = self._calls(scope, name)
            elif kind == "loops":
                found = ((line, True) for loop, line in scope.loops if name in ("", loop))
            else:
                found = self._recursion(scope)
            places |= {(scope.file, line, sure) for line, sure in found}
        return places

    def _imports(self, scope: Scope, name: str, with_uses: bool) -> Iterator[tuple[int, bool]]:
        """A rule on one function also covers its uses of a module that is imported outside it."""
        for use in self._uses[scope] if with_uses else ():
            if any(isinstance(each, str) and _is_in(each, name) for each in use.meanings):
                yield use.line, True
        for path, line in scope.imports:
            if _is_in(path, name):
                yield line, path in self._program.imported(path, scope)  # and not the student's own

    def _calls(self, scope: Scope, name: str) -> Iterator[tuple[int, bool]]:
        owner, _, last = name.rpartition(".")
        for use in self._uses[scope]:
            paths = [each for each in use.meanings if isinstance(each, str)]
            own = [each for each in use.meanings if isinstance(each, Scope)]
            if any(_names(path, name, use.handed) for path in paths):
                yield use.line, True
            elif use.method == last and (not owner or hasattr(getattr(builtins, owner, None), last)):
                yield use.line, last not in self._own_methods
            elif any(each.name == name for each in own) and not hasattr(builtins, name):
                yield use.line, False  # a rule can ask for the student's own function, but never bans it

    def _recursion(self, scope: Scope) -> Iterator[tuple[int, bool]]:
        """The calls that lead back, by name, to the function that makes them."""
        function = next((each for each in scope.outwards() if each.is_function), None)
        for use in self._uses[scope] if function else ():
            if function in self.reached(_callees(use), whole=False):
                yield use.line, True

    def reached(self, roots: Iterable[Scope], whole: bool = True) -> set[Scope]:
        """With all that they call. With `whole`, also all that is defined in those, called or not."""
        reached, waiting = set(), list(roots)
        while waiting:
            scope = waiting.pop()
            if scope not in reached and scope in self._uses:
                reached.add(scope)
                waiting += [inner for inner in scope.inner if whole or not inner.name]
                waiting += [callee for use in self._uses[scope] for callee in _callees(use)]
        return reached

    def _uses_in(self, scope: Scope) -> Iterator[Use]:
        for call in scope.calls:
            called = self._program.meanings(call.func, scope)
            method = call.func.attr if isinstance(call.func, ast.Attribute) and not called else ""
            yield Use(call.func.end_lineno, called, method)
            for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
                if isinstance(argument, (ast.Name, ast.Attribute)) and not called & NEVER_CALLING:
                    handed = {each for each in self._program.meanings(argument, scope) if _runs(each, called)}
                    yield Use(argument.end_lineno or argument.lineno, handed, handed=True)


def _runs(handed: Meaning, receivers: set[Meaning]) -> bool:
    """Whether to hand it over is to have it called, as in `map(sorted, rows)`."""
    if isinstance(handed, Scope):  # it may be stored for later, as a timer stores it
        return handed.is_function and bool(receivers & CALLING)
    is_class = isinstance(getattr(builtins, handed.removeprefix("builtins."), None), type)
    return not (is_class and any(isinstance(each, Scope) for each in receivers))  # as in `check(x, list)`


def _names(path: str, name: str, handed: bool) -> bool:
    """What is handed over may be no function at all, as `sys.float_info.min` and the module `random`."""
    if handed and not path.startswith("builtins.") and not ("." in name or path.count(".") == 1):
        return False
    return path == name or path.endswith(f".{name}")


def _callees(use: Use) -> list[Scope]:
    own = [each for each in use.meanings if isinstance(each, Scope)]
    functions = [each for each in own if each.is_function]
    constructors = [
        inner for each in own if each.is_class for inner in each.inner if inner.name == "__init__"
    ]
    return [*functions, *constructors]


def _is_in(path: str, module: str) -> bool:
    return path == module or path.startswith(f"{module}.")


def _does_work(definition: Any, idle: set[str]) -> bool:
    """Whether it holds more than a stub does: `pass`, a constant, a message or a `raise`."""
    waiting = list(definition.body) if isinstance(getattr(definition, "body", 0), list) else [definition]
    for node in waiting:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)) or is_main_guard(node):
            waiting += node.body
        elif isinstance(node, ast.Call) and _is_idle(node, idle):
            waiting += node.args
        elif isinstance(node, WORK) or (isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)):
            return True
        elif not isinstance(node, ast.Raise):
            waiting += children(node)
    return False


def _is_idle(call: Any, idle: set[str]) -> bool:
    name = getattr(call.func, "id", "")
    return name == "print" or name in idle or (name in ("list", "dict", "set", "tuple") and not call.args)
