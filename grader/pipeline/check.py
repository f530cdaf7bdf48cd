"""Checking one submission: run, mark, seek a repair, diagnose.

`check` is the Python API, and the command calls `check_work`. Whatever only a failure needs is imported on
use, so that a check that passes starts quickly.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from grader.feedback.diagnosis import examples_to_trace, report_on
from grader.feedback.report import Report
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.notes import Note
from grader.model.observation import Machine
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.pipeline.selection import choose_assignment, choose_cases, require_positive
from grader.runner.pool import Pool, open_runner
from grader.runner.run_and_mark import check_one
from grader.runner.scheduler import Progress
from grader.runner.suites import solution_submission

Remarks = Callable[[Submission, Machine], Iterable[Note]]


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

    require_positive(timeout=timeout, max_timeouts=max_timeouts, jobs=jobs)
    patterns = [cases] if isinstance(cases, str) else cases
    chosen = choose_cases(choose_assignment(assignment, Path(path), timeout), hidden, patterns)
    with open_runner(chosen, [Path(path)], jobs=jobs, python=python, sandbox=sandbox) as runner:
        submission = read_submission(path, chosen)
        return check_work(chosen, submission, runner, max_timeouts, repairs=repairs).result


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


def reference_submission(assignment: Assignment) -> Submission:
    if assignment.reference is None:
        raise GraderError(f"{assignment.folder / 'assignment.yaml'} names no reference.")
    name = assignment.file or assignment.reference.name
    others = assignment.suite.student_modules if assignment.suite else ()
    return solution_submission(assignment.reference, name, others)
