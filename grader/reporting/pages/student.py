"""One student's page: the mark, what to fix, the cases and the code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from grader.feedback import diagnose
from grader.feedback.model import Explanation, Feedback
from grader.library.toolkit import Toolkit
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult
from grader.reporting.pages.pictures import Pictures
from grader.reporting.pages.render import render
from grader.reporting.pages.source import Source
from grader.reporting.row import status

PICTURE_BUDGET = 100_000

Audience = Literal["check", "student", "revealed", "staff"]


@dataclass(frozen=True)
class View:
    """What one audience may see of a result. A page is made from this and nothing else."""

    audience: Audience
    result: SubmissionResult
    explanations: tuple[Explanation, ...]

    @classmethod
    def of(cls, audience: Audience, result: SubmissionResult, explanations: Sequence[Explanation]) -> "View":
        view = cls(audience, result, tuple(explanations))
        if view.sees_hidden:
            return view
        public = tuple(each for each in explanations if not each.hidden)
        return replace(view, result=result.redacted(), explanations=public)

    @property
    def sees_hidden(self) -> bool:
        return self.audience in ("revealed", "staff")


def student_page(
    assignment: Assignment, view: View, source: Source, stamp: str = "", feedback: Feedback | None = None
) -> str:
    """`feedback` saves working out that of `view.result` again."""
    result = view.result
    feedback = feedback or diagnose(assignment, result)
    keys = {problem.key for problem in feedback.problems}
    hidden = [each for each in result.cases if each.case.hidden]
    return render(
        "student.html",
        assignment=assignment,
        audience=view.audience,
        result=result,
        status=status(result),
        out_of=sum(weight for name, weight in assignment.rubric.items() if assignment.checks[name]),
        feedback=feedback,
        explained={each.problem.key: each for each in reversed(view.explanations)},
        discovered=[each for each in view.explanations if each.problem.key not in keys],
        shown=[each for each in result.cases if view.sees_hidden or not each.case.hidden],
        hidden=hidden,
        sees_hidden=view.sees_hidden,
        hidden_numbers={each.case.id: number for number, each in enumerate(hidden, 1)},
        case_numbers={each.case.id: number for number, each in enumerate(result.cases, 1)},
        source=source,
        blamed={source.anchor(problem.trace[-1]) for problem in feedback.problems if problem.trace},
        pictures=Pictures(Toolkit(assignment), PICTURE_BUDGET),
        stamp=stamp,
    )
