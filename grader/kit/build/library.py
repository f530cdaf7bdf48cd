"""An assignment written out anew, so that nothing of its files comes along but the cases that it holds."""

import json
from dataclasses import asdict, replace
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from grader.errors import GraderError
from grader.kit.run.gallery import PICTURES, picture_key
from grader.kit.run.library import CHECKERS
from grader.library.checkers import checker_names
from grader.library.toolkit import Focus, Picture, Toolkit
from grader.library.writing import assignment_yaml, case_yaml
from grader.model.assignment import Assignment, Case


def library_files(assignment: Assignment) -> dict[str, bytes]:
    """What `grader.kit.run.library` reads back."""
    texts = {
        "assignment.yaml": _description(assignment),
        "toolkit/__init__.py": (files("grader.kit.run") / "gallery.py").read_text(encoding="utf-8"),
        f"toolkit/{PICTURES}": json.dumps(_gallery(assignment)),
    }
    # A translation's own file may have the name of a borrowed one.
    for number, (group, cases) in enumerate(groupby(assignment.cases, lambda case: case.group)):
        texts[f"cases/{number:04}/{group}.yaml"] = "cases:\n" + "".join(map(case_yaml, cases))
    return _checkers(assignment) | {name: text.encode() for name, text in texts.items()}


def _checkers(assignment: Assignment) -> dict[str, bytes]:
    """Only those of the cases that are carried."""
    names = {name for case in assignment.cases for name in checker_names(case)}
    return {f"{CHECKERS}/{name}": assignment.checkers[name].read_bytes() for name in sorted(names)}


def _description(assignment: Assignment) -> str:
    """The reference stays behind, and the gallery stands in for the toolkit."""
    carried = replace(assignment, reference=None, task=None, starter=None, toolkit=Path("toolkit"))
    return assignment_yaml(carried)


def _gallery(assignment: Assignment) -> dict[str, object]:
    """A picture for every place where a public case can go wrong. Many are alike, so each is kept once."""
    toolkit = Toolkit(assignment)
    numbers: dict[Picture, int] = {}
    index = {}
    for case in assignment.public().cases:
        for position, step in enumerate(case.steps):
            for criterion in dict.fromkeys((None, *step.marks)):
                focus = Focus(position, criterion, step.run)
                if picture := _drawn(toolkit, case, focus):
                    index[picture_key(case, focus)] = numbers.setdefault(picture, len(numbers))
    return {"index": index, "pictures": list(map(asdict, numbers))}


def _drawn(toolkit: Toolkit, case: Case, focus: Focus) -> Picture | None:
    try:
        return toolkit.draw(case, focus)
    except Exception as error:
        raise GraderError(f"The assignment's toolkit could not draw the case {case.id}: {error!r}") from None
