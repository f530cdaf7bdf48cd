"""The course policy file, format 1: when work is due, what lateness costs, and special cases."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone, tzinfo
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from grader.assignment import kinds
from grader.assignment.yaml_reader import Key, Keys, Node, Plain, Reading
from grader.course.decisions.actions import AcceptRepair, Adjust, Dismiss, RefuseRepair
from grader.course.decisions.versions import DIGEST, Statement
from grader.submissions.times import parse_time

MAX_COPY_BYTES = 5_000_000
_NUMBER = r"\d{1,4}(?:\.\d{1,6})?"


@dataclass(frozen=True)
class Duration:
    """Days are kept apart, since one can be longer or shorter than 24 hours."""

    days: timedelta
    rest: timedelta


@dataclass(frozen=True)
class LateRule:
    per_day: Fraction = Fraction(0)  # for each started day
    of: Literal["maximum", "earned"] = "maximum"
    cap: Fraction = Fraction(1)
    cut_off: Duration | None = None  # after a student's due time


@dataclass(frozen=True)
class Group:
    adjustments: tuple[Statement, ...]
    submission: str = ""
    key: Node | None = None  # where the policy names it


@dataclass(frozen=True)
class SpecialCase:
    key: Node | None = None  # where the policy names the student
    due: datetime | None = None
    submitted: datetime | None = None
    file: Node | None = None  # the one to grade, of several
    owners: tuple[Node, ...] = ()  # whose submission it is on the roster
    adjustments: tuple[Statement, ...] = ()
    repair: Statement | None = None
    dismiss: tuple[Statement, ...] = ()
    submission: str = ""  # the start of the digest that those three are for, if the policy says


@dataclass(frozen=True)
class Policy:
    due: datetime | None = None
    zone: tzinfo | None = None
    platform_zone: tzinfo | None = None  # of the times in a download or roster that give none
    late: LateRule = LateRule()
    students: Mapping[str, SpecialCase] = field(default_factory=dict)
    zone_stated: bool = False  # whether `platform_zone` was written, and not taken from `zone`
    repairs: AcceptRepair | None = None  # for everyone who has no decision of their own
    groups: Mapping[str, Group] = field(default_factory=dict)

    @property
    def edited_files(self) -> list[Path]:
        repairs = (case.repair.action for case in self.students.values() if case.repair)
        return [Path(name) for each in repairs if isinstance(each, AcceptRepair) for name in each.files]


@dataclass(frozen=True)
class _Repair:
    penalty: Fraction = Fraction()
    reason: str = ""
    file: Path | None = None
    submission: str = ""


def in_utc(time: datetime) -> datetime:
    """Python compares and subtracts two times of one zone by their clocks, ignoring daylight saving."""
    return time.astimezone(timezone.utc)


def read_policy(path: Path) -> Policy:
    node = Node.read(path)
    # The other times are read in the zone, and an extension is counted from the due time.
    fields = _policy_keys(None, None).fields(node)
    _format(fields["format"])
    zone = _zone(fields["zone"]) if "zone" in fields else None
    due = _time(fields["due"], zone) if "due" in fields else None
    if "late" in fields and not due:
        fields["late"].fail("'late' needs a 'due' time.")
    policy: Policy = _policy_keys(zone, due).read(node, Reading())
    return replace(policy, platform_zone=policy.platform_zone or zone, zone_stated="platform_zone" in fields)


def _policy_keys(zone: tzinfo | None, due: datetime | None) -> Keys:
    time = _text(lambda node: _time(node, zone))
    student = Keys(
        SpecialCase,
        [
            Key("due", time, "Their own due time."),
            Key("extension", _DURATION, "How much later their work is due.", stored=False),
            Key("submitted", time, "Their submission time, in place of the platform's."),
            Key("file", _text(lambda node: node), "Which candidate to grade."),
            Key("is", kinds.LABELS, "Whose submission this is on the roster.", stored=False),
            Key("adjustments", _ADJUSTMENTS, "Marks to add or take off."),
            Key("repair", Plain(_own_repair, _OWN_REPAIR.schema()), "A repair to accept, or no."),
            Key("dismiss", Plain(_dismissals, kinds.LABELS.schema()), "Flags that staff have looked into."),
            _SUBMISSION,
        ],
    )
    return Keys(
        Policy,
        [
            Key("format", _text(_format), "1.", required=True, stored=False),
            Key("due", time, "When the work is due."),
            Key("zone", _ZONE, "The zone of the times in this file."),
            Key("platform_zone", _ZONE, "The zone of the times in the download and the roster."),
            Key("late", Plain(_late, _LATE.schema()), "What lateness costs."),
            Key("students", _by_name(student, lambda node: _student(student, node, due)), "Special cases."),
            Key("repairs", Plain(_repair_for_all, _REPAIR.schema()), "Accepts the grader's repairs."),
            Key("groups", _by_name(_GROUP, lambda node: _GROUP.read(node, Reading())), "For whole groups."),
        ],
    )


def _text(read: Callable[[Node], Any]) -> Plain:
    return Plain(read, kinds.TEXT.schema())


def _by_name(keys: Keys, read: Callable[[Node], Any]) -> Plain:
    """A mapping from names to entries, each of which remembers where it is named. It may be left empty."""

    def read_all(node: Node) -> dict[str, Any]:
        is_given = node.is_mapping or node.is_list or node.text()
        return {
            key.text(): replace(read(value), key=key) for key, value in (node.pairs() if is_given else ())
        }

    return Plain(read_all, {"type": ["object", "null"], "additionalProperties": keys.schema()})


def _source(node: Node) -> str:
    return f"{node.path.name}:{node.line}"


def _format(node: Node) -> None:
    if node.text() != "1":
        node.fail(f"this grader reads policies of format 1, not {node.text()!r}.")


def _late(node: Node) -> LateRule:
    fields = _LATE.fields(node)
    if "per_day" in fields and "of" not in fields:
        node.fail(_WHICH_BASE)
    return LateRule(**_LATE.values(fields, Reading()))


def _base(node: Node) -> str:
    if node.text().lower() not in ("maximum", "earned"):
        node.fail(_WHICH_BASE)
    return node.text().lower()


def _student(keys: Keys, node: Node, due: datetime | None) -> SpecialCase:
    fields = keys.fields(node)
    if "due" in fields and "extension" in fields:
        fields["extension"].fail("give either 'due' or 'extension', not both.")
    case = SpecialCase(**keys.values(fields, Reading()))
    if moved := fields.get("due") or fields.get("extension"):
        if not due:
            moved.fail("an extension needs the course's own 'due' time.")
        case = replace(case, due=case.due or _extended(due, _duration(moved)))
    return replace(case, owners=tuple(fields["is"].one_or_more()) if "is" in fields else ())


def _repair_for_all(node: Node) -> AcceptRepair:
    return AcceptRepair(**_REPAIR.values(_REPAIR.fields(node), Reading()))


def _own_repair(node: Node) -> Statement:
    """Its file goes by its path here, since the name that it replaces depends on the submission."""
    if node.is_mapping or node.is_list:
        repair: _Repair = _OWN_REPAIR.read(node, Reading())
        files = {str(repair.file): repair.file.read_bytes()} if repair.file else {}
        return Statement(AcceptRepair(repair.penalty, repair.reason, files), _source(node), repair.submission)
    if node.text().lower() not in ("no", "none", "false"):
        node.fail("write a repair such as 'repair: {penalty: 20%}', or 'repair: no' to refuse one.")
    return Statement(RefuseRepair(), _source(node))


def _edited_file(node: Node) -> Path:
    path = node.path.parent / node.text().replace("\\", "/")
    if not path.is_file():
        node.fail(f"there is no file at {path}. The path starts from the policy's folder.")
    if path.stat().st_size > MAX_COPY_BYTES:
        node.fail(f"{path} is larger than {MAX_COPY_BYTES // 10**6} MB.")
    return path


def _submission(node: Node) -> str:
    if not (match := DIGEST.fullmatch(node.text().lower())):
        node.fail("'submission' must be the digest at the foot of the student's page.")
    return match[1]


def _adjustments(node: Node) -> tuple[Statement, ...]:
    return tuple(Statement(_ADJUSTMENT.read(each, Reading()), _source(each)) for each in node.one_or_more())


def _reason(node: Node) -> str:
    if not node.text().strip():
        node.fail("an adjustment needs a reason. The student sees it.")
    return node.text().strip()


def _dismissals(node: Node) -> tuple[Statement, ...]:
    return tuple(Statement(Dismiss(each.text()), _source(each)) for each in node.one_or_more())


def _extended(due: datetime, span: Duration) -> datetime:
    """Days keep the clock time across a change of daylight saving, as a student would expect."""
    moved = due + span.days if span.days else due  # adding even nothing forgets which of two 02:30s it is
    return (in_utc(moved) + span.rest).astimezone(due.tzinfo)


def _share(node: Node) -> Fraction:
    match = re.fullmatch(rf"({_NUMBER})\s*%", node.text())
    if not match or Fraction(match[1]) > 100:
        node.fail(f"{node.label} must be a percentage from 0% to 100%, such as 5%, not {node.text()!r}.")
    return Fraction(match[1]) / 100


def _duration(node: Node) -> Duration:
    units = (r"d(?:ays?)?", r"h(?:ours?)?", r"min(?:utes?)?")
    match = re.fullmatch("".join(rf"(?:({_NUMBER})\s*{unit}[\s,]*)?" for unit in units), node.text().lower())
    if not match or not node.text():
        node.fail(f"{node.label} must be a span such as '5 days' or '36 hours', not {node.text()!r}.")
    days, hours, minutes = (float(each or 0) for each in match.groups())
    return Duration(timedelta(days=days), timedelta(hours=hours, minutes=minutes))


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


_WHICH_BASE = "say what the penalty is a share of: 'of: maximum' or 'of: earned'."
_SHARE, _DURATION, _ZONE = _text(_share), _text(_duration), _text(_zone)
_SUBMISSION = Key("submission", _text(_submission), "The digest of the version of the work that it is for.")
_LATE = Keys(
    LateRule,
    [
        Key("per_day", _SHARE, "The penalty for each late day that has started."),
        Key("of", _text(_base), "What the penalty is a share of: maximum or earned."),
        Key("cap", _SHARE, "The largest penalty."),
        Key("cut_off", _DURATION, "Work that is later than this earns 0."),
    ],
)
_ADJUSTMENT = Keys(
    Adjust,
    [
        Key("marks", _text(Node.number), "To add or, with a minus sign, to take off.", required=True),
        Key("reason", _text(_reason), "The student sees it.", required=True),
    ],
)
_ADJUSTMENTS = Plain(
    _adjustments, {"anyOf": [_ADJUSTMENT.schema(), {"type": "array", "items": _ADJUSTMENT.schema()}]}
)
_REPAIR = Keys(
    _Repair,
    [
        Key("penalty", _SHARE, "The share of the repaired mark that is taken off."),
        Key("reason", kinds.PROSE, "The student sees it."),
    ],
)
_OWN_REPAIR = Keys(
    _Repair,
    [*_REPAIR.keys.values(), Key("file", _text(_edited_file), "A copy that staff edited."), _SUBMISSION],
)
_GROUP = Keys(
    Group, [Key("adjustments", _ADJUSTMENTS, "For each member who has work.", required=True), _SUBMISSION]
)
