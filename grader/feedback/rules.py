"""A broken rule, as a problem."""

from collections.abc import Iterator
from fractions import Fraction

from grader.feedback.model import Problem
from grader.feedback.source import Source
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult
from grader.model.rules import RuleResult, rule_id


def rule_problems(assignment: Assignment, result: SubmissionResult) -> Iterator[Problem]:
    source = Source(result.submission)
    deductions = iter(result.deductions)
    for number, each in enumerate(result.rules, 1):
        if not each.faults:
            continue
        if criterion := each.rule.marks:
            checks = sum(credit.possible for credit in result.credits if credit.criterion == criterion)
            yield _problem(source, number, each, assignment.rubric[criterion] / checks)
        else:
            yield _problem(source, number, each, -next(deductions).amount)


def _problem(source: Source, number: int, broken: RuleResult, cost: Fraction) -> Problem:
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
        mistake=f"A rule is not kept: {broken.title[0].lower()}{broken.title[1:]}",
        hints=tuple(hints),
        criteria=(rule.marks,) if rule.marks else (),
        cost=cost,
        annotations=annotations,
    )
