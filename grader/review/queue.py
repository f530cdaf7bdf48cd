"""Who comes first, and the filters."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from hashlib import sha256

from grader.course.cohort_store import Row
from grader.course.roster.people import fold, squeeze
from grader.feedback.attention import urgency
from grader.model.notes import NoteKind
from grader.reports.page_names import page_names
from grader.reports.pages.index import natural_order

STATES = {"human": "Needs a human", "unmarked": "Unmarked", "done": "Done"}  # in the queue's order
_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe"}
)
SHARES = {f"{number}/{count}": count for count in range(2, 9) for number in range(1, count + 1)}


@dataclass(frozen=True)
class QueuePlace:
    """One student in the queue, or one group with the same work."""

    members: tuple[Row, ...]
    page: str  # the name of the first one's pages, which is safe in an address
    name: str
    flags: tuple[str, ...]  # those that nobody has dismissed, the most urgent first

    @property
    def row(self) -> Row:
        return self.members[0]

    @property
    def digests(self) -> dict[str, str]:
        return {each.summary.id: each.digest for each in self.members}

    @property
    def marks_differ(self) -> bool:
        return len({each.summary.final for each in self.members} - {None}) > 1

    @property
    def id(self) -> str:
        return self.row.summary.id

    @property
    def is_unmarked(self) -> bool:
        return any(each.kind == NoteKind.AWAITING_TUTOR for row in self.members for each in row.summary.held)

    @property
    def state(self) -> str:
        if self.flags:
            return "human"
        return "unmarked" if self.is_unmarked else "done"


@dataclass(frozen=True)
class Filter:
    """An empty field lets everyone through. The fields' names are those in the address."""

    state: str = ""
    flag: str = ""
    mistake: str = ""  # its id
    case: str = ""  # that they failed
    work: str = ""  # the digest of their submission
    logic: str = ""  # the change of logic that fixes their work, in words
    share: str = ""  # "2/3" is the second of three tutors' shares
    find: str = ""

    @classmethod
    def of(cls, arguments: Mapping[str, str]) -> "Filter":
        return cls(*(arguments.get(each.name, "") for each in fields(cls)))

    @property
    def arguments(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}


class Queue:
    """The cohort at one moment. Next and previous keep to it, so nobody moves as they are marked."""

    def __init__(
        self, rows: Sequence[Row], look_alikes: Mapping[str, Sequence[str]], hides_names: bool = False
    ) -> None:
        self.look_alikes, self.hides_names = look_alikes, hides_names
        ids = [row.summary.id for row in rows]
        self.names = {row.summary.id: row.summary.name or row.summary.id for row in rows}
        self.pages = page_names(ids)
        if hides_names:
            self.names = {each: _alias("Student", each) for each in ids}
            self.pages = {each: f"{_number(each):x}.html" for each in ids}
        sharers = defaultdict[object, list[Row]](list)
        for row in sorted(
            rows, key=lambda row: natural_order(self.pages[row.summary.id] if hides_names else row.summary.id)
        ):
            has_a_group = row.group and row.summary.status != "missing"
            sharers[(row.group, row.digest) if has_a_group else row.summary.id].append(row)
        places = [self._place(members, self.pages[members[0].summary.id]) for members in sharers.values()]
        self.places = sorted(places, key=_rank)
        self.by_id = {name: each for each in places for name in each.digests}
        self.ids = {page: name for name, page in self.pages.items()}
        self._chosen: dict[Filter, list[QueuePlace]] = {}

    def unmarked_in(self, share: str) -> int:
        return len(self.chosen(Filter(state="unmarked", share=share)))

    def _place(self, members: Sequence[Row], page: str) -> QueuePlace:
        first, flags = members[0], {flag for row in members for flag in self._open_flags(row)}
        group = _alias("Group", first.group) if self.hides_names else first.group
        name = group if members[1:] else self.names[first.summary.id]
        return QueuePlace(tuple(members), page, name, tuple(sorted(flags, key=urgency)))

    @cached_property
    def flags(self) -> Counter[str]:
        return Counter(flag for each in self.places for flag in each.flags)

    @cached_property
    def digests(self) -> Counter[str]:
        return Counter(each.row.digest for each in self.places if each.row.summary.status != "missing")

    @cached_property
    def changes_of_logic(self) -> Counter[str]:
        return Counter(each.row.logic for each in self.places if each.row.logic)

    @cached_property
    def failures(self) -> Counter[str]:
        return Counter(case for each in self.places for case in each.row.failed)

    @cached_property
    def titles(self) -> dict[str, str]:
        """Of the mistakes, by id."""
        return dict(mistake for place in self.places for mistake in place.row.mistakes)

    @cached_property
    def mistakes(self) -> dict[str, list[QueuePlace]]:
        """By the id of each, who makes it, the most widely shared first."""
        found = defaultdict(list)
        for place in self.places:
            for mistake, _ in place.row.mistakes:
                found[mistake].append(place)
        return dict(sorted(found.items(), key=lambda item: (-len(item[1]), self.titles[item[0]])))

    def chosen(self, wanted: Filter) -> list[QueuePlace]:
        if wanted not in self._chosen:
            self._chosen[wanted] = [each for each in self.places if self._passes(each, wanted)]
        return self._chosen[wanted]

    def _open_flags(self, row: Row) -> tuple[str, ...]:
        is_alike = row.summary.id in self.look_alikes and "look-alike" not in row.dismissed
        return tuple(sorted([*row.flags, "look-alike"] if is_alike else row.flags, key=urgency))

    def _passes(self, place: QueuePlace, wanted: Filter) -> bool:
        if wanted.state and not (
            place.is_unmarked if wanted.state == "unmarked" else place.state == wanted.state
        ):
            return False
        if wanted.flag and wanted.flag not in place.flags:
            return False
        if wanted.mistake and wanted.mistake not in dict(place.row.mistakes):
            return False
        if wanted.case and wanted.case not in place.row.failed:
            return False
        if wanted.work and wanted.work != place.row.digest:
            return False
        if wanted.logic and wanted.logic != place.row.logic:
            return False
        if wanted.share and not self._is_in_share(place, wanted.share):
            return False
        summaries = () if self.hides_names else (each.summary for each in place.members)
        known_as = [
            place.name,
            *(word for each in summaries for word in (each.id, each.name, *each.identifiers.values())),
        ]
        return not wanted.find or _plain(wanted.find) in _plain(" ".join(known_as))

    def _is_in_share(self, place: QueuePlace, share: str) -> bool:
        """By its own id alone, so that it is the same for every tutor, whoever else is in the class."""
        count, owner = SHARES.get(share), place.row.group if place.members[1:] else place.id
        return count is not None and share == f"{_number(owner) % count + 1}/{count}"


def _number(name: str) -> int:
    return int(sha256(ascii(name).encode()).hexdigest()[:16], 16)


def _alias(kind: str, name: str) -> str:
    return f"{kind} {_number(name) % 16**5:05X}"


def _plain(text: str) -> str:
    """As it can be typed on any keyboard."""
    letters = unicodedata.normalize("NFKD", fold(text).translate(_LETTERS))
    return squeeze("".join(each for each in letters if not "\u0300" <= each <= "\u036f"))


def _rank(place: QueuePlace) -> tuple[int, int]:
    return list(STATES).index(place.state), urgency(place.flags[0]) if place.flags else 0
