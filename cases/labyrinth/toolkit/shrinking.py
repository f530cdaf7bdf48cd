"""Simpler inputs with the same kind of answer: a labyrinth stays one, and a refused file keeps its error."""

from collections.abc import Iterator
from itertools import chain

from grader.toolkit import Assignment, Case, reference_module

from .cases import case_for, error_in, input_of, plain_text, rows_of
from .plan import DOWN, Plan, Point

SMALL = 64  # squares; up to here, it is affordable to try changes one wall at a time


def shrink(assignment: Assignment, case: Case) -> Iterator[Case]:
    found = input_of(assignment, case)
    if found is None:
        return
    name, text = found
    if name in assignment.files:
        name = "small.txt"  # a student's own code may read the example, so it stays as it is
    error, limit, seen = error_in(assignment, text), complexity(text), set()
    for candidate in candidates(assignment, text, error):
        if (
            candidate not in seen
            and complexity(candidate) < limit
            and error_in(assignment, candidate) == error
        ):
            seen.add(candidate)
            yield case_for(assignment, case.id, name, candidate, case.hidden)


def complexity(text: str) -> tuple[int, int, int]:
    """What every candidate lowers, so that shrinking ends: characters, then layout, then walls."""
    rows = rows_of(text)
    layout = len(text) - sum(map(len, rows)) - len(rows)
    return sum(map(len, rows)), abs(layout), sum(map(text.count, "1233"))


def candidates(assignment: Assignment, text: str, error: str | None) -> Iterator[str]:
    rows = rows_of(text)
    if error or text != plain_text(rows):
        # If the plain text does not fail, the layout is the cause, and edits must keep it.
        return chain([plain_text(rows)], edits(text))
    areas = reference_module(assignment).Features(rows).areas
    return (plain_text(plan.rows()) for plan in smaller_plans(Plan.read(rows), areas))


def smaller_plans(plan: Plan, areas: list[set[Point]]) -> Iterator[Plan]:
    for height, width in ((1, 1), (2, 2)):
        yield from corners(plan, min(height, plan.height), min(width, plan.width))
    yield from corners(plan, (plan.height + 1) // 2, (plan.width + 1) // 2)
    # What happens in an area depends on nothing outside it, so its bounding box often keeps a mistake.
    yield from sorted((bounding_box(plan, area) for area in areas if len(area) > 2), key=order)[:12]
    cuts = list(bands_removed(plan))
    yield from cuts
    yield plan.with_walls(())
    walls = sorted(plan.walls)
    for start, stop in spans(
        len(walls), smallest=1 if plan.height * plan.width <= SMALL else len(walls) // 8
    ):
        yield plan.with_walls(walls[:start] + walls[stop:])


def order(plan: Plan) -> tuple[int, list[str]]:
    return plan.height * plan.width, plan.rows()


def corners(plan: Plan, height: int, width: int) -> Iterator[Plan]:
    for top in (0, plan.height - height):
        for left in (0, plan.width - width):
            yield plan.window(top, left, height, width)


def bounding_box(plan: Plan, squares: set[Point]) -> Plan:
    ys, xs = zip(*squares, strict=True)
    return plan.window(min(ys), min(xs), max(ys) - min(ys) + 1, max(xs) - min(xs) + 1)


def bands_removed(plan: Plan) -> Iterator[Plan]:
    """Without some rows or columns of squares, largest share first."""
    turned = plan.transposed()
    bands = [(side, *span) for side in (plan, turned) for span in spans(side.height) if side.height > 1]
    for side, start, stop in sorted(bands, key=lambda band: (band[1] - band[2]) / band[0].height):
        for kept in (start, stop):
            cut = without_rows(side, start, stop, kept)
            yield cut if side is plan else cut.transposed()


def without_rows(plan: Plan, start: int, stop: int, kept: int) -> Plan:
    """Two grid lines fall together where the rows were. The walls along the one at `kept` stay."""
    return Plan(plan.height - (stop - start), plan.width).with_walls(
        (y if y <= start else y - (stop - start), x, way)
        for y, x, way in plan.walls
        if (not start <= y < stop if way == DOWN else not start <= y <= stop or y == kept)
    )


def spans(length: int, smallest: int = 1) -> Iterator[tuple[int, int]]:
    """Halves, then quarters, and so on."""
    size = max(length // 2, 1)
    while size >= max(smallest, 1):
        yield from ((start, min(start + size, length)) for start in range(0, length, size))
        size //= 2


def edits(text: str) -> Iterator[str]:
    """Cuts and changes that leave the rest of the text as it was typed."""
    lines = text.splitlines(keepends=True)
    yield "".join("0" if char in "123" else char for char in text)
    width = max(map(len, rows_of(text)), default=0)
    cuts = [(span, len(lines), True) for span in spans(len(lines))] + [
        (span, width, False) for span in spans(width)
    ]
    for (start, stop), _, across in sorted(cuts, key=lambda cut: (cut[0][0] - cut[0][1]) / cut[1]):
        if across:
            yield "".join(lines[:start] + lines[stop:])
        else:
            yield "".join(without_columns(line, start, stop) for line in lines)
    for start, stop in spans(len(text), smallest=len(text) // 64):
        before, part, after = text[:start], text[start:stop], text[stop:]
        yield before + part.replace(" ", "") + after
        yield before + part.translate(str.maketrans("123", "000")) + after
        yield before + after


def without_columns(line: str, start: int, stop: int) -> str:
    columns = [index for index, char in enumerate(line) if char not in " \r\n"][start:stop]
    return line[: columns[0]] + line[columns[-1] + 1 :] if columns else line
