"""A scene as SVG.

Each kind of mark is one <path>, which keeps a full-size picture small. Ink is `currentColor` and fills are
translucent, so a picture suits a light, dark or printed page with no style sheet of its own.
"""

from collections.abc import Iterable, Iterator
from html import escape

from .plan import DOWN, RIGHT, Wall
from .scene import Scene, Spot

HALF = 10  # units to half a square
MARGIN = 22  # room for the numbers of gates
COLOURS = ("#3b82f6", "#e8890c", "#16a36a", "#c45ad6", "#e5484d", "#0ea5b7")
BADGE, ALARM = "#1d5fc4", "#e5484d"


def svg_of(scene: Scene, label: str) -> str:
    height, width = 2 * HALF * scene.plan.height, 2 * HALF * scene.plan.width
    floor = fill(f"M0 0h{width}v{height}H0z", "currentColor", 0.05)  # shows where the open border runs
    layers = [floor, *highlights(scene), *marks(scene), *walls(scene), *numbers(scene)]
    return frame(height, width, label, layers)


def frame(height: int, width: int, label: str, layers: Iterable[str]) -> str:
    """Small pictures are drawn larger."""
    height, width = height + 2 * MARGIN, width + 2 * MARGIN
    zoom = max(1, min(2.2, 440 / max(height, width)))
    return (
        f'<svg role="img" aria-label="{escape(label)}" viewBox="{-MARGIN} {-MARGIN} {width} {height}" '
        f'width="{width * zoom:.0f}" height="{height * zoom:.0f}" fill="none" stroke-linecap="round" '
        f'stroke-linejoin="round" font-family="sans-serif" text-anchor="middle">{"".join(layers)}</svg>'
    )


def stroke(path: str, width: float, colour: str = "currentColor", opacity: float = 1) -> str:
    return path and f'<path d="{path}" stroke="{colour}" stroke-width="{width}" opacity="{opacity}"/>'


def fill(path: str, colour: str, opacity: float) -> str:
    return path and f'<path d="{path}" fill="{colour}" opacity="{opacity}"/>'


def stamps(spots: Iterable[Spot], shape: str, left: int = 0, up: int = 0) -> str:
    """The same relative path at each spot, starting a little to the left and above."""
    return "".join(f"M{x * HALF - left} {y * HALF - up}{shape}" for y, x in spots)


def runs(pairs: Iterable[tuple[int, int]], step: int) -> Iterator[tuple[int, int, int]]:
    """(line, start, length) for each unbroken run among (line, position) pairs."""
    present = set(pairs)
    for line, start in sorted(present):
        if (line, start - step) not in present:
            end = start
            while (line, end) in present:
                end += step
            yield line, start, end - start


def squares(spots: Iterable[Spot]) -> str:
    return "".join(
        f"M{(x - 1) * HALF} {(y - 1) * HALF}h{length * HALF}v{2 * HALF}h{-length * HALF}z"
        for y, x, length in runs(spots, 2)
    )


def hatching(spots: Iterable[Spot]) -> str:
    diagonals = runs(((y + x, x) for y, x in spots), 2)
    return "".join(
        f"M{(x - 1) * HALF} {(line - x + 1) * HALF}l{length * HALF}{-length * HALF}"
        for line, x, length in diagonals
    )


def lines(segments: Iterable[Wall]) -> str:
    segments, side = list(segments), 2 * HALF
    across = runs(((y, x) for y, x, way in segments if way == RIGHT), 1)
    down = runs(((x, y) for y, x, way in segments if way == DOWN), 1)
    return "".join(f"M{x * side} {y * side}h{length * side}" for y, x, length in across) + "".join(
        f"M{x * side} {y * side}v{length * side}" for x, y, length in down
    )


def rings(spots: Iterable[Spot]) -> str:
    return stroke(stamps(spots, "a2 2 0 1 0 .1 0", up=2), 1.1)


def by_colour(scene: Scene) -> Iterator[tuple[str, list[Spot]]]:
    """Things numbered one after another differ in colour, unless each is a single spot."""
    colours = COLOURS[:1] if scene.criterion == "inaccessible" else COLOURS
    for index, colour in enumerate(colours):
        yield colour, [spot for spots in scene.counted[index :: len(colours)] for spot in spots]


def highlights(scene: Scene) -> Iterator[str]:
    if scene.criterion == "gates":
        yield stroke("".join(arrow_through(gate, scene) for gate in scene.gates), 1.3, COLOURS[0])
    elif scene.criterion != "walls":
        yield from (fill(squares(spots), colour, 0.33) for colour, spots in by_colour(scene))


def arrow_through(gate: Spot, scene: Scene) -> str:
    """It points inwards, across the border. Anything drawn along the border would look like a wall."""
    y, x = gate
    if y == 0:
        return stamps([gate], "v8m-3-3 3 3 3-3", up=3)
    if y == 2 * scene.plan.height:
        return stamps([gate], "v-8m-3 3 3-3 3 3", up=-3)
    if x == 0:
        return stamps([gate], "h8m-3-3 3 3-3 3", left=3)
    return stamps([gate], "h-8m3-3-3 3 3 3", left=-3)


def marks(scene: Scene) -> Iterator[str]:
    """Each feature has a shape of its own. Those that are not in focus are faint."""
    numbered = scene.numbers()

    def strength(criterion: str) -> float:
        return 0.8 if scene.criterion in (None, criterion) else 0.35

    def unnumbered(spots: list[Spot]) -> list[Spot]:
        return [spot for spot in spots if spot not in numbered]

    if scene.criterion != "inaccessible":
        yield fill(squares(scene.inaccessible), "currentColor", 0.1)
    yield stroke(hatching(unnumbered(scene.inaccessible)), 0.7, opacity=0.35)
    crosses = stamps(unnumbered(scene.cul_de_sacs), "l6 6m0-6-6 6", 3, 3)
    yield stroke(crosses, 1.2, opacity=strength("cul-de-sacs"))
    yield stroke(stamps(scene.paths, "h0"), 3.4, opacity=strength("paths"))
    yield stroke(stamps(scene.intersections, "h8v8h-8z", 4, 4), 1.2, ALARM)
    yield rings((2 * y, 2 * x) for y, x in scene.plan.pillars())


def walls(scene: Scene) -> Iterator[str]:
    if scene.criterion != "walls":
        yield stroke(lines(scene.plan.walls), 2.2)
        return
    for colour, spots in by_colour(scene):
        points = set(spots)
        yield stroke(
            lines(wall for wall in scene.plan.walls if (2 * wall[0], 2 * wall[1]) in points), 3.2, colour
        )


def numbers(scene: Scene) -> Iterator[str]:
    placed = scene.numbers()
    if scene.criterion == "gates":
        placed = {outside(spot, scene): number for spot, number in placed.items()}
    badged = scene.criterion not in ("gates", "inaccessible")
    if badged:
        yield stroke(stamps(placed, "h0"), 13 if len(placed) < 100 else 16, BADGE)
    texts = "".join(f'<text x="{x * HALF}" y="{y * HALF + 3}">{n}</text>' for (y, x), n in placed.items())
    yield (
        texts
        and f'<g fill="{"#fff" if badged else "currentColor"}" font-size="8.5" font-weight="600">{texts}</g>'
    )


def outside(gate: Spot, scene: Scene) -> Spot:
    y, x = gate
    if y == 0:
        return y - 1, x
    if y == 2 * scene.plan.height:
        return y + 1, x
    if x == 0:
        return y, x - 1
    return y, x + 1
