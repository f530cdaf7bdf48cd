"""Canvas: `name_LATE_5012_880431_lab.py`, with the user's id and the upload's. A group has a member's id."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

from grader.intake.platforms.labels import Label
from grader.intake.tree import Folder, Node
from grader.model.submission import Submission

_AFTER_NAME = (
    r"(?P<late>_LATE|_late)?_(?P<user>\d+)_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
# Canvas runs together any number inside a name, but one that ends it stays apart, as in team_1.
_PLAIN = re.compile(rf"(?P<name>[^ .]*?){_AFTER_NAME}")
_NUMBERED = re.compile(rf"(?P<name>[^ .]*?_\d+){_AFTER_NAME}")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:\d+_)?(?P<file>.+)")


@dataclass(frozen=True)
class _Reading:
    name: str
    late: bool
    user: str
    upload: str  # empty for text or a link that was typed in
    file: str


def labels(nodes: Sequence[Node]) -> list[Label | None]:
    readings = [_readings(node) for node in nodes]
    certain = [own[0] for own in readings if len(own) == 1 and own[0].upload]
    usual = (_length([each.user for each in certain]), _length([each.upload for each in certain]))
    found = [_anonymous(node) or _label(own, usual) for node, own in zip(nodes, readings, strict=True)]
    people = {(label.student.id, label.student.name) for label in found if label}
    # Names such as doe_2026_03_lab.py fit the pattern too, but there one number stands for many people.
    return found if len(people) < 2 * len({number for number, _ in people}) else [None] * len(nodes)


def _anonymous(node: Node) -> Label | None:
    if not (match := _ANONYMOUS.fullmatch(node.name)):
        return None
    return Label(Submission(f"anon_{match['id']}", marked_late=bool(match["late"])), match["file"])


def _readings(node: Node) -> list[_Reading]:
    """With three numbers in a row there are two: the first may end the name, or the last start the file's."""
    plain = _PLAIN.fullmatch(node.name)
    if isinstance(node, Folder) or not plain or plain["name"] != plain["name"].lower():
        return []
    matches = [plain]
    numbered = _NUMBERED.fullmatch(node.name)
    if numbered and numbered["name"] == f"{plain['name']}_{plain['user']}":
        matches.append(numbered)
    return [_Reading(m["name"], bool(m["late"]), m["user"], m["upload"] or "", m["file"]) for m in matches]


def _length(numbers: Sequence[str]) -> int:
    return median_low(map(len, numbers)) if numbers else 0


def _label(readings: Sequence[_Reading], usual: tuple[int, int]) -> Label | None:
    if not readings:
        return None
    plain, numbered = readings[0], readings[-1]
    if _oddness(plain, usual) != _oddness(numbered, usual):
        reading = min(readings, key=lambda each: _oddness(each, usual))
    elif len(plain.user) <= 3 and len(plain.user) < len(numbered.user) <= len(
        numbered.upload or plain.upload
    ):
        reading = numbered  # a course has few groups, and a site has more uploads than users
    else:
        reading = plain
    student = Submission(
        reading.user, name=reading.name, identifiers={"canvas_id": reading.user}, marked_late=reading.late
    )
    return Label(student, reading.file)


def _oddness(reading: _Reading, usual: tuple[int, int]) -> int:
    """By how many digits its numbers differ in length from those of the entries that leave no doubt."""
    user, upload = usual
    if not upload:
        return 0
    if not reading.upload:
        return abs(len(reading.user) - user)
    return abs(len(reading.user) - user) + abs(len(reading.upload) - upload)
