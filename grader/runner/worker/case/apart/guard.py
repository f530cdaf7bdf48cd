"""Keeping the student's code, and the student's changes to staff's files, out of the tests' process.

A test that needs what is refused here fails with the reference too, and so is listed as one that cannot be
confirmed.
"""

from __future__ import annotations

import builtins
import io
import os
import sys
from os import lstat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .folders import Folders
    from .tests_end import TestsEnd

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

    builtins.open = io.open = open_original  # type: ignore[assignment]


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

    subprocess.Popen.__init__ = start_confined  # type: ignore[method-assign, assignment]


def refuse_the_rest(end: TestsEnd, folders: Folders) -> None:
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
            if end.is_serving and is_private(path, is_read):
                return True
            is_copy = _is_path(path) and folders.is_inner(os.fsdecode(path))
            return is_read and is_copy and _name(folders, path) in folders.staffs
        if event in ("os.listdir", "os.scandir") and not isinstance(arguments[0], int):
            return _has_lost_files(folders, os.fsdecode(arguments[0] or "."))
        if event in CHANGES and end.is_serving:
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
