"""The user's cache, which saves later runs time. It may be deleted whenever no run is going.

It holds hidden answers and code that will be run, so it is used only if it is this user's alone.
Whatever goes wrong with it counts as a cache miss.
"""

import marshal
import os
import stat
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

MOST_ENTRIES = 16  # of one kind; those used least recently go first
MOST_BYTES = 8_000_000  # in one value
_CHECKSUM_BYTES = sha256().digest_size


def location() -> Path:
    """Where it would be, whether or not it can be used."""
    if chosen := os.environ.get("GRADER_CACHE"):
        return Path(chosen, "grader").absolute()
    if sys.platform == "win32":
        named, usual = os.environ.get("LOCALAPPDATA", ""), "~/AppData/Local"
    else:
        named = os.environ.get("XDG_CACHE_HOME", "")
        usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return Path(named if os.path.isabs(named) else os.path.expanduser(usual), "grader")


def entry(kind: str, key: object) -> Path:
    """The place for a file or a folder. Raises OSError if there is no private cache.

    `key` spells out all that the entry is made from.
    """
    folder = location()
    if not folder.is_absolute():
        raise FileNotFoundError("this user has no home")
    if not folder.exists():
        _make(folder)
    if not _is_private(folder.lstat()):
        raise PermissionError(f"{folder} is not private")
    (folder / kind).mkdir(exist_ok=True)
    return folder / kind / sha256(ascii((key, sys.version)).encode()).hexdigest()[:32]


def read(kind: str, key: object) -> Any:
    """The value that was last written, or None."""
    try:
        path = entry(kind, key)
        content = path.read_bytes()
    except OSError:
        return None
    checksum, data = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if checksum != sha256(path.name.encode() + data).digest():
        return None
    mark_used(path)
    return marshal.loads(data)


def write(kind: str, key: object, value: Any) -> None:
    """Store plain data: texts, numbers and bytes, and tuples, lists and dicts of them."""
    from grader.model.files import write_bytes

    data = marshal.dumps(value)
    if len(data) <= MOST_BYTES:
        with suppress(OSError):
            path = entry(kind, key)
            write_bytes(path, sha256(path.name.encode() + data).digest() + data)
            prune(path.parent)


def mark_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def prune(entries: Path) -> None:
    """Call it after adding to a kind's folder."""
    from shutil import rmtree

    with suppress(OSError):  # another run is at it too
        latest_first = sorted(entries.iterdir(), key=lambda path: path.lstat().st_mtime_ns, reverse=True)
        for path in latest_first[MOST_ENTRIES:]:
            if path.is_dir():
                rmtree(path)
            else:
                path.unlink()


def stamp(path: str | Path) -> tuple[int, ...] | None:
    """For a key: it changes when an installed file does. None if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _make(folder: Path) -> None:
    """Not in another's home, as under `sudo`, where that user could not clear it."""
    above = next((parent for parent in folder.parents if parent.exists()), folder).stat()
    if sys.platform != "win32" and above.st_uid != os.geteuid() and not above.st_mode & stat.S_ISVTX:
        raise PermissionError(f"{folder} would lie in another user's folder")
    folder.mkdir(0o700, parents=True, exist_ok=True)


def _is_private(status: os.stat_result) -> bool:
    if sys.platform == "win32":  # there the user's own folders are private from the start
        return True
    open_to_others = status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid() and not open_to_others
