"""Canvas, Moodle, Blackboard and Brightspace, which say whose an entry is in its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from grader.intake.handin import Attempt, Download, HandIn, stray
from grader.intake.limits import UnreadableError
from grader.intake.times import parse_time
from grader.intake.tree import Barred, File, Folder, Node, contents, folder_of
from grader.model.submission import Submission


@dataclass(frozen=True)
class Label:
    """What a platform's name for an entry says."""

    student: Submission
    rest: str  # the student's own name for the file; empty for a folder or a receipt
    attempt: str = ""
    time: datetime | None = None


_CANVAS = re.compile(
    r"(?P<name>[^ .]*?)(?P<late>_LATE|_late)?_(?P<id>\d+)_(?:\d+_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:\d+_)?(?P<file>.+)")
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_+assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>(?:(?! - ).)*?\d{4}.*?)(?: - (?P<file>.+))?"
)


def sort_named(nodes: Sequence[Node]) -> Download | None:
    """By the platform whose names fit the most entries, if they fit most of those that could be work."""
    work = sum(isinstance(node, Folder) or (isinstance(node, File) and node.may_hold_code) for node in nodes)
    readings = {layout: read(nodes) for layout, read in _PLATFORMS.items()}
    layout = max(readings, key=lambda each: sum(map(bool, readings[each])))
    if sum(map(bool, readings[layout])) * 2 < max(work, 1):
        return None
    owned = defaultdict(list)
    notes = []
    for node, label in zip(nodes, readings[layout], strict=True):
        if label:
            owned[label.student.id, label.student.name].append((node, label))
        elif (layout, node.name) != ("Brightspace", "index.html"):
            notes.append(stray(node))
    return Download(layout, [_hand_in(entries) for entries in owned.values()], notes)


def _hand_in(entries: Sequence[tuple[Node, Label]]) -> HandIn:
    labels = [label for _, label in entries]
    student = replace(labels[0].student, marked_late=any(label.student.marked_late for label in labels))
    nodes = defaultdict[str, list[Node]](list)
    for node, label in entries:
        nodes[label.attempt] += _contents(node, label)
    times = {label.attempt: label.time for label in labels}
    if len(nodes) > 1 and not all(times.values()):
        # With no order among the attempts, their files are rivals like any others.
        return HandIn(student, [Attempt([folder_of(own, attempt) for attempt, own in nodes.items()])])
    order = sorted(nodes, key=lambda attempt: times[attempt] or datetime.min)
    return HandIn(student, [Attempt(nodes[attempt], times[attempt]) for attempt in order])


def _contents(node: Node, label: Label) -> Sequence[Node]:
    if label.rest:
        return [replace(node, name=label.rest)]
    if isinstance(node, Folder):
        return contents(node)
    return [node] if isinstance(node, Barred) else []


def _canvas(nodes: Sequence[Node]) -> list[Label | None]:
    labels = _each(_canvas_label)(nodes)
    people = {(label.student.id, label.student.name) for label in labels if label}
    # Names such as doe_2026_03_lab.py fit the pattern too, but there one number stands for many people.
    return labels if len(people) < 2 * len({number for number, _ in people}) else [None] * len(nodes)


def _canvas_label(node: Node) -> Label | None:
    if match := _CANVAS_ANONYMOUS.fullmatch(node.name):
        return Label(Submission(f"anon_{match['id']}", marked_late=bool(match["late"])), match["file"])
    if isinstance(node, Folder) or not (match := _CANVAS.fullmatch(node.name)):
        return None
    if match["name"] != match["name"].lower():
        return None
    student = Submission(
        match["id"],
        name=match["name"],
        identifiers={"canvas_id": match["id"]},
        marked_late=bool(match["late"]),
    )
    return Label(student, match["file"] or match["page"])


def _moodle(node: Node) -> Label | None:
    if not (match := _MOODLE.fullmatch(node.name)):
        return None
    identifiers = {"moodle_id": match["id"]} if match["id"] else {}
    name = "" if match["name"] == "Participant" else match["name"]  # anonymous marking
    student = Submission(match["id"] or match["name"], name=name, identifiers=identifiers)
    return Label(student, match["file"] or "")


def _brightspace(node: Node) -> Label | None:
    if not (match := _BRIGHTSPACE.fullmatch(node.name)):
        return None
    student = Submission(match["id"], name=match["name"], identifiers={"brightspace_id": match["id"]})
    return Label(student, match["file"] or "", match["time"], parse_time(match["time"]))


def _blackboard(nodes: Sequence[Node]) -> list[Label | None]:
    matches = [_BLACKBOARD.fullmatch(node.name) if _is_plausible(node) else None for node in nodes]
    people: dict[str, tuple[str, str]] = {}
    for node, match in zip(nodes, matches, strict=True):
        if (
            match
            and not match["file"]
            and (person := _receipt(node))
            and match["who"].endswith(f"_{person[0]}")
        ):
            people[match["who"]] = person
    title = _title({match["who"] for match in matches if match}, people)
    labels: list[Label | None] = []
    for match in matches:
        if not match or not match["who"].startswith(title):
            labels.append(None)
            continue
        username, name = people.get(match["who"], (match["who"].removeprefix(title), ""))
        student = Submission(username, name=name, identifiers={"username": username})
        labels.append(Label(student, match["file"] or "", match["time"], parse_time(match["time"])))
    return labels


def _receipt(node: Node) -> tuple[str, str] | None:
    """The username and name on a Blackboard receipt."""
    try:
        text = (
            replace(node, size=1000).read().decode("utf-8-sig", "replace") if isinstance(node, File) else ""
        )
    except UnreadableError:
        return None
    match = re.match(r"Name: *(.*?) *\(([^()]+)\)\s*$", text, re.MULTILINE)
    return (match[2], match[1]) if match else None


def _title(prefixes: set[str], people: dict[str, tuple[str, str]]) -> str:
    """The assignment's title and the underscore after it. Both it and a username can hold underscores."""
    if titles := Counter(who.removesuffix(username) for who, (username, _) in people.items()):
        return titles.most_common(1)[0][0]
    shared = Counter(who[: end + 1] for who in prefixes for end, letter in enumerate(who) if letter == "_")
    return max(sorted(shared), key=lambda title: (shared[title], len(title)), default="")


def _is_plausible(node: Node) -> bool:
    """No platform writes a longer name, and matching the patterns against one would be slow."""
    return len(node.name) <= 1000 and "/" not in node.name


def _each(read: Callable[[Node], Label | None]) -> Callable[[Sequence[Node]], list[Label | None]]:
    return lambda nodes: [read(node) if _is_plausible(node) else None for node in nodes]


# Canvas is last, since its names are the least distinctive and the first of equals wins.
_PLATFORMS: dict[str, Callable[[Sequence[Node]], list[Label | None]]] = {
    "Moodle": _each(_moodle),
    "Blackboard": _blackboard,
    "Brightspace": _each(_brightspace),
    "Canvas": _canvas,
}
