"""A draft -> the folder of a library, tried on the solution if there is one."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from grader.errors import GraderError
from grader.files import drafting, write_bytes, write_text
from grader.importing.code.script import CHECKER, TOOLS
from grader.importing.draft import Draft, Entries
from grader.library import load_assignment
from grader.library.kinds import FORMAT
from grader.library.schemas import schema_files
from grader.library.writing import block_lines
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult

LEFT_OUT = "left-out.txt"
Grade = Callable[[Assignment, Path], SubmissionResult]


@dataclass(frozen=True)
class SolutionRun:
    solution: Path
    failed: list[str]  # the ids of cases
    is_reference: bool


def require_room(folder: Path) -> None:
    if folder.is_symlink() or (folder.exists() and (folder.is_file() or any(folder.iterdir()))):
        raise GraderError(f"{folder} already exists. Choose another name, or an empty folder.")


def write_library(draft: Draft, folder: Path, reference: Path | None, grade: Grade) -> SolutionRun | None:
    """All of it or nothing. A solution that was only found is the reference if it passes every case."""
    solution, trial = reference or draft.solution, None
    with drafting(folder.resolve()) as unfinished:
        _write(draft, unfinished, None)
        assignment = load_assignment(unfinished)
        if solution:
            result = grade(assignment, solution)
            failed = [each.case.id for each in result.cases if not each.passed]
            trial = SolutionRun(solution, failed, is_reference=bool(reference) or not failed)
            if trial.is_reference:
                _settle_doubts(draft, result)
                _write(draft, unfinished, solution)
        require_room(folder)
        if folder.exists():
            folder.rmdir()
    return trial


def _settle_doubts(draft: Draft, result: SubmissionResult) -> None:
    """Where a doctest's text could be printed or returned, it is whichever the reference does."""
    for case, marked in zip(draft.cases, result.cases, strict=True):
        for place, (step, seen) in enumerate(zip(case["steps"], marked.steps, strict=False)):
            if seen.matched and "any_of" in step and "raises" not in step["any_of"][0]:
                answer = step.pop("any_of")[seen.step.answers.index(seen.answer)]
                case["steps"][place] = {"run": step["run"]} | answer | step


def _write(draft: Draft, folder: Path, reference: Path | None) -> None:
    cases = "\n\n".join("\n".join(block_lines({"cases": [case]})[1:]) for case in draft.cases)
    description: Entries = {"format": FORMAT, "title": draft.module.replace("_", " ").strip().capitalize()}
    description["file"] = f"{draft.module}.py"
    if draft.defines:
        description["defines"] = draft.defines
    if reference:
        description["reference"] = "reference.py"
        write_bytes(folder / "reference.py", reference.read_bytes())
    description |= draft.settings
    if f"from {TOOLS} import" in cases:
        description["files"] = {f"{TOOLS}.py": {"from": f"{TOOLS}.py"}}
        _write_support(folder, f"{TOOLS}.py")
    if any(step.get("checker") for case in draft.cases for step in case["steps"]):
        _write_support(folder, CHECKER)
    description["rubric"] = {
        name: int(weight) if weight.denominator == 1 else float(weight)
        for name, weight in draft.rubric.items()
    }
    write_text(folder / "assignment.yaml", _with_schema("assignment", "\n".join(block_lines(description))))
    write_text(folder / "cases.yaml", _with_schema("cases", f"cases:\n{cases}"))
    for name, text in schema_files().items():
        write_text(folder / ".schemas" / name, text)
    for name, content in draft.files.items():
        write_bytes(folder / name, content)
    if draft.left_out:
        write_text(folder / LEFT_OUT, "".join(f"{remark}\n" for remark in draft.left_out))


def _write_support(folder: Path, name: str) -> None:
    write_bytes(folder / name, (files("grader.importing") / "support" / f"{name}.in").read_bytes())


def _with_schema(kind: str, text: str) -> str:
    return f"# yaml-language-server: $schema=.schemas/{kind}.schema.json\n{text}\n"
