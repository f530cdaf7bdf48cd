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

from grader.feedback.diagnosis import examples_to_trace, itemised, page_reports, report_on
from grader.feedback.report import Report
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.machine import Machine
from grader.model.notes import Note
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.pipeline.choosing import choose_assignment, choose_cases
from grader.runner.local import Pool, Runner
from grader.runner.opening import open_runner, require_confinement
from grader.runner.results import check_one, grade_many, grade_one
from grader.runner.scheduler import Progress
from grader.runner.suites import solution_submission

if TYPE_CHECKING:
    from grader.pipeline.cohort_run import Job, Listener

__all__ = [
    "Graded",
    "check",
    "choose_assignment",
    "examples_to_trace",
    "grade",
    "grade_many",
    "grade_one",
    "itemised",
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
    from grader.submissions import read_submission

    _require_positive(timeout=timeout, max_timeouts=max_timeouts, jobs=jobs)
    patterns = [cases] if isinstance(cases, str) else cases
    chosen = choose_cases(choose_assignment(assignment, Path(path), timeout), hidden, patterns)
    with open_runner(chosen, [Path(path)], jobs=jobs, python=python, sandbox=sandbox) as runner:
        submission = read_submission(path, chosen)
        return check_work(chosen, submission, runner, max_timeouts, repairs=repairs).result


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
    from grader.pipeline.cohort_run import Job, Listener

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
    submission: Submission,
    runner: Pool,
    max_timeouts: int | None,
    on_progress: Callable[[Progress], None] | None = None,
    remarks: Remarks = lambda submission, machine: (),
    repairs: bool = True,
) -> Report:
    """Observe one submission, mark it and diagnose it. The caller renders the report."""
    to_trace = examples_to_trace(assignment, runner.machine)
    result = check_one(assignment, submission, runner, max_timeouts, on_progress, to_trace)
    if repairs and not result.passed:
        from grader.feedback.repairs import find_repair

        result = replace(result, repair=find_repair(assignment, result, runner, max_timeouts))
    result = replace(result, notes=(*result.notes, *remarks(submission, runner.machine)))
    return report_on(assignment, result, runner.machine)


def grade_cohort(
    assignment: Assignment,
    job: "Job",
    open_pool: Callable[[], AbstractContextManager[Pool]],
    listener: "Listener",
) -> Graded:
    """Each student's pages are written as soon as their cases end, and the cohort's files at the end."""
    from grader.authoring.lint import lint
    from grader.course import open_course
    from grader.course.cohort_store import rewriting
    from grader.pipeline.cohort_run import CohortRun
    from grader.reports.cohort import claim_folder
    from grader.runner.fitness import require_fit_machine
    from grader.runner.store import Store

    course = open_course(job.path, assignment, job.roster, job.policy, [job.out], job.marks, job.out)
    students = [each.id for each in course.submissions]
    claim_folder(job.out, assignment, students)  # before the store is put there, or emptied
    with open_pool() as pool:
        listener.on_start(course, pool)
        # A regrade tries the machine only once it has work for it. Otherwise that comes before any file.
        is_regrade = (job.out / "results.json").exists() and not job.fresh
        if not is_regrade:
            require_fit_machine(pool, assignment.limits)
        with (
            Store(job.out, job.fresh, listener.on_waiting) as store,
            rewriting(job.out, assignment) as cohort,
        ):
            run = CohortRun(assignment, job, course, pool, store, cohort)
            if listener.wants_cautions:
                listener.on_cautions(lint(assignment, pool, store))
            changed = run.keep_unchanged(listener)
            if is_regrade and changed:
                require_fit_machine(pool, assignment.limits)
            run.mark(changed, listener)
            run.search(listener)
            changes = run.publisher.finish()
    rows = run.publisher.rows
    scores = {student: rows[student].summary.score for student in students}
    finals = {student: rows[student].summary.final for student in students}
    notes = (*run.publisher.notes, *run.publisher.folder.warnings)
    return Graded(job.out, scores, finals, tuple(map(str, changes)), notes)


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
    others = assignment.suite.student_modules if assignment.suite else ()
    return solution_submission(assignment.reference, name, others)
