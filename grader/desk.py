"""A graded cohort, opened again to make decisions on it. `grader.decisions` shows how it is used."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import cache
from pathlib import Path

from grader.choosing import choose_assignment
from grader.course.rulings import Rulings, mended
from grader.decisions import files
from grader.decisions.checking import check, check_copy
from grader.decisions.kept import (
    AGAIN,
    FILE_NAME,
    Kept,
    Overview,
    Row,
    Run,
    Student,
    open_kept,
    read_run,
    so_far,
)
from grader.decisions.ledger import Ledger
from grader.decisions.records import AcceptRepair, Action, Decision, SavedComment, Undo, new_id, question
from grader.decisions.settling import Settling
from grader.errors import GraderError
from grader.grading import open_runner, report_on, require_confinement
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult
from grader.model.submission import CONFLICT, Submission
from grader.publishing import Publisher, reports_for
from grader.reporting.changes import MarkChange
from grader.reporting.report import Report
from grader.reporting.serialising import Serialiser
from grader.results_file import read_results
from grader.runner.local import Runner
from grader.runner.store import Store
from grader.scoring import grade_many


@dataclass(frozen=True)
class Screen:
    """One student, with every decision that is on disk now."""

    for_student: Report
    for_staff: Report
    decisions: tuple[Decision, ...]  # those on this student that stand, including any that have lapsed
    rulings: Rulings  # what the policy and the sheets say

    @property
    def seen(self) -> tuple[str, ...]:
        return tuple(each.id for each in self.decisions)

    @property
    def current(self) -> list[Decision]:
        """Those that have not lapsed."""
        submission = self.for_staff.result.submission
        return [each for each in self.decisions if each.students[submission.id] == submission.digest]


@dataclass(frozen=True)
class Standing:
    mark: Fraction | None  # so far, with every adjustment; None after a fault of the grader
    is_final: bool
    in_conflict: bool

    @classmethod
    def of(cls, result: SubmissionResult) -> "Standing":
        in_conflict = any(note.kind == CONFLICT for note in result.notes)
        return cls(so_far(result), result.final is not None, in_conflict)


@dataclass(frozen=True)
class Change:
    id: str
    before: Standing
    after: Standing


@dataclass(frozen=True)
class _Library:
    run: Run
    assignment: Assignment
    serialiser: Serialiser


class Desk:
    """Each call reads the folder afresh, so threads, processes and a regrade can share it."""

    def __init__(
        self,
        out: Path,
        assignment: str | Path | Assignment | None = None,
        *,
        python: str | None = None,
        sandbox: bool = True,
    ) -> None:
        """Name the `assignment` where its folder is not where `grade` found it."""
        self.out, self._named, self._python, self._sandbox = out, assignment, python, sandbox
        self._loaded = self._load(read_run(out))
        self._overviews: dict[str | None, Overview] = {}  # the last one, by the edition that it grew from

    @property
    def assignment(self) -> Assignment:
        """With every case, dropped or not."""
        return self._library().assignment

    def ledger(self) -> Ledger:
        return files.read_ledger(self.out)

    def rows(self) -> list[Row]:
        """By id. Only students whom a decision has touched since the last call or `refresh` are loaded."""
        with self._open() as session:
            ledger, edition = self.ledger(), session.kept.edition()
            overview = self._overviews.get(edition) or session.kept.overview()
            rows = {row.summary.id: row for row in overview.rows}
            known = set(overview.decisions)
            touched = set() if known <= ledger.decisions.keys() else set(rows)  # some file was removed
            for decision in ledger.decisions.values():
                if decision.id not in known:
                    touched |= ledger.touched_by(decision, rows)
            settling = session.settling(ledger)
            for name in touched:
                _, for_staff = reports_for(session.student(name), settling, reveal=True)
                rows[name] = Row.of(for_staff)
        self._overviews = {edition: Overview(tuple(rows.values()), tuple(ledger.decisions))}
        return [rows[name] for name in sorted(rows)]

    def look_alikes(self) -> dict[str, tuple[str, ...]]:
        """For each student whose code is like that of others, the ids of all in that set."""
        with self._open() as session:
            return {name: alike for alike in session.kept.look_alikes() for name in alike}

    def student(self, name: str) -> Screen:
        with self._open() as session:
            ledger, student = self.ledger(), session.student(name)
            reports = reports_for(student, session.settling(ledger), session.run.revealed)
        return Screen(*reports, tuple(ledger.standing(name)), student.terms.rulings)

    def try_copy(self, name: str, changed: Mapping[str, bytes]) -> Report:
        """Run the submission confined, with `changed` in place of its files. No mark changes.

        The report has no tutors' marks. To see the final mark, `preview` an AcceptRepair of the same files.
        """
        with self._open() as session:
            submission = session.student(name).marked.submission
            check_copy(dict(changed), submission, session.assignment)
            settling = session.settling(self.ledger())
            result = settling.mark_copy(mended(session.assignment, submission, changed))
        result = replace(result, awaited=tuple(settling.assignment.by_tutor))
        return report_on(settling.assignment, result, settling.machine, "staff")

    def preview(
        self,
        action: Action,
        students: Iterable[str] = (),
        seen: Collection[str] = (),
        saving: SavedComment | None = None,
    ) -> list[Change]:
        """Whose mark `decide` would change. Nothing is saved."""
        with self._open() as session:
            ledger = self.ledger()
            drafts = _drafts(session, ledger, "preview", action, students, seen, saving)
            before, after = session.settling(ledger), session.settling(ledger.with_added(drafts))
            changes = []
            for name in sorted(after.ledger.touched_by(drafts[-1], set(session.run.students))):
                student = session.student(name)
                old, new = (
                    Standing.of(each.settle(student.marked, student.terms)) for each in (before, after)
                )
                if old != new:
                    changes.append(Change(name, old, new))
        return changes

    def decide(
        self,
        by: str,
        action: Action,
        students: Iterable[str] = (),
        seen: Collection[str] = (),
        digests: Mapping[str, str] | None = None,
        saving: SavedComment | None = None,
    ) -> Decision:
        """Save one decision for all of `students`. An Undo that names some is for those alone.

        It replaces the answers to the same question whose ids the tutor has `seen`, and conflicts with any
        other. `digests` are those of the submissions that the tutor saw, which must not have changed.
        `saving` is a new saved comment that the action uses. It is kept only if the action is.
        """
        with self._open() as session:
            ledger = self.ledger()
            drafts = _drafts(session, ledger, by, action, students, seen, saving)
            decision = drafts[-1]
            for name, digest in (digests or {}).items():
                if decision.students.get(name, digest) != digest:
                    raise GraderError(f"The submission of {name} has changed. Look at it again.")
            # A decision that cannot be carried out must not be saved, or it would stop every report.
            if isinstance(action, AcceptRepair | Undo):
                settling = session.settling(ledger.with_added(drafts))
            if isinstance(action, AcceptRepair):
                for student in map(session.student, decision.students):
                    settling.settle(student.marked, student.terms)
        for draft in drafts:
            files.append(self.out, draft)
        return decision

    def refresh(self) -> list[MarkChange]:
        """Bring the reports up to date with the decisions. It reads every student, so do not wait on it."""
        with Store(self.out) as store, self._open(store) as session:
            if not is_stale(self.out):
                return []
            publisher = Publisher(self.out, session.run, session.settling(self.ledger()), session.kept)
            for name in session.run.students:
                publisher.add(session.student(name))
            return publisher.finish()

    def _library(self) -> _Library:
        run, loaded = read_run(self.out), self._loaded
        if (run.library_digest, run.seconds) == (loaded.run.library_digest, loaded.run.seconds):
            return replace(loaded, run=run)
        self._loaded = self._load(run)
        return self._loaded

    def _load(self, run: Run) -> _Library:
        assignment = choose_assignment(self._named or run.library, None, run.seconds)
        if assignment.digest != run.library_digest:
            raise GraderError(
                f"The cases in {assignment.folder} have changed since {self.out} was graded. {AGAIN}"
            )
        return _Library(run, assignment, Serialiser(assignment))

    @contextmanager
    def _open(self, store: Store | None = None) -> Iterator["_Session"]:
        library = self._library()

        def start() -> Runner:
            private = [self.out, *library.run.private]
            runner = open_runner(library.assignment, private, python=self._python, sandbox=self._sandbox)
            if self._sandbox:
                require_confinement(runner)
            return runner

        with open_kept(self.out, library.serialiser) as kept, ExitStack() as stack:
            yield _Session(self.out, library, kept, store, cache(lambda: stack.enter_context(start())))


class _Busy(Exception):
    """Another run holds the folder's lock."""


