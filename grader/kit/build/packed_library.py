"""An assignment written out anew, so that nothing of its files comes along but the cases that it holds."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any

from grader.assignment.toolkit import DrawingFailed, Focus, Picture, Toolkit
from grader.assignment.yaml_writer import assignment_yaml, case_yaml
from grader.judge.matchers.checker import checker_names
from grader.kit.run.contents import CHECKERS
from grader.kit.run.gallery import PICTURES, picture_key
from grader.model.assignment import Answer, Assignment, Case
from grader.model.errors import GraderError
from grader.model.files import program_at
from grader.model.text import Content, as_bytes

MAX_INLINE = 10_000
SUITE = "suite"
STARTER = "starter.txt"  # by which a check tells the work from an untouched copy beside it


def library_files(assignment: Assignment) -> dict[str, bytes]:
    """What `grader.kit.run.contents` reads back."""
    stored = {STARTER: program_at(assignment.starter)} if assignment.starter else {}
    texts = {
        "assignment.yaml": _description(assignment, _Shelf("", stored)),
        "toolkit/__init__.py": (files("grader.kit.run") / "gallery.py").read_text(encoding="utf-8"),
        f"toolkit/{PICTURES}": json.dumps(_gallery(assignment)),
    }
    # A translation's own file may have the name of a borrowed one.
    for number, (group, cases) in enumerate(groupby(assignment.cases, lambda case: case.group)):
        shelf = _Shelf(f"cases/{number:04}/", stored)
        texts[f"{shelf.folder}{group}.yaml"] = "cases:\n" + "".join(
            case_yaml(shelf.case(each)) for each in cases
        )
    stored |= _checkers(assignment) | _suite(assignment)
    return stored | {name: text.encode() for name, text in texts.items()}


@dataclass(frozen=True)
class _Shelf:
    """Keeps large contents in files beside the YAML, which the kit's reader would be slow to get through."""

    folder: str
    stored: dict[str, bytes]

    def case(self, case: Case) -> Case:
        steps = tuple(replace(step, answers=tuple(map(self._answer, step.answers))) for step in case.steps)
        # `from` would change the line ends of a typed text.
        as_typed = isinstance(case.stdin, str) and ("\r" in case.stdin or "\ufeff" in case.stdin)
        stdin = case.stdin if as_typed else self._put(case.stdin)
        return replace(case, steps=steps, files=self.files(case.files), stdin=stdin)

    def _answer(self, answer: Answer) -> Answer:
        return replace(answer, writes=tuple(self.files(dict(answer.writes)).items()))

    def files(self, files: Mapping[str, Content | None]) -> dict[str, Any]:
        return {name: self._put(content) for name, content in files.items()}

    def _put(self, content: Content | None) -> Any:
        """The content itself, or a path that is written as `from`."""
        if content is None or len(content) <= MAX_INLINE:
            return content
        name = f"files/{sha256(as_bytes(content)).hexdigest()[:32]}"
        self.stored[self.folder + name] = as_bytes(content)
        return Path(name)


def _checkers(assignment: Assignment) -> dict[str, bytes]:
    """Only those of the cases that are carried."""
    names = {name for case in assignment.cases for name in checker_names(case)}
    return {f"{CHECKERS}/{name}": assignment.checkers[name].read_bytes() for name in sorted(names)}


def _suite(assignment: Assignment) -> dict[str, bytes]:
    """Without the hidden tests' code, unless a hidden test is carried."""
    suite = assignment.suite
    if suite is None:
        return {}
    is_public = {case.test for case in assignment.cases} <= {None, *suite.public_tests}
    files = suite.public_files if is_public else suite.files
    carried = files or {"empty": b""}  # a zip holds no folder without a file
    return {f"{SUITE}/{path}": content for path, content in carried.items()}


def _description(assignment: Assignment, shelf: _Shelf) -> str:
    """The reference stays behind, and the gallery stands in for the toolkit."""
    starter = Path(STARTER) if assignment.starter else None
    carried = replace(assignment, reference=None, task=None, starter=starter, toolkit=Path("toolkit"))
    named = {*assignment.rubric, *(case.id for case in assignment.cases)}
    carried = replace(carried, labels={name: each for name, each in carried.labels.items() if name in named})
    if assignment.suite:
        carried = replace(carried, suite=replace(assignment.suite, folder=Path(SUITE)))
    return assignment_yaml(replace(carried, files=shelf.files(assignment.files)))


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
    except DrawingFailed as failure:
        cause = f"{failure.cause}: {failure.detail}" if failure.detail else failure.cause
        raise GraderError(f"The assignment's toolkit could not draw the case {case.id}: it {cause}") from None
