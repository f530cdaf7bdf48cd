"""A grid is shown row under row."""

import pytest

from grader.judge.comparison.values import compare_values
from grader.model.assignment import EXACT
from grader.model.values import Value
from grader.reports.terminal.failures import diff_lines
from grader.reports.terminal.style import Style


def mismatch(expected, actual):
    return compare_values("Value", Value(repr(expected)), Value(repr(actual)), EXACT)


@pytest.mark.parametrize(
    ("expected", "actual", "shown"),
    [
        (["# #", "## "], ["# #", "##"], "'# #'\n'##'"),
        ([[1, 2, 3], [4, 5, 6]], [[1, 2, 3], (4, 5, 6)], "[1, 2, 3]\n(4, 5, 6)"),
        ([None, ["# #", "## "]], [True, ["# #", "## "]], "[True, [\n'# #'\n'## '\n]]"),
        (["# #", "## "], ["a', 'b", "\n"], "\"a', 'b\"\n'\\n'"),
    ],
)
def test_each_row_of_a_value_has_a_line(expected, actual, shown):
    assert mismatch(expected, actual).actual == shown


@pytest.mark.parametrize("expected", [["cat", "dog"], [(1, 2), (3, 4)], ["# #", "#"], ["#", " "]])
def test_what_is_no_grid_stays_on_one_line(expected):
    assert mismatch(expected, expected[::-1]).expected == repr(expected)


def test_a_terminal_keeps_the_rows_of_each_side_together():
    grid = mismatch(["###", "#.#", "#.#", "###"], ["###", "..#", "#..", "###"])
    rows = ["  '###'", "- '#.#'", "- '#.#'", "+ '..#'", "+ '#..'", "  '###'"]
    assert diff_lines(Style(), grid, verbose=False)[1:] == rows
