"""Symptoms -> problems: each shown once, with its smallest example and its cost, the costliest first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from grader.feedback.cards import Failure, Feedback, Problem, input_size
from grader.feedback.causes import causes_first, one_for_each_mistake, origin_lines, with_dependence_told
from grader.feedback.hidden_topics import FailedTopic, failed_topics, hidden_summary
from grader.feedback.hints import symptoms
from grader.feedback.hints.endings import did_not_load
from grader.feedback.hints.survey import Survey
from grader.feedback.hints.wrong_output import contrast
from grader.feedback.student_code import StudentCode
from grader.feedback.symptoms import SHAPES, Symptom, code
from grader.model.assignment import Assignment, Case
from grader.model.results import (
    CaseResult,
    Credit,
    SubmissionResult,
    checks_per_weight,
    credits_of,
    format_cost,
)
from grader.model.rules import RuleResult, rule_id
from grader.model.submission import Submission
from grader.model.text import counted

MAX_VARIANTS = 4
MAX_TRACED = 8  # cases of one submission

# In these the program decided something about its input, so a picture of it, and the case's `why`, can help.
ABOUT_THE_INPUT = frozenset({"wrong-answer", "same-answer", "accepted", "refused", "other-error"})
WITH_AN_ORIGIN = ABOUT_THE_INPUT | {"crash", "wrong-type"}

IF_SLOW = "Try the largest inputs that the task allows, and check that each loop ends on every input."
IF_WRONG = "Try inputs of your own, at the limits of what the task allows."


@dataclass
class Occurrence:
    """A symptom in one step, and the checks that it loses there, by criterion."""

    symptom: Symptom
    failure: Failure
    lost: dict[str, Fraction] = field(default_factory=lambda: defaultdict(Fraction))
    checks: list[tuple[int, int]] = field(default_factory=list)  # the same, each by its step and position
    shared: bool = False  # whether another problem loses some of the same checks

    @property
    def skipped(self) -> bool:
        return self.failure.result.verdict == "not-run"


@dataclass(frozen=True)
class Losses:
    """All that one problem loses."""

    cases: tuple[str, ...]
    checks: tuple[tuple[str, int, int | None], ...]  # case, step and position, or None for an unscored step

    def are_regained(self, results: Mapping[str, CaseResult]) -> bool:
        """In all of those results that are of its cases, of which there must be some."""

        def is_earned(result: CaseResult, step: int, check: int | None) -> bool:
            if result.passed or step >= len(result.steps):
                return result.passed
            return result.steps[step].matched if check is None else result.steps[step].earned[check] == 1

        known = [(results[case], step, check) for case, step, check in self.checks if case in results]
        return bool(known) and all(is_earned(*each) for each in known)


def losses(assignment: Assignment, result: SubmissionResult) -> dict[str, Losses]:
    """By the key of each problem, with hidden cases. Unscored steps count only where none is scored."""
    found = {}
    for occurrences in _occurrences_by_key(Survey(assignment, result), result.cases):
        scored = [(each.failure.case.id, *check) for each in occurrences for check in each.checks]
        steps = [(each.failure.case.id, each.failure.step or 0, None) for each in occurrences]
        cases = tuple(dict.fromkeys(each.failure.case.id for each in occurrences))
        found[occurrences[0].symptom.key] = Losses(cases, tuple(scored) or tuple(steps))
    return found


class CostCalculator:
    """What lost checks are worth in a mark that is made of these credits."""

    def __init__(self, rubric: Mapping[str, Fraction], credits: Iterable[Credit]) -> None:
        self._rubric = rubric
        self._checks = checks_per_weight(credits)

    def by_criterion(self, occurrences: Iterable[Occurrence]) -> dict[str, Fraction]:
        """In rubric order."""
        lost: dict[str, Fraction] = defaultdict(Fraction)
        for occurrence in occurrences:
            for criterion, checks in occurrence.lost.items():
                lost[criterion] += checks
        return {
            name: weight * lost[name] / self._checks[name]
            for name, weight in self._rubric.items()
            if name in lost
        }

    def total(self, occurrences: Iterable[Occurrence]) -> Fraction:
        return sum(self.by_criterion(occurrences).values(), Fraction())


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
    calculator = CostCalculator(assignment.rubric, result.credits or credits_of(result.cases))
    problems, unshown = [], []
    for occurrences in _occurrences_by_key(survey, [each for each in result.cases if each.case.steps]):
        seen = [each for each in occurrences if reveal or not each.failure.case.hidden]
        if _has_public_example(seen, occurrences):
            problems.append(_problem(survey, seen, occurrences, calculator))
        else:
            unshown += occurrences
    broken = list(_rule_problems(assignment, result))
    explained = {criterion for problem in problems + broken for criterion in problem.criteria}
    if unshown:
        problems += _hidden_problems(unshown, failed_topics(assignment, result), calculator)
    all_run = sum(each.case.hidden for each in result.cases) >= assignment.hidden_cases
    edits = [edit for each in (result.repair, result.located) if each for edit in each.edits]
    merged = one_for_each_mistake(causes_first(_ranked(problems)), edits, assignment.rubric)
    ranked = tuple(map(with_dependence_told, causes_first(_ranked(_worth_showing(merged, all_run) + broken))))
    hidden = [each for each in result.cases if each.case.hidden and not each.passed]
    if not hidden or result.submission.entry is None:
        return Feedback(ranked)
    short = [name for name, marks in result.criteria.items() if marks < assignment.rubric[name]]
    criteria = tuple(name for name in short if name not in explained and assignment.checks[name])
    return Feedback(ranked, hidden_summary(hidden, criteria))


def diagnose_case(assignment: Assignment, submission: Submission, result: CaseResult) -> tuple[Problem, ...]:
    """What one case shows on its own."""
    return find_problems(Survey(assignment, SubmissionResult(submission, (result,), {}, None)), [result])


def find_problems(survey: Survey, results: Sequence[CaseResult]) -> tuple[Problem, ...]:
    """The problems in `results`, with costs as if there were no other case."""
    calculator = CostCalculator(survey.rubric, credits_of(results))
    return _ranked(_problem(survey, each, each, calculator) for each in _occurrences_by_key(survey, results))


def worth_tracing(assignment: Assignment, result: SubmissionResult) -> list[Case]:
    """The examples in which a second run could show where the mistake is: at most one for each problem."""
    cases: dict[str, Case] = {}
    for problem in diagnose(assignment, result).problems:
        example = problem.example
        has_a_history = not problem.annotations or problem.kind in WITH_AN_ORIGIN
        if example and example.step_result and has_a_history and problem.kind != "timeout":
            cases[example.case.id] = example.case
    return list(cases.values())[:MAX_TRACED]


def _has_public_example(seen: Sequence[Occurrence], occurrences: Sequence[Occurrence]) -> bool:
    """Public cases that were not run are no example of the hidden timeout that cut them off."""
    return any(not each.skipped for each in seen) or (
        bool(seen) and all(each.skipped for each in occurrences)
    )


def _worth_showing(problems: Sequence[Problem], all_run: bool) -> list[Problem]:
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
        _from_symptom(survey, symptom),
        cases=tuple(each.case.id for each in cases),
        criteria=checked,
        cost=sum((assignment.rubric[name] for name in checked), Fraction()),
    )


def _problem(
    survey: Survey, seen: Sequence[Occurrence], charged: Sequence[Occurrence], calculator: CostCalculator
) -> Problem:
    """All of its words come from the occurrences that are `seen`."""
    ran = [each for each in seen if not each.skipped] or list(seen)
    best, *others = sorted(ran, key=_effort)
    symptom, failure = best.symptom, best.failure
    hints = [*symptom.hints[:1], *_variants(best, others), *symptom.hints[1:]]
    if best.shared:
        hints.append("Another problem loses the same marks, so they share the cost. Both need fixing.")
    skipped = [each for each in charged if each.skipped]
    if skipped and symptom.kind != "not-run":
        left = counted(len(skipped), "case")
        hints.append(f"To save time, grading skipped {left}. The cost includes their marks.")
    costs, shape = calculator.by_criterion(charged), _shared_shape(symptom, ran)
    return replace(
        _from_symptom(survey, symptom),
        mistake=f"{symptom.title}: {SHAPES[shape]}" if shape else symptom.title,
        shape=shape,
        contrast=_contrast(symptom, failure),
        hints=tuple(dict.fromkeys(hints)),
        cases=tuple(dict.fromkeys(each.failure.case.id for each in ran)),
        criteria=tuple(costs),
        cost=sum(costs.values(), Fraction()),
        example=failure if failure.result.observation else None,
    )


def _shared_shape(symptom: Symptom, occurrences: Sequence[Occurrence]) -> str:
    """Public cases decide it if there are any, so that staff read the title that the student does."""
    public = [each for each in occurrences if not each.failure.case.hidden]
    shapes = {each.symptom.shape for each in public or occurrences}
    return symptom.shape if len(shapes) == 1 else ""


def _from_symptom(survey: Survey, symptom: Symptom) -> Problem:
    stacks = (survey.source.along(pointer.stack, pointer.remark) for pointer in symptom.pointers)
    chains = [pointer.chain for pointer in symptom.pointers if symptom.kind in WITH_AN_ORIGIN]
    return Problem(
        origin=tuple(origin_lines(survey.source, next(filter(None, chains), ()))),
        family=symptom.family,
        kind=symptom.kind,
        key=symptom.key,
        which=symptom.which,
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
    subject = "What the program left" if call == "pass" else code(call, 90)
    return f"{subject} {difference}" if difference else ""


def _effort(occurrence: Occurrence) -> tuple[int, ...]:
    """What it takes to follow an example."""
    case = occurrence.failure.case
    # A mistake that valid input shows too has nothing to do with the error that a case asks for.
    invalid = any(step.answers[0].raises for step in case.steps)
    # A case with no input of its own uses a shared file, of any size, or has it all in its code.
    shared_input = not (case.files or case.given or case.stdin)
    size = input_size(case) or sum(len(step.run) for step in case.steps)
    # An unscored case, such as a worked example, may show a mistake only through another function.
    unscored, no_line = not occurrence.lost, not occurrence.symptom.pointers
    # Tests that fail on a right implementation show there, and not on the wrong ones that they lose too.
    second_hand = case.tests == "fail"
    step = occurrence.failure.step or 0
    return case.hidden, second_hand, unscored, no_line, invalid, shared_input, size, step


def _variants(best: Occurrence, others: Sequence[Occurrence]) -> list[str]:
    """A sentence on each further way in which a problem shows."""
    first = {best.symptom.variant: best}
    for occurrence in others:
        first.setdefault(occurrence.symptom.variant, occurrence)
    return [
        each.symptom.hints[0] if each.symptom.hints else f"Also, {_contrast(each.symptom, each.failure)}"
        for each in list(first.values())[1:MAX_VARIANTS]
    ]


# Every lost check is charged to a symptom, so that the problems' costs add up to what was lost.


def _occurrences_by_key(survey: Survey, results: Sequence[CaseResult]) -> list[list[Occurrence]]:
    """Cases that were not run count towards the timeout after which grading stopped."""
    by_key: dict[str, list[Occurrence]] = defaultdict(list)
    last_timeout = None
    for result in results:
        if result.passed:
            continue
        found = _occurrences(survey, result)
        if result.verdict == "timeout":
            last_timeout = found[-1].symptom.key
        for occurrence in found:
            key = last_timeout if occurrence.skipped and last_timeout else occurrence.symptom.key
            by_key[key].append(occurrence)
    return list(by_key.values())


def _occurrences(survey: Survey, result: CaseResult) -> list[Occurrence]:
    found: list[Occurrence] = []
    for index, of_step in symptoms(survey, result):
        lost = list(_lost(result, index))
        if found and not lost and of_step[0].kind == "wrong-answer":
            continue  # it costs nothing, and an earlier step of this case is already shown
        occurrences = [Occurrence(symptom, _failure(survey, result, index, symptom)) for symptom in of_step]
        for check, criterion, share in lost:
            culprits = _culprits(occurrences, check)
            for occurrence in culprits:
                occurrence.lost[criterion] += Fraction(share, len(culprits))
                occurrence.checks.append((index or 0, check))
                occurrence.shared |= any(each.symptom.key != occurrence.symptom.key for each in culprits)
        found += occurrences
    for index in range(len(result.steps), len(result.case.steps)):  # never reached, for the last symptom
        for check, criterion in enumerate(result.case.steps[index].marks):
            found[-1].checks.append((index, check))
            found[-1].lost[criterion] += 1
    return found


def _culprits(occurrences: list[Occurrence], check: int) -> list[Occurrence]:
    """A check is lost to the symptom of its own line. Failing that, those of the whole step share it."""
    own = [each for each in occurrences if each.symptom.check == check]
    return own or [each for each in occurrences if each.symptom.check is None] or occurrences


def _failure(survey: Survey, result: CaseResult, index: int | None, symptom: Symptom) -> Failure:
    criteria = survey.criteria(result.steps[index]) if index is not None else ()
    criterion = None
    if symptom.check is not None:
        criterion = criteria[symptom.check]
    elif len(set(criteria)) == 1:
        criterion = criteria[0]
    return Failure(result, index, criterion, about_input=symptom.kind in ABOUT_THE_INPUT)


def _lost(result: CaseResult, index: int | None) -> Iterator[tuple[int, str, Fraction | int]]:
    """The position, criterion and lost share of each check that a step did not earn in full."""
    if index is not None:
        step = result.steps[index]
        for check, (criterion, earned) in enumerate(zip(step.step.marks, step.earned, strict=True)):
            if earned != 1:
                yield check, criterion, 1 - earned


# What hidden cases cost beyond the problems that public ones show. Only verdicts and topics are shown.


def _hidden_problems(
    occurrences: Sequence[Occurrence], topics: Sequence[FailedTopic], calculator: CostCalculator
) -> list[Problem]:
    """One problem for the cases that ran out of time, and one for all the others."""
    slow = [each for each in occurrences if each.failure.result.verdict in ("timeout", "not-run")]
    others = [each for each in occurrences if each.failure.result.verdict not in ("timeout", "not-run")]
    problems = []
    if slow:
        ran_out = any(not each.skipped for each in slow)
        title = "Hidden cases ran out of time" if ran_out else "Hidden cases were not run"
        problems.append(_hidden_problem("hidden:timeout", title, IF_SLOW, slow, topics, calculator))
    if others:
        title = "Failures seen only in hidden cases"
        problems.append(_hidden_problem("hidden:failed", title, IF_WRONG, others, topics, calculator))
    return problems


def _hidden_problem(
    key: str,
    title: str,
    advice: str,
    occurrences: Sequence[Occurrence],
    topics: Sequence[FailedTopic],
    calculator: CostCalculator,
) -> Problem:
    by_topic = defaultdict(list)
    for each in occurrences:
        if not each.skipped:
            by_topic[each.failure.case.topic.strip()].append(each)
    own = [
        replace(topic, cost=calculator.total(by_topic[topic.name]))
        for topic in topics
        if topic.name in by_topic
    ]
    hints = []
    if by_topic and not any(by_topic):  # with no topic to name, all that can be said is how many
        cases = {each.failure.case.id for each in by_topic[""]}
        hints.append(f"This happened in {counted(len(cases), 'hidden case')}.")
        hints.append(advice)
    elif any(topic not in topics for topic in own):
        hints.append("This counts only the marks that the other problems do not explain.")
    if skipped := [each for each in occurrences if each.skipped]:
        left, cost = counted(len(skipped), "case"), format_cost(calculator.total(skipped))
        hints.append(f"To save time, grading skipped {left}, which accounts for {cost} of the cost.")
    return Problem(
        kind="hidden",
        key=key,
        which=key,
        mistake=title,
        hints=tuple(hints),
        criteria=tuple(calculator.by_criterion(occurrences)),
        cost=calculator.total(occurrences),
        topics=tuple(sorted(own, key=lambda topic: -topic.cost)),
    )


# Broken rules.


def _rule_problems(assignment: Assignment, result: SubmissionResult) -> Iterator[Problem]:
    source = StudentCode(result.submission)
    deductions = iter(result.deductions)
    for number, each in enumerate(result.rules, 1):
        if not each.faults:
            continue
        if criterion := each.rule.marks:
            checks = sum(credit.possible for credit in result.credits if credit.criterion == criterion)
            yield _rule_problem(source, number, each, assignment.rubric[criterion] / checks)
        else:
            yield _rule_problem(source, number, each, -next(deductions).amount)


def _rule_problem(source: StudentCode, number: int, broken: RuleResult, cost: Fraction) -> Problem:
    rule = broken.rule
    hints = [fault.text for fault in broken.faults if fault.place is None]
    if rule.costs:
        hints.append(f"Breaking this rule takes {rule.costs} off your mark.")
    if rule.hint:
        hints.append(rule.hint)
    lines = (
        source.annotate(fault.place.file, fault.place.line, fault.text, "rule")
        for fault in broken.faults
        if fault.place
    )
    annotations = tuple(filter(None, lines))
    return Problem(
        kind="rule",
        key=rule_id(number),
        which=rule_id(number),
        mistake=f"A rule is broken: {broken.title[0].lower()}{broken.title[1:]}",
        hints=tuple(hints),
        criteria=(rule.marks,) if rule.marks else (),
        cost=cost,
        annotations=annotations,
    )
