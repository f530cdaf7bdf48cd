"""Canvas: `name_LATE_5012_880431_lab.py`, with the user's id and the upload's. A group has a member's id."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.model.submission import Submission
from grader.submissions.platforms.labels import Label
from grader.submissions.tree import Folder, Node

# A kind of identifier: the start of a name that could be two users', such as team_1001_5011.
CANVAS_ENTRY = "canvas_entry"
_AFTER_NAME = (
    r"(?P<late>_LATE|_late)?_(?P<user>\d+)_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
# Canvas runs together any number inside a name, but one that ends it stays apart, as in team_1.
_PLAIN = re.compile(rf"(?P<name>[^ .]*?){_AFTER_NAME}")
_NUMBERED = re.compile(rf"(?P<name>[^ .]*?_\d+){_AFTER_NAME}")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:\d+_)?(?P<file>.+)")


@dataclass(frozen=True)
class _NameParts:
    name: str
    late: bool
    user: str
    upload: str  # empty for text or a link that was typed in
    file: str


def labels(nodes: Sequence[Node]) -> list[Label | None]:
    readings = [_readings(node) for node in nodes]
    others = _OtherNames(readings)
    found = [_anonymous(node) or others.label(own) for node, own in zip(nodes, readings, strict=True)]
    people = {(label.student.id, label.student.name) for label in found if label}
    # Names such as doe_2026_03_lab.py fit the pattern too, but there one number stands for many people.
    return found if len(people) < 2 * len({number for number, _ in people}) else [None] * len(nodes)


def _anonymous(node: Node) -> Label | None:
    if not (match := _ANONYMOUS.fullmatch(node.name)):
        return None
    return Label(Submission(f"anon_{match['id']}", marked_late=bool(match["late"])), match["file"])


def _readings(node: Node) -> list[_NameParts]:
    """With three numbers in a row there are two: the first may end the name, or the last start the file's."""
    plain = _PLAIN.fullmatch(node.name)
    if isinstance(node, Folder) or not plain or plain["name"] != plain["name"].lower():
        return []
    matches = [plain]
    numbered = _NUMBERED.fullmatch(node.name)
    if numbered and numbered["name"] == f"{plain['name']}_{plain['user']}":
        matches.append(numbered)
    return [_NameParts(m["name"], bool(m["late"]), m["user"], m["upload"] or "", m["file"]) for m in matches]


class _OtherNames:
    """What the rest of a download says of a name that can be read in two ways."""

    def __init__(self, readings: Sequence[Sequence[_NameParts]]) -> None:
        certain = [own[0] for own in readings if len(own) == 1]
        self._names = {each.user: each.name for each in certain}
        uploads = [int(each.upload) for each in certain if 0 < len(each.upload) < 30]
        # A site numbers its uploads in order, so those for one assignment lie close together.
        self._uploads = range(min(uploads) * 4 // 5, max(uploads) * 5 // 4 + 1) if uploads else range(0)
        self._doubtful = defaultdict[str, list[_NameParts]](list)  # the numbered readings, by their name
        for own in readings:
            if len(own) == 2:
                self._doubtful[own[1].name].append(own[1])
        self._stems = Counter(name.rpartition("_")[0] for name in self._doubtful)

    def label(self, readings: Sequence[_NameParts]) -> Label | None:
        if not readings:
            return None
        plain, numbered = readings[0], readings[-1]
        if sure := plain if plain is numbered else self._proved(plain, numbered):
            return _label(sure, sure.user, sure.name, {"canvas_id": sure.user})
        # A class list can settle it by this. Until then, a gradebook must not take its id for a user's.
        both = {CANVAS_ENTRY: f"{numbered.name}_{numbered.user}"}
        # A course has few groups, and it names them alike.
        if len(plain.user) <= 3 < len(numbered.user) or self._stems[plain.name] > 2:
            return _label(numbered, numbered.user, numbered.name, both)
        if len(self._stems) > 2:  # each student has put a number in front of the file's name
            return _label(plain, plain.user, plain.name, both)
        return _label(numbered, numbered.name, plain.name, both)

    def _proved(self, plain: _NameParts, numbered: _NameParts) -> _NameParts | None:
        """The same for all entries of one submitter."""
        if plain.user in self._names:
            return plain if self._names[plain.user] == plain.name else numbered
        if numbered.user in self._names:
            return numbered if self._names[numbered.user] == numbered.name else plain
        own = self._doubtful[numbered.name]
        if len(own) > 1:  # a user's id comes again, and an upload's never does
            return numbered if len({each.user for each in own}) == 1 else plain
        if self._is_upload(plain.upload) != self._is_upload(numbered.upload):
            return plain if self._is_upload(plain.upload) else numbered
        return None

    def _is_upload(self, number: str) -> bool:
        return 0 < len(number) < 30 and int(number) in self._uploads


def _label(reading: _NameParts, id: str, name: str, identifiers: dict[str, str]) -> Label:
    return Label(Submission(id, name=name, identifiers=identifiers, marked_late=reading.late), reading.file)
