"""Importing an author's file as it is now.

Python trusts bytecode and loaded modules, even after an edit that kept the file's size and time.
Here both are held to the file's content.
"""

import hashlib
import importlib.util
import os
import sys
import threading
import zlib
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

from grader.model.errors import GraderError

_NOT_THE_AUTHORS = (Path(os.__file__).parent, Path(__file__).parents[2])

_lock = threading.RLock()
_loaded: dict[str, tuple[str, int | None]] = {}  # by module name: its file, and that file's checksum
_folders: set[Path] = set()  # of the files that were asked for
_importing: list[int] = []  # the thread of each import that is under way


def import_file(path: Path) -> ModuleType:
    """Import under a name of its own, since every assignment's package may be called `toolkit`."""
    path = path.absolute()
    name = "_grader_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
    with _lock:
        if not _importing and any(_checksum(file) != checksum for file, checksum in _loaded.values()):
            _forget_all()
        return sys.modules.get(name) or _import(name, path)


def _import(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path, loader=_Loader(name, str(path)))
    if spec is None or spec.loader is None or path.suffix != ".py" or not path.is_file():
        raise GraderError(f"{path} is not a Python file.")
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder)
    _folders.add(path.parent)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    _importing.append(threading.get_ident())
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    finally:
        _importing.pop()
    return module


def _forget_all() -> None:
    """Any of them may hold something that it took from the one that changed."""
    for name in _loaded:
        sys.modules.pop(name, None)
    _loaded.clear()
    importlib.invalidate_caches()


def _checksum(file: str) -> int | None:
    try:
        with open(file, "rb") as stream:
            return zlib.crc32(stream.read())
    except OSError:
        return None


class _Loader(SourceFileLoader):
    def path_stats(self, path: str) -> Mapping[str, int]:
        """Bytecode is used if it bears the source's time, so the checksum stands in for that."""
        checksum = _checksum(path)
        _loaded[self.name] = path, checksum
        return {"mtime": checksum or 0, "size": os.path.getsize(path)}


class _Finder:
    """Gives `_Loader` the modules that an author's file imports in turn, but not those that are installed."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and _is_the_authors(Path(spec.loader.path)):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def _is_the_authors(file: Path) -> bool:
    if {"site-packages", "dist-packages"} & set(file.parts) or any(
        map(file.is_relative_to, _NOT_THE_AUTHORS)
    ):
        return False
    return threading.get_ident() in _importing or not _folders.isdisjoint(file.parents)
