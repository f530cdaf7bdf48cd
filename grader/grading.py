"""The one pipeline: read, observe, mark, settle, diagnose, render.

`check` and `grade` are the Python API. The commands call `check_work` and `grade_cohort`, as those two do.
Whatever only a cohort or a failure needs is imported on use, so that a check that passes starts quickly.
"""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from grader.choosing import choose_assignment, choose_cases
from grader.diagnosing import page_reports, report_on
from grader.errors import GraderError
from grader.marking import mark_submission
from grader.model.assignment import Assignment, Case
from grader.model.machine import Machine
from grader.model.observation import Observed
from grader.model.results import SubmissionResult
from grader.model.submission import Note, Submission
from grader.reporting.report import Report
from grader.runner.local import Pool, Runner
from grader.runner.opening import open_runner, require_confinement
from grader.runner.scheduler import Progress, ToTrace
from grader.scoring import check_one, grade_many, grade_one

if TYPE_CHECKING:
    from grader.cautions import Caution
    from grader.course import Course
    from grader.decisions.kept import Run

__all__ = [
    "Graded",
    "check",
    "choose_assignment",
    "grade",
    "grade_many",
    "grade_one",
    "open_runner",
    "page_reports",
    "report_on",
    "require_confinement",
]

Remarks = Callable[[Submission, Machine], Iterable[Note]]


@dataclass(frozen=True)
class Graded:
    """What became of a cohort. The rest is in the reports."""

    out: Path
    scores: dict[str, Fraction | None]  # the raw mark by student id; None after a fault of the grader
    finals: dict[str, Fraction | None]  # after course policy
    changes: tuple[str, ...]  # against the results that `out` held before, a sentence for each
    notes: tuple[Note, ...]  # about no one student, such as a stray entry or a policy that was left out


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
        from grader.course.policy import read_policy

        mended = read_policy(self.policy).mended_files if self.policy else []
        return [*filter(None, (self.path, self.out, self.roster, self.policy)), *self.marks, *mended]


@dataclass(frozen=True)
class Listener:
    """Someone watching a cohort being graded."""

    on_start: Callable[["Course", Pool], None] = lambda course, pool: None
    on_report: Callable[[Report], None] = lambda for_staff: None
    on_progress: Callable[[Progress], None] = lambda progress: None
    on_waiting: Callable[[], None] = lambda: None  # for another run to leave the folder
    on_cautions: Callable[[list["Caution"]], None] | None = None  # about the library; None looks for none
    on_repairing: Callable[[int], None] = lambda students: None  # once the marks are written
    on_repair: Callable[[Report], None] = lambda for_staff: None  # for each that is found after that


def check(
    path: str | Path = ".",
    assignment: str | Path | Assignment | None = None,
    *,
    hidden: bool = False,
    cases: Iterable[str] = (),
    timeout: float | None = None,
    max_timeouts: int | None = 1,
    jobs: int | None = None,
    python: str | None = None,
    sandbox: bool = True,
    repairs: bool = True,
) -> SubmissionResult:
    """One submission's result. Of a hidden case it holds only the id and the verdict."""
    _require_positive(timeout=timeout, max_timeouts=max_timeouts, jobs=jobs)
    patterns = [cases] if isinstance(cases, str) else cases
    chosen = choose_cases(choose_assignment(assignment, Path(path), timeout), hidden, patterns)
    with open_runner(chosen, [Path(path)], jobs=jobs, python=python, sandbox=sandbox) as runner:
        return check_work(chosen, Path(path), runner, max_timeouts, repairs=repairs).result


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
    _require_positive(timeout=timeout, max_timeouts=max_timeouts, jobs=jobs)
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


def check_work(
    assignment: Assignment,
    path: Path,
    runner: Pool,
    max_timeouts: int | None,
    on_progress: Callable[[Progress], None] | None = None,
    remarks: Remarks = lambda submission, machine: (),
    repairs: bool = True,
) -> Report:
    """Read one submission, observe and mark it, and diagnose it. The caller renders the report."""
    from grader.intake import read_submission

    submission = read_submission(path, assignment)
    to_trace = examples_to_trace(assignment, runner.machine)
    result = check_one(assignment, submission, runner, max_timeouts, on_progress, to_trace)
    if repairs and not result.passed:
        from grader.repairs import find_repair

        result = replace(result, repair=find_repair(assignment, result, runner, max_timeouts))
    result = replace(result, notes=(*result.notes, *remarks(submission, runner.machine)))
    return report_on(assignment, result, runner.machine)


