"""Sampling the stack of a case that is out of time.

Once the verdict is fixed, the case runs on for a moment, and all else that it wrote to its streams in that
moment is cut off again. One sample would often blame a small function that a loop keeps calling. Several
show which calls never return.

`faulthandler` writes the samples. For each thread, the main one last, it writes:

    Thread 0x00007f3c (most recent call first):
      File "/work/task.py", line 3 in solve
      File "<string>", line 1 in <module>
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` is slow to import
import os
import re

from ..case.loops.listener import HAS_SIGNALS
from ..case.recorder import BETWEEN_SAMPLES
from ..case.tracebacks import own_frames
from ..scratch import read
from . import sanitize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from ..case.tracebacks import Place
    from ..scratch import Scratch

    class Launcher(Protocol):
        pid: int

        def wait(self, seconds: float) -> bool: ...
        def kill(self) -> None: ...


SAMPLES = 20
MAX_BYTES = 1 << 20
OVERTIME = 0.3  # seconds in which to take the samples
LONGEST_OVERTIME = 2.0  # in which to get even one
THREAD = r"(?:Current thread|Thread) (0x[0-9a-f]+)"
FRAME = r'  File "(.{1,5000})", line (\d{1,9}) in (.*)'
ESCAPE = r"\\x[0-9a-f]{2}|\\u[0-9a-f]{4}|\\U00(?:0[0-9a-f]|10)[0-9a-f]{4}"
LONGEST_LINE = 6000
WAITING = os.sep + "threading.py"  # where a thread is while it waits for another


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


def read_stacks(dumps: str, scratch: Scratch) -> list[list[dict[str, Any]]]:
    """Those of one thread in the student's code: the main one, unless that only waits for another."""
    folder = scratch.work
    chosen: list[list[Place]] = []
    chosen_waits = True
    for stacks in reversed(_by_thread(dumps, folder).values()):
        if len(stacks) > 1:
            stacks.pop()  # it may have been cut short
        own = [stack for stack in stacks if any(path.startswith(folder) for path, _, _ in stack)]
        waits = all(stack[-1][0].endswith(WAITING) for stack in own)
        if own and (not chosen or (chosen_waits and not waits)):
            chosen, chosen_waits = own, waits
    return [sanitize.stack(own_frames(stack, folder), scratch) for stack in chosen]


def _by_thread(dumps: str, folder: str) -> dict[str, list[list[Place]]]:
    """Each stack has its outermost call first."""
    threads: dict[str, list[list[Place]]] = {}
    stack: list[Place] = []  # lines before the first heading belong to no thread
    for line in dumps.splitlines():
        if thread := re.match(THREAD, line):
            stack = []
            threads.setdefault(thread[1], []).append(stack)
        elif len(line) <= LONGEST_LINE and (frame := re.fullmatch(FRAME, line)):
            stack.insert(0, (_read_path(frame[1], folder), int(frame[2]), _unescaped(frame[3])))
    return threads


def _read_path(written: str, folder: str) -> str:
    """A backslash is not escaped, so the folder, which on Windows may hold a `\\x64`, is matched as it is."""
    escaped_folder = folder.encode("ascii", errors="backslashreplace").decode()
    if written.startswith(escaped_folder):
        return folder + _unescaped(written[len(escaped_folder) :])
    return written


def _unescaped(text: str) -> str:
    return re.sub(ESCAPE, lambda escape: chr(int(escape[0][2:], 16)), text)
