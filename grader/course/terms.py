"""What course policy makes of one student's raw mark."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from fractions import Fraction

from grader.course.policy import LateRule
from grader.model.results import Adjustment, SubmissionResult, format_mark
from grader.model.submission import Note, Submission
from grader.plurals import counted

_DAY = timedelta(hours=24)


@dataclass(frozen=True)
class Terms:
    """The policy as it applies to one student."""

    maximum: Fraction
    due: datetime | None
    extended: bool
    late: LateRule
    adjustments: tuple[Adjustment, ...]

    @property
    def cut_off(self) -> datetime | None:
        if self.due is None or self.late.cut_off is None:
            return None
        return self.due.astimezone(timezone.utc) + self.late.cut_off

    def settle(self, result: SubmissionResult) -> SubmissionResult:
        """The late penalty comes first, then the manual adjustments; the outcome stays within the scale."""
        result = replace(result, notes=(*result.notes, *self._notes(result.submission)))
        if result.score is None:
            return result
        adjustments = [*self._penalty(result.submission, result.score), *self.adjustments]
        final = sum((each.amount for each in adjustments), result.score)
        if final < 0:
            adjustments.append(Adjustment("A mark cannot be below 0", -final))
        elif final > self.maximum:
            reason = f"A mark cannot be above {format_mark(self.maximum)}"
            adjustments.append(Adjustment(reason, self.maximum - final))
        return replace(result, adjustments=tuple(adjustments))

    def _delay(self, submission: Submission) -> timedelta:
        if not (self.due and submission.submitted_at and submission.entry):
            return timedelta()
        # In UTC, because Python subtracts two times of one zone by their clocks, ignoring daylight saving.
        return max(
            submission.submitted_at.astimezone(timezone.utc) - self.due.astimezone(timezone.utc), timedelta()
        )

    def _is_cut_off(self, submission: Submission) -> bool:
        return self.late.cut_off is not None and self._delay(submission) > self.late.cut_off

    def _penalty(self, submission: Submission, score: Fraction) -> list[Adjustment]:
        if not (delay := self._delay(submission)):
            return []
        late = f"Late by {_spell(delay)}"
        if self._is_cut_off(submission):
            return [Adjustment(f"{late}, which is past the cut-off", -score)]
        if not self.late.per_day:
            return []
        days = -(-delay // _DAY)
        share = min(days * self.late.per_day, self.late.cap)
        base, of = (score, "the earned mark") if self.late.of_earned else (self.maximum, "the maximum")
        reason = f"{late}: {counted(days, 'started day')} at {_percent(self.late.per_day)} of {of}"
        if share < days * self.late.per_day:
            reason += f", capped at {_percent(share)}"
        if share * base > score:
            reason += ", down to 0"
        return [Adjustment(reason, -min(share * base, score))]

    def _notes(self, submission: Submission) -> list[Note]:
        notes = []
        if self.due and self.extended:
            notes.append(Note("extension", f"The due time was moved to {self._clock(self.due)}.", False))
        if not (self.due and submission.submitted_at and submission.entry):
            return notes
        times = f"Submitted {self._clock(submission.submitted_at)}, due {self._clock(self.due)}"
        if self._is_cut_off(submission):
            notes.append(
                Note("past-cut-off", f"{times}. That is past the cut-off, so the work earns nothing.")
            )
        elif self._delay(submission):
            notes.append(Note("late", f"{times}.", needs_human=False))
        elif submission.marked_late and not self.extended:
            notes.append(
                Note("late-disputed", f"{times}. The platform marks it late, but no penalty was applied.")
            )
        return notes

    def _clock(self, time: datetime) -> str:
        time = time.astimezone(self.due.tzinfo) if self.due else time
        return time.strftime("%Y-%m-%d %H:%M:%S %Z" if time.second else "%Y-%m-%d %H:%M %Z")


def _spell(delay: timedelta) -> str:
    hours, rest = divmod(delay.seconds, 3600)
    parts = ((delay.days, "day"), (hours, "hour"), (rest // 60, "minute"), (rest % 60, "second"))
    return " ".join([counted(number, unit) for number, unit in parts if number][:2])


def _percent(share: Fraction) -> str:
    return f"{float(share * 100):g}%"
