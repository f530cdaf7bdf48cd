"""The little that the cohort's files need of each student, so that thousands fit in memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from grader.model.results import Adjustment, SubmissionResult

Status = Literal["graded", "did-not-load", "missing", "grader-error"]


@dataclass(frozen=True)
class Row:
    id: str
    name: str
    identifiers: tuple[str, ...]
    status: Status
    criteria: Mapping[str, Fraction]
    score: Fraction | None
    final: Fraction | None
    adjustments: tuple[Adjustment, ...]
    passed: int  # how many cases

    @property
    def counted(self) -> bool:
        """Whether it belongs in averages and pass rates."""
        return self.status in ("graded", "did-not-load")

    @classmethod
    def of(cls, result: SubmissionResult) -> "Row":
        submission = result.submission
        return cls(
            id=submission.id,
            name=submission.name,
            identifiers=tuple(submission.identifiers.values()),
            status=status(result),
            criteria=result.criteria,
            score=result.score,
            final=result.final,
            adjustments=result.adjustments,
            passed=sum(case.passed for case in result.cases),
        )


def status(result: SubmissionResult) -> Status:
    if result.score is None:
        return "grader-error"
    if result.submission.entry is None:
        return "missing"
    return "did-not-load" if result.blocker else "graded"