def grade_cohort(
    assignment: Assignment,
    job: Job,
    open_pool: Callable[[], AbstractContextManager[Pool]],
    listener: Listener,
) -> Graded:
    """Each student's pages are written as soon as their cases end, and the cohort's files at the end.

    Only then are repairs tried, and the pages of those that have one written again.
    """
    from grader.cautions import cautions
    from grader.course import open_course
    from grader.decisions.files import read_ledger
    from grader.decisions.kept import Student, rewriting
    from grader.decisions.settling import Settling
    from grader.feedback.explain import Findings, explain, search_inputs
    from grader.publishing import Publisher
    from grader.repairs.cohort import with_kept_repair, with_repairs
    from grader.reporting.cohort import claim_folder
    from grader.runner.fitness import require_fit_machine
    from grader.runner.store import Store

    course = open_course(job.path, assignment, job.roster, job.policy, [job.out], job.marks, job.out)
    students = tuple(each.id for each in course.submissions)
    claim_folder(job.out, assignment, students)  # before the store is put there, or emptied
    with open_pool() as pool:
        listener.on_start(course, pool)
        require_fit_machine(pool, assignment.limits)
        with Store(job.out, job.fresh, listener.on_waiting) as store, rewriting(job.out, assignment) as kept:

            def mark_copy(copy: Submission) -> SubmissionResult:
                (result,) = grade_many(assignment, [copy], pool, job.max_timeouts, store=store)
                kept.keep_copy(result)
                return result

            run = _run_of(assignment, job, course, pool.machine)
            kept.begin(run, job.fresh)
            course.repairs_seen.save()
            settling = Settling(assignment, pool.machine, read_ledger(job.out), mark_copy)
            publisher = Publisher(job.out, run, settling, kept, job.fresh)
            folder = publisher.folder
            if listener.on_cautions:
                listener.on_cautions(cautions(assignment, pool, store))

            def on_progress(progress: Progress) -> None:
                if progress.only_slow_left and not folder.has_interim:
                    folder.write_interim()
                listener.on_progress(progress)

            def publish(marked: SubmissionResult, findings: Findings) -> Report:
                terms = course.terms[marked.submission.id]
                student = Student(marked, terms, findings.explanations, findings.tried)
                kept.keep_student(student)
                return publisher.add(student)

            to_repair: dict[str, Findings] = {}  # by student
            to_trace = examples_to_trace(assignment, pool.machine)
            searched: dict[str, Findings] = {}
            if job.explain:
                # Students see the output of these runs, so they come before any hidden case.
                for public in grade_many(
                    assignment.public(),
                    course.submissions,
                    pool,
                    job.max_timeouts,
                    # No report is ready yet, so nobody is told that only slow work is left.
                    lambda progress: listener.on_progress(replace(progress, only_slow_left=False)),
                    store,
                ):
                    searched[public.submission.id] = search_inputs(assignment, public, pool)
            for marked in grade_many(
                assignment, course.submissions, pool, job.max_timeouts, on_progress, store, to_trace=to_trace
            ):
                findings = Findings()
                if job.explain:
                    findings = explain(assignment, marked, pool, searched=searched.pop(marked.submission.id))
                known = (
                    with_kept_repair(assignment, marked, pool, job.max_timeouts, store)
                    if job.repairs
                    else marked
                )
                if known is None:
                    to_repair[marked.submission.id] = findings
                listener.on_report(publish(known or marked, findings))
            if to_repair:
                publisher.write_marks()
                listener.on_repairing(len(to_repair))
                # Read back from the store, since a whole cohort's output is too much to hold.
                submissions = [each for each in course.submissions if each.id in to_repair]
                again = grade_many(
                    assignment, submissions, pool, job.max_timeouts, store=store, to_trace=to_trace
                )
                for marked in with_repairs(assignment, again, pool, job.max_timeouts, store):
                    if marked.repair:
                        listener.on_repair(publish(marked, to_repair[marked.submission.id]))
            changes = publisher.finish()
    scores = {student: publisher.rows[student].summary.score for student in students}
    finals = {student: publisher.rows[student].summary.final for student in students}
    return Graded(job.out, scores, finals, tuple(map(str, changes)), (*publisher.notes, *folder.warnings))


def _run_of(assignment: Assignment, job: Job, course: "Course", machine: Machine) -> "Run":
    from grader.decisions.kept import Run
    from grader.library.bundled import CASES

    return Run(
        library=assignment.name if assignment.folder.parent == CASES else str(assignment.folder),
        library_digest=assignment.digest,
        seconds=assignment.limits.seconds,
        max_timeouts=job.max_timeouts,
        machine=machine,
        students=tuple(each.id for each in course.submissions),
        notes=course.notes,
        revealed=job.reveal,
        roster=job.roster,
        policy=job.policy,
        marks=job.marks,
        private=tuple(path.resolve() for path in job.private),
    )


def examples_to_trace(assignment: Assignment, machine: Machine) -> ToTrace:
    """Chooses the failed public cases that run again, so that the report can name a line."""
    public = assignment.public()

    def choose(observed: Observed) -> list[Case]:
        runs = zip(assignment.cases, observed.cases, strict=True)
        seen = tuple(observation for case, observation in runs if not case.hidden)
        result = mark_submission(public, replace(observed, cases=seen), machine)
        if result.passed or result.fault or not result.started:
            return []
        from grader.feedback import worth_tracing

        return worth_tracing(public, result)

    return choose


def itemised(report: Report) -> Report:
    """A check's report with what other programs' formats list as well: each failed case on its own."""
    from grader.feedback import diagnose_case

    result = report.result
    failed = (each for each in result.cases if not each.passed and not each.case.hidden)
    problems = {each.case.id: diagnose_case(report.assignment, result.submission, each) for each in failed}
    return replace(
        report, case_problems=problems, public_part=_public_part(report) if report.hidden else None
    )


def _public_part(report: Report) -> Report:
    """Marked afresh, since marks and notes would otherwise tell of the hidden cases."""
    result = report.result
    seen = tuple(each.observation for each in result.cases if not each.case.hidden)
    public = mark_submission(
        report.assignment, Observed(result.submission, result.trial, seen), report.machine
    )
    return itemised(report_on(report.assignment, public, report.machine))


def _require_positive(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not value > 0:
            raise GraderError(f"{name} must be more than 0, not {value}.")


def default_out(assignment: Assignment) -> Path:
    return Path("reports", assignment.name)


def reference_submission(assignment: Assignment) -> Submission:
    if assignment.reference is None:
        raise GraderError(f"{assignment.folder / 'assignment.yaml'} names no reference.")
    name = assignment.file or assignment.reference.name
    return Submission("reference", {name: assignment.reference.read_bytes()}, name)
