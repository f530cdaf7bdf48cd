"""Holding a running case to its limits on time, memory, output, files and threads, from outside.

A case is charged for the time that it computes and the time that it sleeps or blocks, never for the time
that it waits for a core. Without Linux's /proc there is only the clock, and the launcher measures memory.
What the processes that it starts use is added to its own.

Use is polled, so a case can be over a limit for a moment. The peak of memory is always caught, but a brief
excess of files or threads only by chance. Between polls, the kernel bounds a file's size and address space.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` is slow to import
import errno
import os
from contextlib import suppress
from time import monotonic, process_time_ns, thread_time

from .. import HAS_PROC, procfs
from ..procfs import RESIDENT_PAGES, STATE, THREADS, TICKS
from ..scratch import walk
from .reply import printed_too_much

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Any

    from ..launch.process_tree import ProcessTree
    from ..scratch import Scratch
    from .looks import Looks

    Stop = tuple[str, str]  # an end, and the sentence that explains it


MAX_THREADS = 256
MAX_FILES = 2000
MB = 1 << 20
COUNTED_STREAMS = ("request", "stdin", "stderr", "reply", "notes", "refusals")  # stdout has its own limit
SIGKILL = 9
COUNTS_TICKS = process_time_ns() % 1_000_000 == 0  # a true measure is hardly ever whole milliseconds
# All in seconds.
TICK = 0.01
CALIBRATION = 0.1  # many of the host's time slices
GAP = 0.0002  # two readings of the clock that are further apart had a wait between them
LONGEST_STRETCH = 0.5  # of computing, between two calibrations
FEWEST_CALIBRATIONS = 8  # before a case can run out of time
ENDLESS = "timeout", "It would never have ended, so it was stopped early."


def next_poll() -> float:
    """About 20 ms, at random, so that no program can be busy just when it is looked at."""
    return 0.005 + os.urandom(1)[0] / 256 * 0.03


class Monitor:
    def __init__(
        self,
        pid: int,
        scratch: Scratch,
        limits: dict[str, Any],
        start_up_seconds: float,
        tree: ProcessTree | None,
        looks: Looks,
    ) -> None:
        self.looks = looks
        self._pid, self._tree, self._scratch, self._limits = pid, tree, scratch, limits
        self._start_up_seconds = start_up_seconds
        self._polled = monotonic()
        self._computed, self._blocked = CpuClock(limits["seconds"]), 0.0
        self._out_of_time = False
        self._memory = self._threads = 0
        self._exempt_files = self._exempt_bytes = 0
        self.exiting = False  # its main thread has gone, and /proc tells little about the others

    @property
    def seconds(self) -> float:
        return max(self._elapsed - self.looks.credit, 0.0)

    @property
    def _elapsed(self) -> float:
        return self._computed.seconds + self._blocked

    @property
    def _most_seconds(self) -> float:
        return float(self._limits["seconds"])

    def exempt(self, files: int, size: int) -> None:
        """From the limits: what the student handed in is not something that the case wrote."""
        self._exempt_files, self._exempt_bytes = files, size

    def poll(self, peak_bytes: int) -> Stop | None:
        """Take a sample of the running case, and name any limit that it is over."""
        now = monotonic()
        elapsed, self._polled = now - self._polled, now
        if not HAS_PROC:
            self._blocked += elapsed
            self._memory = peak_bytes
            return self._over(0) or self._look(is_computing=True)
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
        if self._computed.needs_calibration and not self._out_of_time:
            self._computed.calibrate(processes)
            self._polled = monotonic()
        stop = self._over(self._deleted_bytes(processes))
        # Another process could yet end the loop, or the case.
        return stop or (self._look(fields[STATE] == b"R") if len(processes) == 1 else None)

    def _look(self, is_computing: bool) -> Stop | None:
        self.looks.poll(self.seconds, is_computing)
        return ENDLESS if self.looks.proof else None

    def last_poll(self, cpu_seconds: float, peak_bytes: int) -> Stop | None:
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
        if self._tree and self._tree.too_many:
            return (
                "memory-limit",
                f"It had more child processes at once than the {limits['processes']} allowed.",
            )
        if self.seconds > self._most_seconds:
            self._out_of_time = True
            return "timeout", f"It did not finish within {self._most_seconds:g} s."
        return None

    def _reported_seconds(self, processes: dict[int, list[bytes]]) -> float:
        if self._tree:
            return self._tree.cpu_seconds()
        ticks = sum(int(each) for fields in processes.values() for each in fields[TICKS])
        return ticks / os.sysconf("SC_CLK_TCK") - self._start_up_seconds

    def _children(self) -> dict[int, list[bytes]]:
        if not self._limits["processes"]:
            return {}
        pids = self._tree.running() if self._tree else procfs.descendants(self._pid)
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
        owners = processes.keys() - (self._tree.vfork_children() if self._tree else set())
        return min(sum(map(procfs.proportional_bytes, owners)) for _ in range(2))

    def _is_ready(self, pid: int, fields: list[bytes]) -> bool:
        """Whether it computes, or waits only for a core or for its tracer."""
        ready = (b"R", b"t", b"Z") if self._tree else (b"R",)
        paused = self._tree.paused if self._tree else ()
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


class CpuClock:
    """Turns the CPU time that the kernel reports into the time that a quiet machine would take.

    Linux measures how long a thread has had a core. gVisor cannot see that, and instead charges a whole tick
    to each thread that is ready, even while the host keeps it waiting. There the clock is calibrated now and
    then: the case is paused, and the supervisor computes in its place to see what share it really gets.
    """

    def __init__(self, limit: float) -> None:
        self._stretch = min(limit / FEWEST_CALIBRATIONS, LONGEST_STRETCH)
        self._reported = self._reported_before = self._seconds_before = 0.0
        self._share = 1.0

    @property
    def seconds(self) -> float:
        return self._seconds_before + (self._reported - self._reported_before) * self._share

    @property
    def needs_calibration(self) -> bool:
        return COUNTS_TICKS and self._reported - self._reported_before > self._stretch

    def advance(self, reported: float) -> None:
        self._reported = max(self._reported, reported)

    def calibrate(self, pids: Collection[int]) -> None:
        """Those processes are paused meanwhile, so that the machine is no busier than it was for them."""
        _signal_each(pids, _signal.SIGSTOP)
        try:
            self._share = _share_of_a_core()
        finally:
            _signal_each(pids, _signal.SIGCONT)
        self._seconds_before, self._reported_before = self.seconds, self._reported


def _share_of_a_core() -> float:
    before, last, ran = thread_time(), monotonic(), 0.0
    end = last + CALIBRATION
    while last < end:
        now = monotonic()
        if now - last < GAP:
            ran += now - last
        last = now
    charged = thread_time() - before
    # Even a very busy machine must come to the end of an endless loop.
    return max(ran / charged, 0.02) if charged > ran + 1.5 * TICK else 1.0


def _signal_each(pids: Collection[int], signal: int) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal)
