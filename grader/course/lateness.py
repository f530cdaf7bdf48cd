"""Lateness: each student's due time, what late work costs, and where the platform says otherwise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fractions import Fraction

from grader.course.decisions.actions import AcceptRepair, Decision
from grader.course.policy import LateRule, Policy, SpecialCase, in_utc
from grader.course.roster.moodle_worksheet import Lateness, PlatformStatus, usual_due
from grader.model.final import Adjustment
from grader.model.notes import Note, NoteKind
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.model.text import counted, listed

_LEAST_ZONE_GAP = timedelta(minutes=14)  # zones differ by a quarter of an hour or more

DAY = timedelta(hours=24)

_NOT_RUN = (NoteKind.CODE_NOT_RUN, NoteKind.UNREADABLE, NoteKind.REFUSED, NoteKind.SEVERAL_CANDIDATES)


@dataclass(frozen=True)
class Deadlines:
    """A student's due time is the policy's for them, or else the platform's, or else the course's."""

    policy: Policy
    usual: datetime | None  # the platform's due time for students with no override, if the worksheet shows it

    @classmethod
    def of(cls, policy: Policy, statuses: list[PlatformStatus]) -> "Deadlines":
        if policy.due is None:
            return cls(policy, None)
        on_platform = policy.due.astimezone(policy.platform_zone or policy.due.tzinfo)
        return cls(policy, usual_due(statuses, on_platform.replace(tzinfo=None)))

    def own(self, case: SpecialCase, status: PlatformStatus) -> datetime | None:
        """None for a student who has the course's due time."""
        if case.due or self.policy.due is None:
            return case.due
        if status.extension:
            granted = status.extension
        elif status.due and status.due != self.usual:
            granted = status.due
        else:
            return None
        own = self._placed(granted)
        brought_forward = not status.extension and self.usual is not None and granted < self.usual
        # More time on the platform never leaves a student with less than the policy gives everyone.
        return own if brought_forward or in_utc(own) > in_utc(self.policy.due) else None

    def notes(self) -> Iterator[Note]:
        if self.policy.due is None or self.usual is None:
            return
        usual = self._placed(self.usual)
        if in_utc(usual) != in_utc(self.policy.due).replace(second=0):
            text = (
                f"The worksheet's due time reads as {usual:%Y-%m-%d %H:%M %Z}, but the policy's is "
                f"{self.policy.due:%Y-%m-%d %H:%M %Z}. If they are meant to be one, correct 'due', or set "
                "'platform_zone' to the zone of whoever downloaded the worksheet."
            )
            yield Note(NoteKind.PLATFORM_ZONE, text)

    def _placed(self, time: datetime) -> datetime:
        """A clock time of the platform, in the policy's zone. Of a repeated hour, the later is taken."""
        assert self.policy.due
        zone = self.policy.due.tzinfo
        time = time.replace(tzinfo=self.policy.platform_zone or zone)
        return max(in_utc(time), in_utc(time.replace(fold=1))).astimezone(zone)


@dataclass(frozen=True)
class StudentTerms:
    """The course policy as it applies to one student."""

    maximum: Fraction
    due: datetime | None
    extended: bool
    late: LateRule
    platform_says: Lateness | None = None  # None if it says nothing, or staff have overruled it
    zone_in_doubt: bool = False  # whether a wrong `platform_zone` could be why the platform disagrees
    decisions: tuple[Decision, ...] = ()  # from the policy and the sheets
    repairs: AcceptRepair | None = None  # the policy's rule for everyone
    needs_time: bool = False  # whether work with no submission time may be late, and so has no mark

    @property
    def has_penalty(self) -> bool:
        return bool(self.due and (self.late.per_day or self.late.cut_off is not None))

    @property
    def cut_off(self) -> datetime | None:
        if self.due is None or self.late.cut_off is None:
            return None
        return after_days(self.due, self.late.cut_off.days) + self.late.cut_off.rest

    def late_penalty(self, work: SubmissionResult, earned: Fraction) -> list[Adjustment]:
        return self._penalty(self._delay(work.submission), earned) if _has_work(work) else []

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
        base, of = (score, "the earned mark") if self.late.of == "earned" else (self.maximum, "the maximum")
        reason = f"{late}: {counted(days, 'started day')} at {percent(self.late.per_day)} of {of}"
        if share < days * self.late.per_day:
            reason += f", capped at {percent(share)}"
        if share * base > score:
            reason += ", down to 0"
        return [Adjustment(reason, -min(share * base, score))]

    def notes(self, result: SubmissionResult) -> list[Note]:
        submission = result.submission
        notes = []
        if self.due and self.extended:
            notes.append(
                Note(NoteKind.EXTENSION, f"The due time was moved to {self._clock(self.due)}.", False)
            )
        if not (self.due and (_has_work(result) or _is_handed_in(submission))):
            return notes
        if not submission.submitted_at:
            return [_time_unknown(submission), *notes] if self.needs_time else notes
        delay = self._delay(submission)
        times = f"Submitted {self._clock(submission.submitted_at)}, due {self._clock(self.due)}."
        if self._is_cut_off(delay) and _has_work(result):
            notes.append(
                Note(NoteKind.PAST_CUT_OFF, f"{times} That is past the cut-off, so the work earns nothing.")
            )
        elif delay > timedelta():
            notes.append(Note(NoteKind.LATE, times, needs_human=False))
        if self.platform_says and self.platform_says.gap_to(delay) and _has_work(result):
            notes.append(self._dispute(times, delay, self.platform_says, _at_stake(result)))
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
            return Note(NoteKind.LATE_IN_DOUBT, f"{text} Staff have to confirm the times.")
        return Note(NoteKind.LATE_DISPUTED, text)

    def _clock(self, time: datetime) -> str:
        time = time.astimezone(self.due.tzinfo) if self.due else time
        return time.strftime("%Y-%m-%d %H:%M:%S %Z" if time.second else "%Y-%m-%d %H:%M %Z")

    def is_disputed(self, submission: Submission) -> bool:
        """Whether the platform gives this work another lateness than its times do."""
        if not (self.platform_says and self.due and submission.submitted_at and submission.entry):
            return False
        return bool(self.platform_says.gap_to(self._delay(submission)))


