"""GitHub Actions: annotations at the student's own lines, and a summary of the step."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from grader.feedback.cards import Problem
from grader.feedback.report import Report
from grader.feedback.student_code import StudentCode
from grader.feedback.symptoms import subject
from grader.model.results import format_mark
from grader.model.submission import Submission
from grader.reports.formats.entries import MAX_OVERVIEW, bounded
from grader.reports.terminal.check import (
    details,
    headline,
    notes_to_show,
    problems_to_show,
    repair_headline,
    where_to_look,
)
from grader.reports.terminal.failures import Describer
from grader.reports.terminal.style import Style, escape_ci_commands, printable
from grader.submissions.tree import ARCHIVE_SUFFIXES

MAX_ANNOTATIONS = 10  # of each level in a step; GitHub drops the rest
MAX_MESSAGE = 4_000


def annotations(report: Report, path: Path) -> Iterator[str]:
    """One for each problem, not each case. `path` is what was checked."""
    submission = report.result.submission
    describer = Describer(report.assignment, submission, Style())
    problems = problems_to_show(report)
    for problem in problems[:MAX_ANNOTATIONS]:
        title = printable(problem.title)
        message = bounded(describer.body(problem), MAX_MESSAGE).strip()
        place = {} if problem.kind == "hidden" else _place(path, submission, *_blamed(submission, problem))
        yield command("error", message or title, **place, title=title)
    for note in notes_to_show(report)[:MAX_ANNOTATIONS]:
        yield command("warning", printable(note.text), **_place(path, submission, submission.entry, 1))
    if repair := report.result.repair:
        for edit in repair.edits:
            place = _place(path, submission, edit.file, edit.lines[0])
            yield command("notice", printable(edit.text), **place, title=repair_headline(report, repair))
    for edit in report.result.located.edits if report.result.located else ():
        place = _place(path, submission, edit.file, edit.lines[0])
        yield command("notice", printable(where_to_look(report)), **place, title="Where to look")


def step_summary(report: Report) -> str:
    """Markdown. All that may quote the student stands in one fence, where nothing is interpreted."""
    lines = [f"## {'✅' if report.result.passed else '❌'} {_escaped(headline(report))}", ""]
    if report.marks:
        lines += ["| Criterion | Earned | Of |", "| --- | ---: | ---: |"]
    for mark in report.marks:
        lines.append(
            f"| {_escaped(mark.criterion)} | {format_mark(mark.earned)} | {format_mark(mark.worth)} |"
        )
    if text := bounded(details(report, Style(), verbose=True), MAX_OVERVIEW):
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
        lines += ["", f"{fence}text", text.strip("\n"), fence]
    return "\n".join(lines) + "\n\n"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_~\[\]<>|&$]", r"\\\g<0>", printable(text))


def _blamed(submission: Submission, problem: Problem) -> tuple[str | None, int]:
    """The last line that a run points to, or else the definition of what gave the wrong answer."""
    if problem.annotations:
        return problem.annotations[-1].file, problem.annotations[-1].line
    step = problem.example and problem.example.step_result
    if not step:
        return submission.entry, 1
    definitions = StudentCode(submission).definitions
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


def command(name: str, message: str, **properties: str) -> str:
    listed = ",".join(f"{key}={_percent_encoded(value, ':,')}" for key, value in properties.items())
    return f"::{name} {listed}".rstrip() + f"::{_percent_encoded(message)}"


def _percent_encoded(text: str, more: str = "") -> str:
    return re.sub(f"[%\r\n{more}]", lambda match: f"%{ord(match[0]):02X}", escape_ci_commands(text))
