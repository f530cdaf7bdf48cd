"""Symptoms -> problems: each told once, with its smallest example, the costliest first."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.feedback.evidence import input_size
from grader.feedback.hidden import hidden_problems
from grader.feedback.hints.contrast import contrast
from grader.feedback.hints.stops import did_not_load
from grader.feedback.hints.survey import Survey
from grader.feedback.leads import find_leads, hidden_summary
from grader.feedback.losses import Prices, Sighting, sightings_by_key
from grader.feedback.model import Failure, Feedback, Problem
from grader.feedback.rules import rule_problems
from grader.feedback.symptom import Symptom, code
from grader.model.assignment import Assignment, Case
from grader.model.results import CaseResult, SubmissionResult, credits_of
from grader.model.submission import Submission
from grader.plurals import counted

MAX_VARIANTS = 4
MAX_TRACED = 8  # cases of one submission


def diagnose(assignment: Assignment, result: SubmissionResult, *, reveal: bool = True) -> Feedback:
    """Group the failures that show the same thing.

    Without `reveal`, a hidden case adds to the cost of a problem and to nothing else.
    """
    if result.passed:
        return Feedback()
    survey = Survey(assignment, result)
    shown = [each for each in result.cases if each.case.steps and (reveal or not each.case.hidden)]
    if result.blocker:
        return Feedback((_blocked(assignment, survey, did_not_load(survey, result.blocker), shown),))
    prices = Prices(assignment.rubric, result.credits or credits_of(result.cases))
    problems, unshown = [], []
    for sightings in sightings_by_key(survey, [each for each in result.cases if each.case.steps]):
        seen = [each for each in sightings if reveal or not each.failure.case.hidden]
        if _can_be_told(seen, sightings):
            problems.append(_problem(survey, seen, sightings, prices))
        else:
            unshown += sightings
    broken = list(rule_problems(assignment, result))
    told = {criterion for problem in problems + broken for criterion in problem.criteria}
    if unshown:
        problems += hidden_problems(unshown, find_leads(assignment, result), prices)
    all_run = sum(each.case.hidden for each in result.cases) >= assignment.hidden_cases
    ranked = _ranked(_worth_telling(problems, all_run) + broken)
    hidden = [each for each in result.cases if each.case.hidden and not each.passed]
    if not hidden or result.submission.entry is None:
        return Feedback(ranked)
    short = [name for name, marks in result.criteria.items() if marks < assignment.rubric[name]]
    criteria = tuple(name for name in short if name not in told and assignment.checks[name])
    return Feedback(ranked, criteria, hidden_summary(hidden, criteria))


def diagnose_case(assignment: Assignment, submission: Submission, result: CaseResult) -> tuple[Problem, ...]:
    """What one case shows on its own."""
    return find_problems(Survey(assignment, SubmissionResult(submission, (result,), {}, None)), [result])


def find_problems(survey: Survey, results: Sequence[CaseResult]) -> tuple[Problem, ...]:
    """The problems in `results`, read in the light of `survey`, and priced as if there were no other case."""
    prices = Prices(survey.rubric, credits_of(results))
    return _ranked(_problem(survey, each, each, prices) for each in sightings_by_key(survey, results))


def worth_tracing(assignment: Assignment, result: SubmissionResult) -> list[Case]:
    """The examples in which a second run could name a line: at most one for each problem."""
    cases: dict[str, Case] = {}
    for problem in diagnose(assignment, result).problems:
        example = problem.example
        if example and example.step_result and not problem.annotations and problem.kind != "timeout":
            cases[example.case.id] = example.case
    return list(cases.values())[:MAX_TRACED]


def _can_be_told(seen: Sequence[Sighting], sightings: Sequence[Sighting]) -> bool:
    """Public cases that were not run are no example of the hidden timeout that cut them off."""
    return any(not each.skipped for each in seen) or (bool(seen) and all(each.skipped for each in sightings))


def _worth_telling(problems: Sequence[Problem], all_run: bool) -> list[Problem]:
    """What costs nothing is noise beside what does, unless hidden cases that have yet to run may mark it."""
    if not any(problem.cost for problem in problems):
        return list(problems)
    return [
        problem
        for problem in problems
        if problem.cost or (not all_run and problem.example and problem.example.criterion)
    ]


def _ranked(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    return tuple(sorted(problems, key=lambda problem: -problem.cost))


def _blocked(assignment: Assignment, survey: Survey, symptom: Symptom, cases: list[CaseResult]) -> Problem:
    checked = tuple(name for name in assignment.rubric if assignment.checks[name])
    return replace(
        _told(survey, symptom),
        cases=tuple(each.case.id for each in cases),
        criteria=checked,
        cost=sum((assignment.rubric[name] for name in checked), Fraction()),
    )


def _problem(survey: Survey, seen: Sequence[Sighting], priced: Sequence[Sighting], prices: Prices) -> Problem:
    """All of its words come from the sightings that are `seen`."""
    ran = [each for each in seen if not each.skipped] or list(seen)
    best, *others = sorted(ran, key=_effort)
    symptom, failure = best.symptom, best.failure
    hints = [*symptom.hints[:1], *_variants(best, others), *symptom.hints[1:]]
    if best.shared:
        hints.append("Another problem loses the same marks, so they share the cost. Both need mending.")
    skipped = [each for each in priced if each.skipped]
    if skipped and symptom.kind != "not-run":
        left = counted(len(skipped), "case")
        hints.append(f"To save time, grading left {left} not run. The cost includes their marks.")
    costs = prices.by_criterion(priced)
    return replace(
        _told(survey, symptom),
        mistake=_mistake(symptom, ran),
        contrast=_contrast(symptom, failure),
        hints=tuple(dict.fromkeys(hints)),
        cases=tuple(dict.fromkeys(each.failure.case.id for each in ran)),
        criteria=tuple(costs),
        cost=sum(costs.values(), Fraction()),
        example=failure if failure.result.observation else None,
    )


def _mistake(symptom: Symptom, sightings: Sequence[Sighting]) -> str:
    """Public cases decide it if there are any, so that staff read the title that the student does."""
    public = [each for each in sightings if not each.failure.case.hidden]
    shapes = {each.symptom.shape for each in public or sightings}
    return f"{symptom.title}: {symptom.shape}" if symptom.shape and len(shapes) == 1 else symptom.title


def _told(survey: Survey, symptom: Symptom) -> Problem:
    stacks = (survey.source.along(pointer.stack, pointer.remark) for pointer in symptom.pointers)
    return Problem(
        kind=symptom.kind,
        key=symptom.key,
        mistake=symptom.title,
        place=symptom.place,
        hints=symptom.hints,
        annotations=tuple(annotation for stack in stacks for annotation in stack),
    )


def _contrast(symptom: Symptom, failure: Failure) -> str:
    step = failure.step_result
    if step is None:
        return ""
    difference = symptom.contrast or ("" if step.outcome.interrupted else contrast(step))
    call = step.answer.run.strip().rpartition("\n")[2].strip()
    return f"{code(call, 90)} {difference}" if difference else ""


def _effort(sighting: Sighting) -> tuple[int, ...]:
    """What it takes to follow an example."""
    case = sighting.failure.case
    # A mistake that valid input shows too has nothing to do with the error that a case asks for.
    invalid = any(step.answers[0].raises for step in case.steps)
    # A case with no input of its own uses a shared file, of any size, or has it all in its code.
    shared_input = not (case.files or case.given or case.stdin)
    size = input_size(case) or sum(len(step.run) for step in case.steps)
    # An unscored case, such as a worked example, may show a mistake only through another function.
    unscored, no_line = not sighting.lost, not sighting.symptom.pointers
    # Tests that fail on a right implementation show there, and not on the wrong ones that they lose too.
    second_hand = case.tests == "fail"
    step = sighting.failure.step or 0
    return case.hidden, second_hand, unscored, no_line, invalid, shared_input, size, step


def _variants(best: Sighting, others: Sequence[Sighting]) -> list[str]:
    """A sentence on each further way in which a problem shows."""
    first = {best.symptom.variant: best}
    for sighting in others:
        first.setdefault(sighting.symptom.variant, sighting)
    return [
        each.symptom.hints[0] if each.symptom.hints else f"Also, {_contrast(each.symptom, each.failure)}"
        for each in list(first.values())[1:MAX_VARIANTS]
    ]
