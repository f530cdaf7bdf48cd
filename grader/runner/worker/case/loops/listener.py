"""Starting a look whenever the supervisor asks for one, and noting what came of it.

Unix asks with a signal that nobody else uses. Windows has none, so there a thread sees a file grow and
interrupts the main thread.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` is slow to import
import faulthandler
from os import write
from time import process_time

from ..json_text import as_json
from .prover import Look

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

HAS_SIGNALS = hasattr(faulthandler, "register")  # that one process can send to another
SIGNAL = getattr(_signal, "SIGURG", None) or _signal.SIGBREAK
LINES_PER_SECOND = 5000  # of the program's own computing, which keeps looking near 1% of it
FEWEST_LINES = 800


class Listener:
    def __init__(self, folder: str, notes: int) -> None:
        self._folder, self._notes = folder, notes
        self._last_look = 0.0
        self._handler = self._look  # each mention of a method makes another object

    def listen(self) -> None:
        _signal.signal(SIGNAL, self._handler)
        if HAS_SIGNALS:
            _signal.siginterrupt(SIGNAL, False)

    def _look(self, signal: int, frame: FrameType | None) -> None:
        try:
            now = process_time()
            lines = max(int((now - self._last_look) * LINES_PER_SECOND), FEWEST_LINES)
            self._last_look = now
            Look(self._folder, lines, self._note, self._handler, int(not HAS_SIGNALS)).start(frame)
        except Exception:  # nothing that goes wrong here may reach the program
            pass

    def _note(self, proof: dict[str, Any] | None, seconds: float) -> None:
        note = {"event": "look", "proof": proof, "microseconds": int(seconds * 1e6)}
        try:
            write(self._notes, b"\n" + as_json(note).encode() + b"\n")
        except OSError:  # the program has closed it
            pass
