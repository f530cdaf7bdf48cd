"""What a picture shows: the maze as it stands at one step, and where the student's result parts from it."""

import ast
import re
from dataclasses import dataclass, replace

from grader.toolkit import Focus

from .mazes import Maze, Position
from .rulings import EDIT, SOLVE, WRITE, Line, asks, positions


@dataclass(frozen=True)
class Scene:
    maze: Maze  # with the script's edits, but its dead ends still open
    route: list[Position]
    legend: tuple[str, ...]  # sentences
    filled: frozenset[Position] = frozenset()  # by findRoute, and not set since
    ringed: frozenset[Position] = frozenset()
    crossed: frozenset[Position] = frozenset()

    def ring(self, cells: list[Position], meaning: str) -> "Scene":
        inside = frozenset(cells).intersection(self.maze.cells())
        return replace(self, ringed=inside, legend=(*self.legend, f"O marks {meaning}.")) if inside else self

    def cross(self, cells: list[Position], meaning: str) -> "Scene":
        inside = frozenset(cells).intersection(self.maze.cells())
        return replace(self, crossed=inside, legend=(*self.legend, f"X marks {meaning}.")) if inside else self


def scene_at(maze: Maze, script: list[Line], focus: Focus) -> Scene:
    codes = [code for code, _ in script[: focus.step + 1]]
    scene, code = _replay(maze, "\n".join(codes)), codes[-1]
    asked = positions(code.splitlines()[-1])
    if not asks(code):
        return scene.ring(asked, "the cell that is set")
    if "firstThreeWalls" in code:
        return _with_dead_end(scene, focus)
    if "numberWalls" in code:
        return scene.ring(
            asked, f"{asked[0]}, the cell asked about" if len(asked) == 1 else "the cells asked about"
        )
    right = scene.maze.with_open(scene.maze.open - scene.filled)
    theirs = _value(focus.returned, room=10 * maze.height * maze.width)
    if asked:
        return _with_characters(scene, right, asked, theirs)
    edited = [(int(row), int(column)) for row, column, _ in EDIT.findall("\n".join(codes))]
    wrong = _differences(right, _rows(theirs or focus.printed))
    scene = scene.ring([cell for cell in edited if cell not in wrong], "what setCell changed")
    return scene.cross(
        wrong,
        "the one cell where your maze differs"
        if len(wrong) == 1
        else f"the {len(wrong)} cells where your maze differs",
    )


def _replay(maze: Maze, code: str) -> Scene:
    now, filled = maze, frozenset[Position]()
    for line in code.splitlines():
        for row, column, character in EDIT.findall(line) + WRITE.findall(line):
            cell = {(int(row), int(column))}
            now, filled = (
                now.with_open(now.open | cell if character == " " else now.open - cell),
                filled - cell,
            )
        if SOLVE in line and now.is_perfect:
            solved = now.with_open(now.route())
            now, filled = solved, filled | (now.open - solved.open)
    legend = [f"{maze.height} rows and {maze.width} columns, counted from 0."]
    route = (now if now.is_perfect else maze).route()
    if not now.open.issuperset(route):
        route = []
    if route:
        legend.append("Dots follow the route.")
    if filled:
        legend.append("+ marks what findRoute must fill.")
    return Scene(now.with_open(now.open | filled), route, tuple(legend), filled)


def _with_dead_end(scene: Scene, focus: Focus) -> Scene:
    first = [] if scene.filled else scene.maze.dead_ends[:1]
    if first:
        scene = scene.ring(first, f"{first[0]}, the first dead end")
    else:
        scene = replace(scene, legend=(*scene.legend, "No dead end is left."))
    # The last position in what the student gave answers the last call.
    for text in (focus.returned, focus.printed):
        if found := re.search(r"(?<![\d-])(\d{1,4}), (\d{1,4})[)\]]+\s*$", (text or "")[-50:]):
            theirs = (int(found[1]), int(found[2]))
            return scene if theirs in first else scene.cross([theirs], f"{theirs}, your answer")
    return scene


def _with_characters(scene: Scene, right: Maze, asked: list[Position], theirs: object) -> Scene:
    answers = theirs if isinstance(theirs, list) else [theirs] if isinstance(theirs, str) else []
    answers = answers[-len(asked) :]  # any others are from before a change
    wrong = [cell for cell, answer in zip(asked, answers, strict=False) if answer != right[cell]]
    scene = scene.ring(
        [cell for cell in asked if cell not in wrong],
        "the other cells asked about" if wrong else "each cell asked about",
    )
    return scene.cross(wrong, "each cell for which getCell gave the wrong character")


def _value(text: str | None, room: int) -> object:
    """The student's value, if it is a literal of about the size of the maze."""
    try:
        return ast.literal_eval(text) if text and len(text) < room + 1000 else None
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return None


def _rows(value: object) -> list[str | list[object]]:
    if isinstance(value, str):
        # What follows the last header, since another maze's text may come first.
        return [row for row in re.split(r"(?m)^.*\w.*$", value)[-1].split("\n") if row]
    if isinstance(value, list) and len(value) == 2 and isinstance(value[1], list):
        value = value[1]  # what findRoute returned, and the rows; no maze has just two
    return [row for row in value if isinstance(row, str | list)] if isinstance(value, list) else []


def _differences(right: Maze, rows: list[str | list[object]]) -> list[Position]:
    """The cells that the rows get wrong or lack. None if they are no maze at all."""
    theirs = {
        (r, c): cell
        for r, row in enumerate(rows[: right.height])
        for c, cell in enumerate(row[: right.width])
    }
    return [cell for cell in right.cells() if theirs.get(cell) != right[cell]] if theirs else []
