"""An answer of which there is no more to tell than that it is wrong, and where it came from."""

import re

from grader.feedback.hints.survey import Survey
from grader.feedback.subject import subject
from grader.feedback.symptom import Pointer, Symptom, code
from grader.model.results import StepResult

IN_PLACE = re.compile(r"\breturn [\w.]+\.(append|extend|insert|remove|reverse|sort)\(.*\)$")


def plainly_wrong(survey: Survey, step: StepResult, check: int = 0, reason: str = "") -> Symptom:
    """`reason` is the matcher's own sentence, if it has one."""
    hints = (reason,) if reason else ()
    criteria = survey.criteria(step)
    if criteria and len(survey.rubric) > 1:
        return Symptom("wrong-answer", f"Wrong answer for {criteria[check]}", hints, criteria[check])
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
    if step.outcome.gave_none and not re.search(r"(^|[:;])\s*return\b", line):
        return [Pointer(stack, "After this line the function ended with no `return`, and so gave `None`.")]
    if step.outcome.gave_none and (method := IN_PLACE.search(line)):
        return [Pointer(stack, f"This returned `None`, as a list's {code(method[1])} always does.")]
    return [Pointer(stack, f"This returned {code(value, 80)}")]
