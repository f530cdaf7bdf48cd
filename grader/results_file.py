"""Reading a results.json back. `grader.reporting.results_json` writes it."""

import json
import re
from pathlib import Path
from typing import Any

from grader.errors import GraderError

FORMAT = 1

Json = dict[str, Any]

_OPENING = b'{"format":%d,"command":"' % FORMAT  # of every such file, white space aside


class ForeignResults(GraderError):
    """The file was written by another program, or by a later grader."""


class DamagedResults(GraderError):
    """The file is the grader's, but it was cut short or badly edited."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is not the results.json that `grader grade` writes: it is damaged.")


def read_results(path: Path) -> Json:
    """All but the submissions' `cases`. They are nearly all of the file, and are dropped as it is read."""
    content = path.read_bytes()
    try:
        document = json.loads(content, object_hook=_without_cases)
    except (ValueError, RecursionError):
        start = re.sub(rb"\s", b"", content[:200])[: len(_OPENING)]
        if _OPENING.startswith(start):
            raise DamagedResults(path) from None
        document = None
    found = document.get("format", FORMAT) if isinstance(document, dict) else FORMAT
    if isinstance(found, int) and found > FORMAT:
        raise ForeignResults(f"{path} has format {found}, and this grader reads format {FORMAT}.")
    if not _is_ours(document):
        raise ForeignResults(f"{path} is not the results.json that `grader grade` writes.")
    return dict(document)


def _is_ours(document: object) -> bool:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        return False
    return document.get("command") in ("grade", "check") and {"assignment", "submissions"} <= document.keys()


def _without_cases(record: Json) -> Json:
    if isinstance(record.get("cases"), list):  # a criterion may have that name too
        del record["cases"]
    return record
