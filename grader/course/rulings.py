"""What staff have said of one student's work, wherever they said it: in the policy, a sheet or a decision."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction

from grader.intake.wording import listed
from grader.model.annotation import Annotation
from grader.model.assignment import Assignment
from grader.model.credit import Credit, add_up
from grader.model.results import AcceptedRepair, Adjustment, SubmissionResult, format_mark, raw_mark
from grader.model.submission import AWAITING_TUTOR, CONFLICT, Note, Submission

MarkCopy = Callable[[Submission], SubmissionResult]  # runs a changed program confined, and marks it


@dataclass(frozen=True)
class GivenMark:
    criterion: str
    marks: Fraction
    source: str = field(compare=False)  # such as "monday.csv:4"


@dataclass(frozen=True)
class RepairChoice:
    accepted: bool
    penalty: Fraction = Fraction()  # a share of the repaired mark
    files: Mapping[str, bytes] = field(default_factory=dict)  # as staff mended them; none for the grader's
    reason: str = field(default="", compare=False)
    source: str = field(default="", compare=False)

    def __str__(self) -> str:
        if not self.accepted:
            return "refused"
        what = "a mended copy" if self.files else "the grader's repair"
        return f"{what} at a penalty of {format_mark(self.penalty * 100)}%"


@dataclass(frozen=True)
class Rulings:
    marks: tuple[GivenMark, ...] = ()
    repairs: tuple[RepairChoice, ...] = ()
    comments: tuple[str, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    notes: tuple[Note, ...] = ()

    def __add__(self, other: "Rulings") -> "Rulings":
        return Rulings(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))


def with_tutors_marks(assignment: Assignment, result: SubmissionResult, rulings: Rulings) -> SubmissionResult:
    """A criterion on which staff differ gets none of their marks."""
    credits, notes, awaited = [], [], []
    for name in assignment.by_tutor:
        given = [each for each in rulings.marks if each.criterion == name]
        weight = assignment.rubric[name]
        marks = {each.marks for each in given}
        if len(marks) == 1 and given[0].marks <= weight:
            credits.append(Credit(name, given[0].marks, weight, "tutor"))
            continue
        awaited.append(name)
        if given:  # one alone is too high if the rubric has changed since
            said = "; ".join(f"{format_mark(each.marks)} ({each.source})" for each in given)
            text = f"Staff have yet to settle the mark for {name}, out of {format_mark(weight)}: {said}."
            notes.append(Note(CONFLICT, text))
    if awaited and not notes:
        notes.append(Note(AWAITING_TUTOR, f"A tutor has yet to mark {listed(awaited)}.", needs_human=False))
    earned = add_up({each.criterion: assignment.rubric[each.criterion] for each in credits}, credits)
    return replace(
        result.with_criteria(earned),
        credits=(*result.credits, *credits),
        awaited=tuple(awaited),
        notes=(*result.notes, *notes),
    )


def with_repair(
    assignment: Assignment,
    result: SubmissionResult,
    choices: tuple[RepairChoice, ...],
    for_everyone: RepairChoice | None,
    mark_copy: MarkCopy,
) -> SubmissionResult:
    """A choice for this student stands in the place of the rule `for_everyone`."""
    if any(each != choices[0] for each in choices):
        said = "; ".join(f"{each} ({each.source})" for each in choices)
        return _noted(result, Note(CONFLICT, f"Staff have yet to agree on a repair: {said}."))
    choice = choices[0] if choices else for_everyone
    if choice is None or result.score is None:
        return result
    if not choice.accepted:
        return _noted(result, Note("repair-refused", f"No repair counts. {choice.reason}".strip(), False))
    if choice.files:
        copy = mended(assignment, result.submission, choice.files)
    elif result.repair:
        copy = result.repair.submission
    elif choices:
        text = (
            "Staff accepted the grader's repair, but this run has none. The work counts as it was handed in."
        )
        return _noted(result, Note("no-repair", text))
    else:
        return result
    return _with_copy(assignment, result, choice, mark_copy(copy))


def mended(assignment: Assignment, submission: Submission, files: Mapping[str, bytes]) -> Submission:
    """With `files` in place of those of the same names. Where there was nothing to grade, it is the first."""
    entry = submission.entry or (assignment.file if assignment.file in files else next(iter(files)))
    return replace(submission, files={**submission.files, **files}, entry=entry)


def _with_copy(
    assignment: Assignment, result: SubmissionResult, choice: RepairChoice, copy: SubmissionResult
) -> SubmissionResult:
    from grader.repairs.patches import diff

    if copy.score is None:
        return replace(_noted(result, Note("grader-error", str(copy.fault))), score=None)
    from_tutors = {name: result.criteria[name] for name in assignment.by_tutor}
    empty = dict.fromkeys(copy.submission.files, b"")  # so that a file which staff added shows as new
    before = replace(result.submission, files={**empty, **result.submission.files})
    accepted = AcceptedRepair(
        diff(before, copy.submission),
        raw_mark({**copy.criteria, **from_tutors}, copy.rules),
        choice.penalty,
        choice.reason,
        by_staff=bool(choice.files),
    )
    if choice.files and not copy.started:
        result = _noted(result, Note("repair-broken", "The copy that staff mended does not load."))
    return replace(result, accepted=accepted)


def _noted(result: SubmissionResult, note: Note) -> SubmissionResult:
    return replace(result, notes=(*result.notes, note))
