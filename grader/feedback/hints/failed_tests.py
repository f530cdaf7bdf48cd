"""A test of the assignment's suite that found fault, where nothing crashed."""

import re

from grader.feedback.hints.survey import Survey
from grader.feedback.hints.wrong_output import Differences
from grader.feedback.symptoms import Pointer, Symptom, code, quoted_line
from grader.model.observation import Handover
from grader.model.results import StepResult
from grader.model.suite import file_of, names_of
from grader.model.text import clipped


def of_a_test(survey: Survey, step: StepResult, symptom: Symptom) -> Symptom:
    """A wrong answer goes by the student's function that the assertion calls, or else by the test."""
    if symptom.kind == "wrong-answer":
        called = [name for name in _calls(step) if name in survey.source.definitions]
        if called:
            symptom = symptom._replace(title=f"Wrong answer from {called[-1]}", which=called[-1])
        else:
            test = str(step.answer.passes).partition("[")[0]
            names = names_of(test)
            name = names[-1] if names and not names[-1].isdecimal() else file_of(test).rpartition("/")[2]
            symptom = symptom._replace(title=f"The test {clipped(name, 80)} fails", which=test)
    return symptom if symptom.pointers else symptom.pointing(_printer(step) or _returner(step))


def _calls(step: StepResult) -> list[str]:
    is_code = step.answer.run != step.answer.passes
    return re.findall(r"(\w+)\(", re.sub(r"'[^']*'|\"[^\"]*\"", "", step.answer.run)) if is_code else []


def _handovers(step: StepResult, how: str) -> list[Handover]:
    tested = step.outcome.tested
    return [each for each in tested.assertion.handovers if each.how == how] if tested else []


def _printer(step: StepResult) -> list[Pointer]:
    """The one statement that printed the first wrong line, if the test compared captured output."""
    value = step.outcome.value
    text = step.outcome.printed if step.answer.prints else value and value.string
    if not text or not step.mismatches:
        return []
    lines = Differences.of(step.mismatches[0])
    wrong = [lines.actual[index] for index in sorted([*lines.changed.values(), *lines.extra])]
    # A text of one line is compared as a literal.
    line = next((each for each in wrong if each in text.split("\n")), text.strip("\n"))
    stacks = {each.stack for each in _handovers(step, "printed") if line in each.text.split("\n")}
    chain = step.outcome.trace.of_line(line) if step.outcome.trace else ()
    return [Pointer(stacks.pop(), f"This printed {quoted_line(line)}", chain)] if len(stacks) == 1 else []


def _returner(step: StepResult) -> list[Pointer]:
    """What the last call gave, if the statement that failed makes it."""
    for last in _handovers(step, "returned")[-1:]:
        if last.stack and last.stack[-1].function in _calls(step) and last.text != "None":
            chain = step.outcome.trace.returned if step.outcome.trace else ()
            return [Pointer(last.stack, f"This returned {code(last.text, 80)}", chain)]
    return []
