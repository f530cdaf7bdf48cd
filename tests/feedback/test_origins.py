"""Where a wrong value came from, which card comes first, and the steps of a short run."""

import re
from html import unescape
from pathlib import Path

import pytest
import tiny

import grader
from grader.pipeline.check import Check
from grader.pipeline.graded_cohort import GradedCohort
from grader.reports.pages.student import student_page

ROOT = Path(__file__).parents[2]
COUNTING = """\
def count_even(numbers):
    count = 0
    for number in numbers:
        if number % 2 == 1:
            count += 1
    return count

def solve(numbers):
    found = count_even(numbers)
    print("even:", found)
"""


def report(runner, source, *cases, assignment=None, repairs=False, entry="task.py"):
    assignment = assignment or tiny.assignment(*cases)
    return Check(assignment, tiny.submission(source, entry=entry), runner, None, repairs).run()


def origin(problem):
    return [each.text for each in problem.origin]


def test_a_count_is_followed_through_a_dataclass_that_words_it(runner):
    wording = "from dataclasses import dataclass\n@dataclass\nclass Tally:\n    n: int\n"
    wording += "    def __str__(self):\n        return 'one' if self.n == 1 else 'many'\n"
    source = COUNTING.replace('"even:", found', "Tally(found)") + wording
    (problem,) = report(runner, source, tiny.case(tiny.step("solve([1, 3, 4])", prints="one\n"))).problems
    assert "`count` became 2 at line 5, in `count_even`." in origin(problem)


def test_a_number_of_numpys_is_shown_as_a_number(runner):
    source = "import numpy\ndef solve(numbers):\n    total = numpy.sum(numbers)\n    print(total)\n"
    (problem,) = report(runner, source, tiny.case(tiny.step("solve([1, 3])", prints="3\n"))).problems
    assert "`total` became 4 at line 3, in `solve`." in origin(problem)


def test_a_printed_count_is_followed_to_the_function_that_computed_it(runner):
    (problem,) = report(
        runner, COUNTING, tiny.case(tiny.step("solve([1, 3, 4])", prints="even: 1\n"))
    ).problems
    assert "`count` became 2 at line 5, in `count_even`." in origin(problem)


def test_a_wrong_raise_shows_its_test_with_the_values(runner):
    source = "def solve(rows):\n    size = len(rows)\n    if size > 1:\n        raise ValueError('no')\n"
    (problem,) = report(runner, source, tiny.case(tiny.step("solve([1, 2])", returns="0"))).problems
    assert origin(problem)[:2] == [
        "The test at line 3, in `solve`, was true, with `size = 2`.",
        "`size` became 2 at line 2, in `solve`.",
    ]


def test_a_hidden_case_is_never_traced(runner):
    cases = tiny.case(tiny.step("solve([71, 73])", prints="even: 0\n"), hidden=True)
    checked = report(runner, COUNTING, cases)
    assert not any(each.origin for each in checked.problems)
    assert "71" not in re.sub("(?s)<(style|footer).*?</(style|footer)>", "", student_page(checked))


def test_only_a_short_run_can_be_stepped_through(runner):
    def page(numbers):
        case = tiny.case(tiny.step(f"solve({numbers})", prints="even: 0\n"))
        return unescape(student_page(report(runner, COUNTING, case)))

    short, long = page("[1]"), page("[1] * 5000")
    assert "Line 5 is about to run, in <code>count_even</code>" in short
    assert "<script" not in short
    assert "Step through" not in long
    assert len(long) < len(short)


def test_tracing_runs_none_of_the_students_own_methods(runner):
    source = """
        class Loud:
            def __repr__(self):
                print("called")
                return "loud"
        def solve():
            thing = Loud()
            n = 1
            print(n)
    """
    (problem,) = report(runner, source, tiny.case(tiny.step("solve()", prints="2\n"))).problems
    assert origin(problem) == ["`n` became 1 at line 8, in `solve`."]


@pytest.fixture
def maze(runner, libraries):
    right = (ROOT / "reference/perfect_maze.py").read_text().partition("class PerfectDoolhof")
    source = right[0] + right[2][right[2].index("def _neighbours") :]

    def problems(*changes):
        changed, assignment = tiny.edited(source, *changes), libraries["perfect-maze"].public()
        return report(runner, changed, assignment=assignment, repairs=True, entry="perfect_maze.py").problems

    return problems


