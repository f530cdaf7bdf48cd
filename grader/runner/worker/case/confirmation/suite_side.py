"""The tests' process: its proxies for the student's modules, and the little that it does for their code."""

from __future__ import annotations

import builtins
import io
import os
import random
import re
import runpy
import sys
import types
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from os import getcwd
from types import ModuleType

from .connection import Connection
from .handles import is_handle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .guard import Folders

# Every public attribute of these is harmless.
OPEN_TYPES = (io.IOBase, random.Random, re.Pattern, re.Match)
GENERATOR_METHODS = ("send", "throw", "close")  # its other attributes lead to a frame
PATCHED_BUILTINS = ("input", "print", "open")
UNWATCHED = ("sys", "builtins", "unittest", "pytest", "_pytest", "__main__")


class SuiteSide(Connection):
    def __init__(self, incoming: int, outgoing: int, folders: Folders) -> None:
        super().__init__(incoming, outgoing, first_key=1)
        self._folders = folders
        self.is_serving = False
        self._builtins = {name: vars(builtins)[name] for name in PATCHED_BUILTINS}
        self._imported = self._words_in_imports()
        self._watched: dict[str, tuple[list[int], list[tuple[str, str, Any]]]] = {}
        self._modules_seen = 0
        self._last_sent: dict[str, Any] = {}
        self._seeds: list[tuple[Any, ...]] = []
        seed = random.seed

        def seed_both(a: Any = None, version: int = 2) -> None:
            seed(a, version)
            self._seeds[:] = [(a, version)]

        random.seed = seed_both

    def helper(self, name: str) -> Any:
        module = sys.modules.get(name)
        return module if self._file_of(module) in self._folders.shared else None

    def updates(self) -> Any:
        """What the student's code would have found changed, had it shared this process."""
        patches = self._patches()
        now = {
            "folder": getcwd(),
            "path": tuple(sys.path),
            "argv": tuple(sys.argv),
            "depth": sys.getrecursionlimit(),
            "environment": dict(os.environ._data),  # type: ignore[attr-defined]
            "patches": [(module, name, id(value)) for module, name, value in patches],
        }
        sent = now | {"patches": tuple(patches)}
        if now["environment"] != self._last_sent.get("environment"):
            sent["environment"] = tuple(os.environ.items())
        updates = [(topic, sent[topic]) for topic in now if now[topic] != self._last_sent.get(topic)]
        self._last_sent = now | {"kept alive": patches}
        if self._seeds:
            updates.append(("seed", self._seeds.pop()))
        return tuple(updates) or None

    def apply(self, updates: Any) -> None:
        for stream, text in zip((sys.stdout, sys.stderr), updates or ("", ""), strict=True):
            if type(text) is str and text:
                stream.write(text)

    def serve(self, service: str, *arguments: Any) -> Any:
        if service == "nothing":
            return None
        if service == "read":
            is_line, size = arguments
            read = sys.stdin.readline if is_line else sys.stdin.read
            return read(size) if type(size) is int and size >= 0 else read()
        self._check(service, *arguments)
        was_serving, self.is_serving = self.is_serving, True
        try:
            return super().serve(service, *arguments)
        finally:
            self.is_serving = was_serving

    def _check(self, service: str, target: Any, name: Any = None, *_: Any) -> None:
        """The student's code may use what a test has given it, and find nothing else by way of that."""
        is_class = issubclass(type(target), type)
        if not self.codec.is_shared(target) or (is_class and not self._is_staffs(target)):
            raise TypeError("this belongs to the tests")
        if service in ("get", "set", "delete") and not (type(name) is str and self._is_open(target, name)):
            raise AttributeError("this attribute belongs to the tests")

    def _is_open(self, target: Any, name: str) -> bool:
        kind = target if issubclass(type(target), type) else type(target)
        if name.startswith("_"):
            return name == "__name__"
        if mock := next((base for base in kind.__mro__ if base.__name__ == "NonCallableMock"), None):
            return not hasattr(kind, name) and not hasattr(mock, name)  # `configure_mock` follows any path
        if kind is types.GeneratorType:
            return name in GENERATOR_METHODS
        if issubclass(kind, OPEN_TYPES):
            return True
        inherited = (base for base in kind.__mro__ if not self._is_staffs(base))
        return self._is_staffs(kind) and not any(name in vars(base) for base in inherited)

    def _is_staffs(self, kind: type) -> bool:
        """Whether the suite defines it as something other than a class of tests."""
        is_test = any(base.__name__.startswith("Test") for base in kind.__mro__)
        return not is_test and self._file_of(sys.modules.get(kind.__module__)) is not None

    def _file_of(self, module: Any) -> str | None:
        """Its name in the tests' folder, if it is from there."""
        path = object.__getattribute__(module, "__dict__").get("__file__") if module else None
        return self._folders.name_of(path) if type(path) is str else None

    def _patches(self) -> list[tuple[str, str, Any]]:
        """What the tests have put in place of a built-in, or of something that the student's code imports."""
        if len(sys.modules) != self._modules_seen:
            self._modules_seen = len(sys.modules)
            self._watched = {name: ([], []) for name in list(sys.modules) if self._is_imported(name)}
        now = vars(builtins)
        patches = [
            ("builtins", name, now[name]) for name, was in self._builtins.items() if now[name] is not was
        ]
        for module, (before, found) in self._watched.items():
            values = getattr(sys.modules.get(module), "__dict__", {})
            if (present := list(map(id, values.values()))) != before:
                before[:] = present
                found[:] = [(module, name, value) for name, value in values.items() if self._is_fake(value)]
            patches += found
        return patches

    def _is_imported(self, module: str) -> bool:
        parts = module.split(".")
        is_named = self._imported.issuperset(parts) or (module == "os.path" and "os" in self._imported)
        return is_named and parts[0] not in UNWATCHED and self._file_of(sys.modules[module]) is None

    def _is_fake(self, value: Any) -> bool:
        if is_handle(value):
            return False
        if type(value) is types.FunctionType:
            return value.__code__.co_filename.startswith(self._folders.outer)
        kind = value if issubclass(type(value), type) else type(value)
        return kind.__module__ == "unittest.mock" or self._is_staffs(kind)

    def _words_in_imports(self) -> set[str]:
        words = set()
        for name in self._folders.modules:
            with open(self._folders.outer + name, errors="replace") as source:
                words.update(re.findall(r"\w+", " ".join(line for line in source if "import " in line)))
        return words


