"""Telling, when the supervisor asks, where a case that is out of time has got to.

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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

HAS_SIGNALS = hasattr(faulthandler, "register")
# All in seconds.
BETWEEN_SAMPLES = 0.005
BETWEEN_LOOKS = 0.1  # for the file that asks for samples
HELD_UP = 1.0  # a thread that has not run for this long is kept out by one long operation


def stand_by(notes: int, io: str) -> None:
    """Before any of the student's code."""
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
