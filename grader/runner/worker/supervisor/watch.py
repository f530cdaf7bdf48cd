"""Holding a running case to its limits, from outside.

A case is charged for the time that it computes and the time that it sleeps or blocks, never for the time
that it waits for a core. Without Linux's /proc there is only the clock, and the launcher measures memory.
What the processes that it starts use is added to its own.
"""

from __future__ import annotations

import errno
import os
from contextlib import suppress
from time import monotonic

from .. import HAS_PROC
from ..scratch import walk
from . import procfs
from .clock import CpuClock
from .procfs import RESIDENT_PAGES, STATE, THREADS, TICKS
from .reply import printed_too_much

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..launch.family import Family
    from ..scratch import Scratch

    Stop = tuple[str, str]  # an end, and the sentence that explains it

MAX_THREADS = 256
MAX_FILES = 2000
MB = 1 << 20
COUNTED_STREAMS = ("request", "stdin", "stderr", "reply", "notes", "refusals")  # stdout has its own limit
SIGKILL = 9


def next_look() -> float:
    """About 20 ms, at random, so that no program can be busy just when it is looked at."""
    return 0.005 + os.urandom(1)[0] / 256 * 0.03


class Watch:
    def __init__(
        self,
        pid: int,
        scratch: Scratch,
        limits: dict[str, Any],
        start_up_seconds: float,
        family: Family | None,
    ) -> None:
        self._pid, self._family, self._scratch, self._limits = pid, family, scratch, limits
        self._start_up_seconds = start_up_seconds
        self._looked = monotonic()
        self._computed, self._blocked = CpuClock(limits["seconds"]), 0.0
        self._out_of_time = False
        self._memory = self._threads = 0
        self._exempt_files = self._exempt_bytes = 0
        self.exiting = False  # its main thread has gone, and /proc tells little about the others

    @property
    def seconds(self) -> float:
        return self._computed.seconds + self._blocked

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
        fields = procfs.stat(self._pid)
        self.exiting = not fields or fields[STATE] == b"Z"
        if self.exiting:
            return None
        processes = {self._pid: fields} | self._children()
        self._computed.advance(self._reported_seconds(processes))
        self._memory = self._resident_bytes(processes)
        self._threads = sum(int(each[THREADS]) for each in processes.values())
        if self._threads <= MAX_THREADS and not any(map(self._is_ready, processes, processes.values())):
            self._blocked += elapsed
        if self._computed.trial_is_due and not self._out_of_time:
            self._computed.hold_trial(processes)
            self._looked = monotonic()
        return self._over(self._deleted_bytes(processes))

    def last_look(self, cpu_seconds: float, peak_bytes: int) -> Stop | None:
        """The same once it has ended, so that a verdict does not hang on when the samples fell."""
        self._computed.advance(cpu_seconds)
        self._memory = max(self._memory, peak_bytes)
        return self._over(0)

    def peak_bytes(self) -> int:
        """The most memory that the running case has had, or 0 where /proc cannot tell."""
        return procfs.status(self._pid, b"VmHWM") * 1024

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
        if self._family and self._family.too_many:
            return (
                "memory-limit",
                f"It had more child processes at once than the {limits['processes']} allowed.",
            )
        if self.seconds > limits["seconds"]:
            self._out_of_time = True
            return "timeout", f"It did not finish within {limits['seconds']:g} s."
        return None

    def _reported_seconds(self, processes: dict[int, list[bytes]]) -> float:
        if self._family:
            return self._family.cpu_seconds()
        ticks = sum(int(each) for fields in processes.values() for each in fields[TICKS])
        return ticks / os.sysconf("SC_CLK_TCK") - self._start_up_seconds

    def _children(self) -> dict[int, list[bytes]]:
        if not self._limits["processes"]:
            return {}
        pids = self._family.running() if self._family else procfs.descendants(self._pid)
        children = {pid: fields for pid in pids if pid != self._pid and (fields := procfs.stat(pid))}
        for pid, fields in children.items():
            if fields[STATE] == b"Z" and int(fields[THREADS]) > 1:  # it could hide behind its main thread
                with suppress(ProcessLookupError):
                    os.kill(pid, SIGKILL)
        return children

    def _resident_bytes(self, processes: dict[int, list[bytes]]) -> int:
        pages = sum(int(fields[RESIDENT_PAGES]) for fields in processes.values())
        size = pages * os.sysconf("SC_PAGE_SIZE")
        if len(processes) == 1 or size <= self._limits["memory_mb"] * MB:
            return size
        # A fork shares its parent's pages, and they count once. This measure is slow, so it comes second.
        # As a child comes or goes its share moves to the others, so only a figure that is seen twice stands.
        owners = processes.keys() - (self._family.borrowers() if self._family else set())
        return min(sum(map(procfs.proportional_bytes, owners)) for _ in range(2))

    def _is_ready(self, pid: int, fields: list[bytes]) -> bool:
        """Whether it computes, or waits only for a core or for its tracer."""
        ready = (b"R", b"t", b"Z") if self._family else (b"R",)
        paused = self._family.paused if self._family else ()
        if fields[STATE] in ready and pid not in paused:
            return True
        others = (
            [each for each in procfs.threads(pid) if each not in paused] if int(fields[THREADS]) > 1 else []
        )
        return any(state in ready for each in others for state in procfs.stat(pid, each)[:1])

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

    def _deleted_bytes(self, pids: Iterable[int]) -> int:
        """A deleted file fills the disk for as long as it is open or mapped."""
        sizes: dict[int, int] = {}
        for pid in pids:
            sizes |= procfs.deleted_files(pid, self._scratch.root, self._limits["disk_mb"] * MB)
        return sum(sizes.values())


def _size(path: str) -> int:
    try:
        return os.lstat(path).st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0
