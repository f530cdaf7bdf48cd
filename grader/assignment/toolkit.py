"""An assignment's own code: pictures, random cases and smaller cases.

`toolkit:` in assignment.yaml names a Python package that defines any of `draw`, `generate` and `shrink`,
with the signatures of the methods below. It is trusted. Only `draw` is given a student's data,
so only that runs in a process of its own, where it can be stopped.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from types import ModuleType

from grader.judge.author_code import Stopped, call, import_file
from grader.model.assignment import Assignment, Case
from grader.model.errors import GraderError

SECONDS_TO_DRAW = 10


@dataclass(frozen=True)
class Focus:
    """What a student got wrong in a case."""

    step: int = 0  # the index of the step
    criterion: str | None = None
    run: str | None = None  # the code that gave the two below
    printed: str | None = None  # the student's own, so untrusted
    returned: str | None = None


@dataclass(frozen=True)
class Picture:
    svg: str  # one <svg> element, safe to put in a page as it is
    caption: str  # plain text: what is highlighted, and what the marks mean
    text: str = ""  # the same for a terminal; empty if it would be too large


class DrawingFailed(Exception):
    """`cause` says what `draw` did. Only `detail` can quote the case or the student's data."""

    def __init__(self, cause: str, detail: str = "", was_stopped: bool = False) -> None:
        super().__init__(cause, detail, was_stopped)
        self.cause, self.detail, self.was_stopped = cause, detail, was_stopped


class Toolkit:
    """The toolkit of an assignment, with an empty answer for whatever it does not define."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment

    @property
    def _module(self) -> ModuleType | None:
        folder = self._assignment.toolkit
        return import_file(folder / "__init__.py") if folder else None

    def can(self, function: str) -> bool:
        return hasattr(self._module, function)

    def draw(self, case: Case, focus: Focus) -> Picture | None:
        """`draw(assignment, case, focus)`: the case's input, or None if it cannot be drawn."""
        if self._assignment.toolkit is None:
            return None
        try:
            drawn = call(_draw, self._assignment, case, focus, seconds=SECONDS_TO_DRAW)
        except Stopped as stop:
            raise DrawingFailed(str(stop), was_stopped=True) from None
        if isinstance(drawn, DrawingFailed | GraderError):
            raise drawn
        return drawn

    def generate(self, random: Random) -> Case | None:
        """`generate(assignment, random)`: a new case, complete with its right answers and marks."""
        generate = getattr(self._module, "generate", None)
        return generate(self._assignment, random) if generate else None

    def shrink(self, case: Case) -> Iterator[Case]:
        """`shrink(assignment, case)`: complete cases like this one but strictly simpler, boldest first."""
        shrink = getattr(self._module, "shrink", None)
        return iter(shrink(self._assignment, case) if shrink else ())


def _draw(assignment: Assignment, case: Case, focus: Focus) -> Picture | DrawingFailed | GraderError | None:
    """This runs in the other process."""
    try:
        draw = getattr(Toolkit(assignment)._module, "draw", None)
        picture = draw(assignment, case, focus) if draw else None
        return Picture(str(picture.svg), str(picture.caption), str(picture.text)) if picture else None
    except GraderError as error:  # a mistake in the assignment, which its author must hear of
        return error
    except BaseException as error:
        return DrawingFailed(f"raised {type(error).__name__}", str(error))


def reference_module(assignment: Assignment) -> ModuleType:
    """The model answer, for a toolkit to work out right answers with."""
    if assignment.reference is None:
        raise GraderError(f"{assignment.name} has no reference.")
    return import_file(assignment.reference)
