"""Finding the checkers that a library's cases name."""

import ast
from collections.abc import Iterable
from pathlib import Path

from grader.assignment.kept import depend_on
from grader.judge.matchers.checker import checker_names
from grader.model.assignment import Case
from grader.model.errors import GraderError


def find_checkers(folder: Path, cases: Iterable[Case]) -> dict[str, Path]:
    """A translation may have a checker of its own, in place of the one beside the cases that it borrows."""
    found: dict[str, Path] = {}
    for case in cases:
        for name in checker_names(case):
            if name not in found:
                places = (folder / name, (case.path.parent if case.path else folder) / name)
                path = next((place for place in places if depend_on(place).is_file()), None)
                if path is None:
                    raise GraderError(f"{case.path}:{case.line}: the checker {name!r} does not exist.")
                _check_source(path)
                found[name] = path
    return found


def _check_source(path: Path) -> None:
    try:
        module = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        raise GraderError(f"{path}:{line}: not valid Python: {error.args[0]}.") from None
    if not any(isinstance(each, ast.FunctionDef) and each.name == "check" for each in module.body):
        raise GraderError(f"{path}:1: a checker must define the function `check(attempt)`.")
