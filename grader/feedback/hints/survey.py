"""What the public cases of one result show when taken together, which no single case can."""

import re
from collections import defaultdict
from functools import cached_property

from grader.feedback.student_code import StudentCode
from grader.feedback.symptoms import Pointer, Symptom, code, subject
from grader.model.assignment import Answer, Assignment, ExpectedError, Step
from grader.model.mismatch import split_lines
from grader.model.results import StepResult, SubmissionResult
from grader.model.values import NONE

VARIED = 3  # this many different right answers rule out a constant that is wrong by chance

_Reply = tuple[str, str | None]  # what was printed, and what was returned

IN_PLACE = re.compile(r"\breturn [\w.]+\.(append|extend|insert|remove|reverse|sort)\(.*\)$")


class Survey:
    """It reads no hidden case, so no hint can tell of one, and staff see the problems that students see."""

    def __init__(self, assignment: Assignment, result: SubmissionResult) -> None:
        self.limits = assignment.limits
        self.rubric = assignment.automatic
        self.defines = assignment.defines
        self.label = assignment.label
        self.silent_import = assignment.silent_import
        self.submission = result.submission
        self.source = StudentCode(result.submission)
        self._cases = [each for each in result.cases if not each.case.hidden]
        self._steps = [step for each in self._cases for step in each.case.steps]

    @cached_property
    def errors(self) -> set[ExpectedError]:
        """Every exception that some case asks for."""
        return {answer.raises for step in self._steps for answer in step.answers if answer.raises}

    def criteria(self, step: StepResult) -> tuple[str, ...]:
        """What each check of a step is about. An unscored step goes by the scored ones that are like it."""
        return self._scored(step).marks

    def line_checks(self, step: StepResult) -> tuple[int, ...]:
        """If its lines are checked one by one, the index in `criteria` of each that the step should print."""
        scored = self._scored(step)
        fits = scored is step.step or len(scored.line_checks) == len(split_lines(step.answer.prints))
        return scored.line_checks if scored.by_line and fits else ()

    def is_constant(self, step: StepResult) -> bool:
        """Whether all calls of the same thing got this step's answer, though their right ones differ."""
        return self._constants.get(subject(step.answer.run)) == _reply(step)

    def may_give_none(self, step: StepResult) -> bool:
        """Whether `None` is a right answer to some call of the same thing."""
        return subject(step.answer.run) in self._giving_none

    @cached_property
    def _giving_none(self) -> set[str]:
        return {subject(each.run) for step in self._steps for each in step.answers if each.value == NONE}

    def _scored(self, step: StepResult) -> Step:
        if step.step.marks:
            return step.step
        alike = self._scored_steps.get(_sort(step.answer), {})
        return next(iter(alike.values())) if len(alike) == 1 else step.step

    @cached_property
    def _scored_steps(self) -> dict[object, dict[tuple[str, ...], Step]]:
        """By their sort, one step for each list of criteria."""
        found: dict[object, dict[tuple[str, ...], Step]] = defaultdict(dict)
        for step in self._steps:
            if step.marks:
                found[_sort(step.answers[0])][step.marks] = step
        return found

    @cached_property
    def _constants(self) -> dict[str, _Reply]:
        asked: dict[str, list[StepResult]] = defaultdict(list)
        for result in self._cases:
            for step in result.steps:
                if not step.answer.raises:
                    asked[subject(step.answer.run)].append(step)
        return {name: _reply(steps[0]) for name, steps in asked.items() if _never_varies(steps)}


def _sort(answer: Answer) -> object:
    """Steps of one sort call the same thing, and expect the same kind of result."""
    called = subject(answer.run) if answer.script is None else answer.exits
    return called, answer.raises, bool(answer.prints), answer.returns is None


def _reply(step: StepResult) -> _Reply:
    return step.outcome.printed, step.outcome.value_text


def _never_varies(steps: list[StepResult]) -> bool:
    right = {(step.answer.prints, step.answer.returns, step.answer.others) for step in steps}
    return len(set(map(_reply, steps))) == 1 and len(right) >= VARIED


# An answer of which there is no more to tell than that it is wrong, and where it came from.


def plainly_wrong(survey: Survey, step: StepResult, check: int = 0, reason: str = "") -> Symptom:
    """`reason` is the matcher's own sentence, if it has one."""
    hints = (reason,) if reason else ()
    criteria = survey.criteria(step)
    if criteria and len(survey.rubric) > 1:
        return Symptom(
            "wrong-answer", f"Wrong answer for {survey.label(criteria[check])}", hints, criteria[check]
        )
    name = subject(step.answer.run)
    if (
        step.answer.script is not None or name == step.answer.run.strip()
    ):  # it names nothing of the student's, and may hold the input
        return Symptom("wrong-answer", "Wrong answer", hints)
    return Symptom("wrong-answer", f"Wrong answer from {name}", hints, name)


def returner(survey: Survey, step: StepResult) -> list[Pointer]:
    """The line at which the student's function handed back the step's value."""
    stack, value = step.outcome.returned_at, step.outcome.value_text
    if not stack or value is None or step.outcome.yielded:
        return []
    line = survey.source.code(stack[-1].file, stack[-1].line) or ""
    chain = step.outcome.trace.returned if step.outcome.trace else ()
    if step.outcome.gave_none and not re.search(r"(^|[:;])\s*return\b", line):
        return [Pointer(stack, "After this line the function ended with no `return`, and so gave `None`.")]
    if step.outcome.gave_none and (method := IN_PLACE.search(line)):
        return [Pointer(stack, f"This returned `None`, as a list's {code(method[1])} always does.")]
    return [Pointer(stack, f"This returned {code(value, 80)}", chain)]
