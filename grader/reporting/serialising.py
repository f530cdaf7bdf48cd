"""Reports as JSON, and back. It walks the records' own fields, so a new field needs no work here."""

import base64
import hashlib
import json
from collections.abc import Callable
from dataclasses import fields, replace
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from grader.model.assignment import Assignment
from grader.model.observation import Observation, Outcome

_TICK = timedelta(microseconds=1)
_RECORD_MODULES = (
    "grader.model.",
    "grader.feedback.",
    "grader.course.",
    "grader.decisions.",
    "grader.reporting.",
)
# For each type that JSON lacks: its name, and how a value is written as text and read again.
_SCALARS: dict[str, tuple[type, Callable[[Any], str], Callable[[str], object]]] = {
    "bytes": (bytes, lambda data: base64.b64encode(data).decode(), base64.b64decode),
    "fraction": (Fraction, str, Fraction),
    "path": (Path, str, Path),
    "time": (datetime, lambda time: _time_text(time), lambda text: _time(text)),
    "span": (timedelta, lambda span: str(span // _TICK), lambda text: int(text) * _TICK),
}
# No key of a mapping can be this, since it is neither a file's name nor a word.
_TYPE = "/"


class Serialiser:
    """For the reports on one assignment. The text is only for this version of the grader to read.

    The library's cases recur in every report and outweigh the rest, so each stands as its digest.
    Times are left out, and stack samples are cut to what they agree on, since both vary from run to run.
    """

    def __init__(self, assignment: Assignment) -> None:
        self._digests: dict[int, str] = {}  # by the record's id(), which lasts since `_library` holds it
        self._library: dict[str, list[object]] = {}
        for case in assignment.cases:
            for step in case.steps:
                for answer in step.answers:
                    self._know(answer)
                self._know(step)
            self._know(case)
        self._know(assignment)

    def dumps(self, record: object) -> str:
        """A report, or another of the grader's records."""
        return self._text(record)

    def loads(self, text: str) -> Any:
        """Raises KeyError if the report holds a case that the library no longer has."""
        return json.loads(text, object_hook=self._revived)

    def _know(self, record: object) -> None:
        digest = hashlib.sha256(self._text(record).encode()).hexdigest()[:24]
        self._digests[id(record)] = digest
        self._library.setdefault(digest, []).append(record)

    def _text(self, record: object) -> str:
        return json.dumps(record, default=self._plain, separators=(",", ":"), check_circular=False)

    def _plain(self, value: Any) -> dict[str, object]:
        if digest := self._digests.get(id(value)):
            return {_TYPE: "library", "text": digest}
        if isinstance(value, Outcome) and value.samples:
            value = replace(value, samples=(value.stopped_at,))
        if hasattr(value, "__dataclass_fields__"):
            kind, names = _layout(value.__class__)
            return {_TYPE: kind, "fields": [getattr(value, name) for name in names]}
        for kind, (scalar, write, _) in _SCALARS.items():
            if isinstance(value, scalar):
                return {_TYPE: kind, "text": write(value)}
        raise TypeError(f"A report cannot hold a {type(value).__name__}.")

    def _revived(self, plain: dict[str, Any]) -> object:
        kind = plain.get(_TYPE)
        if kind is None:
            return {key: _tuples(value) for key, value in plain.items()}
        if kind == "library":
            return self._library[plain["text"]][0]
        if kind in _SCALARS:
            _, _, read = _SCALARS[kind]
            return read(plain["text"])
        record = _record_class(kind)
        _, names = _layout(record)
        return record(**dict(zip(names, map(_tuples, plain["fields"]), strict=True)))


@cache
def _layout(record: type) -> tuple[str, list[str]]:
    names = [each.name for each in fields(record) if (record, each.name) != (Observation, "seconds")]
    return f"{record.__module__}.{record.__name__}", names


@cache
def _record_class(kind: str) -> type:
    """Only the grader's own frozen records, so that reading a file can make nothing else happen."""
    module, _, name = kind.rpartition(".")
    if module.startswith(_RECORD_MODULES):
        record: Any = getattr(import_module(module), name, None)
        if hasattr(record, "__dataclass_params__") and record.__dataclass_params__.frozen:
            return record  # type: ignore[no-any-return]
    raise ValueError(f"{kind} is no part of a report.")


def _tuples(value: object) -> object:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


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
