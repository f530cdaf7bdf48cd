"""Symptoms -> causes. Those with one key are one cause, and a cause that may follow from another joins it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from grader.feedback.hints import symptoms
from grader.feedback.hints.survey import Survey, names_in
from grader.feedback.hints.symptom import Symptom, code
from grader.feedback.hints.traits import shared_traits
from grader.model.assignment import Case
from grader.model.results import CaseResult

# The kinds that a misread input leads to, the likeliest to show the misreading itself first.
OF_INPUT = ("wrong-answer", "whitespace", "refused", "crash")
# The kinds that using a broken function leads to, and those that break one for its callers.
OF_CALLS = frozenset({"wrong-answer", "crash", "returns-nothing", "same-answer", "timeout"})
BREAKING = OF_CALLS | {"printed-not-returned", "undefined-name", "signature", "swapped"}


class Sighting(NamedTuple):
    symptom: Symptom
    result: CaseResult
    step: int | None
    criterion: str | None


@dataclass
class Cause:
    sightings: list[Sighting] = field(default_factory=list)
    lost: dict[str, Fraction | int] = field(default_factory=lambda: defaultdict(int))  # checks, by criterion
    also: set[str] = field(default_factory=set)  # the cases of the causes that have joined it
    effects: dict[str, list[str]] = field(default_factory=dict)  # their titles, by the reason to think so
    trait: str = ""  # of the only inputs that it shows on

    @property
    def symptom(self) -> Symptom:
        return self.sightings[0].symptom

    @property
    def cases(self) -> set[str]:
        return self.also | {each.result.case.id for each in self.sightings}

    def absorb(self, other: "Cause", reason: str = "") -> None:
        self.also |= other.cases
        for criterion, checks in other.lost.items():
            self.lost[criterion] += checks
        if reason and other.lost:
            titles = (title for titles in other.effects.values() for title in titles)
            self.effects.setdefault(reason, []).extend([other.symptom.title, *titles])


def find_causes(survey: Survey, results: Sequence[CaseResult]) -> list[Cause]:
    causes: dict[str, Cause] = defaultdict(Cause)
    for result in results:
        if not result.passed:
            _record(survey, result, causes)
    _fold_refusals(causes)
    _fold_unscored(survey, causes)
    _fold_by_input(results, causes)
    _fold_by_calls(survey, results, causes)
    return list(causes.values())


def _record(survey: Survey, result: CaseResult, causes: dict[str, Cause]) -> None:
    cause = None
    for index, found in symptoms(survey, result):
        lost = list(_lost(result, index))
        if cause and not lost and found[0].kind == "wrong-answer":
            continue  # unscored, and likely to follow from the wrong step before it
        by_line = {symptom.line: symptom for symptom in found}
        for line, criterion, share in lost:
            causes[by_line.get(line, found[0]).key].lost[criterion] += share
        criteria = {line: criterion for line, criterion, _ in lost}
        for symptom in found:
            blamed = criteria.get(symptom.line or 0, lost[0][1] if lost else None)
            cause = causes[symptom.key]
            cause.sightings.append(Sighting(symptom, result, index, blamed))
    if cause:
        for step in result.case.steps[len(result.steps) :]:
            for criterion in step.marks:
                cause.lost[criterion] += 1


def _lost(result: CaseResult, index: int | None) -> Iterator[tuple[int, str, Fraction | int]]:
    if index is not None:
        step = result.steps[index]
        for line, (criterion, earned) in enumerate(zip(step.step.marks, step.earned, strict=True)):
            if earned != 1:
                yield line, criterion, 1 - earned


def _fold_refusals(causes: dict[str, Cause]) -> None:
    """A `raise` that refuses valid input also gets in ahead of the right error."""
    for key, cause in list(causes.items()):
        if cause.symptom.kind == "other-error":
            raises = _raises(cause)
            hosts = (each for each in causes.values() if each.symptom.kind == "refused")
            if host := next((each for each in hosts if raises <= _raises(each)), None):
                host.absorb(causes.pop(key))


def _raises(cause: Cause) -> set[object]:
    return {(str(raised), raised.frames[-1:]) for each in cause.sightings if (raised := each.symptom.raised)}


def _fold_unscored(survey: Survey, causes: dict[str, Cause]) -> None:
    """A wrong answer or a crash in an unscored case joins a scored problem that calls the same code."""
    for key, cause in list(causes.items()):
        kind, which = cause.symptom.kind, cause.symptom.which
        if kind in ("wrong-answer", "crash") and not cause.lost and which not in survey.rubric:
            hosts = (
                host
                for steps in (1, 2)  # the step before may be the one that did the damage
                for host in causes.values()
                if host.lost and _called(cause, steps) & _called(host, steps) - set(survey.defines)
            )
            if host := next(hosts, None):
                host.absorb(causes.pop(key))


def _called(cause: Cause, steps: int) -> set[str]:
    """What is called by the wrong step and by those just before it."""
    runs = (each.result.steps[: (each.step or 0) + 1][-steps:] for each in cause.sightings)
    return {name for run in runs for step in run for name in names_in(step.step.run)}


def _fold_by_input(results: Sequence[CaseResult], causes: dict[str, Cause]) -> None:
    """Causes that show only on one sort of input become one, told by the plainest and earliest of them."""
    failing = {key: cause.cases for key, cause in causes.items() if cause.symptom.kind in OF_INPUT}
    trait, keys = next(shared_traits(results, failing), ("", []))
    keys.sort(key=lambda key: (not causes[key].lost, OF_INPUT.index(causes[key].symptom.kind)))
    for key in keys[1:]:
        host = causes[keys[0]]
        host.trait = trait
        host.absorb(causes.pop(key), f"This goes wrong only on inputs {trait}. Other failures do too")


def _fold_by_calls(survey: Survey, results: Sequence[CaseResult], causes: dict[str, Cause]) -> None:
    """While something fails in most of its own cases, whatever uses it cannot be judged."""
    for key in sorted(causes, key=lambda key: causes[key].symptom.kind == "crash") if len(causes) > 1 else ():
        host = causes.get(key)
        if host is None or not (broken := _broken(survey, results, host)):
            continue
        kind = host.symptom.kind
        kinds = OF_CALLS if kind in BREAKING else {"crash"} if kind == "wrong-type" else ()
        for other, cause in list(causes.items()):
            if cause is not host and cause.symptom.kind in kinds and _builds_on(survey, cause, broken):
                reason = f"Fix this first. Other failures come from code that uses {code(broken[0])}"
                host.absorb(causes.pop(other), reason)


def _broken(survey: Survey, results: Sequence[CaseResult], cause: Cause) -> tuple[str, ...]:
    """The names that its first scored case tries, if it fails half of the cases that try just those."""
    first = next((each for each in cause.sightings if each.criterion), None)
    if first is None:
        return ()
    names = _tried(survey, first.result.case, first.step)
    peers = {each.case.id for each in results if _tried(survey, each.case) == names}
    return names if 2 * len(peers & cause.cases) >= len(peers) > 1 else ()


def _builds_on(survey: Survey, cause: Cause, broken: tuple[str, ...]) -> bool:
    tried = {_tried(survey, each.result.case, each.step) for each in cause.sightings}
    scored = {_tried(survey, each.result.case, each.step) for each in cause.sightings if each.criterion}
    return scored != {broken} and all(survey.source.reached_from(names).issuperset(broken) for names in tried)


def _tried(survey: Survey, case: Case, index: int | None = None) -> tuple[str, ...]:
    """The student's names in a step, by default the last, and in the unscored steps that lead up to it."""
    steps = case.steps[: None if index is None else index + 1]
    runs = (step.run for step in steps if step is steps[-1] or not step.marks)
    return tuple(dict.fromkeys(name for run in runs for name in names_in(run) if name not in survey.defines))
