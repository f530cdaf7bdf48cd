"""Observations, stored in one SQLite file so that no case is run twice."""

import json
import sqlite3
import tempfile
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from grader.model.errors import GraderError
from grader.runner.replies import Reply

FILE_NAME = "observations.sqlite"
FORMAT = 1
TABLE = """CREATE TABLE IF NOT EXISTS observations (
    program TEXT, inputs TEXT, time_limit REAL, reply BLOB, PRIMARY KEY (program, inputs))"""


class Store:
    """While open it holds the file's lock, which is also what keeps two runs out of one folder."""

    def __init__(self, folder: Path, fresh: bool = False, waiting: Callable[[], None] = lambda: None) -> None:
        self._path = folder / FILE_NAME
        self._lock = threading.Lock()  # searches for repairs run side by side
        self.has_all = True  # whether every reply that it was given since opening could be stored
        folder.mkdir(parents=True, exist_ok=True)
        with self._as_grader_error():
            try:
                self._database = self._open(fresh, waiting)
            except sqlite3.DatabaseError as error:
                if not fresh or isinstance(error, sqlite3.OperationalError):
                    raise
                self._path.unlink()  # damaged, and not wanted anyway
                self._database = self._open(fresh, waiting)

    def _open(self, fresh: bool, waiting: Callable[[], None]) -> sqlite3.Connection:
        told = False
        while True:
            database = sqlite3.connect(self._path, timeout=0.2, check_same_thread=False)
            try:
                self._set_up(database, fresh)
                return database
            except BaseException as error:
                database.close()
                if not _is_locked(error):
                    raise
            if not told:
                _require_locks(self._path.parent)
                waiting()
                told = True

    def _set_up(self, database: sqlite3.Connection, fresh: bool) -> None:
        database.execute("BEGIN EXCLUSIVE")
        database.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the lock from here until closing
        if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise GraderError(f"{self._path} has format {found}, from a later grader. Use another --out.")
        database.execute(TABLE)
        database.execute(f"PRAGMA user_version = {FORMAT}")
        if fresh:
            database.execute("DELETE FROM observations")
        database.commit()
        database.execute("PRAGMA journal_mode = TRUNCATE")
        database.execute("PRAGMA synchronous = NORMAL")

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            with suppress(sqlite3.Error):
                self._database.execute("PRAGMA journal_mode = DELETE")  # leaves the one file
            self._database.close()

    def load(self, program: str, time_limit: float) -> dict[str, Reply]:
        """By inputs, the replies that a run under this time limit would give again."""
        with self._lock, self._as_grader_error():
            query = "SELECT inputs, time_limit, reply FROM observations WHERE program = ?"
            rows = self._database.execute(query, [program])
            stored = [(inputs, limit, json.loads(zlib.decompress(reply))) for inputs, limit, reply in rows]
        return {
            inputs: reply
            for inputs, limit, reply in stored
            if limit == time_limit
            or reply.get("endless")
            or (reply["end"] != "timeout" and reply["seconds"] <= time_limit)
        }

    def revision(self, program: str) -> tuple[int, float]:
        """It changes when the program's replies do, and needs none of them to be read."""
        with self._lock, self._as_grader_error():
            query = "SELECT count(*), total(rowid) FROM observations WHERE program = ?"
            count, total = self._database.execute(query, [program]).fetchone()
        return count, total

    def save(self, program: str, time_limit: float, replies: dict[str, Reply]) -> None:
        rows = [
            (program, inputs, time_limit, zlib.compress(json.dumps(reply).encode(), 1))
            for inputs, reply in replies.items()
            if reply["end"] != "grader-error" and not reply.get("doubtful")
        ]
        with self._lock, self._as_grader_error(), self._database:
            self.has_all = self.has_all and len(rows) == len(replies)
            self._database.executemany("INSERT OR REPLACE INTO observations VALUES (?, ?, ?, ?)", rows)

    @contextmanager
    def _as_grader_error(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            advice = "If the disk is full, make room; the same command then carries on."
            raise GraderError(f"Cannot use {self._path}: {error}. {advice}") from None
        except (sqlite3.DatabaseError, zlib.error) as error:
            raise GraderError(f"{self._path} is damaged ({error}). Run again with --fresh.") from None


def _is_locked(error: BaseException) -> bool:
    return isinstance(error, sqlite3.OperationalError) and "locked" in str(error)


def _require_locks(folder: Path) -> None:
    """SQLite reports a file system without locks as a lock that someone holds. Nobody holds a new file's."""
    with tempfile.TemporaryDirectory(prefix=".", dir=folder) as private:
        try:
            with closing(sqlite3.connect(Path(private, FILE_NAME), timeout=0)) as database:
                database.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if not _is_locked(error):
                raise
            raise GraderError(
                f"Files cannot be locked in {folder}, as on a network folder that is mounted without locks. "
                "Choose an --out on a local disk."
            ) from None
