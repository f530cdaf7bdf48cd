"""Putting functions of ours in place of Python's, where a case would otherwise differ from a plain run."""

from __future__ import annotations

import builtins
import io
import os
from functools import partial, update_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

STANDARD_STREAMS = {
    path: number
    for number, name in enumerate(("stdin", "stdout", "stderr"))
    for path in (f"/dev/{name}", f"/dev/fd/{number}", f"/proc/self/fd/{number}")
}


def wrap(module: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Have `module.name(...)` call `wrapper(original, ...)`. Like a built-in, it never becomes a method."""
    original = getattr(module, name, None)
    if original is None:
        return
    replacement = update_wrapper(partial(wrapper, original), original)
    setattr(module, name, replacement)
    # `shutil` chooses its ways by looking for functions in these.
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if original in able:
            able.add(replacement)


def share_standard_streams() -> None:
    """A case's streams are files, which Linux would open anew: erasing the output, or rewinding the input."""
    wrap(io, "open", _open_file)
    wrap(os, "open", _open_descriptor)
    builtins.open = io.open


def _open_file(open_file: Any, /, file: Any, *args: Any, **options: Any) -> Any:
    number = _stream_named(file)
    if number is not None and not options.get("opener"):
        options["opener"] = lambda *_: os.dup(number)
    return open_file(file, *args, **options)


def _open_descriptor(open_descriptor: Any, /, path: Any, *args: Any, **options: Any) -> Any:
    number = _stream_named(path)
    return open_descriptor(path, *args, **options) if number is None else os.dup(number)


def _stream_named(path: object) -> int | None:
    return STANDARD_STREAMS.get(os.fsdecode(path)) if isinstance(path, (str, bytes, os.PathLike)) else None
