"""One submission: its verdicts, its marks and the notes that go with them."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from grader.marking.notes import grading_notes
from grader.marking.verdicts import mark_case, stop_verdict
from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.results import CaseResult, SubmissionResult
from grader.runner.scheduler import Observed


def mark_submission(assignment: Assignment, observed: Observed, machine: Machine) -> SubmissionResult:
    cases = tuple(_mark_cases(assignment, observed))
    criteria = _criteria(assignment, cases)
    faulty = any(case.verdict == "grader-error" for case in cases)
    score = None if faulty else sum(criteria.values(), Fraction())
    notes = (*observed.submission.notes, *grading_notes(assignment, observed, cases, machine))
    return SubmissionResult(observed.submission, cases, criteria, score, observed.trial, notes)


def _mark_cases(assignment: Assignment, observed: Observed) -> Iterable[CaseResult]:
    load = observed.trial
    if load is None or not load.ready:
        verdict = stop_verdict(load, load.setup) if load else "missing"
        return (CaseResult(case, verdict) for case in assignment.cases)
    return (
        mark_case(assignment, case, observation) if observation else CaseResult(case, "not-run")
        for case, observation in zip(assignment.cases, observed.cases, strict=True)
    )


def _criteria(assignment: Assignment, cases: Iterable[CaseResult]) -> Mapping[str, Fraction]:
    """Each criterion's weight times the share of its checks that were earned."""
    earned: dict[str, Fraction | int] = dict.fromkeys(assignment.rubric, 0)
    for case in cases:
        for step in case.steps:
            for criterion, share in zip(step.step.marks, step.earned, strict=True):
                earned[criterion] += share
    return {
        criterion: weight * earned[criterion] / (assignment.checks[criterion] or 1)
        for criterion, weight in assignment.rubric.items()
    }
