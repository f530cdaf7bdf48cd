"""What a picture of a labyrinth shows, whether it is then drawn in SVG or in text."""

from dataclasses import dataclass
from types import ModuleType

from .plan import RIGHT, Plan, Point, Wall, wall_between

Spot = tuple[int, int]  # in half squares: both even at a grid point, both odd at an inner point
MOST_NUMBERS = 300  # beyond this, numbers make a picture heavy and nobody counts them


@dataclass(frozen=True)
class Scene:
    plan: Plan
    criterion: str | None  # the feature to highlight
    counted: list[list[Spot]]  # the things that its line counts, in the order of their numbers
    gates: list[Spot]
    inaccessible: list[Spot]
    cul_de_sacs: list[Spot]
    paths: list[Spot]  # their inner points, and the gaps and gates between them
    intersections: list[Spot]  # only when paths are highlighted

    def numbers(self) -> dict[Spot, int]:
        """Where each number stands. Of a great many things, only the last in each row has one."""
        numbers = {spots[0]: number for number, spots in enumerate(self.counted, 1)}
        if len(numbers) > MOST_NUMBERS:
            return dict({spot[0]: (spot, number) for spot, number in numbers.items()}.values())
        return numbers


def build_scene(reference: ModuleType, rows: list[str], criterion: str | None) -> Scene:
    plan, features, ways = Plan.read(rows), reference.Features(rows), reference.ways_out(rows)
    remaining = reference.without_dead_ends(set().union(*features.areas), ways)
    gates = [middle(place) for place in plan.border() if place not in plan.walls]
    things: dict[str | None, list[list[Spot]]] = {
        "gates": [[gate] for gate in gates],
        "walls": sorted(sorted((2 * y, 2 * x) for y, x in points) for points in features.walls),
        "inaccessible": [[spot] for spot in centres(features.inaccessible)],
        "areas": sorted(map(centres, features.areas)),
        "cul-de-sacs": sorted(map(centres, features.cul_de_sacs)),
        "paths": sorted(map(centres, features.paths)),
    }
    on_paths = set().union(*features.paths)
    gaps = {
        middle(wall_between(square, beyond))
        for square in on_paths
        for beyond in ways[square]
        if beyond in on_paths or beyond not in ways
    }
    return Scene(
        plan,
        criterion if criterion in things else None,
        things.get(criterion, []),
        gates,
        centres(features.inaccessible),
        centres(set().union(*features.cul_de_sacs)),
        sorted([*centres(on_paths), *gaps]),
        centres({square for square, count in remaining.items() if count > 2 and criterion == "paths"}),
    )


def centres(squares: set[Point]) -> list[Spot]:
    return sorted((2 * y + 1, 2 * x + 1) for y, x in squares)


def middle(wall: Wall) -> Spot:
    y, x, way = wall
    return (2 * y, 2 * x + 1) if way == RIGHT else (2 * y + 1, 2 * x)
