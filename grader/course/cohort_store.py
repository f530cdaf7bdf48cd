"""cohort.sqlite, format 2: each student's marked work and terms, as the last `grade` had them.

The run, the students and the copies open in every later release. The other records only save time, and are
made anew by any other code than that which wrote them.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

import grader
from grader.course import migration
from grader.course.assessment import Student
from grader.course.roster.people import Identities, Identity
from grader.feedback.attention import flags_of
from grader.feedback.cards import Feedback
from grader.feedback.common_mistakes import NO_MISTAKES
from grader.feedback.report import Report
from grader.model.assignment import Assignment, RubricItem
from grader.model.errors import GraderError
from grader.model.image import Image
from grader.model.notes import Note
from grader.model.observation import Machine
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.reports.serialiser import Serialiser
from grader.reports.summary import Summary

FILE_NAME = "cohort.sqlite"
FORMAT = 2
TABLE = (
    "CREATE TABLE IF NOT EXISTS records (kind TEXT, name TEXT, key TEXT, text BLOB, PRIMARY KEY (kind, name))"
)
AGAIN = "Run the same `grader grade` command again. No decision is lost."
T = TypeVar("T")


@dataclass(frozen=True)
class Published:
    """What a regrade needs of a student for whom nothing has changed."""

    for_staff: Report
    stamps: tuple[str, str]  # of their own page, and of that for staff


@dataclass(frozen=True)
class RunSettings:
    """How the cohort was graded."""

    library: str  # a bundled assignment's name, or a folder
    library_digest: str
    seconds: float
    max_timeouts: int | None
    machine: Machine
    people: tuple[Identity, ...]
    notes: tuple[Note, ...]
    revealed: bool
    roster: Path | None
    policy: Path | None
    marks: tuple[Path, ...]
    private: tuple[Path, ...]  # what student code must not reach
    out: Path  # where the reports were, so that a library which has moved with them is found
    pictures: Mapping[str, tuple[Image, ...]] = field(default_factory=dict)  # the reference's, by case

    @cached_property
    def students(self) -> tuple[str, ...]:
        return tuple(each.id for each in self.people)

    @cached_property
    def identities(self) -> Identities:
        return Identities(self.people)


@dataclass(frozen=True)
class Row:
    """One student in a queue."""

    summary: Summary
    digest: str  # of the submission
    flags: tuple[str, ...]  # the kinds of reason for which it needs a human
    mistakes: tuple[tuple[str, str], ...]  # the id and the title of each
    repair: Fraction | None  # the raw mark with the grader's repair
    failed: tuple[str, ...]  # the ids of the cases that it ran and did not pass
    dismissed: tuple[str, ...]
    logic: str = ""  # the edits of logic that were found, in words, which others may share
    group: str = ""
    items: tuple[RubricItem, ...] = ()
    marked_by: Mapping[str, str] = field(default_factory=dict)  # by criterion

    @classmethod
    def of(cls, for_staff: Report) -> "Row":
        result = for_staff.result
        mistakes = (each for each in for_staff.problems if each.kind not in NO_MISTAKES)
        judged = (each for each in result.cases if result.started and each.verdict != "not-run")
        return cls(
            Summary.of(for_staff),
            result.submission.digest,
            tuple(flags_of(result, for_staff.feedback or Feedback())),
            tuple({problem.mistake_id: problem.family or problem.mistake for problem in mistakes}.items()),
            result.repair.score if result.repair else None,
            tuple(each.case.id for each in judged if not each.passed),
            result.dismissed,
            " ".join(sorted({edit.text for edit in result.located.edits})) if result.located else "",
            result.submission.group,
            result.items,
            result.marked_by,
        )


@dataclass(frozen=True)
class Overview:
    rows: tuple[Row, ...] = ()
    decisions: tuple[str, ...] = ()  # the ids of those that the rows take into account


class CohortStore:
    """Nothing that is written shows before `commit`. Use it from one thread."""

    def __init__(self, database: sqlite3.Connection, serialiser: Serialiser) -> None:
        self._database, self._serialiser = database, serialiser

    def student(self, name: str) -> Student | None:
        return self._get("student", name, Student)

    def published(self, name: str, inputs: str) -> Published | None:
        """The student's reports, if they were made from `inputs`, which is a digest."""
        return self._get("published", name, Published) if self._key("published", name) == inputs else None

    def copy(self, assignment: Assignment, submission: Submission) -> SubmissionResult | None:
        """The result of a changed program on those cases, whoever's it was."""
        result = self._get(
            "copy", _copy_name(submission, [each.id for each in assignment.cases]), SubmissionResult
        )
        return result and replace(result, submission=submission)

    def version(self, digest: str) -> Submission | None:
        """The code of any work that was graded in this folder, even if it has since been replaced."""
        return self._get("version", digest, Submission)

    def overview(self) -> Overview:
        """Empty if other code wrote it."""
        return self._get("overview", _code_digest(), Overview) or Overview()

    def look_alikes(self) -> tuple[tuple[str, ...], ...]:
        return tuple(map(tuple, json.loads(_text(self._database, "look-alikes", "") or "[]")))

    def edition(self) -> str | None:
        """A digest of the overview, which is far quicker to read."""
        query = "SELECT key FROM records WHERE kind = 'overview'"
        return next((key for (key,) in self._database.execute(query).fetchall()), None)

    def begin(self, run: RunSettings, fresh: bool) -> None:
        """Forget what cannot hold for this run."""
        basis = _digest(ascii((_code_digest(), run.library_digest, run.seconds, run.machine)))
        if fresh or self._key("run", "") != basis:
            self._database.execute("DELETE FROM records WHERE kind != 'version'")
        self._database.execute("DELETE FROM records WHERE kind = 'copy'")
        self._remove_all_but(run.students)
        self._put("run", "", basis, self._serialiser.dumps(run))

    def save_student(self, student: Student) -> None:
        """A regrade writes only those who changed. It tells without the output, which is nearly all of it."""
        marked, name = student.marked, student.marked.submission.id
        outline = replace(marked, submission=replace(marked.submission, files={}), cases=(), trial=None)
        cases = [(each.verdict, each.near_limit) for each in marked.cases]
        key = _digest(
            f"{marked.submission.digest}{cases}{self._serialiser.dumps(replace(student, marked=outline))}"
        )
        if self._key("student", name) != key:
            self._put("student", name, key, self._serialiser.dumps(student))
            work = marked.submission
            code = {path: content for path, content in work.files.items() if path.endswith(".py")}
            version = Submission("", code, work.entry, notebook=work.notebook)
            self._put("version", work.digest, "", self._serialiser.dumps(version))

    def save_published(self, name: str, inputs: str, published: Published) -> None:
        """Without `inputs`, no later run takes them over."""
        self._put("published", name, inputs, self._serialiser.dumps(published) if inputs else "")

    def save_copy(self, result: SubmissionResult) -> None:
        if result.score is not None:
            name = _copy_name(result.submission, [each.case.id for each in result.cases])
            self._put("copy", name, "", self._serialiser.dumps(result))

    def save_overview(self, overview: Overview) -> None:
        text = self._serialiser.dumps(overview)
        self._database.execute("DELETE FROM records WHERE kind = 'overview'")
        self._put("overview", _code_digest(), _digest(text), text)

    def save_look_alikes(self, students: tuple[tuple[str, ...], ...]) -> None:
        self._put("look-alikes", "", "", json.dumps(students))

    def commit(self) -> None:
        self._database.commit()

    def upgrade(self, assignment: Assignment) -> None:
        """From format 1, in one transaction. `assignment` is the library that the cohort was graded with."""
        if _format(self._database) == FORMAT:
            return
        self._database.execute("BEGIN IMMEDIATE")
        if _format(self._database) == FORMAT:  # another process came first
            self._database.rollback()
            return
        old, people = migration.Format1(assignment), []
        run_text = _text(self._database, "run", "") or ""
        for (text,) in self._database.execute("SELECT text FROM records WHERE kind = 'student'").fetchall():
            student = old.student(zlib.decompress(text).decode())
            people.append(Identity.of(student.marked.submission))
            self.save_student(student)
        copies = self._database.execute("SELECT text FROM records WHERE kind = 'copy'").fetchall()
        self._database.execute("DELETE FROM records WHERE kind IN ('copy', 'published', 'overview')")
        for (text,) in copies:
            self.save_copy(old.result(zlib.decompress(text).decode()))
        run = Serialiser().loads(migration.run_text(run_text), RunSettings)
        people.sort(key=lambda each: each.id)
        self._put("run", "", "", self._serialiser.dumps(replace(run, people=tuple(people))))
        self._database.execute(f"PRAGMA user_version = {FORMAT}")
        self.commit()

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

    def _get(self, kind: str, name: str, record: type[T]) -> T | None:
        text = _text(self._database, kind, name)
        return self._serialiser.loads(text, record) if text else None

    def _put(self, kind: str, name: str, key: str, text: str) -> None:
        row = [kind, ascii(name), key, zlib.compress(text.encode(), 1)]
        self._database.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", row)


