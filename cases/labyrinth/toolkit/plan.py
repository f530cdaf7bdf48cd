"""A labyrinth as a size and a set of walls, which is easier to build and to cut than digits."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

Point = tuple[int, int]  # (row, column); a square goes by the grid point at its top left
Wall = tuple[int, int, int]  # the row and column of its first point, then RIGHT or DOWN
RIGHT, DOWN = 1, 2  # what each adds to its point's digit


@dataclass(frozen=True)
class Plan:
    height: int  # in squares, so one less than in digits
    width: int
    walls: frozenset[Wall] = frozenset()

    @classmethod
    def read(cls, rows: list[str]) -> "Plan":
        walls = (
            (y, x, way)
            for y, row in enumerate(rows)
            for x, digit in enumerate(row)
            for way in (RIGHT, DOWN)
            if int(digit) & way
        )
        return cls(len(rows) - 1, len(rows[0]) - 1, frozenset(walls))

    def rows(self) -> list[str]:
        digits = [[0] * (self.width + 1) for _ in range(self.height + 1)]
        for y, x, way in self.walls:
            digits[y][x] += way
        return ["".join(map(str, row)) for row in digits]

    def fits(self, wall: Wall) -> bool:
        y, x = far_end(wall)
        return min(wall[:2]) >= 0 and y <= self.height and x <= self.width

    def places(self) -> list[Wall]:
        """Everywhere that a wall can stand, in reading order."""
        return [(y, x, way) for y, x in self.points() for way in (RIGHT, DOWN) if self.fits((y, x, way))]

    def points(self) -> Iterator[Point]:
        return ((y, x) for y in range(self.height + 1) for x in range(self.width + 1))

    def border(self) -> list[Wall]:
        """The places on the border, clockwise from the top left."""
        across, down = range(self.width), range(self.height)
        return [
            *((0, x, RIGHT) for x in across),
            *((y, self.width, DOWN) for y in down),
            *((self.height, x, RIGHT) for x in reversed(across)),
            *((y, 0, DOWN) for y in reversed(down)),
        ]

    def pillars(self) -> list[Point]:
        touched = {end for wall in self.walls for end in (wall[:2], far_end(wall))}
        return [point for point in self.points() if point not in touched]

    def with_walls(self, walls: Iterable[Wall]) -> "Plan":
        """A plan of this size with those of `walls` that fit in it."""
        return Plan(self.height, self.width, frozenset(filter(self.fits, walls)))

    def window(self, top: int, left: int, height: int, width: int) -> "Plan":
        return Plan(height, width).with_walls((y - top, x - left, way) for y, x, way in self.walls)

    def transposed(self) -> "Plan":
        return Plan(
            self.width, self.height, frozenset((x, y, RIGHT + DOWN - way) for y, x, way in self.walls)
        )


def far_end(wall: Wall) -> Point:
    y, x, way = wall
    return (y, x + 1) if way == RIGHT else (y + 1, x)


def wall_between(one: Point, other: Point) -> Wall:
    """The place between two neighbouring squares."""
    y, x = max(one, other)
    return y, x, DOWN if one[0] == other[0] else RIGHT
