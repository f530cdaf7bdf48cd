"""Deciding what runs next. The order changes when a result arrives, never what it is."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic
from typing import TYPE_CHECKING

from grader.model.assignment import Assignment, Case
from grader.model.observation import Observation, Observed
from grader.model.submission import Submission
from grader.runner import actions
from grader.runner.batches import Inputs, make_batch, program_key
from grader.runner.local import Pool, Replies
from grader.runner.replies import read_reply

if TYPE_CHECKING:
    from grader.runner.store import Store

TRIAL = -1  # stands for the trial of the set-up among the positions of the cases


@dataclass(frozen=True)
class Progress:
    cases_done: int  # counting those that need not run
    cases_run: int  # by this run, as opposed to recalled
    slow: int  # submissions set back by a timeout
    only_slow_left: bool
    seconds_left: float | None


@dataclass(eq=False)
class _Entry:
    """A submission under way."""

    submission: Submission
    key: str
    cut: int  # cases from here on are not needed
    hidden: frozenset[int]  # the positions of the hidden cases
    seen: dict[int, Observation] = field(default_factory=dict)
    running: set[int] = field(default_factory=set)
    timeouts: list[int] = field(default_factory=list)
    fault: Observation | None = None

    @property
    def cases_seen(self) -> int:
        return len(self.seen.keys() - {TRIAL})

    @property
    def needed(self) -> list[int]:
        if self.fault or self.submission.entry is None:
            return []
        if TRIAL in self.seen and not self.seen[TRIAL].ready:
            return []
        return [position for position in range(TRIAL, self.cut) if position not in self.seen]

    @property
    def sendable(self) -> list[int]:
        if TRIAL in self.running:
            return []
        # A hidden case could pass its input on through the clock or the system's counters, such as inode
        # numbers. So none starts until every case that the student will see has ended.
        needed = self.needed
        public = [position for position in needed if position not in self.hidden]
        return [position for position in public or needed if position not in self.running]


@dataclass
class Scheduler:
    """Observes a cohort. One with a timeout waits until everyone else is done, then gets all the cores."""

    assignment: Assignment
    pool: Pool
    max_timeouts: int | None = None
    store: "Store | None" = None
    on_progress: Callable[[Progress], None] | None = None
    on_observed: Callable[[Case | None, Observation], None] | None = None  # None for the trial

    def __post_init__(self) -> None:
        cases = {TRIAL: actions.TRIAL, **dict(enumerate(self.assignment.cases))}
        self._inputs = {position: Inputs.of(self.assignment, case) for position, case in cases.items()}
        self._hidden = frozenset(position for position, case in cases.items() if case.hidden)
        self._arriving: deque[Submission] = deque()
        self._prompt: list[_Entry] = []
        self._slow: list[_Entry] = []
        self._answers: SimpleQueue[tuple[_Entry, list[int], Replies]] = SimpleQueue()
        self._in_flight = self._finished = self._cases_run = 0
        self._started = monotonic()

    def observe(self, submissions: Sequence[Submission]) -> Iterator[Observed]:
        """Each submission as soon as it is done."""
        self._arriving.extend(submissions)
        while self._arriving or self._prompt or self._slow:
            self._dispatch()
            if self._arriving and self._has_room():
                entry = self._admit(self._arriving.popleft())
            else:
                entry = self._receive(*self._next_answer())
            for queue in (self._prompt, self._slow):
                if entry in queue and not entry.needed:
                    queue.remove(entry)
                    self._finished += 1
                    self._dispatch()  # the workers need not wait while this one is marked
                    yield self._observed(entry)
            self._report_progress()

    def _next_answer(self) -> tuple[_Entry, list[int], Replies]:
        while True:
            try:
                return self._answers.get(timeout=1)
            except Empty:
                self._report_progress()

    def _report_progress(self) -> None:
        if self.on_progress:
            self.on_progress(self._progress())

    def _has_room(self) -> bool:
        # A spare batch for each worker keeps it busy while the grader writes reports.
        return self._in_flight < 2 * self.pool.jobs

    def _admit(self, submission: Submission) -> _Entry:
        key = program_key(self.assignment, submission, self.pool.fingerprint) if self.store else ""
        entry = _Entry(submission, key, cut=len(self.assignment.cases), hidden=self._hidden)
        self._prompt.append(entry)
        kept = self.store.recall(key, self.assignment.limits.seconds) if self.store else {}
        for position in entry.needed:
            if reply := kept.get(self._inputs[position].key):
                self._record(entry, position, read_reply(reply))
        return entry

    def _dispatch(self) -> None:
        for entry in self._prompt:
            if self._has_room() and (positions := entry.sendable):
                self._share_out(entry, positions)
        for entry in self._slow:
            if self._arriving or self._idle_workers() <= 0:
                break
            for position in entry.sendable[: self._idle_workers()]:
                self._send(entry, [position])

    def _idle_workers(self) -> int:
        return self.pool.jobs - self._in_flight

    def _share_out(self, entry: _Entry, positions: list[int]) -> None:
        jobs = self.pool.jobs
        if len(self._arriving) >= jobs:  # the other workers have submissions of their own
            self._send(entry, positions)
        elif positions[0] == TRIAL:
            self._send(entry, [TRIAL])
            for _ in range(min(self._idle_workers(), len(positions) - 1)):
                self._send(entry, [])  # idle workers get it ready meanwhile
        else:
            for worker in range(min(jobs, len(positions))):
                self._send(entry, positions[worker::jobs])  # dealt round like cards

    def _send(self, entry: _Entry, positions: list[int]) -> None:
        entry.running.update(positions)
        self._in_flight += 1
        batch = make_batch(self.assignment, entry.submission, (self._inputs[each] for each in positions))
        self.pool.submit(batch, partial(self._answer, entry, positions))

    def _answer(self, entry: _Entry, positions: list[int], replies: Replies) -> None:
        self._answers.put((entry, positions, replies))

    def _receive(self, entry: _Entry, positions: list[int], replies: Replies) -> _Entry:
        self._in_flight -= 1
        self._cases_run += len(replies)
        entry.running.difference_update(positions)
        answered = list(zip(positions, replies, strict=False))  # a batch may come back unfinished
        if self.store:
            by_inputs = {self._inputs[position].key: reply for position, reply in answered}
            self.store.keep(entry.key, self.assignment.limits.seconds, by_inputs)
        for position, reply in answered:
            self._record(entry, position, read_reply(reply))
        return entry

    def _record(self, entry: _Entry, position: int, observation: Observation) -> None:
        entry.seen[position] = observation
        if self.on_observed:
            self.on_observed(None if position == TRIAL else self.assignment.cases[position], observation)
        if observation.end == "grader-error":
            entry.fault = observation
        if position == TRIAL or observation.end != "timeout":
            return
        if entry in self._prompt:
            self._prompt.remove(entry)
            self._slow.append(entry)
        entry.timeouts.append(position)
        if self.max_timeouts and len(entry.timeouts) >= self.max_timeouts:
            entry.cut = sorted(entry.timeouts)[self.max_timeouts - 1] + 1

    def _observed(self, entry: _Entry) -> Observed:
        trial = entry.seen.get(TRIAL)
        cases: list[Observation | None] = [None] * len(self.assignment.cases)
        if trial and trial.ready:
            for position in range(entry.cut):
                cases[position] = entry.seen.get(position, entry.fault)
        return Observed(entry.submission, trial, tuple(cases))

    def _progress(self) -> Progress:
        done = self._finished * len(self.assignment.cases)
        done += sum(entry.cases_seen for entry in (*self._prompt, *self._slow))
        prompt_left = len(self._arriving) + len(self._prompt)
        seconds = None
        if self._finished or not prompt_left:
            pace = (monotonic() - self._started) / max(self._finished + len(self._slow), 1)
            seconds = prompt_left * pace + sum(map(self._seconds_left, self._slow)) / self.pool.jobs
        only_slow_left = bool(self._slow) and not prompt_left
        return Progress(done, self._cases_run, len(self._slow), only_slow_left, seconds)

    def _seconds_left(self, entry: _Entry) -> float:
        """Supposing that its remaining cases go as those since its first timeout have."""
        first = min(entry.timeouts)
        times = [observation.seconds for position, observation in entry.seen.items() if position >= first]
        seconds = (entry.cut - entry.cases_seen) * sum(times) / len(times)
        if self.max_timeouts:
            seconds = min(seconds, (self.max_timeouts - len(entry.timeouts)) * self.assignment.limits.seconds)
        return max(seconds, 0)
