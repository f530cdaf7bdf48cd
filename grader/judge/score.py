"""One submission: its verdicts, its raw mark and the notes that go with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.judge.matchers import tests
from grader.judge.matchers.checker import checker_names
from grader.judge.rules import mark_rules, rule_credits
from grader.judge.verdicts import mark_case, stop_verdict, with_setup_fault
from grader.model.assignment import Assignment
from grader.model.literal import MAX_LENGTH
from grader.model.notes import Note, NoteKind
from grader.model.observation import Machine, Observation, Observed, Raised
from grader.model.results import CaseResult, SubmissionResult, Unconfirmed, add_up, credits_of, raw_mark
from grader.model.submission import Submission
from grader.model.text import clipped, counted

MAX_CELLS_NAMED = 8


def mark_submission(assignment: Assignment, observed: Observed, machine: Machine) -> SubmissionResult:
    if observed.trial:
        observed = replace(observed, trial=with_setup_fault(assignment, None, observed.trial))
    cases = _without_false_catches(_mark_cases(assignment, observed))
    rules = mark_rules(assignment, observed.trial, cases)
    credits = credits_of(cases) + rule_credits(rules)
    credits = tuple(
        replace(each, all_or_nothing=each.criterion in assignment.all_or_nothing) for each in credits
    )
    criteria = add_up(assignment.rubric, credits)
    faulty = any(case.verdict == "grader-error" for case in cases)
    score = None if faulty else raw_mark(criteria, rules)
    notes = (*observed.submission.notes, *_grading_notes(assignment, observed, cases, machine))
    result = SubmissionResult(
        observed.submission, cases, criteria, score, observed.trial, notes, credits=credits, rules=rules
    )
    doubted = tuple(each for each in cases if each.observation and each.observation.failed_confirmation)
    if not doubted or score is None:
        return result
    second_runs = tuple(each and (each.failed_confirmation or each) for each in observed.cases)
    confirmed = mark_submission(assignment, replace(observed, cases=second_runs), machine).score or 0
    return replace(result, unconfirmed=Unconfirmed(doubted, score - confirmed))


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


def _without_false_catches(cases: tuple[CaseResult, ...]) -> tuple[CaseResult, ...]:
    """Tests that fail on the right implementation would catch every wrong one, so they catch none."""
    on_right_ones = [each for each in cases if each.case.tests == "pass"]
    if on_right_ones and all(each.passed for each in on_right_ones):
        return cases
    return tuple(_not_counted(each) if each.case.tests == "fail" and each.passed else each for each in cases)


def _not_counted(result: CaseResult) -> CaseResult:
    (step,) = result.steps
    nothing = replace(step, matched=False, earned=(0,) * len(step.earned), mismatches=(tests.UNTRUSTED,))
    return replace(result, verdict="failed", steps=(nothing,))


def _grading_notes(
    assignment: Assignment, observed: Observed, cases: Sequence[CaseResult], machine: Machine
) -> Iterator[Note]:
    """Students read these, so none tells more of a hidden case than its verdict."""
    submission, load = observed.submission, observed.trial
    if load is None:
        return
    runs = (load, *observed.cases, *(case.observation for case in cases))
    if fault := next((each for each in runs if each and each.end == "grader-error"), None):
        yield Note(
            NoteKind.GRADER_ERROR,
            f"{fault.detail} This is no fault of the submission, so it has no mark yet.",
        )
        return
    if not load.ready:
        cause = clipped(str(load.setup.raised or load.detail), 197)
        started = "imported" if assignment.is_imported else "started"
        yield Note(
            NoteKind.DID_NOT_LOAD, f"{submission.file} could not be {started}, so no case could run: {cause}"
        )
    elif load.setup.printed and not (assignment.silent_import or submission.notebook):
        advice = "That costs nothing, but such code belongs under `if __name__ == '__main__':`."
        yield Note(NoteKind.IMPORT_PRINTS, f"{submission.entry} prints while it is imported. {advice}", False)
    yield from _failed_cell_notes(submission, load, cases)
    yield from _not_shown_notes(load, cases)
    for name in _missing_packages(load, cases):
        where = f"neither installed in the Python {machine.python} that ran it, nor among the submitted files"
        yield Note(NoteKind.MISSING_PACKAGE, f"The submission imports {name}, which is {where}.")
    if refused := _confinement_note(load, cases):
        yield refused
    size = len(submission.files[str(submission.entry)])
    if assignment.max_bytes and size > assignment.max_bytes:
        yield Note(
            NoteKind.TOO_LARGE,
            f"{submission.entry} has {size:,} bytes; the limit is {assignment.max_bytes:,}.",
        )
    if skipped := sum(case.verdict == "not-run" for case in cases):
        timeouts = sum(each.end == "timeout" for each in observed.cases if each)
        cut = f"Grading stopped after {counted(timeouts, 'timeout')}"
        yield Note(
            NoteKind.CUT_SHORT, f"{cut}, which left {counted(skipped, 'case')} not run and earning nothing."
        )
    # Staff see a hidden case's time through its result; a note would tell the student as well.
    if close := sum(case.near_limit and not case.case.hidden for case in cases):
        yield Note(NoteKind.NEAR_LIMIT, f"{counted(close, 'case')} ended within 20% of the time limit.")


def _failed_cells(load: Observation, cases: Sequence[CaseResult]) -> list[Raised]:
    """Those that fail in every public case, since a cell may need a case's files. A suite shows none."""
    runs = [
        each.observation for each in cases if each.observation and not (each.case.hidden or each.case.test)
    ]
    first, *others = (
        [cell for each in (run.setup, *run.outcomes) for cell in each.failed_cells] for run in runs or [load]
    )
    return [cell for cell in first if all(cell.frames in (each.frames for each in other) for other in others)]


