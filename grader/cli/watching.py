"""`check --watch`. It polls, which works alike on every system, on network folders and from the kit."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from grader.cli.checking import Checker
from grader.cli.guard import output_is_lost
from grader.errors import GraderError
from grader.intake import read_submission
from grader.intake.tree import ARCHIVE_SUFFIXES, is_clutter
from grader.reporting.terminal.style import printable, show
from grader.runner.local import Runner

PAUSE = 0.01  # seconds between two looks, at least
LOOKING_SHARE = 0.02  # of the time, at most: a large or slow folder is looked at less often, up to 1 s
REST = 0.2  # seconds without a change, after which a save that seems half done is taken as it is
MAX_ENTRIES = 2_000  # looked at each time, the shallowest first
CLEAR_SCREEN = "\x1b[H\x1b[2J"


class _SavedAgain(Exception):
    """The check under way is out of date."""


class _Version(NamedTuple):
    modified: int
    size: int
    inode: int


class _Saves:
    """Goes by names, so an editor that saves by renaming a new file over the old one is noticed too."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._next_look = 0.0
        self._seen = self._state()

    def interrupt(self) -> None:
        """Whoever mends an endless loop should not have to wait for its timeout."""
        if time.monotonic() >= self._next_look:
            self.insist_on_same()

    def insist_on_same(self) -> None:
        if self._state() != self._seen:
            raise _SavedAgain

    def wait(self) -> None:
        while self._state() == self._seen:
            time.sleep(max(self._next_look - time.monotonic(), PAUSE))
        self.catch_up()

    def catch_up(self) -> None:
        """An editor may first empty a file or move it away, and only then write it."""
        state = self._state()
        changed = [version for name, version in state.items() if version != self._seen.get(name)]
        if self._seen.keys() - state.keys() or any(version.size == 0 for version in changed):
            time.sleep(REST)
            state = self._state()
        self._seen = state

    def _state(self) -> dict[str, _Version]:
        started = time.monotonic()
        # Only code: a log or a report written beside it would otherwise start one check after another.
        entries = islice(_entries(self._path if self._path.is_dir() else self._path.parent), MAX_ENTRIES)
        code = [entry.path for entry in entries if entry.name.lower().endswith((".py", *ARCHIVE_SUFFIXES))]
        state = {}
        if self._path.is_file():
            code.append(str(self._path))
        for name in code:
            with suppress(OSError):
                status = os.stat(name)
                state[name] = _Version(status.st_mtime_ns, status.st_size, status.st_ino)
        self._next_look = started + min((time.monotonic() - started) / LOOKING_SHARE, 1)
        return state


def keep_checking(path: Path, checker: Checker, runner: Runner, reopen: Callable[[], Runner]) -> NoReturn:
    """The workers stay from one check to the next. Each case still has a new process."""
    path.stat()  # a mistyped path is not worth waiting for
    saves = _Saves(path)
    try:
        while True:
            reported = _check(checker, runner, saves)
            if not runner.is_idle:  # cases that nobody waits for any more
                runner.close()
                runner = reopen()
            if reported:
                saves.wait()
                clears = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
                print(CLEAR_SCREEN if clears else "\n", end="", flush=True)
            else:
                saves.catch_up()
            if runner.packages_changed:
                runner.close()
                runner = reopen()
    finally:
        runner.close()


def _check(checker: Checker, runner: Runner, saves: _Saves) -> bool:
    """Whether it came to a report, which it does not if there is a newer save."""
    try:
        submission = read_submission(checker.args.path, checker.assignment)
        report = checker.check(submission, runner, saves.interrupt)
        saves.insist_on_same()
        checker.tell(report)
    except _SavedAgain:
        return False
    except GraderError as error:
        show(map(printable, str(error).split("\n")))
    show(["", f"Checked at {time.strftime('%H:%M:%S')}. Save to check again; Ctrl-C stops."])
    sys.stdout.flush()
    if output_is_lost():
        raise BrokenPipeError
    return True


def _entries(root: Path) -> Iterator[os.DirEntry[str]]:
    folders = deque([str(root)])
    while folders:
        with suppress(OSError), os.scandir(folders.popleft()) as listing:
            for entry in listing:
                if not is_clutter(entry.name):
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    yield entry