LOCAL = frozenset(
    f"__{name}__" for name in "class dict name file cached loader spec package path builtins".split()
)
HOOKS = ("pytest", "load_tests")  # how the names begin that a runner looks for in a module of tests


def install_proxies(side: SuiteSide, folders: Folders) -> None:
    ask = side.ask

    class Proxy(ModuleType):
        def __getattribute__(self, name: str) -> Any:
            if name in LOCAL:
                return super().__getattribute__(name)
            if name == "__all__":
                return exported(self, sys._getframe(1).f_globals)
            return ask("get", self, name)

        def __setattr__(self, name: str, value: Any) -> None:
            super().__setattr__(name, value)
            if name not in LOCAL:
                ask("set", self, name, value)

        def __delattr__(self, name: str) -> None:
            vars(self).pop(name, None)
            ask("delete", self, name)

    def exported(module: ModuleType, importer: dict[str, Any]) -> list[str]:
        """`import *` must not replace what the tests rely on, such as `sorted` or `unittest`."""
        try:
            names = ask("get", module, "__all__")
        except AttributeError:
            names = [name for name in ask("names", module) if not name.startswith("_")]
        return [name for name in names if type(name) is str and name not in importer and _is_free(name)]

    def copy_globals(module: Any, namespace: dict[str, Any]) -> dict[str, Any]:
        """For whatever reads the namespace itself, as doctest does."""
        found = ask("globals", module)
        namespace.update((name, value) for name, value in found if type(name) is str and _is_free(name))
        return namespace

    def run(name: str, file: str, namespace: dict[str, Any]) -> dict[str, Any]:
        return copy_globals(ask("load", name, file, None), namespace)

    def exec_module(original: Callable[..., None], loader: Any, module: ModuleType) -> None:
        file = folders.name_of(loader.path)
        if file not in folders.modules:
            return original(loader, module)
        is_reloaded = type(module) is Proxy
        theirs = ask("load", module.__name__, file, module if is_reloaded else None)
        if not is_reloaded:
            side.codec.substitute(theirs, module)
            module.__class__ = Proxy
        copy_globals(module, vars(module))

    def get_code(original: Callable[..., Any], loader: Any, name: str) -> Any:
        """For `runpy.run_module`."""
        file = folders.name_of(loader.path)
        if file not in folders.modules:
            return original(loader, name)
        return compile(f"__loader__.run_remotely(__name__, {file!r}, globals())", "<proxy>", "exec")

    def run_path(path_name: Any, init_globals: Any = None, run_name: str | None = None) -> dict[str, Any]:
        file = folders.name_of(path_name)
        if file is None or file not in folders.modules:
            return run_staffs(folders.outward(path_name), init_globals, run_name)
        return run(run_name or "<run_path>", file, dict(init_globals or {}))

    def find_in_outer_folder(path: str) -> FileFinder:
        """The student's process could put any module into the inner one."""
        if not folders.is_inner(path):
            raise ImportError
        return FileFinder(folders.outward(path), (SourceFileLoader, SOURCE_SUFFIXES))

    _wrap_method(SourceFileLoader, "exec_module", exec_module)
    _wrap_method(SourceFileLoader, "get_code", get_code)
    SourceFileLoader.run_remotely = staticmethod(run)  # type: ignore[attr-defined]
    run_staffs, runpy.run_path = runpy.run_path, run_path
    sys.path_hooks.insert(0, find_in_outer_folder)
    for path in [path for path in sys.path_importer_cache if folders.name_of(path) is not None]:
        del sys.path_importer_cache[path]


def _is_free(name: str) -> bool:
    return not hasattr(builtins, name) and not name.startswith((*HOOKS, "__"))


def _wrap_method(kind: type, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(kind, name)
    setattr(kind, name, lambda *arguments: wrapper(original, *arguments))
