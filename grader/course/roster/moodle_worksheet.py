"""What Moodle's grading worksheet says of each student's work, in its `Status` and `Due date` columns."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from grader.course.roster.class_list import Roster
from grader.model.errors import GraderError
from grader.model.notes import Note, NoteKind
from grader.submissions.times import parse_time

_MINUTE = timedelta(minutes=1)

_AGES = timedelta(days=10_000_000)
_UNITS = {"year": 365 * 86_400, "day": 86_400, "hour": 3600, "min": 60, "sec": 1}  # in seconds
_AMOUNT = re.compile(rf"(\d{{1,3}}) ({'|'.join(_UNITS)})")
_LATE = re.compile(r"\d.* late\b")
_EXTENSION = "extension granted until:"


@dataclass(frozen=True)
class Lateness:
    """How long after the due time work came, as closely as a platform says."""

    least: timedelta
    most: timedelta

    def gap_to(self, delay: timedelta) -> timedelta:
        """How far `delay` lies outside this range. It may have been counted from a time without seconds."""
        if delay > self.most:
            return delay - self.most
        if delay + _MINUTE <= self.least or delay <= timedelta() < self.least:
            return self.least - delay
        return timedelta()

    def nearest_to(self, delay: timedelta) -> timedelta:
        return min(max(delay, self.least), self.most)


ON_TIME = Lateness(-_AGES, timedelta())


LATE = Lateness(timedelta(seconds=1), _AGES)


@dataclass(frozen=True)
class PlatformStatus:
    """One student's row. Its times are clock times in the zone of the teacher who downloaded it."""

    lateness: Lateness | None = None  # None if the platform does not say
    due: datetime | None = None  # in a column that is there once any student has an override
    extension: datetime | None = None
    seconds: int = 0  # of the submission time, which is shown only to the minute


def state_of(roster: Roster, person: int) -> str:
    """The first word of the status: submitted, draft, reopened or no. Empty if there is no status."""
    words = roster.cell(person, "status").lower().split()
    return words[0] if words else ""


def is_marked_late(roster: Roster, person: int) -> bool:
    return any(map(_LATE.search, _status_parts(roster, person)))


def why_work_is_elsewhere(roster: Roster, person: int) -> Note | None:
    """For a student with nothing in the download: whether the platform says that they handed work in."""
    state = state_of(roster, person)
    if state == "reopened":
        text = "The attempt was reopened and not handed in again, so the download lacks the earlier work."
        return Note(NoteKind.REOPENED, text)
    # Moodle gives a time to a student who only opened the form, and then its status says "No submission".
    if state in ("submitted", "draft") or (roster.has_time(person) and state != "no"):
        return Note(
            NoteKind.NOT_IN_DOWNLOAD, "The platform lists work from this student, but none was found."
        )
    return None


def statuses(roster: Roster) -> list[PlatformStatus]:
    """For each person. No other class list says more than whether work is late."""
    people = range(len(roster.people))
    if "moodle_id" not in roster.columns:
        return [PlatformStatus(LATE if is_marked_late(roster, person) else None) for person in people]
    return [_status(roster, person) for person in people]


def shows_a_deadline(roster: Roster) -> bool:
    """Whether the assignment is known to have one on the platform. If not, "not late" says little."""
    for person in range(len(roster.people)):
        if is_marked_late(roster, person) or "overdue" in roster.cell(person, "status").lower():
            return True
    return "due" in roster.columns


def usual_due(all_statuses: list[PlatformStatus], course_due: datetime) -> datetime | None:
    """The `Due date` of the students with no override. `course_due` is the policy's, on the same clock."""
    counts = Counter(each.due for each in all_statuses if each.due)
    if (minute := course_due.replace(second=0)) in counts:
        return minute
    return max(counts, key=lambda due: (counts[due], -abs(due - course_due)), default=None)


def _status_parts(roster: Roster, person: int) -> list[str]:
    return " ".join(roster.cell(person, "status").lower()[:1000].split()).split(" - ")


def _status(roster: Roster, person: int) -> PlatformStatus:
    lateness = ON_TIME if state_of(roster, person) in ("submitted", "draft") else None
    extension, seconds = None, 0
    for part in _status_parts(roster, person):
        if part.startswith(_EXTENSION):
            extension = _time(roster, person, part.removeprefix(_EXTENSION).strip())
        elif _LATE.search(part):
            lateness = _lateness(part)
            seconds = lateness.least.seconds % 60 if "sec" in part else 0
    due = roster.cell(person, "due")
    return PlatformStatus(
        lateness, None if due in ("", "-") else _time(roster, person, due), extension, seconds
    )


def _lateness(text: str) -> Lateness:
    """Moodle gives the largest unit and the next, and drops the rest: "1 day 3 hours" is 27 to 28 hours."""
    amounts = _AMOUNT.findall(text)
    if not amounts:
        return LATE
    least = sum(int(number) * _UNITS[unit] for number, unit in amounts)
    largest = max(_UNITS[unit] for _, unit in amounts)
    next_unit = max((size for size in _UNITS.values() if size < largest), default=1)
    return Lateness(timedelta(seconds=least), timedelta(seconds=least + next_unit - 1))


def _time(roster: Roster, person: int, text: str) -> datetime:
    time = parse_time(text)
    if time is None or time.tzinfo:
        raise GraderError(
            f"{roster.where(person)}: {text!r} is not a date and time as Moodle writes them. "
            "Use the worksheet as it was downloaded, in English."
        )
    return time
