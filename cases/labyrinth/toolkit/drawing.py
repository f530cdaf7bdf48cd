"""Choosing a case's picture, and putting it into words."""

from functools import lru_cache
from types import ModuleType

from grader.toolkit import Assignment, Case, Focus, Picture, reference_module

from .cases import INCORRECT, LINES, error_in, input_of, rows_of
from .faults import draw_incorrect, draw_overhang
from .scene import MOST_NUMBERS, Scene, build_scene
from .svg import svg_of
from .text import text_of

# One, several, and the rule that says what counts.
WORDS = {
    "gates": ("gate", "gates", "Each unit of the border with no wall is a gate."),
    "walls": ("set of walls", "sets of walls", "Walls that touch, if only at a point, are one set."),
    "inaccessible": (
        "inaccessible inner point",
        "inaccessible inner points",
        "Each square that no gate leads to counts.",
    ),
    "areas": ("accessible area", "accessible areas", "An area counts once, however many gates it has."),
    "cul-de-sacs": (
        "set of cul-de-sacs",
        "sets of cul-de-sacs",
        "Accessible squares with at most one way out are removed, until none is left; a gate is a way out.",
    ),
    "paths": (
        "entry-exit path",
        "entry-exit paths",
        "With the cul-de-sacs removed, every square of a path has exactly two ways out.",
    ),
}


def draw(assignment: Assignment, case: Case, focus: Focus) -> Picture | None:
    found = input_of(assignment, case)
    if found is None:
        return None
    criterion = focus.criterion or first_wrong_line(case, focus.printed)
    text = found[1]
    return picture_of(reference_module(assignment), text, error_in(assignment, text), criterion)


def first_wrong_line(case: Case, printed: str | None) -> str | None:
    """An unscored case names no criterion, but the output shows which it would be."""
    lines = zip(
        LINES, case.steps[0].answers[0].prints.splitlines(), (printed or "").splitlines(), strict=False
    )
    return next((criterion for criterion, expected, actual in lines if expected != actual), None)


@lru_cache(maxsize=512)  # a cohort fails the same cases over and over
def picture_of(reference: ModuleType, text: str, error: str | None, criterion: str | None) -> Picture | None:
    rows = rows_of(text)
    if error:
        return draw_incorrect(reference, rows) if error == INCORRECT else draw_overhang(rows)
    scene = build_scene(reference, rows, criterion)
    summary = headline(scene)
    return Picture(svg_of(scene, summary), f"{summary} {key(scene)}".strip(), text_of(scene))


def headline(scene: Scene) -> str:
    if scene.criterion is None:
        return f"A labyrinth of {scene.plan.height + 1} rows of {scene.plan.width + 1} digits."
    one, several, rule = WORDS[scene.criterion]
    count = len(scene.counted)
    if count <= 1:
        return f"The one {one} is numbered. {rule}" if count else f"There is no {one}. {rule}"
    how = "numbered" if count <= MOST_NUMBERS else "highlighted, with a running count in each row"
    return f"The {count} {several} are {how}. {rule}"


def key(scene: Scene) -> str:
    """What the marks mean, for those that this picture has."""
    marks = {
        "gaps in the border are gates": scene.gates and scene.criterion != "gates",
        "rings are pillars": scene.plan.pillars(),
        "hatched squares are inaccessible": scene.inaccessible and scene.criterion != "inaccessible",
        "crosses are cul-de-sacs": set(scene.cul_de_sacs).difference(scene.numbers()),
        "dots follow entry-exit paths": scene.paths,
        "boxes are intersections, with three or four ways out": scene.intersections,
    }
    meanings = "; ".join(meaning for meaning, present in marks.items() if present)
    return meanings and f"{meanings.capitalize()}."
