"""Going through one submission level by level, into its archives and within its limits."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from grader.submissions.limits import (
    ARCHIVES,
    NESTED_ARCHIVES,
    NESTED_FOLDERS,
    Budget,
    LimitError,
    UnreadableError,
)
from grader.submissions.tree import Barred, File, Folder, Node


@dataclass(frozen=True)
class Location:
    """A node and where it lies in the submission."""

    node: Node
    parent: Folder
    folders: tuple[str, ...] = ()
    archives: int = 0  # how many enclose it
    above: tuple[Folder, ...] = ()  # the folders around `parent`, outermost first, within its archive

    @property
    def path(self) -> str:
        return "/".join((*self.folders, self.node.name))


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
        """Its bytes, if it is a Python file that can be read."""
        file = place.node
        if not (isinstance(file, File) and file.is_python):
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