def test_the_callee_comes_first_and_its_callers_lines_are_not_blamed(maze):
    walls = "return sum(self.getCell(neighbour) == WALL for neighbour in _neighbours(t))"
    early = "count = 0\n        for n in _neighbours(t):\n            count += self.getCell(n) == WALL\n"
    first, *others = maze(walls, f"{early}            return count")
    assert "walls" in first.criteria
    assert {each.function for each in first.annotations} == {"numberWalls"}
    assert not others


def test_without_an_edit_the_callees_card_says_what_depends_on_it(maze):
    first, *others = maze(
        "return sum(self.getCell(neighbour) == WALL for neighbour in _neighbours(t))", "return 7"
    )
    assert first.criteria == ("walls",)
    assert first.hints[0].startswith("Fix this first:")
    assert "`findRoute`" in first.hints[0]
    assert not any(each.annotations for each in others if "route" in each.criteria)


def test_an_attribute_that_the_constructor_does_not_keep_is_one_card(maze):
    size = "self.height = len(self.data)\n        self.width = len(self.data[0]) if self.data else 0"
    (problem,) = maze("self.data = [", "data = [", size, size.replace("self.data", "data"))
    assert problem.annotations[0].function == "__init__"


def test_the_dutch_cards_speak_of_the_dutch_methods(command, tmp_path):
    source = tiny.edited((ROOT / "reference/perfect_maze.py").read_text(), "== 3", "== 9 ** 9")
    (tmp_path / "perfect_doolhof.py").write_text(source)
    said = command("check", tmp_path, "--assignment", "perfect-doolhof", "--no-repairs").stdout
    assert "eersteDrieMuren-enige" in said
    assert "dead-end" not in said


def test_a_line_that_slipped_into_the_class_is_no_matter_of_spelling(runner):
    source = "class solve:\n    def __init__(self):\n        self.a = 1\n    self.b = 2\n"
    (problem,) = report(runner, source, tiny.case(tiny.step("solve().b", returns="2"))).problems
    assert "in none of its methods" in " ".join(problem.hints)
    assert "Spelling" not in " ".join(problem.hints)


def test_the_recursive_call_is_marked_however_deep_it_lies(runner):
    chain = "".join(f"def f{n}():\n    return f{n + 1}()\n" for n in range(12))
    last = "def f12():\n    leaf()\n    return f12()\ndef leaf():\n    pass\n"
    source = f"def solve():\n    return f0()\n{chain}{last}"
    (problem,) = report(runner, source, tiny.case(tiny.step("solve()", returns="2"))).problems
    assert source.split("\n")[problem.annotations[-1].line - 1] == "    return f12()"


def test_the_right_count_in_the_wrong_words_is_not_a_wrong_count(runner):
    step = tiny.step("solve()", prints="It has a unique inner point.\n")
    case = tiny.case(step, hint="Count each square.")
    (problem,) = report(runner, "def solve():\n    print('It has', 1, 'inner points.')\n", case).problems
    assert "Count each square." not in repr(problem.hints)
    assert not problem.origin


def test_the_untouched_starter_is_told_that_it_prints_nothing(runner, libraries):
    assignment = libraries["labyrinth"].public()
    problems = report(
        runner, assignment.starter.read_bytes(), assignment=assignment, entry="labyrinth.py"
    ).problems
    said = " ".join(hint for each in problems for hint in each.hints)
    assert "You have `raise" not in said
    assert "`return`" not in said


def test_demos_that_fail_on_import_are_one_mistake_of_the_cohort(tmp_path):
    right = "def solve(n):\n    return 2 * n\n"
    demos = {"a": "open('gone.txt')", "b": "input()", "c": "solve()"}
    work = tiny.write_cohort(tmp_path / "work", **{name: f"{right}{demo}\n" for name, demo in demos.items()})
    grader.grade(work, tiny.write_doubling(tmp_path / "library"), out=tmp_path / "out", repairs=False)
    assert len({row.mistakes for row in GradedCohort(tmp_path / "out").rows()}) == 1


@pytest.mark.parametrize("indents", [("\t", "    "), ("    ", "\t"), ("\t", " " * 8)])
def test_tabs_and_spaces_are_repaired_in_either_order(runner, indents):
    source = "def solve():\n{}a = 2\n{}return a\n".format(*indents).encode()
    checked = report(runner, source, tiny.case(tiny.step("solve()", returns="2")), repairs=True)
    assert checked.result.repair.score == 1
