from dataclasses import replace
from fractions import Fraction

import pytest
from reports.shouting import ASSIGNMENT, ECHO, FIRST_WORD, MACHINE, graded, missing, unmarked

from grader.feedback.diagnosis import report_on
from grader.reports.pages.index import MAX_BARS, figures
from grader.reports.summary import Summary


def summary(result):
    return Summary.of(report_on(ASSIGNMENT, result, MACHINE, "staff"))


def test_missing_and_unmarked_work_is_left_out():
    results = [graded("a"), graded("b", FIRST_WORD), graded("c", ECHO), missing("d"), unmarked("e")]
    found = figures(ASSIGNMENT, map(summary, results))
    assert (found.count, found.mean, found.median) == (3, Fraction(14, 3), 4)
    assert [(bar.low, bar.count) for bar in found.bars if bar.count] == [(0, 1), (4, 1), (10, 1)]
    assert [(each.name, each.full, each.mean) for each in found.criteria] == [
        ("words", 2, Fraction(8, 3)),
        ("phrases", 1, 2),
    ]


def test_a_cohort_with_no_marks_has_no_figures():
    assert figures(ASSIGNMENT, [summary(missing("a"))]) is None


@pytest.mark.parametrize("top", [Fraction(top) for top in (0.5, 1, 7.5, 13, 100, 1234)])
def test_every_mark_falls_in_its_bar_and_only_full_marks_in_the_last(top):
    scores = [top * n / 200 for n in range(201)]
    row = summary(graded("a"))
    bars = figures(replace(ASSIGNMENT, rubric={"words": top}), (replace(row, score=s) for s in scores)).bars
    assert len(bars) <= MAX_BARS + 1 and bars[-1].count == 1
    assert [bar.count for bar in bars[:-1]] == [
        sum(bar.low <= s < bar.high for s in scores) for bar in bars[:-1]
    ]
    assert sum(bar.count for bar in bars) == len(scores)
