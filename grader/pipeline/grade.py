"""Grading a cohort: read, run, mark, decide the final mark, diagnose, write the reports.

`grade` is the Python API. The command calls `grade_cohort`, which takes the stages in order.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from time import monotonic

from grader.assignment.bundled import CASES
from grader.course import Course, open_course
from grader.course.assessment import Assessor, Student
from grader.course.cohort_store import CohortStore, RunSettings, rewriting
from grader.course.decisions.ledger import read_ledger
from grader.course.policy import read_policy
from grader.feedback.diagnosis import examples_to_trace
from grader.feedback.pictures import with_pictures
from grader.feedback.report import Report
from grader.feedback.smallest_inputs import Findings, explain, longest_search, search_inputs, shrink_public
from grader.judge import mark_submission
from grader.model.assignment import Assignment
from grader.model.notes import Note
from grader.model.observation import Observed
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.pipeline.publisher import Publisher
from grader.pipeline.selection import choose_assignment, require_positive
from grader.reports.cohort import claim_folder
from grader.runner.batches import program_key
from grader.runner.confirmation import Confirmer
from grader.runner.pool import Pool, Runner, open_runner, require_confinement
from grader.runner.run_and_mark import grade_many, mark_public
from grader.runner.scheduler import Progress, Scheduler
from grader.runner.self_test import require_working_machine
from grader.runner.store import Store
from grader.runner.threads import in_turn, side_by_side

SEARCH_SECONDS = 10  # of a program's own time, for each stage of explaining it
INTERIM_SECONDS = 15  # at least, between two editions of the provisional results
INTERIM_SHARE = 0.02  # of the time, at most, goes on writing them


@dataclass(frozen=True)
class Job:
    """Where a cohort is, and how it is to be graded."""

    path: Path
    out: Path
    roster: Path | None = None
    policy: Path | None = None
    max_timeouts: int | None = None
    fresh: bool = False
    reveal: bool = False
    explain: bool = False
    repairs: bool = True
    marks: tuple[Path, ...] = ()  # the tutors' sheets

    @property
    def private(self) -> list[Path]:
        """What student code must not reach."""
        edited = read_policy(self.policy).edited_files if self.policy else []
        return [*filter(None, (self.path, self.out, self.roster, self.policy)), *self.marks, *edited]


class Listener:
    """Someone watching a cohort being graded. This one takes no notice."""

    def on_start(self, course: Course, pool: Pool) -> None:
        """The submissions have been read."""

    def on_waiting(self) -> None:
        """Another run holds the folder."""

    def on_open(self, pool: Pool, store: Store) -> None:
        """The folder is this run's, and nothing has been graded yet."""

    def on_progress(self, progress: Progress) -> None:
        """Of the cases that the marks rest on."""

    def on_report(self, for_staff: Report) -> None:
        """A student's mark and pages are ready."""

    def on_searching(self, students: int) -> None:
        """The marks are written, and the search for repairs or smaller inputs begins."""

    def on_searched(self, for_staff: Report) -> None:
        """It has ended for one of those students."""


@dataclass(frozen=True)
class Graded:
    """What became of a cohort. The rest is in the reports."""

    out: Path
    scores: dict[str, Fraction | None]  # the raw mark by student id; None after a fault of the grader
    finals: dict[str, Fraction | None]  # after course policy
    changes: tuple[str, ...]  # against the results that `out` held before, a sentence for each
    notes: tuple[Note, ...]  # about no one student, such as a stray entry or a policy that was left out


def grade(
    path: str | Path,
    assignment: str | Path | Assignment | None = None,
    *,
    out: str | Path | None = None,
    roster: str | Path | None = None,
    policy: str | Path | None = None,
    timeout: float | None = None,
    max_timeouts: int | None = None,
    jobs: int | None = None,
    python: str | None = None,
    sandbox: bool = True,
    fresh: bool = False,
    reveal: bool = False,
    explain: bool = False,
    repairs: bool = True,
    marks: str | Path | Iterable[str | Path] = (),
) -> Graded:
    """Grade a cohort on every case, and write its reports to `out`."""

    require_positive(timeout=timeout, max_timeouts=max_timeouts, jobs=jobs)
    chosen = choose_assignment(assignment, Path(path), timeout)
    job = Job(
        Path(path),
        Path(out) if out else default_out(chosen),
        Path(roster) if roster else None,
        Path(policy) if policy else None,
        max_timeouts,
        fresh,
        reveal,
        explain,
        repairs,
        tuple(map(Path, [marks] if isinstance(marks, str | Path) else marks)),
    )

    def open_pool() -> Runner:
        runner = open_runner(chosen, job.private, jobs=jobs, python=python, sandbox=sandbox)
        if sandbox:
            require_confinement(runner)
        return runner

    return grade_cohort(chosen, job, open_pool, Listener())


