"""Simpler cases like a given one: fewer questions, fewer rows and columns, fewer open cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.toolkit import Assignment, Case

from .mazes import Maze, Position, tree
from .rulings import POSITION, WRITE, Line, asks, complete, positions, script_of

WINDOWS = ((1, 1), (1, 3), (3, 1), (3, 3), (5, 5))  # rows and columns off the border


@dataclass(frozen=True)
class Cut:
    """The rows and columns that stay. The border always does."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]

    def move(self, cell: Position) -> Position:
        return _new_index(self.rows, cell[0]), _new_index(self.columns, cell[1])

    def apply(self, maze: Maze) -> Maze | None:
        """What stays, made into a perfect maze: its largest part, with no loop and two entryways."""
        closed = Maze(len(self.rows), len(self.columns), frozenset())
        left = {(r, c) for r, c in closed.cells() if (self.rows[r], self.columns[c]) in maze.open}
        left, parts = set(filter(closed.off_border, left)), []
        while left:
            parts.append(tree(min(left), left))
            left -= parts[-1]
        largest = max(parts, key=len) if parts else set()
        return closed.with_open(largest).entered_near(map(self.move, maze.entryways))


def shrink(assignment: Assignment, case: Case) -> Iterator[Case]:
    if "s" not in case.given:
        return
    seen = set()
    for given, script in _simpler(dict(case.given), script_of(assignment, case)):
        key = (*given.values(), *script)
        if key not in seen:
            seen.add(key)
            try:
                simpler = complete(assignment, case.id, given, script)
            except Exception:  # undefined by the task, or an author's own code that needs the larger maze
                continue
            yield replace(simpler, hidden=case.hidden)


def _simpler(given: dict[str, str], script: list[Line]) -> Iterator[tuple[dict[str, str], list[Line]]]:
    for shorter in _single_questions(script):
        yield given, shorter
    mazes = {name: maze for name, text in given.items() if (maze := Maze.parse(text)).is_perfect}
    asked = [cell for code, _ in script for cell in positions(code)]
    for name, maze in mazes.items():
        for cut in _cuts(maze, asked if name == "s" else []):
            if smaller := cut.apply(maze):
                yield given | {name: str(smaller)}, _moved(script, cut) if name == "s" else script
    for name, maze in mazes.items():
        for cell in maze.dead_ends:
            yield given | {name: str(maze.with_open(maze.open - {cell}))}, script


def _single_questions(script: list[Line]) -> Iterator[list[Line]]:
    """Each question alone, after the steps that lead up to it."""
    for index, line in enumerate(script):
        shorter = [*(earlier for earlier in script[:index] if not asks(earlier[0])), line]
        if asks(line[0]) and len(shorter) < len(script):
            yield shorter


def _moved(script: list[Line], cut: Cut) -> list[Line]:
    def moved(code: str) -> str:
        code = POSITION.sub(lambda at: str(cut.move(*positions(at[0]))), code)
        write = "maze.data[{}][{}] = {!r}"
        return WRITE.sub(lambda at: write.format(*cut.move((int(at[1]), int(at[2]))), at[3]), code)

    return [(moved(code), marks) for code, marks in script]


def _cuts(maze: Maze, asked: list[Position]) -> Iterator[Cut]:
    """Small windows on the likely places of a mistake, then ever narrower bands taken out."""
    places = [*asked[:1], *maze.dead_ends[:1], *maze.entryways[:1]]
    for height, width in WINDOWS:
        for row, column in places:
            cut = Cut(_window(maze.height, row, height), _window(maze.width, column, width))
            if (len(cut.rows), len(cut.columns)) != (maze.height, maze.width):
                yield cut
    rows, columns = tuple(range(maze.height)), tuple(range(maze.width))
    for band in (32, 16, 8, 4, 2, 1):  # even bands keep thin walls in step
        yield from (Cut(kept, columns) for kept in _without_band(rows, band))
        yield from (Cut(rows, kept) for kept in _without_band(columns, band))


def _window(length: int, middle: int, size: int) -> tuple[int, ...]:
    start = max(1, min(middle - size // 2, length - 1 - size))
    return (0, *range(start, min(start + size, length - 1)), length - 1)


def _without_band(lines: tuple[int, ...], band: int) -> Iterator[tuple[int, ...]]:
    last = len(lines) - 1 - band
    for start in (*range(1, last, band), last) if last > 1 else ():
        yield lines[:start] + lines[start + band :]


def _new_index(kept: Sequence[int], line: int) -> int:
    """Where a row or column goes. One that was cut goes to the nearest, and never to the border."""
    if line in kept:
        return kept.index(line)
    return min(range(1, len(kept) - 1), key=lambda index: abs(kept[index] - line))
