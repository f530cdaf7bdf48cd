"""Asking a slow case to look for a proof that it is in an endless loop. `case/loops/` does the looking.

A forged proof gains a program nothing but its own timeout. The time that it says it spent on looking is
credited only up to a small share.
"""

from __future__ import annotations

import json
import os

from ..case.loops.listener import HAS_SIGNALS, SIGNAL
from ..scratch import read
from . import sanitize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..scratch import Scratch

FIRST_LOOK = 0.05  # seconds into a case; each later one comes at twice the time
FIRST_LOOK_AFTER_A_PROOF = 0.004  # a program that loops in one case mostly does so in many
MOST_CREDIT, SPARE_CREDIT = 0.03, 0.01  # a share of the case's time, and seconds
MAX_BYTES = 1 << 20  # of new notes that are read at a time
NOTE = b'{"event":"look"'


class Looks:
    def __init__(self, pid: int, scratch: Scratch, first: float) -> None:
        self._pid, self._scratch, self._first = pid, scratch, first
        self._next = first
        self._seconds = self._claimed = 0.0
        self._read = 0  # bytes of the notes
        self.asked = False
        self.proof: dict[str, Any] | None = None

    @property
    def credit(self) -> float:
        return min(self._claimed, SPARE_CREDIT + MOST_CREDIT * self._seconds)

    def start_anew(self) -> None:
        """For the next test of a suite."""
        self._next, self._seconds, self._claimed, self.proof = self._first, 0.0, 0.0, None

    def poll(self, seconds: float, is_computing: bool) -> None:
        self._seconds = seconds
        if self.asked:
            self._read_notes()
        if is_computing and seconds >= self._next:
            self._next, self.asked = 2 * seconds, True
            self._ask()

    def _ask(self) -> None:
        if not HAS_SIGNALS:
            with open(self._scratch.io + "look", "ab") as requests:
                requests.write(b".")
            return
        try:
            os.kill(self._pid, SIGNAL)
        except ProcessLookupError:
            pass

    def _read_notes(self) -> None:
        path = self._scratch.io + "notes"
        size = os.stat(path).st_size
        if size <= self._read:
            return
        start, self._read = max(self._read, size - MAX_BYTES), size
        for line in read(path, start, size - start).split(b"\n"):
            if line.startswith(NOTE):
                try:
                    note = json.loads(line)
                    self._claimed += min(max(sanitize.typed(note["microseconds"], int), 0), 10**9) / 1e6
                    if note["proof"]:
                        self.proof = sanitize.endless_loop(note["proof"], self._scratch)
                except sanitize.MALFORMED:
                    continue
