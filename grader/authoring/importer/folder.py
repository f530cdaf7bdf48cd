"""A draft -> the folder of a library, tried on the solution if there is one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.authoring.importer.draft import Draft, Entries, Remark
from grader.errors import GraderError
from grader.files import drafting, write_bytes, write_text
from grader.library import load_assignment
from grader.library.kinds import FORMAT
from grader.library.schemas import schema_files
from grader.library.writing import block_lines
from grader.model.assignment import Assignment
from grader.model.results import CaseResult, SubmissionResult
from grader.model.submission import Submission
from grader.runner.suites import solution_submission

LEFT_OUT = "left-out.txt"
Grade = Callable[[Assignment, Submission], SubmissionResult]


@dataclass(frozen=True)
class SolutionRun:
    solution: Path
    failed: list[Remark]  # by the id of the case
    is_reference: bool


def require_room(folder: Path) -> None:
    if folder.is_symlink() or (folder.exists() and (folder.is_file() or any(folder.iterdir()))):
        raise GraderError(f"{folder} already exists. Choose another name, or an empty folder.")


def write_library(draft: Draft, folder: Path, reference: Path | None, grade: Grade) -> SolutionRun | None:
    """All of it or nothing. A solution that was only found is the reference if it passes every case."""
    solution, trial = reference or draft.solution, None
    with drafting(folder.resolve()) as unfinished:
        _write(draft, unfinished, {})
        assignment = load_assignment(unfinished)
        if solution:
            others = assignment.suite.student_modules if assignment.suite else ()
            submission = solution_submission(solution, f"{draft.module}.py", others)
            result = grade(assignment, submission)
            if result.fault:
                faults = (run for each in result.cases if (run := each.observation) and run.detail)
                raise GraderError(
                    f"{next((run.detail for run in faults), result.fault)} Nothing was written."
                )
            failed = [Remark(each.case.id, _why(each)) for each in result.cases if not each.passed]
            trial = SolutionRun(solution, failed, is_reference=bool(reference) or not failed)
            if trial.is_reference:
                _write(draft, unfinished, submission.files)
        require_room(folder)
        if folder.exists():
            folder.rmdir()
    return trial


def _why(result: CaseResult) -> str:
    observation = result.observation
    if observation and observation.refusals:
        return f"confinement does not let it {observation.refusals[0]}"
    raised = next((step.outcome.raised for step in result.steps if step.outcome.raised), None)
    return str(raised or result.verdict).partition("\n")[0][:200]


def _write(draft: Draft, folder: Path, reference: Mapping[str, bytes]) -> None:
    cases = "\n\n".join("\n".join(block_lines({"cases": [case]})[1:]) for case in draft.cases)
    description: Entries = {"format": FORMAT, "title": draft.module.replace("_", " ").strip().capitalize()}
    description["file"] = f"{draft.module}.py"
    if reference:
        description["reference"] = "reference.py"
    for name, content in reference.items():
        write_bytes(folder / ("reference.py" if name == description["file"] else name), content)
    description |= draft.settings
    description["rubric"] = {name: _as_typed(weight) for name, weight in draft.rubric.items()}
    write_text(folder / "assignment.yaml", _with_schema("assignment", "\n".join(block_lines(description))))
    write_text(folder / "cases.yaml", _with_schema("cases", f"cases:\n{cases}"))
    for name, text in schema_files().items():
        write_text(folder / ".schemas" / name, text)
    for name, content in draft.files.items():
        write_bytes(folder / name, content)
    if draft.left_out:
        write_text(folder / LEFT_OUT, "".join(f"{remark}\n" for remark in draft.left_out))


def _as_typed(weight: Fraction) -> int | float | str:
    if weight.denominator == 1:
        return int(weight)
    return float(weight) if 10_000 % weight.denominator == 0 and weight >= 0.001 else str(weight)


def _with_schema(kind: str, text: str) -> str:
    return f"# yaml-language-server: $schema=.schemas/{kind}.schema.json\n{text}\n"
