"""Running edited programs: on a few public cases, to choose among them."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import median
from typing import TYPE_CHECKING, cast

from grader.model.assignment import Answer, Assignment, Case
from grader.model.mismatch import split_lines
from grader.model.observation import Observation
from grader.model.results import CaseResult, StepResult
from grader.model.submission import Submission
from grader.runner.extra_runs import observe_each, second_run
from grader.runner.pool import Pool
from grader.runner.replies import Reply
from grader.runner.run_and_mark import grade_many

if TYPE_CHECKING:
    from grader.runner.store import Store

SCREENING_SECONDS = 3
SPARE_TIMEOUTS = 2  # that an edited program may have beyond the student's own, if no limit is set
MAX_SAMPLE = 40
LARGE = 1000  # characters of input; a case is large from here on, if also several times the median

CALL = re.compile(r"(\w+)\(")
NAMING_TEXT = ("contains", "shows")  # matchers whose expectation is text as it should appear


class MachineFault(Exception):
    """The machine failed during a trial, so nothing can be said of the edit."""


@dataclass(frozen=True)
class Trial:
    """One version of a program on some public cases."""

    submission: Submission
    load: Observation
    cases: tuple[CaseResult, ...]

    @property
    def timed_out(self) -> bool:
        return self.load.end == "timeout" or any(each.verdict == "timeout" for each in self.cases)


@dataclass(frozen=True, order=True)
class Gain:
    """Of one trial over another. The fields count in this order."""

    loads: int = 0
    marks: Fraction = Fraction()
    passes: int = 0  # only where no public case carries marks


class TrialRunner:
    """Tries versions of one submission. It is given no hidden case, and counts what it spends."""

    def __init__(
        self, public: Assignment, worth: Mapping[str, Fraction], pool: Pool, store: "Store | None"
    ) -> None:
        """`worth` is that of one check, by criterion."""
        self.assignment = public.hurried(SCREENING_SECONDS)
        self._worth, self._pool = worth, pool
        self.store = TrialStore.over(store)
        self.runs = self.timeouts = 0

    def run(self, versions: Sequence[Submission], cases: Iterable[Case]) -> list[Trial]:
        assignment = self.assignment.with_cases(cases)
        numbered = [replace(version, id=str(number)) for number, version in enumerate(versions)]
        results = grade_many(assignment, numbered, self._pool, max_timeouts=1, store=self.store)
        trials = []
        for result in sorted(results, key=lambda each: int(each.submission.id)):
            if result.score is None or result.trial is None:
                raise MachineFault
            trials.append(Trial(result.submission, result.trial, result.cases))
        self.runs += len(versions) * (1 + len(assignment.cases))
        self.timeouts += sum(trial.timed_out for trial in trials)
        return trials

    def trace(self, submission: Submission, seen: Sequence[tuple[Case, Observation]]) -> list[Observation]:
        """The second runs themselves, since a debugging line often holds a time or an address that varies."""
        runs = [second_run(self.assignment, case, observation) for case, observation in seen]
        return observe_each(self.assignment, submission, runs, self._pool, self.store)

    def gain(self, before: Trial, after: Trial) -> Gain:
        """On the cases that both ran. One that outlasts the short limit of a trial counts for neither.

        Nor does code that now gives one answer to everything gain by it, since it is right only by luck.
        """
        guesses = constant(after.cases, _subject)
        earlier = {each.case.id: each for each in before.cases if each.verdict != "not-run"}
        marks, passes = Fraction(), 0
        for result in after.cases:
            if result.case.id not in earlier or result.verdict in ("not-run", "timeout"):
                continue
            more = self._marks(result) - self._marks(earlier[result.case.id])
            is_guess = all(_subject(step.answer) in guesses for step in result.steps)
            if more < 0 or not is_guess:
                marks += more
                passes += result.passed - earlier[result.case.id].passed
        return Gain(after.load.ready - before.load.ready, marks, 0 if self.assignment.checks else passes)

    def _marks(self, result: CaseResult) -> Fraction:
        return sum((self._worth[each.criterion] * each.earned for each in result.credits), Fraction())


def _subject(answer: Answer) -> tuple[str, ...]:
    """The function or the class that a step is about."""
    return calls(answer)[:1]


def choose_sample(assignment: Assignment, results: Sequence[CaseResult]) -> list[CaseResult]:
    """The public cases that guide the search, the smallest first. Large ones are slow and show no more."""
    public = [each for each in results if not each.case.hidden]
    sizes = {each.case.id: case_size(assignment, each.case) for each in public}
    public.sort(key=lambda each: (each.verdict == "timeout", sizes[each.case.id]))
    most = max(LARGE, 5 * median(sizes.values() or [0]))
    small = [each for each in public if sizes[each.case.id] <= most]
    if all(each.passed or each.verdict == "not-run" for each in small):
        small = [each for each in public if each in small or not each.passed]
    if len(small) <= MAX_SAMPLE:
        return small
    failing_first = sorted(small, key=lambda each: each.passed)[:MAX_SAMPLE]
    return [each for each in small if each in failing_first]


def case_size(assignment: Assignment, case: Case) -> int:
    code = "".join(run for step in case.steps for run in step.runs)
    shared = [text for name, text in assignment.files.items() if name in code]
    return sum(map(len, (code, case.stdin, *case.files.values(), *case.given.values(), *shared)))


class TrialStore:
    """Stands for the store during one search, and needs none behind it.

    A case that outlasts the short limit is kept apart. The run under the full limit would replace it, and
    a regrade would have to wait for it again.
    """

    def __init__(self, store: "Store | None") -> None:
        self._store = store
        self._replies: dict[str, dict[str, Reply]] = {}

    @classmethod
    def over(cls, store: "Store | None") -> "Store":
        return cast("Store", store if isinstance(store, cls) else cls(store))

    def load(self, program: str, time_limit: float) -> dict[str, Reply]:
        return self._recall(program, time_limit) | self._recall(_slow(program, time_limit), time_limit)

    def save(self, program: str, time_limit: float, replies: dict[str, Reply]) -> None:
        slow = {inputs: reply for inputs, reply in replies.items() if reply["end"] == "timeout"}
        self._keep(_slow(program, time_limit), time_limit, slow)
        self._keep(program, time_limit, {key: replies[key] for key in replies.keys() - slow.keys()})

    def _recall(self, program: str, time_limit: float) -> dict[str, Reply]:
        return self._store.load(program, time_limit) if self._store else self._replies.get(program, {})

    def _keep(self, program: str, time_limit: float, replies: dict[str, Reply]) -> None:
        if not self._store:
            self._replies.setdefault(program, {}).update(replies)
        elif replies:
            self._store.save(program, time_limit, replies)


def _slow(program: str, time_limit: float) -> str:
    return f"{program} over {time_limit:g} s"


# What a marked step asked for and what it got, in the terms that repairs need.


def calls(answer: Answer) -> tuple[str, ...]:
    """The names that the author's code calls, in order."""
    return () if answer.script is not None else tuple(CALL.findall(answer.run))


