"""Flushing the streams that a program opens for itself, such as `open(1, "w", closefd=False)`.

Python flushes them as it shuts down. A case's process skips that, so it has to find them.
"""

from __future__ import annotations

import gc
import io
import os
import sys
from _weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BUFFERED = frozenset((io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom))
QUICK_SEARCH = 50_000  # objects


class Streams:
    def __init__(self, stdout: int) -> None:
        self._stdout = stdout
        self._found: list[ref[Any]] = []  # weak, since a stream that is dropped must close
        self._searching_is_quick = True
        self._just_searched = False

    def flush_output(self) -> None:
        """After a step, so that what it printed counts as its own. Other files stay as they are."""
        if self._searching_is_quick and not self._just_searched:
            self._search()
        self._just_searched = False
        _flush(sys.stdout)
        _flush(sys.stderr)
        for stream in self._found:
            if self._leads_to_stdout(stream()):
                _flush(stream())

    def flush_all(self) -> None:
        """After a script, and after the last step."""
        self._search()
        self._just_searched = True
        for stream in self._found:
            _flush(stream())

    def _search(self) -> None:
        objects = gc.get_objects()
        self._searching_is_quick = len(objects) < QUICK_SEARCH
        self._found = [ref(each) for each in objects if type(each) in BUFFERED]

    def _leads_to_stdout(self, stream: Any) -> bool:
        try:
            return os.path.sameopenfile(stream.fileno(), self._stdout)
        except Exception:  # it is closed, gone, or no file at all
            return False


def _flush(stream: Any) -> None:
    try:
        stream.flush()
    except BaseException:
        pass
