"""The search for a repair. Public cases alone choose the edits, and every bound on it is a count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil

from grader.feedback.problems import losses
from grader.feedback.repairs import patches
from grader.feedback.repairs.clues import gather
from grader.feedback.repairs.editor.protocol import Clue, Edit
from grader.feedback.repairs.proposals import propose
from grader.feedback.repairs.trials import (
    SPARE_TIMEOUTS,
    Gain,
    MachineFault,
    Trial,
    TrialRunner,
    behaviour,
    choose_sample,
)
from grader.model.assignment import Assignment, Case
from grader.model.results import CaseResult, Repair, SubmissionResult
from grader.model.submission import Submission
from grader.runner.pool import Pool
from grader.runner.run_and_mark import grade_many
from grader.runner.scheduler import ToTrace
from grader.runner.store import Store

MAX_ROUNDS = 6
MAX_EDITS = 8
MAX_RUNS = 400  # of a case, before needless edits are dropped
MAX_TIMEOUTS = 3
EXAMPLES = 3  # cases on which a proposal is screened


def find_repair(
    assignment: Assignment,
    result: SubmissionResult,
    pool: Pool,
    max_timeouts: int | None = None,
    store: Store | None = None,
) -> Repair | None:
    """A few edits with which the submission earns more than `result`, which must not be redacted."""
    if result.score is None or result.trial is None or result.passed:
        return None
    search = _Search(assignment, result, pool, store)
    try:
        edits = search.run()
    except MachineFault:
        return None
    if not edits:
        return None
    edited = patches.apply(result.submission, edits)
    after = mark_repaired(assignment, result, edited, pool, max_timeouts, search.trials.store)
    if after.score is None or after.score <= result.score:
        return None
    described = tuple(
        each.placed_in(result.submission) for each in patches.describe(result.submission, edits)
    )
    if len(described) == 1 and result.started:  # then all that it clears is one mistake
        by_id = {each.case.id: each for each in after.cases}
        cleared = (key for key, lost in losses(assignment, result).items() if lost.are_regained(by_id))
        described = (replace(described[0], clears=tuple(cleared)),)
    return Repair(
        submission=edited,
        edits=described,
        diff=patches.diff(result.submission, edited),
        score=after.score,
        gain=after.score - result.score,
        cut_short=any(each.verdict == "not-run" for each in after.cases),
        rules=after.rules,
        forfeited=after.forfeited,
    )


def mark_repaired(
    assignment: Assignment,
    result: SubmissionResult,
    edited: Submission,
    pool: Pool,
    max_timeouts: int | None,
    store: Store | None,
    to_trace: ToTrace | None = None,
) -> SubmissionResult:
    """The result of an edited copy on every case, in the place of `result`."""
    timeouts = sum(each.verdict == "timeout" and each.observation is not None for each in result.cases)
    allowed = max_timeouts or timeouts + SPARE_TIMEOUTS
    (after,) = grade_many(assignment, [edited], pool, allowed, store=store, to_trace=to_trace)
    return after


@dataclass(frozen=True)
class _Candidate:
    edits: tuple[Edit, ...]
    examples: tuple[Case, ...]  # that showed its clues


class _Search:
    def __init__(
        self, assignment: Assignment, result: SubmissionResult, pool: Pool, store: Store | None
    ) -> None:
        assert result.trial
        worth = {name: assignment.rubric[name] / checks for name, checks in assignment.checks.items()}
        self.trials = TrialRunner(assignment.public(), worth, pool, store)
        self._pool, self._submission = pool, result.submission
        sample = choose_sample(assignment, result.cases)
        self._sample = [each.case for each in sample]
        self._start = Trial(result.submission, result.trial, tuple(sample))
        self._examples: dict[Edit, tuple[Case, ...]] = {}
        self._followed: dict[Clue, list[object]] = {}  # with what its cases did at the time

    def run(self) -> list[Edit]:
        """An edit may only clear the way for the next, so needless ones are dropped at the end."""
        edits: list[Edit] = []
        current = self._start
        for _ in range(MAX_ROUNDS):
            if self._is_spent() or len(edits) >= MAX_EDITS:
                break
            winners = self._screen(self._candidates(current, edits), current, edits)
            more, current = self._adopt(winners, current, edits)
            if not more:
                break
            edits += more
        if not edits or self.trials.gain(self._start, current) <= Gain():
            return []
        return self._without_needless(edits, current)

    def _is_spent(self) -> bool:
        return self.trials.runs >= MAX_RUNS or self.trials.timeouts >= MAX_TIMEOUTS

    def _try(self, edits: Sequence[Edit], cases: Sequence[Case]) -> Trial:
        return self.trials.run([patches.apply(self._submission, edits)], cases)[0]

    def _candidates(self, current: Trial, made: list[Edit]) -> list[_Candidate]:
        clues = gather(self.trials.assignment, current, partial(self.trials.trace, current.submission))
        fresh = [clue for clue in clues if self._is_fresh(clue, clues[clue], current)]
        if not fresh:
            return []
        candidates: dict[tuple[Edit, ...], _Candidate] = {}
        for proposal in propose(current.submission, fresh, self._pool, self.trials.store):
            edits = tuple(filter(None, (patches.rebased(edit, made) for edit in proposal.edits)))
            if len(edits) == len(proposal.edits) and not patches.clash([*made, *edits]):
                showing = {case.id: case for position in proposal.clues for case in clues[fresh[position]]}
                candidates.setdefault(edits, _Candidate(edits, _spread(list(showing.values()))))
        return list(candidates.values())

    def _is_fresh(self, clue: Clue, cases: list[Case], current: Trial) -> bool:
        """A clue is followed again only if its cases now do something else, since another typo hid it."""
        doing: list[object] = [_behaviour(each) for each in current.cases if each.case in cases]
        doing.append(str(current.load.setup.raised))
        before = self._followed.get(clue)
        self._followed[clue] = doing
        return doing != before

    def _screen(self, candidates: list[_Candidate], current: Trial, made: list[Edit]) -> list[_Candidate]:
        """Those that change what their examples do, for no loss, the best first.

        Candidates that would change the same place are alternatives, and `_adopt` takes the first.
        """
        winners = []
        for candidate in candidates:
            if self._is_spent():
                break
            trial = self._try([*made, *candidate.edits], candidate.examples)
            gain = self.trials.gain(current, trial)
            if gain >= Gain() and _differs(current, trial):
                winners.append((gain, candidate))
        winners.sort(key=lambda pair: pair[0], reverse=True)
        return [candidate for _, candidate in winners]

    def _adopt(self, winners: list[_Candidate], current: Trial, made: list[Edit]) -> tuple[list[Edit], Trial]:
        """All together if the whole sample allows it. Otherwise one at a time."""
        fitting: list[_Candidate] = []
        together: list[Edit] = []
        for winner in winners if current.load.ready else winners[:1]:  # those are all for the one error
            edits = [*made, *together, *winner.edits]
            if len(edits) <= MAX_EDITS and not patches.clash(edits):
                fitting.append(winner)
                together += winner.edits
                self._examples |= dict.fromkeys(winner.edits, winner.examples)
        if not fitting:
            return [], current
        trial = self._try([*made, *together], self._sample)
        if self.trials.gain(current, trial) >= Gain():
            return together, trial
        adopted: list[Edit] = []
        for winner in fitting if len(fitting) > 1 else ():
            if self._is_spent():
                break
            trial = self._try([*made, *adopted, *winner.edits], self._sample)
            if self.trials.gain(current, trial) >= Gain():
                adopted, current = [*adopted, *winner.edits], trial
        return adopted, current

    def _without_needless(self, edits: list[Edit], current: Trial) -> list[Edit]:
        """An edit stays only if the program does worse without it. Its examples mostly show that."""
        for edit in reversed(edits):
            others = [each for each in edits if each != edit]
            if not others:
                break
            for cases in (self._examples[edit], self._sample):
                without = self._try(others, cases)
                if self.trials.gain(without, current) > Gain():
                    break
            else:
                edits, current = others, without
        return edits


def _spread(cases: list[Case]) -> tuple[Case, ...]:
    step = max(ceil(len(cases) / EXAMPLES), 1)
    return tuple(cases[::step])


def _differs(before: Trial, after: Trial) -> bool:
    if not before.load.ready:
        return after.load.ready or str(after.load.setup.raised) != str(before.load.setup.raised)
    earlier = {each.case.id: _behaviour(each) for each in before.cases}
    ended = (each for each in after.cases if each.verdict not in ("timeout", "not-run"))
    return any(_behaviour(each) != earlier[each.case.id] for each in ended)


def _behaviour(result: CaseResult) -> list[object]:
    return [result.verdict, *map(behaviour, result.steps)]
