"""What runs next, and how long is left. The order changes when a result arrives, never what it is."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from grader.model.assignment import Assignment, Case
from grader.model.observation import Observation, Observed
from grader.model.submission import Submission
from grader.runner import actions
from grader.runner.batches import Inputs, make_batch, program_key
from grader.runner.extra_runs import second_run, with_trace
from grader.runner.pool import Pool, Replies
from grader.runner.replies import Reply, read_reply
from grader.runner.threads import in_turn, waiting
from grader.runner.worker import SLOW_CASE_SECONDS

TRIAL = -1  # stands for the trial of the set-up among the positions of the cases
BEFORE_HIDDEN = -2  # and this for the caller's own runs, between the public cases and the hidden ones
if TYPE_CHECKING:
    from grader.runner.store import Store
QUICK_SECONDS = 3  # a submission that looks like needing more than this is deferred
PROGRESS_SECONDS = 0.25  # between two reports, at most
MAX_DEFERRED = 200  # each holds its observations in memory until it is done
# Given what the public cases did, it picks those that are to run a second time, traced.
ToTrace = Callable[[Observed], Iterable[Case]]


@dataclass(eq=False)
class SentBatch:
    """A batch that has been sent and not yet answered."""

    positions: list[int]  # all that was sent
    held: list[int]  # those that no other worker may be given
    slow_since: float | None = None  # when the worker said that it was on a slow case, and gave the rest back
    traced: bool = False  # whether these are second runs


@dataclass(eq=False)
class SubmissionState:
    """One submission on its way through the scheduler: what has been seen of it, and what is left to run."""

    assignment: Assignment
    submission: Submission
    key: str  # of its observations in the store
    max_timeouts: int | None
    seen: dict[int, Observation] = field(default_factory=dict)  # by position
    batches: list[SentBatch] = field(default_factory=list)
    timeouts: list[int] = field(default_factory=list)  # their positions
    longest_case: float = 0  # in seconds
    fault: Observation | None = None
    tracing: dict[int, Inputs] | None = None  # the second runs that are to come; None until they are chosen
    awaits_callback: bool = False
    counts_endless: bool = True

    def record(self, position: int, observation: Observation) -> None:
        self.seen[position] = observation
        self.longest_case = max(self.longest_case, observation.seconds)
        if observation.end == "grader-error":
            self.fault = observation
        counts = self.counts_endless or not observation.is_endless
        if observation.end == "timeout" and position != TRIAL and counts:
            self.timeouts.append(position)

    @property
    def cases_seen(self) -> int:
        return len(self.seen.keys() - {TRIAL})

    @property
    def fatal_tests(self) -> list[str]:
        """Those of the suite that ended their process."""
        cases = self.assignment.cases
        stopped = (at for at, each in self.seen.items() if at != TRIAL and each.end != "finished")
        return [test for at in stopped if (test := cases[at].test)]

    @property
    def cut(self) -> int:
        """Cases from here on are not needed. It goes by the library's order, whichever ran first."""
        if self.max_timeouts and len(self.timeouts) >= self.max_timeouts:
            return sorted(self.timeouts)[self.max_timeouts - 1] + 1
        return len(self.assignment.cases)

    @property
    def needed(self) -> list[int]:
        if self.fault or self.submission.entry is None:
            return []
        if TRIAL in self.seen and not self.seen[TRIAL].ready:
            return []
        again = self.tracing or {}
        cases = [each for each in range(TRIAL, self.cut) if each not in self.seen or each in again]
        return [*cases, BEFORE_HIDDEN] if self.awaits_callback else cases

    @property
    def public_needed(self) -> list[int]:
        needed = (each for each in self.needed if each != BEFORE_HIDDEN)
        return [each for each in needed if each == TRIAL or not self.assignment.cases[each].hidden]

    @property
    def sendable(self) -> list[int]:
        running = {position for batch in self.batches for position in batch.held}
        if TRIAL in running:  # whether it is needed at all is not yet known
            return []
        # A hidden case could pass its input on through the clock or the system's counters, such as inode
        # numbers. So none starts until every case that the student will see has ended.
        needed = self.needed
        stage = self.public_needed or ([BEFORE_HIDDEN] if BEFORE_HIDDEN in needed else needed)
        return [position for position in stage if position not in running]

    def observed(self) -> Observed:
        trial = self.seen.get(TRIAL)
        cases: list[Observation | None] = [None] * len(self.assignment.cases)
        if trial and trial.ready:
            for position in range(self.cut):
                cases[position] = self.seen.get(position, self.fault)
        return Observed(self.submission, trial, tuple(cases))


