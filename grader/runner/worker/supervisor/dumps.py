"""Reading the stacks that `faulthandler` wrote. For each thread, the main one last, it writes:

Thread 0x00007f3c (most recent call first):
  File "/work/task.py", line 3 in solve
  File "<string>", line 1 in <module>
"""

from __future__ import annotations

import os
import re

from ..case.frames import own_frames
from . import checking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..case.frames import Place
    from ..scratch import Scratch

THREAD = r"(?:Current thread|Thread) (0x[0-9a-f]+)"
FRAME = r'  File "(.{1,5000})", line (\d{1,9}) in (.*)'
ESCAPE = r"\\x[0-9a-f]{2}|\\u[0-9a-f]{4}|\\U00(?:0[0-9a-f]|10)[0-9a-f]{4}"
LONGEST_LINE = 6000
WAITING = os.sep + "threading.py"  # where a thread is while it waits for another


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
    return [checking.stack(own_frames(stack, folder), scratch) for stack in chosen]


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
