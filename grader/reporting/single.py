"""What `check --out` writes: one student's page and results.json."""

import json
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.feedback.model import Explanation
from grader.files import write_text
from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.results import SubmissionResult
from grader.reporting.file_names import page_name
from grader.reporting.pages.source import Source
from grader.reporting.pages.student import View, student_page
from grader.reporting.results_json import check_document, read_without_cases


def write_check(
    out: Path,
    assignment: Assignment,
    result: SubmissionResult,
    machine: Machine,
    explanations: Sequence[Explanation] = (),
) -> Path:
    """Returns the path of the page."""
    _refuse_to_overwrite(out)
    page = f"students/{page_name(result.submission.id)}"
    view = View.of("check", result, explanations)
    write_text(out / page, student_page(assignment, view, Source(result.submission)))
    document = check_document(assignment, result, machine, page)
    write_text(out / "results.json", json.dumps(document, indent=1) + "\n")
    return out / page


def _refuse_to_overwrite(out: Path) -> None:
    """Only the results of an earlier check may be replaced."""
    path = out / "results.json"
    earlier = (read_without_cases(path) or {}) if path.exists() else None
    unfinished_cohort = earlier is None and (out / "staff").is_dir() and (out / "students").is_dir()
    if unfinished_cohort or (earlier and earlier.get("command") == "grade"):
        raise GraderError(f"{out} holds the reports of a cohort. Choose another folder with --out.")
    if earlier is not None and earlier.get("command") != "check":
        raise GraderError(f"{path} was not written by a check. Move it, or choose another folder with --out.")
