"""Random inputs. All keep to what the task defines, so a correct solution passes every one."""

from random import Random

from grader.toolkit import Assignment, Case

from .cases import case_for, plain_text
from .plan import RIGHT, Plan, Point, wall_between
from .spoiling import spoil

MOST_ROWS, MOST_COLUMNS = 40, 30  # of squares
MALFORMED, FULL_SIZE = 0.5, 0.12  # shares of all inputs


def generate(assignment: Assignment, random: Random) -> Case:
    kind = random.random()
    if kind < FULL_SIZE:
        style = random.choice((scattered, corridors, one_room, one_room, regular, regular, one_maze))
        rows = style(random, MOST_ROWS, MOST_COLUMNS).rows()
    else:
        rows = random.choice((scattered, corridors))(random, *random_size(random)).rows()
    if kind > 1 - MALFORMED:
        rows = spoil(random, rows)
    text = untidy_text(random, rows) if random.random() < 0.3 else plain_text(rows)
    tag = f"{random.getrandbits(24):06x}"
    return case_for(assignment, f"random-{tag}", f"plan_{tag}.txt", text)


def random_size(random: Random) -> tuple[int, int]:
    """Mostly small, since small inputs are quick and show most mistakes; sometimes at one limit."""
    if random.random() < 0.2:
        short = random.randint(1, 3)
        return random.choice(((MOST_ROWS, short), (short, MOST_COLUMNS)))
    most = random.choice((3, 5, 8, 14))
    return random.randint(1, most), random.randint(1, most)


def one_room(random: Random, height: int, width: int) -> Plan:
    """The most that a search can have to visit, and the most ways to do so."""
    plan = Plan(height, width)
    return with_gates(random, plan.with_walls(plan.border()))


def regular(random: Random, height: int, width: int) -> Plan:
    """Every wall, short dashes, straight corridors or one zigzag: the highest counts and the longest ways."""
    plan = Plan(height, width)
    across = [(y, x, way) for y, x, way in plan.places() if way == RIGHT]
    dashes = [(y, x, way) for y, x, way in across if x % 2]
    zigzag = [(y, x, way) for y, x, way in across if x != (0 if y % 2 else width - 1)]
    inside = random.choice((plan.places(), dashes, across, zigzag))
    if random.random() < 0.5:
        return plan.with_walls(set(inside).difference(plan.border()))
    return with_gates(random, plan.with_walls([*inside, *plan.border()]))


def one_maze(random: Random, height: int, width: int) -> Plan:
    plan = Plan(height, width)
    walls = set(plan.places())
    carve(random, {(y, x) for y in range(height) for x in range(width)}, walls, height * width)
    return with_gates(random, plan.with_walls(walls))


def with_gates(random: Random, plan: Plan) -> Plan:
    """None, one or two."""
    return plan.with_walls(plan.walls.difference(random.sample(plan.border(), random.randrange(3))))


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
    gaps = random.choice(((0, 0, 1, 2), (0, 0, 1, 2), (1,), (4, 7)))
    lines = ["".join(" " * random.choice(gaps) + char for char in f"{row} ") for row in rows]
    for _ in range(random.randrange(3)):
        lines.insert(random.randint(0, len(lines)), " " * random.randrange(3))
    end = random.choice(("\n", "\n", "\r\n"))
    return end.join(lines) + random.choice((end, ""))
