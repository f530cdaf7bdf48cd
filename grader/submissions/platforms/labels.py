"""What is common to the platforms that say whose an entry is in its name."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from grader.model.submission import Origin, Submission
from grader.submissions.handin import Attempt, Download, HandIn
from grader.submissions.tree import Barred, File, Folder, Node, contents, folder_of


@dataclass(frozen=True)
class Label:
    """What a platform's name for an entry says."""

    student: Submission
    file: str  # the student's own name for the file; empty for a folder or a receipt
    attempt: str = ""
    time: datetime | None = None


@dataclass(frozen=True)
class Platform:
    name: str
    labels: Callable[[Sequence[Node]], list[Label | None]]  # for each entry; None if its name does not fit
    own_files: tuple[str, ...] = ()  # what it adds to a download


def sort_by_labels(nodes: Sequence[Node], platforms: Sequence[Platform]) -> Download | None:
    """By the platform whose names fit the most entries, if they fit most of those that could be work."""
    plausible = [node for node in nodes if _is_plausible(node)]
    readings = {platform: platform.labels(plausible) for platform in platforms}
    fitting = {platform: len(labels) - labels.count(None) for platform, labels in readings.items()}
    platform = max(platforms, key=lambda each: fitting[each])
    work = [n for n in nodes if isinstance(n, Folder) or (isinstance(n, File) and n.may_hold_code)]
    if not fitting[platform] or fitting[platform] < len(work) / 2:
        return None
    owned = defaultdict(list)
    strays = [node for node in nodes if not _is_plausible(node)]
    for node, label in zip(plausible, readings[platform], strict=True):
        if label:
            owned[label.student.id, label.student.name].append((node, label))
        elif node.name not in platform.own_files:
            strays.append(node)
    return Download(platform.name, [_hand_in(platform, entries) for entries in owned.values()], strays)


def _is_plausible(node: Node) -> bool:
    """No platform writes a longer name, and matching the patterns against one would be slow."""
    return len(node.name) <= 1000 and "/" not in node.name


def _hand_in(platform: Platform, entries: Sequence[tuple[Node, Label]]) -> HandIn:
    labels = [label for _, label in entries]
    student = labels[0].student
    oldest_first = sorted(entries, key=lambda entry: entry[1].time or datetime.min)
    names = tuple((node.name, label.file) for node, label in oldest_first)
    student = replace(
        student,
        marked_late=any(label.student.marked_late for label in labels),
        origin=Origin(platform.name, student.id, student.name, names),
    )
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
    if label.file:
        return [replace(node, name=label.file)]
    if isinstance(node, Folder):
        return contents(node)
    return [node] if isinstance(node, Barred) else []
