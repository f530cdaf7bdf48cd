"""Counting how late work is, and holding that against the platform's own word."""

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

DAY = timedelta(hours=24)
_MINUTE = timedelta(minutes=1)
_AGES = timedelta(days=10_000_000)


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


def in_utc(time: datetime) -> datetime:
    """Python compares and subtracts two times of one zone by their clocks, ignoring daylight saving."""
    return time.astimezone(timezone.utc)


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
