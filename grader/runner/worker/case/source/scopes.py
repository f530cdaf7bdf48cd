"""One file as nested scopes: the names that each binds, and the imports, calls and loops that it holds."""

from __future__ import annotations

import _ast as ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
LOOPS = {ast.For: "for", ast.AsyncFor: "for", ast.While: "while"}


class Scope:
    """A module, a class, a function or a comprehension."""

    def __init__(self, file: str, node: Any, parent: Scope | None) -> None:
        self.file, self.node, self.parent = file, node, parent
        self.name: str = getattr(node, "name", "")
        self.inner: list[Scope] = []
        # A name is bound to a Scope, a dotted path that is imported, an expression with its scope, or None.
        self.bindings: dict[str, list[Any]] = {}
        self.elsewhere: set[str] = set()  # names that it declares global or nonlocal
        self.stars: list[str] = []  # the modules of `from ... import *`
        self.imports: list[tuple[str, int]] = []  # each dotted path, with its line
        self.calls: list[Any] = []
        self.attributes: set[str] = set()  # those that it assigns to, of any object
        self.loops: list[tuple[str, int]] = []  # each kind, with its line
        if parent:
            parent.inner.append(self)

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, FUNCTIONS)

    @property
    def start(self) -> tuple[str, int, str]:
        """The file, first line and name that its code has when it runs."""
        if self.parent is None:
            return self.file, 1, "<module>"
        first = min(node.lineno for node in (self.node, *getattr(self.node, "decorator_list", ())))
        return self.file, first, self.name or "<lambda>"

    def bind(self, name: str, meaning: object) -> None:
        self.bindings.setdefault(name, []).append(meaning)

    def outwards(self) -> Iterator[Scope]:
        """Where Python looks for a name: a class's body is not seen from inside its methods."""
        scope: Scope | None = self
        while scope:
            if scope is self or not scope.is_class:
                yield scope
            scope = scope.parent

    def with_inner(self) -> list[Scope]:
        scopes = [self]
        for scope in scopes:
            scopes += scope.inner
        return scopes


def read_scopes(file: str, source: bytes, is_main: bool) -> Scope:
    """Unless it is the main program, the block under `if __name__ == "__main__":` is no part of it."""
    module = Scope(file, compile(source, file, "exec", ast.PyCF_ONLY_AST, dont_inherit=True), None)
    # A list and not recursion, since a long chain of operators is a deep tree.
    waiting = [(node, module) for node in module.node.body]
    for node, scope in waiting:
        if is_main_guard(node) and not is_main:
            waiting += [(each, scope) for each in node.orelse]
        else:
            waiting += _visit(node, scope)
    for scope in module.with_inner():
        for name in scope.elsewhere & scope.bindings.keys():
            meanings = scope.bindings.pop(name)
            home = next((each for each in scope.outwards() if name in each.bindings), module)
            home.bindings.setdefault(name, []).extend(meanings)
    return module


def _visit(node: Any, scope: Scope) -> list[tuple[Any, Scope]]:
    """Note what the node binds and does. Returns the nodes to visit next, each with its scope."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return _definition(node, scope)
    if isinstance(node, COMPREHENSIONS):
        scope.loops.append(("comprehension", node.lineno))
        inner, first = Scope(scope.file, node, scope), node.generators[0]
        rest = [child for child in (*children(node), *children(first)) if child not in (first, first.iter)]
        return [(first.iter, scope), *((child, inner) for child in rest)]
    if isinstance(node, (ast.Assign, ast.AnnAssign, ast.NamedExpr)) and node.value:
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            _assign(target, node.value, scope)
    elif isinstance(node, (ast.Import, ast.ImportFrom)):
        _import(node, scope)
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        scope.bind(node.id, None)
    elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        scope.attributes.add(node.attr)
    elif isinstance(node, (ast.ExceptHandler, ast.MatchAs, ast.MatchStar)) and node.name:
        scope.bind(node.name, None)
    elif isinstance(node, (ast.Global, ast.Nonlocal)):
        scope.elsewhere.update(node.names)
    elif isinstance(node, ast.Call):
        scope.calls.append(node)
    elif type(node) in LOOPS:
        scope.loops.append((LOOPS[type(node)], node.lineno))
    return [(child, scope) for child in children(node)]


def _definition(node: Any, scope: Scope) -> list[tuple[Any, Scope]]:
    inner = Scope(scope.file, node, scope)
    if inner.name:
        scope.bind(inner.name, inner)
    if inner.is_function:
        _parameters(node.args, inner, scope)
    for decorator in getattr(node, "decorator_list", ()):
        if not isinstance(decorator, ast.Call):  # `@cache` calls it too
            scope.calls.append(ast.Call(decorator, [], []))
    body = node.body if isinstance(node.body, list) else [node.body]
    own = set(body)
    return [(child, inner if child in own else scope) for child in children(node)]


def _parameters(arguments: Any, function: Scope, outer: Scope) -> None:
    positional = [*arguments.posonlyargs, *arguments.args]
    for parameter in filter(None, [*positional, *arguments.kwonlyargs, arguments.vararg, arguments.kwarg]):
        function.bind(parameter.arg, None)
    defaults = [
        *zip(reversed(positional), reversed(arguments.defaults), strict=False),
        *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    ]
    for parameter, default in defaults:
        if default:
            function.bind(parameter.arg, (default, outer))
    if outer.is_class and positional and positional[0].arg in ("self", "cls"):
        function.bind(positional[0].arg, outer)  # an object has the methods of its class


def _assign(target: Any, value: Any, scope: Scope) -> None:
    if isinstance(target, ast.Name):
        scope.bind(target.id, (value, scope))
    elif isinstance(target, (ast.Tuple, ast.List)) and isinstance(value, (ast.Tuple, ast.List)):
        for one, other in zip(target.elts, value.elts, strict=False):
            _assign(one, other, scope)


def _import(node: Any, scope: Scope) -> None:
    """A relative path keeps its leading dots."""
    for alias in node.names:
        if isinstance(node, ast.Import):
            path, top = alias.name, alias.name.partition(".")[0]
            scope.bind(alias.asname or top, path if alias.asname else top)
        elif alias.name == "*":
            path = "." * node.level + (node.module or "")
            scope.stars.append(path)
        else:
            path = "." * node.level + ".".join(filter(None, [node.module, alias.name]))
            scope.bind(alias.asname or alias.name, path)
        scope.imports.append((path, node.lineno))


def is_main_guard(node: Any) -> bool:
    if not (isinstance(node, ast.If) and isinstance(node.test, ast.Compare)):
        return False
    sides = [node.test.left, *node.test.comparators]
    words = {getattr(side, "id", None) or getattr(side, "value", None) for side in sides}
    return words == {"__name__", "__main__"} and isinstance(node.test.ops[0], ast.Eq)


def children(node: Any) -> Iterator[Any]:
    for field in node._fields:
        value = getattr(node, field, None)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield child
