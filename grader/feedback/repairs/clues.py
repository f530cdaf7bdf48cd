"""What the public cases of a run suggest. No hidden case ever reaches this module."""

import builtins
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from grader.feedback.repairs.editor.protocol import Clue, Site
from grader.feedback.repairs.editor.spelling import is_typo_of
from grader.feedback.repairs.proposals import MAX_BYTES
from grader.feedback.repairs.text_clues import Printout, Wordings, printers, surplus, without_numbers
from grader.feedback.repairs.trials import Trial, actual_text, calls, constant, expected_text, wrong_steps
from grader.model.assignment import Answer, Assignment, Case, ExpectedError
from grader.model.mismatch import split_lines
from grader.model.observation import Observation, Outcome, Raised, Span
from grader.model.results import CaseResult, StepResult
from grader.model.submission import Submission
from grader.model.suite import NOT_IN_THE_MODULE
from grader.model.trace import Frame, Stack
from grader.model.values import NONE
from grader.runner.actions import TRIAL
from grader.runner.extra_runs import with_trace

MAX_CLUES = 40
MAX_LINES = 40  # different ones, that are compared with the wordings
MAX_TRACED = 4  # cases

Tracer = Callable[[Sequence[tuple[Case, Observation]]], list[Observation]]
Clues = dict[Clue, list[Case]]  # each with the cases that showed it; none if the set-up did

NAME = r"(\w{1,80})"
UNKNOWN_NAME = re.compile(rf"(?:name|(?:cannot access )?local variable) '{NAME}' ")
UNKNOWN_ATTRIBUTE = re.compile(
    rf"(?:type object |module )?'([\w.]{{1,80}})'(?: object)? has no attribute '{NAME}'"
)
NOT_SUBSCRIPTABLE = re.compile(
    r"'(?:builtin_function_or_method|function|method)' object is not subscriptable"
)
NOT_IMPORTED = re.compile(rf"(?:No module named|cannot import name) '{NAME}")
ONE_TOO_MANY = re.compile(
    rf"(?:[\w<>]+\.)*{NAME}\(\) takes (?P<takes>\d{{1,2}}) positional arguments? but (?P<given>\d{{1,2}}) "
)

START = r"^[ \t]{0,80}"
KEYWORD = r"(?:assert|break|continue|del|from|global|import|pass|print|raise|return|yield)\b"
IDLE = (
    rf"{START}[\w.]{{1,80}}(?:\[[^=\n]{{1,80}}\])? ?==[^:\n]{{1,200}}$",  # a statement that only compares
    rf"{START}(?!{KEYWORD})[a-zA-Z_][\w.]{{1,80}}\r?$",  # or only names something
    r"__name__ ?== ?.(?!__main__.:)_{0,3}[mM]",
    r"def (?!__(?:init|str|repr|len|eq|lt|hash|iter)__)_\w{2,10}_ ?\(",
)
DROPPED_VALUE = rf"^[ \t]{{1,80}}(?!{KEYWORD})(?!(?!self)\w{{1,80}}\.\w{{1,80}}\()[\w(\[][^=:\n]{{0,200}}$"


def gather(assignment: Assignment, trial: Trial, trace: Tracer) -> Clues:
    """`assignment` holds only public cases."""
    if not trial.load.ready:
        return {clue: [] for clue in _of_setup(trial.load.setup)}
    failed = [each for each in trial.cases if not each.passed and each.steps]
    asserted = [step.answer for each in failed for step in each.steps if step.excerpt]
    wordings = Wordings(
        line for answer in (*_answers(assignment), *asserted) for line in expected_text(answer)
    )
    found = [
        *_of_import(assignment, trial, trace),
        *(
            (clue, each.case)
            for cell in trial.load.setup.failed_cells
            for clue in _of_exception(cell)
            for each in failed
        ),
        *((Clue("idle-code"), each.case) for each in failed),
        *((clue, each.case) for each in failed for step in wrong_steps(each) for clue in _of_step(step)),
        *_of_output(failed, wordings, trace),
        *_of_wording(trial.cases, wordings),
    ]
    clues: Clues = {}
    for clue, case in found:
        if case not in clues.setdefault(clue, []):
            clues[clue].append(case)
    clues = {clue: cases for clue, cases in clues.items() if _may_lead_somewhere(clue, trial.submission)}
    return dict(list(clues.items())[:MAX_CLUES])


def _of_import(assignment: Assignment, trial: Trial, trace: Tracer) -> Iterator[tuple[Clue, Case]]:
    if assignment.silent_import and trial.load.setup.printed and trial.cases:
        (traced,) = trace([(TRIAL, trial.load)])
        spans = (replace(span, stack=_to_top_level(span)) for span in traced.setup.spans)
        places = printers(Outcome(spans=tuple(spans)))
        for file in dict.fromkeys(place.file for place in places):
            own = tuple(place for place in places if place.file == file)
            yield Clue("runs-on-import", places=own), trial.cases[0].case


def _to_top_level(span: Span) -> Stack:
    return tuple(frame for frame in span.stack if frame.function == "<module>")


