"""What the cases of one result show when taken together, which no single case can."""

from collections import defaultdict
from functools import cached_property

from grader.feedback.source import Source
from grader.model.assignment import Assignment, ExpectedError
from grader.model.results import StepResult, SubmissionResult

VARIED = 3  # this many different right answers rule out a constant that is wrong by chance


class Survey:
    """Cases come from the result and never from the assignment, so a redacted one cannot leak into a hint."""

    def __init__(self, assignment: Assignment, result: SubmissionResult) -> None:
        self.limits = assignment.limits
        self.rubric = assignment.rubric
        self.defines = assignment.defines
        self.silent_import = assignment.silent_import
        self.submission = result.submission
        self.source = Source(result.submission)
        self.cases = [each for each in result.cases if each.case.steps]

    @cached_property
    def errors(self) -> set[ExpectedError]:
        """Every exception that some case asks for."""
        steps = (step for each in self.cases for step in each.case.steps)
        return {answer.raises for step in steps for answer in step.answers if answer.raises}

    @cached_property
    def constant(self) -> set[tuple[str, ...]]:
        """The `marks` of those steps that got one and the same answer, though their right ones differ."""
        answered: dict[tuple[str, ...], list[StepResult]] = defaultdict(list)
        for result in self.cases:
            for step in result.steps:
                if step.step.marks and step.outcome.returned is not None and not step.answer.raises:
                    answered[step.step.marks].append(step)
        return {marks for marks, steps in answered.items() if _is_constant(steps)}


def _is_constant(steps: list[StepResult]) -> bool:
    given = {(step.outcome.printed, step.outcome.returned) for step in steps}
    right = {(step.answer.prints, step.answer.returns, step.answer.others) for step in steps}
    return len(given) == 1 and len(right) >= VARIED
