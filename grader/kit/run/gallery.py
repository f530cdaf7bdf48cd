"""The toolkit of a kit. An assignment's own works out answers in order to draw, so this one only looks up."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from grader.assignment.toolkit import Focus, Picture
from grader.model.assignment import Assignment, Case

PICTURES = "pictures.json"


def draw(assignment: Assignment, case: Case, focus: Focus) -> Picture | None:
    gallery = _gallery(assignment.folder / "toolkit" / PICTURES)
    number = gallery["index"].get(picture_key(case, focus))
    return None if number is None else Picture(**gallery["pictures"][number])


def picture_key(case: Case, focus: Focus) -> str:
    return f"{case.id} {focus.step} {focus.criterion or ''}"


@cache
def _gallery(path: Path) -> Any:
    return json.loads(path.read_bytes())
