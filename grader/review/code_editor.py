"""A student's file as text for the editor, and back, so that only what the tutor changed differs."""

from collections.abc import Mapping

from grader.course.assessment import copy_name
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.submission import Submission, source_bytes, source_text


def editable(submission: Submission, assignment: Assignment) -> dict[str, bytes]:
    """The program's files, its entry first. With nothing to grade, it is one empty file."""
    if submission.entry is None:
        return {copy_name(assignment): b""}
    names = [submission.entry, *sorted(name for name in submission.files if name.endswith(".py"))]
    return {name: submission.files[name] for name in names}


def changed_files(originals: Mapping[str, bytes], texts: Mapping[str, str]) -> dict[str, bytes]:
    changed = {}
    for name, text in texts.items():
        original = originals.get(name, b"")
        if text == source_text(original):
            continue
        try:
            changed[name] = source_bytes(text, original)
        except UnicodeEncodeError as error:
            raise GraderError(
                f"{name} is in {error.encoding}, which has no {error.object[error.start]!a}."
            ) from None
    if not changed:
        raise GraderError("The copy is the same as what was handed in. Change it first.")
    return changed
