"""Observe and mark: the middle of the pipeline, which also serves whatever tries out an input or an edit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.judge import mark_submission
from grader.model.assignment import Assignment, Case
from grader.model.notes import NoteKind
from grader.model.observation import Machine, Observation, Observed
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.model.text import counted
from grader.runner.hurrying import Hurry
from grader.runner.local import Pool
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


def check_one(
    assignment: Assignment,
    submission: Submission,
    runner: Pool,
    max_timeouts: int | None,
    on_progress: Callable[[Progress], None] | None = None,
    to_trace: ToTrace | None = None,
) -> SubmissionResult:
    """For someone who is waiting. After `max_timeouts`, it goes on with the cases that end quickly."""
    if not max_timeouts:
        return grade_one(assignment, submission, runner, None, on_progress, to_trace=to_trace)
    observed = Hurry(assignment, submission, runner, max_timeouts, on_progress, to_trace).observe()
    result = mark_submission(assignment, observed, runner.machine)
    left = counted(sum(each.verdict == "not-run" for each in result.cases), "case")
    text = (
        f"To save time after a timeout, only quick cases were run to their end. That leaves {left} not run: "
        "neither passed nor failed, and with no marks in this figure. `--keep-going` waits for every case."
    )
    notes = (replace(note, text=text) if note.kind == NoteKind.CUT_SHORT else note for note in result.notes)
    return replace(result, notes=tuple(notes))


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
    """The same for many, each as soon as it is done. What `store` has kept is not run again."""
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
