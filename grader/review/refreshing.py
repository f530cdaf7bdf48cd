"""Keeps the reports up to date with the decisions, whoever makes them, while the tutor works on."""

import threading
from collections.abc import Callable
from pathlib import Path

from grader.course import decision_files
from grader.model.errors import GraderError


class Refresher:
    """A context in which `refresh` follows any change of the decisions. It is also called at the end."""

    def __init__(self, out: Path, refresh: Callable[[], object], seconds: float = 1) -> None:
        self.fault = ""  # why the last refresh failed
        self._out, self._refresh, self._seconds = out, refresh, seconds
        self._sizes: dict[Path, int] | None = None
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> "Refresher":
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopped.set()
        self._thread.join()
        self._catch_up()

    def _watch(self) -> None:
        while not self._stopped.wait(self._seconds * (10 if self.fault else 1)):
            self._catch_up()

    def _catch_up(self) -> None:
        try:
            sizes = {path: path.stat().st_size for path in decision_files.paths(self._out)}  # they only grow
            if sizes != self._sizes or self.fault:
                self._refresh()
            self._sizes, self.fault = sizes, ""
        except (GraderError, OSError) as error:
            self.fault = str(error)
