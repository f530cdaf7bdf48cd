"""Where a case was when its time ran out.

Once the verdict is fixed, the case runs on for a moment while its stack is sampled, and all else that it
wrote to its streams in that moment is cut off again. One sample would often blame a small function that a
loop keeps calling. Several show which calls never return.

The case writes the samples among its notes with `faulthandler`, which works even while Python is busy
inside one long operation. Unix asks for each with a signal. Windows has none, so there a thread looks out
for a file.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` is slow to import
import faulthandler
import os
import time
from _thread import start_new_thread

from .dumps import read_stacks
from .scratch import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from .scratch import Scratch

    class Launcher(Protocol):
        pid: int

        def wait(self, seconds: float) -> bool: ...

        def kill(self) -> None: ...


HAS_SIGNALS = hasattr(faulthandler, "register")
SAMPLES = 20
MAX_BYTES = 1 << 20
# All in seconds.
BETWEEN_SAMPLES = 0.005
BETWEEN_LOOKS = 0.1  # for the file that asks for samples
HELD_UP = 1.0  # a thread that has not run for this long is kept out by one long operation
OVERTIME = 0.3  # in which to take the samples
LONGEST_OVERTIME = 2.0  # in which to get even one


def stand_by(notes: int, io: str) -> None:
    """In the case's process, before any of the student's code."""
    if HAS_SIGNALS:
        faulthandler.register(_signal.SIGUSR2, notes)
    else:
        faulthandler.dump_traceback_later(HELD_UP, repeat=True, file=notes)
        start_new_thread(_look_out, (notes, io + "sample", time.sleep, os.access))


def _look_out(notes: int, request: str, sleep: Callable[[float], None], access: Callable[..., bool]) -> None:
    """It is handed its functions, since the program may replace them in their modules."""
    while True:
        asked = access(request, os.F_OK)
        if asked:
            faulthandler.dump_traceback(notes)
        sleep(BETWEEN_SAMPLES if asked else BETWEEN_LOOKS)
        # Put off for as long as this thread runs, since that timer is safe only while the stack is still.
        faulthandler.dump_traceback_later(HELD_UP, repeat=True, file=notes)


def sample_and_end(
    launcher: Launcher, scratch: Scratch, overtime: Callable[[], float | None]
) -> list[list[dict[str, Any]]]:
    """In the supervisor: the stacks of a case that is out of time. It has ended when this returns.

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
        if seconds is None or seconds > (OVERTIME if taken else LONGEST_OVERTIME):
            break
    while not ended:
        launcher.kill()
        ended = launcher.wait(1)
    if _size(scratch.io + "reply") == sizes["reply"]:
        end = _size(scratch.io + "notes")
    for name, size in sizes.items():
        if _size(scratch.io + name) > size:
            os.truncate(scratch.io + name, size)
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
