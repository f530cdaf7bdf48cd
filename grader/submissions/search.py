"""Searching one submission, level by level, for the files that could be the one to grade."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

from grader.model.assignment import Assignment
from grader.submissions.source_scan import (
    defines_the_work,
    is_meant_as,
    is_starter,
    main_name,
    original_name,
    resembles_code,
)
from grader.submissions.supporting_files import SupportingFiles, gather
from grader.submissions.tree import (
    ARCHIVES,
    DOCUMENT_SUFFIXES,
    NESTED_ARCHIVES,
    NESTED_FOLDERS,
    UNOPENED_SUFFIXES,
    Barred,
    Budget,
    File,
    Folder,
    LimitError,
    Location,
    Node,
    UnreadableError,
)

MOST_FOLLOWED = 8  # candidates whose imports are followed in order to choose among them
MOST_SAMPLED = 200  # files of other kinds whose start is searched for code
SAMPLE_BYTES = 50_000


@dataclass
class Walk:
    stack: ExitStack  # keeps the archives open
    budget: Budget = field(default_factory=Budget)
    unread: dict[str, str] = field(default_factory=dict)  # path -> why
    opened: int = 0  # archives

    def levels(self, root: Folder) -> Iterator[list[Location]]:
        """The files at each depth, shallowest first."""
        level = [Location(node, root) for node in root.children()]
        for _ in range(NESTED_FOLDERS):
            self.unread |= {each.path: each.node.why for each in level if isinstance(each.node, Barred)}
            yield [place for place in level if isinstance(place.node, File)]
            level = [inner for place in level for inner in self._inside(place)]
            if not level:
                return
        raise LimitError(f"has folders nested more than {NESTED_FOLDERS} deep")

    def source(self, place: Location) -> bytes | None:
        """Its code, if it is a Python file or a notebook that can be read."""
        file = place.node
        if not (isinstance(file, File) and file.is_program):
            return None
        try:
            source = file.read_code()
        except UnreadableError as error:
            self.unread[place.path] = str(error)
            return None
        self.budget.spend(code=len(source))
        return source

    def _inside(self, place: Location) -> list[Location]:
        node, archives = place.node, place.archives
        try:
            if isinstance(node, File) and node.is_archive:
                node, archives = self._open(node, archives), archives + 1
            if not isinstance(node, Folder) or is_environment(children := node.children()):
                return []
        except UnreadableError as error:
            self.unread[place.path] = str(error)
            return []
        self.budget.spend(entries=len(children))
        above = (*place.above, place.parent) if archives == place.archives else ()
        return [Location(child, node, (*place.folders, node.name), archives, above) for child in children]

    def _open(self, file: File, enclosing: int) -> Folder:
        from grader.submissions.archives import open_archive

        if enclosing >= NESTED_ARCHIVES:
            raise LimitError(f"has archives nested more than {NESTED_ARCHIVES} deep")
        self.opened += 1
        if self.opened > ARCHIVES:
            raise LimitError(f"holds more than {ARCHIVES} archives")
        return open_archive(file, self.budget, self.stack)


def is_environment(children: Sequence[Node]) -> bool:
    """Whether these are the contents of a virtual environment, and not of a project made into one."""
    names = [child.name for child in children]
    return ("pyvenv.cfg" in names or "conda-meta" in names) and not any(n.endswith(".py") for n in names)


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
    has_other_form: bool = False  # it is a notebook where a Python file is asked for, or the reverse

    @property
    def rank(self) -> tuple[int, ...]:
        # Depth says which copy is the work and which a backup, but not which of two unrelated files is.
        # It says more than renaming does: lab(1).py is the work, and old/lab.py the backup.
        depth = len(self.place.folders) if self.claim < Claim.PYTHON else 0
        is_second_best = self.has_other_form and self.claim < Claim.PYTHON
        return max(self.claim, Claim.RENAMED), is_second_best, depth, self.claim

    @cached_property
    def supporting(self) -> SupportingFiles:
        return gather(self.source, self.place)

    @property
    def code(self) -> frozenset[bytes]:
        """Its own source and that of all it imports."""
        files = self.supporting.files
        return frozenset([self.source, *(files[path] for path in files if path.endswith(".py"))])


@dataclass
class SearchResult:
    candidates: list[Candidate] = field(default_factory=list)  # best first
    starters: list[Candidate] = field(default_factory=list)  # untouched, and so not among the candidates
    seen: list[str] = field(default_factory=list)  # the path of every file
    others: list[Location] = field(default_factory=list)  # the first few that are neither Python nor archives
    unread: dict[str, str] = field(default_factory=dict)  # path -> why
    limit: str = ""  # the one that ended the search early
    followed: int = 0


def search(root: Folder, assignment: Assignment, stack: ExitStack, only: str = "") -> SearchResult:
    """Once there is a file to grade, deeper levels get just a glance for rivals. `only` is a path."""
    walk = Walk(stack)
    found = SearchResult(unread=walk.unread)
    enough = Claim.RENAMED if assignment.file else Claim.DEFINES
    settled = False
    try:
        for level in walk.levels(root):
            found.seen += (place.path for place in level)
            for place in level:
                assert isinstance(place.node, File)
                if only not in ("", place.path):
                    continue
                if only and not place.node.may_hold_code:  # staff say that it is Python, whatever its name
                    _consider(found, Candidate(place, place.node.read_code()), assignment)
                elif (source := walk.source(place)) is not None:
                    _consider(found, Candidate(place, source), assignment)
                elif not place.node.may_hold_code and len(found.others) < MOST_SAMPLED:
                    found.others.append(place)
            if any(only or each.claim <= enough for each in found.candidates):
                settled = True
                walk.budget.wind_down()
    except LimitError as error:
        found.limit = "" if settled else str(error)
    except UnreadableError as error:
        found.unread[root.name] = str(error)
    if found.starters and not _has_work_beside_starter(found, assignment):
        found.candidates += found.starters
        found.starters = []
    found.candidates.sort(key=lambda each: each.rank)
    return found


def _has_work_beside_starter(found: SearchResult, assignment: Assignment) -> bool:
    """If not, the starter is what was handed in, or it is the main program of the student's modules."""
    used = found.starters[0].code
    weakest = Claim.NAME_ONLY if main_name(assignment) else Claim.PYTHON
    if any(each.claim <= weakest and each.source not in used for each in found.candidates):
        return True
    return bool(misnamed_work(found, assignment))


