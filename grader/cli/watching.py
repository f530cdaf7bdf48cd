"""`check --watch`. It polls, which works alike on every system, on network folders and from the kit."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NoReturn

from grader.cli.guard import output_is_lost
from grader.errors import GraderError
from grader.intake.tree import ARCHIVE_SUFFIXES, is_clutter
from grader.reporting.terminal.style import printable, show

PAUSE = 0.2  # seconds between two looks
MAX_ENTRIES = 2_000  # looked at each time, the shallowest first
CLEAR_SCREEN = "\x1b[H\x1b[2J"


class _SavedAgain(Exception):
    """The check under way is out of date."""


class _Saves:
    """Goes by names, so an editor that saves by renaming a new file over the old one is noticed too."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen = self._state()
        self._looked = time.monotonic()

    def interrupt(self) -> None:
        """Whoever mends an endless loop should not have to wait for its timeout."""
        if time.monotonic() - self._looked >= PAUSE:
            self._looked = time.monotonic()
            if self._state() != self._seen:
                raise _SavedAgain

    def wait(self) -> None:
        """Until something has changed and then come to rest, since one save can take several steps."""
        while self._state() == self._seen:
            time.sleep(PAUSE)
        self.settle()

    def settle(self) -> None:
        while (state := self._state()) != self._seen:
            self._seen = state
            time.sleep(PAUSE)

    def _state(self) -> dict[str, tuple[int, ...]]:
        # Only code: a log or a report written beside it would otherwise start one check after another.
        entries = islice(_entries(self._path if self._path.is_dir() else self._path.parent), MAX_ENTRIES)
        code = [entry.path for entry in entries if entry.name.lower().endswith((".py", *ARCHIVE_SUFFIXES))]
        state: dict[str, tuple[int, ...]] = {}
        if self._path.is_file():
            code.append(str(self._path))
        for name in code:
            with suppress(OSError):
                status = os.stat(name)
                state[name] = status.st_mtime_ns, status.st_size, status.st_ino
        return state


def keep_checking(path: Path, check: Callable[[Callable[[], None]], object]) -> NoReturn:
    """`check` is given a function to call now and then, which ends it if there has been a newer save."""
    path.stat()  # a mistyped path is not worth waiting for
    saves = _Saves(path)
    while True:
        try:
            check(saves.interrupt)
        except _SavedAgain:
            saves.settle()
            continue
        except GraderError as error:
            show(map(printable, str(error).split("\n")))
        show(["", f"Checked at {time.strftime('%H:%M:%S')}. Save to check again; Ctrl-C stops."])
        if output_is_lost():
            raise BrokenPipeError
        saves.wait()
        clears = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        print(CLEAR_SCREEN if clears else "\n", end="", flush=True)


def _entries(root: Path) -> Iterator[os.DirEntry[str]]:
    folders = deque([str(root)])
    while folders:
        with suppress(OSError), os.scandir(folders.popleft()) as listing:
            for entry in listing:
                if not is_clutter(entry.name):
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    yield entry
