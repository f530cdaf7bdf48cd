"""Folders and archives as one kind of tree, listed and read only on demand."""

import errno
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from grader.model.errors import GraderError
from grader.submissions.limits import CODE_BYTES, MB, UnreadableError
from grader.submissions.names import RESERVED, is_barred_here

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz")
UNOPENED_SUFFIXES = (".7z", ".rar", ".zipx", ".gz", ".bz2", ".xz", ".zst", ".tbz", ".tbz2", ".txz", ".z")
_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}
LINK = "is a link, and links are never followed"
SPECIAL = "is not an ordinary file"
DENIED = "cannot be read, for lack of permission"
# A damaged archive or an odd name can cause these. Any other error of the system is the machine's fault.
_CAUSED_BY_CONTENT = (None, errno.EINVAL, errno.ENAMETOOLONG, errno.ELOOP, errno.EOVERFLOW)


class MachineError(GraderError):
    """The machine failed while work was being read. That says nothing of the work, which gets no mark."""


@dataclass(frozen=True)
class File:
    name: str
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def is_python(self) -> bool:
        return self.name.lower().endswith(".py")

    @property
    def is_archive(self) -> bool:
        return self.name.lower().endswith(ARCHIVE_SUFFIXES)

    @property
    def may_hold_code(self) -> bool:
        return self.is_python or self.is_archive

    def read(self) -> bytes:
        """At most `size` bytes, whatever the file holds by now."""
        try:
            with self.open() as stream:
                return stream.read(self.size)
        except Exception as error:  # each decompressor has errors of its own
            raise unreadable(error) from error

    def read_code(self) -> bytes:
        if self.size > CODE_BYTES:
            raise UnreadableError(f"is larger than the limit of {CODE_BYTES // MB} MB")
        return self.read()


@dataclass(frozen=True)
class Folder:
    name: str
    children: Callable[[], Sequence["Node"]]  # may raise UnreadableError
    garbled: bool = False  # an archive with names in a code page that it does not state


@dataclass(frozen=True)
class Barred:
    """An entry that is never read."""

    name: str
    why: str  # completes "<its name> ..."


Node = File | Folder | Barred


def folder_of(nodes: Iterable[Node], name: str = "") -> Folder:
    children = tuple(nodes)
    return Folder(name, lambda: children)


def contents(folder: Folder) -> Sequence[Node]:
    """Its children, or one entry that says why they cannot be listed."""
    try:
        return folder.children()
    except UnreadableError as error:
        return [Barred(folder.name, str(error))]


def is_clutter(name: str) -> bool:
    """Whether a tool left it there: .git, .ipynb_checkpoints, __MACOSX and their like."""
    # A student with a single name can have "." for the other, and Moodle starts the folder's name with it.
    return (name.startswith(".") and not name.startswith(". ")) or name in _CLUTTER


def unreadable(error: Exception) -> UnreadableError | MachineError:
    """What to raise for an error that was met in reading, by whose fault it is."""
    if isinstance(error, UnreadableError | MachineError):
        return error
    if isinstance(error, PermissionError):
        return UnreadableError(DENIED)  # it may be a folder that has nothing to do with the work
    # An OSError's own text holds a path, which is not for a student's page.
    cause = getattr(error, "strerror", None) or error
    if isinstance(error, MemoryError):
        return MachineError("The machine ran out of memory while reading the work.")
    if isinstance(error, OSError) and error.errno not in _CAUSED_BY_CONTENT:
        return MachineError(f"The machine failed while reading the work: {cause}.")
    return UnreadableError(f"cannot be read ({cause})")


def node_at(path: Path) -> File | Folder:
    """What the user named. Only this may be a link."""
    try:
        if path.is_dir():
            return folder_at(path)
        size = path.stat().st_size
    except OSError as error:
        raise GraderError(f"Cannot read {path}: {error.strerror}.") from error
    if not path.is_file():
        raise GraderError(f"{path} is neither a file nor a folder.")
    return File(_text(path.name), size, partial(_open, str(path)))


def folder_at(path: Path, without: Iterable[Path] = ()) -> Folder:
    path = path.resolve()
    return Folder(_text(path.name), partial(_list, str(path), {str(each.resolve()) for each in without}))


def _list(path: str, without: Collection[str]) -> list[Node]:
    try:
        with os.scandir(path) as entries:
            nodes = [_node(e, without) for e in entries if not is_clutter(e.name) and e.path not in without]
    except OSError as error:
        raise unreadable(error) from error
    return sorted(nodes, key=lambda node: node.name)


def _node(entry: os.DirEntry[str], without: Collection[str]) -> Node:
    name = _text(entry.name)
    if is_barred_here(name):
        return Barred(name, RESERVED)  # opening it would open the device
    if entry.is_symlink():
        return Barred(name, LINK)
    if entry.is_dir():
        return Folder(name, partial(_list, entry.path, without))
    if entry.is_file():
        return File(name, entry.stat().st_size, partial(_open, entry.path))
    return Barred(name, SPECIAL)


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")


def _text(name: str) -> str:
    """A name that can be stored and printed, whatever bytes the file system holds."""
    return os.fsencode(name).decode(errors="backslashreplace")
