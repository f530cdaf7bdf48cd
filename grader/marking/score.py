"""One submission: its verdicts, its marks and the notes that go with them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from grader.marking.notes import grading_notes
from grader.marking.verdicts import mark_case, stop_verdict
from grader.model.assignment import Assignment, Case
from grader.model.machine import Machine
from grader.model.observation import Observation
from grader.model.results import CaseResult, SubmissionResult
from grader.model.submission import Submission
from grader.runner.local import Pool
from grader.runner.scheduler import Observed, Progress, Scheduler

if TYPE_CHECKING:
    from grader.runner.store import Store


def judge(
    assignment: Assignment,
    submission: Submission,
    runner: Pool,
    max_timeouts: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    on_observed: Callable[[Case | None, Observation], None] | None = None,
) -> SubmissionResult:
    """Run one submission on the assignment's cases, and mark it."""
    (result,) = judge_many(
        assignment, [submission], runner, max_timeouts, on_progress, on_observed=on_observed
    )
    return result


def judge_many(
    assignment: Assignment,
    submissions: Sequence[Submission],
    runner: Pool,
    max_timeouts: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    store: "Store | None" = None,
    on_observed: Callable[[Case | None, Observation], None] | None = None,
) -> Iterator[SubmissionResult]:
    """The same for many, each as soon as it is done. What `store` has kept is not run again."""
    scheduler = Scheduler(assignment, runner, max_timeouts, store, on_progress, on_observed)
    for observed in scheduler.observe(submissions):
        yield mark_submission(assignment, observed, runner.machine)


def mark_submission(assignment: Assignment, observed: Observed, machine: Machine) -> SubmissionResult:
    cases = tuple(_mark_cases(assignment, observed))
    criteria = _criteria(assignment, cases)
    faulty = any(case.verdict == "grader-error" for case in cases)
    score = None if faulty else sum(criteria.values(), Fraction())
    notes = (*observed.submission.notes, *grading_notes(assignment, observed, cases, machine))
    return SubmissionResult(observed.submission, cases, criteria, score, observed.load, notes)


def _mark_cases(assignment: Assignment, observed: Observed) -> Iterable[CaseResult]:
    load = observed.load
    if load is None or not load.loaded:
        verdict = stop_verdict(load, load.load) if load else "missing"
        return (CaseResult(case, verdict) for case in assignment.cases)
    return (
        mark_case(assignment, case, observation) if observation else CaseResult(case, "not-run")
        for case, observation in zip(assignment.cases, observed.cases, strict=True)
    )


def _criteria(assignment: Assignment, cases: Iterable[CaseResult]) -> Mapping[str, Fraction]:
    """Each criterion's weight times the share of its checks that were earned."""
    earned: dict[str, Fraction | int] = dict.fromkeys(assignment.rubric, 0)
    for case in cases:
        for step in case.steps:
            for criterion, share in zip(step.step.marks, step.earned, strict=True):
                earned[criterion] += share
    return {
        criterion: weight * earned[criterion] / (assignment.checks[criterion] or 1)
        for criterion, weight in assignment.rubric.items()
    }
