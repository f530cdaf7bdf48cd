"""How much longer a submission will take, judged by its cases so far."""

from time import monotonic

from grader.runner.entry import Entry
from grader.runner.worker import SLOW_CASE_SECONDS


def seconds_left(entry: Entry) -> float:
    """On one core, at its pace since its first slow case: libraries tend to end with their large ones."""
    running = _slow_cases_running(entry)
    slow = [position for position, each in entry.seen.items() if each.seconds >= SLOW_CASE_SECONDS]
    slow += entry.timeouts
    if running and not slow:
        times = running
    else:
        first = min(slow or entry.seen, default=0)
        times = [each.seconds for position, each in entry.seen.items() if position >= first]
    if not times:
        return 0.0
    cases: float = len(entry.needed)
    if entry.max_timeouts and entry.timeouts:  # it is cut short once it has had enough of them
        timeouts_left = max(entry.max_timeouts - len(entry.timeouts), 1)
        cases = min(cases, timeouts_left * len(times) / len(entry.timeouts))
    return max(cases * sum(times) / len(times) - sum(running), 0.0)


def _slow_cases_running(entry: Entry) -> list[float]:
    """How long each has taken so far."""
    now = monotonic()
    return [SLOW_CASE_SECONDS + now - each.slow_since for each in entry.flights if each.slow_since]
