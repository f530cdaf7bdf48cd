"""What the public cases of a run suggest. No hidden case ever reaches this module."""

import builtins
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from grader.model.assignment import Answer, Assignment, Case
from grader.model.mismatch import split_lines
from grader.model.observation import Observation, Outcome, Span, Stack
from grader.model.results import CaseResult, StepResult
from grader.model.values import NONE
from grader.repairs import errors, output
from grader.repairs.editor.records import Clue
from grader.repairs.signs import may_lead_somewhere
from grader.repairs.steps import actual_text, calls, constant, expected_text, wrong_steps
from grader.repairs.trials import Trial
from grader.repairs.wording import Wordings, shape
from grader.runner.actions import TRIAL

MAX_CLUES = 40
MAX_LINES = 40  # different ones, that are compared with the wordings
MAX_TRACED = 4  # cases

Tracer = Callable[[Sequence[tuple[Case, Observation]]], list[Observation]]
Clues = dict[Clue, list[Case]]  # each with the cases that showed it; none if the set-up did


def gather(assignment: Assignment, trial: Trial, trace: Tracer) -> Clues:
    """`assignment` holds only public cases."""
    if not trial.load.ready:
        return {clue: [] for clue in errors.of_setup(trial.load.setup)}
    failed = [each for each in trial.cases if not each.passed and each.steps]
    wordings = Wordings(line for answer in _answers(assignment) for line in expected_text(answer))
    found = [
        *_of_import(assignment, trial, trace),
        *((Clue("idle-code"), each.case) for each in failed),
        *((clue, each.case) for each in failed for step in wrong_steps(each) for clue in _of_step(step)),
        *_of_output(failed, wordings, trace),
        *_of_wording(trial.cases, wordings),
    ]
    clues: Clues = {}
    for clue, case in found:
        if case not in clues.setdefault(clue, []):
            clues[clue].append(case)
    clues = {clue: cases for clue, cases in clues.items() if may_lead_somewhere(clue, trial.submission)}
    return dict(list(clues.items())[:MAX_CLUES])


def _of_import(assignment: Assignment, trial: Trial, trace: Tracer) -> Iterator[tuple[Clue, Case]]:
    if assignment.silent_import and trial.load.setup.printed and trial.cases:
        (traced,) = trace([(TRIAL, trial.load)])
        spans = (replace(span, stack=_to_top_level(span)) for span in traced.setup.spans)
        places = output.printers(Outcome(spans=tuple(spans)))
        for file in dict.fromkeys(place.file for place in places):
            own = tuple(place for place in places if place.file == file)
            yield Clue("runs-on-import", places=own), trial.cases[0].case


def _to_top_level(span: Span) -> Stack:
    return tuple(frame for frame in span.stack if frame.function == "<module>")


def _of_step(step: StepResult) -> Iterator[Clue]:
    answer, outcome = step.answer, step.outcome
    for raised in filter(None, (outcome.raised, outcome.handling)):
        if not (answer.raises and answer.raises.name in raised.names):
            yield from errors.of_exception(raised)
    if answer.raises and not (outcome.raised and answer.raises.name in outcome.raised.names):
        yield from errors.of_missing_exception(answer.raises, outcome)
    called = [name for name in calls(answer) if not hasattr(builtins, name)]
    if called and _lacks_value(step) and not outcome.printed:
        yield Clue("no-value", called[-1])
    if called and answer.prints and not outcome.printed and outcome.value not in (None, NONE):
        yield Clue("returned-for-printed", called[-1])


def _of_output(failed: list[CaseResult], wordings: Wordings, trace: Tracer) -> Iterator[tuple[Clue, Case]]:
    """Cases that differ in their code or in how much they print too much are traced first."""
    kinds: dict[tuple[object, ...], CaseResult] = {}
    for each in failed:
        for step in wrong_steps(each):
            if _surplus_lines(step) > 0 or (step.outcome.printed and _lacks_value(step)):
                kind = (
                    *calls(step.answer),
                    min(_surplus_lines(step), 20),
                    bool(step.answer.raises),
                )
                kinds.setdefault(kind, each)
    chosen = list({each.case.id: each for each in kinds.values()}.values())[:MAX_TRACED]
    traced = trace([(each.case, each.observation) for each in chosen if each.observation])
    printouts: list[output.Printout] = []
    cases = []
    for result, observation in zip(chosen, traced, strict=True):
        for step in wrong_steps(result):
            outcome = _traced_outcome(step, result, observation)
            places = tuple(output.printers(outcome))
            if places and _lacks_value(step):
                yield Clue("printed-for-returned", places=places), result.case
            elif places and _surplus_lines(step) > 0 and not _lacks_exception(step):
                printouts.append(output.Printout(outcome, split_lines(step.answer.prints)))
                cases.append(result.case)
    for clue in output.surplus(printouts, wordings):
        yield from ((clue, case) for case in cases)


def _traced_outcome(step: StepResult, result: CaseResult, traced: Observation) -> Outcome:
    runs = [(each, run) for each in result.case.steps for run in each.runs]
    pairs = zip(runs, traced.outcomes, strict=False)
    own = (outcome for (each, run), outcome in pairs if each is step.step and run == step.answer.run)
    return next(own, Outcome())


def _of_wording(results: Sequence[CaseResult], wordings: Wordings) -> Iterator[tuple[Clue, Case]]:
    guesses = constant(results, calls)  # to mend their spelling would reward them
    clues: dict[str, Clue] = {}
    for result in results:
        for step in wrong_steps(result):
            if calls(step.answer) in guesses:
                continue
            expected = expected_text(step.answer)
            for line in actual_text(step)[:MAX_LINES]:
                if line in wordings:
                    continue
                if shape(line) not in clues and len(clues) < MAX_LINES:
                    clues[shape(line)] = Clue("wording", text=line, changes=wordings.changes(line, expected))
                if (clue := clues.get(shape(line))) and clue.changes:
                    yield clue, result.case


def _answers(assignment: Assignment) -> Iterator[Answer]:
    return (answer for case in assignment.cases for step in case.steps for answer in step.answers)


def _surplus_lines(step: StepResult) -> int:
    described = any(each.reason for each in step.mismatches if each.channel == "output")
    if described or not any(each.channel == "output" for each in step.mismatches):
        return 0
    return len(split_lines(step.outcome.printed)) - len(split_lines(step.answer.prints))


def _lacks_exception(step: StepResult) -> bool:
    """What it printed may then be the message that it should have raised."""
    return bool(step.answer.raises) and any(each.channel == "ending" for each in step.mismatches)


def _lacks_value(step: StepResult) -> bool:
    outcome = step.outcome
    if outcome.raised:
        return "returned non-string (type NoneType)" in outcome.raised.message
    shows_none = outcome.printed.endswith("None\n") and step.answer.run.startswith("print(")
    return shows_none or (outcome.gave_none and step.answer.value not in (None, NONE))
