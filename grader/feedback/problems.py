"""Symptoms -> problems: each told once, with its smallest example, the costliest first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from grader.clipping import clipped
from grader.feedback.evidence import input_size
from grader.feedback.hints import symptoms
from grader.feedback.hints.stops import did_not_load
from grader.feedback.hints.survey import Survey
from grader.feedback.hints.symptom import Symptom
from grader.feedback.leads import hidden_summary
from grader.feedback.model import Failure, Feedback, Problem
from grader.model.assignment import Assignment
from grader.model.credit import Credit, add_up
from grader.model.results import CaseResult, SubmissionResult, credits_of
from grader.model.submission import Submission

MAX_VARIANTS = 4
MAX_ERROR = 500  # characters


@dataclass(frozen=True)
class _Sighting:
    symptom: Symptom
    failure: Failure


@dataclass
class _Tally:
    """Everywhere that the symptoms with one key show, and the checks that they lose, by criterion."""

    sightings: list[_Sighting] = field(default_factory=list)
    lost: dict[str, Fraction | int] = field(default_factory=lambda: defaultdict(int))


def diagnose(assignment: Assignment, result: SubmissionResult) -> Feedback:
    """Group the failures that show the same thing. For a student, pass `result.redacted()`."""
    if result.passed:
        return Feedback()
    survey = Survey(assignment, result)
    if result.blocker:
        symptom = did_not_load(survey, result.blocker)
        cases = [each.case.id for each in survey.cases]
        return Feedback((_told(survey, symptom, symptom.hints, cases, assignment.automatic, None),))
    problems = find_problems(survey, survey.cases)
    hidden = [each for each in result.cases if not each.case.steps and not each.passed]
    if not hidden or result.submission.entry is None:
        return Feedback(problems)
    told = {criterion for problem in problems for criterion in problem.criteria}
    short = [name for name, marks in result.criteria.items() if marks < assignment.rubric[name]]
    criteria = tuple(name for name in short if name not in told and assignment.checks[name])
    return Feedback(problems, criteria, hidden_summary(hidden, criteria))


def diagnose_case(assignment: Assignment, submission: Submission, result: CaseResult) -> tuple[Problem, ...]:
    """What one case shows on its own."""
    return find_problems(Survey(assignment, SubmissionResult(submission, (result,), {}, None)), [result])


def find_problems(survey: Survey, results: Sequence[CaseResult]) -> tuple[Problem, ...]:
    """The problems in `results`, read in the light of `survey`."""
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    for result in results:
        if not result.passed:
            _count(survey, result, tallies)
    checks = {credit.criterion: credit.possible for credit in credits_of(results)}
    problems = [_problem(survey, tally, checks) for tally in tallies.values()]
    return tuple(sorted(problems, key=lambda each: (each.kind == "not-run", -each.cost, -len(each.cases))))


def _count(survey: Survey, result: CaseResult, tallies: dict[str, _Tally]) -> None:
    """Each lost check goes to the symptom of its own line, or else to the first symptom of its step."""
    latest = None
    for index, found in symptoms(survey, result):
        lost = list(_lost(result, index))
        if latest and not lost and found[0].kind == "wrong-answer":
            continue  # it costs nothing, and an earlier step of this case is already told
        by_line = {symptom.line: symptom for symptom in found}
        for line, criterion, share in lost:
            tallies[by_line.get(line, found[0]).key].lost[criterion] += share
        criteria = {line: criterion for line, criterion, _ in lost}
        first = next(iter(criteria.values()), None)
        for symptom in found:
            failure = Failure(result, index, criteria.get(symptom.line or 0, first))
            latest = tallies[symptom.key]
            latest.sightings.append(_Sighting(symptom, failure))
    if latest:  # it stopped the case, so it also lost the steps that were never reached
        for step in result.case.steps[len(result.steps) :]:
            for criterion in step.marks:
                latest.lost[criterion] += 1


def _lost(result: CaseResult, index: int | None) -> Iterator[tuple[int, str, Fraction | int]]:
    """The position, criterion and lost share of each check that a step did not earn in full."""
    if index is not None:
        step = result.steps[index]
        for line, (criterion, earned) in enumerate(zip(step.step.marks, step.earned, strict=True)):
            if earned != 1:
                yield line, criterion, 1 - earned


def _problem(survey: Survey, tally: _Tally, checks: Mapping[str, Fraction | int]) -> Problem:
    sightings = sorted(tally.sightings, key=lambda each: _effort(each.failure))
    symptom, failure = sightings[0].symptom, sightings[0].failure
    hints = [*symptom.hints[:1], *_variants(sightings), *symptom.hints[1:]]
    cases = [each.failure.case.id for each in tally.sightings]
    losses = [Credit(name, lost, checks[name], "cases") for name, lost in tally.lost.items()]
    costs = {name: marks for name, marks in add_up(survey.rubric, losses).items() if name in tally.lost}
    return _told(survey, symptom, hints, cases, costs, failure if failure.result.observation else None)


def _told(
    survey: Survey,
    symptom: Symptom,
    hints: Sequence[str],
    cases: Sequence[str],
    costs: Mapping[str, Fraction],
    example: Failure | None,
) -> Problem:
    raised = symptom.raised
    return Problem(
        kind=symptom.kind,
        key=symptom.key,
        mistake=symptom.title,
        place=symptom.place,
        hints=tuple(dict.fromkeys(hints)),
        cases=tuple(dict.fromkeys(cases)),
        criteria=tuple(costs),
        cost=sum(costs.values(), Fraction()),
        example=example,
        error=clipped(str(raised), MAX_ERROR) if raised else "",
        trace=survey.source.trace(raised) if raised else (),
    )


def _effort(failure: Failure) -> tuple[bool, bool, int, int]:
    """What it takes to follow an example."""
    case = failure.case
    # A mistake that valid input shows too has nothing to do with the error that a case asks for.
    invalid = any(step.answers[0].raises for step in case.steps)
    # A case with no input of its own uses a shared file, of any size.
    shared_input = not (case.files or case.given or case.stdin)
    return invalid, shared_input, input_size(case), failure.step or 0


def _variants(sightings: Sequence[_Sighting]) -> list[str]:
    """The first hint of each way in which a problem shows, after that of the first sighting."""
    first: dict[str, Symptom] = {}
    for sighting in sightings:
        first.setdefault(sighting.symptom.variant, sighting.symptom)
    return [symptom.hints[0] for symptom in list(first.values())[1:MAX_VARIANTS]]