def grade_cohort(
    assignment: Assignment,
    job: Job,
    open_pool: Callable[[], AbstractContextManager[Pool]],
    listener: Listener,
) -> Graded:
    """Each student's pages are written as soon as their cases end, and the cohort's files at the end."""

    course = open_course(job.path, assignment, job.roster, job.policy, [job.out], job.marks, job.out)
    students = [each.id for each in course.submissions]
    claim_folder(job.out, assignment, students)  # before the store is put there, or emptied
    with open_pool() as pool:
        listener.on_start(course, pool)
        # A regrade tries the machine only once it has work for it. Otherwise that comes before any file.
        is_regrade = (job.out / "results.json").exists() and not job.fresh
        if not is_regrade:
            require_working_machine(pool, assignment.limits)
        assignment = with_pictures(assignment, pool)
        with (
            Store(job.out, job.fresh, listener.on_waiting) as store,
            rewriting(job.out, assignment) as cohort,
        ):
            run = CohortRun(assignment, job, course, pool, store, cohort)
            listener.on_open(pool, store)
            changed = run.reuse_unchanged(listener)
            if is_regrade and changed:
                require_working_machine(pool, assignment.limits)
            run.mark(changed, listener)
            run.search(listener)
            changes = run.publisher.finish()
    rows = run.publisher.rows
    scores = {student: rows[student].summary.score for student in students}
    finals = {student: rows[student].summary.final for student in students}
    notes = (*run.publisher.notes, *run.publisher.folder.warnings)
    return Graded(job.out, scores, finals, tuple(map(str, changes)), notes)


def default_out(assignment: Assignment) -> Path:
    return Path("reports", assignment.name)