def _forecast(state: SubmissionState) -> float:
    """The seconds that it still needs on one core.

    It goes by the pace since its first slow case, because libraries tend to end with their large ones.
    """
    running = _slow_cases_running(state)
    slow = [position for position, each in state.seen.items() if each.seconds >= SLOW_CASE_SECONDS]
    slow += (position for position in state.timeouts if not state.seen[position].is_endless)
    if running and not slow:
        times = running
    else:
        first = min(slow or state.seen, default=0)
        times = [each.seconds for position, each in state.seen.items() if position >= first]
    if not times:
        return 0.0
    cases: float = len(state.needed)
    if state.max_timeouts and state.timeouts:  # it is cut short once it has had enough of them
        timeouts_left = max(state.max_timeouts - len(state.timeouts), 1)
        cases = min(cases, timeouts_left * len(times) / len(state.timeouts))
    return max(cases * sum(times) / len(times) - sum(running), 0.0)


def _slow_cases_running(state: SubmissionState) -> list[float]:
    """How long each has taken so far."""
    now = monotonic()
    return [SLOW_CASE_SECONDS + now - each.slow_since for each in state.batches if each.slow_since]


@dataclass(frozen=True)
class Progress:
    cases_done: int  # counting those that need not run
    cases_run: int  # by this run, and not read from the store
    slow: int  # submissions that were deferred
    only_slow_left: bool
    seconds_left: float | None  # at the pace so far
    seconds_at_most: float  # were every case that is left to take its whole time limit
    callbacks_left: int = 0  # calls of `before_hidden`, whose time is in neither figure


class _Answer(NamedTuple):
    state: SubmissionState
    batch: SentBatch
    replies: Replies
    final: bool  # or else the worker is still on a slow case


