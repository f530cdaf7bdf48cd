"""The cohort's page, for staff."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from grader.feedback.cohort import CohortAnalysis
from grader.feedback.model import Feedback
from grader.library.toolkit import Toolkit
from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.results import SubmissionResult, Verdict
from grader.model.submission import Note
from grader.reporting.changes import MarkChange
from grader.reporting.pages.figures import figures
from grader.reporting.pages.pictures import Pictures
from grader.reporting.pages.render import render
from grader.reporting.row import Row

MAX_GROUPS = 60
PICTURE_BUDGET = 400_000


class Index:
    """Fed one result at a time, in any order."""

    def __init__(self, assignment: Assignment, machine: Machine, reveal: bool, notes: Sequence[Note]) -> None:
        self._assignment = assignment
        self._settings = {"machine": machine, "reveal": reveal, "notes": notes}
        self._rows: dict[str, Row] = {}
        self._verdicts: Counter[tuple[str, Verdict]] = Counter()
        self._analysis = CohortAnalysis(assignment)

    def add(self, result: SubmissionResult, feedback: Feedback) -> None:
        row = self._rows[result.submission.id] = Row.of(result)
        if row.counted:
            self._verdicts.update([(each.case.id, each.verdict) for each in result.cases])
        self._analysis.add(result, feedback)

    @property
    def rows(self) -> list[Row]:
        return sorted(self._rows.values(), key=lambda row: row.id)

    def page(
        self, names: Mapping[str, str], changes: Sequence[MarkChange] = (), pending: Iterable[str] = ()
    ) -> str:
        """`names` gives the file name of each student's pages."""
        rows = sorted(self._rows.values(), key=lambda row: _natural(row.id))
        groups, findings = self._analysis.groups(), self._analysis.findings()
        tags = defaultdict(list)  # what the table's filter goes by
        for number, group in enumerate(groups[:MAX_GROUPS], 1):
            for student in group.students:
                tags[student].append(f"m{number}")
        flagged = {student for finding in findings for student, _ in finding.students}
        return render(
            "index.html",
            **self._settings,
            assignment=self._assignment,
            rows=rows,
            by_id=self._rows,
            names=names,
            figures=figures(self._assignment, rows),
            verdicts=self._verdicts,
            hardest=sorted(self._assignment.cases, key=lambda case: self._verdicts[case.id, "passed"]),
            groups=groups[:MAX_GROUPS],
            more_groups=len(groups[MAX_GROUPS:]),
            findings=findings,
            flagged=flagged,
            tags=tags,
            changes=changes,
            pending=sorted(pending, key=_natural),
            pictures=Pictures(Toolkit(self._assignment), PICTURE_BUDGET),
        )


def _natural(student_id: str) -> tuple[str, str]:
    """s2 before s10, and letter case aside."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), student_id.casefold()), student_id
