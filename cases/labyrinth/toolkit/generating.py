"""Random inputs. All keep to what the task defines, so a correct solution passes every one."""

from collections.abc import Callable
from random import Random

from grader.toolkit import Assignment, Case

from .cases import case_for, plain_text
from .plan import Plan, Point, wall_between

MOST_ROWS, MOST_COLUMNS = 40, 30  # of squares
STRAYS = "456789abxOX-+.,#_/"


def generate(assignment: Assignment, random: Random) -> Case:
    rows = random.choice(STYLES)(random, *random_size(random)).rows()
    if random.random() < 0.25:
        for _ in range(random.choice((1, 1, 2))):
            rows = random.choice(FAULTS)(random, rows) if rows else rows
    text = untidy_text(random, rows) if random.random() < 0.25 else plain_text(rows)
    tag = f"{random.getrandbits(24):06x}"
    return case_for(assignment, f"random-{tag}", f"plan_{tag}.txt", text)


def random_size(random: Random) -> tuple[int, int]:
    """Mostly small, since small inputs are quick and show most mistakes; sometimes at the limits."""
    if random.random() < 0.06:
        return random.choice((1, 3, MOST_ROWS)), random.choice((1, 3, MOST_COLUMNS))
    most = random.choice((3, 5, 8, 14))
    return random.randint(1, most), random.randint(1, most)


def scattered(random: Random, height: int, width: int) -> Plan:
    """Walls by chance, with one density inside and another on the border."""
    plan = Plan(height, width)
    border = set(plan.border())
    inside, outside = random.uniform(0.25, 0.75), random.uniform(0.3, 0.95)
    return plan.with_walls(
        place for place in plan.places() if random.random() < (outside if place in border else inside)
    )


def corridors(random: Random, height: int, width: int) -> Plan:
    """Several winding mazes, each with a few gates and some with a loop: rich in paths and near misses."""
    plan = Plan(height, width)
    walls, border = set(plan.places()), set(plan.border())
    unused = {(y, x) for y in range(height) for x in range(width)}
    largest = max(4, height * width // random.randint(2, 8))
    while unused:
        squares = carve(random, unused, walls, random.randint(1, largest))
        sides = [
            (wall_between(square, beyond), beyond) for square in sorted(squares) for beyond in around(square)
        ]
        gates = [wall for wall, _ in sides if wall in border]
        shortcuts = [wall for wall, beyond in sides if beyond in squares and wall in walls]
        for places, counts in ((gates, (1, 2, 2, 2, 2, 3)), (shortcuts, (0, 0, 0, 1))):
            walls.difference_update(random.sample(places, min(len(places), random.choice(counts))))
    return plan.with_walls(walls)


def carve(random: Random, unused: set[Point], walls: set[tuple[int, int, int]], size: int) -> set[Point]:
    """Take up to `size` squares out of `unused`, and join them without a loop by knocking down walls."""
    trail = [random.choice(sorted(unused))]
    squares = set(trail)
    unused.remove(trail[0])
    while trail and len(squares) < size:
        if onward := [square for square in around(trail[-1]) if square in unused]:
            square = random.choice(onward)
            walls.remove(wall_between(trail[-1], square))
            unused.remove(square)
            squares.add(square)
            trail.append(square)
        else:
            trail.pop()
    return squares


def around(square: Point) -> list[Point]:
    y, x = square
    return [(y - 1, x), (y, x + 1), (y + 1, x), (y, x - 1)]


def untidy_text(random: Random, rows: list[str]) -> str:
    """The same rows with spaces, blank lines and either kind of line end."""
    lines = ["".join(" " * random.choice((0, 0, 1, 2)) + char for char in f"{row} ") for row in rows]
    for _ in range(random.randrange(3)):
        lines.insert(random.randint(0, len(lines)), " " * random.randrange(3))
    end = random.choice(("\n", "\n", "\r\n"))
    return end.join(lines) + random.choice((end, ""))


def with_character(rows: list[str], y: int, x: int, character: str) -> list[str]:
    return [*rows[:y], rows[y][:x] + character + rows[y][x + 1 :], *rows[y + 1 :]]


def stray_character(random: Random, rows: list[str]) -> list[str]:
    y = random.randrange(len(rows))
    return with_character(rows, y, random.randint(0, len(rows[y])), random.choice(STRAYS))


def ragged_row(random: Random, rows: list[str]) -> list[str]:
    return with_character(rows, random.randrange(len(rows)), 0, random.choice(("", "00")))


def wrong_size(random: Random, rows: list[str]) -> list[str]:
    too_tall = [rows[-1]] * (MOST_ROWS + 2 - len(rows)) + rows
    too_wide = [row.rjust(MOST_COLUMNS + 2, "0") for row in rows]
    return random.choice(([], rows[-1:], [row[-1:] for row in rows], too_tall, too_wide))


def wall_off_the_right(random: Random, rows: list[str]) -> list[str]:
    y = random.randrange(len(rows))
    return with_character(rows, y, max(len(rows[y]) - 1, 0), random.choice("13"))


def wall_off_the_bottom(random: Random, rows: list[str]) -> list[str]:
    return with_character(rows, len(rows) - 1, random.randrange(len(rows[-1]) or 1), random.choice("23"))


STYLES: tuple[Callable[[Random, int, int], Plan], ...] = (scattered, corridors)
FAULTS = (stray_character, ragged_row, wrong_size, wall_off_the_right, wall_off_the_bottom)
