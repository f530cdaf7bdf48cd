"""A draft -> the folder of a library, tried on the solution if there is one."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from grader.assignment import load_assignment
from grader.assignment.kinds import FORMAT
from grader.assignment.schemas import schema_files
from grader.assignment.writing import block_lines
from grader.authoring.importer.draft import Draft, Entries, Remark
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.files import drafting, write_bytes, write_text
from grader.model.results import CaseResult, SubmissionResult
from grader.model.submission import Submission
from grader.runner.suites import solution_submission

LEFT_OUT = "left-out.txt"
PROCESSES = (8, 64)  # the limits that are tried, in turn; the first leaves room for a shell's pipeline
STARTS_PROCESSES = re.compile(rb"\b(subprocess|multiprocessing|pexpect|os\.(system|popen|fork))\b")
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
            result = _grade_with_processes(draft, assignment, submission, grade)
            if result.fault:
                faults = (run for each in result.cases if (run := each.observation) and run.detail)
                raise GraderError(
                    f"{next((run.detail for run in faults), result.fault)} Nothing was written."
                )
            failed = [Remark(each.case.id, _why(each)) for each in result.cases if not each.passed]
            trial = SolutionRun(solution, failed, is_reference=bool(reference) or not failed)
            if trial.is_reference:
                _write(draft, unfinished, submission.files)
        if not (trial and trial.is_reference):  # then only the tests' text can tell
            sources = (content for name, content in draft.files.items() if name.endswith(".py"))
            if any(map(STARTS_PROCESSES.search, sources)) and "limits" not in draft.settings:
                _allow_processes(draft, PROCESSES[0])
            _write(draft, unfinished, {})
        require_room(folder)
        if folder.exists():
            folder.rmdir()
    return trial


def _grade_with_processes(
    draft: Draft, assignment: Assignment, solution: Submission, grade: Grade
) -> SubmissionResult:
    """The draft allows child processes if the solution passes more cases with them."""
    best = latest = grade(assignment, solution)
    for most in PROCESSES:
        failed = [each.observation for each in latest.cases if each.observation and not each.passed]
        if any(run.refusals or run.end == "memory-limit" for run in failed):
            latest = grade(replace(assignment, limits=replace(assignment.limits, processes=most)), solution)
            if sum(each.passed for each in latest.cases) > sum(each.passed for each in best.cases):
                best = latest
                _allow_processes(draft, most)
    return best


def _allow_processes(draft: Draft, most: int) -> None:
    draft.settings["limits"] = {"processes": most}
    draft.remarks.append(Remark("limits.processes", f"a case may have {most} child processes at once"))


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
