"""Who comes first, and the filters."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

from grader.course.cohort_store import Row
from grader.course.roster.people import fold
from grader.feedback.attention import urgency
from grader.model.notes import NoteKind
from grader.reports.page_names import page_names
from grader.reports.pages.index import natural_order

STATES = {"human": "Needs a human", "unmarked": "Unmarked", "done": "Done"}  # in the queue's order
SHARES = {f"{number}/{count}": count for count in range(2, 9) for number in range(1, count + 1)}


@dataclass(frozen=True)
class QueuePlace:
    """One student in the queue."""

    row: Row
    page: str  # the name of their pages, which is safe in an address
    flags: tuple[str, ...]  # those that nobody has dismissed, the most urgent first

    @property
    def id(self) -> str:
        return self.row.summary.id

    @property
    def name(self) -> str:
        return self.row.summary.name or self.id

    @property
    def is_unmarked(self) -> bool:
        return any(each.kind == NoteKind.AWAITING_TUTOR for each in self.row.summary.held)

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

    def __init__(self, rows: Sequence[Row], look_alikes: Mapping[str, Sequence[str]]) -> None:
        self.look_alikes = look_alikes
        pages = page_names(row.summary.id for row in rows)
        in_order = sorted(rows, key=lambda row: natural_order(row.summary.id))
        places = [QueuePlace(row, pages[row.summary.id], self._open_flags(row)) for row in in_order]
        self.places = sorted(places, key=_rank)
        self.by_page = {each.page: each for each in places}
        self.by_id = {each.id: each for each in places}
        self._numbers = {each.id: number for number, each in enumerate(places)}
        self._chosen: dict[Filter, list[QueuePlace]] = {}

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
        known_as = (place.id, place.name, *place.row.summary.identifiers.values())
        return not wanted.find or fold(wanted.find) in fold(" ".join(known_as))

    def _is_in_share(self, place: QueuePlace, share: str) -> bool:
        """By id alone, so that the shares are the same for every tutor, whatever has been marked."""
        count = SHARES.get(share)
        return count is not None and share == f"{self._numbers[place.id] % count + 1}/{count}"


def _rank(place: QueuePlace) -> tuple[int, int]:
    return list(STATES).index(place.state), urgency(place.flags[0]) if place.flags else 0
