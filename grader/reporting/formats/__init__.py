"""One submission's result for CI services and course platforms. Each starts from `result.redacted()`."""

import json
from collections.abc import Callable

from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.results import SubmissionResult
from grader.reporting.formats.ed import ed_document
from grader.reporting.formats.gradescope import gradescope_document
from grader.reporting.formats.junit import junit_xml
from grader.reporting.results_json import Json, check_document

_DOCUMENTS: dict[str, Callable[[Assignment, SubmissionResult, Machine], Json]] = {
    "json": check_document,
    "gradescope": gradescope_document,
    "ed": lambda assignment, result, machine: ed_document(assignment, result),
}


def render(form: str, assignment: Assignment, result: SubmissionResult, machine: Machine) -> str:
    """ASCII, so that it survives any console, and with nothing that GitHub Actions takes for a command."""
    if form == "junit":
        return junit_xml(assignment, result)
    # No line of JSON starts with `::`, which is the other way to give a command.
    return json.dumps(_DOCUMENTS[form](assignment, result, machine), indent=1).replace("##[", r"#\u0023[")
