"""Run submissions on an assignment's cases, then hand what was observed to `judge` for marks.

It is the middle of the pipeline, and also serves whatever tries out an input or an edit.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.judge import mark_submission
from grader.model.assignment import Assignment, Case
from grader.model.observation import Machine, Observation, Observed
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.runner.pool import Pool
from grader.runner.scheduler import Progress, Scheduler, ToTrace

if TYPE_CHECKING:
    from grader.runner.store import Store


def grade_one(
    assignment: Assignment,
    submission: Submission,
    runner: Pool,
    max_timeouts: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    on_observed: Callable[[Case | None, Observation], None] | None = None,
    to_trace: ToTrace | None = None,
) -> SubmissionResult:
    """Run one submission on the assignment's cases, and mark it."""
    (result,) = grade_many(
        assignment,
        [submission],
        runner,
        max_timeouts,
        on_progress,
        on_observed=on_observed,
        to_trace=to_trace,
    )
    return result


def grade_many(
    assignment: Assignment,
    submissions: Sequence[Submission],
    runner: Pool,
    max_timeouts: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    store: "Store | None" = None,
    on_observed: Callable[[Case | None, Observation], None] | None = None,
    to_trace: ToTrace | None = None,
    confirm: bool = False,
) -> Iterator[SubmissionResult]:
    """The same for many, each as soon as it is done. What `store` already has is not run again."""
    scheduler = Scheduler(assignment, runner, max_timeouts, store, on_progress, on_observed, to_trace)
    cohort = scheduler.observe(submissions)
    if confirm:
        from grader.runner.confirmation import Confirmer

        cohort = Confirmer(assignment, runner, store).confirm_each(cohort)
    for observed in cohort:
        yield mark_submission(assignment, observed, runner.machine)


def mark_public(assignment: Assignment, observed: Observed, machine: Machine) -> SubmissionResult:
    """As if the assignment had no hidden cases."""
    runs = zip(assignment.cases, observed.cases, strict=True)
    seen = tuple(observation for case, observation in runs if not case.hidden)
    return mark_submission(assignment.public(), replace(observed, cases=seen), machine)
