"""The events of a traced run, and the way back through them from a value to where it was computed.

An event can have read many others, and only one is followed: the one that carries the value, if any does.
Whichever that is, all that is reported is what the run did.
"""

from __future__ import annotations

from ...literal import spelling
from ..tracebacks import is_plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_SHOWN = 60  # characters of a value
MAX_FOLLOWED = 14
MAX_REPORTED = 6
MAX_SEARCHED = 400
SCALARS = (int, float, str, bool, type(None))
CONTAINERS = (list, tuple, set, dict, frozenset)


class Brief:
    """A value that is no scalar, as it was at one moment."""

    __slots__ = ("last", "size", "text")

    def __init__(self, value: Any) -> None:
        kind = type(value)
        self.size = len(value) if kind in CONTAINERS else None
        self.last = value[-1] if kind is list and value and type(value[-1]) is str else None
        self.text = f"<{kind.__name__}>" if self.size is None else f"<{kind.__name__} of length {self.size}>"
        if (
            self.size is not None
            and self.size <= 12
            and is_plain(value)
            and len(text := repr(value)) <= MAX_SHOWN
        ):
            self.text = text


def captured(value: object) -> object:
    if type(value) in SCALARS:
        return value
    number = spelling.numpy_number(value)
    return Brief(value) if number is None else number


def shown(value: Any) -> str:
    if type(value) is Brief:
        return value.text
    if type(value) is int and value.bit_length() > 3 * MAX_SHOWN:
        return "<a large int>"
    text = repr(value[:MAX_SHOWN] if type(value) is str else value)
    return text if len(text) <= MAX_SHOWN else text[: MAX_SHOWN - 3] + "..."


class Event:
    __slots__ = ("how", "name", "number", "place", "reads", "test", "value", "variables")

    def __init__(
        self,
        number: int,
        place: tuple[str, int, str],
        how: str,  # as `Event.how` of the model has it, or "ran"
        name: str,
        value: Any,
        reads: list[Event],
        test: Event | None,  # by which it came to run
    ) -> None:
        self.number, self.place, self.how, self.name, self.value = number, place, how, name, value
        self.reads, self.test = reads, test
        self.variables: list[tuple[str, object]] = []

    @property
    def text(self) -> str:
        value = self.value.last if type(self.value) is Brief else self.value
        return value if type(value) is str else ""


def of_line(printed: Event, line: str) -> list[Event]:
    """For one line of what that statement printed, which may have been put together long before."""
    first, seen = printed, [printed]
    for event in seen:
        for read in event.reads:
            if len(seen) < MAX_SEARCHED and read not in seen and (read.text or type(read.value) is Brief):
                seen.append(read)
                if line in read.text and read.number < first.number:
                    first = read
    numbers = [int(word) for word in "".join(c if c in "0123456789" else " " for c in line[:300]).split()]
    chain = _back_from(first, numbers, line, includes_start=first is not printed)
    if first.name in ("__str__", "__repr__") and all(each.place[2] == first.name for each in chain):
        # Code that is not traced, such as a dataclass's, filled the object from what the statement read.
        others = [read for read in printed.reads if read is not first]
        rest = Event(printed.number, printed.place, printed.how, "", None, others, None)
        chain = [*chain[:1], *_back_from(rest, numbers, "", includes_start=False)][:MAX_REPORTED]
    return chain


def of_value(returned: Event) -> list[Event]:
    return _back_from(returned, [returned.value], returned.text, includes_start=False)


def of_exception(raised: Event) -> list[Event]:
    if raised.how == "raised" and raised.test:
        return _back_from(raised.test, [], "", includes_start=True)
    return _back_from(raised, [None], "", includes_start=raised.how == "raised" and bool(raised.variables))


def _back_from(event: Event, wanted: list[Any], line: str, includes_start: bool) -> list[Event]:
    """The latest first, and one for each line. Those that only hand a value on are left out first."""
    chain, places = [event], {event.place}
    for _ in range(MAX_SEARCHED):
        source = _source(event, wanted, line)
        if source is None or len(chain) > MAX_FOLLOWED:
            break
        if (
            source.place in places
            and event.test
            and event.test.place not in places
            and source.place == event.place
        ):
            source = event.test  # of a line that keeps adding to itself, what decides when it runs
        if source.place not in places or (source.how, event.how) == ("returned", "passed"):
            chain.append(source)
            places.add(source.place)
        if type(source.value) in (int, float) and source.how not in ("true", "false"):
            wanted, line = [source.value], ""
        event = source
    chain = chain[not includes_start :]
    for each, source in list(zip(chain, chain[1:], strict=False)):  # noqa: RUF007
        if (
            len(chain) > MAX_REPORTED
            and each.how in ("passed", "assigned")
            and shown(each.value) == shown(source.value)
        ):
            chain.remove(each)
    return chain[:MAX_REPORTED]


def _source(event: Event, wanted: list[Any], line: str) -> Event | None:
    def carries(read: Event) -> bool:
        value = read.value.size if type(read.value) is Brief else read.value
        return any(type(value) is type(each) and value == each for each in wanted)

    latest_first = sorted(event.reads, key=lambda read: -read.number)
    is_wording = bool(line) and event.how not in ("true", "false")
    numbers = [read for read in latest_first if type(read.value) in (int, float, bool)]
    choices = (
        [read for read in latest_first if type(read.value) is not Brief and carries(read)],
        [
            read
            for read in latest_first
            if type(read.value) is Brief and read.value.size is not None and carries(read)
        ],
        [
            read
            for read in latest_first
            if line and read.text and read.text in line and (read.reads or read.test)
        ],
        numbers if is_wording else [],
        [event.test] if is_wording and event.test else [],
        [read for read in latest_first if read.how != "passed" or read.reads],
        [event.test] if event.test else [],
        latest_first,
    )
    return next((choice[0] for choice in choices if choice), None)
