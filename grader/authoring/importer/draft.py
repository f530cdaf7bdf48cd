"""What an import has found, and writing it out as a library, tried on the solution if there is one."""

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, count
from pathlib import Path
from typing import Any

from grader.assignment import load_assignment
from grader.assignment.keys import schema_files
from grader.assignment.kinds import FORMAT
from grader.assignment.yaml_writer import block_lines
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.files import drafting, write_bytes, write_text
from grader.model.results import CaseResult, SubmissionResult
from grader.model.submission import Submission
from grader.runner.suites import solution_submission

Entries = dict[str, Any]  # the keys of a case or a step, as they will stand in the YAML


@dataclass(frozen=True)
class Remark:
    place: str  # a file, or the id of a test
    text: str

    def __str__(self) -> str:
        return f"{self.place}: {self.text}"


@dataclass
class Draft:
    module: str = ""  # that students hand in
    settings: Entries = field(default_factory=dict)  # further keys of assignment.yaml
    rubric: dict[str, Fraction] = field(default_factory=dict)
    by_tutor: dict[str, Fraction] = field(default_factory=dict)  # further criteria
    notebook: str = ""  # its name, if that is what they hand in
    cases: list[Entries] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # to lay in the library's folder
    solution: Path | None = None  # found beside the tests, so it may be the model answer or a stub
    left_out: list[Remark] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)  # on tests that were imported

    def add(self, name: str, case: Entries) -> None:
        taken = {each["id"] for each in self.cases}
        self.cases.append({"id": unused(slug(name), taken), **case})


def unused(name: str, taken: Container[str]) -> str:
    numbered = (f"{name}-{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def slug(name: str) -> str:
    """`BankAccount` and `bank_account` as `bank-account`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name)
    return "-".join(re.findall(r"[^\W_]+", spaced.lower())) or "test"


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
            submission = solution_submission(solution, assignment)
            result = _grade_with_processes(draft, assignment, submission, grade)
            if result.fault:
                faults = (run for each in result.cases if (run := each.observation) and run.detail)
                raise GraderError(
                    f"{next((run.detail for run in faults), result.fault)} Nothing was written."
                )
            failed = [Remark(each.case.id, _why(each)) for each in result.cases if not each.passed]
            is_own = bool(draft.notebook) and not reference  # taken from the notebook that has the tests
            named = Path(draft.notebook) if is_own else solution
            trial = SolutionRun(named, failed, is_reference=bool(reference) or not failed)
            if trial.is_reference:
                _write(draft, unfinished, _reference_files(draft, solution, submission))
        if not (trial and trial.is_reference):  # then only the tests' text can tell
            sources = (content for name, content in draft.files.items() if name.endswith(".py"))
            if any(map(STARTS_PROCESSES.search, sources)) and "limits" not in draft.settings:
                _allow_processes(draft, PROCESSES[0])
            _write(draft, unfinished, {})
        require_room(folder)
        if folder.exists():
            folder.rmdir()
    return trial


def _reference_files(draft: Draft, solution: Path, submission: Submission) -> dict[str, bytes]:
    """The first is the one that assignment.yaml names."""
    others = {name: content for name, content in submission.files.items() if name != submission.entry}
    return {f"reference{solution.suffix}": solution.read_bytes(), **others}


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
    raised = (
        next((each.raised for each in observation.outcomes if each.raised), None) if observation else None
    )
    return str(raised or result.verdict).partition("\n")[0][:200]


def _write(draft: Draft, folder: Path, reference: Mapping[str, bytes]) -> None:
    cases = "\n\n".join("\n".join(block_lines({"cases": [case]})[1:]) for case in draft.cases)
    description: Entries = {"format": FORMAT, "title": draft.module.replace("_", " ").strip().capitalize()}
    description["file"] = draft.notebook or f"{draft.module}.py"
    if reference:
        description["reference"] = next(iter(reference))
    for name, content in reference.items():
        write_bytes(folder / name, content)
    description |= draft.settings
    description["rubric"] = {name: _as_typed(weight) for name, weight in draft.rubric.items()}
    description["rubric"] |= {
        name: {"marks": _as_typed(each), "by": "tutor"} for name, each in draft.by_tutor.items()
    }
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
