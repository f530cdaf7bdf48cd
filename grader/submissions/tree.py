"""Folders and archives as one kind of tree, read only on demand, and the limits on size and names."""

import errno
import os
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from grader.model.errors import GraderError

KB = 1024
MB = 1024 * KB

UNPACKED_BYTES = 250 * MB  # of archives, while looking for the file to grade
SEARCHED_CODE_BYTES = 50 * MB
SEARCHED_ENTRIES = 20_000  # files and folders, not counting what lies in skipped folders
ARCHIVE_ENTRIES = 100_000  # in one archive, counting everything
INDEX_BYTES = 32 * MB  # of the names in one archive
ARCHIVES = 100  # each holds a file open
NESTED_ARCHIVES = 4
NESTED_FOLDERS = 32
CODE_BYTES = 5 * MB  # the graded file and the modules that it imports
NOTEBOOK_BYTES = 50 * MB  # with its saved outputs
MOST_FILES = 1000
NAMED_DATA_BYTES = 8 * MB  # other files that this code names, and those in folders that it names
SPARE_BYTES = 64 * KB  # whatever else lies beside it; small, since a whole cohort is held in memory
SPARE_FILES = 100

DOWNLOAD_BYTES = 8 * 1024 * MB  # a whole cohort's tar archive, which has to be unpacked to be listed
DOWNLOAD_ENTRIES = 500_000


class UnreadableError(Exception):
    """One file, folder or archive cannot be read. The message completes "<its name> ..."."""


class LimitError(Exception):
    """A submission is past a limit. The message completes "The submission ..."."""


@dataclass
class Budget:
    """What is left of one submission's limits."""

    size: int = UNPACKED_BYTES
    code: int = SEARCHED_CODE_BYTES
    entries: int = SEARCHED_ENTRIES

    def spend(self, size: int = 0, code: int = 0, entries: int = 0) -> None:
        self.size -= size
        self.code -= code
        self.entries -= entries
        if self.size < 0:
            raise LimitError(f"unpacks to more than {UNPACKED_BYTES // MB} MB")
        if self.code < 0:
            raise LimitError(f"holds more than {SEARCHED_CODE_BYTES // MB} MB of Python files")
        if self.entries < 0:
            raise LimitError(f"holds more than {SEARCHED_ENTRIES:,} files and folders")

    def wind_down(self) -> None:
        """Leave enough for a glance around, so that a large, untidy folder costs no time."""
        self.size = min(self.size, 8 * MB)
        self.code = min(self.code, 2 * MB)
        self.entries = min(self.entries, 500)


ON_WINDOWS = os.name == "nt"
RESERVED = "has a name that Windows does not allow; rename it"

_FORBIDDEN = re.compile(r'[\x00-\x1f/\\:*?"<>|]')
# Whatever its suffix and folder, a file of such a name is a device on Windows.
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def is_safe(name: str) -> bool:
    """Whether it can be one part of a path on any system."""
    return is_well_formed(name) and not is_reserved(name)


def is_well_formed(name: str) -> bool:
    """The same, but for the names that only Windows reserves."""
    return not _FORBIDDEN.search(name) and not name.startswith(".") and 0 < len(name.encode()) <= 200


def is_reserved(name: str) -> bool:
    """Whether Windows takes it for a device, or for another file: it drops a final dot or space."""
    return is_device(name) or name.endswith((".", " "))


def is_device(name: str) -> bool:
    return _DEVICE.match(name) is not None


def is_barred_here(path: str) -> bool:
    """Elsewhere aux.py is an ordinary module, and a program that uses it must keep it."""
    return ON_WINDOWS and any(map(is_reserved, path.split("/")))


ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz")
DOCUMENT_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages")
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
    def is_notebook(self) -> bool:
        return self.name.lower().endswith(".ipynb")

    @property
    def is_program(self) -> bool:
        return self.is_python or self.is_notebook

    @property
    def is_archive(self) -> bool:
        return self.name.lower().endswith(ARCHIVE_SUFFIXES)

    @property
    def may_hold_code(self) -> bool:
        return self.is_program or self.is_archive

    def read(self) -> bytes:
        """At most `size` bytes, whatever the file holds by now."""
        try:
            with self.open() as stream:
                return stream.read(self.size)
        except Exception as error:  # each decompressor has errors of its own
            raise unreadable(error) from error

    def read_code(self) -> bytes:
        """A notebook comes as Python."""
        most = NOTEBOOK_BYTES if self.is_notebook else CODE_BYTES
        if self.size > most:
            raise UnreadableError(f"is larger than the limit of {most // MB} MB")
        if not self.is_notebook:
            return self.read()
        from grader.model.notebook import DamagedNotebook, as_python

        try:
            source = as_python(self.read())
        except DamagedNotebook as error:
            raise UnreadableError(str(error)) from None
        if len(source) > CODE_BYTES:
            raise UnreadableError(f"has more than {CODE_BYTES // MB} MB of code and text")
        return source


@dataclass(frozen=True)
class Folder:
    name: str
    children: Callable[[], Sequence["Node"]]  # may raise UnreadableError
    garbled: bool = False  # an archive with names in a code page that it does not state
    path: str = ""  # if it is on disk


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
        return Folder(name, partial(_list, entry.path, without), path=entry.path)
    if entry.is_file():
        return File(name, entry.stat().st_size, partial(_open, entry.path))
    return Barred(name, SPECIAL)


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")


def _text(name: str) -> str:
    """A name that can be stored and printed, whatever bytes the file system holds."""
    return os.fsencode(name).decode(errors="backslashreplace")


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