def _failed_cell_notes(
    submission: Submission, load: Observation, cases: Sequence[CaseResult]
) -> Iterator[Note]:
    for cell in _failed_cells(load, cases)[:MAX_CELLS_NAMED]:
        place = submission.place(cell.frames[0].file, cell.frames[0].line) if cell.frames else "a cell"
        error = clipped(re.sub(r" \([^()]*line \d+\)", "", str(cell)), 200)
        lost = "none of that cell ran" if "SyntaxError" in cell.names else "the rest of that cell did not run"
        yield Note(NoteKind.FAILED_CELL, f"At {place}: {error.rstrip('.')}. So {lost}.", False)


def _not_shown_notes(load: Observation, cases: Sequence[CaseResult]) -> Iterator[Note]:
    runs = [load, *(each.observation for each in cases if each.observation and not each.case.hidden)]
    if faulty := next((image for run in runs for image in run.images if image.fault), None):
        yield Note(NoteKind.NOT_SHOWN, f"{faulty.title} {faulty.fault}, so nobody has seen it.")
    wrong = (
        step.outcome.value
        for each in cases
        if not each.case.hidden
        for step in each.steps
        if not step.matched
    )
    if any(value and value.is_oversized_table for value in wrong):
        text = f"A table or array is too large to compare: it has over {MAX_LENGTH:,} characters of data."
        yield Note(NoteKind.NOT_SHOWN, text)


def _confinement_note(load: Observation, cases: Sequence[CaseResult]) -> Note | None:
    public = [case for case in cases if not case.case.hidden]
    refused = [case for case in public if case.observation and case.observation.refusals]
    runs = [load, *(case.observation for case in refused if case.observation)]
    actions = list(dict.fromkeys(clipped(action, 120) for run in runs for action in run.refusals))
    if not actions:
        return None
    text = f"The grader's confinement did not let the program {' or '.join(actions[:3])}."
    if load.ready and all(case.passed for case in refused):
        return Note(NoteKind.CONFINEMENT, f"{text} No public case failed because of it.")
    return Note(
        NoteKind.CONFINEMENT, f"{text} It may work elsewhere. If the task needs this, tell the staff."
    )


def _missing_packages(load: Observation, cases: Sequence[CaseResult]) -> list[str]:
    failed = (case for case in cases if not case.case.hidden and not case.passed and case.observation)
    outcomes = [load.setup, *(step.outcome for case in failed for step in case.steps)]
    raised = (*(each.raised for each in outcomes), *_failed_cells(load, cases))
    errors = (each for each in raised if each and each.name == "ModuleNotFoundError")
    matches = (re.fullmatch(r"No module named '(\w{1,80})'", error.message) for error in errors)
    return sorted({match[1] for match in matches if match})[:5]
