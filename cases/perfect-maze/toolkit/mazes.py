"""Mazes as sets of open cells."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

Position = tuple[int, int]


@dataclass(frozen=True)
class Maze:
    height: int
    width: int
    open: frozenset[Position]

    @classmethod
    def parse(cls, text: str) -> "Maze":
        rows = text.split("\n")
        cells = ((r, c) for r, row in enumerate(rows) for c, char in enumerate(row) if char == " ")
        return cls(len(rows), len(rows[0]), frozenset(cells))

    def __str__(self) -> str:
        rows = ("".join(self[r, c] for c in range(self.width)) for r in range(self.height))
        return "\n".join(rows)

    def __getitem__(self, cell: Position) -> str:
        return " " if cell in self.open else "#"

    def cells(self) -> Iterator[Position]:
        return product(range(self.height), range(self.width))

    def off_border(self, cell: Position) -> bool:
        return 0 < cell[0] < self.height - 1 and 0 < cell[1] < self.width - 1

    def with_open(self, cells: Iterable[Position]) -> "Maze":
        return replace(self, open=frozenset(cells))

    def ways_out(self, cell: Position) -> list[Position]:
        return [each for each in neighbours(cell) if each in self.open]

    @property
    def entryways(self) -> list[Position]:
        return sorted(cell for cell in self.open if not self.off_border(cell))

    @property
    def dead_ends(self) -> list[Position]:
        return sorted(cell for cell in self.open if self.off_border(cell) and len(self.ways_out(cell)) == 1)

    @property
    def is_perfect(self) -> bool:
        """Whether it has two entryways that lead inwards, and one way between any two open cells."""
        inwards = [[self.off_border(cell) for cell in self.ways_out(entry)] for entry in self.entryways]
        return inwards == [[True], [True]] and tree(self.entryways[0], self.open) == self.open

    def route(self) -> list[Position]:
        """The cells from one entryway of a perfect maze to the other, in order."""
        start, end = self.entryways
        came_from, queue = {end: end}, [end]
        for cell in queue:
            for step in self.ways_out(cell):
                if step not in came_from:
                    came_from[step] = cell
                    queue.append(step)
        route = [start]
        while route[-1] != end:
            route.append(came_from[route[-1]])
        return route

    def entered_near(self, places: Iterable[Position]) -> "Maze | None":
        """This closed maze with an entryway as near as can be to each place, if there is room for them."""
        doors = {door for cell in self.open for door in neighbours(cell) if not self.off_border(door)}
        cells = set(self.open)
        for row, column in places:
            if not doors:
                return None
            _, door = min((abs(r - row) + abs(c - column), (r, c)) for r, c in doors)
            cells.add(door)
            doors -= {door, *neighbours(door)}
        return self.with_open(cells)


def neighbours(cell: Position) -> list[Position]:
    row, column = cell
    return [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]


def tree(start: Position, allowed: Collection[Position]) -> set[Position]:
    """The allowed cells that `start` leads to, less each that would close a loop."""
    cells, queue = {start}, [start]
    for cell in queue:
        for step in neighbours(cell):
            if step in allowed and step not in cells and len(cells.intersection(neighbours(step))) == 1:
                cells.add(step)
                queue.append(step)
    return cells
