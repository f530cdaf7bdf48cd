"""Grading against the clock: the quick cases first, so that slow ones cost no marks but their own."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from time import monotonic

from grader.feedback.repairs import find_repair
from grader.judge.score import mark_submission
from grader.model.assignment import Assignment, Case
from grader.model.notes import NoteKind
from grader.model.observation import Observation, Observed
from grader.model.repair import Repair
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.pipeline.grading import examples_to_trace, grade_one
from grader.runner.local import Receiver, Runner, ignore
from grader.runner.scheduler import Progress

TRIAL_SECONDS = (0.5, 4)  # a case that outlasts one of these is tried again later, with the next


class _TimeIsUp(Exception):
    pass


class _Timed:
    """A pool that starts nothing after a monotonic time."""

    def __init__(self, runner: Runner, until: float) -> None:
        self._runner, self._until = runner, until
        self.machine, self.fingerprint, self.jobs = runner.machine, runner.fingerprint, runner.jobs

    def submit(self, batch: str, done: Receiver, slow: Receiver = ignore) -> None:
        if monotonic() >= self._until:
            raise _TimeIsUp
        self._runner.submit(batch, done, slow)


@dataclass
class Tally:
    """What has been observed of one submission. Only a timeout under the full limit counts as one."""

    submission: Submission
    _load: Observation | None = None
    _cases: dict[str, Observation] = field(default_factory=dict)

    def left(self, assignment: Assignment) -> list[Case]:
        """The cases that have yet to run."""
        if self.submission.entry is None or (self._load and not self._load.ready):
            return []
        return [case for case in assignment.cases if case.id not in self._cases]

    @property
    def started(self) -> bool:
        return self._load is not None or self.submission.entry is None

    def result(self, assignment: Assignment, runner: Runner) -> SubmissionResult:
        """The cases that are left are `not-run`, and earn nothing."""
        load = self._load
        if not self.started:
            load = Observation("timeout", detail="The time ran out before it had been imported.")
        cases = tuple(self._cases.get(case.id) for case in assignment.cases)
        result = mark_submission(assignment, Observed(self.submission, load, cases), runner.machine)
        # That note would blame a count of timeouts.
        return replace(result, notes=tuple(note for note in result.notes if note.kind != NoteKind.CUT_SHORT))

    def observe(
        self, assignment: Assignment, runner: Runner, until: float, on_news: Callable[[], None]
    ) -> None:
        """Run what is left until that monotonic time. A case may then be running: close the runner."""
        told = len(self._cases)

        def on_progress(progress: Progress) -> None:
            nonlocal told
            if len(self._cases) > told:
                told = len(self._cases)
                on_news()
            if monotonic() >= until:
                raise _TimeIsUp

        full = assignment.limits.seconds
        with suppress(_TimeIsUp):
            for seconds in (*(trial for trial in TRIAL_SECONDS if 2 * trial < full), full):
                if left := self.left(assignment):
                    limits = replace(assignment.limits, seconds=seconds)
                    trial = replace(assignment, cases=tuple(left), limits=limits)
                    keep = partial(self._keep, seconds == full)
                    to_trace = examples_to_trace(trial, runner.machine)
                    grade_one(trial, self.submission, runner, None, on_progress, keep, to_trace)

    def repair(self, public: Assignment, runner: Runner, until: float) -> Repair | None:
        """On the public cases, if all have run. The search is given up at that monotonic time."""
        if self.left(public) or not self.started:
            return None
        with suppress(_TimeIsUp):
            return find_repair(public, self.result(public, runner), _Timed(runner, until), max_timeouts=1)
        return None

    def _keep(self, in_full: bool, case: Case | None, observation: Observation) -> None:
        if observation.end == "timeout" and not in_full:
            return
        if case:
            self._cases[case.id] = observation
        elif self._load is None or observation.end == "grader-error":
            self._load = observation
