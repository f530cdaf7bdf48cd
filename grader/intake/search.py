"""Finding the files that could be the one to grade."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import IntEnum

from grader.intake.companions import Companions
from grader.intake.limits import LimitError, UnreadableError
from grader.intake.source import defines, original_name
from grader.intake.tree import Folder
from grader.intake.walk import Place, Walk
from grader.library.model import Assignment


class Claim(IntEnum):
    """Why a file could be the one, strongest first."""

    NAMED = 0  # it has the right name, and defines the class or imports a sibling that does
    RENAMED = 1  # the same, once a platform's renaming is undone
    DEFINES = 2
    NAME_ONLY = 3
    PYTHON = 4


@dataclass(frozen=True)
class Candidate:
    place: Place
    source: bytes
    claim: Claim

    @property
    def rank(self) -> tuple[int, int]:
        # Depth says which copy is the work and which a backup, but not which of two unrelated files is.
        return self.claim, len(self.place.folders) if self.claim < Claim.PYTHON else 0

    def companions(self, name: str | None = None) -> Companions:
        found = Companions({name or original_name(self.place.node.name): self.source})
        found.add_named(self.place.parent)
        return found


@dataclass
class Findings:
    candidates: list[Candidate] = field(default_factory=list)  # best first
    seen: list[str] = field(default_factory=list)  # the path of every file
    unread: dict[str, str] = field(default_factory=dict)  # path -> why
    limit: str = ""  # the one that ended the search early


def search(root: Folder, assignment: Assignment, stack: ExitStack, thorough: bool = False) -> Findings:
    """Once there is a file to grade, deeper levels get only a glance for rivals, unless `thorough`."""
    walk = Walk(stack)
    found = Findings(unread=walk.unread)
    enough = Claim.RENAMED if assignment.file else Claim.DEFINES
    settled = False
    try:
        for level in walk.levels(root):
            found.seen += (place.path for place in level)
            for place in level:
                if (source := walk.source(place)) is not None:
                    _consider(found, Candidate(place, source, _claim(place, source, assignment)))
            if not thorough and any(each.claim <= enough for each in found.candidates):
                settled = True
                walk.budget.wind_down()
    except LimitError as error:
        found.limit = "" if settled else str(error)
    except UnreadableError as error:
        found.unread[root.name] = str(error)
    found.candidates.sort(key=lambda each: each.rank)
    return found


def has_right_name(place: Place, assignment: Assignment) -> bool:
    if assignment.file is None:
        return True
    if place.node.name == "__init__.py":
        return f"{place.parent.name}.py" == assignment.file
    return assignment.file in (place.node.name, original_name(place.node.name))


def _consider(found: Findings, candidate: Candidate) -> None:
    # Plain Python files matter only if there is just one, so two are enough to hold in memory.
    if candidate.claim < Claim.PYTHON or len(found.candidates) < 2:
        found.candidates.append(candidate)


def _claim(place: Place, source: bytes, assignment: Assignment) -> Claim:
    name = place.node.name
    provides = defines(source, assignment.defines)
    if assignment.file and has_right_name(place, assignment):
        if provides or _imports_it(Candidate(place, source, Claim.NAME_ONLY), assignment):
            return Claim.NAMED if name in (assignment.file, "__init__.py") else Claim.RENAMED
        return Claim.NAME_ONLY
    if provides:
        return Claim.DEFINES
    return Claim.NAME_ONLY if name.lower() == (assignment.file or "").lower() else Claim.PYTHON


def _imports_it(candidate: Candidate, assignment: Assignment) -> bool:
    files = candidate.companions().files
    return any(defines(source, assignment.defines) for path, source in files.items() if path.endswith(".py"))
