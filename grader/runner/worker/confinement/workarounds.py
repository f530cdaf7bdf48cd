"""Replacements for ordinary calls that confinement could not allow without allowing much more."""

from __future__ import annotations

import builtins
import ctypes
import errno
import io
import mmap
import os
from functools import partial

from ..wrappers import share_standard_streams, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOVES_SINCE, TRUNCATION_SINCE = 2, 3  # versions of Landlock


def is_inside(work: str, path: Any) -> bool:
    place = os.readlink(f"/proc/self/fd/{path}") if isinstance(path, int) else os.fsdecode(path)
    return (os.path.abspath(place) + os.sep).startswith(work)


def install(work: str, landlock_version: int) -> None:
    for name in ("chmod", "fchmod", "utime"):
        wrap(os, name, partial(_skip_inside, work))
    wrap(io, "open", _open_own_maps)
    builtins.open = io.open
    share_standard_streams()
    if landlock_version < MOVES_SINCE:
        for name in ("rename", "replace"):
            wrap(os, name, partial(_move_by_copying, work))
    if landlock_version < TRUNCATION_SINCE:
        wrap(os, "truncate", _truncate_by_opening)


def keep_mappings_private() -> None:
    """Seccomp refuses shared anonymous memory. Where no fork could share it, private memory will do."""

    class Mapping(mmap.mmap):
        def __new__(cls, fileno: int, length: int, *args: Any, **options: Any) -> Any:
            if fileno == -1:
                if options.get("access") in (mmap.ACCESS_READ, mmap.ACCESS_WRITE):
                    options["access"] = mmap.ACCESS_COPY
                elif "access" not in options:
                    flags = args[0] if args else options.pop("flags", 0)
                    args = (flags & ~mmap.MAP_SHARED | mmap.MAP_PRIVATE, *args[1:])
            return super().__new__(cls, fileno, length, *args, **options)

    Mapping.__module__, Mapping.__name__, Mapping.__qualname__ = "mmap", "mmap", "mmap"
    mmap.mmap = Mapping  # type: ignore[misc]


def _skip_inside(work: str, change: Any, /, path: Any, *args: Any, **options: Any) -> None:
    """Seccomp cannot see paths, so it refuses every change of mode or time. `shutil.copy` must still work."""
    try:
        change(path, *args, **options)
    except PermissionError:
        if not is_inside(work, path):
            raise
        os.stat(path)  # a missing file is still an error


def _move_by_copying(work: str, move: Any, /, src: Any, dst: Any, **options: Any) -> None:
    """The first Landlock refuses every move from one folder to another."""
    try:
        move(src, dst, **options)
        return
    except OSError as error:
        if error.errno != errno.EXDEV or options or not (is_inside(work, src) and is_inside(work, dst)):
            raise
    import shutil

    # A copy beside the target, and then a true rename, keep the rules on what may be replaced.
    draft = os.path.join(os.path.dirname(os.fsdecode(dst)), os.urandom(8).hex())
    copy, delete = (shutil.copytree, shutil.rmtree) if os.path.isdir(src) else (shutil.copyfile, os.unlink)
    copy(os.fsdecode(src), draft)
    try:
        move(draft, dst)
    except OSError as error:
        delete(draft)
        raise OSError(error.errno, error.strerror, os.fspath(src), None, os.fspath(dst)) from None
    delete(src)


def _truncate_by_opening(truncate: Any, /, path: Any, length: int) -> None:
    """Seccomp refuses truncation by name where Landlock cannot check it. Landlock does check opening."""
    if isinstance(path, int):
        truncate(path, length)
        return
    with open(path, "r+b") as file:
        file.truncate(length)


class _LinkMap(ctypes.Structure):
    """The public start of the dynamic linker's `link_map`."""

    _fields_ = (
        ("address", ctypes.c_size_t),
        ("path", ctypes.c_char_p),
        ("dynamic_section", ctypes.c_void_p),
        ("following", ctypes.c_void_p),
    )


def _open_own_maps(open_file: Any, /, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
    """scikit-learn reads `/proc/self/maps` to find its loaded libraries, so a case gets a list of those."""
    try:
        return open_file(file, mode, *args, **options)
    except PermissionError as error:
        if error.filename != "/proc/self/maps" or mode not in ("r", "rt", "rb"):
            raise
    lines = []
    following = ctypes.CDLL(None)._handle  # the program's own handle is the head of the list
    while following:
        library = _LinkMap.from_address(following)
        if library.path and library.path.startswith(b"/"):
            lines.append(b"0-0 r-xp 00000000 00:00 0 " + library.path + b"\n")
        following = library.following
    listing = b"".join(lines)
    return io.BytesIO(listing) if mode == "rb" else io.StringIO(os.fsdecode(listing))
