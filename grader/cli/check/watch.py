"""`check --watch`. It polls, which works alike on every system, on network folders and from the kit."""

import argparse
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from grader.cli.check.session import CheckSession
from grader.cli.exit_status import output_is_lost
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.submission import Submission
from grader.reports.terminal.style import printable, show
from grader.runner.pool import Runner
from grader.submissions import read_submission
from grader.submissions.tree import ARCHIVE_SUFFIXES, is_clutter

PAUSE = 0.01  # seconds between two looks, at least
LOOKING_SHARE = 0.02  # of the time, at most: a large or slow folder is looked at less often, up to 1 s
REST = 0.2  # seconds without a change, after which a save that seems half done is taken as it is
MAX_ENTRIES = 2_000  # of each folder that is watched, the shallowest first
CLEAR_SCREEN = "\x1b[H\x1b[2J"
WAITING = "Save to check again; Ctrl-C stops."
CODE = (".py", ".ipynb", ".yaml", *ARCHIVE_SUFFIXES)

_Inputs = tuple[Assignment, Submission] | str  # what is to be checked, or what is wrong with it


class _SavedAgain(Exception):
    """The check under way is out of date."""


class _FileState(NamedTuple):
    modified: int
    changed: int  # which an editor cannot put back, as it can `modified`
    size: int
    inode: int


class _Saves:
    """Goes by names, so an editor that saves by renaming a new file over the old one is noticed too."""

    def __init__(self, work: Path, out: Path | None) -> None:
        self._work = work.absolute()
        self._ours = (
            tuple(os.path.abspath(out / name) for name in ("results.json", "students/")) if out else ()
        )
        self._folders = {self._work if work.is_dir() else self._work.parent}
        self._files = {self._work}
        self._next_look = 0.0
        self._seen = self._state()

    def add(self, library: Assignment) -> None:
        self._folders |= {path.parent for path in library.sources} | set(filter(None, [library.toolkit]))
        self._files |= {*library.data_files, *library.checkers.values(), *filter(None, [library.reference])}
        self._seen = self._state() | self._seen

    def interrupt(self) -> None:
        """Whoever fixes an endless loop should not have to wait for its timeout."""
        if time.monotonic() >= self._next_look:
            self.insist_on_same()

    def insist_on_same(self) -> None:
        """Only code counts here, or a log that keeps growing would let no check finish."""
        if any(map(self.is_code, self._changes(self._state()))):
            raise _SavedAgain

    def is_code(self, name: str) -> bool:
        return name.lower().endswith(CODE) or name == str(self._work)

    def wait(self, at_once: bool) -> set[str]:
        """The names of the files that changed."""
        while (state := self._state()) == self._seen and not at_once:
            time.sleep(max(self._next_look - time.monotonic(), PAUSE))
        # An editor may first empty a file or move it away, and only then write it.
        if any(name not in state or state[name].size == 0 for name in self._changes(state)):
            time.sleep(REST)
            state = self._state()
        changes, self._seen = self._changes(state), state
        return changes

    def _changes(self, state: dict[str, _FileState]) -> set[str]:
        return {name for name, _ in state.items() ^ self._seen.items()}

    def _state(self) -> dict[str, _FileState]:
        started = time.monotonic()
        listed = chain.from_iterable(islice(_entries(folder), MAX_ENTRIES) for folder in self._folders)
        state = {}
        for name in {*listed, *(str(path) for path in self._files if path.is_file())}:
            if not os.path.normpath(name).startswith(self._ours):
                with suppress(OSError):
                    status = os.stat(name)
                    state[name] = _FileState(
                        status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
                    )
        self._next_look = started + min((time.monotonic() - started) / LOOKING_SHARE, 1)
        return state


class WatchLoop:
    """The workers stay from one check to the next. Each case still has a new process."""

    def __init__(
        self,
        args: argparse.Namespace,
        load: Callable[[], CheckSession],
        open_runner: Callable[[Assignment], Runner],
        library_can_change: bool,
    ) -> None:
        args.path.stat()  # a mistyped path is not worth waiting for
        self._load, self._open_runner, self._library_can_change = load, open_runner, library_can_change
        self._saves = _Saves(args.path, args.out)
        self._session = load()
        self._runner = open_runner(self._session.assignment)
        self._opened_for = self._session.assignment

    def run(self) -> NoReturn:
        try:
            inputs = self._read()
            while True:
                reported = self._check(inputs)
                if not self._runner.is_idle:  # cases that nobody waits for any more
                    self._reopen()
                inputs = self._next(inputs if reported else None)
                if reported:
                    clears = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
                    print(CLEAR_SCREEN if clears else "\n", end="", flush=True)
                if self._runner.packages_changed or self._opened_for != self._session.assignment:
                    self._reopen()
        finally:
            self._runner.close()

    def _read(self) -> _Inputs:
        try:
            if self._library_can_change:
                self._saves.add(self._session.assignment)
                self._session = self._load()
                self._saves.add(self._session.assignment)
            return self._session.assignment, read_submission(
                self._session.args.path, self._session.assignment
            )
        except GraderError as error:
            return str(error)

    def _next(self, last: _Inputs | None) -> _Inputs:
        """Waits for a save of code, or of another file that the check uses. With no `last`, there was one."""
        while True:
            changes = self._saves.wait(at_once=last is None)
            if last is None or any(map(self._saves.is_code, changes)):
                return self._read()
            if not _are_our_logs(changes) and (inputs := self._read()) != last:
                return inputs

    def _check(self, inputs: _Inputs) -> bool:
        """Whether it came to a report, which it does not if there is a newer save."""
        try:
            if isinstance(inputs, str):
                raise GraderError(inputs)
            report = self._session.check(inputs[1], self._runner, self._saves.interrupt)
            self._saves.insist_on_same()
            self._session.print_report(report)
        except _SavedAgain:
            return False
        except GraderError as error:
            show(map(printable, str(error).split("\n")))
        show(["", f"Checked at {time.strftime('%H:%M:%S')}. {WAITING}"])
        sys.stdout.flush()
        if output_is_lost():
            raise BrokenPipeError
        return True

    def _reopen(self) -> None:
        self._runner.close()
        self._opened_for = self._session.assignment
        self._runner = self._open_runner(self._opened_for)


def _are_our_logs(names: Iterable[str]) -> bool:
    """Output that is sent to a file beside the work would otherwise start one check after another."""
    try:
        for name in names:
            with open(name, "rb") as stream:
                stream.seek(max(os.path.getsize(name) - 200, 0))
                if WAITING.encode() not in stream.read().replace(b"\0", b""):  # PowerShell writes UTF-16
                    return False
    except OSError:
        return False
    return True


def _entries(root: Path) -> Iterator[str]:
    """The regular files, since a folder's time changes whenever we write into it."""
    folders = deque([str(root)])
    for _ in range(MAX_ENTRIES):
        if not folders:
            return
        with suppress(OSError), os.scandir(folders.popleft()) as listing:
            for entry in listing:
                if is_clutter(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                elif entry.is_file():
                    yield entry.path
