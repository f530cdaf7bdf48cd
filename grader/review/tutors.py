"""How each tutor marks, beside the automatic marks of the same work."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import mean

from grader.course.cohort_store import Row
from grader.model.assignment import Assignment


@dataclass(frozen=True)
class TutorsFigures:
    name: str
    marked: int  # pieces of work; a group's counts once
    unfinished: int  # of those, how many still lack a mark
    means: dict[str, Fraction]  # by criterion
    automatic: Fraction  # the mean of the other criteria
    items: Counter[tuple[str, str]]  # how often each was given, by its criterion and text


def tutors_figures(rows: Sequence[Row], assignment: Assignment) -> list[TutorsFigures]:
    work = defaultdict[str, list[tuple[Row, list[str]]]](list)
    for row in rows:
        for tutor in set(row.marked_by.values()):
            work[tutor].append((row, [name for name, by in row.marked_by.items() if by == tutor]))
    return [_figures(tutor, work[tutor], assignment) for tutor in sorted(work)]


def _figures(tutor: str, work: Sequence[tuple[Row, list[str]]], assignment: Assignment) -> TutorsFigures:
    marks = {
        name: [row.summary.criteria[name] for row, own in work if name in own] for name in assignment.by_tutor
    }
    automatic = (
        sum((row.summary.criteria.get(name, 0) for name in assignment.automatic), Fraction())
        for row, _ in work
    )
    return TutorsFigures(
        tutor,
        len(work),
        sum(bool(row.summary.awaited) for row, _ in work),
        {name: mean(given) for name, given in marks.items() if given},
        Fraction(sum(automatic)) / len(work),
        Counter(
            (item.criterion, item.text) for row, own in work for item in row.items if item.criterion in own
        ),
    )
