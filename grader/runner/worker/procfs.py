"""What Linux's /proc tells of a process. One that has just ended gives nothing, or 0."""

from __future__ import annotations

import os

# Places in what `stat` returns.
STATE, PARENT, GROUP, THREADS, STARTED, RESIDENT_PAGES = 0, 1, 2, 17, 19, 21
TICKS = slice(11, 15)  # of user and system time: its own, and that of the children that it has waited for


def stat(pid: int, thread: int | None = None) -> list[bytes]:
    return read(pid, f"task/{thread}/stat" if thread else "stat").rpartition(b")")[2].split()


def status(pid: int, name: bytes, file: str = "status") -> int:
    """The number on a line such as `VmHWM: 12 kB`."""
    for line in read(pid, file).split(b"\n"):
        if line.startswith(name + b":"):
            return int(line.split()[1])
    return 0


def proportional_bytes(pid: int) -> int:
    """Its resident memory, with each shared page divided among its users. In full, if we may not see that."""
    return (status(pid, b"Pss", "smaps_rollup") or status(pid, b"VmRSS")) * 1024


def threads(pid: int) -> list[int]:
    return list(map(int, _list(f"/proc/{pid}/task")))


def descendants(pid: int) -> list[int]:
    """Each after its parent. One that was orphaned is not found."""
    found = [pid]
    for parent in found:
        for thread in threads(parent):
            found += map(int, read(parent, f"task/{thread}/children").split())
    return found[1:]


def deleted_files(pid: int, folder: str, assumed_size: int) -> dict[int, int]:
    """The sizes, by inode, of those that it holds open or has mapped. A mapped one's cannot be asked."""
    sizes = {}
    for descriptor in _list(f"/proc/{pid}/fd"):
        try:
            file = os.stat(f"/proc/{pid}/fd/{descriptor}")
        except OSError:
            continue
        if file.st_nlink == 0:
            sizes[file.st_ino] = file.st_size
    for line in read(pid, "maps").split(b"\n"):  # a name can hold any other kind of line end
        if line.endswith(b"(deleted)") and os.fsencode(folder) in line:
            sizes.setdefault(int(line.split()[4]), assumed_size)
    return sizes


def read(pid: int, name: str) -> bytes:
    try:
        with open(f"/proc/{pid}/{name}", "rb") as file:
            return file.read()
    except OSError:
        return b""


def _list(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