def misnamed_work(found: SearchResult, assignment: Assignment) -> list[str]:
    """The files that seem to be the work, though they cannot be run: lab.txt, or a damaged notebook."""
    paths = [path for path in found.unread if path.lower().endswith(".ipynb")]
    for place in found.others:
        name = place.node.name.lower()
        is_statement = name.endswith(".md")  # which may quote the starter
        defines = not is_statement and defines_the_work(_sample(place), assignment)
        named = is_meant_as(f"{name.partition('.')[0]}.py", assignment.file)
        if name.endswith(".py.txt") or defines or (named and resembles_code(_sample(place))):
            paths.append(place.path)
    return paths


def possible_code(found: SearchResult, assignment: Assignment) -> list[str]:
    """Every file that staff should open before they give a 0 for having no code."""
    paths = [path for path in found.seen if path.lower().endswith((".py", ".pyc", ".ipynb"))]
    paths += misnamed_work(found, assignment)
    paths += (place.path for place in found.others if resembles_code(_sample(place)))
    return list(dict.fromkeys(paths))


def _sample(place: Location) -> bytes:
    """The start of a file that may be text."""
    file = place.node
    assert isinstance(file, File)
    name = file.name.lower()
    if name.endswith((*DOCUMENT_SUFFIXES, *UNOPENED_SUFFIXES)) and not name.endswith(".rtf"):
        return b""
    try:
        return replace(file, size=min(file.size, SAMPLE_BYTES)).read()
    except UnreadableError:
        return b""


def has_right_name(place: Location, assignment: Assignment) -> bool:
    if assignment.file is None:
        return True
    if place.node.name == "__init__.py":
        return f"{place.parent.name}.py" == assignment.file
    return assignment.handed_in in (place.node.name, original_name(place.node.name))


def _consider(found: SearchResult, candidate: Candidate, assignment: Assignment) -> None:
    name = candidate.place.node.name
    is_notebook = name.lower().endswith(".ipynb")
    named = assignment.file is not None and (
        has_right_name(candidate.place, assignment) or is_meant_as(name, assignment.file)
    )
    provides = defines_the_work(candidate.source, assignment) if main_name(assignment) else named
    if named and not provides and found.followed < MOST_FOLLOWED:
        found.followed += 1
        provides = any(defines_the_work(source, assignment) for source in candidate.code)
    if named and provides:
        candidate.claim = Claim.NAMED if name in (assignment.handed_in, "__init__.py") else Claim.RENAMED
    elif provides:
        candidate.claim = Claim.DEFINES
    elif named or (is_notebook and assignment.form == "notebook"):  # notebooks are renamed all the time
        candidate.claim = Claim.NAME_ONLY
    candidate.has_other_form = is_notebook != (assignment.form == "notebook")
    if is_starter(candidate.source, assignment):
        found.starters.append(candidate)
    # Other Python files matter only if there is just one, so two are enough to hold in memory.
    elif candidate.claim < Claim.PYTHON or len(found.candidates) < 2:
        found.candidates.append(candidate)
