"""What the public cases of a run suggest. No hidden case ever reaches this module."""

import builtins
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from grader.model.assignment import Answer, Assignment, Case
from grader.model.mismatch import split_lines
from grader.model.observation import Observation, Outcome, Span, Stack
from grader.model.results import CaseResult, StepResult
from grader.model.submission import Submission
from grader.model.values import as_string
from grader.repairs import errors, output
from grader.repairs.editor.records import Clue
from grader.repairs.proposing import MAX_BYTES
from grader.repairs.trials import Trial
from grader.repairs.wording import Wordings, shape
from grader.runner.actions import TRIAL

MAX_CLUES = 40
MAX_LINES = 40  # different ones, that are compared with the wordings
MAX_TRACED = 4  # cases
CALL = re.compile(r"(\w+)\(")
# A statement that only compares or only names something, or an odd name between underscores.
IDLE = re.compile(
    rb"^[ \t]{0,80}[\w.]{1,80}(?:\[[^=\n]{1,80}\])? ?==[^:\n]{1,200}$"
    rb"|^[ \t]{0,80}[a-zA-Z_][\w.]{1,80}(?<!pass)(?<!break)(?<!return)(?<!continue)(?<!raise)\r?$"
    rb"|__name__ ?== ?.(?!__main__.:)_*[mM]"
    rb"|def (?!__(?:init|str|repr|len|eq|lt|hash|iter)__)_\w{2,10}_ ?\(",
    re.MULTILINE,
)

Tracer = Callable[[Sequence[tuple[Case, Observation]]], list[Observation]]
Clues = dict[Clue, list[Case]]  # each with the cases that showed it; none if the set-up did


def gather(assignment: Assignment, trial: Trial, trace: Tracer) -> Clues:
    """`assignment` holds only public cases."""
    if not trial.load.ready:
        return {clue: [] for clue in errors.of_setup(trial.load.setup)}
    failed = [each for each in trial.cases if not each.passed and each.steps]
    wordings = Wordings(line for answer in _answers(assignment) for line in _expected_text(answer))
    found = [
        *_of_import(assignment, trial, trace),
        *((Clue("idle-code"), each.case) for each in failed),
        *((clue, each.case) for each in failed for step in _wrong(each) for clue in _of_step(step)),
        *_of_output(failed, wordings, trace),
        *_of_wording(trial.cases, wordings),
    ]
    clues: Clues = {}
    for clue, case in found:
        if case not in clues.setdefault(clue, []):
            clues[clue].append(case)
    clues = {clue: cases for clue, cases in clues.items() if _may_lead_somewhere(clue, trial.submission)}
    return dict(list(clues.items())[:MAX_CLUES])


def _may_lead_somewhere(clue: Clue, submission: Submission) -> bool:
    """The source is only searched here, to spare most programs the editor."""
    sources = [content[:MAX_BYTES] for name, content in submission.files.items() if name.endswith(".py")]
    if clue.kind == "idle-code":
        return any(map(IDLE.search, sources))
    if clue.kind == "not-raised":  # most often the check is simply not there
        name, start = re.escape(clue.name), re.escape(clue.text[:8])
        signs = rf"(?im)\bexcept\b|(^[ \t]{{0,80}}|return |print\(|: ){name}\b|(print|exit) ?\(.{start}"
        return any(re.search(signs.encode(), source) for source in sources)
    return True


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
    called = [name for name in CALL.findall(answer.run) if not hasattr(builtins, name)]
    if called and _lacks_value(step) and not outcome.printed:
        yield Clue("no-value", called[-1])
    if called and answer.prints and not outcome.printed and outcome.returned not in (None, "None"):
        yield Clue("returned-for-printed", called[-1])


def _of_output(failed: list[CaseResult], wordings: Wordings, trace: Tracer) -> Iterator[tuple[Clue, Case]]:
    """Cases that differ in their code or in how much they print too much are traced first."""
    kinds: dict[tuple[object, ...], CaseResult] = {}
    for each in failed:
        for step in _wrong(each):
            if _surplus_lines(step) > 0 or (step.outcome.printed and _lacks_value(step)):
                kind = (
                    *CALL.findall(step.answer.run),
                    min(_surplus_lines(step), 20),
                    bool(step.answer.raises),
                )
                kinds.setdefault(kind, each)
    chosen = list({each.case.id: each for each in kinds.values()}.values())[:MAX_TRACED]
    traced = trace([(each.case, each.observation) for each in chosen if each.observation])
    printouts: list[output.Printout] = []
    cases = []
    for result, observation in zip(chosen, traced, strict=True):
        for step in _wrong(result):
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
    constant = _constant_calls(results)
    clues: dict[str, Clue] = {}
    for result in results:
        for step in _wrong(result):
            if _calls(step) in constant:
                continue
            expected = _expected_text(step.answer)
            for line in _actual_text(step)[:MAX_LINES]:
                if line in wordings:
                    continue
                if shape(line) not in clues and len(clues) < MAX_LINES:
                    clues[shape(line)] = Clue("wording", text=line, changes=wordings.changes(line, expected))
                if (clue := clues.get(shape(line))) and clue.changes:
                    yield clue, result.case


def _constant_calls(results: Sequence[CaseResult]) -> set[tuple[str, ...]]:
    """Code that says one thing whatever it is asked. To mend its spelling would reward a guess."""
    said: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
    wanted: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
    for step in (step for result in results for step in result.steps):
        said.setdefault(_calls(step), set()).add(tuple(_actual_text(step)))
        wanted.setdefault(_calls(step), set()).add(tuple(_expected_text(step.answer)))
    return {calls for calls in said if len(said[calls]) == 1 and len(wanted[calls]) > 1}


def _calls(step: StepResult) -> tuple[str, ...]:
    return tuple(CALL.findall(step.answer.run))


def _answers(assignment: Assignment) -> Iterator[Answer]:
    return (answer for case in assignment.cases for step in case.steps for answer in step.answers)


def _expected_text(answer: Answer) -> list[str]:
    message = answer.raises.message if answer.raises else None
    texts = (answer.prints, message, as_string(answer.returns or ""))
    return [line for text in texts for line in split_lines(text or "")]


def _actual_text(step: StepResult) -> list[str]:
    """Of the channels on which text is expected."""
    answer, outcome = step.answer, step.outcome
    texts = [outcome.printed if answer.prints else None]
    if answer.raises and outcome.raised and answer.raises.name in outcome.raised.names:
        texts.append(outcome.raised.message)
    if answer.returns:
        texts.append(as_string(outcome.returned or ""))
    return [line for text in texts for line in split_lines(text or "")]


def _wrong(result: CaseResult) -> list[StepResult]:
    return [step for step in result.steps if not step.matched]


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
    return shows_none or (outcome.returned == "None" and step.answer.returns not in (None, "None"))
