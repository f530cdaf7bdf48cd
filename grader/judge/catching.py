"""Tests that fail on the right implementation would catch every wrong one, so they catch none."""

from dataclasses import replace

from grader.judge.matchers import tests
from grader.model.results import CaseResult


def without_false_catches(cases: tuple[CaseResult, ...]) -> tuple[CaseResult, ...]:
    on_right_ones = [each for each in cases if each.case.tests == "pass"]
    if on_right_ones and all(each.passed for each in on_right_ones):
        return cases
    return tuple(_not_counted(each) if each.case.tests == "fail" and each.passed else each for each in cases)


def _not_counted(result: CaseResult) -> CaseResult:
    (step,) = result.steps
    nothing = replace(step, matched=False, earned=(0,) * len(step.earned), mismatches=(tests.UNTRUSTED,))
    return replace(result, verdict="failed", steps=(nothing,))
