"""cohort.sqlite: each student's marked work and terms, as the last `grade` had them.

It holds nothing that `grade` cannot make again, so only the grader that wrote it reads it.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import grader
from grader.course.terms import Terms
from grader.errors import GraderError
from grader.feedback.attention import concerns
from grader.feedback.cohort import NO_MISTAKES
from grader.feedback.model import Explanation, Feedback
from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.results import SubmissionResult
from grader.model.submission import Note, Submission
from grader.reporting.report import Report
from grader.reporting.serialising import Serialiser
from grader.reporting.summary import Summary

FILE_NAME = "cohort.sqlite"
FORMAT = 1
TABLE = (
    "CREATE TABLE IF NOT EXISTS records (kind TEXT, name TEXT, key TEXT, text BLOB, PRIMARY KEY (kind, name))"
)
RECORD_FOLDERS = ("model", "course", "decisions", "feedback", "reporting")
AGAIN = "Run the same `grader grade` command again. No decision is lost."


@dataclass(frozen=True)
class Student:
    marked: SubmissionResult  # on every case, before anything that staff said
    terms: Terms
    explanations: tuple[Explanation, ...] = ()
    random_inputs: int | None = None


@dataclass(frozen=True)
class Published:
    """What a regrade needs of a student for whom nothing has changed."""

    for_staff: Report
    stamps: tuple[str, str]  # of their own page, and of that for staff


@dataclass(frozen=True)
class Run:
    """How the cohort was graded."""

    library: str  # a bundled assignment's name, or a folder
    library_digest: str
    seconds: float
    max_timeouts: int | None
    machine: Machine
    students: tuple[str, ...]
    notes: tuple[Note, ...]
    revealed: bool
    roster: Path | None
    policy: Path | None
    marks: tuple[Path, ...]
    private: tuple[Path, ...]  # what student code must not reach


@dataclass(frozen=True)
class Row:
    """One student in a queue."""

    summary: Summary
    digest: str  # of the submission
    flags: tuple[str, ...]  # the kinds of reason for which it needs a human
    mistakes: tuple[str, ...]  # each `Problem.mistake`, which is the same for all who share it
    repair: Fraction | None  # the raw mark with the grader's repair
    accepted: bool  # whether a repair is accepted
    failed: tuple[str, ...]  # the ids of the cases that it ran and did not pass
    so_far: Fraction | None

    @classmethod
    def of(cls, for_staff: Report) -> "Row":
        result = for_staff.result
        mistakes = (each for each in for_staff.problems if each.kind not in NO_MISTAKES)
        judged = (each for each in result.cases if result.started and each.verdict != "not-run")
        return cls(
            Summary.of(for_staff),
            result.submission.digest,
            tuple(concerns(result, for_staff.feedback or Feedback())),
            tuple(dict.fromkeys(problem.mistake for problem in mistakes)),
            result.repair.score if result.repair else None,
            result.accepted is not None,
            tuple(each.case.id for each in judged if not each.passed),
            so_far(result),
        )


def so_far(result: SubmissionResult) -> Fraction | None:
    """The final mark or, until there is one, what it would be if nothing were added."""
    if result.score is None:
        return None
    return sum((each.amount for each in result.adjustments), result.score)


@dataclass(frozen=True)
class Overview:
    rows: tuple[Row, ...]
    decisions: tuple[str, ...]  # the ids of those that the rows take into account


class Kept:
    """Nothing that is written shows before `commit`. Use it from one thread."""

    def __init__(self, database: sqlite3.Connection, serialiser: Serialiser) -> None:
        self._database, self._serialiser = database, serialiser

    def student(self, name: str) -> Student | None:
        return self._get("student", name)  # type: ignore[no-any-return]

    def published(self, name: str, inputs: str) -> Published | None:
        """The student's reports, if they were made from `inputs`, which is a digest."""
        return self._get("published", name) if self._key("published", name) == inputs else None

    def copy(self, submission: Submission) -> SubmissionResult | None:
        """The result of a changed program, whoever's it was."""
        result: SubmissionResult | None = self._get("copy", submission.digest)
        return result and replace(result, submission=submission)

    def overview(self) -> Overview:
        return self._get("overview", "")  # type: ignore[no-any-return]

    def look_alikes(self) -> tuple[tuple[str, ...], ...]:
        return self._get("look-alikes", "") or ()

    def edition(self) -> str | None:
        """A digest of the overview, which is far quicker to read."""
        return self._key("overview", "")

    def begin(self, run: Run, fresh: bool) -> None:
        """Forget what cannot hold for this run."""
        basis = _digest(ascii((_code_digest(), run.library_digest, run.seconds, run.machine)))
        if fresh or self._key("run", "") != basis:
            self._database.execute("DELETE FROM records")
        self._database.execute("DELETE FROM records WHERE kind = 'copy'")
        self._remove_all_but(run.students)
        text = json.dumps({"code": _code_digest(), "run": self._serialiser.dumps(run)})
        self._put("run", "", basis, text)

    def keep_student(self, student: Student) -> None:
        """A regrade writes only those who changed. It tells without the output, which is nearly all of it."""
        marked, name = student.marked, student.marked.submission.id
        outline = replace(marked, submission=replace(marked.submission, files={}), cases=(), trial=None)
        cases = [(each.verdict, each.near_limit) for each in marked.cases]
        key = _digest(
            f"{marked.submission.digest}{cases}{self._serialiser.dumps(replace(student, marked=outline))}"
        )
        if self._key("student", name) != key:
            self._put("student", name, key, self._serialiser.dumps(student))

    def keep_published(self, name: str, inputs: str, published: Published) -> None:
        """Without `inputs`, no later run takes them over."""
        self._put("published", name, inputs, self._serialiser.dumps(published) if inputs else "")

    def keep_copy(self, result: SubmissionResult) -> None:
        if result.score is not None:
            self._put("copy", result.submission.digest, "", self._serialiser.dumps(result))

    def keep_overview(self, overview: Overview) -> None:
        text = self._serialiser.dumps(overview)
        self._put("overview", "", _digest(text), text)

    def keep_look_alikes(self, students: tuple[tuple[str, ...], ...]) -> None:
        self._put("look-alikes", "", "", self._serialiser.dumps(students))

    def commit(self) -> None:
        self._database.commit()

    def _remove_all_but(self, students: Collection[str]) -> None:
        names = {
            name for (name,) in self._database.execute("SELECT name FROM records WHERE kind = 'student'")
        }
        gone = [(name,) for name in names - set(map(ascii, students))]
        self._database.executemany(
            "DELETE FROM records WHERE kind IN ('student', 'published') AND name = ?", gone
        )

    def _key(self, kind: str, name: str) -> str | None:
        query = "SELECT key FROM records WHERE kind = ? AND name = ?"
        return next((key for (key,) in self._database.execute(query, [kind, ascii(name)]).fetchall()), None)

    def _get(self, kind: str, name: str) -> Any:
        text = _text(self._database, kind, name)
        return text and self._serialiser.loads(text)

    def _put(self, kind: str, name: str, key: str, text: str) -> None:
        row = [kind, ascii(name), key, zlib.compress(text.encode(), 1)]
        self._database.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", row)


