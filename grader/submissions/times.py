"""Times as platforms and people write them. A form that can be read in two ways is not read."""

import re
from datetime import datetime, timedelta, timezone
from functools import lru_cache

_RESPELLINGS = (
    (r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)$", r"\1 \2:\3:\4"),  # Blackboard
    (r"([ap])\.m\b\.?", r"\1m"),
    (r"(\d{4},? \d?\d)[_.h]?(\d\d)(?= ?[ap]m|$)", r"\1:\2"),  # Brightspace, whose names hold no colon
    (r"(?:utc|gmt)(?=[+-])", ""),  # dateutil would read GMT+3 as three hours behind, as POSIX does
)
_CLOCK = re.compile(r"(?<![\d:+-])\d\d?(?::\d\d| ?[ap]m)")
_YEAR_LAST = re.compile(r"(?<![\d:])(?P<first>\d\d?)(?P<between>[-/. ])(?P<second>\d\d?)(?P=between)\d{4}")
# dateutil takes what a text lacks from a default. With two defaults, such a text gives two results.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


@lru_cache(maxsize=1024)
def parse_time(text: str, day_first: bool | None = None) -> datetime | None:
    """To the second, with a zone only if the text has one. 01/02/2026 is read only if its order is given."""
    from dateutil import parser

    text = " ".join(text[:100].lower().split())
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, spelling, text)
    numbers = _YEAR_LAST.search(text)
    if numbers and numbers["between"] == ".":
        day_first = True  # nobody writes the month first with dots
    if len(_CLOCK.findall(text)) != 1 or (numbers and day_first is None):
        return None
    try:
        time, again = (
            parser.parse(text.upper(), default=each, dayfirst=bool(numbers and day_first), tzinfos=_zone)
            for each in _DEFAULTS
        )
    except (ValueError, OverflowError):
        return None
    if time != again or str(time.year) not in text or not 1970 < time.year < 9000:
        return None
    if numbers and time.day != int(numbers["first" if day_first else "second"]):
        return None  # dateutil tries the other order when the given one is impossible
    return time.replace(microsecond=0)


def _zone(name: str | None, seconds: int | None) -> timezone | None:
    if seconds is not None:
        return timezone(timedelta(seconds=seconds))
    if name:
        raise ValueError(f"{name} can stand for several zones")
    return None
