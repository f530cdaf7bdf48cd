"""What a marked step asked for and what it got, in the terms that repairs need."""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from grader.model.assignment import Answer
from grader.model.mismatch import split_lines
from grader.model.results import CaseResult, StepResult

CALL = re.compile(r"(\w+)\(")
NAMING_TEXT = ("contains", "shows")  # matchers whose expectation is text as it should appear


def calls(answer: Answer) -> tuple[str, ...]:
    """The names that the author's code calls, in order."""
    return () if answer.script is not None else tuple(CALL.findall(answer.run))


def wrong_steps(result: CaseResult) -> list[StepResult]:
    return [step for step in result.steps if not step.matched]


def expected_text(answer: Answer) -> list[str]:
    texts = [answer.prints, answer.raises and answer.raises.message, answer.value and answer.value.string]
    texts += [content for _, content in answer.writes if isinstance(content, str)]
    for each in answer.others:
        texts.append(each.text if each.key in NAMING_TEXT else dict(each.options).get("shown"))
    return [line for text in texts for line in split_lines(text or "")]


def actual_text(step: StepResult) -> list[str]:
    """Of the channels on which text is expected."""
    answer, outcome = step.answer, step.outcome
    texts = [outcome.printed if answer.prints or answer.others else None, outcome.shown]
    if answer.raises and outcome.raised and answer.raises.name in outcome.raised.names:
        texts.append(outcome.raised.message)
    if answer.value and outcome.value:
        texts.append(outcome.value.string)
    texts += [content.decode(errors="replace") for _, content in outcome.files if content]
    return [line for text in texts for line in split_lines(text or "")]


def behaviour(step: StepResult) -> Hashable:
    outcome = step.outcome
    return (
        outcome.printed,
        outcome.returned,
        outcome.shown,
        outcome.yielded,
        str(outcome.raised),
        outcome.files,
    )


def constant(results: Iterable[CaseResult], subject: Callable[[Answer], Hashable]) -> set[Hashable]:
    """The subjects that give one answer whatever they are asked, though the right answers differ."""
    given: dict[Hashable, set[Hashable]] = {}
    wanted: dict[Hashable, set[Hashable]] = {}
    for step in (step for result in results for step in result.steps):
        answer = step.answer
        given.setdefault(subject(answer), set()).add(behaviour(step))
        wanted.setdefault(subject(answer), set()).add(replace(answer, run="", script=None))
    return {each for each in given if len(given[each]) == 1 and len(wanted[each]) > 1}
