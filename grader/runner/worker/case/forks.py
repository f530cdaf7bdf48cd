"""Several cases after one set-up: each runs in a fork of the process, which stays as the set-up left it.

This only saves time. At the first doubt it stops, and the supervisor runs what is left in other processes.
"""

from __future__ import annotations

import errno
import os
import sys
from os import _exit
from time import monotonic

from .. import MAX_OPEN_FILES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

CASE_ENDED = 77  # a fork's exit status
RUN_NEXT_ALONE = 78  # and the parent's
SHELL_NOT_STARTED = 127 << 8
LEAST_SECONDS = 1  # that a fork gets. One that takes longer than the set-up gains little by sharing it.
SHARE_OF_LIMIT = 0.6  # after which no fork starts, so that none seems to end near the limit


class Forks:
    def __init__(self, sizes: list[int], folder: str, seconds: float) -> None:
        """Make it before the set-up. `sizes` says how many steps each case has."""
        self._sizes, self._folder, self._seconds, self._started = sizes, folder, seconds, monotonic()
        self._fork, self._wait = os.fork, os.waitpid
        refuse_processes()

    def next_case(self) -> range:
        """It returns in each fork in turn, with the positions of that case's steps."""
        import random
        import signal

        threads = sys.modules.get("threading")
        if threads and threads.active_count() > 1:  # a fork would lack them
            _exit(RUN_NEXT_ALONE)
        patience = max(LEAST_SECONDS, monotonic() - self._started)
        chance, offsets, traces, first = random.getstate(), _offsets(), self._traces(), 0
        for size in self._sizes:
            if (child := self._fork()) == 0:
                random.setstate(chance)  # Python seeds each fork anew
                signal.setitimer(signal.ITIMER_REAL, patience)
                return range(first, first + size)
            if os.waitstatus_to_exitcode(self._wait(child, 0)[1]) != CASE_ENDED:
                _exit(RUN_NEXT_ALONE)
            if self._traces() != traces or monotonic() - self._started > SHARE_OF_LIMIT * self._seconds:
                break
            for descriptor, offset in offsets.items():
                os.lseek(descriptor, offset, os.SEEK_SET)
            first += size
        _exit(0)

    def _traces(self) -> list[object]:
        """What a fork could leave behind for the next."""
        walked = os.walk(self._folder)
        paths = [os.path.join(top, name) for top, folders, files in walked for name in (*folders, *files)]
        facts = [(path, os.lstat(path)) for path in sorted(paths)]
        return [os.fstat(2).st_size, *((path, each.st_size, each.st_ctime_ns) for path, each in facts)]


def _offsets() -> dict[int, int]:
    """A fork moves those of its parent's open files."""
    found = {}
    for descriptor in range(MAX_OPEN_FILES):
        try:
            found[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
        except OSError:
            continue
    return found


def refuse_processes() -> None:
    """Ours uses up the allowance. Starting another must fail as it would in a plain run, and not end it."""
    import subprocess

    def refuse(*_: object, **__: object) -> NoReturn:
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    for name in ("fork", "forkpty", "posix_spawn", "posix_spawnp"):
        setattr(os, name, refuse)
    subprocess.Popen._execute_child = refuse  # type: ignore[attr-defined]
    os.system = lambda command: SHELL_NOT_STARTED
