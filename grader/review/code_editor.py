"""A student's file as text for the editor, and back, so that only what the tutor changed differs."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import SequenceMatcher

from grader.course.assessment import copy_name
from grader.feedback.repairs.patches import diff
from grader.feedback.student_code import source_lines
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.submission import Submission, source_bytes, source_text


def editable(submission: Submission, assignment: Assignment) -> dict[str, bytes]:
    """The program's files, its entry first. With nothing to grade, it is one empty file."""
    if submission.entry is None:
        return {copy_name(assignment): b""}
    names = [submission.entry, *sorted(name for name in submission.files if name.endswith(".py"))]
    return {name: submission.files[name] for name in names}


def changes_since(earlier: Submission, work: Submission) -> str:
    """A unified diff of the code."""
    names = [name for name in {*earlier.files, *work.files} if name.endswith(".py")]
    before, after = ({name: each.files.get(name, b"") for name in sorted(names)} for each in (earlier, work))
    return diff(replace(earlier, files=before), replace(work, files=after))


def line_now(earlier: Submission, work: Submission, file: str, line: int) -> int:
    """The number that a line of the earlier work has now, or 0 if it has gone."""
    old, new = (source_lines(each.files.get(file, b"")) for each in (earlier, work))
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if start < line <= end and kind != "delete":
            return min(new_start + line - start, new_end)
    return 0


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