class _Session:
    """One call's use of the folder. A runner is started only if something has to be marked."""

    def __init__(
        self, out: Path, library: _Library, kept: Kept, store: Store | None, runner: Callable[[], Runner]
    ) -> None:
        self.run, self.assignment, self.kept = library.run, library.assignment, kept
        self._out, self._store, self._runner = out, store, runner

    def student(self, name: str) -> Student:
        student = self.kept.student(name)
        if student is None:
            raise GraderError(f"No student has the id {name!r}.")
        return student

    def settling(self, ledger: Ledger) -> Settling:
        return Settling(self.assignment, self.run.machine, ledger, self._mark_copy)

    def _mark_copy(self, copy: Submission) -> SubmissionResult:
        if known := self.kept.copy(copy):
            return known
        runner = self._runner()
        if runner.machine.python != self.run.machine.python:
            raise GraderError(
                f"The cohort was graded on Python {self.run.machine.python}, and a copy would run on "
                f"{runner.machine.python}. Name that interpreter with --python, or grade again."
            )
        with ExitStack() as stack:
            store = self._store
            with suppress(_Busy):  # then the copy is run without the observations
                store = store or stack.enter_context(Store(self._out, waiting=_give_up))
            (result,) = grade_many(self.assignment, [copy], runner, self.run.max_timeouts, store=store)
        self.kept.keep_copy(result)
        self.kept.commit()
        return result