class CohortRun:
    """The caller holds the folder's lock."""

    def __init__(
        self, assignment: Assignment, job: Job, course: Course, pool: Pool, store: Store, cohort: CohortStore
    ) -> None:
        self._assignment, self._job, self._course = assignment, job, course
        self._pool, self._store, self._cohort = pool, store, cohort
        self._to_trace = examples_to_trace(assignment, pool.machine)
        self._findings: dict[str, Findings] = {}  # by student, from public and random inputs
        self._to_search: list[Submission] = []
        run = self._describe()
        cohort.begin(run, job.fresh)
        course.versions.save()
        ledger = read_ledger(job.out).among(run.identities, assignment.items)
        self._assessor = Assessor(assignment, pool.machine, ledger, self._mark_copy)
        self.publisher = Publisher(job.out, run, self._assessor, cohort, job.fresh)

    def reuse_unchanged(self, listener: Listener) -> list[Submission]:
        """Take over the reports that the last run made from the same inputs. Returns everyone else."""
        changed = []
        for submission in self._course.submissions:
            if for_staff := self.publisher.add_unchanged(submission.id, self._inputs(submission)):
                listener.on_report(for_staff)
            else:
                changed.append(submission)
        return changed

    @in_turn()
    def mark(self, submissions: Sequence[Submission], listener: Listener) -> None:
        """Observe, mark and publish each. While any are slow, staff get everyone's results so far."""
        if submissions or not self.publisher.folder.has_same_students:
            self.publisher.withdraw([each.id for each in submissions])
        spared = (len(self._course.submissions) - len(submissions)) * len(self._assignment.cases)
        next_interim, only_slow_left = monotonic() + INTERIM_SECONDS, False

        def on_progress(progress: Progress) -> None:
            nonlocal next_interim, only_slow_left
            now = monotonic()
            if (progress.slow and now >= next_interim) or (progress.only_slow_left and not only_slow_left):
                self.publisher.write_interim(map(self._marked, scheduler.so_far()))
                next_interim = now + max(INTERIM_SECONDS, (monotonic() - now) / INTERIM_SHARE)
            only_slow_left = progress.only_slow_left
            if progress.callbacks_left and self._job.explain:  # the cases' pace says nothing of these
                searching = progress.callbacks_left * longest_search(SEARCH_SECONDS)
                progress = replace(
                    progress, seconds_left=None, seconds_at_most=progress.seconds_at_most + searching
                )
            listener.on_progress(replace(progress, cases_done=spared + progress.cases_done))

        scheduler = Scheduler(
            self._assignment,
            self._pool,
            self._job.max_timeouts,
            self._store,
            on_progress,
            to_trace=self._to_trace,
            before_hidden=self._search_inputs if self._job.explain or self._assignment.toolkit else None,
            only_after_a_trace=not self._job.explain,
        )
        confirmer = Confirmer(self._assignment, self._pool, self._store)
        for observed in confirmer.confirm_each(scheduler.observe(submissions)):
            listener.on_report(self._publish_marked(self._marked(observed)))

    @in_turn()
    def search(self, listener: Listener) -> None:
        """The marks are written first. Those that a repair could change are held until it has been sought."""
        if not self._to_search:
            return
        self.publisher.write_marks()
        listener.on_searching(len(self._to_search))
        for student in side_by_side(
            self._search_further, self._stored_results(self._to_search), self._pool.jobs
        ):
            listener.on_searched(self._publish(student, finished=True))

    def _marked(self, observed: Observed) -> SubmissionResult:
        return mark_submission(self._assignment, observed, self._pool.machine)

    def _stored_results(self, submissions: Iterable[Submission]) -> Iterator[SubmissionResult]:
        """From the store, since a whole cohort's output is too much to hold."""
        return grade_many(
            self._assignment,
            list(submissions),
            self._pool,
            self._job.max_timeouts,
            store=self._store,
            to_trace=self._to_trace,
            confirm=True,
        )

    def _mark_copy(self, assignment: Assignment, copy: Submission) -> SubmissionResult:
        (result,) = grade_many(
            assignment, [copy], self._pool, self._job.max_timeouts, store=self._store, confirm=True
        )
        self._cohort.save_copy(result)
        return result

    def _search_inputs(self, observed: Observed) -> None:
        """Students see the output of these runs, so they come before the program has met a hidden case."""
        public = mark_public(self._assignment, observed, self._pool.machine)
        self._findings[observed.submission.id] = (
            search_inputs(self._assignment, public, self._pool, seconds=SEARCH_SECONDS)
            if self._job.explain
            else shrink_public(self._assignment, public, self._pool, self._store)
        )

    def _publish_marked(self, marked: SubmissionResult) -> Report:
        """With whatever needs no further run. The rest is left to `search`."""
        job = self._job
        finished = not job.explain or all(each.passed for each in marked.cases if each.case.hidden)
        searched = marked.passed
        if self._seeks_repair(marked):
            from grader.feedback.fixes import IdlePool, MustRun

            with suppress(MustRun):
                marked, searched = self._with_fixes(marked, IdlePool(self._pool)), True
            finished = finished and searched
        if not finished:
            self._to_search.append(marked.submission)
        return self._publish(self._student(marked, searched, explain_hidden=False), finished)

    def _seeks_repair(self, marked: SubmissionResult) -> bool:
        """A repair that could count is sought whatever the options say, since no option may change a mark."""
        terms = self._course.terms[marked.submission.id]
        # The rule for everyone applies again as soon as a decision on this student is undone.
        may_count = terms.repairs is not None or self._assessor.needs_search(marked, terms)
        return not marked.passed and (self._job.repairs or may_count)

    def _with_fixes(self, marked: SubmissionResult, pool: Pool) -> SubmissionResult:
        from grader.feedback.fixes import with_fixes

        job = self._job
        return with_fixes(self._assignment, marked, pool, job.max_timeouts, self._store, logic=job.repairs)

    def _search_further(self, marked: SubmissionResult) -> Student:
        if searched := self._seeks_repair(marked):
            marked = self._with_fixes(marked, self._pool)
        return self._student(marked, searched or marked.passed, explain_hidden=True)

    def _student(self, marked: SubmissionResult, searched: bool, explain_hidden: bool) -> Student:
        name = marked.submission.id
        findings = self._findings.get(name, Findings())
        if self._job.explain:
            findings = explain(
                self._assignment,
                marked,
                self._pool,
                hidden=explain_hidden,
                searched=findings,
                seconds=SEARCH_SECONDS,
            )
        return Student(marked, self._course.terms[name], findings.explanations, findings.tried, searched)

    def _publish(self, student: Student, finished: bool) -> Report:
        self._cohort.save_student(student)
        if finished:
            self._findings.pop(student.marked.submission.id, None)
        # Whatever a fault may have touched is done again, and so is a checker's work: it can read anything.
        lasts = finished and student.marked.score is not None and self._store.has_all
        lasts = lasts and not self._assignment.checkers
        return self.publisher.add(student, self._inputs(student.marked.submission) if lasts else "")

    def _inputs(self, submission: Submission) -> str:
        """A digest of all that a student's reports are made from."""
        job, program = self._job, program_key(self._assignment, submission, self._pool.fingerprint)
        terms = self._course.terms[submission.id]
        return self.publisher.folder.stamper.stamp(
            self._assignment,
            submission,
            (program, self._store.revision(program)),
            (terms, self._assessor.agreement(submission, terms), sorted(self._assessor.dropped)),
            (self._pool.machine, job.max_timeouts, job.reveal, job.explain, job.repairs),
        )

    def _describe(self) -> RunSettings:
        assignment, job = self._assignment, self._job
        return RunSettings(
            library=assignment.name if assignment.folder.parent == CASES else str(assignment.folder),
            library_digest=assignment.digest,
            seconds=assignment.limits.seconds,
            max_timeouts=job.max_timeouts,
            machine=self._pool.machine,
            people=self._course.people,
            notes=self._course.notes,
            revealed=job.reveal,
            roster=job.roster,
            policy=job.policy,
            marks=job.marks,
            private=tuple(path.resolve() for path in job.private),
            out=job.out.resolve(),
            pictures=assignment.pictures,
        )
