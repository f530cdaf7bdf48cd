"""A graded cohort, opened again to make decisions on it.

cohort = GradedCohort(Path("reports/lab"))
screen = cohort.student("s1")
cohort.preview(DropCase("gates-3"))  # a Change for each mark that would change
made = cohort.decide("tutor-a", GiveMark("style", Fraction(2)), ["s1"], seen=screen.seen)
cohort.decide("tutor-a", Undo(made.id))
cohort.refresh()  # the pages, index.html, grades.csv and results.json
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import cache
from pathlib import Path

from grader.course import migration
from grader.course.assessment import Assessor, Student, edited
from grader.course.cohort_store import (
    AGAIN,
    FILE_NAME,
    CohortStore,
    Overview,
    Row,
    RunSettings,
    open_cohort,
    read_run,
)
from grader.course.decisions.actions import (
    AcceptRepair,
    Action,
    Decision,
    Dismiss,
    DropCase,
    GiveMark,
    SavedComment,
    Undo,
    new_id,
)
from grader.course.decisions.ledger import Ledger, append_decision, decision_paths, read_ledger
from grader.course.validation import check, check_copy, check_drops
from grader.feedback.diagnosis import report_on
from grader.feedback.report import Report
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.final import HoldReason
from grader.model.notes import Note
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.pipeline.publisher import UNFINISHED, Publisher, reports_for
from grader.pipeline.selection import choose_assignment
from grader.reports.mark_changes import MarkChange
from grader.reports.results_json import read_results
from grader.reports.serialiser import Serialiser
from grader.runner.pool import Runner, open_runner, require_confinement
from grader.runner.run_and_mark import grade_many
from grader.runner.scheduler import Progress
from grader.runner.store import Store


@dataclass(frozen=True)
class Screen:
    """One student, with every decision that is on disk now."""

    for_student: Report
    for_staff: Report
    decisions: tuple[Decision, ...]  # those on this student that stand, by any route and for any version
    out_of_date: tuple[Decision, ...]  # those of them that hold the mark, since the work has changed
    earlier: Submission | None = None  # the code that the latest of those was for, if it is known

    @property
    def seen(self) -> tuple[str, ...]:
        """What a decision made here may replace. One in a file is changed only there."""
        return tuple(each.id for each in self.decisions if not each.is_from_a_file)

    @property
    def current(self) -> list[Decision]:
        """Those that are for the present work."""
        submission = self.for_staff.result.submission
        return [each for each in self.decisions if each.students[submission.id] == submission.digest]


@dataclass(frozen=True)
class MarkState:
    score: Fraction | None  # the raw mark
    final: Fraction | None
    held: tuple[HoldReason, ...]

    @classmethod
    def of(cls, result: SubmissionResult) -> "MarkState":
        return cls(result.score, result.final, result.held)


@dataclass(frozen=True)
class Change:
    id: str
    before: MarkState
    after: MarkState


@dataclass(frozen=True)
class _Library:
    run: RunSettings
    assignment: Assignment
    serialiser: Serialiser


class GradedCohort:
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
        _require_not_stopped(out)
        self._loaded = self._load(read_run(out))
        self._placed: tuple[Ledger, RunSettings, Ledger] | None = (
            None  # the last ledger, as read and as placed
        )
        self._overviews: dict[str | None, Overview] = {}  # the last one, by the edition that it grew from

    @property
    def assignment(self) -> Assignment:
        """With every case, dropped or not."""
        return self._library().assignment

    def ledger(self) -> Ledger:
        read, run, last = read_ledger(self.out), self._library().run, self._placed
        if last is None or last[0] is not read or last[1] is not run:
            last = self._placed = read, run, read.among(run.identities, self.assignment.items)
        return last[2]

    def notes(self) -> list[Note]:
        """For staff, about the decisions as a whole."""
        with self._open() as session:
            return session.assessor(self.ledger()).notes(session.run.students)

    def rows(self) -> list[Row]:
        """By id. Only students whom a decision has touched since the last call or `refresh` are loaded."""
        with self._open() as session:
            ledger, edition = self.ledger(), session.cohort.edition()
            overview = self._overviews.get(edition) or session.cohort.overview()
            rows = {row.summary.id: row for row in overview.rows}
            known = set(overview.decisions)
            touched = set(session.run.students)
            if known <= ledger.decisions.keys():  # or else some file was removed
                touched -= rows.keys()
            for decision in ledger.decisions.values():
                if decision.id not in known:
                    touched |= ledger.touched_by(decision, rows)
            assessor = session.assessor(ledger)
            for name in touched:
                _, for_staff = reports_for(session.student(name), assessor, reveal=True)
                rows[name] = Row.of(for_staff)
        self._overviews = {edition: Overview(tuple(rows.values()), tuple(ledger.decisions))}
        return [rows[name] for name in sorted(rows)]

    def look_alikes(self) -> dict[str, tuple[str, ...]]:
        """For each student whose code is like that of others, the ids of all in that set."""
        with self._open() as session:
            return {name: alike for alike in session.cohort.look_alikes() for name in alike}

    def student(self, name: str) -> Screen:
        with self._open() as session:
            ledger, student = self.ledger(), session.student(name)
            assessor, submission = session.assessor(ledger), student.marked.submission
            reports = reports_for(student, assessor, session.run.revealed)
            out_of_date = assessor.agreement(submission, student.terms).out_of_date
            earlier = session.cohort.version(out_of_date[-1].students[name]) if out_of_date else None
        return Screen(*reports, (*student.terms.decisions, *ledger.standing(name)), out_of_date, earlier)

    def try_copy(
        self, name: str, changed: Mapping[str, bytes], on_progress: Callable[[Progress], None] | None = None
    ) -> Report:
        """Run the submission confined, with `changed` in place of its files. No mark changes.

        The report has no tutors' marks. To see the final mark, `preview` an AcceptRepair of the same files.
        To stop the run, raise an exception in `on_progress`.
        """
        with self._open() as session:
            submission = session.student(name).marked.submission
            session.on_progress = on_progress
            check_copy(dict(changed), submission, session.assignment)
            assessor = session.assessor(self.ledger())
            result = assessor.mark_copy(edited(session.assignment, submission, changed))
        result = replace(result, awaited=tuple(assessor.assignment.by_tutor))
        return report_on(assessor.assignment, result, assessor.machine, "staff")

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
            before, after = session.assessor(ledger), session.assessor(ledger.with_added(drafts))
            changes = []
            for name in sorted(after.ledger.touched_by(drafts[-1], set(session.run.students))):
                student = session.student(name)
                old, new = (MarkState.of(each.assess(student)) for each in (before, after))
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
        instead_of: Collection[str] = (),
    ) -> Decision:
        """Save one decision for all of `students`. An Undo that names some is for those alone.

        It replaces the answers to the same question whose ids the tutor has `seen`, and conflicts with any
        other. `digests` are those of the submissions that the tutor saw, which must not have changed.
        `saving` is a new saved comment that the action uses. It is saved only if the action is.
        It also replaces the decisions whose ids are in `instead_of`, whatever they answer.
        """
        with self._open() as session:
            ledger = self.ledger()
            drafts = _drafts(session, ledger, by, action, students, seen, saving)
            decision = drafts[-1] = replace(drafts[-1], replaces=tuple({*drafts[-1].replaces, *instead_of}))
            for name, digest in (digests or {}).items():
                if (now := session.run.identities.by_id.get(name)) and now.digest != digest:
                    raise GraderError(f"The submission of {name} has changed. Look at it again.")
            # A decision that cannot be carried out must not be saved, or it would stop every report.
            if isinstance(action, AcceptRepair):
                assessor = session.assessor(ledger.with_added(drafts))
                for student in map(session.student, decision.students):
                    assessor.assess(student)
        for draft in drafts:
            append_decision(self.out, draft)
        return decision

    def refresh(self) -> list[MarkChange]:
        """Bring the reports up to date with the decisions. It reads every student, so do not wait on it."""
        with Store(self.out) as store, self._open(store) as session:
            if not is_stale(self.out):
                return []
            publisher = Publisher(self.out, session.run, session.assessor(self.ledger()), session.cohort)
            for name in session.run.students:
                publisher.add(session.student(name))
            return publisher.finish()

    def _library(self) -> _Library:
        run, loaded = read_run(self.out), self._loaded
        if all(
            getattr(run, name) == getattr(loaded.run, name)
            for name in ("library_digest", "seconds", "pictures")
        ):
            return replace(loaded, run=run)
        self._loaded = self._load(run)
        return self._loaded

    def _load(self, run: RunSettings) -> _Library:
        assignment = choose_assignment(self._named or _library_of(run, self.out), None, run.seconds)
        if assignment.digest != run.library_digest:
            raise GraderError(
                f"The cases in {assignment.folder} have changed since {self.out} was graded. {AGAIN}"
            )
        assignment = replace(assignment, pictures=run.pictures)
        serialiser = Serialiser(assignment)
        with open_cohort(self.out, serialiser) as cohort:
            cohort.upgrade(assignment)
        return _Library(read_run(self.out), assignment, serialiser)

    @contextmanager
    def _open(self, store: Store | None = None) -> Iterator["_Session"]:
        _require_not_stopped(self.out, has_lock=store is not None)
        library = self._library()

        def start() -> Runner:
            private = [self.out, *library.run.private]
            runner = open_runner(library.assignment, private, python=self._python, sandbox=self._sandbox)
            if self._sandbox:
                require_confinement(runner)
            return runner

        with open_cohort(self.out, library.serialiser) as cohort, ExitStack() as stack:
            yield _Session(library, cohort, store, cache(lambda: stack.enter_context(start())))


def _library_of(run: RunSettings, out: Path) -> str | Path:
    """If the reports have moved, the library may have moved with them."""
    if Path(run.library).is_absolute() and not Path(run.library).is_dir():
        beside = (out.resolve() / os.path.relpath(run.library, run.out)).resolve()
        if (beside / "assignment.yaml").is_file():
            return beside
    return run.library


class _Busy(Exception):
    """Another run holds the folder's lock."""


