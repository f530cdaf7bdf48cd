"""Problems are priced in the whole mark, and their costs add up to what was lost."""

from fractions import Fraction

import pytest
import tiny

from grader.feedback.diagnosis import report_on
from grader.feedback.problems import diagnose
from grader.reports.pages.student import student_page
from grader.runner.run_and_mark import grade_one

RUBRIC = {"size": 6, "half": 6}
RIGHT = "def solve(n):\n    print(f'The size is {n}.')\n    print(f'Half of it is {n // 2}.')\n"


def case(n, marks=("size", "half"), **fields):
    prints = f"The size is {n}.\nHalf of it is {n // 2}.\n"
    return tiny.case(tiny.step(f"solve({n})", marks, bool(marks), prints=prints), name=f"n{n}", **fields)


CASES = (
    case(0, marks=()),
    case(2, why="Two is the size.", explains=("size",), hint="A RULE"),
    case(4),
    *(case(n, hidden=True, topic="an odd size") for n in (5, 7)),
    *(case(n, hidden=True, topic="a large size") for n in (100, 200)),
)


@pytest.fixture
def report(runner):
    def report(*changes, seconds=30, max_timeouts=None):
        assignment = tiny.assignment(*CASES, rubric=RUBRIC, limits={"seconds": seconds}, hidden_cases=4)
        result = grade_one(assignment, tiny.submission(tiny.edited(RIGHT, *changes)), runner, max_timeouts)
        report = report_on(assignment, result, runner.machine, "student")
        for problems in (report.problems, diagnose(assignment, result).problems):
            assert sum(problem.cost for problem in problems) == assignment.max_score - result.score
        return report

    return report


def priced(report):
    return [(problem.key, problem.cost) for problem in report.problems]


def test_hidden_cases_with_the_same_problem_add_to_its_cost_and_to_nothing_else(report):
    (problem,) = report("{n // 2}", "{n // 2 + 1}").problems
    assert (problem.key, problem.cost, problem.cases) == ("wrong-answer:half", 6, ("n0", "n2", "n4"))


def test_a_problem_seen_only_in_an_unscored_case_has_its_cost_in_the_hidden_ones(report):
    found = report("{n // 2}", "{n // 2 if n in (2, 4) else 9}")
    assert priced(found) == [("wrong-answer:half", 4)]
    assert "Costs 4 marks in half" in student_page(found)


def test_what_costs_nothing_is_left_out_beside_what_does(report):
    found = report("{n // 2}", "{n // 2 + (n == 4)}", "size is {n}", "size is {n or 1}")
    assert priced(found) == [("wrong-answer:half", 1)]


def test_hidden_timeouts_come_first_if_they_cost_most(report):
    changes = ("(n):\n", "(n):\n    while n > 6: pass\n", "{n // 2}", "{n // 2 + (n == 4)}")
    found = report(*changes, seconds=0.4, max_timeouts=1)
    assert priced(found) == [("hidden:timeout", 6), ("wrong-answer:half", 1)]
    assert [(topic.name, topic.cost) for topic in found.problems[0].topics] == [("an odd size", 2)]


def test_a_topic_bears_only_what_no_public_case_accounts_for(report):
    found = report("{n // 2}", "{n // 2 + 1}", "size is {n}", "size is {min(n, 150)}")
    assert priced(found) == [("wrong-answer:half", 6), ("hidden:failed", 1)]
    assert [(topic.name, topic.cost) for topic in found.problems[1].topics] == [("a large size", 1)]


def test_two_problems_that_lose_the_same_check_share_it(runner):
    assignment = tiny.assignment(tiny.case(tiny.step("solve()", returns="2")))
    result = grade_one(assignment, tiny.submission("def solve():\n    print('x')\n    return 3"), runner)
    assert [problem.cost for problem in diagnose(assignment, result).problems] == [Fraction(1, 2)] * 2


def test_right_numbers_in_wrong_words_are_one_problem(report):
    assert priced(report(" is ", " was ")) == [("wording", 12)]


@pytest.mark.parametrize(("old", "explained"), [("size is {n", True), ("{n // 2", False)])
def test_a_card_has_why_only_for_its_own_line_and_never_the_authors_hint(report, old, explained):
    page = student_page(report(old, f"{old} + (n == 2)"))
    cards, _, cases = page.partition('<section id="cases">')
    assert ("Two is the size." in cards) == explained
    assert "A RULE" not in cards and "A RULE" in cases
    assert page.count("Costs are rounded") == 1