def _of_step(step: StepResult) -> Iterator[Clue]:
    answer, outcome = step.answer, step.outcome
    for raised in filter(None, (outcome.raised, outcome.handling)):
        if not (answer.raises and answer.raises.name in raised.names):
            yield from _of_exception(raised)
    if step.excerpt and outcome.raised and (lacking := re.match(NOT_IN_THE_MODULE, str(outcome.raised))):
        yield Clue("unknown-name", lacking[1] or lacking[2])
    if answer.raises and not (outcome.raised and answer.raises.name in outcome.raised.names):
        yield from _of_missing_exception(answer.raises, outcome)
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
    printouts: list[Printout] = []
    cases = []
    for result, observation in zip(chosen, traced, strict=True):
        for step in wrong_steps(result):
            outcome = _traced_outcome(step, result, observation)
            places = tuple(printers(outcome))
            if places and _lacks_value(step):
                yield Clue("printed-for-returned", places=places), result.case
            elif places and _surplus_lines(step) > 0 and not _lacks_exception(step):
                printouts.append(Printout(outcome, split_lines(step.answer.prints)))
                cases.append(result.case)
    for clue in surplus(printouts, wordings):
        yield from ((clue, case) for case in cases)


def _traced_outcome(step: StepResult, result: CaseResult, traced: Observation) -> Outcome:
    if result.case.test and result.observation:  # what a suite's test printed is placed only by this
        traced = with_trace(result.observation, traced)
    runs = [(each, run) for each in result.case.steps for run in each.runs]
    pairs = zip(runs, traced.outcomes, strict=False)
    own = (
        outcome
        for (each, run), outcome in pairs
        if each is step.step and (step.excerpt or run == step.answer.run)
    )
    return next(own, Outcome())


def _of_wording(results: Sequence[CaseResult], wordings: Wordings) -> Iterator[tuple[Clue, Case]]:
    guesses = constant(results, calls)  # to fix their spelling would reward them
    clues: dict[str, Clue] = {}
    for result in results:
        for step in wrong_steps(result):
            if calls(step.answer) in guesses:
                continue
            expected = expected_text(step.answer)
            for line in actual_text(step)[:MAX_LINES]:
                if line in wordings:
                    continue
                if without_numbers(line) not in clues and len(clues) < MAX_LINES:
                    clues[without_numbers(line)] = Clue(
                        "wording", text=line, changes=wordings.changes(line, expected)
                    )
                if (clue := clues.get(without_numbers(line))) and clue.changes:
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


# What an exception suggests.


def _of_setup(setup: Outcome) -> Iterator[Clue]:
    """For a program that never got as far as its cases."""
    raised = setup.raised
    if raised:
        yield from _of_exception(raised)
        if _is_of_syntax(raised):
            return
    stack = raised.frames if raised else setup.stopped_at
    top_level = [frame for frame in stack if frame.function == "<module>"]
    if top_level:
        yield Clue("runs-on-import", places=_place(top_level[-1:]))


def _of_exception(raised: Raised) -> Iterator[Clue]:
    places = _place(raised.frames[-1:])
    if _is_of_syntax(raised):
        yield Clue("syntax")
    elif "NameError" in raised.names and (found := UNKNOWN_NAME.match(raised.message)):
        yield Clue("unknown-name", found[1], places=places)
        if places and raised.name == "UnboundLocalError":
            yield Clue("hides-function", found[1], places=places)
    elif places and raised.message.endswith("object is not callable"):
        yield from (Clue("hides-function", name, places=places) for name, _ in raised.rebound)
    elif "AttributeError" in raised.names and (found := UNKNOWN_ATTRIBUTE.match(raised.message)):
        yield Clue("unknown-attribute", found[2], owner=found[1], places=places)
    elif "ImportError" in raised.names and places and (found := NOT_IMPORTED.match(raised.message)):
        yield Clue("bad-import", found[1], places=places)
    elif places and NOT_SUBSCRIPTABLE.match(raised.message):
        yield Clue("square-brackets", places=places)
    elif (found := ONE_TOO_MANY.match(raised.message)) and int(found["given"]) == int(found["takes"]) + 1:
        yield Clue("no-self", found[1])


def _of_missing_exception(wanted: ExpectedError, outcome: Outcome) -> Iterator[Clue]:
    raised = outcome.raised
    if raised and is_typo_of(raised.name, wanted.name):
        yield Clue("wrong-class", wanted.name, text=raised.name)
    elif raised and ("must derive from" in raised.message or f"{wanted.name}() takes no" in raised.message):
        yield Clue("not-an-exception", wanted.name)
    else:
        yield Clue("not-raised", wanted.name, text=wanted.message or "")


def _is_of_syntax(raised: Raised) -> bool:
    return "SyntaxError" in raised.names or "null bytes" in raised.message


def _place(frames: Sequence[Frame]) -> tuple[Site, ...]:
    return tuple(Site(frame.file, frame.line) for frame in frames)


# Searches of the source that spare most programs the editor. They parse nothing, so they only guess.


def _may_lead_somewhere(clue: Clue, submission: Submission) -> bool:
    if clue.kind == "idle-code":
        return _holds(submission, *IDLE)
    if clue.kind == "no-value":
        return _holds(submission, DROPPED_VALUE) or _lacks_return(submission, clue.name)
    if clue.kind == "not-raised":  # most often the check is simply not there
        created = rf"(?:{START}|return |print\(|: ){re.escape(clue.name)}\b"
        printed = rf"(?i:(?:print|exit) ?\(.(?:\w{{1,80}}: )?{re.escape(clue.text[:8])})"
        return _holds(submission, r"\bexcept\b", created, printed)
    return True


def _lacks_return(submission: Submission, function: str) -> bool:
    for content in submission.files.values():
        _, header, rest = content[:MAX_BYTES].partition(f"def {function}(".encode())
        if header and b"return" not in rest.partition(b"def ")[0]:
            return True
    return False


def _holds(submission: Submission, *patterns: str) -> bool:
    pattern = re.compile("|".join(patterns).encode(errors="replace"), re.MULTILINE)
    sources = (content for name, content in submission.files.items() if name.endswith(".py"))
    return any(pattern.search(content, 0, MAX_BYTES) for content in sources)
