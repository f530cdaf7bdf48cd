"""The cohort in numbers. Only work that was handed in and got a mark is counted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from statistics import median

from grader.model.assignment import Assignment
from grader.reports.summary import Summary

MAX_BARS = 15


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