@contextmanager
def open_cohort(out: Path, serialiser: Serialiser) -> Iterator[CohortStore]:
    with _database(out) as database:
        yield CohortStore(database, serialiser)


@contextmanager
def rewriting(out: Path, assignment: Assignment) -> Iterator[CohortStore]:
    """For `grade`, which holds the folder's lock. A file that is damaged, or older, is made anew."""
    path = out / FILE_NAME
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            is_sound = database.execute("PRAGMA quick_check").fetchone() == ("ok",)
            is_sound = is_sound and _format(database) == FORMAT
    except sqlite3.DatabaseError:
        is_sound = False
    if not is_sound:
        path.unlink(missing_ok=True)
        with _database(out) as database:
            database.execute(TABLE)
            database.execute(f"PRAGMA user_version = {FORMAT}")
    with open_cohort(out, Serialiser(assignment)) as cohort:
        yield cohort


def read_run(out: Path) -> RunSettings:
    """It names no student until a file of format 1 has had its `upgrade`."""
    if not (out / FILE_NAME).is_file():
        raise GraderError(
            f"{out} has no {FILE_NAME}. Name the folder that `grader grade` wrote, or grade again."
        )
    with _database(out) as database:
        database.execute("BEGIN")  # so that the format is that of the text
        found = _format(database)
        text = _text(database, "run", "") if found in (1, FORMAT) else None
    if found > FORMAT:
        raise GraderError(f"{out / FILE_NAME} has format {found}, and this grader reads {FORMAT}. {AGAIN}")
    if text is None:
        raise GraderError(f"{out} is unfinished. {AGAIN}")
    return _run(text if found == FORMAT else migration.run_text(text))


@lru_cache(maxsize=1)  # it names every student, and is read for each one who is opened
def _run(text: str) -> RunSettings:
    return Serialiser().loads(text, RunSettings)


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


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _text(database: sqlite3.Connection, kind: str, name: str) -> str | None:
    query = "SELECT text FROM records WHERE kind = ? AND name = ?"
    found = database.execute(query, [kind, ascii(name)]).fetchall()
    return zlib.decompress(found[0][0]).decode() if found else None


def _copy_name(copy: Submission, cases: list[str]) -> str:
    return _digest(ascii((copy.digest, cases)))


@cache
def _code_digest() -> str:
    paths = sorted(Path(grader.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
