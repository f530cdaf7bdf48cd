"""Deciding what runs next. The order changes when a result arrives, never what it is."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from grader.model.assignment import Assignment, Case
from grader.model.observation import Observation, Observed
from grader.model.submission import Submission
from grader.runner import actions, forecast
from grader.runner.batches import Inputs, make_batch, program_key
from grader.runner.entry import INTERLUDE, TRIAL, Entry, Flight
from grader.runner.local import Pool, Replies
from grader.runner.replies import Reply, read_reply
from grader.runner.tracing import explained, second_run
from grader.runner.turns import in_turn, waiting

if TYPE_CHECKING:
    from grader.runner.store import Store

QUICK_SECONDS = 3  # a submission that looks like needing more than this is set back
MAX_SET_BACK = 200  # each holds its observations in memory until it is done

# Given what the public cases did, it picks those that are to run a second time, traced.
ToTrace = Callable[[Observed], Iterable[Case]]


@dataclass(frozen=True)
class Progress:
    cases_done: int  # counting those that need not run
    cases_run: int  # by this run, as opposed to recalled
    slow: int  # submissions that were set back
    only_slow_left: bool
    seconds_left: float | None  # at the pace so far
    seconds_at_most: float  # were every case that is left to take its whole time limit
    interludes_left: int = 0  # calls of `before_hidden`, whose time is in neither figure


class _Answer(NamedTuple):
    entry: Entry
    flight: Flight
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
    left_out: Collection[str] = ()  # tests of the suite that are not to be run for the sake of later ones

    def __post_init__(self) -> None:
        cases = {TRIAL: actions.TRIAL, **dict(enumerate(self.assignment.cases))}
        self._inputs = {position: Inputs.of(self.assignment, case) for position, case in cases.items()}
        self._arriving: deque[Submission] = deque()
        self._quick: list[Entry] = []
        self._slow: dict[Entry, float] = {}  # with the seconds that each had left at its last answer
        self._answers: SimpleQueue[_Answer | Exception] = SimpleQueue()
        self._in_flight = self._finished = self._cases_run = 0
        self._started = monotonic()

    def observe(self, submissions: Sequence[Submission]) -> Iterator[Observed]:
        """Each submission as soon as it is done."""
        self._arriving.extend(submissions)
        while self._arriving or self._quick or self._slow:
            self._dispatch()
            if self._can_admit():
                entry = self._admit(self._arriving.popleft())
            else:
                entry = self._receive(self._next_answer())
            if self._is_open(entry) and entry.needed:
                self._set_back_if_slow(entry)
            elif self._is_open(entry):
                self._close(entry)
                self._dispatch()  # the workers need not wait while this one is marked
                yield entry.observed()
            self._report_progress()

    def so_far(self) -> list[Observed]:
        """What has been seen of those that were set back. A case that has not ended is None."""
        return [entry.observed() for entry in self._slow if TRIAL in entry.seen]

    def _can_admit(self) -> bool:
        return bool(self._arriving) and self._has_room() and len(self._slow) < MAX_SET_BACK

    def _has_room(self) -> bool:
        # A spare batch for each worker keeps it busy while the grader writes reports.
        return self._in_flight < 2 * self.pool.jobs

    def _idle_workers(self) -> int:
        return self.pool.jobs - self._in_flight

    def _admit(self, submission: Submission) -> Entry:
        key = program_key(self.assignment, submission, self.pool.fingerprint) if self.store else ""
        entry = Entry(
            self.assignment, submission, key, self.max_timeouts, awaits_interlude=bool(self.before_hidden)
        )
        self._quick.append(entry)
        kept = self.store.recall(key, self.assignment.limits.seconds) if self.store else {}
        # In the order of a first run, so that the same cases are chosen for tracing.
        self._recall(entry, entry.public_needed, kept)
        self._plan_tracing(entry, kept)
        self._recall(
            entry, [each for each in entry.needed if each not in entry.seen and each != INTERLUDE], kept
        )
        return entry

    def _recall(self, entry: Entry, positions: list[int], kept: dict[str, Reply]) -> None:
        for position in positions:
            if reply := kept.get(self._inputs[position].key):
                self._record(entry, position, read_reply(reply))

    def _plan_tracing(self, entry: Entry, kept: dict[str, Reply] | None = None) -> None:
        """Once the public cases have ended, and so before any hidden one starts."""
        if self.to_trace is None or entry.tracing is not None or entry.public_needed:
            return
        cases = self.assignment.cases
        chosen = {case.id for case in self.to_trace(entry.observed()) if not case.test}
        entry.tracing = {
            position: second_run(self.assignment, case, entry.seen[position])
            for position, case in enumerate(cases)
            if case.id in chosen
        }
        if chosen and self.store:
            kept = kept or self.store.recall(entry.key, self.assignment.limits.seconds)
            self._take_traces(
                entry, {at: kept[run.key] for at, run in entry.tracing.items() if run.key in kept}
            )

    def _take_traces(self, entry: Entry, replies: dict[int, Reply]) -> None:
        """However a second run ends, it can only add to the evidence of the first."""
        assert entry.tracing is not None
        for position, reply in replies.items():
            del entry.tracing[position]
            entry.seen[position] = explained(entry.seen[position], read_reply(reply))
            if self.on_observed:
                self.on_observed(self.assignment.cases[position], entry.seen[position])

    def _is_open(self, entry: Entry) -> bool:
        """An answer can still come for one that was cut short."""
        return entry in self._slow or entry in self._quick

    def _close(self, entry: Entry) -> None:
        if entry in self._slow:
            del self._slow[entry]
        else:
            self._quick.remove(entry)
        self._finished += 1

    def _set_back_if_slow(self, entry: Entry) -> None:
        seconds = forecast.seconds_left(entry)
        if entry in self._quick and (entry.timeouts or seconds > QUICK_SECONDS):
            self._quick.remove(entry)
        if entry not in self._quick:
            self._slow[entry] = seconds

    def _dispatch(self) -> None:
        """Each submission has one worker at most, until a worker has nothing else to do."""
        if len(self._arriving) >= self.pool.jobs:
            for entry in self._quick:
                if self._has_room() and not entry.flights and (positions := entry.sendable):
                    self._send(entry, positions)
        # No batch of these waits in line, where a quick submission's could get stuck behind it.
        if self._idle_workers() > 0 and not self._can_admit():
            self._share_idle_workers()

    def _share_idle_workers(self) -> None:
        in_order = [*self._quick, *self._slow_in_order()]
        in_order.sort(key=lambda entry: len(entry.flights))
        ready = [(entry, positions) for entry in in_order if (positions := entry.sendable)]
        for number, (entry, positions) in enumerate(ready):
            if self._idle_workers() <= 0:
                return
            workers = max(self._idle_workers() // (len(ready) - number), 1)
            self._deal(entry, positions, min(workers, len(positions)))

    def _slow_in_order(self) -> list[Entry]:
        """The nearest to its end first. One worker takes the longest cases, so that short ones come last."""
        in_order = sorted(self._slow, key=self._slow.__getitem__)
        if in_order and self.pool.jobs > 1:
            longest = max(in_order, key=lambda entry: entry.longest_case)
            in_order.remove(longest)
            in_order.insert(0, longest)
        return in_order

    def _deal(self, entry: Entry, positions: list[int], workers: int) -> None:
        if positions[0] == TRIAL and workers > 1:
            self._send(entry, [TRIAL])
            for _ in range(workers - 1):
                self._send(entry, [])  # idle workers get it ready meanwhile
            return
        tests = [each for each in positions if each >= 0 and self.assignment.cases[each].test]
        if tests:  # they share a process, so each further worker would only repeat the earlier ones
            self._send(entry, positions if positions[0] == TRIAL else tests)
            return
        # Some are kept for the entry's workers that are about to be free.
        hands = workers + sum(not flight.held for flight in entry.flights)
        for hand in range(workers):
            self._send(entry, positions[hand::hands])  # dealt round like cards

    def _send(self, entry: Entry, positions: list[int]) -> None:
        again = entry.tracing or {}
        flight = Flight(positions, held=positions, traced=any(each in again for each in positions))
        inputs = again if flight.traced else self._inputs
        entry.flights.append(flight)
        self._in_flight += 1
        if positions == [INTERLUDE]:
            Thread(target=self._interlude, args=(entry, flight, entry.observed()), daemon=True).start()
            return
        left_out = [*self.left_out, *entry.fatal_tests]
        self.pool.submit(
            make_batch(self.assignment, entry.submission, (inputs[each] for each in positions), left_out),
            lambda replies: self._answers.put(_Answer(entry, flight, replies, final=True)),
            lambda replies: self._answers.put(_Answer(entry, flight, replies, final=False)),
        )

    def _interlude(self, entry: Entry, flight: Flight, observed: Observed) -> None:
        assert self.before_hidden
        try:
            with in_turn():
                self.before_hidden(observed)
            self._answers.put(_Answer(entry, flight, [], final=True))
        except Exception as error:
            self._answers.put(error)

    def _next_answer(self) -> _Answer:
        while True:
            try:
                with waiting():
                    answer = self._answers.get(timeout=1)
            except Empty:
                self._report_progress()
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer

    def _receive(self, answer: _Answer) -> Entry:
        entry, flight, replies, final = answer
        if final:
            entry.flights.remove(flight)
            self._in_flight -= 1
        else:
            flight.held, flight.slow_since = [flight.positions[len(replies)]], monotonic()
        if flight.positions == [INTERLUDE]:
            entry.awaits_interlude = False
            return entry
        answered = dict(zip(flight.positions, replies, strict=False))  # it may be unfinished
        if flight.traced:
            again = entry.tracing or {}
            new = {position: reply for position, reply in answered.items() if position in again}
            self._keep(entry, again, new)
            self._take_traces(entry, new)
            return entry
        new = {
            position: reply
            for position, reply in answered.items()
            if position not in entry.seen or reply["end"] == "grader-error"
        }
        self._cases_run += len(new)
        self._keep(entry, self._inputs, new)
        for position, reply in new.items():
            self._record(entry, position, read_reply(reply))
        self._plan_tracing(entry)
        return entry

    def _keep(self, entry: Entry, inputs: dict[int, Inputs], replies: dict[int, Reply]) -> None:
        if self.store:
            by_inputs = {inputs[position].key: reply for position, reply in replies.items()}
            self.store.keep(entry.key, self.assignment.limits.seconds, by_inputs)

    def _record(self, entry: Entry, position: int, observation: Observation) -> None:
        entry.record(position, observation)
        if self.on_observed:
            self.on_observed(None if position == TRIAL else self.assignment.cases[position], observation)

    def _report_progress(self) -> None:
        if not self.on_progress:
            return
        size, jobs = len(self.assignment.cases), self.pool.jobs
        entries = [*self._quick, *self._slow]
        done = self._finished * size + sum(entry.cases_seen for entry in entries)
        left = len(self._arriving) * (size + 1) + sum(len(entry.needed) for entry in entries)
        # The last public case and the last hidden one may each run with the other cores idle.
        at_most = min(left / jobs + 2, left) * self.assignment.limits.seconds
        only_slow_left = bool(self._slow) and not (self._arriving or self._quick)
        interludes = sum(entry.awaits_interlude for entry in entries)
        if self.before_hidden:
            interludes += len(self._arriving)
        self.on_progress(
            Progress(
                done,
                self._cases_run,
                len(self._slow),
                only_slow_left,
                self._seconds_left(),
                at_most,
                interludes,
            )
        )

    def _seconds_left(self) -> float | None:
        jobs = self.pool.jobs
        seconds = sum(map(forecast.seconds_left, self._slow)) / jobs
        if others := len(self._arriving) + len(self._quick):
            if not self._finished:
                return None
            # Those that have not been tried are taken to be as quick, and as often slow, as those that have.
            tried = self._finished + len(self._slow)
            seconds += others * (monotonic() - self._started + seconds) / tried
        return seconds
