"""A scene as inline SVG and as text. Each mark has a shape of its own, the same in both."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from grader.toolkit import Assignment, Case, Focus, Picture

from .mazes import Maze, Position
from .rulings import script_of
from .scene import Scene, scene_at

MAX_TEXT_ROWS, MAX_TEXT_COLUMNS = 15, 31
# Each stands out on a light page, on a dark one, and on the walls of both.
BLUE, AMBER, RED = "#2f81f7", "#d98200", "#d92d20"


def draw(assignment: Assignment, case: Case, focus: Focus) -> Picture | None:
    maze = Maze.parse(case.given.get("s", ""))
    if not maze.is_perfect:
        return None
    scene = scene_at(maze, script_of(assignment, case), focus)
    caption = re.sub(r"\w+", lambda word: assignment.words.get(word[0], word[0]), " ".join(scene.legend))
    small = maze.height <= MAX_TEXT_ROWS and maze.width <= MAX_TEXT_COLUMNS
    return Picture(_svg(scene, caption), caption, _text(scene) if small else "")


def _svg(scene: Scene, caption: str) -> str:
    """A cell is ten units wide, and (row, column) has its middle at ten times that."""
    maze = scene.maze
    width, height = 10 * maze.width + 14, 10 * maze.height + 14
    zoom = max(1.2, min(3, 340 / max(width, height)))
    route = "M" + " ".join(f"{10 * column} {10 * row}" for row, column in scene.route) if scene.route else ""
    layers = [
        _path("".join(_runs(str(maze), "#+")), 'fill="currentColor" fill-opacity=".42"'),
        _path(
            "".join(_runs(str(maze.with_open(scene.filled)), " +")), 'fill="currentColor" fill-opacity=".1"'
        ),
        _path(_stamps(scene.filled, "m-1.5 0h3m-1.5-1.5v3"), 'stroke="currentColor" stroke-width=".5"'),
        _path(route, f'stroke="{BLUE}" stroke-width="2.4" stroke-dasharray="0 5"'),
        _path(_stamps(scene.ringed, "m0-3.6a3.6 3.6 0 1 0 .01 0z"), f'stroke="{AMBER}" stroke-width="1.8"'),
        _path(_stamps(scene.crossed, "h0"), f'stroke="{RED}" stroke-width="8.6"'),  # a round cap is a disc
        _path(_stamps(scene.crossed, "m-2-2l4 4m0-4l-4 4"), 'stroke="#fff" stroke-width="1.2"'),
    ]
    return (
        f'<svg viewBox="-18 -18 {width} {height}" width="{width * zoom:.0f}" height="{height * zoom:.0f}" '
        f'role="img" aria-label="{escape(f"A maze of {caption}")}" fill="none" stroke-linecap="round">'
        f"{''.join(layers)}{_numbers(maze, zoom)}</svg>"
    )


def _path(outline: str, paint: str) -> str:
    return f'<path d="{outline}" {paint}/>' if outline else ""


def _stamps(cells: Iterable[Position], shape: str) -> str:
    return "".join(f"M{10 * column} {10 * row}{shape}" for row, column in sorted(cells))


def _runs(rows: str, pattern: str) -> Iterator[str]:
    """A rectangle for each match in a row, which is much shorter than one for each cell."""
    for row, text in enumerate(rows.split("\n")):
        for run in re.finditer(pattern, text):
            yield f"M{10 * run.start() - 5} {10 * row - 5}h{10 * len(run[0])}v10h-{10 * len(run[0])}z"


def _numbers(maze: Maze, zoom: float) -> str:
    every = 1 if zoom > 1.8 else 5
    above = (f'<text x="{10 * column}" y="-8">{column}</text>' for column in range(0, maze.width, every))
    beside = (f'<text x="-12" y="{10 * row + 2}">{row}</text>' for row in range(0, maze.height, every))
    font = f'font-family="sans-serif" font-size="{11 / zoom:.1f}" text-anchor="middle"'
    return f'<g fill="currentColor" {font}>{"".join([*above, *beside])}</g>'


def _text(scene: Scene) -> str:
    maze = scene.maze
    layers = ((".", scene.route), ("+", scene.filled), ("O", scene.ringed), ("X", scene.crossed))
    marks = {cell: mark for mark, cells in layers for cell in cells}
    lines = ["   " + "".join(str(column % 10) for column in range(maze.width))]
    for row in range(maze.height):
        cells = (marks.get((row, column), maze[row, column]) for column in range(maze.width))
        lines.append(f"{row:2} {''.join(cells)}".rstrip())
    return "\n".join(lines)
