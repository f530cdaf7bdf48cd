"""Things are compared once, and marks, diffs and hints all follow from that comparison."""

from fractions import Fraction
from functools import cache

import pytest
import tiny
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.feedback.diff import line_diff
from grader.feedback.problems import diagnose_case
from grader.judge import mark_case
from grader.judge.comparison.alignment import align
from grader.model.assignment import Expectation
from grader.model.observation import Observation, Outcome
from grader.model.results import Credit, add_up
from grader.runner.run_and_mark import grade_one

LINES = st.lists(st.sampled_from(["a", "a b", "b", "", "c"]), max_size=8)
QUICK = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def marked(step, printed="", returned="None"):
    """The result of one step with this outcome, and all that a student is told of it."""
    case = tiny.case(step)
    assignment = tiny.assignment(case)
    observation = Observation("finished", Outcome(returned="None"), (Outcome(printed, returned),))
    result = mark_case(assignment, case, observation)
    problems = diagnose_case(assignment, tiny.submission(""), result)
    return result.steps[0], [text for problem in problems for text in (problem.title, *problem.hints)]


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def by_lines(expected, printed):
    return marked(tiny.step("solve()", ["only"] * len(expected), True, prints=text(expected)), text(printed))[
        0
    ]


def test_the_diff_shows_as_right_the_lines_that_earn():
    step = by_lines("abcdef", "acedb")
    same = [row.expected.text for row in line_diff(*step.mismatches) if row.kind == "same"]
    assert (same, step.earned) == (["a", "c", "d"], (1, 0, 1, 1, 0, 0))


@QUICK
@given(LINES, LINES)
def test_an_alignment_holds_every_line_once_and_says_truly_which_are_equal(expected, actual):
    alignment = align(expected, actual)
    assert [i for each in alignment for i in each.expected] == list(range(len(expected)))
    assert [j for each in alignment for j in each.actual] == list(range(len(actual)))
    for each in alignment:
        for i, j in zip(each.expected, each.actual, strict=False):
            assert (expected[i] == actual[j]) == (each.kind == "same")


@QUICK
@given(LINES, LINES)
def test_sides_of_unequal_length_have_as_many_equal_lines_as_can_be(expected, actual):
    @cache
    def most(i, j):
        if i == len(expected) or j == len(actual):
            return 0
        return 1 + most(i + 1, j + 1) if expected[i] == actual[j] else max(most(i + 1, j), most(i, j + 1))

    if len(expected) == len(actual):
        actual = [*actual, "a"]
    assert sum(each.length for each in align(expected, actual) if each.kind == "same") == most(0, 0)


def test_thousands_of_lines_are_marked_one_by_one():
    expected = [str(number) for number in range(3_000)]
    printed = [line for line in expected if not line.endswith("0")]
    assert by_lines(expected, printed).earned == tuple(int(not line.endswith("0")) for line in expected)


def containing(text, **more):
    return tiny.step("solve()", others=(Expectation("contains", text),), **more)


def test_a_matcher_decides_the_mark_the_diff_and_the_hint():
    step = containing("75%")
    right, told = marked(step, "Fuel: 75%\n")
    assert (right.earned, told) == ((1,), [])
    wrong, told = marked(step, "Fuel: 0.75\n")
    assert (wrong.earned, told) == ((0,), ["Wrong answer from solve", "Your output should contain `75%`."])
    (row,) = line_diff(*wrong.mismatches)
    assert (row.expected.text, row.actual.text) == ("75%", "Fuel: 0.75")
    assert not any(span.changed for span in row.expected.spans + row.actual.spans)


def test_what_a_matcher_accepts_is_never_called_wrong():
    step, _ = marked(containing("75%", returns="1"), "Fuel: 75%\n", "2")
    assert [mismatch.channel for mismatch in step.mismatches] == ["value"]


@pytest.mark.parametrize(
    ("body", "exits", "verdict", "told"),
    [
        ("sys.exit(2)", 2, "passed", ""),
        ("sys.exit()", 0, "passed", ""),
        ("sys.exit('Usage')", "nonzero", "passed", ""),
        ("os._exit(2)", 2, "passed", ""),
        ("sys.exit(1)", 2, "failed", "should exit with status 2, but it exits with status 1."),
        ("os._exit(1)", 2, "failed", "should exit with status 2, but it exits with status 1."),
        ("sys.exit(0)", "nonzero", "failed", "should exit with any status but 0"),
        ("pass", 0, "failed", "it does not exit"),
        ("print('x'); sys.exit(2)", 2, "failed", "More is printed"),
        ("1 / 0", 1, "crashed", "ZeroDivisionError at line 3"),
        ("os.abort()", "nonzero", "crashed", "Python itself stopped"),
    ],
)
def test_exits(runner, body, exits, verdict, told):
    assignment = tiny.assignment(tiny.case(tiny.step("solve()", exits=exits)))
    submission = tiny.submission(f"import os, sys\ndef solve():\n    {body}\n")
    result = grade_one(assignment, submission, runner)
    assert (result.cases[0].verdict, result.score) == (verdict, int(verdict == "passed"))
    problems = diagnose_case(assignment, submission, result.cases[0])
    assert told in " ".join(text for problem in problems for text in (problem.title, *problem.hints))


def test_credit_of_any_origin_adds_up_in_its_criterion():
    credits = [Credit("a", 1, 3, "cases"), Credit("a", 1, 1, "rule"), Credit("b", Fraction(3, 2), 2, "tutor")]
    rubric = {"a": Fraction(6), "b": Fraction(2), "unchecked": Fraction(1)}
    assert add_up(rubric, credits) == {"a": 3, "b": Fraction(3, 2), "unchecked": 0}


def test_steps_that_are_never_reached_still_count_as_possible(runner):
    case = tiny.case("0", "1 / 0", "0")
    result = grade_one(tiny.assignment(case), tiny.submission(""), runner)
    assert result.credits == result.cases[0].credits == (Credit("only", 1, 3, "cases"),)
