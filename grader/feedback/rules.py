"""A broken rule, as a problem."""

from collections.abc import Iterator
from fractions import Fraction

from grader.feedback.model import Problem
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult
from grader.model.rules import RuleResult


def rule_problems(assignment: Assignment, result: SubmissionResult) -> Iterator[Problem]:
    deductions = iter(result.deductions)
    for number, each in enumerate(result.rules, 1):
        if not each.faults:
            continue
        if criterion := each.rule.marks:
            checks = sum(credit.possible for credit in result.credits if credit.criterion == criterion)
            yield _problem(number, each, assignment.rubric[criterion] / checks)
        else:
            yield _problem(number, each, -next(deductions).amount)


def _problem(number: int, broken: RuleResult, cost: Fraction) -> Problem:
    rule, hints = broken.rule, list(broken.faults)
    if rule.costs:
        hints.append(f"Breaking this rule takes {rule.costs} off your mark.")
    if rule.hint:
        hints.append(rule.hint)
    first = broken.annotations[0] if broken.annotations else None
    return Problem(
        kind="rule",
        key=f"rule {number}",
        mistake=f"Rule {number} is not kept: {broken.title}",
        place=f" at line {first.line} of {first.file}" if first else "",
        hints=tuple(hints),
        criteria=(rule.marks,) if rule.marks else (),
        cost=cost,
        annotations=broken.annotations,
    )
