"""The cohort's page, for staff."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from grader.feedback.cohort import CohortAnalysis
from grader.feedback.model import Feedback
from grader.library.toolkit import Toolkit
from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.results import Verdict
from grader.model.submission import Note
from grader.reporting.changes import MarkChange
from grader.reporting.pages.figures import figures
from grader.reporting.pages.pictures import Pictures
from grader.reporting.pages.render import render
from grader.reporting.report import Report
from grader.reporting.summary import Summary

MAX_GROUPS = 60
PICTURE_BUDGET = 400_000


class Index:
    """Fed one report at a time, in any order."""

    def __init__(
        self, assignment: Assignment, machine: Machine, reveal: bool, names: Mapping[str, str]
    ) -> None:
        """`names` gives the file name of the pages of each student who is to come."""
        self._assignment, self._machine, self._reveal, self._names = assignment, machine, reveal, names
        self._summaries: dict[str, Summary] = {}
        self._verdicts: Counter[tuple[str, Verdict]] = Counter()
        self._analysis = CohortAnalysis(assignment)

    def add(self, for_staff: Report) -> None:
        summary = Summary.of(for_staff)
        is_new = summary.id not in self._summaries
        self._summaries[summary.id] = summary
        if not is_new:  # the same cases again, now with a repair
            return
        if summary.counted:
            self._verdicts.update([(each.case.id, each.verdict) for each in for_staff.result.cases])
        self._analysis.add(for_staff.result, for_staff.feedback or Feedback())

    @property
    def summaries(self) -> list[Summary]:
        return sorted(self._summaries.values(), key=lambda summary: summary.id)

    def page(self, notes: Sequence[Note], changes: Sequence[MarkChange]) -> str:
        """Whoever has not come yet is listed as still to grade."""
        rows = sorted(self._summaries.values(), key=lambda summary: _natural(summary.id))
        groups, findings = self._analysis.groups(), self._analysis.findings()
        tags = defaultdict(list)  # what the table's filter goes by
        for number, group in enumerate(groups[:MAX_GROUPS], 1):
            for student in group.students:
                tags[student].append(f"m{number}")
        flagged = {student for finding in findings for student, _ in finding.students}
        return render(
            "index.html",
            machine=self._machine,
            reveal=self._reveal,
            notes=notes,
            assignment=self._assignment,
            rows=rows,
            names={student: self._names[student] for student in self._summaries},
            figures=figures(self._assignment, rows),
            verdicts=self._verdicts,
            hardest=sorted(self._assignment.cases, key=lambda case: self._verdicts[case.id, "passed"]),
            groups=groups[:MAX_GROUPS],
            more_groups=len(groups[MAX_GROUPS:]),
            findings=findings,
            flagged=flagged,
            tags=tags,
            changes=changes,
            pending=sorted(self._names.keys() - self._summaries.keys(), key=_natural),
            pictures=Pictures(Toolkit(self._assignment), PICTURE_BUDGET),
        )


def _natural(student_id: str) -> tuple[str, str]:
    """s2 before s10, and letter case aside."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), student_id.casefold()), student_id
