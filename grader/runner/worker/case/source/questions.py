"""Where a program has the import, call, loop or recursion that a rule asks about.

A place is `sure` unless it takes running the program to tell, as with a method of an unknown object.
"""

from __future__ import annotations

import _ast as ast
import builtins

from .program import Program
from .scopes import Scope, children, is_main_guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from .program import Meaning

    Place = tuple[str, int, bool]  # a file, a line, and whether it is sure

MAX_PLACES = 10  # for one question
# These are given a function or a class without calling it.
ONLY_LOOKING = {f"builtins.{name}" for name in "isinstance issubclass print help type hasattr super".split()}
CALLING = {f"builtins.{name}" for name in "map filter sorted min max".split()}  # these call it at once
OPERATIONS = (ast.Call, ast.BinOp, ast.BoolOp, ast.Compare, ast.Subscript, ast.AugAssign)
WORK = (*OPERATIONS, ast.If, ast.IfExp, ast.For, ast.While, ast.comprehension)


class Use:
    """A function that is called, or handed to another that will call it."""

    def __init__(self, line: int, method: str, sure: set[Meaning], possible: set[Scope]) -> None:
        self.line = line
        self.sure = sure
        self.method = method  # if it is a method of an unknown object
        self.possible = possible  # the student's own functions that it may be


class Inspector:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._methods: dict[str, set[Scope]] = {}
        for scope in program.scopes:
            if scope.parent and scope.parent.is_class:
                self._methods.setdefault(scope.name, set()).add(scope)
        self._uses = {scope: list(self._uses_in(scope)) for scope in list(program.scopes)}

    def answer(self, kind: str, name: str, within: list[str], defines: list[str]) -> dict[str, Any]:
        """`within` and `defines` each hold the accepted names of one function, or none."""
        roots = self._defined(within)
        main = roots or self._defined(defines) or self._program.scopes
        places = sorted(set(self._places(kind, name, roots if within else self._program.scopes)))
        places.sort(key=lambda place: not place[2])
        first = main[0] if main else None
        return {
            "places": places[:MAX_PLACES],
            "defined": bool(roots) or not within,
            "empty": self._is_empty(main),
            "home": first and (first.file, getattr(first.node, "lineno", 1), True),
        }

    def _defined(self, names: list[str]) -> list[Scope]:
        """The first of these that exists, as a name of the graded module or else as a method."""
        if self._program.entry is None:
            return []
        for name in names:
            expression: Any = compile(name, "<rule>", "eval", ast.PyCF_ONLY_AST)
            found = self._program.meanings(expression.body, self._program.entry)
            scopes = {each for each in found if isinstance(each, Scope)}
            scopes = scopes or {each for each in self._uses if each.name == name}
            if scopes:
                return sorted(scopes, key=lambda scope: (scope.file, getattr(scope.node, "lineno", 1)))
        return []

    def _is_empty(self, scopes: list[Scope]) -> bool:
        """To call a function of one's own is no work, unless that one does some."""
        own = {scope.name for scope in self._uses if scope.name}
        return not any(_does_work(scope.node, own) for scope in self._reached(scopes, sure=False))

    def _places(self, kind: str, name: str, roots: list[Scope]) -> Iterator[Place]:
        surely = self._reached(roots, sure=True)
        for scope in self._reached(roots, sure=False):
            if kind == "imports":
                found = self._imports(scope, name, with_uses=roots is not self._program.scopes)
            elif kind == "calls":
                found = self._calls(scope, name)
            elif kind == "loops":
                found = ((line, True) for loop, line in scope.loops if name in ("", loop))
            else:
                found = self._recursion(scope)
            yield from ((scope.file, line, sure and scope in surely) for line, sure in found)

    def _imports(self, scope: Scope, name: str, with_uses: bool) -> Iterator[tuple[int, bool]]:
        """A rule on one function also covers its uses of a module that is imported outside it."""
        for use in self._uses[scope] if with_uses else ():
            if any(isinstance(each, str) and _is_in(each, name) for each in use.sure):
                yield use.line, True
        for path, line in scope.imports:
            if _is_in(path, name):
                yield line, path in self._program.imported(path, scope)  # and not the student's own

    def _calls(self, scope: Scope, name: str) -> Iterator[tuple[int, bool]]:
        owner, _, last = name.rpartition(".")
        for use in self._uses[scope]:
            paths = [each for each in use.sure if isinstance(each, str)]
            own = [each for each in use.sure | use.possible if isinstance(each, Scope)]
            if any(path == name or path.endswith(f".{name}") for path in paths):
                yield use.line, True
            elif use.method == last and (not owner or hasattr(getattr(builtins, owner, None), last)):
                yield use.line, not use.possible
            elif any(each.name == name for each in own) and not hasattr(builtins, name):
                yield use.line, False  # a rule can ask for the student's own function, but never bans it

    def _recursion(self, scope: Scope) -> Iterator[tuple[int, bool]]:
        """The calls that can lead back to the function that makes them."""
        function = next((each for each in scope.outwards() if each.is_function), None)
        for use in self._uses[scope] if function else ():
            for sure in (True, False):
                if function in self._reached(_callees(use, sure), sure, whole=False):
                    yield use.line, sure
                    break

    def _reached(self, roots: Iterable[Scope], sure: bool, whole: bool = True) -> set[Scope]:
        """With all that they call. With `whole`, also all that is defined in those, called or not."""
        reached, waiting = set(), list(roots)
        while waiting:
            scope = waiting.pop()
            if scope not in reached and scope in self._uses:
                reached.add(scope)
                waiting += [inner for inner in scope.inner if whole or not inner.name]
                waiting += [callee for use in self._uses[scope] for callee in _callees(use, sure)]
        return reached

    def _uses_in(self, scope: Scope) -> Iterator[Use]:
        for call in scope.calls:
            called = self._program.meanings(call.func, scope)
            method = call.func.attr if isinstance(call.func, ast.Attribute) and not called else ""
            possible = self._methods.get(method, set()) if method else set()
            if method and _is_super(call.func.value):
                possible = possible - set(scope.outwards())
            yield Use(call.func.end_lineno, method, called, possible)
            if not called & ONLY_LOOKING:
                for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
                    handed = self._handed(argument, scope)
                    # The student's function may be kept for later, as a timer keeps it.
                    kept = set() if called & CALLING else {each for each in handed if isinstance(each, Scope)}
                    if handed:
                        yield Use(argument.end_lineno, "", handed - kept, kept)

    def _handed(self, argument: Any, scope: Scope) -> set[Meaning]:
        """As in `map(sorted, rows)`. A name for an object of the student's class is no call of that class."""
        if not isinstance(argument, (ast.Name, ast.Attribute)):
            return set()
        found = self._program.meanings(argument, scope)
        return {each for each in found if isinstance(each, str) or each.is_function}


def _callees(use: Use, sure: bool) -> list[Scope]:
    own = [each for each in use.sure if isinstance(each, Scope)]
    functions = [each for each in own if each.is_function]
    constructors = [
        inner for each in own if each.is_class for inner in each.inner if inner.name == "__init__"
    ]
    return [*functions, *constructors, *(() if sure else use.possible)]


def _is_in(path: str, module: str) -> bool:
    return path == module or path.startswith(f"{module}.")


def _is_super(node: Any) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "super"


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
