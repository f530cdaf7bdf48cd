"""Run submissions on an assignment's cases, then hand what was observed to `judge` for marks.

It is the middle of the pipeline, and also serves whatever tries out an input or an edit.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from grader.judge import mark_submission
from grader.model.assignment import Assignment, Case
from grader.model.notes import NoteKind
from grader.model.observation import Machine, Observation, Observed
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.model.text import counted
from grader.runner.pool import Pool
from grader.runner.scheduler import Progress, Scheduler, ToTrace

if TYPE_CHECKING:
    from grader.runner.store import Store
SHORT_SECONDS = 1  # the short limit, on top of what the program takes to load
MAX_OVERRUNS = 2  # among the cases that check the same criteria; the others are likely to be slow too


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
    observed = ShortLimitRun(assignment, submission, runner, max_timeouts, on_progress, to_trace).observe()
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


@dataclass
class ShortLimitRun:
    """Observes one submission, so that one endless loop does not hide all else or keep a student waiting.

    After `max_timeouts`, the other cases get a short limit. Each either ends within it or counts as not run.
    """

    assignment: Assignment
    submission: Submission
    pool: Pool
    max_timeouts: int
    on_progress: Callable[[Progress], None] | None = None
    to_trace: ToTrace | None = None
    _seen: dict[str, Observation] = field(default_factory=dict)  # by the case's id
    _trial: Observation | None = None
    _left_out: set[str] = field(default_factory=set)  # tests of the suite that later ones must not wait for

    def observe(self) -> Observed:
        # Every public case ends before a hidden one starts, as in any other run. In this order, a timeout
        # that leaves a public case for the short limit has also held back all the hidden ones.
        public = [case for case in self.assignment.cases if not case.hidden]
        hidden = [case for case in self.assignment.cases if case.hidden]
        observed = self._run(self.assignment.with_cases(public + hidden), self.max_timeouts)
        self._trial, self._seen = observed.trial, _by_id(public + hidden, observed)
        self._leave_out([case for case in public + hidden if case.id in self._seen])
        if self._trial and self._trial.ready:
            for cases in (public, hidden):
                for alike in _by_criteria([case for case in cases if case.id not in self._seen]):
                    self._run_with_short_limit(alike)
        return self._whole(self._seen, self._trial)

    def _run_with_short_limit(self, cases: Sequence[Case]) -> None:
        """To overrun the short limit proves nothing, so such a run is dropped."""
        limits = self.assignment.limits
        loading = self._trial.seconds if self._trial else 0
        short = replace(limits, seconds=min(SHORT_SECONDS + 2 * loading, limits.seconds))
        observed = self._run(replace(self.assignment.with_cases(cases), limits=short), MAX_OVERRUNS)
        self._seen |= {id: each for id, each in _by_id(cases, observed).items() if each.end != "timeout"}
        self._leave_out(cases)

    def _leave_out(self, tried: Sequence[Case]) -> None:
        finished = {id for id, each in self._seen.items() if each.end == "finished"}
        self._left_out |= {case.test for case in tried if case.test and case.id not in finished}

    def _run(self, part: Assignment, max_timeouts: int) -> Observed:
        def on_progress(progress: Progress) -> None:
            if self.on_progress:
                self.on_progress(replace(progress, cases_done=len(self._seen) + progress.cases_done))

        def to_trace(observed: Observed) -> list[Case]:
            if self.to_trace is None or part.cases[0].hidden:
                return []
            return list(self.to_trace(self._whole(self._seen | _by_id(part.cases, observed), observed.trial)))

        scheduler = Scheduler(
            part, self.pool, max_timeouts, on_progress=on_progress, to_trace=to_trace, left_out=self._left_out
        )
        (observed,) = scheduler.observe([self.submission])
        return observed

    def _whole(self, seen: dict[str, Observation], trial: Observation | None) -> Observed:
        return Observed(self.submission, trial, tuple(seen.get(case.id) for case in self.assignment.cases))


def _by_id(cases: Sequence[Case], observed: Observed) -> dict[str, Observation]:
    return {case.id: each for case, each in zip(cases, observed.cases, strict=True) if each}


def _by_criteria(cases: Sequence[Case]) -> list[list[Case]]:
    groups: dict[frozenset[str], list[Case]] = defaultdict(list)
    for case in cases:
        groups[frozenset(mark for step in case.steps for mark in step.marks)].append(case)
    return list(groups.values())
