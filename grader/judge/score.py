"""One submission: its verdicts, its marks and the notes that go with them."""

from dataclasses import replace

from grader.judge.catching import without_false_catches
from grader.judge.matchers.checker import checker_names
from grader.judge.notes import grading_notes
from grader.judge.rules import mark_rules, rule_credits
from grader.judge.verdicts import blaming_the_setup, mark_case, stop_verdict
from grader.model.assignment import Assignment
from grader.model.credit import add_up
from grader.model.machine import Machine
from grader.model.observation import Observed
from grader.model.results import CaseResult, SubmissionResult, credits_of, raw_mark


def mark_submission(assignment: Assignment, observed: Observed, machine: Machine) -> SubmissionResult:
    if observed.trial:
        observed = replace(observed, trial=blaming_the_setup(assignment, None, observed.trial))
    cases = without_false_catches(_mark_cases(assignment, observed))
    rules = mark_rules(assignment, observed.trial, cases)
    credits = credits_of(cases) + rule_credits(rules)
    credits = tuple(
        replace(each, all_or_nothing=each.criterion in assignment.all_or_nothing) for each in credits
    )
    criteria = add_up(assignment.rubric, credits)
    faulty = any(case.verdict == "grader-error" for case in cases)
    score = None if faulty else raw_mark(criteria, rules)
    notes = (*observed.submission.notes, *grading_notes(assignment, observed, cases, machine))
    return SubmissionResult(
        observed.submission, cases, criteria, score, observed.trial, notes, credits=credits, rules=rules
    )


def _mark_cases(assignment: Assignment, observed: Observed) -> tuple[CaseResult, ...]:
    if observed.submission.fault:
        return tuple(CaseResult(case, "grader-error") for case in assignment.cases)
    trial = observed.trial
    if trial is None or not trial.ready:
        verdict = stop_verdict(trial, trial.setup) if trial else "missing"
        return tuple(CaseResult(case, verdict) for case in assignment.cases)
    results, has_mark = [], True
    for case, observation in zip(assignment.cases, observed.cases, strict=True):
        if observation is None:
            results.append(CaseResult(case, "not-run"))
        elif has_mark or not checker_names(case):
            results.append(mark_case(assignment, case, observation))
            has_mark = has_mark and results[-1].verdict != "grader-error"
        else:  # a checker that had to be stopped once would cost its full time in every case
            results.append(CaseResult(case, "grader-error", (), observation))
    return tuple(results)
