"""Each student's due time: the policy's word for them, else the platform's, else the course's."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from grader.course.lateness import in_utc
from grader.course.policy import Policy, SpecialCase
from grader.course.worksheet import Standing, usual_due
from grader.model.notes import Note, NoteKind


@dataclass(frozen=True)
class Deadlines:
    policy: Policy
    usual: datetime | None  # the platform's due time for students with no override, if the worksheet shows it

    @classmethod
    def of(cls, policy: Policy, standings: list[Standing]) -> "Deadlines":
        if policy.due is None:
            return cls(policy, None)
        on_platform = policy.due.astimezone(policy.platform_zone or policy.due.tzinfo)
        return cls(policy, usual_due(standings, on_platform.replace(tzinfo=None)))

    def own(self, case: SpecialCase, standing: Standing) -> datetime | None:
        """None for a student who has the course's due time."""
        if case.due or self.policy.due is None:
            return case.due
        if standing.extension:
            granted = standing.extension
        elif standing.due and standing.due != self.usual:
            granted = standing.due
        else:
            return None
        own = self._placed(granted)
        brought_forward = not standing.extension and self.usual is not None and granted < self.usual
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
