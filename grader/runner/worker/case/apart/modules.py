"""What the tests get when they import or run one of the student's files: a stand-in for its module."""

from __future__ import annotations

import builtins
import runpy
import sys
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .folders import Folders
    from .tests_end import TestsEnd

LOCAL = frozenset(
    f"__{name}__" for name in "class dict name file cached loader spec package path builtins".split()
)
HOOKS = ("pytest", "load_tests")  # how the names begin that a runner looks for in a module of tests


def install_stand_ins(end: TestsEnd, folders: Folders) -> None:
    ask = end.ask

    class StandIn(ModuleType):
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
        is_reloaded = type(module) is StandIn
        theirs = ask("load", module.__name__, file, module if is_reloaded else None)
        if not is_reloaded:
            end.codec.stand_in(theirs, module)
            module.__class__ = StandIn
        copy_globals(module, vars(module))

    def get_code(original: Callable[..., Any], loader: Any, name: str) -> Any:
        """For `runpy.run_module`."""
        file = folders.name_of(loader.path)
        if file not in folders.modules:
            return original(loader, name)
        return compile(f"__loader__.run_apart(__name__, {file!r}, globals())", "<stand-in>", "exec")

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
    SourceFileLoader.run_apart = staticmethod(run)  # type: ignore[attr-defined]
    run_staffs, runpy.run_path = runpy.run_path, run_path
    sys.path_hooks.insert(0, find_in_outer_folder)
    for path in [path for path in sys.path_importer_cache if folders.name_of(path) is not None]:
        del sys.path_importer_cache[path]


def _is_free(name: str) -> bool:
    return not hasattr(builtins, name) and not name.startswith((*HOOKS, "__"))


def _wrap_method(kind: type, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(kind, name)
    setattr(kind, name, lambda *arguments: wrapper(original, *arguments))
