"""What course policy makes of one student's raw mark."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fractions import Fraction

from grader.course.lateness import Lateness, after_days, in_utc, started_days
from grader.course.policy import LateRule
from grader.course.rulings import MarkCopy, RepairChoice, Rulings, with_repair, with_tutors_marks
from grader.model.assignment import Assignment
from grader.model.results import AcceptedRepair, Adjustment, SubmissionResult, format_mark
from grader.model.submission import Note, Submission
from grader.plurals import counted

_LEAST_ZONE_GAP = timedelta(minutes=14)  # zones differ by a quarter of an hour or more


@dataclass(frozen=True)
class Terms:
    """The policy as it applies to one student."""

    maximum: Fraction
    due: datetime | None
    extended: bool
    late: LateRule
    adjustments: tuple[Adjustment, ...]
    platform_says: Lateness | None = None  # None if it says nothing, or staff have overruled it
    zone_in_doubt: bool = False  # whether a wrong `platform_zone` could be why the platform disagrees
    rulings: Rulings = Rulings()  # noqa: RUF009 (it is frozen)
    usual_repair: RepairChoice | None = None  # the policy's rule for everyone

    @property
    def cut_off(self) -> datetime | None:
        if self.due is None or self.late.cut_off is None:
            return None
        return after_days(self.due, self.late.cut_off.days) + self.late.cut_off.rest

    def rule_on(
        self, assignment: Assignment, result: SubmissionResult, decided: Rulings, mark_copy: MarkCopy
    ) -> SubmissionResult:
        """Settle it with all that staff have said: in the policy, in the sheets, and what they `decided`."""
        rulings = self.rulings + decided
        result = with_tutors_marks(assignment, result, rulings)
        result = with_repair(assignment, result, rulings.repairs, self.usual_repair, mark_copy)
        result = replace(
            result,
            comments=rulings.comments,
            annotations=rulings.annotations,
            notes=(*result.notes, *rulings.notes),
        )
        return replace(self, adjustments=self.adjustments + rulings.adjustments).settle(result)

    def settle(self, result: SubmissionResult) -> SubmissionResult:
        """A repair comes first, then the late penalty, then the adjustments; all within the scale."""
        result = replace(result, notes=(*result.notes, *self._notes(result)))
        if result.score is None:
            return result
        adjustments = _for_repair(result.accepted, result.score)
        earned = sum((each.amount for each in adjustments), result.score)
        if _has_work(result):
            adjustments += self._penalty(self._delay(result.submission), earned)
        adjustments += self.adjustments
        final = sum((each.amount for each in adjustments), result.score)
        if final < 0:
            adjustments.append(Adjustment("A mark cannot be below 0", -final))
        elif final > self.maximum:
            reason = f"A mark cannot be above {format_mark(self.maximum)}"
            adjustments.append(Adjustment(reason, self.maximum - final))
        return replace(result, adjustments=tuple(adjustments))

    def _delay(self, submission: Submission) -> timedelta:
        """Negative for early work."""
        if not (self.due and submission.submitted_at):
            return timedelta()
        return in_utc(submission.submitted_at) - in_utc(self.due)

    def _is_cut_off(self, delay: timedelta) -> bool:
        return bool(self.due and self.cut_off and in_utc(self.due) + delay > self.cut_off)

    def _penalty(self, delay: timedelta, score: Fraction) -> list[Adjustment]:
        if self.due is None or delay <= timedelta():
            return []
        late = f"Late by {_spell(delay)}"
        if self._is_cut_off(delay):
            return [Adjustment(f"{late}, which is past the cut-off", -score)]
        if not self.late.per_day:
            return []
        days = started_days(self.due, delay)
        share = min(days * self.late.per_day, self.late.cap)
        base, of = (score, "the earned mark") if self.late.of_earned else (self.maximum, "the maximum")
        reason = f"{late}: {counted(days, 'started day')} at {_percent(self.late.per_day)} of {of}"
        if share < days * self.late.per_day:
            reason += f", capped at {_percent(share)}"
        if share * base > score:
            reason += ", down to 0"
        return [Adjustment(reason, -min(share * base, score))]

    def _notes(self, result: SubmissionResult) -> list[Note]:
        submission = result.submission
        notes = []
        if self.due and self.extended:
            notes.append(Note("extension", f"The due time was moved to {self._clock(self.due)}.", False))
        if not (self.due and submission.submitted_at and _has_work(result)):
            return notes
        delay = self._delay(submission)
        times = f"Submitted {self._clock(submission.submitted_at)}, due {self._clock(self.due)}."
        if self._is_cut_off(delay):
            notes.append(
                Note("past-cut-off", f"{times} That is past the cut-off, so the work earns nothing.")
            )
        elif delay > timedelta():
            notes.append(Note("late", times, needs_human=False))
        if self.platform_says and self.platform_says.gap_to(delay):
            notes.append(self._dispute(times, delay, self.platform_says, result.score or Fraction()))
        return notes

    def _dispute(self, times: str, delay: timedelta, platform: Lateness, score: Fraction) -> Note:
        if platform.most <= timedelta():
            text = f"{times} The platform does not mark it late."
        elif delay <= timedelta():
            text = f"{times} The platform marks it late, but no penalty was applied."
        else:
            text = f"{times} The platform marks it late by {_spell(platform.least)}."
        ours = [each.amount for each in self._penalty(delay, score) if each.amount]
        theirs = [each.amount for each in self._penalty(platform.nearest_to(delay), score) if each.amount]
        if self.zone_in_doubt and ours != theirs and platform.gap_to(delay) >= _LEAST_ZONE_GAP:
            return Note("late-in-doubt", f"{text} Staff have to confirm the times.")
        return Note("late-disputed", text)

    def _clock(self, time: datetime) -> str:
        time = time.astimezone(self.due.tzinfo) if self.due else time
        return time.strftime("%Y-%m-%d %H:%M:%S %Z" if time.second else "%Y-%m-%d %H:%M %Z")

    def is_disputed(self, submission: Submission) -> bool:
        """Whether the platform gives this work another lateness than its times do."""
        if not (self.platform_says and self.due and submission.submitted_at and submission.entry):
            return False
        return bool(self.platform_says.gap_to(self._delay(submission)))


def _has_work(result: SubmissionResult) -> bool:
    """Staff can mark or mend what the grader could not run, such as a notebook. That can be late too."""
    return bool(result.submission.entry or result.accepted or result.score)


def _for_repair(repair: AcceptedRepair | None, score: Fraction) -> list[Adjustment]:
    """None unless the student gains, so that a repair never lowers a mark."""
    if repair is None or repair.worth <= score:
        return []
    adjustments = [
        Adjustment(f"With the repair, the work earns {format_mark(repair.score)}", repair.score - score)
    ]
    if repair.penalty:
        reason = f"Penalty for the repair: {_percent(repair.penalty)} of {format_mark(repair.score)}"
        adjustments.append(Adjustment(reason, repair.worth - repair.score))
    return adjustments


def _spell(delay: timedelta) -> str:
    hours, rest = divmod(delay.seconds, 3600)
    parts = ((delay.days, "day"), (hours, "hour"), (rest // 60, "minute"), (rest % 60, "second"))
    return " ".join([counted(number, unit) for number, unit in parts if number][:2])


def _percent(share: Fraction) -> str:
    return f"{float(share * 100):g}%"
