"""GitHub Actions: annotations at the student's own lines, and a summary of the step."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from grader.clipping import clipped
from grader.feedback import diagnose
from grader.feedback.model import Problem
from grader.feedback.source import Source
from grader.feedback.subject import subject
from grader.intake.tree import ARCHIVE_SUFFIXES
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult, format_mark
from grader.model.submission import Submission
from grader.reporting.formats.entries import AND_MORE, marks, overview
from grader.reporting.terminal.check import TOLD_AS_PROBLEMS
from grader.reporting.terminal.failures import Describer
from grader.reporting.terminal.style import Style, printable
from grader.reporting.workflow_commands import command

MAX_ANNOTATIONS = 10  # of each level in a step; GitHub drops the rest
MAX_MESSAGE = 4_000


def annotations(assignment: Assignment, result: SubmissionResult, path: Path) -> Iterator[str]:
    """One for each problem, not each case. `path` is what was checked."""
    result = result.redacted()
    submission = result.submission
    describer = Describer(assignment, submission, Style())
    feedback = diagnose(assignment, result)
    problems = [problem for problem in feedback.problems if problem.kind != "not-run"]
    for problem in problems[:MAX_ANNOTATIONS]:
        _, *body = describer.problem(0, problem)
        message = clipped("\n".join(line.removeprefix("   ") for line in body).strip(), MAX_MESSAGE, AND_MORE)
        place = _place(path, submission, *_blamed(submission, problem))
        yield command("error", message or printable(problem.title), **place, title=printable(problem.title))
    if feedback.hidden_summary and len(problems) < MAX_ANNOTATIONS:
        yield command("error", printable(feedback.hidden_summary), title="Hidden cases")
    notes = [note for note in result.notes if note.kind not in TOLD_AS_PROBLEMS]
    for note in notes[:MAX_ANNOTATIONS]:
        yield command("warning", printable(note.text), **_place(path, submission, submission.entry, 1))


def step_summary(assignment: Assignment, result: SubmissionResult) -> str:
    """Markdown. All that may quote the student stands in one fence, where nothing is interpreted."""
    headline, _, details = overview(assignment, result).partition("\n")
    lines = [f"## {'✅' if result.passed else '❌'} {_escaped(headline)}", ""]
    if rows := marks(assignment, result):
        lines += ["| Criterion | Earned | Of |", "| --- | ---: | ---: |"]
        for row in rows:
            lines += [f"| {_escaped(row.criterion)} | {format_mark(row.earned)} | {format_mark(row.worth)} |"]
    if details:
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", details)))
        lines += ["", f"{fence}text", details.strip("\n"), fence]
    return "\n".join(lines) + "\n\n"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_~\[\]<>|&$]", r"\\\g<0>", printable(text))


def _blamed(submission: Submission, problem: Problem) -> tuple[str | None, int]:
    """The line that raised, or else the definition of what gave the wrong answer."""
    if problem.trace:
        return problem.trace[-1].file, problem.trace[-1].line
    step = problem.example and problem.example.step_result
    if not step:
        return submission.entry, 1
    definitions = Source(submission).definitions
    called = [subject(step.answer.run)]
    if step.answer.raises or called[0] not in definitions:  # such errors are mostly a constructor's to raise
        called[:0] = re.findall(r"\w+(?=\()", step.answer.run)
    return submission.entry, next((definitions[name] for name in called if name in definitions), 1)


def _place(path: Path, submission: Submission, file: str | None, line: int) -> dict[str, str]:
    """Where one of the submission's files lies in the repository. Nowhere, if it is inside an archive."""
    if file is None or path.name.lower().endswith(ARCHIVE_SUFFIXES):
        return {}
    folder = (path if path.is_dir() else path.parent) / submission.folder
    # The file that is imported may have had another name.
    renamed = [path] if path.is_file() else sorted(folder.glob("*.py"))
    content = submission.files[file]
    candidates = (each for each in (folder / file, *renamed) if each.is_file())
    found = next(
        (c for c in candidates if c.stat().st_size == len(content) and c.read_bytes() == content), None
    )
    root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    if found is None or not found.resolve().is_relative_to(root):
        return {}
    return {"file": found.resolve().relative_to(root).as_posix(), "line": str(line)}
