"""One mistake in a bundled assignment is one problem, and a case's hint is told only where it fits."""

import pytest
import tiny

from grader.feedback import diagnose
from grader.feedback.explain import explain
from grader.feedback.search import Search
from grader.grading import grade_one
from grader.model.submission import Submission

GET = "row, column = t\n        return self.data"
SET = "row, column = t\n        self.data"
SWAP_GET = (GET, GET.replace("row, column", "column, row"))
SWAP_SET = (SET, SET.replace("row, column", "column, row"))
NO_SET = ("self.data[row][column] = c", "pass")
STRIPS = ("list(line)", "list(line.rstrip())")
SQUARE = ("len(self.data[0]) if self.data else 0", "self.height")
ONE_PASS = ("suspects.extend(_neighbours(cell))", "pass")
NO_LAST_ROW = ("next(self._dead_ends()", "next((t for t in self._dead_ends() if t[0] < self.height - 2)")
COUNTS_ITSELF = ("in _neighbours(t))", "in [t, *_neighbours(t)]) + 1")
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
        ("perfect-maze", STRIPS, "only on inputs with a line that ends in a space"),
        ("perfect-maze", SQUARE, "only on inputs whose height and width differ"),
        ("perfect-maze", COUNTS_ITSELF, "code that uses `numberWalls`"),
        ("perfect-maze", ("s.splitlines()", "s.split()"), "code that uses `data`"),
        ("perfect-maze", ("list(line)", "tuple(line)"), "A tuple where a list"),
        ("perfect-maze", ("def numberWalls", "def numberwalls"), "defines `numberwalls`"),
        ("perfect-maze", ("__str__", "_str_"), "defines `_str_`"),
        ("perfect-maze", (*OWN_CELLS, *SWAP_GET, *SWAP_SET), "Told to change `(a, b)`"),
        ("perfect-maze", (*OWN_CELLS, "return self.data[row][column]", "pass"), "`getCell` gives `None`"),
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
        ("labyrinth", (FORM, "0", WALLS, FORM, "Error(0)", f"Error({WALLS})"), "The other LabyrinthError"),
    ],
)
def test_one_mistake_is_one_problem(problems, name, changes, words):
    (told,) = problems(name, changes)
    assert words in told


def test_two_mistakes_stay_apart(problems):
    route, dead_ends = problems("perfect-maze", (*ONE_PASS, *NO_LAST_ROW))
    assert "If dead ends are left" in route
    assert "The last row and column" in dead_ends


@pytest.mark.parametrize(("changes", "kinds"), [(SWAP_SET, {"swapped"}), (NO_SET, {"wrong-answer"})])
def test_a_swapped_write_is_told_from_none(libraries, edited, changes, kinds):
    maze = libraries["perfect-maze"]
    cells = maze.with_cases(case for case in maze.cases if case.group.endswith("cells"))
    assert {each.kind for each in diagnose(cells, edited(cells, changes)).problems} == kinds


@pytest.mark.parametrize(
    ("name", "changes", "case"),
    [
        ("labyrinth", ("[self.gates,", "[dict(self.gates),"), "one-open-square"),
        ("labyrinth", ("self.gates, self.walls,", "self.gates, [0, *self.walls],"), None),
        ("labyrinth", ("ways = ways_out(grid)", "ways = [][0]"), None),
        ("labyrinth", ("raise LabyrinthError", "return ['00'] * 2  # "), None),
        ("labyrinth", ("_ in self.gates}", "(y, _) in self.gates if y >= 0}"), None),
        ("labyrinth", ("41, 31", "41, 32"), "too-many-digits"),
        ("perfect-maze", STRIPS, "data-side-entryways"),
        ("perfect-maze", SQUARE, None),
        ("perfect-maze", ONE_PASS, "route-long-dead-end"),
    ],
)
def test_a_cases_hint_is_told_only_where_it_fits(problems, name, changes, case):
    told = " ".join(problems(name, changes))
    assert f"Hint for case {case}:" in told if case else "Hint for case" not in told


def test_random_inputs_do_not_repeat_a_public_problem(libraries, edited, runner):
    maze = libraries["perfect-maze"]
    (found,) = explain(maze, edited(maze, STRIPS), runner, hidden=False)
    assert (found.origin, found.problem.key) == ("data-side-entryways", "wrong-answer:data")
    assert any("ends in a space" in hint for hint in found.problem.hints)


def test_no_random_input_is_run_where_public_cases_explain_every_criterion(tally, grade, runner, monkeypatch):
    result = grade('f"{stars} stars"', 'f"{stars + 1} stars"')
    assert not result.cases[-2].passed
    monkeypatch.delattr(Search, "find")
    assert [each.origin for each in explain(tally, result, runner)] == ["three"]


@pytest.mark.parametrize(
    ("head", "encoding", "shown"),
    [("# coding: latin-1\n", "latin-1", "é"), ("\n", "utf-8-sig", "é"), ("\n", "latin-1", "\\xe9")],
)
def test_source_is_shown_as_python_reads_it(tally, runner, head, encoding, shown):
    source = f"{head}1 / 0, 'é'\r".encode(encoding)
    result = grade_one(tally, Submission("s", {"tally.py": source}, "tally.py"), runner)
    (problem,) = diagnose(tally, result).problems
    assert (problem.trace[-1].line, problem.trace[-1].text) == (2, f"1 / 0, '{shown}'")
