"""Showing how far a run has come: a bar on a terminal, plain lines elsewhere."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, NoReturn

from grader.runner.scheduler import Progress

if TYPE_CHECKING:
    from tqdm import tqdm

BAR_AFTER_SECONDS = 0.5  # a quicker run needs no bar, and is spared importing one
LINE_EVERY_SECONDS = 30


class ProgressDisplay:
    """It writes to stderr, so that stdout holds only results."""

    def __init__(self, total_cases: int = 0) -> None:
        self.total, self._unit, self._done = total_cases, "cases", 0
        self._started = self._last_line = monotonic()
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> "ProgressDisplay":
        return self

    def __exit__(self, *error: object) -> None:
        self._close_bar()

    def update(self, progress: Progress) -> None:
        self._show(progress.cases_done, time_left(progress))

    def count_instead(self, total: int, unit: str) -> None:
        """Begin a stage whose time cannot be foreseen, so that `advance` gives no estimate."""
        self._close_bar()
        self.total, self._unit, self._done = total, unit, 0
        self._show(0)

    def advance(self) -> None:
        self._show(self._done + 1)

    def _show(self, done: int, left: str = "") -> None:
        self._done, now = done, monotonic()
        if not sys.stderr.isatty():
            if now - self._last_line >= LINE_EVERY_SECONDS:
                self._last_line = now
                count = f"{done:,} of {self.total:,} {self._unit} done"
                print(", ".join(filter(None, (count, left))), file=sys.stderr, flush=True)
            return
        if self._bar is None and now - self._started >= BAR_AFTER_SECONDS:
            from tqdm import tqdm

            layout = "{percentage:3.0f}%|{bar}| {n:,}/{total:,} " + self._unit + ", {elapsed}{postfix}"
            self._bar = tqdm(total=self.total, bar_format=layout, leave=False, dynamic_ncols=True, miniters=0)
        if self._bar is not None:
            self._bar.set_postfix_str(left, refresh=False)
            self._bar.update(done - self._bar.n)

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For printing lines above the bar."""
        if self._bar is None:
            yield
        else:
            with self._bar.external_write_mode():
                yield


def time_left(progress: Progress) -> str:
    """With a bound, since a case's time cannot be told from those before it."""
    at_most = f"at most {duration(progress.seconds_at_most)}"
    if progress.seconds_left is None or 2 * progress.seconds_left >= progress.seconds_at_most:
        return f"{at_most} left"
    return f"{duration(progress.seconds_left)} left at this pace, {at_most}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
