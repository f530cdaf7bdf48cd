"""One report for all who share a hand-in, with nothing in it that is about one of them alone."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from grader.feedback.report import Report
from grader.model.notes import Note, NoteKind

_T = TypeVar("_T")
_FOR_ALL = (
    "This feedback is for the whole group, so it leaves out any mark, penalty or adjustment that is "
    "one member's own. Your final mark is in the gradebook."
)


def group_report(members: Sequence[Report], name: str) -> Report:
    """The members' reports must be on the same work."""
    report, results = members[0], [each.result for each in members]
    first = report.result
    times = {each.submission.submitted_at for each in results}
    submission = replace(
        first.submission,
        id=name,
        name=name,
        identifiers={},
        submitted_at=times.pop() if len(times) == 1 else None,
    )
    result = replace(
        first,
        submission=submission,
        notes=_common([each.notes for each in results]),
        comments=_common([each.comments for each in results]),
        # A comment on a line is about the code, whichever member's screen it was made on.
        annotations=tuple(dict.fromkeys(line for each in results for line in each.annotations)),
    )
    if any(each.accepted != first.accepted for each in results):
        result = replace(result, accepted=None)
    if all((each.criteria, each.mark) == (first.criteria, first.mark) for each in results):
        return replace(report, result=result)
    result = replace(result, mark=None, notes=(Note(NoteKind.GROUP, _FOR_ALL, False), *result.notes))
    own = [name for name in first.criteria if len({each.criteria[name] for each in results}) > 1]
    result = replace(result.with_criteria(dict.fromkeys(own, Fraction())), awaited=tuple(own))
    marks = tuple(each for each in report.marks if each.criterion not in own)
    return replace(report, result=result, marks=marks)


def _common(lists: Sequence[Sequence[_T]]) -> tuple[_T, ...]:
    return tuple(item for item in lists[0] if all(item in each for each in lists))
