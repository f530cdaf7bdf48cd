"""The little that the cohort's files need of each student, so that thousands fit in memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from grader.feedback.report import Report, Status
from grader.model.final import Adjustment, HoldReason
from grader.model.notes import Note


@dataclass(frozen=True)
class Summary:
    id: str
    name: str
    identifiers: Mapping[str, str]  # by kind
    status: Status
    criteria: Mapping[str, Fraction]
    score: Fraction | None
    final: Fraction | None
    deductions: tuple[Adjustment, ...]  # for broken rules; `score` has them already
    adjustments: tuple[Adjustment, ...]
    passed: int  # how many cases
    held: tuple[HoldReason, ...]  # why `final` is None
    notes: tuple[Note, ...] = ()
    awaited: tuple[str, ...] = ()  # the tutors' criteria that have no mark yet

    @property
    def counted(self) -> bool:
        """Whether it belongs in averages and pass rates."""
        return self.status in ("graded", "did-not-load")

    @property
    def is_unseen(self) -> bool:
        """Whether there may be work that the grader never ran, so that even the raw mark says nothing."""
        return self.status == "missing" and bool(self.held)

    @classmethod
    def of(cls, report: Report) -> "Summary":
        result, submission = report.result, report.result.submission
        return cls(
            id=submission.id,
            name=submission.name,
            identifiers=submission.identifiers,
            status=report.status,
            criteria=result.criteria,
            score=result.score,
            final=result.final,
            deductions=result.deductions,
            adjustments=result.adjustments,
            passed=sum(case.passed for case in result.cases),
            held=result.held,
            notes=result.notes,
            awaited=result.awaited,
        )
