"""Random perfect mazes, and a random case on one."""

from dataclasses import replace
from random import Random

from grader.toolkit import Assignment, Case

from .mazes import Maze, Position, neighbours
from .rulings import BUILD, ROWS, Line, complete

MAX_SIDE = 17


def generate(assignment: Assignment, random: Random) -> Case:
    maze = random_maze(random, random.randint(3, MAX_SIDE), random.randint(3, MAX_SIDE))
    [criterion] = random.choices(
        list(assignment.rubric), [float(mark) for mark in assignment.rubric.values()]
    )
    script = [(BUILD, ()), *_questions(random, maze, criterion)]
    case = complete(assignment, f"random-{random.getrandbits(32):08x}", {"s": str(maze)}, script)
    return replace(case, about=f"A random maze of {maze.height} rows and {maze.width} columns.")


def random_maze(random: Random, height: int, width: int) -> Maze:
    """Corridors between thin walls if both sides are odd; else walls of any thickness."""
    closed = Maze(height, width, frozenset())
    border = [cell for cell in closed.cells() if not closed.off_border(cell)]
    while True:
        maze = closed.with_open(_dig(random, closed)).entered_near(random.sample(border, 2))
        if maze:
            return maze


def _dig(random: Random, closed: Maze) -> set[Position]:
    """Grow a tree. Digging on from its newest cell gives long corridors, and from any cell many forks."""
    stride = 2 if closed.height % 2 and closed.width % 2 else 1
    winding = random.random()
    cells, growing = {(1, 1)}, [(1, 1)]
    while growing:
        index = -1 if random.random() < winding else random.randrange(len(growing))
        row, column = growing[index]
        moves = [
            (step, (row + stride * (step[0] - row), column + stride * (step[1] - column)))
            for step in neighbours((row, column))
            if step not in cells and len(cells.intersection(neighbours(step))) == 1
        ]
        if moves := [(step, end) for step, end in moves if closed.off_border(end)]:
            step, end = random.choice(moves)
            cells |= {step, end}
            growing.append(end)
        else:
            growing.pop(index)
    return cells


def _questions(random: Random, maze: Maze, criterion: str) -> list[Line]:
    marks = (criterion,)
    anywhere = random.sample(list(maze.cells()), 6)
    inner = [cell for cell in maze.cells() if maze.off_border(cell)]
    flip = f"maze.setCell({anywhere[0]}, {'#' if anywhere[0] in maze.open else ' '!r})"
    match criterion:
        case "data":
            return [("maze.data", marks)]
        case "text":
            return [("maze.__str__()", marks), (f"maze.__str__()\n{flip}\nmaze.__str__()", marks)]
        case "cells":
            return [(f"[maze.getCell(t) for t in {anywhere}]", marks), (flip, ()), (ROWS, marks)]
        case "walls":
            return [(f"maze.numberWalls({cell})", marks) for cell in random.sample(inner, min(8, len(inner)))]
        case "dead-ends" if maze.dead_ends:
            fill = f"maze.setCell({maze.dead_ends[0]}, '#')"
            twice = f"before = maze.firstThreeWalls()\n{fill}\n[before, maze.firstThreeWalls()]"
            return [("maze.firstThreeWalls()", marks), (twice, marks)]
        case "dead-ends":
            return [("maze.firstThreeWalls()", marks)]
        case _:
            return [("maze.findRoute()", ()), (ROWS, marks)]
