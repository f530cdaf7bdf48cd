"""An itemised report in the forms that CI services and course platforms read."""

import json
from collections.abc import Callable

from grader.feedback.report import Report
from grader.reports.formats.classroom50 import classroom50_document
from grader.reports.formats.ed import ed_document
from grader.reports.formats.gradescope import gradescope_document
from grader.reports.formats.junit import junit_xml
from grader.reports.results_json import Json, check_document


def _as_json(document: Json) -> str:
    # No line of JSON starts with `::`, which is the other way to give a command.
    return json.dumps(document, indent=1).replace("##[", r"#\u0023[")


# Each gives ASCII, so that it survives any console, and nothing that GitHub Actions takes for a command.
RENDERERS: dict[str, Callable[[Report], str]] = {
    "junit": junit_xml,
    "gradescope": lambda report: _as_json(gradescope_document(report)),
    "ed": lambda report: _as_json(ed_document(report)),
    "classroom50": lambda report: _as_json(classroom50_document(report)),
    "json": lambda report: _as_json(check_document(report)),
}
