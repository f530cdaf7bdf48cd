"""The cohort's page, for staff."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from grader.assignment.toolkit import Toolkit
from grader.feedback.attention import Attention, SharedConcern
from grader.feedback.cards import Feedback
from grader.feedback.common_mistakes import Mistakes
from grader.feedback.report import Report
from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.notes import Note
from grader.model.results import Verdict
from grader.reports.changes import MarkChange
from grader.reports.pages.cases import case_numbers, hidden_numbers
from grader.reports.pages.figures import figures
from grader.reports.pages.pictures import Pictures
from grader.reports.summary import Summary

PICTURE_BUDGET = 400_000
MAX_EXAMPLES = 150  # of variants. A mistake always has one, and each student links to their own.
EXAMPLES_EACH = 3

# What the table says of a student with nothing to grade, by the kind of note that explains it.
WHY_NOT_GRADED = {
    "unreadable": "could not be read",
    "refused": "past a limit",
    "several-candidates": "several candidates",
    "uncertain-match": "match in doubt",
    "reopened": "reopened",
    "not-in-download": "not in the download",
    "code-not-run": "code not run",
    "no-submission": "nothing handed in",
}


@dataclass(frozen=True)
class Unfinished:
    """A student whose cases are still running."""

    id: str
    score: Fraction | None  # the raw mark from the cases that have ended
    ended: int
    passed: int
    timeouts: int

    @classmethod
    def of(cls, provisional: Report) -> "Unfinished":
        result = provisional.result
        verdicts = Counter(each.verdict for each in result.cases)
        ended = len(result.cases) - verdicts["not-run"]
        return cls(result.submission.id, result.score, ended, verdicts["passed"], verdicts["timeout"])


class Index:
    """Fed one report at a time, in any order. A student's report comes again once it has a repair."""

    def __init__(
        self, assignment: Assignment, machine: Machine, reveal: bool, names: Mapping[str, str]
    ) -> None:
        """`names` gives the file name of the pages of each student who is to come."""
        self._assignment, self._machine, self._reveal, self._names = assignment, machine, reveal, names
        self._summaries: dict[str, Summary] = {}
        self._verdicts: Counter[tuple[str, Verdict]] = Counter()
        self._mistakes = Mistakes(assignment)
        self._attention = Attention(assignment)
        self.findings: tuple[SharedConcern, ...] | None = None  # those of the last page that was made

    def add(self, for_staff: Report) -> None:
        summary = Summary.of(for_staff)
        if summary.counted and summary.id not in self._summaries:
            self._verdicts.update([(each.case.id, each.verdict) for each in for_staff.result.cases])
        self._summaries[summary.id] = summary
        feedback = for_staff.feedback or Feedback()
        self._mistakes.add(summary.id, feedback)
        self._attention.add(for_staff.result, feedback)

    @property
    def summaries(self) -> list[Summary]:
        return sorted(self._summaries.values(), key=lambda summary: summary.id)

    def page(
        self,
        notes: Sequence[Note],
        changes: Sequence[MarkChange],
        unfinished: Sequence[Unfinished],
        stamp: str = "",
    ) -> str:
        """Whoever has not come yet is listed as still to grade."""
        from grader.reports.pages.render import render  # a regrade that changes nothing renders nothing

        rows = sorted(self._summaries.values(), key=lambda summary: natural_order(summary.id))
        groups, findings = self._mistakes.groups(), self._attention.findings()
        self.findings = findings
        tags = defaultdict(list)  # what the table's filter goes by
        for group in groups:
            for student in group.students:
                tags[student].append(group.id)
        for finding in findings:
            for student in finding.students:
                tags[student].append(finding.kind)
        flagged = {student for finding in findings for student in finding.students}
        return render(
            "index.html",
            machine=self._machine,
            reveal=self._reveal,
            notes=notes,
            assignment=self._assignment,
            rows=rows,
            names={
                student: self._names[student]
                for student in (*self._summaries, *(each.id for each in unfinished))
            },
            stamp=stamp,
            unfinished=sorted(unfinished, key=lambda each: natural_order(each.id)),
            figures=figures(self._assignment, rows),
            verdicts=self._verdicts,
            hardest=sorted(self._assignment.cases, key=lambda case: self._verdicts[case.id, "passed"]),
            case_numbers=case_numbers(self._assignment),
            hidden_numbers=hidden_numbers(self._assignment),
            groups=groups,
            examples_each=max(min(EXAMPLES_EACH, MAX_EXAMPLES // max(len(groups), 1)), 1),
            standing=_standing,
            people=self._summaries,
            findings=findings,
            flagged=flagged,
            tags=tags,
            changes=changes,
            pending=sorted(self._names.keys() - self._summaries.keys(), key=natural_order),
            pictures=Pictures(Toolkit(self._assignment), PICTURE_BUDGET),
        )


def _standing(row: Summary) -> str:
    """A few words on work that was not graded as usual."""
    if row.status == "missing":
        kinds = {note.kind for note in row.notes}
        return next((words for kind, words in WHY_NOT_GRADED.items() if kind in kinds), "no code found")
    if row.status != "graded":
        return row.status.replace("-", " ")
    return ""


def natural_order(student_id: str) -> tuple[str, str]:
    """s2 before s10, and letter case aside."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), student_id.casefold()), student_id