@dataclass
class Scheduler:
    """Observes a cohort. Quick submissions go first, and slow ones follow."""

    assignment: Assignment
    pool: Pool
    max_timeouts: int | None = None
    store: "Store | None" = None
    on_progress: Callable[[Progress], None] | None = None
    on_observed: Callable[[Case | None, Observation], None] | None = None  # None for the trial
    to_trace: ToTrace | None = None
    # Called `in_turn` on a thread of its own. It may use the pool, and counts as one batch.
    before_hidden: Callable[[Observed], None] | None = None
    only_after_a_trace: bool = False  # whether that call is spared where no public case was worth tracing
    left_out: Collection[str] = ()  # tests of the suite that are not to be run for the sake of later ones
    # Towards `max_timeouts`. A mark must not depend on whether a proof was found, but a check need not stop.
    counts_endless: bool = True

    def __post_init__(self) -> None:
        cases = {TRIAL: actions.TRIAL, **dict(enumerate(self.assignment.cases))}
        self._inputs = {position: Inputs.of(self.assignment, case) for position, case in cases.items()}
        self._arriving: deque[Submission] = deque()
        self._quick: list[SubmissionState] = []
        self._slow: dict[
            SubmissionState, float
        ] = {}  # with the seconds that each had left at its last answer
        self._answers: SimpleQueue[_Answer | Exception] = SimpleQueue()
        self._in_flight = self._finished = self._cases_run = 0
        self._started, self._longest_limit = monotonic(), self.assignment.longest_limit

    def observe(self, submissions: Sequence[Submission]) -> Iterator[Observed]:
        """Each submission as soon as it is done."""
        self._arriving.extend(submissions)
        while self._arriving or self._quick or self._slow:
            self._dispatch()
            if self._can_admit():
                state = self._admit(self._arriving.popleft())
                self._dispatch()
            else:
                state = self._receive(self._next_answer())
            if self._is_open(state) and state.needed:
                self._defer_if_slow(state)
            elif self._is_open(state):
                self._close(state)
                self._dispatch()  # the workers need not wait while this one is marked
                yield state.observed()
            self._report_progress()

    def so_far(self) -> list[Observed]:
        """What has been seen of those that were deferred. A case that has not ended is None."""
        return [state.observed() for state in self._slow if TRIAL in state.seen]

    def _can_admit(self) -> bool:
        return bool(self._arriving) and self._has_room() and len(self._slow) < MAX_DEFERRED

    def _has_room(self) -> bool:
        # A spare batch for each worker keeps it busy while the grader writes reports.
        return self._in_flight < 2 * self.pool.jobs

    def _idle_workers(self) -> int:
        return self.pool.jobs - self._in_flight

    def _admit(self, submission: Submission) -> SubmissionState:
        key = program_key(self.assignment, submission, self.pool.fingerprint) if self.store else ""
        state = SubmissionState(self.assignment, submission, key, self.max_timeouts)
        state.awaits_callback, state.counts_endless = bool(self.before_hidden), self.counts_endless
        self._quick.append(state)
        stored = self.store.load(key, self.assignment.limits.seconds) if self.store else {}
        # In the order of a first run, so that the same cases are chosen for tracing.
        self._reuse(state, state.public_needed, stored)
        self._plan_tracing(state, stored)
        self._reuse(
            state, [each for each in state.needed if each not in state.seen and each != BEFORE_HIDDEN], stored
        )
        return state

    def _reuse(self, state: SubmissionState, positions: list[int], stored: dict[str, Reply]) -> None:
        for position in positions:
            if reply := stored.get(self._inputs[position].key):
                self._record(state, position, read_reply(reply))

    def _plan_tracing(self, state: SubmissionState, stored: dict[str, Reply] | None = None) -> None:
        """Once the public cases have ended, and so before any hidden one starts.

        After those, a hostile program could hide a few bits of their input in the lines that a trace names.
        """
        if self.to_trace is None or state.tracing is not None or state.public_needed:
            return
        chosen = {case.id for case in self.to_trace(state.observed())}
        state.tracing = {
            position: second_run(self.assignment, case, state.seen[position])
            for position, case in enumerate((actions.TRIAL, *self.assignment.cases), TRIAL)
            if case.id in chosen
        }
        if self.only_after_a_trace and not chosen:
            state.awaits_callback = False
        if chosen and self.store:
            stored = stored or self.store.load(state.key, self.assignment.limits.seconds)
            self._take_traces(
                state, {at: stored[run.key] for at, run in state.tracing.items() if run.key in stored}
            )

    def _take_traces(self, state: SubmissionState, replies: dict[int, Reply]) -> None:
        """However a second run ends, it can only add to the evidence of the first."""
        assert state.tracing is not None
        for position, reply in replies.items():
            del state.tracing[position]
            state.seen[position] = with_trace(state.seen[position], read_reply(reply))
            self._tell(position, state.seen[position])

    def _is_open(self, state: SubmissionState) -> bool:
        """An answer can still come for one that was cut short."""
        return state in self._slow or state in self._quick

    def _close(self, state: SubmissionState) -> None:
        if state in self._slow:
            del self._slow[state]
        else:
            self._quick.remove(state)
        self._finished += 1

    def _defer_if_slow(self, state: SubmissionState) -> None:
        seconds = _forecast(state)
        has_waited = any(not state.seen[position].is_endless for position in state.timeouts)
        if state in self._quick and (has_waited or seconds > QUICK_SECONDS):
            self._quick.remove(state)
        if state not in self._quick:
            self._slow[state] = seconds

    def _dispatch(self) -> None:
        """Each submission has one worker at most, until a worker has nothing else to do."""
        if len(self._arriving) >= self.pool.jobs:
            for state in self._quick:
                if self._has_room() and not state.batches and (positions := state.sendable):
                    self._send(state, positions)
        # No batch of these waits in line, where a quick submission's could get stuck behind it.
        if self._idle_workers() > 0 and not self._can_admit():
            self._share_idle_workers()

    def _share_idle_workers(self) -> None:
        in_order = [*self._quick, *self._slow_in_order()]
        in_order.sort(key=lambda state: len(state.batches))
        ready = [(state, positions) for state in in_order if (positions := state.sendable)]
        for number, (state, positions) in enumerate(ready):
            if self._idle_workers() <= 0:
                return
            workers = max(self._idle_workers() // (len(ready) - number), 1)
            self._send_shares(state, positions, min(workers, len(positions)))

    def _slow_in_order(self) -> list[SubmissionState]:
        """The nearest to its end first. One worker takes the longest cases, so that short ones come last."""
        in_order = sorted(self._slow, key=self._slow.__getitem__)
        if in_order and self.pool.jobs > 1:
            longest = max(in_order, key=lambda state: state.longest_case)
            in_order.remove(longest)
            in_order.insert(0, longest)
        return in_order

    def _send_shares(self, state: SubmissionState, positions: list[int], workers: int) -> None:
        if positions[0] == TRIAL and workers > 1:
            self._send(state, [TRIAL])
            for _ in range(workers - 1):
                self._send(state, [])  # idle workers get it ready meanwhile
            return
        tests = [each for each in positions if each >= 0 and self._inputs[each].shares_a_process]
        if tests:  # each further worker would only repeat the earlier ones
            self._send(state, positions if positions[0] == TRIAL else tests)
            return
        # Some are kept for the submission's workers that are about to be free.
        shares = workers + sum(not batch.held for batch in state.batches)
        for share in range(workers):
            self._send(state, positions[share::shares])  # in turn, since slow cases tend to be neighbours

    def _send(self, state: SubmissionState, positions: list[int]) -> None:
        again = state.tracing or {}
        batch = SentBatch(positions, held=positions, traced=any(each in again for each in positions))
        inputs = again if batch.traced else self._inputs
        state.batches.append(batch)
        self._in_flight += 1
        if positions == [BEFORE_HIDDEN]:
            Thread(
                target=self._call_before_hidden, args=(state, batch, state.observed()), daemon=True
            ).start()
            return
        left_out = [*self.left_out, *state.fatal_tests]
        self.pool.submit(
            make_batch(self.assignment, state.submission, (inputs[each] for each in positions), left_out),
            lambda replies: self._answers.put(_Answer(state, batch, replies, final=True)),
            lambda replies: self._answers.put(_Answer(state, batch, replies, final=False)),
        )

    def _call_before_hidden(self, state: SubmissionState, batch: SentBatch, observed: Observed) -> None:
        assert self.before_hidden
        try:
            with in_turn():
                self.before_hidden(observed)
            self._answers.put(_Answer(state, batch, [], final=True))
        except Exception as error:
            self._answers.put(error)

    def _next_answer(self) -> _Answer:
        while True:
            try:
                with waiting():
                    answer = self._answers.get(timeout=PROGRESS_SECONDS)
            except Empty:
                self._report_progress()
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer

    def _receive(self, answer: _Answer) -> SubmissionState:
        state, batch, replies, final = answer
        if final:
            state.batches.remove(batch)
            self._in_flight -= 1
        else:
            batch.held, batch.slow_since = [batch.positions[len(replies)]], monotonic()
        if batch.positions == [BEFORE_HIDDEN]:
            state.awaits_callback = False
            return state
        answered = dict(zip(batch.positions, replies, strict=False))  # it may be unfinished
        if batch.traced:
            again = state.tracing or {}
            new = {position: reply for position, reply in answered.items() if position in again}
            self._save(state, again, new)
            self._take_traces(state, new)
            return state
        new = {
            position: reply
            for position, reply in answered.items()
            if position not in state.seen or reply["end"] == "grader-error"
        }
        self._cases_run += len(new)
        self._save(state, self._inputs, new)
        for position, reply in new.items():
            self._record(state, position, read_reply(reply))
        self._plan_tracing(state)
        return state

    def _save(self, state: SubmissionState, inputs: dict[int, Inputs], replies: dict[int, Reply]) -> None:
        if self.store:
            by_inputs = {inputs[position].key: reply for position, reply in replies.items()}
            self.store.save(state.key, self.assignment.limits.seconds, by_inputs)

    def _record(self, state: SubmissionState, position: int, observation: Observation) -> None:
        state.record(position, observation)
        self._tell(position, observation)

    def _tell(self, position: int, observation: Observation) -> None:
        if self.on_observed:
            self.on_observed(None if position == TRIAL else self.assignment.cases[position], observation)

    def _report_progress(self) -> None:
        if not self.on_progress:
            return
        size, jobs = len(self.assignment.cases), self.pool.jobs
        states = [*self._quick, *self._slow]
        done = self._finished * size + sum(state.cases_seen for state in states)
        left = len(self._arriving) * (size + 1) + sum(len(state.needed) for state in states)
        # The last public case and the last hidden one may each run with the other cores idle.
        at_most = min(left / jobs + 2, left) * self._longest_limit
        only_slow_left = bool(self._slow) and not (self._arriving or self._quick)
        callbacks = sum(state.awaits_callback for state in states)
        if self.before_hidden:
            callbacks += len(self._arriving)
        self.on_progress(
            Progress(
                done,
                self._cases_run,
                len(self._slow),
                only_slow_left,
                self._seconds_left(),
                at_most,
                callbacks,
            )
        )

    def _seconds_left(self) -> float | None:
        jobs = self.pool.jobs
        seconds = sum(map(_forecast, self._slow)) / jobs
        if others := len(self._arriving) + len(self._quick):
            if not self._finished:
                return None
            # Those that have not been tried are taken to be as quick, and as often slow, as those that have.
            tried = self._finished + len(self._slow)
            seconds += others * (monotonic() - self._started + seconds) / tried
        return seconds
