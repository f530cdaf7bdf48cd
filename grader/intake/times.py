"""Times as platforms and people write them. A form that can be read in two ways is not read."""

import re
from datetime import datetime

_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y", "%d.%m.%Y")
_CLOCKS = ("%H:%M:%S", "%H:%M", "%I:%M %p", "%I:%M:%S %p")
# In order; together they leave "<day> <clock>" and perhaps " <offset>".
_TIDYING = (
    (r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)$", r"\1 \2:\3:\4"),  # Blackboard
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b", ""),
    (r"(?<=\d)t(?=\d)|,|\bat\b", " "),
    (r"\s*([ap])\.?m\b\.?", r" \1m"),
    (r"\bsept\b", "sep"),
    (r"(?<=[a-z])\.", ""),
    (r"\s+", " "),
    (r"(?<=\d{4} )(\d?\d)[_.h]?(\d\d)(?= [ap]m$|$)", r"\1:\2"),  # Brightspace, whose names hold no colon
    (r"(?<=\d{4} )(\d?\d)(?= [ap]m$)", r"\1:00"),
    (r"(:\d\d:\d\d)\.\d+", r"\1"),
    (r" ?(z|utc|gmt)$", " +00:00"),
    (r"(:\d\d) ?([+-]\d\d):?(\d\d)$", r"\1 \2:\3"),
)


def parse_time(text: str, day: str | None = None) -> datetime | None:
    """To the second, with a zone only if the text has one. `day` is one more strptime form for the date."""
    text = text.strip().lower()[:100]
    for pattern, tidy in _TIDYING:
        text = re.sub(pattern, tidy, text).strip()
    if not (match := re.fullmatch(r"(.+) (\d?\d:[\d:]+(?: [ap]m)?)(?: ([+-]\d\d:\d\d))?", text)):
        return None
    date = _first(match[1], (*_DAYS, day) if day else _DAYS)
    clock = _first(match[2], _CLOCKS)
    offset = _first(match[3], ("%z",)) if match[3] else datetime.min
    if date and clock and offset and 1970 < date.year < 9000:
        return datetime.combine(date.date(), clock.time(), offset.tzinfo)
    return None


def _first(text: str, forms: tuple[str, ...]) -> datetime | None:
    for form in forms:
        try:
            return datetime.strptime(text, form)
        except ValueError:
            continue
    return None