def _give_up() -> None:
    raise _Busy


def _drafts(
    session: _Session,
    ledger: Ledger,
    by: str,
    action: Action,
    students: Iterable[str],
    seen: Collection[str],
    saving: SavedComment | None,
) -> list[Decision]:
    """The decision on `action` comes last."""
    if saving is None:
        return [_drafted(session, ledger, by, action, students, seen)]
    first = _drafted(session, ledger, by, saving, (), ())
    return [first, _drafted(session, ledger.with_added([first]), by, action, students, seen)]


def _drafted(
    session: _Session, ledger: Ledger, by: str, action: Action, students: Iterable[str], seen: Collection[str]
) -> Decision:
    if not by.strip():
        raise GraderError("A decision needs the name of whoever makes it.")
    # Only an outline of each, since a decision may be for the whole class.
    results = [replace(session.student(name).marked, cases=()) for name in dict.fromkeys(students)]
    check(action, results, session.assignment, ledger)
    digests = {each.submission.id: each.submission.digest for each in results}
    replaces = set()
    for name in digests or [None]:
        for earlier in ledger.about(name):
            if earlier.id in seen and question(action) and question(earlier.action) == question(action):
                replaces |= {earlier.id, *earlier.replaces}
    at = datetime.now().astimezone().isoformat(timespec="milliseconds")
    return Decision(new_id(), by.strip(), at, action, digests, tuple(sorted(replaces)))


def is_stale(out: Path) -> bool:
    """Whether the decisions are other than those that results.json was written with."""
    return read_results(out / "results.json").get("decisions_digest") != files.read_ledger(out).digest


def catch_up(reports: Path) -> None:
    """Refresh a folder of reports, or that of a results.json, if decisions have been made or merged since."""
    out = reports.parent if reports.name == "results.json" else reports
    is_whole = (out / FILE_NAME).is_file() or files.paths(out)  # else only the results were copied
    if is_whole and is_stale(out):
        Desk(out).refresh()
