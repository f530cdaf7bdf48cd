"""One submission on its way through the scheduler: what has been seen of it, and what is left to run."""

from dataclasses import dataclass, field

from grader.model.assignment import Assignment
from grader.model.observation import Observation, Observed
from grader.model.submission import Submission
from grader.runner.batches import Inputs

TRIAL = -1  # stands for the trial of the set-up among the positions of the cases
INTERLUDE = -2  # and this for the caller's own runs, between the public cases and the hidden ones


@dataclass(eq=False)
class Flight:
    """A batch that has been sent and not yet answered."""

    positions: list[int]  # all that was sent
    held: list[int]  # those that no other worker may be given
    slow_since: float | None = None  # when the worker said that it was on a slow case, and gave the rest back
    traced: bool = False  # whether these are second runs


@dataclass(eq=False)
class Entry:
    assignment: Assignment
    submission: Submission
    key: str  # of its observations in the store
    max_timeouts: int | None
    seen: dict[int, Observation] = field(default_factory=dict)  # by position
    flights: list[Flight] = field(default_factory=list)
    timeouts: list[int] = field(default_factory=list)  # their positions
    longest_case: float = 0  # in seconds
    fault: Observation | None = None
    tracing: dict[int, Inputs] | None = None  # the second runs that are to come; None until they are chosen
    awaits_interlude: bool = False

    def record(self, position: int, observation: Observation) -> None:
        self.seen[position] = observation
        self.longest_case = max(self.longest_case, observation.seconds)
        if observation.end == "grader-error":
            self.fault = observation
        elif observation.end == "timeout" and position != TRIAL:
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
        return [*cases, INTERLUDE] if self.awaits_interlude else cases

    @property
    def public_needed(self) -> list[int]:
        needed = (each for each in self.needed if each != INTERLUDE)
        return [each for each in needed if each == TRIAL or not self.assignment.cases[each].hidden]

    @property
    def sendable(self) -> list[int]:
        running = {position for flight in self.flights for position in flight.held}
        if TRIAL in running:
            return []
        # A hidden case could pass its input on through the clock or the system's counters, such as inode
        # numbers. So none starts until every case that the student will see has ended.
        needed = self.needed
        stage = self.public_needed or ([INTERLUDE] if INTERLUDE in needed else needed)
        return [position for position in stage if position not in running]

    def observed(self) -> Observed:
        trial = self.seen.get(TRIAL)
        cases: list[Observation | None] = [None] * len(self.assignment.cases)
        if trial and trial.ready:
            for position in range(self.cut):
                cases[position] = self.seen.get(position, self.fault)
        return Observed(self.submission, trial, tuple(cases))
