"""Finding the files that could be the one to grade."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from grader.intake.companions import Companions
from grader.intake.limits import LimitError, UnreadableError
from grader.intake.projects import gather
from grader.intake.sought import defines_the_work, main_name
from grader.intake.source import is_meant_as, original_name
from grader.intake.tree import Folder
from grader.intake.walk import Location, Walk
from grader.model.assignment import Assignment

MOST_FOLLOWED = 8  # candidates whose imports are followed in order to choose among them


class Claim(IntEnum):
    """Why a file could be the one, strongest first."""

    NAMED = 0  # it has the right name, and defines the class or imports a sibling that does
    RENAMED = 1  # the same, but for a platform's renaming or letter case
    DEFINES = 2
    NAME_ONLY = 3
    PYTHON = 4


@dataclass
class Candidate:
    place: Location
    source: bytes
    claim: Claim = Claim.PYTHON

    @property
    def rank(self) -> tuple[int, int, int]:
        # Depth says which copy is the work and which a backup, but not which of two unrelated files is.
        # It says more than renaming does: lab(1).py is the work, and old/lab.py the backup.
        depth = len(self.place.folders) if self.claim < Claim.PYTHON else 0
        return max(self.claim, Claim.RENAMED), depth, self.claim

    @cached_property
    def companions(self) -> Companions:
        return gather(self.source, self.place)

    @property
    def code(self) -> frozenset[bytes]:
        """Its own source and that of all it imports."""
        files = self.companions.files
        return frozenset([self.source, *(files[path] for path in files if path.endswith(".py"))])


@dataclass
class Shortlist:
    candidates: list[Candidate] = field(default_factory=list)  # best first
    seen: list[str] = field(default_factory=list)  # the path of every file
    unread: dict[str, str] = field(default_factory=dict)  # path -> why
    limit: str = ""  # the one that ended the search early
    followed: int = 0


def search(root: Folder, assignment: Assignment, stack: ExitStack, only: str = "") -> Shortlist:
    """Once there is a file to grade, deeper levels get just a glance for rivals. `only` is a path."""
    walk = Walk(stack)
    found = Shortlist(unread=walk.unread)
    enough = Claim.RENAMED if assignment.file else Claim.DEFINES
    settled = False
    try:
        for level in walk.levels(root):
            found.seen += (place.path for place in level)
            for place in level:
                if only in ("", place.path) and (source := walk.source(place)) is not None:
                    _consider(found, Candidate(place, source), assignment)
            if any(only or each.claim <= enough for each in found.candidates):
                settled = True
                walk.budget.wind_down()
    except LimitError as error:
        found.limit = "" if settled else str(error)
    except UnreadableError as error:
        found.unread[root.name] = str(error)
    found.candidates.sort(key=lambda each: each.rank)
    return found


def has_right_name(place: Location, assignment: Assignment) -> bool:
    if assignment.file is None:
        return True
    if place.node.name == "__init__.py":
        return f"{place.parent.name}.py" == assignment.file
    return assignment.file in (place.node.name, original_name(place.node.name))


def _consider(found: Shortlist, candidate: Candidate, assignment: Assignment) -> None:
    name = candidate.place.node.name
    named = assignment.file is not None and (
        has_right_name(candidate.place, assignment) or is_meant_as(name, assignment.file)
    )
    provides = defines_the_work(candidate.source, assignment) if main_name(assignment) else named
    if named and not provides and found.followed < MOST_FOLLOWED:
        found.followed += 1
        provides = any(defines_the_work(source, assignment) for source in candidate.code)
    if named and provides:
        candidate.claim = Claim.NAMED if name in (assignment.file, "__init__.py") else Claim.RENAMED
    elif provides:
        candidate.claim = Claim.DEFINES
    elif named:
        candidate.claim = Claim.NAME_ONLY
    # Other Python files matter only if there is just one, so two are enough to hold in memory.
    if candidate.claim < Claim.PYTHON or len(found.candidates) < 2:
        found.candidates.append(candidate)
