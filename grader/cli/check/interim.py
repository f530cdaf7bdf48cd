"""What a check has found so far, shown while a slow case or the search for a repair keeps it going."""

from __future__ import annotations

import sys
from collections.abc import Callable
from threading import Timer
from time import monotonic
from typing import TYPE_CHECKING

from grader.cli.progress import ProgressDisplay
from grader.reports.terminal.style import Style

if TYPE_CHECKING:
    from grader.feedback.report import Report

FIRST_SECONDS = 1.5
LATER_SECONDS = 5  # at least, between two editions


class InterimResults:
    """They go to stderr, so that stdout holds only the whole result."""

    def __init__(self, bar: ProgressDisplay, for_log: Callable[[str], str]) -> None:
        self._bar, self._for_log = bar, for_log
        self._due = monotonic() + FIRST_SECONDS
        self._cases_shown: int | None = None
        self._timer: Timer | None = None

    def __enter__(self) -> InterimResults:
        return self

    def __exit__(self, *error: object) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()

    def while_running(self, cases_done: int, so_far: Callable[[], Report | None]) -> None:
        if monotonic() >= self._due and cases_done != self._cases_shown:
            self._cases_shown, self._due = cases_done, monotonic() + LATER_SECONDS
            self._show(so_far(), "Still running.")

    def while_searching(self, report: Report) -> None:
        """The search tells of no progress, so a timer shows the report if it lasts."""
        self._timer = Timer(self._due - monotonic(), self._show, [report, "Trying small edits on a copy."])
        self._timer.start()

    def _show(self, report: Report | None, doing: str) -> None:
        from grader.reports.terminal.check import interim_lines

        lines = [
            *interim_lines(report, Style()),
            f"{doing} Ctrl-C stops, and shows these results in full.",
            "",
        ]
        with self._bar.paused():
            print(*map(self._for_log, lines), sep="\n", file=sys.stderr, flush=True)
