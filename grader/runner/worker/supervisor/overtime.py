"""Sampling the stack of a case that is out of time.

Once the verdict is fixed, the case runs on for a moment, and all else that it wrote to its streams in that
moment is cut off again. One sample would often blame a small function that a loop keeps calling. Several
show which calls never return.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` is slow to import
import os

from ..case.sampling import BETWEEN_SAMPLES, HAS_SIGNALS
from ..scratch import read
from .dumps import read_stacks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from ..scratch import Scratch

    class Launcher(Protocol):
        pid: int

        def wait(self, seconds: float) -> bool: ...

        def kill(self) -> None: ...


SAMPLES = 20
MAX_BYTES = 1 << 20
OVERTIME = 0.3  # seconds in which to take the samples
LONGEST_OVERTIME = 2.0  # in which to get even one


def sample_and_end(
    launcher: Launcher, scratch: Scratch, overtime: Callable[[], float | None]
) -> list[list[dict[str, Any]]]:
    """The stacks of a case that is out of time. It has ended when this returns.

    `overtime` tells by how long the case is over its time, or None once it is over another limit too.
    """
    sizes = {name: _size(scratch.io + name) for name in os.listdir(scratch.io)}
    start = end = sizes.pop("notes")
    taken, ended = 0, False
    while taken < SAMPLES and not ended:
        _ask(launcher.pid, scratch)
        ended = launcher.wait(BETWEEN_SAMPLES)
        noted = _size(scratch.io + "notes")
        if _size(scratch.io + "reply") != sizes["reply"]:
            break  # it has finished the step after all, and is now somewhere else
        if noted > end:
            taken, end = taken + 1, noted
        seconds = overtime()
        if seconds is None or seconds > LONGEST_OVERTIME:
            break
        # What has come so far may be only the tail of a dump that began before the time was up.
        if seconds > OVERTIME and _stacks(scratch, start, end):
            break
    while not ended:
        launcher.kill()
        ended = launcher.wait(1)
    if _size(scratch.io + "reply") == sizes["reply"]:
        end = _size(scratch.io + "notes")
    for name, size in sizes.items():
        if _size(scratch.io + name) > size:
            os.truncate(scratch.io + name, size)
    return _stacks(scratch, start, end)


def _stacks(scratch: Scratch, start: int, end: int) -> list[list[dict[str, Any]]]:
    dumps = read(scratch.io + "notes", start, min(end - start, MAX_BYTES))
    return read_stacks(dumps.decode("ascii", errors="replace"), scratch)[:SAMPLES]


def _ask(pid: int, scratch: Scratch) -> None:
    if not HAS_SIGNALS:
        os.close(os.open(scratch.io + "sample", os.O_WRONLY | os.O_CREAT))
        return
    try:
        os.kill(pid, _signal.SIGUSR2)
    except ProcessLookupError:
        pass


def _size(path: str) -> int:
    return os.stat(path).st_size
