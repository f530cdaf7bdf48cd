"""Symptoms -> problems: one for each root cause, the costliest first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from grader.feedback.evidence import input_size
from grader.feedback.hints import symptoms
from grader.feedback.hints.answers import subject
from grader.feedback.hints.stops import did_not_load
from grader.feedback.hints.survey import Survey
from grader.feedback.hints.symptom import Symptom, clipped
from grader.feedback.model import Failure, Feedback, Problem
from grader.library.model import Assignment
from grader.marking.results import CaseResult, SubmissionResult

MAX_VARIANTS = 4
AUTHORS_HINT = "Hint for case "
# The evidence shows what went wrong but not why, so what the case's author has to say is worth telling.
UNEXPLAINED = frozenset(
    {"wrong-answer", "crash", "accepted", "refused", "other-error", "timeout", "recursion"}
)


class _Sighting(NamedTuple):
    symptom: Symptom
    result: CaseResult
    step: int | None
    criterion: str | None


@dataclass
class _Cause:
    sightings: list[_Sighting] = field(default_factory=list)
    lost: dict[str, Fraction | int] = field(default_factory=lambda: defaultdict(int))  # checks, by criterion
    also: list[str] = field(default_factory=list)  # unscored cases that fail with it


def diagnose(assignment: Assignment, result: SubmissionResult) -> Feedback:
    """Group failures by root cause. For a student, pass `result.redacted()`."""
    if result.passed:
        return Feedback()
    survey = Survey(assignment, result)
    if result.load and not result.load.loaded:
        return Feedback((_whole(survey, did_not_load(survey, result.load)),))
    problems = find_problems(survey, survey.cases)
    hidden = [each for each in result.cases if not each.case.steps and not each.passed]
    if not hidden or result.submission.entry is None:
        return Feedback(problems)
    told = {criterion for problem in problems for criterion in problem.criteria}
    short = [name for name, marks in result.criteria.items() if marks < assignment.rubric[name]]
    criteria = tuple(name for name in short if name not in told and assignment.checks[name])
    return Feedback(problems, len(hidden), criteria, _hidden_summary(hidden, criteria))


def find_problems(survey: Survey, results: Sequence[CaseResult]) -> tuple[Problem, ...]:
    """The problems in `results`, read in the light of `survey`."""
    causes: dict[str, _Cause] = defaultdict(_Cause)
    for result in results:
        if not result.passed:
            _record(survey, result, causes)
    _fold_unscored(survey, causes)
    checks = Counter(mark for result in results for step in result.case.steps for mark in step.marks)
    order = {result.case.id: index for index, result in enumerate(results)}
    problems = [_problem(survey, cause, checks, order) for cause in causes.values()]
    return tuple(sorted(problems, key=lambda each: (each.kind == "not-run", -each.cost, -len(each.cases))))


def _record(survey: Survey, result: CaseResult, causes: dict[str, _Cause]) -> None:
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
            cause.sightings.append(_Sighting(symptom, result, index, blamed))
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


def _fold_unscored(survey: Survey, causes: dict[str, _Cause]) -> None:
    """A wrong answer in an unscored case joins a scored problem that calls the same code."""
    for key, cause in list(causes.items()):
        symptom = cause.sightings[0].symptom
        if symptom.kind == "wrong-answer" and symptom.which not in survey.rubric:
            hosts = (
                host
                for steps in (1, 2)  # the step before may be the one that did the damage
                for host in causes.values()
                if host.lost and _subjects(cause, steps) & _subjects(host, steps) - set(survey.defines)
            )
            if host := next(hosts, None):
                host.also += (sighting.result.case.id for sighting in causes.pop(key).sightings)


def _subjects(cause: _Cause, steps: int) -> set[str]:
    """What is called by the wrong step and by those just before it."""
    runs = (each.result.steps[: (each.step or 0) + 1][-steps:] for each in cause.sightings)
    return {subject(step.step.run) for run in runs for step in run}


def _problem(survey: Survey, cause: _Cause, checks: Mapping[str, int], order: Mapping[str, int]) -> Problem:
    sightings = sorted(cause.sightings, key=_effort)
    best = sightings[0]
    symptom, raised = best.symptom, best.symptom.raised
    cases = sorted({*(each.result.case.id for each in cause.sightings), *cause.also}, key=order.__getitem__)
    criteria = tuple(name for name in survey.rubric if name in cause.lost)
    hints = [
        *symptom.hints[:1],
        *_variants(sightings, symptom),
        *symptom.hints[1:],
        *_trend(sightings),
    ]
    if symptom.kind in UNEXPLAINED or len(cases) == 1:
        hints.append(_authors_hint(survey, best))
    return Problem(
        symptom.kind,
        symptom.key,
        symptom.title,
        tuple(dict.fromkeys(filter(None, hints))),
        tuple(cases),
        criteria,
        sum((survey.rubric[name] * cause.lost[name] / checks[name] for name in criteria), Fraction()),
        Failure(best.result, best.step, best.criterion) if best.result.observation else None,
        clipped(str(raised), 500) if raised else "",
        survey.source.trace(raised) if raised else (),
    )


def _whole(survey: Survey, symptom: Symptom) -> Problem:
    """A problem that stands for every case."""
    raised = symptom.raised
    return Problem(
        symptom.kind,
        symptom.key,
        symptom.title,
        symptom.hints,
        tuple(each.case.id for each in survey.cases),
        tuple(survey.rubric),
        sum(survey.rubric.values(), Fraction()),
        error=clipped(str(raised), 500) if raised else "",
        trace=survey.source.trace(raised) if raised else (),
    )


def _effort(sighting: _Sighting) -> tuple[bool, int, int]:
    """What it takes to follow an example. One with no input of its own uses a shared file of any size."""
    case = sighting.result.case
    return not (case.files or case.given or case.stdin), input_size(case), sighting.step or 0


def _variants(sightings: Iterable[_Sighting], told: Symptom) -> list[str]:
    first = {told.variant: told}
    for sighting in sightings:
        first.setdefault(sighting.symptom.variant, sighting.symptom)
    return [symptom.hints[0] for symptom in list(first.values())[1:MAX_VARIANTS]]


def _authors_hint(survey: Survey, example: _Sighting) -> str:
    """Only the smallest case's: what a larger one is about cannot be what makes the smaller fail.

    It was written for the case and not for this program, so it is told under the case's name.
    """
    case = example.result.case
    if not case.hint or (len(survey.cases) > 1 and _about_another_line(example)):
        return ""
    return f"{AUTHORS_HINT}{case.id}: {case.hint.strip()}"


def _about_another_line(sighting: _Sighting) -> bool:
    """Whether the case's file, or else its hint, names criteria of the step but not the one that was lost."""
    if sighting.step is None or sighting.symptom.line is None:
        return False
    case, marks = sighting.result.case, sighting.result.steps[sighting.step].step.marks
    named = [mark for mark in marks if mark in case.group] or [mark for mark in marks if mark in case.hint]
    return bool(named) and sighting.criterion not in named


def _trend(sightings: Sequence[_Sighting]) -> list[str]:
    """What the wrong numbers have in common."""
    excesses = {each.symptom.excess or 0 for each in sightings}
    if 0 in excesses or min(excesses) < 0 < max(excesses):
        return []
    direction = "too high" if min(excesses) > 0 else "too low"
    amount = f"{abs(min(excesses))} " if len(excesses) == 1 else ""
    return [
        f"Your number is {amount}{direction}" + (" every time it is wrong." if len(sightings) > 1 else ".")
    ]


def _hidden_summary(failed: Sequence[CaseResult], criteria: Sequence[str]) -> str:
    verdicts = Counter(each.verdict for each in failed)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
    summary = f"{len(failed)} hidden case{'s' * (len(failed) > 1)} did not pass"
    summary += "." if set(verdicts) == {"failed"} else f" ({counts})."
    if criteria:
        summary += (
            f" Marks were lost in hidden cases alone for: {', '.join(criteria)}."
            " Reread what the task says there, and try inputs of your own at its limits."
        )
    return summary
