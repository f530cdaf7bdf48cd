"""The instructor's notebook of an otter or nbgrader assignment -> its tests, as OK files, and its solution.

Each test stays the code that was written. It runs where it stands in the student's notebook.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from pprint import pformat
from typing import Any

import yaml

from grader.authoring.importer.collection import from_suite
from grader.authoring.importer.discovery import Found, files_in
from grader.authoring.importer.draft import Draft, Remark, slug, unused
from grader.model.errors import GraderError
from grader.model.files import module_file, write_bytes
from grader.model.notebook import (
    Cell,
    DamagedNotebook,
    plain_name,
    read_notebook,
    without_magics,
    write_notebook,
)
from grader.runner.pool import Pool

_BLOCK = re.compile(r"(?:```otter\s+)?#\s*(BEGIN|END) (QUESTION|TESTS)\b", re.IGNORECASE)
_TEST_CONFIG = re.compile(
    r"""["']{3} *# *BEGIN TEST CONFIG\n(.*?)["']{3};? *# *END TEST CONFIG""", re.DOTALL | re.I
)
_HIDDEN = re.compile(r"\s*#+ *hidden(?: *test *#*)? *(?:\n|$)", re.IGNORECASE)
_IGNORED = re.compile(r"^.*# ?ignore *$|# ?BEGIN IGNORE(?s:.*?)# ?END IGNORE", re.MULTILINE | re.IGNORECASE)
_HIDDEN_PART = re.compile(r"^.*BEGIN HIDDEN TESTS.*\n((?s:.*?))(?:^.*END HIDDEN TESTS.*$|\Z)", re.MULTILINE)


@dataclass
class _Assignment:
    tests: dict[str, dict[str, Any]] = field(default_factory=dict)  # by name, as in an OK file
    by_tutor: dict[str, Any] = field(default_factory=dict)  # each one's points, if it has any
    solution: bytes = b""  # a notebook


def find_notebook(path: Path) -> Path | None:
    """The one with tests in it, if the path is that notebook or its folder."""
    if path.is_file():
        return path if path.suffix == ".ipynb" else None
    marks = (b"BEGIN TESTS", b'"nbgrader"', b'"suites"')
    found = [
        each for each in sorted(path.glob("*.ipynb")) if any(mark in each.read_bytes() for mark in marks)
    ]
    if found[1:]:
        raise GraderError(
            f"{path} has tests in several notebooks. Import each by its name, such as {found[0]}."
        )
    return next(iter(found), None)


def from_notebook(path: Path, pool: Pool, scratch: Path) -> Draft:
    """The draft's solution is left in `scratch`."""
    try:
        cells, metadata = read_notebook(path.read_bytes())
        is_nbgraders = any(cell.nbgrader for cell in cells)
        found = _of_nbgrader(cells) if is_nbgraders else _of_otter(cells)
    except DamagedNotebook as error:
        raise GraderError(f"{path} {error}.") from None
    except (SyntaxError, yaml.YAMLError) as error:
        raise GraderError(
            f"{path} has a test or a question's settings that cannot be read: {error}"
        ) from None
    found.tests = found.tests or _in_metadata(metadata)
    if not found.tests:
        raise GraderError(f"{path} holds no tests of otter's or nbgrader's. Name the instructor's copy.")
    files = [scratch / "tests" / f"{name}.py" for name in found.tests]
    for file, test in zip(files, found.tests.values(), strict=True):
        write_bytes(file, f"test = {pformat(test, sort_dicts=False, width=110)}\n".encode())
    module = module_file(path.name).removesuffix(".py")
    draft = from_suite(Found("otter", scratch, files), [module], None, pool)
    draft.notebook, draft.solution = path.name, scratch / path.name
    write_bytes(draft.solution, found.solution or path.read_bytes())
    for name, points in found.by_tutor.items():
        if points:
            draft.by_tutor[unused(slug(name), draft.rubric)] = Fraction(str(points))
        else:
            draft.remarks.append(
                Remark(name, "it is marked by hand and has no points, so it has no criterion")
            )
    _add_data(draft, path, "\n".join(cell.source for cell in cells if cell.kind != "markdown"))
    return draft


def _add_data(draft: Draft, notebook: Path, code: str) -> None:
    """The files beside the notebook that its code names, or whose folder it names."""
    words, named = set(re.findall(r"[\w.-]+", code)), {}
    for path in files_in(notebook.parent):
        relative = path.relative_to(notebook.parent)
        is_named = relative.parts[0] in words or (path.suffix == ".py" and relative.parts[0][:-3] in words)
        if is_named and path.suffix != ".ipynb" and relative.parts[0] not in ("tests", "requirements.txt"):
            draft.files[f"data/{relative.as_posix()}"] = path.read_bytes()
            named[relative.as_posix()] = {"from": f"data/{relative.as_posix()}"}
            draft.remarks.append(Remark(relative.as_posix(), "every case has this file, and so does the kit"))
    if named:
        draft.settings["files"] = named


