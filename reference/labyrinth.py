"""Labyrinth: read a grid of digits and report six of its features.

The grid gives two graphs. In one, grid points are joined by walls; in the other, squares are joined where
no wall parts them. Every feature is then a matter of connected groups, found in linear time.
"""

from collections.abc import Iterable, Sized

__all__ = ["Labyrinth", "LabyrinthError"]

Grid = list[str]  # rows of digits
Point = tuple[int, int]  # (row, column); a square goes by the grid point at its top left
Graph = dict[Point, list[Point]]

MIN_SIZE, MAX_ROWS, MAX_COLUMNS = 2, 41, 31
DIGITS = frozenset("0123")
RIGHT, DOWN = "13", "23"  # the digits that draw a wall that way

# For each line of the report, the wording for none, for one and for more.
PHRASES = (
    ("no gate", "a single gate", "{} gates"),
    ("no wall", "walls that are all connected", "{} sets of walls that are all connected"),
    ("no inaccessible inner point", "a unique inaccessible inner point", "{} inaccessible inner points"),
    ("no accessible area", "a unique accessible area", "{} accessible areas"),
    (
        "no accessible cul-de-sac",
        "accessible cul-de-sacs that are all connected",
        "{} sets of accessible cul-de-sacs that are all connected",
    ),
    (
        "no entry-exit path with no intersection not to cul-de-sacs",
        "a unique entry-exit path with no intersection not to cul-de-sacs",
        "{} entry-exit paths with no intersections not to cul-de-sacs",
    ),
)


class LabyrinthError(Exception):
    """The file does not hold a labyrinth."""


class Labyrinth:
    def __init__(self, filename: str) -> None:
        with open(filename, encoding="utf-8", errors="replace") as file:
            self.grid = read_grid(file)

    def display_features(self) -> None:
        print(Features(self.grid).report())


class Features:
    """What there is to count in a grid. Each of the six is kept as a collection, to be counted by len()."""

    def __init__(self, grid: Grid) -> None:
        ways = ways_out(grid)
        wall_ends = wall_graph(grid)
        self.gates = [(square, beyond) for square in ways for beyond in ways[square] if beyond not in ways]
        self.walls = groups(wall_ends, wall_ends)

        at_a_gate = {square for square, _ in self.gates}
        self.areas = [group for group in groups(ways, ways) if group & at_a_gate]
        accessible = {square for area in self.areas for square in area}
        self.inaccessible = ways.keys() - accessible

        remaining = without_dead_ends(accessible, ways)
        self.cul_de_sacs = groups(accessible.difference(remaining), ways)
        self.paths = [
            group for group in groups(remaining, ways) if all(remaining[square] == 2 for square in group)
        ]

    def in_order(self) -> list[Sized]:
        return [self.gates, self.walls, self.inaccessible, self.areas, self.cul_de_sacs, self.paths]

    def report(self) -> str:
        return "\n".join(map(sentence, PHRASES, map(len, self.in_order())))


def sentence(phrases: tuple[str, str, str], count: int) -> str:
    return f"The labyrinth has {phrases[min(count, 2)].format(count)}."


def read_grid(lines: Iterable[str]) -> Grid:
    """The rows without their spaces. The whole file must be well formed before its walls are looked at."""
    rows = (line.removesuffix("\n").replace(" ", "") for line in lines)
    grid = [row for row in rows if row]
    if not is_well_formed(grid):
        raise LabyrinthError("Incorrect input.")
    if any(row[-1] in RIGHT for row in grid) or any(digit in DOWN for digit in grid[-1]):
        raise LabyrinthError("Input does not represent a labyrinth.")
    return grid


def is_well_formed(grid: Grid) -> bool:
    return (
        MIN_SIZE <= len(grid) <= MAX_ROWS
        and MIN_SIZE <= len(grid[0]) <= MAX_COLUMNS
        and all(len(row) == len(grid[0]) and DIGITS.issuperset(row) for row in grid)
    )


def wall_graph(grid: Grid) -> Graph:
    """For each grid point that is no pillar, the points at the other ends of its walls."""
    graph: Graph = {}
    for y, row in enumerate(grid):
        for x, digit in enumerate(row):
            for draws, end in ((RIGHT, (y, x + 1)), (DOWN, (y + 1, x))):
                if digit in draws:
                    graph.setdefault((y, x), []).append(end)
                    graph.setdefault(end, []).append((y, x))
    return graph


def ways_out(grid: Grid) -> Graph:
    """For each square, where one step can lead. A step to a place that is no square goes through a gate."""
    graph: Graph = {}
    for y in range(len(grid) - 1):
        for x in range(len(grid[0]) - 1):
            sides = (
                ((y - 1, x), grid[y][x] in RIGHT),
                ((y + 1, x), grid[y + 1][x] in RIGHT),
                ((y, x - 1), grid[y][x] in DOWN),
                ((y, x + 1), grid[y][x + 1] in DOWN),
            )
            graph[y, x] = [beyond for beyond, walled in sides if not walled]
    return graph


def groups(points: Iterable[Point], graph: Graph) -> list[set[Point]]:
    """The connected groups among `points`. A stack stands in for recursion, which would go too deep."""
    unseen = set(points)
    found = []
    while unseen:
        stack = [unseen.pop()]
        group = set(stack)
        while stack:
            for neighbour in graph[stack.pop()]:
                if neighbour in unseen:
                    unseen.remove(neighbour)
                    group.add(neighbour)
                    stack.append(neighbour)
        found.append(group)
    return found


def without_dead_ends(squares: Iterable[Point], ways: Graph) -> dict[Point, int]:
    """The squares that are left when dead ends are filled in, each with how many ways out it still has.

    All are accessible, so none has fewer than one: the way towards a gate is the last to go.
    """
    remaining = {square: len(ways[square]) for square in squares}
    dead_ends = [square for square, count in remaining.items() if count == 1]
    while dead_ends:
        square = dead_ends.pop()
        del remaining[square]
        # Only a neighbour can become a dead end now, so the grid is never scanned again.
        for neighbour in ways[square]:
            if neighbour in remaining:
                remaining[neighbour] -= 1
                if remaining[neighbour] == 1:
                    dead_ends.append(neighbour)
    return remaining
