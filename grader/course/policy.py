"""The course policy file, format 1: when work is due, what lateness costs, and special cases."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone, tzinfo
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from grader.course.lateness import in_utc
from grader.intake.times import parse_time
from grader.library.nodes import Node
from grader.model.results import Adjustment

_NUMBER = r"\d{1,4}(?:\.\d{1,6})?"


@dataclass(frozen=True)
class Span:
    """Days are kept apart, since one can be longer or shorter than 24 hours."""

    days: timedelta
    rest: timedelta


@dataclass(frozen=True)
class LateRule:
    per_day: Fraction = Fraction(0)  # for each started day
    of_earned: bool = False  # else of the maximum
    cap: Fraction = Fraction(1)
    cut_off: Span | None = None  # after a student's due time


@dataclass(frozen=True)
class SpecialCase:
    key: Node | None = None  # where the policy names the student
    due: datetime | None = None
    submitted: datetime | None = None
    adjustments: tuple[Adjustment, ...] = ()
    file: Node | None = None  # the one to grade, of several
    owners: tuple[Node, ...] = ()  # whose submission it is on the roster


@dataclass(frozen=True)
class Policy:
    due: datetime | None = None
    zone: tzinfo | None = None
    platform_zone: tzinfo | None = None  # of the times in a download or roster that give none
    late: LateRule = LateRule()
    students: Mapping[str, SpecialCase] = field(default_factory=dict)
    zone_stated: bool = False  # whether `platform_zone` was written, and not taken from `zone`


def read_policy(path: Path) -> Policy:
    fields = Node.read(path).fields(
        ("format", "due", "zone", "platform_zone", "late", "students"), ["format"]
    )
    if fields["format"].text() != "1":
        fields["format"].fail(f"this grader reads policies of format 1, not {fields['format'].text()!r}.")
    zone = _zone(fields["zone"]) if "zone" in fields else None
    due = _time(fields["due"], zone) if "due" in fields else None
    if "late" in fields and not due:
        fields["late"].fail("'late' needs a 'due' time.")
    students = fields["students"].pairs() if _is_given(fields.get("students")) else []
    return Policy(
        due,
        zone,
        _zone(fields["platform_zone"]) if "platform_zone" in fields else zone,
        _late(fields["late"]) if "late" in fields else LateRule(),
        {key.text(): _special_case(key, value, due, zone) for key, value in students},
        zone_stated="platform_zone" in fields,
    )


def _is_given(node: Node | None) -> bool:
    return node is not None and (node.is_mapping or node.is_list or bool(node.text()))


def _late(node: Node) -> LateRule:
    fields = node.fields(("per_day", "of", "cap", "cut_off"))
    base = fields["of"].text().lower() if "of" in fields else None
    if base not in ("maximum", "earned") and (base is not None or "per_day" in fields):
        fields.get("of", node).fail("say what the penalty is a share of: 'of: maximum' or 'of: earned'.")
    return LateRule(
        _share(fields["per_day"]) if "per_day" in fields else Fraction(0),
        base == "earned",
        _share(fields["cap"]) if "cap" in fields else Fraction(1),
        _span(fields["cut_off"]) if "cut_off" in fields else None,
    )


def _special_case(key: Node, node: Node, due: datetime | None, zone: tzinfo | None) -> SpecialCase:
    fields = node.fields(("due", "extension", "submitted", "adjustments", "file", "is"))
    if "due" in fields and "extension" in fields:
        fields["extension"].fail("give either 'due' or 'extension', not both.")
    own_due = _time(fields["due"], zone) if "due" in fields else None
    if moved := fields.get("due") or fields.get("extension"):
        if not due:
            moved.fail("an extension needs the course's own 'due' time.")
        own_due = own_due or _extended(due, _span(moved))
    return SpecialCase(
        key,
        own_due,
        _time(fields["submitted"], zone) if "submitted" in fields else None,
        tuple(map(_adjustment, fields["adjustments"].one_or_more())) if "adjustments" in fields else (),
        fields.get("file"),
        tuple(fields["is"].one_or_more()) if "is" in fields else (),
    )


def _extended(due: datetime, span: Span) -> datetime:
    """Days keep the clock time across a change of daylight saving, as a student would expect."""
    moved = due + span.days if span.days else due  # adding even nothing forgets which of two 02:30s it is
    return (in_utc(moved) + span.rest).astimezone(due.tzinfo)


def _adjustment(node: Node) -> Adjustment:
    fields = node.fields(("marks", "reason"), ("marks", "reason"))
    if not fields["reason"].text().strip():
        fields["reason"].fail("an adjustment needs a reason. The student sees it.")
    return Adjustment(fields["reason"].text().strip(), fields["marks"].number())


def _share(node: Node) -> Fraction:
    match = re.fullmatch(rf"({_NUMBER})\s*%", node.text())
    if not match or Fraction(match[1]) > 100:
        node.fail(f"{node.label} must be a percentage from 0% to 100%, such as 5%, not {node.text()!r}.")
    return Fraction(match[1]) / 100


def _span(node: Node) -> Span:
    units = (r"d(?:ays?)?", r"h(?:ours?)?", r"min(?:utes?)?")
    match = re.fullmatch("".join(rf"(?:({_NUMBER})\s*{unit}[\s,]*)?" for unit in units), node.text().lower())
    if not match or not node.text():
        node.fail(f"{node.label} must be a span such as '5 days' or '36 hours', not {node.text()!r}.")
    days, hours, minutes = (float(each or 0) for each in match.groups())
    return Span(timedelta(days=days), timedelta(hours=hours, minutes=minutes))


def _zone(node: Node) -> tzinfo:
    if node.text().upper() in ("UTC", "GMT"):
        return timezone.utc
    # Not abbreviations: EST names different zones, and the one that Python knows has no daylight saving.
    places = {name.lower(): name for name in available_timezones() if "/" in name}
    if (name := places.get(node.text().lower().replace(" ", "_"))) is None:
        near = [each for each in places.values() if each.lower().endswith(f"/{node.text().lower()}")]
        near = near or get_close_matches(node.text(), places.values(), n=1) or ["Australia/Sydney"]
        node.fail(f"unknown zone {node.text()!r}. Name a region and a city, such as {near[0]}.")
    return ZoneInfo(name)


def _time(node: Node, zone: tzinfo | None) -> datetime:
    time = parse_time(node.text())
    if time is None:
        node.fail(f"{node.label} must be a date and time such as 2026-03-01 17:00, not {node.text()!r}.")
    if time.tzinfo:
        return time.astimezone(zone or time.tzinfo)
    if zone is None:
        node.fail(f"{node.label} has no zone. Add a line such as 'zone: Australia/Sydney'.")
    time = time.replace(tzinfo=zone)
    if time.utcoffset() != time.replace(fold=1).utcoffset():
        node.fail(
            f"daylight saving skips or repeats {node.text()} in {zone}. Add its offset, such as +10:00."
        )
    return time