@contextmanager
def open_kept(out: Path, serialiser: Serialiser) -> Iterator[Kept]:
    with _database(out) as database:
        yield Kept(database, serialiser)


@contextmanager
def rewriting(out: Path, assignment: Assignment) -> Iterator[Kept]:
    """For `grade`, which holds the folder's lock. A file that is damaged is made anew."""
    path = out / FILE_NAME
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            is_sound = database.execute("PRAGMA quick_check").fetchone() == ("ok",)
            is_sound = is_sound and database.execute("PRAGMA user_version").fetchone() == (FORMAT,)
    except sqlite3.DatabaseError:
        is_sound = False
    if not is_sound:
        path.unlink(missing_ok=True)
        with _database(out) as database:
            database.execute(TABLE)
            database.execute(f"PRAGMA user_version = {FORMAT}")
    with open_kept(out, Serialiser(assignment)) as kept:
        yield kept


def read_run(out: Path) -> Run:
    if not (out / FILE_NAME).is_file():
        raise GraderError(
            f"{out} has no {FILE_NAME}. Name the folder that `grader grade` wrote, or grade again."
        )
    with _database(out) as database:
        is_ours = database.execute("PRAGMA user_version").fetchone() == (FORMAT,)
        return _run(out, _text(database, "run", "") if is_ours else None)


@lru_cache(maxsize=1)  # it names every student, and is read for each one who is opened
def _run(out: Path, text: str | None) -> Run:
    stored = json.loads(text or "{}")
    if stored.get("code") != _code_digest():
        raise GraderError(f"{out} is unfinished, or was written by another version of the grader. {AGAIN}")
    run: Run = Serialiser(Assignment("", out, "", (), {}, ())).loads(stored["run"])
    return run


@contextmanager
def _database(out: Path) -> Iterator[sqlite3.Connection]:
    path = out / FILE_NAME
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            yield database
    except sqlite3.OperationalError as error:
        raise GraderError(f"Cannot use {path}: {error}. If the disk is full, make room.") from None
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise GraderError(f"{path} is damaged ({error}). Delete it. {AGAIN}") from None


def _text(database: sqlite3.Connection, kind: str, name: str) -> str | None:
    query = "SELECT text FROM records WHERE kind = ? AND name = ?"
    found = database.execute(query, [kind, ascii(name)]).fetchall()
    return zlib.decompress(found[0][0]).decode() if found else None


@cache
def _code_digest() -> str:
    """Of the code that defines the records, whose fields are stored by position."""
    package = Path(grader.__file__).parent
    paths = [path for folder in RECORD_FOLDERS for path in sorted((package / folder).glob("*.py"))]
    return _digest("".join(path.read_text(encoding="utf-8") for path in paths))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
