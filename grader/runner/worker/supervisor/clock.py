"""Turning what the kernel reports of a case's computing into the time that it would take on a quiet machine.

Linux measures how long a thread has had a core. gVisor cannot see that, and instead charges a whole tick to
each thread that is ready, even while the host keeps it waiting. There the case is paused now and then, and
the supervisor computes in its place, to see how much of the time that it is charged it really gets.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` is slow to import
import os
from contextlib import suppress
from time import monotonic, process_time_ns, thread_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

COUNTS_TICKS = process_time_ns() % 1_000_000 == 0  # a true measure is hardly ever whole milliseconds
# All in seconds.
TICK = 0.01
TRIAL = 0.1  # many of the host's time slices
GAP = 0.0002  # two readings of the clock that are further apart had a wait between them
LONGEST_STRETCH = 0.5  # of computing, between two trials
FEWEST_TRIALS = 8  # before a case can run out of time


class CpuClock:
    def __init__(self, limit: float) -> None:
        self._stretch = min(limit / FEWEST_TRIALS, LONGEST_STRETCH)
        self._reported = self._reported_at_trial = self._seconds_at_trial = 0.0
        self._share = 1.0

    @property
    def seconds(self) -> float:
        return self._seconds_at_trial + (self._reported - self._reported_at_trial) * self._share

    @property
    def trial_is_due(self) -> bool:
        return COUNTS_TICKS and self._reported - self._reported_at_trial > self._stretch

    def advance(self, reported: float) -> None:
        self._reported = max(self._reported, reported)

    def hold_trial(self, pids: Collection[int]) -> None:
        """Those processes are paused meanwhile, so that the machine is no busier than it was for them."""
        _signal_each(pids, _signal.SIGSTOP)
        try:
            self._share = _share_of_a_core()
        finally:
            _signal_each(pids, _signal.SIGCONT)
        self._seconds_at_trial, self._reported_at_trial = self.seconds, self._reported


def _share_of_a_core() -> float:
    before, last, ran = thread_time(), monotonic(), 0.0
    end = last + TRIAL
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
