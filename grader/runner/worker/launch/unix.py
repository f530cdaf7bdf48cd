"""A spawned case's processes on macOS and Linux."""

from __future__ import annotations

import os
import sys
import time
from subprocess import Popen, TimeoutExpired

from .. import HAS_PROC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SIGKILL = 9
PAUSE = 0.001  # seconds between two questions whether it has ended
RSS_UNIT = 1 if sys.platform == "darwin" else 1024  # macOS counts in bytes, and the others in KB
# Linux's wait4 counts the worker's own memory in, and there /proc tells the case's alone.
MEASURES_ON_EXIT = not HAS_PROC and hasattr(os, "wait4")


class ProcessGroup:
    """A case's interpreter, and whatever that starts."""

    def __init__(self, command: list[str], **options: Any) -> None:
        self.process = Popen(command, start_new_session=True, **options)
        self.peak_bytes = 0

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if it is still running after that time."""
        if MEASURES_ON_EXIT:
            return self._wait_and_measure(time.monotonic() + seconds)
        try:
            return self.process.wait(seconds)
        except TimeoutExpired:
            return None

    def kill(self) -> None:
        try:
            os.killpg(self.process.pid, SIGKILL)
        except (AttributeError, OSError):  # a system with no process groups, or nothing left in it
            self.process.kill()

    def close(self) -> None:
        self.kill()

    def _wait_and_measure(self, deadline: float) -> int | None:
        """Not `Popen.wait`, which throws away how much memory the process used."""
        while self.process.returncode is None and time.monotonic() < deadline:
            pid, status, usage = os.wait4(self.process.pid, os.WNOHANG)
            if pid:
                self.process.returncode = os.waitstatus_to_exitcode(status)
                self.peak_bytes = usage.ru_maxrss * RSS_UNIT
            else:
                time.sleep(PAUSE)
        return self.process.returncode
