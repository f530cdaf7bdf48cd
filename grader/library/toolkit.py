"""An assignment's own code: pictures, random cases and smaller cases.

`toolkit:` in assignment.yaml names a Python package that defines any of `draw`, `generate` and `shrink`,
with the signatures of the methods below. It is trusted, and runs in the grader's own process.
"""

import hashlib
import importlib.util
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from types import ModuleType

from grader.errors import GraderError
from grader.model.assignment import Assignment, Case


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


class Toolkit:
    """The toolkit of an assignment, with an empty answer for whatever it does not define."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._module = assignment.toolkit and import_file(assignment.toolkit / "__init__.py")

    def can(self, function: str) -> bool:
        return hasattr(self._module, function)

    def draw(self, case: Case, focus: Focus) -> Picture | None:
        """`draw(assignment, case, focus)`: the case's input, or None if it cannot be drawn."""
        draw = getattr(self._module, "draw", None)
        return draw(self._assignment, case, focus) if draw else None

    def generate(self, random: Random) -> Case | None:
        """`generate(assignment, random)`: a new case, complete with its right answers and marks."""
        generate = getattr(self._module, "generate", None)
        return generate(self._assignment, random) if generate else None

    def shrink(self, case: Case) -> Iterator[Case]:
        """`shrink(assignment, case)`: complete cases like this one but strictly simpler, boldest first."""
        shrink = getattr(self._module, "shrink", None)
        return iter(shrink(self._assignment, case) if shrink else ())


def reference_module(assignment: Assignment) -> ModuleType:
    """The model answer, for a toolkit to work out right answers with."""
    if assignment.reference is None:
        raise GraderError(f"{assignment.name} has no reference.")
    return import_file(assignment.reference)


@cache
def import_file(path: Path) -> ModuleType:
    """Import under a name of its own, since every assignment's package may be called `toolkit`."""
    name = "_grader_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None or not path.is_file():
        raise GraderError(f"{path} is not a Python file.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except ImportError as error:
        if (error.name or "").partition(".")[0] != "grader":
            raise
        raise GraderError(
            f"{path} cannot be imported: {error.msg}. An assignment's code takes all that it needs from "
            "`grader.toolkit`, as in `from grader.toolkit import Case, Step`."
        ) from None
    return module
