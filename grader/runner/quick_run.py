"""Observing one submission for someone who is waiting, so that one slow case does not hide all else."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from grader.model.assignment import Assignment, Case
from grader.model.observation import Observation, Observed
from grader.model.submission import Submission
from grader.runner.actions import TRIAL
from grader.runner.pool import Pool
from grader.runner.scheduler import Progress, Scheduler, ToTrace

SHORT_SECONDS = 1  # the short limit, on top of what the program takes to load
MAX_OVERRUNS = 2  # among the cases that check the same criteria; the others are likely to be slow too


@dataclass
class QuickRun:
    """After `max_timeouts` waits, the other cases get a short limit. Each ends within it or is not run."""

    assignment: Assignment
    submission: Submission
    pool: Pool
    max_timeouts: int | None
    to_trace: ToTrace | None = None
    _seen: dict[str, Observation] = field(default_factory=dict)  # by the case's id
    _trial: Observation | None = None
    _left_out: set[str] = field(default_factory=set)  # tests of the suite that later ones must not wait for

    def observe(self, on_progress: Callable[[Progress], None] = lambda progress: None) -> Observed:
        # Every public case ends before a hidden one starts, as in any other run. In this order, a timeout
        # that leaves a public case for the short limit has also held back all the hidden ones.
        public = [case for case in self.assignment.cases if not case.hidden]
        hidden = [case for case in self.assignment.cases if case.hidden]
        self._run(self.assignment.with_cases(public + hidden), self.max_timeouts, on_progress)
        self._leave_out([case for case in public + hidden if case.id in self._seen])
        if self._trial and self._trial.ready:
            short = SHORT_SECONDS + 2 * self._trial.seconds
            for cases in (public, hidden):
                for alike in _by_criteria([case for case in cases if case.id not in self._seen]):
                    self._run(
                        self.assignment.with_cases(alike).hurried(short), MAX_OVERRUNS, on_progress, True
                    )
                    self._leave_out(alike)
        return self.so_far()

    def so_far(self) -> Observed:
        """A case that has not ended is None."""
        return Observed(
            self.submission, self._trial, tuple(self._seen.get(case.id) for case in self.assignment.cases)
        )

    def _leave_out(self, tried: Sequence[Case]) -> None:
        finished = {id for id, each in self._seen.items() if each.end == "finished"}
        self._left_out |= {case.test for case in tried if case.test and case.id not in finished}

    def _run(
        self,
        part: Assignment,
        max_timeouts: int | None,
        on_progress: Callable[[Progress], None],
        is_hurried: bool = False,
    ) -> None:
        before = dict(self._seen)

        def keep(case: Case | None, observation: Observation) -> None:
            if case is None:
                self._trial = self._trial if is_hurried else observation
            # To overrun the short limit proves nothing, so such a run is dropped.
            elif not is_hurried or observation.end != "timeout" or observation.is_endless:
                self._seen[case.id] = observation

        def to_trace(observed: Observed) -> list[Case]:
            if self.to_trace is None or part.cases[0].hidden:
                return []
            ours = {case.id for case in (TRIAL, *part.cases)}
            return [case for case in self.to_trace(self.so_far()) if case.id in ours]

        scheduler = Scheduler(
            part,
            self.pool,
            max_timeouts,
            on_progress=lambda progress: on_progress(
                replace(progress, cases_done=len(before) + progress.cases_done)
            ),
            on_observed=keep,
            to_trace=to_trace,
            left_out=self._left_out,
            counts_endless=False,
        )
        (observed,) = scheduler.observe([self.submission])
        self._seen = before  # a case beyond the cut may have ended too, by chance, and must not count
        for case, observation in zip(part.cases, observed.cases, strict=True):
            if observation:
                keep(case, observation)


def _by_criteria(cases: Sequence[Case]) -> list[list[Case]]:
    groups: dict[frozenset[str], list[Case]] = defaultdict(list)
    for case in cases:
        groups[frozenset(mark for step in case.steps for mark in step.marks)].append(case)
    return list(groups.values())
