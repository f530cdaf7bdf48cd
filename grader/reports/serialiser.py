"""Records as JSON, and back. It walks their own fields, so a new field needs no work here but a default.

The text names only fields. The reader's type hints say which record each object is, so modules and classes
can be moved and renamed, and fields reordered, without harm to what was stored.
"""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from datetime import datetime, timedelta, timezone
from enum import Enum
from fractions import Fraction
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from grader.model.assignment import Assignment
from grader.model.observation import Observation, Outcome

T = TypeVar("T")
Reader = Callable[[Any], Any]
Address = tuple[str | int, ...]  # a case's id, then the number of a step and of an answer; () for the whole

_TICK = timedelta(microseconds=1)
# For each type that JSON lacks: its name, and how a value is written as text and read again.
_SCALARS: dict[str, tuple[type, Callable[[Any], str], Callable[[str], object]]] = {
    "bytes": (bytes, lambda data: base64.b64encode(data).decode(), base64.b64decode),
    "fraction": (Fraction, str, Fraction),
    "path": (Path, str, Path),
    "time": (datetime, lambda time: _time_text(time), lambda text: _time(text)),
    "span": (timedelta, lambda span: str(span // _TICK), lambda text: int(text) * _TICK),
}
# No key of a mapping can be this, since it is neither a file's name nor a word.
TAG = "/"


class Serialiser:
    """For the records about one assignment.

    The library's cases recur in every report and outweigh the rest, so each stands as its address.
    Times are left out, and stack samples are cut to what they agree on, since both vary from run to run.
    """

    def __init__(self, assignment: Assignment | None = None, by_content: bool = False) -> None:
        """With `by_content`, a digest stands for each part of the library, and nothing can be read back."""
        self._library = dict(library_parts(assignment)) if assignment else {}
        self._stand_ins: dict[int, dict[str, object]] = {}  # by id(), which lasts since `_library` holds it
        for address, part in self._library.items():
            self._stand_ins[id(part)] = (
                {TAG: hashlib.sha256(self.dumps(part).encode()).hexdigest()[:24]}
                if by_content
                else {TAG: "library", "at": address}
            )

    def dumps(self, record: object) -> str:
        return json.dumps(record, default=self._plain, separators=(",", ":"), check_circular=False)

    def loads(self, text: str, kind: type[T]) -> T:
        """A field that `kind` no longer has is passed over, and one that is new takes its default."""
        hint: Any = kind
        record: T = _reader(hint)(json.loads(text, object_hook=self._revived))
        return record

    def _plain(self, value: Any) -> dict[str, object]:
        if stand_in := self._stand_ins.get(id(value)):
            return stand_in
        if isinstance(value, Outcome) and value.samples:
            value = replace(value, samples=(value.stopped_at,))
        if hasattr(value, "__dataclass_fields__"):
            plain = {name: getattr(value, name) for name in _names(value.__class__)}
            return {TAG: value.KIND, **plain} if hasattr(value, "KIND") else plain
        for kind, (scalar, write, _) in _SCALARS.items():
            if isinstance(value, scalar):
                return {TAG: kind, "text": write(value)}
        raise TypeError(f"A record cannot hold a {type(value).__name__}.")

    def _revived(self, plain: dict[str, Any]) -> object:
        kind = plain.get(TAG)
        if kind == "library":
            return self._library[tuple(plain["at"])]
        return _SCALARS[kind][2](plain["text"]) if kind in _SCALARS else plain


def library_parts(assignment: Assignment) -> Iterator[tuple[Address, object]]:
    """Each after those that it holds."""
    for case in assignment.cases:
        for number, step in enumerate(case.steps):
            yield from (((case.id, number, index), each) for index, each in enumerate(step.answers))
            yield (case.id, number), step
        yield (case.id,), case
    yield (), assignment


@cache
def _names(record: type) -> list[str]:
    return sorted(each.name for each in fields(record) if (record, each.name) != (Observation, "seconds"))


@cache
def _reader(hint: Any) -> Reader:
    """Turns what JSON gave into a value of this type."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return _union_reader(parts)
    if origin is tuple and parts[-1] is Ellipsis:
        read = _reader(parts[0])
        return lambda items: tuple(map(read, items))
    if origin is tuple:
        return lambda items: tuple(_reader(part)(item) for part, item in zip(parts, items, strict=True))
    if origin in (Mapping, dict):
        return lambda plain: {key: _reader(parts[1])(value) for key, value in plain.items()}
    if is_dataclass(hint):
        return lambda plain: _record(hint, plain) if isinstance(plain, dict) else plain
    if isinstance(hint, type) and issubclass(hint, Enum):
        members = {each.value: each for each in hint}
        return lambda value: members.get(value, value)
    return _untyped


def _record(record: Any, plain: dict[str, Any]) -> object:
    readers = _field_readers(record)
    return record(**{name: readers[name](value) for name, value in plain.items() if name in readers})


@cache
def _field_readers(record: type) -> dict[str, Reader]:
    from grader.feedback import cards  # a report names these types without importing them

    try:
        hints = get_type_hints(record)
    except NameError:
        hints = get_type_hints(record, localns=vars(cards))
    return {each.name: _reader(hints[each.name]) for each in fields(record)}


def _union_reader(arms: tuple[Any, ...]) -> Reader:
    """Records that share a union differ in their `KIND`, or else in their fields."""
    records = [arm for arm in arms if is_dataclass(arm)]
    containers = {dict if get_origin(arm) in (Mapping, dict) else list: arm for arm in arms if _holds(arm)}

    def fit(record: Any, plain: dict[str, Any]) -> tuple[bool, int]:
        return getattr(record, "KIND", None) == plain.get(TAG), len(plain.keys() & _names(record))

    def read(value: Any) -> Any:
        if isinstance(value, dict) and records:
            return _record(
                max(records, key=lambda each: fit(each, value)) if records[1:] else records[0], value
            )
        return _reader(containers[type(value)])(value) if type(value) in containers else value

    return read


def _holds(hint: Any) -> bool:
    return get_origin(hint) in (tuple, Mapping, dict)


def _untyped(value: object) -> object:
    return tuple(map(_untyped, value)) if isinstance(value, list) else value


def _time_text(time: datetime) -> str:
    """With its zone's name, which pages show, and its place, which says when daylight saving changes."""
    return "|".join((time.isoformat(), time.tzname() or "", getattr(time.tzinfo, "key", "")))


def _time(text: str) -> datetime:
    stamp, zone, place = text.split("|")
    time = datetime.fromisoformat(stamp)
    if place:
        from zoneinfo import ZoneInfo

        return time.astimezone(ZoneInfo(place))
    offset = time.utcoffset()
    return time if offset is None else time.replace(tzinfo=timezone(offset, zone))
