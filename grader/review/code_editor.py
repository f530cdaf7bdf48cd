"""A student's file as text for the editor, and back, so that only what the tutor changed differs."""

import io
import tokenize
from collections.abc import Mapping

from grader.course.assessment import copy_name
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.submission import Submission


def editable(submission: Submission, assignment: Assignment) -> dict[str, bytes]:
    """The program's files, its entry first. With nothing to grade, it is one empty file."""
    if submission.entry is None:
        return {copy_name(assignment): b""}
    names = [submission.entry, *sorted(name for name in submission.files if name.endswith(".py"))]
    return {name: submission.files[name] for name in names}


def as_text(content: bytes) -> str:
    text = content.decode(_encoding(content), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def changed_files(originals: Mapping[str, bytes], texts: Mapping[str, str]) -> dict[str, bytes]:
    changed = {}
    for name, text in texts.items():
        original = originals.get(name, b"")
        if text == as_text(original):
            continue
        if b"\r\n" in original:
            text = text.replace("\n", "\r\n")
        try:
            changed[name] = text.encode(_encoding(original))
        except UnicodeEncodeError as error:
            raise GraderError(
                f"{name} is in {error.encoding}, which has no {error.object[error.start]!a}."
            ) from None
    if not changed:
        raise GraderError("The copy is the same as what was handed in. Change it first.")
    return changed


def _encoding(content: bytes) -> str:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
        content.decode(encoding, "replace")
    except (SyntaxError, LookupError, UnicodeError):
        return "utf-8"  # Python refuses the file as it is
    return encoding
