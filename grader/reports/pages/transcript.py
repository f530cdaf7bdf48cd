"""A case as a page tells it: the code that ran, and how each result differs from the right one."""

from dataclasses import dataclass

from grader.feedback.cards import Failure, screen, traceback
from grader.model.annotation import Annotation
from grader.model.assignment import Answer, Assignment, Case
from grader.model.content import Content
from grader.model.mismatch import Mismatch
from grader.model.results import CaseResult
from grader.model.submission import Submission

MAX_WRONG_STEPS = 3


@dataclass(frozen=True)
class Turn:
    """A wrong step, with the code that led up to it."""

    before: tuple[Answer, ...]
    answer: Answer
    screen: str | None
    mismatches: tuple[Mismatch, ...]
    context: int  # equal lines to show around a difference
    max_rows: int
    annotations: tuple[Annotation, ...] = ()


def files_used(assignment: Assignment, case: Case) -> dict[str, Content]:
    """The case's own files, and those of every working directory that its code names."""
    shared = assignment.files.items()
    named = {name: text for name, text in shared if any(name in step.run for step in case.steps)}
    return {**named, **case.shown_files}


def example_turns(failure: Failure) -> list[Turn]:
    """The one step that shows a problem, at length. The problem brings its own annotations."""
    step = failure.step_result
    if step is None:
        return []
    before = tuple(each.answer for each in failure.result.steps[: failure.step])
    return [Turn(before, step.answer, screen(step), step.mismatches, context=15, max_rows=50)]


def case_turns(submission: Submission, result: CaseResult) -> list[Turn]:
    """The first wrong steps of a case, in brief, since a page may hold a hundred cases."""
    turns, start = [], 0
    for index in [index for index, step in enumerate(result.steps) if not step.matched][:MAX_WRONG_STEPS]:
        step = result.steps[index]
        before = tuple(each.answer for each in result.steps[start:index])
        lines = traceback(submission, step.outcome)
        turns.append(
            Turn(
                before, step.answer, screen(step), step.mismatches, context=2, max_rows=14, annotations=lines
            )
        )
        start = index + 1
    return turns
