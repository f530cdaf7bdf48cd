"""Pictures of refused files, pointing at what is wrong with them."""

from collections.abc import Iterator
from html import escape
from types import ModuleType

from grader.toolkit import Picture

from . import svg, text
from .plan import RIGHT, Plan, Point
from .scene import middle

MOST_CHARACTERS = 50  # either way; a file far past the limits needs no picture


def draw_incorrect(reference: ModuleType, rows: list[str]) -> Picture | None:
    """The characters without their spaces, with a box round those at fault."""
    if not rows or max(len(rows), *map(len, rows)) > MOST_CHARACTERS:
        return None
    caption, places = next(faults(reference, rows))
    rows = ["".join(char if char.isprintable() else "?" for char in row) for row in rows]
    side = 2 * svg.HALF
    boxes = svg.squares((2 * y + 1, 2 * x + 1) for y, x in places)
    characters = "".join(
        f'<text x="{" ".join(str(x * side + svg.HALF) for x in range(len(row)))}" y="{y * side + 14}">'
        f"{escape(row)}</text>"
        for y, row in enumerate(rows)
    )
    layers = [
        svg.fill(boxes, svg.ALARM, 0.2),
        svg.stroke(boxes, 1.2, svg.ALARM),
        f'<g fill="currentColor" font-family="monospace" font-size="13">{characters}</g>',
    ]
    picture = svg.frame(len(rows) * side, max(map(len, rows)) * side, caption, layers)
    return Picture(picture, caption, bracketed(rows, places))


def faults(reference: ModuleType, rows: list[str]) -> Iterator[tuple[str, list[Point]]]:
    """Each rule that the rows break, in words, with the places that break it."""
    everywhere = [(y, x) for y, row in enumerate(rows) for x in range(len(row))]
    height, width = len(rows), len(rows[0])
    if strays := [(y, x) for y, x in everywhere if rows[y][x] not in reference.DIGITS]:
        y, x = strays[0]
        yield f"Row {y + 1} holds {rows[y][x]!r}, and only 0, 1, 2, 3 and spaces are allowed.", strays
    for index, row in enumerate(rows):
        if len(row) != width:
            places = [(index, x) for x in range(min(len(row), width), max(len(row), width))]
            yield f"The length of row {index + 1} is {len(row)}, but that of row 1 is {width}.", places
    if height < reference.MIN_SIZE:
        yield "There is only one row, and at least 2 are needed.", everywhere
    if width < reference.MIN_SIZE:
        yield "Each row has only one digit, and at least 2 are needed.", everywhere
    if extra := [(y, x) for y, x in everywhere if y >= reference.MAX_ROWS]:
        yield f"There are {height} rows, and at most {reference.MAX_ROWS} are allowed.", extra
    if extra := [(y, x) for y, x in everywhere if x >= reference.MAX_COLUMNS]:
        yield f"Each row has {width} digits, and at most {reference.MAX_COLUMNS} are allowed.", extra


def bracketed(rows: list[str], places: list[Point]) -> str:
    width = max(map(len, rows))
    if len(rows) > text.MOST_ROWS or width > text.MOST_COLUMNS:
        return ""
    return "\n".join(
        "".join(
            f"[{char}]" if (y, x) in places else f" {char} " for x, char in enumerate(row.ljust(width))
        ).rstrip()
        for y, row in enumerate(rows)
    )


def draw_overhang(rows: list[str]) -> Picture:
    """The walls, with an arrow on each that leaves the grid."""
    plan = Plan.read(rows)
    loose = sorted(wall for wall in plan.walls if not plan.fits(wall))
    y, x, way = loose[0]
    caption = (
        f"The {rows[y][x]} in row {y + 1}, column {x + 1} draws a wall "
        f"{'to the right' if way == RIGHT else 'downwards'}, out of the grid. "
        "An arrow marks every wall that does so."
    )
    tips = {wall: "l4 4-4 4" if wall[2] == RIGHT else "l4 4 4-4" for wall in loose}
    layers = [
        svg.stroke(svg.lines(plan.border()), 0.5, opacity=0.25),
        svg.rings((2 * y, 2 * x) for y, x in plan.pillars()),
        svg.stroke(svg.lines(plan.walls.difference(loose)), 2.2),
        svg.stroke(
            svg.lines(loose)
            + "".join(
                svg.stamps([middle(wall)], tip, *((-6, 4) if wall[2] == RIGHT else (4, -6)))
                for wall, tip in tips.items()
            ),
            2.6,
            svg.ALARM,
        ),
    ]
    picture = svg.frame(2 * svg.HALF * plan.height, 2 * svg.HALF * plan.width, caption, layers)
    arrows = {middle(wall): "-->" if wall[2] == RIGHT else "v" for wall in loose}
    ends = {(2 * y + 2 * (way != RIGHT), 2 * x + 2 * (way == RIGHT)): " " for y, x, way in loose}
    small = plan.height <= text.MOST_ROWS and plan.width <= text.MOST_COLUMNS
    return Picture(
        picture, caption, text.lay_out(text.wall_marks(plan) | arrows | ends).rstrip() if small else ""
    )
