"""The little that the cohort's files need of each student, so that thousands fit in memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from grader.model.results import Adjustment
from grader.model.submission import Note, why_undecided
from grader.reporting.report import Report, Status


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
    undecided: bool  # whether staff have to settle something before `final` can go on record
    notes: tuple[Note, ...] = ()
    awaited: tuple[str, ...] = ()  # the tutors' criteria that have no mark yet

    @property
    def counted(self) -> bool:
        """Whether it belongs in averages and pass rates."""
        return self.status in ("graded", "did-not-load")

    @classmethod
    def of(cls, report: Report) -> "Summary":
        result, submission = report.result, report.result.submission
        undecided = why_undecided(result.notes, submission.entry is None, bool(result.adjustments))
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
            undecided=undecided is not None,
            notes=result.notes,
            awaited=result.awaited,
        )
