"""Holding a running case to its limits, from outside.

A case is charged for the time that it computes and the time that it sleeps or blocks, never for the time
that it waits for a core. Without Linux's /proc there is only the clock, and the launcher measures memory.
"""

from __future__ import annotations

import errno
import os
from time import monotonic

from .. import HAS_PROC
from ..scratch import walk
from .reply import printed_too_much

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..scratch import Scratch

    Stop = tuple[str, str]  # an end, and the sentence that explains it

MAX_THREADS = 256
MAX_FILES = 2000
MB = 1 << 20
COUNTED_STREAMS = ("request", "stdin", "stderr", "reply", "notes", "refusals")  # stdout has its own limit
STATE, USER_TICKS, SYSTEM_TICKS, THREADS, RESIDENT_PAGES = 0, 11, 12, 17, 21  # in /proc/PID/stat


def next_look() -> float:
    """About 20 ms, at random, so that no program can be busy just when it is looked at."""
    return 0.005 + os.urandom(1)[0] / 256 * 0.03


class Watch:
    def __init__(self, pid: int, scratch: Scratch, limits: dict[str, Any], start_up_seconds: float) -> None:
        self._proc, self._scratch, self._limits = f"/proc/{pid}/", scratch, limits
        self._start_up_seconds = start_up_seconds
        self._looked = monotonic()
        self._computed = self._blocked = 0.0
        self._memory = self._threads = 0
        self._exempt_files = self._exempt_bytes = 0
        self.exiting = False  # its main thread has gone, and /proc tells little about the others

    @property
    def seconds(self) -> float:
        return self._computed + self._blocked

    def exempt(self, files: int, size: int) -> None:
        """From the limits: what the student handed in is not something that the case wrote."""
        self._exempt_files, self._exempt_bytes = files, size

    def look(self, peak_bytes: int) -> Stop | None:
        """Take a sample of the running case, and name any limit that it is over."""
        now = monotonic()
        elapsed, self._looked = now - self._looked, now
        if not HAS_PROC:
            self._blocked += elapsed
            self._memory = peak_bytes
            return self._over(0)
        fields = _stat(self._proc)
        self.exiting = not fields or fields[STATE] == b"Z"
        if self.exiting:
            return None
        ticks = int(fields[USER_TICKS]) + int(fields[SYSTEM_TICKS])
        self._computed = max(ticks / os.sysconf("SC_CLK_TCK") - self._start_up_seconds, 0)
        self._memory = int(fields[RESIDENT_PAGES]) * os.sysconf("SC_PAGE_SIZE")
        self._threads = int(fields[THREADS])
        if self._threads <= MAX_THREADS and fields[STATE] != b"R" and not self._has_ready_thread():
            self._blocked += elapsed
        return self._over(self._deleted_bytes())

    def last_look(self, cpu_seconds: float, peak_bytes: int) -> Stop | None:
        """The same once it has ended, so that a verdict does not hang on when the samples fell."""
        self._computed, self._memory = max(self._computed, cpu_seconds), max(self._memory, peak_bytes)
        return self._over(0)

    def peak_bytes(self) -> int:
        """The most memory that the running case has had, or 0 where /proc cannot tell."""
        for line in _read(self._proc + "status").split(b"\n"):
            if line.startswith(b"VmHWM:"):
                return int(line.split()[1]) * 1024
        return 0

    def _over(self, deleted_bytes: int) -> Stop | None:
        """In order of precedence."""
        limits = self._limits
        if printed_too_much(self._scratch, limits["output_kb"] * 1024):
            return "output-limit", f"It printed more than {limits['output_kb']} KB."
        files, size = self._disk_use()
        if files > MAX_FILES:
            return "output-limit", f"It made more than {MAX_FILES} files, or nested its folders too deeply."
        if size + deleted_bytes > limits["disk_mb"] * MB:
            return "output-limit", f"It wrote more than {limits['disk_mb']} MB to files or to stderr."
        if self._memory > limits["memory_mb"] * MB:
            return "memory-limit", f"It used more than {limits['memory_mb']} MB of memory."
        if self._threads > MAX_THREADS:
            return "memory-limit", f"It ran more than {MAX_THREADS} threads at once."
        if self.seconds > limits["seconds"]:
            return "timeout", f"It did not finish within {limits['seconds']:g} s."
        return None

    def _has_ready_thread(self) -> bool:
        if self._threads == 1:
            return False
        threads = _list(self._proc + "task")
        return any(_stat(f"{self._proc}task/{thread}/")[:1] == [b"R"] for thread in threads)

    def _disk_use(self) -> tuple[int, int]:
        files = -self._exempt_files
        size = sum(_size(self._scratch.io + name) for name in COUNTED_STREAMS) - self._exempt_bytes
        try:
            for entry in walk(self._scratch.work):
                files, size = files + 1, size + _size(entry.path)
                if files > MAX_FILES:
                    break
        except OSError as error:
            if error.errno not in (errno.ENAMETOOLONG, errno.EACCES):
                raise
            return MAX_FILES + 1, size
        return files, size

    def _deleted_bytes(self) -> int:
        """A deleted file fills the disk for as long as it is open or mapped."""
        sizes = {}
        for descriptor in _list(self._proc + "fd"):
            try:
                file = os.stat(f"{self._proc}fd/{descriptor}")
            except OSError:
                continue
            if file.st_nlink == 0:
                sizes[file.st_ino] = file.st_size
        root = os.fsencode(self._scratch.root)
        for line in _read(self._proc + "maps").split(b"\n"):  # a name can hold any other kind of line end
            if line.endswith(b"(deleted)") and root in line:
                # Its size cannot be asked, so it counts as the largest that a file may be.
                sizes.setdefault(int(line.split()[4]), self._limits["disk_mb"] * MB)
        return sum(sizes.values())


def _stat(process: str) -> list[bytes]:
    return _read(process + "stat").rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:  # the process has just ended
        return b""


def _list(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _size(path: str) -> int:
    try:
        return os.lstat(path).st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0
