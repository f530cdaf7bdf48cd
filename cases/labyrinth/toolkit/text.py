"""A scene in ASCII, with the same marks as in SVG."""

from .plan import RIGHT, Plan, far_end
from .scene import Scene, Spot, middle

MOST_ROWS, MOST_COLUMNS = 10, 16  # of squares, to fit a terminal


def text_of(scene: Scene) -> str:
    plan = scene.plan
    if plan.height > MOST_ROWS or plan.width > MOST_COLUMNS:
        return ""
    numbers = {spot: str(number) for number, spots in enumerate(scene.counted, 1) for spot in spots}
    return lay_out(
        wall_marks(plan)
        | dict.fromkeys(scene.inaccessible, "///")
        | dict.fromkeys(scene.cul_de_sacs, "x")
        | dict.fromkeys(scene.paths, ".")
        | dict.fromkeys(scene.intersections, "[ ]")
        | numbers
    )


def wall_marks(plan: Plan) -> dict[Spot, str]:
    sides = {middle(wall): "---" if wall[2] == RIGHT else "|" for wall in plan.walls}
    ends = {(2 * y, 2 * x): "+" for wall in plan.walls for y, x in (wall[:2], far_end(wall))}
    return sides | ends | {(2 * y, 2 * x): "o" for y, x in plan.pillars()}


def lay_out(marks: dict[Spot, str]) -> str:
    """Each mark is centred on its spot, and later ones cover earlier ones."""
    height, width = (max(spot[axis] for spot in marks) for axis in (0, 1))
    canvas = [[" "] * (2 * width + 3) for _ in range(height + 1)]
    for (y, x), mark in marks.items():
        start = 2 * x + 1 - len(mark) // 2
        canvas[y][start : start + len(mark)] = mark
    return "\n".join("".join(line).rstrip() for line in canvas)
