"""The files that go to the runner along with the graded one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from grader.intake.limits import (
    CODE_BYTES,
    KEPT_FILES,
    MB,
    NAMED_DATA_BYTES,
    NESTED_FOLDERS,
    SEARCHED_ENTRIES,
    SPARE_BYTES,
    SPARE_FILES,
    Budget,
    LimitError,
    UnreadableError,
)
from grader.intake.source import mentions, original_name
from grader.intake.tree import Barred, File, Folder, Node, contents

_UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|]')
_DATA_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".dat")


def is_safe(name: str) -> bool:
    """Whether it can be one part of a path on any system."""
    return not _UNSAFE.search(name) and not name.startswith(".") and 0 < len(name.encode()) <= 200


class Companions:
    """What one file imports or names in its folder `home`, and what that names in turn."""

    def __init__(
        self, source: bytes, name: str, home: Folder, accept: Callable[[File], bool] = lambda _: True
    ) -> None:
        self.files: dict[str, bytes] = {}  # by path from `home`; without the file itself
        self.unread: dict[str, str] = {}  # path -> why
        self.doubled: set[str] = set()  # paths that more than one file could have had
        self._own_names = {name, original_name(name)}
        self._accept = accept
        self._listings = {"": contents(home)}  # of the folders that the code names, by prefix
        self._folders: set[str] = set()  # those that hold a file that was taken
        self._sizes = Counter({True: len(source)})  # by whether it is code
        self._budget = Budget(entries=10 * SEARCHED_ENTRIES)  # each round looks at the same entries again
        self._follow(source)

    def add_spare(self) -> None:
        """Take the small modules and data files nearby too, since a name can be computed."""
        for node in self._listings[""]:
            if isinstance(node, Folder) and is_safe(node.name):
                inside = contents(node)
                if any(each.name == "__init__.py" for each in inside):
                    self._listings[f"{node.name}/"] = inside
        nearby = [
            (prefix + (original_name(node.name) if node.is_python else node.name), node)
            for prefix, nodes in self._listings.items()
            for node in nodes
            if isinstance(node, File) and node.name.endswith((".py", *_DATA_SUFFIXES)) and is_safe(node.name)
        ]
        # Code first, and a file under its own name before a renamed copy.
        nearby.sort(
            key=lambda pair: (not pair[1].is_python, not pair[0].endswith(pair[1].name), pair[1].size)
        )
        room = SPARE_BYTES
        for path, file in nearby[:SPARE_FILES]:
            if file.size <= room and path not in self._own_names and self._is_free(path):
                with suppress(UnreadableError):  # nothing names it
                    self._keep(path, file)
                    room -= file.size

    def _follow(self, source: bytes) -> None:
        names: set[str] = set()
        unscanned = [source]
        while unscanned:
            names.update(*map(mentions, unscanned))
            done = {*self._own_names, *self.files, *self.unread}
            for path, node in self._named("", names):
                if path not in done:
                    self._add(path, node)
            unscanned = [
                data for path, data in self.files.items() if path not in done and path.endswith(".py")
            ]

    def _named(self, prefix: str, names: set[str]) -> Iterator[tuple[str, File | Barred]]:
        nodes: Sequence[Node] = self._listings[prefix]
        self._budget.spend(entries=len(nodes))
        present = {node.name for node in nodes}
        for node in (node for node in nodes if is_safe(node.name)):
            if isinstance(node, Folder):
                inner = f"{prefix}{node.name}/"
                if node.name in names and inner.count("/") <= NESTED_FOLDERS and len(inner.encode()) < 500:
                    if inner not in self._listings:
                        self._listings[inner] = contents(node)
                    yield from self._named(inner, names)
            elif _is_named(node.name, names) or (prefix and node.name == "__init__.py"):
                yield prefix + node.name, node
            elif _is_named(name := original_name(node.name), names):
                if name not in present:
                    yield prefix + name, node
                elif name.endswith(".py") and prefix + name not in self._own_names:
                    self.doubled.add(prefix + name)

    def _add(self, path: str, node: File | Barred) -> None:
        try:
            if isinstance(node, Barred):
                raise UnreadableError(node.why)
            if not self._is_free(path):
                self.doubled.add(path)
            elif self._accept(node):
                self._check_room(path, node)
                self._keep(path, node)
        except UnreadableError as error:
            self.unread[path] = str(error)

    def _check_room(self, path: str, file: File) -> None:
        code = path.endswith(".py")
        if len(self.files) >= KEPT_FILES or (code and self._sizes[code] + file.size > CODE_BYTES):
            raise LimitError(f"uses more than {CODE_BYTES // MB} MB of code or {KEPT_FILES:,} files")
        if not code and self._sizes[code] + file.size > NAMED_DATA_BYTES:
            raise UnreadableError(f"does not fit in the {NAMED_DATA_BYTES // MB} MB allowed for data files")

    def _keep(self, path: str, file: File) -> None:
        self.files[path] = file.read()
        self._sizes[path.endswith(".py")] += file.size
        self._folders.update(_parents(path))

    def _is_free(self, path: str) -> bool:
        """An archive, unlike a disk, can hold a name twice, or a file and a folder of one name."""
        taken = any(each in self.files or each in self._own_names for each in (path, *_parents(path)))
        return not taken and path not in self._folders


def _parents(path: str) -> list[str]:
    return [str(parent) for parent in PurePosixPath(path).parents]


def _is_named(name: str, names: set[str]) -> bool:
    return name in names or (name.endswith(".py") and name[:-3] in names)
