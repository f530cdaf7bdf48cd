from pathlib import Path
from random import Random

import pytest
from cases.perfect_maze import naive
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.assignment.toolkit import reference_module

EXAMPLE = Path(__file__).with_name("example")
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)
SHAPES = st.tuples(st.builds(Random, st.integers(0, 10**6)), st.integers(3, 14), st.integers(3, 14))


@pytest.fixture(scope="module")
def build(english):
    return reference_module(english).PerfectMaze


def solve(maze):
    maze.findRoute()
    return str(maze).partition("\n")[2]


def mirrored(text):
    return "\n".join(row[::-1] for row in text.split("\n"))


def rotated(text):
    return "\n".join(map("".join, zip(*reversed(text.split("\n")), strict=True)))


def test_the_published_example(build, capsys):
    s = (EXAMPLE / "perfect_maze.txt").read_text()
    d = build(s)
    assert str(d) == f"13 x 13 maze:\n{s}"
    assert d.firstThreeWalls() == (5, 5)
    assert d.getCell((5, 5)) == " "
    d.setCell((5, 5), "#")
    assert d.getCell((5, 5)) == "#"
    assert d.firstThreeWalls() == (6, 5)
    assert d.findRoute() is None
    print(d)
    assert capsys.readouterr().out == (EXAMPLE / "perfect_maze_solved.out").read_text()


def test_the_library_holds_the_published_example(english):
    case = english.cases[0]
    assert (case.hidden, any(step.marks for step in case.steps)) == (False, False)
    assert case.given["s"] == (EXAMPLE / "perfect_maze.txt").read_text()
    assert case.steps[-1].answers[0].prints == (EXAMPLE / "perfect_maze_solved.out").read_text()


@SEEDED
@given(SHAPES)
def test_it_agrees_with_a_naive_implementation(build, package, shape):
    text = str(package.generating.random_maze(*shape))
    maze = build(text)
    inner = [(r, c) for r in range(1, shape[1] - 1) for c in range(1, shape[2] - 1)]
    assert [maze.numberWalls(t) for t in inner] == [naive.walls(text, t) for t in inner]
    assert maze.firstThreeWalls() == naive.first_dead_end(text)
    assert solve(maze) == naive.solved(text)
    assert maze.firstThreeWalls() is None


@SEEDED
@given(SHAPES, st.sampled_from([mirrored, rotated]))
def test_the_route_turns_with_the_maze(build, package, shape, turn):
    text = str(package.generating.random_maze(*shape))
    assert solve(build(turn(text))) == turn(solve(build(text)))


def test_work_grows_with_the_number_of_cells(build):
    """A dead end of 5,000 cells, which would also exhaust the stack of a recursive solution."""

    class Counting(build):
        reads = 0

        def getCell(self, t):
            self.reads += 1
            return super().getCell(t)

    maze = Counting("\n".join(["# " + "#" * 5001, "#" + " " * 5001 + "#", "# " + "#" * 5001]))
    assert naive.spaces(solve(maze)) == {(0, 1), (1, 1), (2, 1)}
    assert maze.reads < 10 * 3 * 5003
