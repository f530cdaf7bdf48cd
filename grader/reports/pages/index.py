"""The staff's two pages about the whole cohort: index.html with its statistics, and cases.html."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from statistics import median
from textwrap import dedent

from grader.assignment.toolkit import Toolkit
from grader.feedback.attention import FlagCollector, FlagGroup
from grader.feedback.cards import Feedback
from grader.feedback.common_mistakes import Mistakes
from grader.feedback.report import Report
from grader.model.assignment import Assignment
from grader.model.notes import Note
from grader.model.observation import Machine
from grader.model.results import Verdict
from grader.reports.mark_changes import MarkChange
from grader.reports.summary import Summary

MAX_BARS = 15
PICTURE_BUDGET = 400_000
MAX_EXAMPLES = 150  # of variants. A mistake always has one, and each student links to their own.
EXAMPLES_EACH = 3

# What the table says of a student with nothing to grade, by the kind of note that explains it.
WHY_NOT_GRADED = {
    "unreadable": "could not be read",
    "refused": "over a limit",
    "several-candidates": "several candidates",
    "uncertain-match": "uncertain match",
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
        self._flags = FlagCollector(assignment)
        self.flag_groups: tuple[FlagGroup, ...] | None = None  # those of the last page that was made

    def add(self, for_staff: Report) -> None:
        summary = Summary.of(for_staff)
        if summary.counted and summary.id not in self._summaries:
            self._verdicts.update([(each.case.id, each.verdict) for each in for_staff.result.cases])
        self._summaries[summary.id] = summary
        feedback = for_staff.feedback or Feedback()
        self._mistakes.add(summary.id, feedback)
        self._flags.add(for_staff.result, feedback)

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
        from grader.reports.pages.render import (  # a regrade that changes nothing renders nothing
            Pictures,
            render,
        )

        rows = sorted(self._summaries.values(), key=lambda summary: natural_order(summary.id))
        groups, flag_groups = self._mistakes.groups(), self._flags.groups()
        self.flag_groups = flag_groups
        tags = defaultdict(list)  # what the table's filter goes by
        for group in groups:
            for student in group.students:
                tags[student].append(group.id)
        for flag_group in flag_groups:
            for student in flag_group.students:
                tags[student].append(flag_group.kind)
        flagged = {student for flag_group in flag_groups for student in flag_group.students}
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
            status_text=_status_text,
            people=self._summaries,
            flag_groups=flag_groups,
            flagged=flagged,
            tags=tags,
            changes=changes,
            pending=sorted(self._names.keys() - self._summaries.keys(), key=natural_order),
            pictures=Pictures(Toolkit(self._assignment), PICTURE_BUDGET),
        )


def _status_text(row: Summary) -> str:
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


@dataclass(frozen=True)
class Bar:
    """The marks from `low` up to but not including `high`. Full marks have a bar of their own."""

    low: Fraction
    high: Fraction
    count: int


@dataclass(frozen=True)
class Criterion:
    name: str
    weight: Fraction
    mean: Fraction
    full: int  # students who lost nothing in it


@dataclass(frozen=True)
class Figures:
    count: int
    mean: Fraction
    median: Fraction
    bars: tuple[Bar, ...]
    criteria: tuple[Criterion, ...]


def figures(assignment: Assignment, rows: Iterable[Summary]) -> Figures | None:
    counted = [row for row in rows if row.counted]
    scores = [row.score for row in counted if row.score is not None]
    if not scores:
        return None
    criteria = []
    for name, weight in assignment.rubric.items():
        marks = [row.criteria.get(name, Fraction()) for row in counted]
        criteria.append(Criterion(name, weight, _mean(marks), marks.count(weight)))
    bars = _bars(scores, assignment.max_score)
    return Figures(len(scores), _mean(scores), median(scores), bars, tuple(criteria))


def _bars(scores: Sequence[Fraction], top: Fraction) -> tuple[Bar, ...]:
    widths = (Fraction(10) ** power * digit for power in range(-1, 99) for digit in (1, 2, 5))
    width = next(width for width in widths if top <= width * MAX_BARS)
    counts = Counter(score // width for score in scores if score < top)
    bars = (Bar(n * width, min((n + 1) * width, top), counts[n]) for n in range(ceil(top / width)))
    return (*bars, Bar(top, top, len(scores) - counts.total()))


def _mean(marks: Sequence[Fraction]) -> Fraction:
    return sum(marks, Fraction()) / len(marks)


def cases_page(assignment: Assignment, stamp: str = "") -> str:
    from grader.assignment.yaml_writer import case_yaml
    from grader.reports.pages.render import render

    return render(
        "cases.html",
        stamp=stamp,
        assignment=assignment,
        hidden_numbers=hidden_numbers(assignment),
        written=lambda case: dedent(case_yaml(case)),
    )


def case_numbers(assignment: Assignment) -> dict[str, int]:
    """By id: the N of each page's anchor `case-N`."""
    return {case.id: number for number, case in enumerate(assignment.cases, 1)}


def hidden_numbers(assignment: Assignment) -> dict[str, int]:
    """By id: the number by which students know each hidden case."""
    hidden = (case for case in assignment.cases if case.hidden)
    return {case.id: number for number, case in enumerate(hidden, 1)}
