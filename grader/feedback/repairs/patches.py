"""Making edits to a submission's bytes. Every edit is kept in terms of the files as they were handed in."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import unified_diff
from itertools import accumulate, pairwise

from grader.feedback.repairs.editor.protocol import Edit, Splice
from grader.model.results import RepairEdit
from grader.model.submission import Submission, source_text

CONTEXT = 2  # lines around a change in the diff


def apply(submission: Submission, edits: Sequence[Edit]) -> Submission:
    files = dict(submission.files)
    for name in {edit.file for edit in edits}:
        pieces, position = [], 0
        for splice in _splices(edits, name):
            pieces += [files[name][position : splice.start], splice.text.encode("latin-1")]
            position = splice.end
        files[name] = b"".join(pieces) + files[name][position:]
    return replace(submission, files=files)


def clash(edits: Sequence[Edit]) -> bool:
    """Whether two of their splices change the same bytes, or insert at the same place."""
    for name in {edit.file for edit in edits}:
        pairs = pairwise(_splices(edits, name))
        if any(one.end > other.start or one.start == other.end for one, other in pairs):
            return True
    return False


def rebased(edit: Edit, made: Sequence[Edit]) -> Edit | None:
    """An edit to the files after `made`, as an edit to those before. None if it changes what they wrote."""
    earlier = _splices(made, edit.file)
    splices = []
    for splice in edit.splices:
        shift = 0
        for other in earlier:
            start = other.start + shift
            if splice.start >= start + len(other.text):
                shift += len(other.text) - (other.end - other.start)
            elif splice.end > start:
                return None
            else:
                break
        splices.append(Splice(splice.start - shift, splice.end - shift, splice.text))
    return replace(edit, splices=tuple(splices))


def describe(submission: Submission, edits: Sequence[Edit]) -> tuple[RepairEdit, ...]:
    """In the order of the files. Edits that say the same are one."""
    lines: dict[tuple[str, str, str], set[int]] = {}
    for edit in sorted(edits, key=lambda each: (each.file, each.splices[0].start)):
        ends = list(accumulate(map(len, submission.files[edit.file].splitlines(keepends=True))))[:-1]
        touched = lines.setdefault((edit.kind, edit.sentence, edit.file), set())
        for splice in edit.splices:
            first, last = bisect_right(ends, splice.start), bisect_right(ends, splice.end - 1)
            touched.update(range(first + 1, max(first, last) + 2))
    return tuple(RepairEdit(*said, tuple(sorted(numbers))) for said, numbers in lines.items())


def diff(before: Submission, after: Submission) -> str:
    return "".join(line + "\n" for name in sorted(before.files) for line in _diff(name, before, after))


def _diff(name: str, before: Submission, after: Submission) -> Iterator[str]:
    old, new = before.files[name], after.files[name]
    if old != new:
        yield from unified_diff(_lines(old), _lines(new), f"a/{name}", f"b/{name}", n=CONTEXT, lineterm="")


def _lines(content: bytes) -> list[str]:
    return source_text(content).removesuffix("\n").split("\n")


def _splices(edits: Sequence[Edit], name: str) -> list[Splice]:
    splices = (splice for edit in edits if edit.file == name for splice in edit.splices)
    return sorted(splices, key=lambda splice: (splice.start, splice.end))
