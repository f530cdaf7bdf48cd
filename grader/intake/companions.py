"""The files that go to the runner along with the graded one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.intake.limits import (
    CODE_BYTES,
    MB,
    NAMED_DATA_BYTES,
    NESTED_FOLDERS,
    SPARE_BYTES,
    LimitError,
    UnreadableError,
)
from grader.intake.source import mentions, original_name
from grader.intake.tree import Barred, File, Folder, Node

_MOST_FILES = 1000
_MOST_SPARE_FILES = 100
_UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|]')
_DATA_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".dat")


def is_safe(name: str) -> bool:
    """Whether it can be one part of a path on any system."""
    return not _UNSAFE.search(name) and not name.startswith(".") and 0 < len(name.encode()) <= 200


@dataclass
class Companions:
    """Files by their paths from the graded file's folder, starting with that file."""

    files: dict[str, bytes]
    unread: dict[str, str] = field(default_factory=dict)  # path -> why
    doubled: set[str] = field(default_factory=set)  # paths that more than one file could have had
    _folders: dict[str, Folder] = field(default_factory=dict)  # those that the code names, by prefix

    def add_named(self, home: Folder) -> None:
        """Take what the code imports or names, and what that names in turn."""
        self._folders[""] = home
        names: set[str] = set()
        unscanned = list(self.files)
        while unscanned:
            before = set(self.files)
            for path in unscanned:
                names |= mentions(self.files[path])
            for path, node in self._named(home, "", names):
                if path not in before and path not in self.unread:
                    self._add(path, node)
            unscanned = [path for path in self.files if path not in before and path.endswith(".py")]

    def add_spare(self, but: File) -> None:
        """Take the small modules and data files nearby too, since a name can be computed."""
        nearby = [
            (prefix + node.name, node)
            for prefix, folder in self._with_packages()
            for node in self._children(prefix, folder)
            if isinstance(node, File) and node is not but and node.name.endswith((".py", *_DATA_SUFFIXES))
        ]
        room = SPARE_BYTES
        nearby.sort(key=lambda pair: (not pair[1].is_python, pair[1].size))
        for path, file in nearby[:_MOST_SPARE_FILES]:
            path = path.removesuffix(file.name) + (original_name(file.name) if file.is_python else file.name)
            if file.size <= room and is_safe(file.name) and self._is_free(path):
                try:
                    self.files[path] = file.read()
                    room -= file.size
                except UnreadableError:
                    continue  # nothing names it

    def _named(self, folder: Folder, prefix: str, names: set[str]) -> Iterator[tuple[str, Node]]:
        children = [node for node in self._children(prefix, folder) if is_safe(node.name)]
        present = {node.name for node in children}
        for node in children:
            if isinstance(node, Folder):
                if node.name in names and prefix.count("/") < NESTED_FOLDERS:
                    self._folders[f"{prefix}{node.name}/"] = node
                    yield from self._named(node, f"{prefix}{node.name}/", names | {"__init__"})
            elif _is_named(node.name, names):
                yield prefix + node.name, node
            elif _is_named(name := original_name(node.name), names):
                if name in present:
                    self.doubled.add(prefix + name)
                else:
                    yield prefix + name, node

    def _add(self, path: str, node: Node) -> None:
        if not self._is_free(path):
            self.doubled.add(path)
        elif isinstance(node, Barred):
            self.unread[path] = node.why
        elif isinstance(node, File) and self._has_room(node):
            try:
                self.files[path] = node.read()
            except UnreadableError as error:
                self.unread[path] = str(error)
        else:
            self.unread[path] = f"does not fit in the {NAMED_DATA_BYTES // MB} MB allowed for data files"

    def _has_room(self, file: File) -> bool:
        code = file.name.endswith(".py")
        size = file.size + sum(len(data) for path, data in self.files.items() if path.endswith(".py") == code)
        if code and (size > CODE_BYTES or len(self.files) >= _MOST_FILES):
            raise LimitError(f"has more than {CODE_BYTES // MB} MB or {_MOST_FILES:,} files of code")
        return code or (size <= NAMED_DATA_BYTES and len(self.files) < _MOST_FILES)

    def _is_free(self, path: str) -> bool:
        """An archive, unlike a disk, can hold a name twice, or a file and a folder of one name."""
        return not any(f"{path}/".startswith(f"{had}/") or had.startswith(f"{path}/") for had in self.files)

    def _with_packages(self) -> list[tuple[str, Folder]]:
        packages = {
            f"{node.name}/": node
            for node in self._children("", self._folders[""])
            if isinstance(node, Folder) and is_safe(node.name) and _is_package(node)
        }
        return list((packages | self._folders).items())

    def _children(self, prefix: str, folder: Folder) -> list[Node]:
        try:
            return list(folder.children())
        except UnreadableError as error:
            self.unread[prefix or "./"] = str(error)
            return []


def _is_named(name: str, names: set[str]) -> bool:
    return name in names or (name.endswith(".py") and name[:-3] in names)


def _is_package(folder: Folder) -> bool:
    try:
        return any(node.name == "__init__.py" for node in folder.children())
    except UnreadableError:
        return False
