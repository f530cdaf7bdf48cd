"""Perfect maze: find the one route between two entryways by filling in every dead end."""

from collections.abc import Iterator

Position = tuple[int, int]  # (row, column), from (0, 0) at the top left

WALL = "#"
OPEN = " "


class PerfectMaze:
    """A maze whose open cells form a tree, with two entryways in its border."""

    noun = "maze"

    def __init__(self, s: str = "") -> None:
        # Neither split() nor strip(): a space at the end of a line is an entryway.
        self.data = [list(line) for line in s.splitlines()]
        self.height = len(self.data)
        self.width = len(self.data[0]) if self.data else 0

    def __str__(self) -> str:
        header = f"{self.height} x {self.width} {self.noun}:"
        return "\n".join([header, *("".join(row) for row in self.data)])

    def getCell(self, t: Position) -> str:
        row, column = t
        return self.data[row][column]

    def setCell(self, t: Position, c: str) -> None:
        row, column = t
        self.data[row][column] = c

    def numberWalls(self, t: Position) -> int:
        """How many of the four neighbours of a cell off the border are walls."""
        return sum(self.getCell(neighbour) == WALL for neighbour in _neighbours(t))

    def firstThreeWalls(self) -> Position | None:
        """The first dead end, row by row, if there is one."""
        return next(self._dead_ends(), None)

    def findRoute(self) -> None:
        """Fill dead ends until only the route is left.

        Calling firstThreeWalls() over and over would do, but it scans the maze once for each cell
        filled. Filling a cell can only make a dead end of a neighbour, so one scan is enough.
        """
        suspects = list(self._dead_ends())
        while suspects:
            cell = suspects.pop()
            if self._is_dead_end(cell):
                self.setCell(cell, WALL)
                suspects.extend(_neighbours(cell))

    def _dead_ends(self) -> Iterator[Position]:
        cells = ((row, column) for row in range(self.height) for column in range(self.width))
        return filter(self._is_dead_end, cells)

    def _is_dead_end(self, t: Position) -> bool:
        row, column = t
        off_border = 0 < row < self.height - 1 and 0 < column < self.width - 1
        return off_border and self.getCell(t) == OPEN and self.numberWalls(t) == 3


class PerfectDoolhof(PerfectMaze):
    """The Dutch edition: the same maze under other names."""

    noun = "doolhof"

    getCel = PerfectMaze.getCell
    setCel = PerfectMaze.setCell
    aantalMuren = PerfectMaze.numberWalls
    eersteDrieMuren = PerfectMaze.firstThreeWalls
    vindRoute = PerfectMaze.findRoute


def _neighbours(t: Position) -> list[Position]:
    row, column = t
    return [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
