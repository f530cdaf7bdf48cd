"""Reading a results.json back. `grader.reports.results_json` writes it."""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from grader.model.errors import GraderError
from grader.model.final import HoldReason
from grader.model.notes import UNSEEN_WORK, NoteKind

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


def final_of(record: Mapping[str, Any]) -> Fraction | None:
    """A submission's exact final mark, or None if it is held."""
    if held_reasons(record):
        return None
    final = record.get("final_exact") or record.get("final")
    if final is None:  # release 1.1 awaited a tutor's marks even where there was no work
        final = record["score"]
    return None if final is None else Fraction(str(final))


def held_reasons(record: Mapping[str, Any]) -> tuple[HoldReason, ...]:
    if "held" in record:
        return tuple(HoldReason(each["kind"], each["text"], each["settled_by"]) for each in record["held"])
    # Releases 1.0 and 1.1 wrote a number for most marks that they held, and left the reason in the notes.
    holding = [NoteKind.GRADER_ERROR, NoteKind.LATE_IN_DOUBT, NoteKind.CONFLICT]
    if record.get("missing") and not record.get("adjustments"):
        holding += UNSEEN_WORK
    if not record.get("missing") or record.get("adjustments") or record.get("score"):
        holding.append(NoteKind.AWAITING_TUTOR)
    reasons = [
        HoldReason(each["kind"], each["text"], "")
        for each in record.get("notes", ())
        if each["kind"] in holding
    ]
    if record.get("score") is None and record.get("final_exact") is None and not reasons:
        reasons.append(
            HoldReason(NoteKind.GRADER_ERROR, "the grader failed on this submission; grade again", "")
        )
    return tuple(reasons)


def _is_ours(document: object) -> bool:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        return False
    return document.get("command") in ("grade", "check") and {"assignment", "submissions"} <= document.keys()


def _without_cases(record: Json) -> Json:
    if isinstance(record.get("cases"), list):  # a criterion may have that name too
        del record["cases"]
    return record
