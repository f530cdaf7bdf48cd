"""Random perfect mazes, and a random case on one."""

from dataclasses import replace
from random import Random

from grader.toolkit import Assignment, Case

from .mazes import Maze, Position, neighbours
from .rulings import BUILD, ROWS, SOLVE, Line, asks, complete

MAX_SIDE = 17
FULL_SIZE = (25, 41)  # that of the largest case


def generate(assignment: Assignment, random: Random) -> Case:
    """Always well formed, since the task says nothing of other input."""
    maze = random_maze(random, *_random_size(random))
    [criterion] = random.choices(
        list(assignment.rubric), [float(mark) for mark in assignment.rubric.values()]
    )
    given = {"s": str(maze)}
    script: list[Line] = [(BUILD, ())]
    if random.random() < 0.25:
        given["s2"] = str(random_maze(random, random.randint(3, 7), random.randint(3, 7)))
        script.append(("other = PerfectMaze(s2)", ()))
    script += [(code, (criterion,) if asks(code) else ()) for code in _questions(random, maze, criterion)]
    case = complete(assignment, f"random-{random.getrandbits(32):08x}", given, script)
    return replace(case, about=f"A random maze of {maze.height} rows and {maze.width} columns.")


def _random_size(random: Random) -> list[int]:
    """Mostly small. Some are of the full size, and some have a single row or column inside the border."""
    kind = random.random()
    if kind < 0.12:
        return random.sample(FULL_SIZE, 2)
    if kind < 0.25:
        return random.sample((3, random.randint(3, MAX_SIDE)), 2)
    return [random.randint(3, MAX_SIDE), random.randint(3, MAX_SIDE)]


def random_maze(random: Random, height: int, width: int) -> Maze:
    """Corridors between thin walls if both sides are odd; else walls of any thickness."""
    closed = Maze(height, width, frozenset())
    border = [cell for cell in closed.cells() if not closed.off_border(cell)]
    while True:
        row = random.randrange(1, height - 1)
        facing = [(row, 0), (row, width - 1)]
        places = facing if random.random() < 0.25 else random.sample(border, 2)
        if maze := closed.with_open(_dig(random, closed)).entered_near(places):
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


def _questions(random: Random, maze: Maze, criterion: str) -> list[str]:
    """The code of each step. Many ask again after a change, which shows an answer that was kept."""
    anywhere = random.sample(list(maze.cells()), 6)
    inner = [cell for cell in maze.cells() if maze.off_border(cell)]
    match criterion:
        case "data":
            return ["maze.data"]
        case "text":
            return ["maze.__str__()", f"maze.__str__()\n{_flip(maze, anywhere[0])}\nmaze.__str__()"]
        case "cells":
            cell, other, third = anywhere[:3]
            unchanged = f"maze.setCell({other}, {maze[other]!r})"
            again = _around(f"maze.getCell({cell})", _flip(maze, cell))
            return [f"[maze.getCell(t) for t in {anywhere}]", again, unchanged, _flip(maze, third), ROWS]
        case "walls":
            cell, *others = random.sample(inner, min(8, len(inner)))
            again = _around(f"maze.numberWalls({cell})", _flip(maze, random.choice(neighbours(cell))))
            return [*(f"maze.numberWalls({each})" for each in others), again]
        case "dead-ends":
            # Fill the first dead end, wall it in, or open a wall that may lie before it.
            first = maze.dead_ends[:1]
            beside = [cell for end in first for cell in maze.ways_out(end)]
            walls = [cell for cell in inner if cell not in maze.open and len(maze.ways_out(cell)) == 1]
            changed = random.choice([*first, *beside, *walls[:1]] or inner)
            return ["maze.firstThreeWalls()", _around("maze.firstThreeWalls()", _flip(maze, changed))]
        case _:
            return random.choice(_ways_to_solve(maze))


def _ways_to_solve(maze: Maze) -> list[list[str]]:
    """At once, after a change, and both before and after one."""
    ways = [[SOLVE, ROWS]] * 2
    if maze.dead_ends:
        route = set(maze.route())
        branch = min(cell for cell in maze.open - route if route.intersection(neighbours(cell)))
        ways.append(["\n".join([_flip(maze, maze.dead_ends[0]), SOLVE, ROWS])])
        ways.append(["\n".join([SOLVE, f"maze.setCell({branch}, ' ')", SOLVE, ROWS])])
    return ways


def _flip(maze: Maze, cell: Position) -> str:
    return f"maze.setCell({cell}, {'#' if cell in maze.open else ' '!r})"


def _around(question: str, change: str) -> str:
    return f"before = {question}\n{change}\n[before, {question}]"
