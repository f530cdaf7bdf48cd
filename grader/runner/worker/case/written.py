"""The files that a step was to write. The case's own process reads them, so it gains no reach by a link."""

from __future__ import annotations

import os

MAX_BYTES = 3_000_000  # for all the files of a step


def read_written(folder: str, names: list[str]) -> dict[str, str | None]:
    """Each file that exists, in hexadecimal, or None if it is too large."""
    found: dict[str, str | None] = {}
    room = MAX_BYTES
    for name in names:
        path = os.path.join(folder, name)
        if not os.path.isfile(path):
            continue
        try:
            descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        except OSError:
            continue
        content = os.read(descriptor, room + 1)
        os.close(descriptor)
        if len(content) > room:
            found[name] = None
        else:
            found[name] = content.hex()
            room -= len(content)
    return found
