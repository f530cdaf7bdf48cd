"""A student's program as nested scopes, and what each name in them stands for, across its files.

The assignment's rules are checked on this: `static_rules.py` answers from the text, and `runtime_rules.py`
adds what only a run can show. They use the built-in `_ast`, since a student's file can take the name of `ast`
or of anything that it imports.
"""

from __future__ import annotations

import _ast as ast
import builtins
import posixpath
import sys

from .notebook import parsable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import Any, TypeAlias

    # The student's own function, class or module, or else a dotted path such as "builtins.sorted".
    Meaning: TypeAlias = "Scope | str"


FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
LOOPS = {ast.For: "for", ast.AsyncFor: "for", ast.While: "while"}
MAX_ALIASES = 50  # followed in a row
DISPLAYS = {ast.List: "list", ast.ListComp: "list", ast.Dict: "dict", ast.Set: "set", ast.JoinedStr: "str"}
CONTAINERS = ("builtins.list", "builtins.dict", "builtins.set", "builtins.str")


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


class Program:
    """The graded file, and those of the student's own that it imports."""

    def __init__(self, folder: str, files: Collection[str], entry: str, is_main: bool) -> None:
        """`files` and `entry` are POSIX paths from `folder`."""
        self._folder, self._files, self._entry, self._is_main = folder, files, entry, is_main
        self._modules: dict[str, Scope | None] = {}
        self._names: dict[tuple[Scope, str], set[Meaning]] = {}
        self._depth = 0
        self._other_folders = sorted({posixpath.dirname(name) for name in files if name.endswith(".py")})
        self.scopes: list[Scope] = []
        self.entry = self._read(entry)
        for scope in self.scopes:  # which grows as the imports are followed
            for path, _ in scope.imports:
                self.imported(path, scope)
        self.imported_files = self._imported_files()

    def _imported_files(self) -> set[str]:
        """Those that Python finds with no help. Only a run shows what else the program loads."""
        files = [self._entry]
        for file in files:
            module = self._modules[file]
            for scope in module.with_inner() if module else ():
                for path, _ in scope.imports:
                    run = next(
                        filter(None, (self._files_of(path, at) for at in self._roots(path, scope))), {}
                    )
                    files += [each for each in run.values() if each not in files]
        return set(files)

    def read_the_rest(self) -> None:
        for file in self._files:
            if file.endswith(".py"):
                self._read(file)

    def _read(self, file: str) -> Scope | None:
        if file not in self._modules:
            self._modules[file] = None
            try:
                with open(self._folder + file, "rb") as stream:
                    module = read_scopes(file, parsable(stream.read()), self._is_main and file == self._entry)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                return None  # Python cannot run it either
            self._modules[file] = module
            self.scopes += module.with_inner()
        return self._modules[file]

    def imported(self, path: str, scope: Scope) -> set[Meaning]:
        """A path that does not lead into the student's files stands for itself."""
        for root in self._roots(path, scope):
            if files := self._files_of(path, root):
                return self._follow(path, files)
        if path.partition(".")[0] in sys.stdlib_module_names or path.startswith("."):
            return {path}
        # The program may put another of its folders on `sys.path`.
        elsewhere = list(filter(None, (self._files_of(path, root) for root in self._other_folders)))
        return {each for files in elsewhere for each in self._follow(path, files)} if elsewhere else {path}

    def _roots(self, path: str, scope: Scope) -> list[str]:
        if dots := len(path) - len(path.lstrip(".")):
            return [posixpath.normpath(posixpath.join(scope.file, *[".."] * dots))]
        top = path.partition(".")[0]
        if top in sys.builtin_module_names or top in sys.modules:  # no file can take its name
            return []
        return [posixpath.dirname(self._entry), *([] if top in sys.stdlib_module_names else [""])]

    def _files_of(self, path: str, root: str) -> dict[int, str]:
        """Importing a module runs the packages around it. Each is under the place of its name in `path`."""
        names, files = path.lstrip(".").split("."), {}
        for place in range(len(names)):
            stem = posixpath.normpath(posixpath.join(root, *names[: place + 1]))
            if present := [name for name in (f"{stem}/__init__.py", f"{stem}.py") if name in self._files]:
                files[place] = present[0]
        return files

    def _follow(self, path: str, files: dict[int, str]) -> set[Meaning]:
        found: set[Meaning] = set()
        for place, name in enumerate(path.lstrip(".").split(".")):
            if place in files:
                found = {module} if (module := self._read(files[place])) else set()
            else:
                found = self._attributes(found, name)
        return found

    def meanings(self, node: Any, scope: Scope) -> set[Meaning]:
        """All that an expression is known to stand for. Nothing, if that takes running it."""
        if self._depth > MAX_ALIASES:
            return set()
        self._depth += 1
        found = self._meanings(node, scope)
        self._depth -= 1
        return found

    def _meanings(self, node: Any, scope: Scope) -> set[Meaning]:
        if isinstance(node, ast.Name):
            return self.named(node.id, scope)
        if isinstance(node, ast.Attribute):
            return self._attributes(self.meanings(node.value, scope), node.attr, scope)
        if isinstance(node, ast.IfExp):
            return self.meanings(node.body, scope) | self.meanings(node.orelse, scope)
        if isinstance(node, ast.Lambda):
            return {inner for inner in scope.inner if inner.node is node}
        # An object stands for its class with brackets, which has the same methods and is not the class.
        if type(node) in DISPLAYS:
            return {f"builtins.{DISPLAYS[type(node)]}()"}
        if isinstance(node, ast.Call):
            called = self.meanings(node.func, scope)
            own: set[Meaning] = {each for each in called if isinstance(each, Scope) and each.is_class}
            return own | {f"{each}()" for each in called if each in CONTAINERS}
        return set()

    def named(self, name: str, scope: Scope) -> set[Meaning]:
        for outer in scope.outwards():
            if self._binds(outer, name, set()):
                return self._bound(outer, name)
        if hasattr(builtins, name):
            return {f"builtins.{name}"}
        return {f"{path}.{name}" for outer in scope.outwards() for path in outer.stars}

    def _binds(self, scope: Scope, name: str, asked: set[Scope]) -> bool:
        asked.add(scope)
        starred = (module for module in self._starred(scope) if module not in asked)
        return name in scope.bindings or any(self._binds(module, name, asked) for module in starred)

    def _starred(self, scope: Scope) -> list[Scope]:
        return [
            each for path in scope.stars for each in self.imported(path, scope) if isinstance(each, Scope)
        ]

    def _bound(self, scope: Scope, name: str) -> set[Meaning]:
        if (scope, name) in self._names:
            return self._names[scope, name]
        found = self._names[scope, name] = set()  # so that `a = b; b = a` ends
        for binding in scope.bindings.get(name, ()):
            if isinstance(binding, Scope):
                found.add(binding)
            elif isinstance(binding, str):
                found |= self.imported(binding, scope)
            elif binding:
                found |= self.meanings(*binding)
        if name not in scope.bindings:
            for module in self._starred(scope):
                found |= self._bound(module, name)
        return found

    def _attributes(self, owners: set[Meaning], name: str, scope: Scope | None = None) -> set[Meaning]:
        found: set[Meaning] = set()
        for owner in list(owners):
            if isinstance(owner, str):
                path = f"{owner.removesuffix('()')}.{name}"
                found |= self.imported(path, scope) if scope else {path}
            elif owner.file.endswith("__init__.py") and not owner.parent and name not in owner.bindings:
                found |= self.imported(f".{name}", owner)
            elif not owner.is_function:
                found |= self._bound(owner, name)
        return found
