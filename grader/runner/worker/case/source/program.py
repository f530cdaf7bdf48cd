"""The graded file and those of the student's own that it imports, and what each name in them stands for."""

from __future__ import annotations

import _ast as ast
import builtins
import posixpath
import sys

from .scopes import Scope, read_scopes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    # The student's own function, class or module, or else a dotted path such as "builtins.sorted".
    Meaning = Scope | str

MAX_ALIASES = 50  # followed in a row
DISPLAYS = {ast.List: "list", ast.ListComp: "list", ast.Dict: "dict", ast.Set: "set", ast.JoinedStr: "str"}
CONTAINERS = ("builtins.list", "builtins.dict", "builtins.set", "builtins.str")


class Program:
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
                    module = read_scopes(file, stream.read(), self._is_main and file == self._entry)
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