def _require_not_stopped(out: Path, has_lock: bool = False) -> None:
    """The stored marks may not be those of the files that a stopped run was given.

    While a run is still going, tutors can work on with the last one's.
    """
    if not (out / UNFINISHED).exists():
        return
    with suppress(_Busy), nullcontext() if has_lock else Store(out, waiting=_give_up):
        if (out / UNFINISHED).exists():  # or else the run has just ended
            raise GraderError(f"Grading into {out} was stopped before it wrote the marks. {AGAIN}")


class _Session:
    """One call's use of the folder. A runner is started only if something has to be marked."""

    def __init__(
        self,
        library: _Library,
        cohort: CohortStore,
        store: Store | None,
        runner: Callable[[], Runner],
    ) -> None:
        self.run, self.assignment, self.cohort = library.run, library.assignment, cohort
        self._store, self._runner = store, runner
        self.on_progress: Callable[[Progress], None] | None = None

    def student(self, name: str) -> Student:
        student = self.cohort.student(name)
        if student is None:
            raise GraderError(f"No student has the id {name!r}.")
        return student

    def assessor(self, ledger: Ledger) -> Assessor:
        return Assessor(self.assignment, self.run.machine, ledger, self._mark_copy)

    def _mark_copy(self, assignment: Assignment, copy: Submission) -> SubmissionResult:
        if known := self.cohort.copy(assignment, copy):
            return known
        runner = self._runner()
        if runner.machine.python != self.run.machine.python:
            raise GraderError(
                f"The cohort was graded on Python {self.run.machine.python}, and a copy would run on "
                f"{runner.machine.python}. Name that interpreter with --python, or grade again."
            )
        # Only a refresh has the store. To take its lock for a run would hold up the reports and `export`.
        (result,) = grade_many(
            assignment, [copy], runner, self.run.max_timeouts, self.on_progress, self._store, confirm=True
        )
        self.cohort.save_copy(result)
        self.cohort.commit()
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
    results = _meant(action, results)
    check(action, results, session.assignment, ledger)
    if isinstance(action, AcceptRepair) and not action.files:
        action = replace(
            action, edits={each.submission.digest: _graders_edit(each, action) for each in results}
        )
    submissions = {each.submission.id: each.submission for each in results}
    replaces, criterion = set(), ledger.criterion_of(action)
    for name in submissions or [None]:
        for earlier in ledger.about(name):
            # Items and a plain mark are two ways to mark a criterion, and the later takes the other's place.
            is_alike = bool(criterion) and ledger.criterion_of(earlier.action) == criterion
            is_rival = is_alike and earlier.action.KIND != action.KIND
            if earlier.id in seen and (is_rival or earlier.action.question == action.question):
                replaces |= {earlier.id, *earlier.replaces}
            elif earlier.id in seen and is_alike:  # or to undo that item would bring back the mark before it
                replaces |= {each for each in earlier.replaces if _is_a_mark(ledger.decisions.get(each))}
    decision = Decision(
        new_id(),
        by.strip(),
        datetime.now().astimezone().isoformat(timespec="milliseconds"),
        action,
        {name: each.digest for name, each in submissions.items()},
        tuple(sorted(replaces)),
        {name: dict(each.identifiers) for name, each in submissions.items() if each.identifiers},
    )
    if isinstance(action, DropCase | Undo):
        check_drops(session.assignment, ledger, ledger.with_added([decision]))
    return decision


