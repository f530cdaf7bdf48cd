"""Keeping the student's code, and the student's changes to staff's files, out of the tests' process.

The tests stay in the outer folder, which the student's process can neither read nor change. That process gets
an inner one, with its own files and a copy of staff's data and helpers. It is the working directory of both,
so each finds the files that the other writes.

A test that needs what is refused here fails with the reference too, and so is listed as one that cannot be
confirmed.
"""

from __future__ import annotations

import builtins
import io
import os
import sys
from importlib.machinery import PathFinder
from os import lstat

from ...scratch import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any

INNER = ".student"


class Folders:
    """A folder's path ends in a separator. A file's *name* is its path from either folder."""

    def __init__(
        self, folder: str, own: Collection[str], tests: Collection[str], asked: Collection[str]
    ) -> None:
        """These name the student's files, those that hold tests, and those that the student was asked for."""
        self.outer, self.inner = folder, os.path.join(folder, INNER, "")
        present = list(walk(folder))
        self.staffs = {each.path[len(folder) :] for each in present if each.is_file()}.difference(own)
        self.shared = {name for name in self.staffs.difference(tests) if not name.endswith("conftest.py")}
        # The tests can import a proxy for each of these, and for none in mistake for a library.
        self.modules = {
            name
            for name in own
            if name.endswith(".py") and (name in asked or not self._hides_a_library(name, own))
        }
        for each in (folder, *(each.path for each in present if each.is_dir())):
            os.makedirs(self.inward(each), exist_ok=True)
        for name in (*self.shared, *own):
            with open(folder + name, "rb") as source, open(self.inner + name, "wb") as copy:
                copy.write(source.read())
        for name in set(own) - self.modules:
            os.remove(folder + name)

    def name_of(self, path: str) -> str | None:
        place = os.path.abspath(path) + os.sep
        folder = next((each for each in (self.inner, self.outer) if place.startswith(each)), None)
        return None if folder is None else place[len(folder) : -1]

    def inward(self, path: str) -> str:
        name = self.name_of(path)
        return path if name is None else os.path.normpath(self.inner + name)

    def outward(self, path: str) -> str:
        name = self.name_of(path)
        return path if name is None else os.path.normpath(self.outer + name)

    def is_inner(self, path: str) -> bool:
        return (os.path.abspath(path) + os.sep).startswith(self.inner)

    def _hides_a_library(self, name: str, own: Collection[str]) -> bool:
        *folders, module = name.removesuffix(".py").removesuffix("/__init__").split("/")
        if folders and "/".join((*folders, "__init__.py")) in own:
            return self._hides_a_library("/".join(folders), own)
        elsewhere = [path for path in sys.path if self.name_of(path) is None]
        return module in sys.stdlib_module_names or PathFinder.find_spec(module, elsewhere) is not None


# These would run the student's code or data with this process's rights.
REFUSED = frozenset("os.system os.exec os.posix_spawn os.fork os.forkpty pickle.find_class".split())
CHANGES = frozenset("os.remove os.rename os.rmdir os.mkdir os.link os.truncate".split())


def read_originals(folders: Folders) -> None:
    """The tests read staff's own copy of a file, and not the one that the student's process has."""
    open_any = io.open

    def open_original(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if _is_path(file) and not set(mode) & set("wax+") and _name(folders, file) in folders.staffs:
            file = folders.outward(os.fsdecode(file))
        return open_any(file, mode, *args, **options)

    builtins.open = io.open = open_original


def confine_children(folders: Folders, isolate: Callable[[], None]) -> None:
    """A program that a test starts is the student's, so it is confined as their process is."""
    import subprocess  # only now that confinement has wrapped what it calls

    start = subprocess.Popen.__init__

    def inward(argument: Any) -> Any:
        is_absolute = _is_path(argument) and os.path.isabs(argument)
        return folders.inward(os.fsdecode(argument)) if is_absolute else argument

    def start_confined(self: Any, args: Any, *others: Any, **options: Any) -> None:
        options |= {"preexec_fn": isolate, "close_fds": True, "cwd": inward(options.get("cwd"))}
        start(self, list(map(inward, args)) if isinstance(args, (list, tuple)) else args, *others, **options)

    subprocess.Popen.__init__ = start_confined  # type: ignore[method-assign]


def install_audit_hook(folders: Folders, is_serving: Callable[[], bool]) -> None:
    scratch = os.path.dirname(folders.outer.rstrip(os.sep)) + os.sep

    def is_private(path: Any, is_read: bool) -> bool:
        """To the student's code, which may hold a mock that wraps `open`."""
        if type(path) not in (str, bytes):
            return True
        place = os.path.realpath(os.fsdecode(path))
        is_open = folders.is_inner(place) or (is_read and folders.name_of(place) in folders.shared)
        return place.startswith("/proc/") or (place.startswith(scratch) and not is_open)

    def is_refused(event: str, arguments: tuple[Any, ...]) -> bool:
        if event == "exec":
            file, caller = arguments[0].co_filename, sys._getframe(2).f_code.co_filename
            is_students = folders.name_of(file) in folders.modules or folders.is_inner(file)
            # Text that a test runs itself may be the student's source, or what they printed.
            return (is_students and not file.startswith("<")) or caller.startswith(folders.outer)
        if event == "open":
            path, _, flags = arguments
            is_read = flags & os.O_ACCMODE == os.O_RDONLY
            if is_serving() and is_private(path, is_read):
                return True
            is_copy = _is_path(path) and folders.is_inner(os.fsdecode(path))
            return is_read and is_copy and _name(folders, path) in folders.staffs
        if event in ("os.listdir", "os.scandir") and not isinstance(arguments[0], int):
            return _has_lost_files(folders, os.fsdecode(arguments[0] or "."))
        if event in CHANGES and is_serving():
            return any(_is_path(each) and is_private(each, False) for each in arguments)
        return event in REFUSED

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in watched and is_refused(event, arguments):
            raise PermissionError(f"{event} is refused while the student's code is in another process")

    watched = {"exec", "open", "os.listdir", "os.scandir", *CHANGES, *REFUSED}
    sys.addaudithook(audit)


def _has_lost_files(folders: Folders, folder: str) -> bool:
    """A test that goes through a folder of examples would pass if it were empty."""
    if not folders.is_inner(folder):
        return False
    name = folders.name_of(folder)
    try:
        for each in folders.shared:
            if not name or each.startswith(f"{name}/"):
                lstat(folders.inner + each)
    except OSError:
        return True
    return False


def _is_path(value: object) -> bool:
    return issubclass(type(value), (str, bytes, os.PathLike))


def _name(folders: Folders, path: Any) -> str | None:
    return folders.name_of(os.fsdecode(path))
