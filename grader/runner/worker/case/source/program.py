"""The graded file and those of the student's own that it imports, and what each name in them stands for."""

from __future__ import annotations

import _ast as ast
import builtins
import posixpath

from .scopes import Scope, read_scopes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import Any

    # The student's own function, class or module, or else a dotted path such as "builtins.sorted".
    Meaning = Scope | str

MAX_ALIASES = 50  # followed in a row
IMPORTERS = ("builtins.__import__", "importlib.import_module")
DISPLAYS = {ast.List: "list", ast.ListComp: "list", ast.Dict: "dict", ast.Set: "set", ast.JoinedStr: "str"}
CONTAINERS = ("builtins.list", "builtins.dict", "builtins.set", "builtins.str")


class Program:
    def __init__(self, folder: str, files: Collection[str], entry: str, is_main: bool) -> None:
        """`files` and `entry` are POSIX paths from `folder`."""
        self._folder, self._files, self._entry, self._is_main = folder, files, entry, is_main
        self._modules: dict[str, Scope | None] = {}
        self._names: dict[tuple[Scope, str], set[Meaning]] = {}
        self._depth = 0
        self.scopes: list[Scope] = []
        self.entry = self._read(entry)
        for scope in self.scopes:  # which grows as the imports are followed
            scope.imports += self._imported_by_calls(scope)
            for path, _ in scope.imports:
                self.imported(path, scope)

    def _read(self, file: str) -> Scope | None:
        if file not in self._modules:
            self._modules[file] = None
            try:
                with open(self._folder + file, "rb") as stream:
                    module = read_scopes(file, stream.read(), self._is_main and file == self._entry)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                return None  # Python cannot run it either
            self._modules[file] = module
            self.scopes += module.with_inner()
        return self._modules[file]

    def _imported_by_calls(self, scope: Scope) -> Iterator[tuple[str, int]]:
        for call in scope.calls:
            name = getattr(call.args[0], "value", None) if call.args else None
            if isinstance(name, str) and self.meanings(call.func, scope).intersection(IMPORTERS):
                yield name, call.lineno

    def imported(self, path: str, scope: Scope) -> set[Meaning]:
        """A path that does not lead into the student's files stands for itself."""
        names = path.lstrip(".").split(".")
        if dots := len(path) - len(path.lstrip(".")):
            roots = [posixpath.normpath(posixpath.join(scope.file, *[".."] * dots))]
        else:
            roots = [posixpath.dirname(self._entry), ""]
        for root in roots:
            found: set[Meaning] | None = None
            for count in range(1, len(names) + 1):  # importing a module runs the packages around it
                stem = posixpath.normpath(posixpath.join(root, *names[:count]))
                files = [name for name in (f"{stem}/__init__.py", f"{stem}.py") if name in self._files]
                if files and (module := self._read(files[0])):
                    found = {module}
                elif files:
                    found = set()
                elif found is not None:
                    found = self._attributes(found, names[count - 1])
            if found is not None:
                return found
        return {path}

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