def _in_metadata(metadata: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Where `otter assign` leaves them."""
    tests = metadata.get("otter", {}).get("tests", {})
    if not all(isinstance(each, dict) for each in tests.values()):
        raise GraderError("These tests need otter itself. Import the notebook that `otter assign` was given.")
    return {plain_name(name): test for name, test in tests.items()}


def _of_nbgrader(cells: Sequence[Cell]) -> _Assignment:
    """A test cell earns all its points or none. A public case holds what students may see of it."""
    found = _Assignment()
    for cell in cells:
        name, points = str(cell.nbgrader.get("grade_id")), cell.nbgrader.get("points", 0)
        if cell.nbgrader.get("task") or (cell.nbgrader.get("grade") and cell.nbgrader.get("solution")):
            found.by_tutor[name] = points
        elif cell.nbgrader.get("grade"):
            if re.search(r"^\s*### ?(HASHED )?AUTOTEST", cell.source, re.MULTILINE):
                raise GraderError(
                    f"The cell {name} has AUTOTEST lines. Have nbgrader write them out as tests first."
                )
            whole = without_magics(cell.source)
            public, parts = _HIDDEN_PART.sub("", whole), list(_HIDDEN_PART.finditer(whole))
            ends_with_it = (
                len(parts) == 1 and not whole[parts[0].end() :].strip() and not parts[0][1][:1].isspace()
            )
            codes = [(public, False), *([(parts[0][1] if ends_with_it else whole, True)] if parts else [])]
            cases = [{"code": code, "hidden": hidden} for code, hidden in codes if _has_statements(code)]
            suite = {"type": "cell", "cases": cases}
            found.tests[plain_name(name)] = {
                "name": name,
                "points": points,
                "all_or_nothing": True,
                "suites": [suite],
            }
    return found


def _has_statements(code: str) -> bool:
    return any(
        not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
        for each in ast.parse(code).body
    )


def _of_otter(cells: Sequence[Cell]) -> _Assignment:
    found, solution = _Assignment(), []
    question: dict[str, Any] = {}
    tests: list[Cell] | None = None
    are_doctests = not any(
        re.search(r"ok_format: *false", cell.source, re.I) for cell in cells if cell.kind != "code"
    )
    for cell in cells:
        block = _BLOCK.match(cell.source.lstrip()) if cell.kind != "code" else None
        edge = f"{block[1]} {block[2]}".upper() if block else ""
        if edge == "BEGIN QUESTION":
            question = _settings(re.sub(r"^```.*$", "", cell.source, flags=re.MULTILINE))
            if question.get("manual"):
                found.by_tutor[str(question.get("name"))] = question.get("points")
        elif edge == "BEGIN TESTS":
            tests = []
        elif edge == "END TESTS" and tests:
            name = str(question.get("name"))
            found.tests[plain_name(name)] = _otter_test(name, question, tests, are_doctests)
            solution.append(("code", f"grader.check({plain_name(name)!r})"))
            tests = None
        elif edge == "END TESTS":
            tests = None
        elif tests is not None:
            tests += [cell] if cell.kind == "code" and cell.source.strip() else []
        elif cell.kind != "raw":
            solution.append((cell.kind, cell.source))
    found.solution = write_notebook(*solution) if found.tests else b""
    return found


def _settings(text: str) -> dict[str, Any]:
    settings = yaml.safe_load(text)
    return settings if isinstance(settings, dict) else {}


def _otter_test(
    name: str, question: dict[str, Any], cells: Sequence[Cell], are_doctests: bool
) -> dict[str, Any]:
    cases = []
    for cell in cells:
        config, hidden = _TEST_CONFIG.search(cell.source), _HIDDEN.match(cell.source)
        settings = _settings(config[1]) if config else {}
        code = without_magics(_TEST_CONFIG.sub("", cell.source[hidden.end() if hidden else 0 :]))
        # In otter's other format a test is a function, and the line that otter ignores is its call.
        code = "\n".join(_examples(_IGNORED.sub("", code), cell.outputs)) if are_doctests else code
        cases.append(
            {"code": code, "hidden": bool(hidden or settings.get("hidden")), "points": settings.get("points")}
        )
    points = question.get("points")
    if isinstance(points, dict):
        points = [points.get("each", 1)] * len(cases)
    suite = {"type": "doctest" if are_doctests else "cell", "any_numpy": True, "cases": cases}
    return {
        "name": name,
        "points": points,
        "all_or_nothing": bool(question.get("all_or_nothing")),
        "suites": [suite],
    }


def _examples(code: str, outputs: Sequence[dict[str, Any]]) -> Iterator[str]:
    """The cell as a doctest: its statements, and then the output that was saved with it."""
    lines = code.split("\n")
    for statement in ast.parse(code).body:
        start = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
        first, *others = (
            ast.unparse(statement).split("\n")
            if ";" in lines[start - 1]
            else lines[start - 1 : statement.end_lineno]
        )
        yield f">>> {first}"
        yield from (f"... {line}" for line in others)
    shown = (
        each.get("text") or each.get("data", {}).get("text/plain", "")
        for each in outputs
        if each.get("name") != "stderr"
    )
    yield from (line if line.strip() else "<BLANKLINE>" for line in "".join(map("".join, shown)).splitlines())