def _has_work(result: SubmissionResult) -> bool:
    """Staff can mark or fix what the grader could not run, such as a PDF. That can be late too."""
    return bool(result.submission.entry or result.accepted or result.score)


def _is_handed_in(submission: Submission) -> bool:
    """Whether or not the grader could run it."""
    return bool(submission.entry) or any(note.kind in _NOT_RUN for note in submission.notes)


def _time_unknown(submission: Submission) -> Note:
    text = "It is not known when this was handed in, or whether it was late."
    if submission.marked_late:
        text = "The platform marks this late but gives no time, so the penalty is not known."
    return Note(NoteKind.TIME_UNKNOWN, text)


def _at_stake(result: SubmissionResult) -> Fraction:
    """What lateness could cost. Work that earns nothing by itself may do so with its repair."""
    return max(result.score or Fraction(), result.accepted.worth if result.accepted else Fraction())


def _spell(delay: timedelta) -> str:
    hours, rest = divmod(delay.seconds, 3600)
    parts = ((delay.days, "day"), (hours, "hour"), (rest // 60, "minute"), (rest % 60, "second"))
    return " ".join([counted(number, unit) for number, unit in parts if number][:2])


def percent(share: Fraction) -> str:
    return f"{float(share * 100):g}%"


def after_days(due: datetime, days: timedelta) -> datetime:
    """When those late days end: at the same clock time or after 24 hours each, whichever is later."""
    if not days:
        return in_utc(due)
    on_the_clock = due + days
    return max(in_utc(due) + days, in_utc(on_the_clock), in_utc(on_the_clock.replace(fold=1)))


def started_days(due: datetime, delay: timedelta) -> int:
    if delay <= timedelta():
        return 0
    days = max(delay.days, 1)
    while in_utc(due) + delay > after_days(due, days * DAY):
        days += 1
    return days


def with_time_required(submission: Submission, terms: StudentTerms, roster_has_times: bool) -> StudentTerms:
    """Where neither a platform nor the roster has times, work is late only if the policy says so."""
    has_times = bool(submission.origin or roster_has_times) and not _is_canvas(submission)
    has_times = has_times or any(note.kind == NoteKind.UNCOMMITTED for note in submission.notes)
    return replace(terms, needs_time=terms.has_penalty and (submission.marked_late or has_times))


def marked_late_notes(submission: Submission, terms: StudentTerms) -> Iterator[Note]:
    if (
        submission.marked_late
        and _is_handed_in(submission)
        and not (submission.submitted_at or terms.has_penalty)
    ):
        yield Note(
            NoteKind.LATE_WITHOUT_TIME, "The platform marks this late. No policy sets a penalty for that."
        )


def cohort_notes(
    submissions: Sequence[Submission], terms: Mapping[str, StudentTerms], policy: Policy
) -> list[Note]:
    """For staff: whose times are unknown, and whose the platform disputes."""
    return [*_untimed(submissions, policy), *_disputed(submissions, terms)]


def _is_canvas(submission: Submission) -> bool:
    """Canvas gives no times, but what it does not mark as late was on time."""
    return submission.origin is not None and submission.origin.platform == "Canvas"


def _untimed(submissions: Sequence[Submission], policy: Policy) -> Iterator[Note]:
    untimed = [each for each in submissions if each.entry and not each.submitted_at]
    ids = [each.id for each in untimed if each.marked_late or not _is_canvas(each)]
    if policy.due and ids:
        text = (
            f"No submission time is known, so no late penalty can be worked out, for {listed(ids)}. "
            "Give times in the roster's 'Submitted at' column, or as 'submitted' in the policy."
        )
        yield Note(NoteKind.NO_TIMES, text)


def _disputed(submissions: Sequence[Submission], terms: Mapping[str, StudentTerms]) -> Iterator[Note]:
    if ids := [each.id for each in submissions if terms[each.id].is_disputed(each)]:
        text = (
            f"The platform and the policy disagree on how late the work is, for {listed(ids)}. Check 'due', "
            "and set 'platform_zone' to the zone of the roster's times. In Moodle, that is the zone of "
            "whoever downloaded the worksheet."
        )
        yield Note(NoteKind.PLATFORM_ZONE, text)
