"""Reading an assignment's folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.errors import GraderError, suggestion
from grader.library.bundled import CASES, bundled_names
from grader.library.cases import check_format, read_cases, read_files
from grader.library.nodes import Node
from grader.library.steps import Reading
from grader.library.translation import translate
from grader.model.assignment import Assignment, Case, Limits

DESCRIPTION = "assignment.yaml"
REQUIRED_KEYS = ("format", "title", "defines", "rubric")
LIMIT_KEYS = ("seconds", "memory_mb", "output_kb", "disk_mb")
TRANSLATION_KEYS = ("from", "words")


def load_assignment(name_or_folder: str | Path, *, unfinished: bool = False) -> Assignment:
    """A bundled assignment by its name, or any other by its folder. Raises GraderError for a mistake in it.

    With `unfinished`, a list of marks need not have its lines yet.
    """
    assignment, fields = _describe(_find_folder(name_or_folder))
    reading = Reading(assignment.rubric, unfinished=unfinished)
    cases: list[Case] = []
    for path in assignment.sources[1:]:
        borrowed = path.parent != assignment.folder
        read = read_cases(path, replace(reading, translated=borrowed))
        cases += [translate(case, assignment.words) for case in read] if borrowed else read
    _check_ids(cases)
    assignment = replace(assignment, cases=tuple(cases), hidden_cases=sum(case.hidden for case in cases))
    for criterion, _ in fields["rubric"].pairs():
        if not assignment.checks[criterion.text()]:
            criterion.fail(f"the criterion {criterion.text()!r} has no checks: no step's marks name it.")
    return assignment


def describe_assignment(name_or_folder: str | Path) -> Assignment:
    """An assignment without its cases, which is much quicker to read."""
    return _describe(_find_folder(name_or_folder))[0]


def _find_folder(name_or_folder: str | Path) -> Path:
    path = Path(name_or_folder)
    folder = path.parent if path.name == DESCRIPTION else path
    # A bare bundled name always means that assignment: a folder of that name could be a student's.
    if isinstance(name_or_folder, str) and name_or_folder in bundled_names():
        return CASES / name_or_folder
    if (folder / DESCRIPTION).is_file():
        return folder.resolve()
    if folder.is_dir():
        raise GraderError(f"{folder} is not an assignment: it has no {DESCRIPTION}.")
    advice = suggestion(str(name_or_folder), bundled_names())
    raise GraderError(f"{str(name_or_folder)!r} is neither a folder nor a bundled assignment. {advice}")


def _describe(folder: Path) -> tuple[Assignment, dict[str, Node]]:
    root = Node.read(folder / DESCRIPTION)
    check_format(root)
    fields = root.fields(ASSIGNMENT_KEYS, REQUIRED_KEYS)
    if not fields["rubric"].pairs():
        fields["rubric"].fail("the rubric is empty.")
    borrowed = _borrowed_files(fields["translates"]) if "translates" in fields else []
    assignment = Assignment(
        name=folder.name,
        folder=folder,
        title=fields["title"].text(),
        defines=tuple(map(_read_name, fields["defines"].one_or_more())),
        rubric={name: weight.positive() for name, weight in fields["rubric"].mapping().items()},
        cases=(),
        sources=(folder / DESCRIPTION, *borrowed, *_case_files(folder)),
        words=_read_words(fields["translates"]) if "translates" in fields else {},
        **{key: read(fields[key]) for key, read in _OPTIONAL.items() if key in fields},
    )
    return assignment, fields


def _read_name(node: Node) -> str:
    if not node.text().isidentifier():
        node.fail(f"{node.text()!r} cannot be the name of a class or function.")
    return node.text()


def _read_file_name(node: Node) -> str:
    if not (node.text().endswith(".py") and node.text().removesuffix(".py").isidentifier()):
        node.fail(f"'file' must name a module that can be imported, such as task.py, not {node.text()!r}.")
    return node.text()


def _read_path(node: Node) -> Path:
    path = (node.path.parent / node.text()).resolve()
    if not path.exists():
        node.fail(f"{node.label} names {node.text()!r}, which does not exist.")
    return path


def _read_limits(node: Node) -> Limits:
    fields = node.fields(LIMIT_KEYS)
    seconds = float(fields.pop("seconds").positive()) if "seconds" in fields else Limits.seconds
    return Limits(seconds, **{key: value.count() for key, value in fields.items()})


def _read_words(translates: Node) -> dict[str, str]:
    words = translates.mapping()["words"]
    return {word: translation.text() for word, translation in words.mapping().items()}


def _borrowed_files(translates: Node) -> list[Path]:
    return _case_files(_read_path(translates.fields(TRANSLATION_KEYS, TRANSLATION_KEYS)["from"]))


def _case_files(folder: Path) -> list[Path]:
    # Editors and macOS leave hidden files beside the ones they open.
    paths = sorted((path for path in folder.glob("*") if path.name[0] != "."), key=lambda path: path.name)
    for path in paths:
        if path.suffix != ".yaml" and path.suffix.lower() in (".yaml", ".yml"):
            raise GraderError(f"{path}: rename it to end in .yaml, or its cases would be left out.")
    return [path for path in paths if path.suffix == ".yaml" and path.name != DESCRIPTION]


def _check_ids(cases: list[Case]) -> None:
    seen: dict[str, Case] = {}
    for case in cases:
        first = seen.setdefault(case.id, case)
        if first is not case:
            cause = f"duplicate id {case.id!r}, first at {first.path}:{first.line}."
            raise GraderError(f"{case.path}:{case.line}: {cause}")


_OPTIONAL: dict[str, Callable[[Node], Any]] = {
    "file": _read_file_name,
    "reference": _read_path,
    "starter": _read_path,
    "toolkit": _read_path,
    "limits": _read_limits,
    "max_bytes": Node.count,
    "files": read_files,
    "silent_import": Node.flag,
}
ASSIGNMENT_KEYS = (*REQUIRED_KEYS, *_OPTIONAL, "translates")
