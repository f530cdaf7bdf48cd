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
from grader.course.rulings import RepairChoice
from grader.intake.times import parse_time
from grader.library.nodes import Node
from grader.model.results import Adjustment

MAX_MENDED_BYTES = 5_000_000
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
class PolicyRepair:
    choice: RepairChoice  # without files, since the name that the file replaces depends on the submission
    file: Path | None = None
    content: bytes = b""
    submission: str = ""  # the start of the digest that it is for, if the policy says


@dataclass(frozen=True)
class Group:
    key: Node  # where the policy names it
    adjustments: tuple[Adjustment, ...]


@dataclass(frozen=True)
class SpecialCase:
    key: Node | None = None  # where the policy names the student
    due: datetime | None = None
    submitted: datetime | None = None
    adjustments: tuple[Adjustment, ...] = ()
    file: Node | None = None  # the one to grade, of several
    owners: tuple[Node, ...] = ()  # whose submission it is on the roster
    repair: PolicyRepair | None = None


@dataclass(frozen=True)
class Policy:
    due: datetime | None = None
    zone: tzinfo | None = None
    platform_zone: tzinfo | None = None  # of the times in a download or roster that give none
    late: LateRule = LateRule()
    students: Mapping[str, SpecialCase] = field(default_factory=dict)
    zone_stated: bool = False  # whether `platform_zone` was written, and not taken from `zone`
    repairs: RepairChoice | None = None  # for everyone who has no choice of their own
    groups: tuple[Group, ...] = ()

    @property
    def mended_files(self) -> list[Path]:
        return [case.repair.file for case in self.students.values() if case.repair and case.repair.file]


def read_policy(path: Path) -> Policy:
    fields = Node.read(path).fields(
        ("format", "due", "zone", "platform_zone", "late", "students", "repairs", "groups"), ["format"]
    )
    if fields["format"].text() != "1":
        fields["format"].fail(f"this grader reads policies of format 1, not {fields['format'].text()!r}.")
    zone = _zone(fields["zone"]) if "zone" in fields else None
    due = _time(fields["due"], zone) if "due" in fields else None
    if "late" in fields and not due:
        fields["late"].fail("'late' needs a 'due' time.")
    students = fields["students"].pairs() if _is_given(fields.get("students")) else []
    groups = fields["groups"].pairs() if _is_given(fields.get("groups")) else []
    return Policy(
        due,
        zone,
        _zone(fields["platform_zone"]) if "platform_zone" in fields else zone,
        _late(fields["late"]) if "late" in fields else LateRule(),
        {key.text(): _special_case(key, value, due, zone) for key, value in students},
        zone_stated="platform_zone" in fields,
        repairs=_repair(fields["repairs"], ("penalty", "reason")).choice if "repairs" in fields else None,
        groups=tuple(_group(key, value) for key, value in groups),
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
    fields = node.fields(("due", "extension", "submitted", "adjustments", "file", "is", "repair"))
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
        _own_repair(fields["repair"]) if "repair" in fields else None,
    )


def _group(key: Node, node: Node) -> Group:
    adjustments = node.fields(["adjustments"], ["adjustments"])["adjustments"]
    return Group(key, tuple(map(_adjustment, adjustments.one_or_more())))


def _own_repair(node: Node) -> PolicyRepair:
    if node.is_mapping or node.is_list:
        return _repair(node, ("file", "penalty", "reason", "submission"))
    if node.text().lower() not in ("no", "none", "false"):
        node.fail("write a repair such as 'repair: {penalty: 20%}', or 'repair: no' to refuse one.")
    return PolicyRepair(RepairChoice(False, source=f"{node.path.name}:{node.line}"))


def _repair(node: Node, keys: tuple[str, ...]) -> PolicyRepair:
    fields = node.fields(keys)
    choice = RepairChoice(
        True,
        _share(fields["penalty"]) if "penalty" in fields else Fraction(0),
        reason=fields["reason"].text().strip() if "reason" in fields else "",
        source=f"{node.path.name}:{node.line}",
    )
    digest = fields["submission"].text().lower() if "submission" in fields else ""
    if "submission" in fields and not re.fullmatch("[0-9a-f]{8,64}", digest):
        fields["submission"].fail("'submission' must be the digest at the foot of the student's page.")
    if "file" not in fields:
        return PolicyRepair(choice, submission=digest)
    path = node.path.parent / fields["file"].text().replace("\\", "/")
    if not path.is_file():
        fields["file"].fail(f"there is no file at {path}. The path starts from the policy's folder.")
    if path.stat().st_size > MAX_MENDED_BYTES:
        fields["file"].fail(f"{path} is larger than {MAX_MENDED_BYTES // 10**6} MB.")
    return PolicyRepair(choice, path, path.read_bytes(), digest)


def _extended(due: datetime, span: Span) -> datetime:
    """Days keep the clock time across a change of daylight saving, as a student would expect."""
    moved = due + span.days if span.days else due  # adding even nothing forgets which of two 02:30s it is
    return (in_utc(moved) + span.rest).astimezone(due.tzinfo)


def _adjustment(node: Node) -> Adjustment:
    fields = node.fields(("marks", "reason"), ("marks", "reason"))
    if not fields["reason"].text().strip():
        fields["reason"].fail("an adjustment needs a reason. The student sees it.")
    return Adjustment(fields["reason"].text().strip(), fields["marks"].number(), manual=True)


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
