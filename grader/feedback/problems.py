"""Causes -> problems: each told once, with its smallest example, the costliest first."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from grader.clipping import clipped
from grader.feedback.causes import Cause, Sighting, find_causes
from grader.feedback.evidence import input_size
from grader.feedback.hints.authors import authors_hint
from grader.feedback.hints.stops import did_not_load
from grader.feedback.hints.survey import Survey
from grader.feedback.hints.symptom import Symptom
from grader.feedback.model import Failure, Feedback, Problem
from grader.model.assignment import Assignment
from grader.model.results import CaseResult, SubmissionResult
from grader.model.submission import Submission

MAX_VARIANTS = 4


def diagnose(assignment: Assignment, result: SubmissionResult) -> Feedback:
    """Group failures by root cause. For a student, pass `result.redacted()`."""
    if result.passed:
        return Feedback()
    survey = Survey(assignment, result)
    if result.blocker:
        return Feedback((_whole(survey, did_not_load(survey, result.blocker)),))
    problems = find_problems(survey, survey.cases)
    hidden = [each for each in result.cases if not each.case.steps and not each.passed]
    if not hidden or result.submission.entry is None:
        return Feedback(problems)
    told = {criterion for problem in problems for criterion in problem.criteria}
    short = [name for name, marks in result.criteria.items() if marks < assignment.rubric[name]]
    criteria = tuple(name for name in short if name not in told and assignment.checks[name])
    return Feedback(problems, criteria, _hidden_summary(hidden, criteria, bool(problems)))


def diagnose_case(assignment: Assignment, submission: Submission, result: CaseResult) -> tuple[Problem, ...]:
    """What one case shows on its own."""
    return find_problems(Survey(assignment, SubmissionResult(submission, (result,), {}, None)), [result])


def find_problems(survey: Survey, results: Sequence[CaseResult]) -> tuple[Problem, ...]:
    """The problems in `results`, read in the light of `survey`."""
    checks = Counter(mark for result in results for step in result.case.steps for mark in step.marks)
    order = {result.case.id: index for index, result in enumerate(results)}
    problems = [_problem(survey, cause, checks, order) for cause in find_causes(survey, results)]
    return tuple(sorted(problems, key=lambda each: (each.kind == "not-run", -each.cost, -len(each.cases))))


def _problem(survey: Survey, cause: Cause, checks: Mapping[str, int], order: Mapping[str, int]) -> Problem:
    sightings = sorted(cause.sightings, key=_effort)
    best = sightings[0]
    symptom, raised = best.symptom, best.symptom.raised
    cases = sorted(cause.cases, key=order.__getitem__)
    criteria = tuple(name for name in survey.rubric if name in cause.lost)
    hints = [*symptom.hints[:1], *_variants(sightings, symptom), *symptom.hints[1:], *_trend(sightings)]
    failing = [each.result.case for each in sightings]
    asides = _effects(cause) + authors_hint(survey, symptom, failing, cause.trait)
    return Problem(
        symptom.kind,
        symptom.key,
        symptom.title,
        tuple(dict.fromkeys(filter(None, hints + asides))),
        tuple(cases),
        criteria,
        sum((survey.rubric[name] * cause.lost[name] / checks[name] for name in criteria), Fraction()),
        Failure(best.result, best.step, best.criterion) if best.result.observation else None,
        clipped(str(raised), 500) if raised else "",
        survey.source.trace(raised) if raised else (),
        tuple(asides),
        cause.trait,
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


def _effort(sighting: Sighting) -> tuple[bool, bool, int, int]:
    """What it takes to follow an example. One with no input of its own uses a shared file of any size."""
    case = sighting.result.case
    # A mistake that valid input shows too has nothing to do with the error that a case asks for.
    invalid = any(step.answers[0].raises for step in case.steps)
    return invalid, not (case.files or case.given or case.stdin), input_size(case), sighting.step or 0


def _variants(sightings: Iterable[Sighting], told: Symptom) -> list[str]:
    first = {told.variant: told}
    for sighting in sightings:
        first.setdefault(sighting.symptom.variant, sighting.symptom)
    return [symptom.hints[0] for symptom in list(first.values())[1:MAX_VARIANTS]]


def _effects(cause: Cause) -> list[str]:
    return [
        f"{reason}, so they may have the same cause: {'; '.join(titles[:MAX_VARIANTS])}"
        + (f"; and {len(titles) - MAX_VARIANTS} more." if len(titles) > MAX_VARIANTS else ".")
        for reason, titles in cause.effects.items()
    ]


def _trend(sightings: Sequence[Sighting]) -> list[str]:
    """What the wrong numbers have in common."""
    excesses = {each.symptom.excess or 0 for each in sightings}
    if 0 in excesses or min(excesses) < 0 < max(excesses):
        return []
    direction = "too high" if min(excesses) > 0 else "too low"
    amount = f"{abs(min(excesses))} " if len(excesses) == 1 else ""
    return [
        f"Your number is {amount}{direction}" + (" every time it is wrong." if len(sightings) > 1 else ".")
    ]


def _hidden_summary(failed: Sequence[CaseResult], criteria: Sequence[str], told: bool) -> str:
    verdicts = Counter(each.verdict for each in failed)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
    summary = f"{len(failed)} hidden case{'s' * (len(failed) > 1)} did not pass"
    summary += "." if set(verdicts) == {"failed"} else f" ({counts})."
    if criteria:
        advice = "The mistakes above may be why. If not, reread" if told else "Reread"
        summary += (
            f" Marks were lost in hidden cases alone for: {', '.join(criteria)}."
            f" {advice} what the task says there, and try inputs of your own at its limits."
        )
    return summary
