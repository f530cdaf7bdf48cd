"""Mistakes in the bundled assignments, and in source files as students save them."""

import pytest
import tiny

from grader.feedback.problems import diagnose
from grader.feedback.smallest_inputs import explain
from grader.model.submission import Submission, source_text
from grader.runner.run_and_mark import grade_one

ONE_PASS = ("suspects.extend(_neighbours(cell))", "pass")
NO_LAST_ROW = ("next(self._dead_ends()", "next((t for t in self._dead_ends() if t[0] < self.height - 2)")
OWN_LOOKUP = ("self.getCell(neighbour)", "self.data[neighbour[0]][neighbour[1]]")
OWN_CELLS = (*OWN_LOOKUP, "self.getCell(t)", "self.data[row][column]")
OWN_CELLS += ("self.setCell(cell, WALL)", "self.data[cell[0]][cell[1]] = WALL")
FORM, WALLS = '"Incorrect input."', '"Input does not represent a labyrinth."'


@pytest.fixture
def edited(runner):
    """The result of the reference with each `old` replaced by the `new` after it."""

    def edited(library, changes):
        source = library.reference.read_text().partition("class PerfectDoolhof")
        text = source[0] + "".join(source[2].partition("def _neighbours")[1:])
        work = tiny.submission(tiny.edited(text, *changes), entry=library.reference.name)
        return grade_one(library, work, runner)

    return edited


@pytest.fixture
def problems(libraries, edited):
    def problems(name, changes):
        public = libraries[name].public()
        result = edited(public, changes)
        found = diagnose(public, result).problems
        assert sum(each.cost for each in found) == public.max_score - result.score
        return [" ".join((each.title, *each.hints)) for each in found]

    return problems


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("perfect-maze", ("list(line)", "tuple(line)"), "A tuple where a list"),
        ("perfect-maze", ("def numberWalls", "def numberwalls"), "has no numberWalls"),
        ("perfect-maze", ("__str__", "_str_"), "has no __str__"),
        (
            "perfect-maze",
            (*OWN_CELLS, "return self.data[row][column]", "print(self.data[row][column])"),
            "`getCell` prints its answer",
        ),
        ("labyrinth", ("= 2, 41", "= 3, 41"), "Valid input is refused"),
        (
            "labyrinth",
            ("[row for row in rows if row]", "list(iter(lambda: next(rows, ''), ''))"),
            "is refused",
        ),
        (
            "labyrinth",
            (FORM, "0", WALLS, FORM, "Error(0)", f"Error({WALLS})"),
            "the message of another error",
        ),
    ],
)
def test_a_problem_shows_the_mistake(problems, name, changes, words):
    assert any(words in told for told in problems(name, changes))


def test_two_mistakes_stay_apart(problems):
    route, dead_ends, *_ = problems("perfect-maze", (*ONE_PASS, *NO_LAST_ROW))
    assert (route, dead_ends) == ("Wrong answer for route", "Wrong answer for dead-ends")


def test_no_random_input_is_run_where_no_hidden_case_fails(tally, grade, runner):
    result = grade('f"{stars} stars"', 'f"{stars + 1} stars"', assignment=tally.public())
    findings = explain(tally, result, runner)
    assert ([each.origin for each in findings.explanations], findings.tried) == (["three"], None)


@pytest.mark.parametrize(
    ("head", "encoding", "shown"),
    [("# coding: latin-1\n", "latin-1", "é"), ("\n", "utf-8-sig", "é"), ("\n", "latin-1", "\\xe9")],
)
def test_source_is_shown_as_python_reads_it(tally, runner, head, encoding, shown):
    source = f"{head}1 / 0, 'é'\r".encode(encoding)
    result = grade_one(tally, Submission("s", {"tally.py": source}, "tally.py"), runner)
    (problem,) = diagnose(tally, result).problems
    assert (problem.annotations[-1].line, problem.annotations[-1].code) == (2, f"1 / 0, '{shown}'")


@pytest.mark.parametrize("codec", ["punycode", "idna", "hex", "nonsense"])
def test_a_codec_that_is_slow_or_not_for_text_is_not_run(codec):
    assert source_text(f"# coding: {codec}\r\nx = 1\r-aaa".encode()) == f"# coding: {codec}\nx = 1\n-aaa"