def _is_a_mark(decision: Decision | None) -> bool:
    return decision is not None and isinstance(decision.action, GiveMark)


def _meant(action: Action, named: list[SubmissionResult]) -> list[SubmissionResult]:
    """A decision for many is about their work, so it leaves out those who have none, unless all are such."""
    with_work = [each for each in named if each.submission.entry]
    if len(named) < 2 or isinstance(action, Undo | Dismiss):
        return named
    if isinstance(action, GiveMark) and not with_work:
        raise GraderError("None of them has work to mark. Give such a mark on each student's own screen.")
    return with_work or named


def _graders_edit(result: SubmissionResult, action: AcceptRepair) -> dict[str, bytes]:
    repair = result.located if action.logic else result.repair
    assert repair
    files = repair.submission.files
    return {name: content for name, content in files.items() if content != result.submission.files.get(name)}


def is_stale(out: Path) -> bool:
    """Whether results.json was written with other decisions, or a run that was stopped has taken it away."""
    return (out / UNFINISHED).exists() or _written_with(out) != [read_ledger(out).digest]


def _written_with(out: Path) -> list[str | None]:
    """The digest of the decisions in results.json, if that file is there."""
    try:
        return [read_results(out / "results.json").get("decisions_digest")]
    except FileNotFoundError:
        return []


def catch_up(reports: Path, assignment: str | None = None) -> None:
    """Refresh a folder of reports, or that of a results.json, if decisions have been made or merged since."""
    out = reports.parent if reports.name == "results.json" else reports
    is_whole = (out / FILE_NAME).is_file() or decision_paths(out)  # else only the results were copied
    if not (is_whole and is_stale(out)):
        return
    try:
        GradedCohort(out, assignment).refresh()
    except GraderError:
        # The results of release 1.1 stand as they are if they have every decision, and cannot be made anew.
        decisions = read_ledger(out).decisions.values()
        if _written_with(out) != [migration.decisions_digest(decisions)]:
            raise


def own_reports(reports: Path, assignment: str | None = None) -> Callable[[str], Report]:
    """Gives each student's own report by their id. `reports` is the folder, or the results.json in it."""
    out = reports if reports.is_dir() else reports.parent
    if not (out / FILE_NAME).is_file():
        raise GraderError(
            f"--feedback needs {out / FILE_NAME}, which release 1.0 did not write. Name the whole folder "
            "of reports, or grade again. The marks alone can be exported without --feedback."
        )
    cohort = GradedCohort(out, assignment)
    return lambda name: cohort.student(name).for_student