def wrong_steps(result: CaseResult) -> list[StepResult]:
    return [step for step in result.steps if not step.matched]


def expected_text(answer: Answer) -> list[str]:
    texts = [answer.prints, answer.raises and answer.raises.message, answer.value and answer.value.string]
    texts += [content for _, content in answer.writes if isinstance(content, str)]
    for each in answer.others:
        texts.append(each.text if each.key in NAMING_TEXT else dict(each.options).get("shown"))
    return [line for text in texts for line in split_lines(text or "")]


def actual_text(step: StepResult) -> list[str]:
    """Of the channels on which text is expected."""
    answer, outcome = step.answer, step.outcome
    texts = [outcome.printed if answer.prints or answer.others else None, outcome.shown]
    if answer.raises and outcome.raised and answer.raises.name in outcome.raised.names:
        texts.append(outcome.raised.message)
    if answer.value and outcome.value:
        texts.append(outcome.value.string)
    texts += [content.decode(errors="replace") for _, content in outcome.files if content]
    return [line for text in texts for line in split_lines(text or "")]


def behaviour(step: StepResult) -> Hashable:
    outcome = step.outcome
    return (
        outcome.printed,
        outcome.returned,
        outcome.shown,
        outcome.yielded,
        str(outcome.raised),
        outcome.files,
    )


def constant(results: Iterable[CaseResult], subject: Callable[[Answer], Hashable]) -> set[Hashable]:
    """The subjects that give one answer whatever they are asked, though the right answers differ."""
    given: dict[Hashable, set[Hashable]] = {}
    wanted: dict[Hashable, set[Hashable]] = {}
    # A suite's test that passes does not say what it asked.
    for step in (step for result in results if not result.case.test for step in result.steps):
        answer = step.answer
        given.setdefault(subject(answer), set()).add(behaviour(step))
        wanted.setdefault(subject(answer), set()).add(replace(answer, run="", script=None))
    return {each for each in given if len(given[each]) == 1 and len(wanted[each]) > 1}
