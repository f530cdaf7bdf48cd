"""The final mark. Every page, file, screen and export shows this answer, and works out nothing itself."""

from collections.abc import Iterator
from fractions import Fraction

from grader.course.decisions.actions import Adjust, GiveMark
from grader.course.decisions.agreement import Agreement
from grader.course.lateness import StudentTerms, percent
from grader.feedback.attention import reason_for
from grader.model.final import Adjustment, FinalMark, Held, HoldReason
from grader.model.notes import UNSEEN_WORK, Note, NoteKind
from grader.model.results import AcceptedRepair, SubmissionResult, format_mark
from grader.model.text import listed

# A note of any of these kinds holds the mark for as long as it is there.
_HOLDING_NOTES = (
    NoteKind.GRADER_ERROR,
    NoteKind.LATE_IN_DOUBT,
    NoteKind.TIME_UNKNOWN,
    NoteKind.REPAIR_PENDING,
    NoteKind.NO_REPAIR,
)
_UNTIL_DISMISSED = (NoteKind.COMMIT_IN_DOUBT, NoteKind.NOT_SHOWN)
# No flag of these kinds can be dismissed, or a student without a mark would count as done.
ALWAYS_HELD = (
    *_HOLDING_NOTES,
    NoteKind.CONFLICT,
    NoteKind.OUT_OF_DATE,
    NoteKind.DECISION_MISSING,
    NoteKind.DECISIONS_UNPLACED,
    NoteKind.AWAITING_TUTOR,
)


def final_mark(work: SubmissionResult, terms: StudentTerms, agreement: Agreement) -> FinalMark | Held:
    """`work` has the tutors' marks and any accepted repair. Nothing is read or run here.

    A repair comes first, then the late penalty, then the adjustments; all within the scale.
    """
    if obstacles := list(_obstacles(work, agreement)):
        return Held(
            tuple(HoldReason(each.kind, each.text, reason_for(each.kind).advice) for each in obstacles)
        )
    assert work.score is not None
    working = _for_repair(work.accepted, work.score)
    working += terms.late_penalty(work, _total(work.score, working))
    working += (Adjustment(each.reason, each.marks, manual=True) for each in agreement.actions(Adjust))
    total = _total(work.score, working)
    if total < 0:
        working.append(Adjustment("A mark cannot be below 0", -total))
    elif total > terms.maximum:
        working.append(
            Adjustment(f"A mark cannot be above {format_mark(terms.maximum)}", terms.maximum - total)
        )
    return FinalMark(_total(work.score, working), tuple(working))


def _obstacles(work: SubmissionResult, agreement: Agreement) -> Iterator[Note]:
    yield from (note for note in work.notes if note.kind in _HOLDING_NOTES)
    yield from (
        note for note in work.notes if note.kind in _UNTIL_DISMISSED and note.kind not in work.dismissed
    )
    if work.score is None and not work.fault:
        yield Note(NoteKind.GRADER_ERROR, "The grader failed on this submission.")
    if work.unconfirmed and NoteKind.UNCONFIRMED not in work.dismissed:
        # The student reads this too, so it names no test and accuses nobody.
        yield Note(NoteKind.UNCONFIRMED, "Staff have yet to check passes that a second run did not confirm.")
    yield from agreement.obstacles
    has_program = bool(work.submission.entry or work.accepted)
    adjustments = [each.marks for each in agreement.actions(Adjust)]
    # An adjustment is how staff mark work that the grader could not. One that takes marks off is no mark.
    is_marked_by_hand = any(marks >= 0 for marks in adjustments)
    if not (has_program or is_marked_by_hand):
        yield from (note for note in work.notes if note.kind in UNSEEN_WORK)
    # Nobody waits for a tutor's marks on work that is not there, unless staff have found some.
    if has_program or any(marks > 0 for marks in adjustments) or work.score:
        # A mark that is disputed or out of date is a reason of its own.
        given = {*agreement.disputed, *(each.action.question for each in agreement.out_of_date)}
        if names := [name for name in work.awaited if GiveMark(name, Fraction()).question not in given]:
            yield Note(NoteKind.AWAITING_TUTOR, f"A tutor has yet to mark {listed(names)}.")


def _total(score: Fraction, working: list[Adjustment]) -> Fraction:
    return sum((each.amount for each in working), score)


def _for_repair(repair: AcceptedRepair | None, score: Fraction) -> list[Adjustment]:
    """None unless the student gains, so that a repair never lowers a mark."""
    if repair is None or repair.worth <= score:
        return []
    working = [
        Adjustment(f"With the repair, the work earns {format_mark(repair.score)}", repair.score - score)
    ]
    if repair.penalty:
        reason = f"Penalty for the repair: {percent(repair.penalty)} of {format_mark(repair.score)}"
        working.append(Adjustment(reason, repair.worth - repair.score))
    return working
