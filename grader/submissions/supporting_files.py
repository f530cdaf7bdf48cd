"""The modules and data files that go to the runner along with the graded file."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath

from grader.submissions.source_scan import imported_packages, levels_imported_from, mentions, original_name
from grader.submissions.tree import (
    CODE_BYTES,
    MB,
    MOST_FILES,
    NAMED_DATA_BYTES,
    NESTED_FOLDERS,
    RESERVED,
    SEARCHED_ENTRIES,
    SPARE_BYTES,
    SPARE_FILES,
    Barred,
    Budget,
    File,
    Folder,
    LimitError,
    Location,
    Node,
    UnreadableError,
    contents,
    folder_of,
    is_barred_here,
    is_safe,
    is_well_formed,
)

MOST_LEVELS = 4


_DATA_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".dat")

Accept = Callable[[File], bool]


class SupportingFiles:
    """What one file imports or names below `home`, and what that names in turn.

    `inside` leads from `home` to the file's own folder.
    """

    def __init__(
        self, source: bytes, name: str, home: Folder, accept: Accept, inside: tuple[str, ...] = ()
    ) -> None:
        self.inside = inside
        self.files: dict[str, bytes] = {}  # by path from `home`; without the file itself
        self.unread: dict[str, str] = {}  # path -> why
        self.duplicated: set[str] = set()  # paths that more than one file could have had
        self._own_folder = "".join(f"{folder}/" for folder in inside)
        self._own_names = {self._own_folder + each for each in (name, original_name(name))}
        self._names = set(inside)  # those by which the code may reach other files
        self._accept = accept
        self._listings = {"": contents(home)}  # of the folders that the code names, by prefix
        self._folders: set[str] = set()  # those that hold a file that was taken
        self._sizes = Counter({True: len(source)})  # by whether it is code
        self._budget = Budget(entries=10 * SEARCHED_ENTRIES)  # each round looks at the same entries again
        self._follow(source)

    def is_named(self, name: str) -> bool:
        if name.endswith(".py"):
            return name in self._names or name[:-3] in self._names
        return name in self._names

    def add_named_by(self, sources: Iterable[bytes]) -> None:
        """Take what other code names, as a suite names a second module or a report that it looks for."""
        self._follow(b"\n".join(sources))

    def add_unnamed_data(self) -> None:
        """Take what the code may find by listing: a folder of data that it names, or files like `*.csv`."""
        for prefix, nodes in self._listings.items():
            files = [node for node in nodes if isinstance(node, File) and is_well_formed(node.name)]
            if self._own_folder.startswith(prefix) or any(file.is_python for file in files):
                files = [file for file in files if not file.is_python and self._has_named_suffix(file)]
            for file in files:
                if len(self.files) < MOST_FILES and prefix + file.name not in self.files:
                    self._add(prefix + file.name, file)

    def _has_named_suffix(self, file: File) -> bool:
        suffix = PurePosixPath(file.name).suffix
        return bool(suffix) and suffix in self._names

    def add_spare(self) -> None:
        """Take the small modules and data files nearby too, since a name can be computed."""
        for node in self._listings.get(self._own_folder, ()):
            if isinstance(node, Folder) and is_safe(node.name):
                inside = contents(node)
                if any(each.name == "__init__.py" for each in inside):
                    self._listings[f"{self._own_folder}{node.name}/"] = inside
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
        # On Windows and macOS, a spare Lab.py would overwrite lab.py.
        taken = {path.lower() for path in (*self._own_names, *self.files)}
        for path, file in nearby[:SPARE_FILES]:
            is_free = path.lower() not in taken and self._is_free(path) and not is_barred_here(path)
            if is_free and file.size <= room:
                taken.add(path.lower())
                with suppress(UnreadableError):  # nothing names it
                    self._keep(path, file)
                    room -= file.size

    def _follow(self, source: bytes) -> None:
        unscanned = [source]
        while unscanned:
            self._names.update(*map(mentions, unscanned))
            done = {*self._own_names, *self.files, *self.unread}
            for path, node in self._named(""):
                if path not in done:
                    self._add(path, node)
            unscanned = [
                data for path, data in self.files.items() if path not in done and path.endswith(".py")
            ]

    def _named(self, prefix: str) -> Iterator[tuple[str, File | Barred]]:
        nodes: Sequence[Node] = self._listings[prefix]
        self._budget.spend(entries=len(nodes))
        present = {node.name for node in nodes}
        for node in (node for node in nodes if is_well_formed(node.name)):
            if isinstance(node, Folder):
                inner = f"{prefix}{node.name}/"
                if node.name in self._names and _is_shallow(inner):
                    if inner not in self._listings:
                        self._listings[inner] = contents(node)
                    yield from self._named(inner)
            elif self.is_named(node.name) or (prefix and node.name == "__init__.py"):
                yield prefix + node.name, node
            elif self.is_named(name := original_name(node.name)):
                if name not in present:
                    yield prefix + name, node
                elif name.endswith(".py") and prefix + name not in self._own_names:
                    self.duplicated.add(prefix + name)

    def _add(self, path: str, node: File | Barred) -> None:
        try:
            if isinstance(node, Barred):
                raise UnreadableError(node.why)
            if is_barred_here(path):
                raise UnreadableError(RESERVED)
            if not self._is_free(path):
                self.duplicated.add(path)
            elif self._accept(node):
                self._check_room(path, node)
                self._keep(path, node)
        except UnreadableError as error:
            self.unread[path] = str(error)

    def _check_room(self, path: str, file: File) -> None:
        code = path.endswith(".py")
        too_many = len(self.files) >= MOST_FILES
        if too_many and not code:
            raise UnreadableError(f"is past the {MOST_FILES:,} files that are allowed")
        if too_many or (code and self._sizes[code] + file.size > CODE_BYTES):
            raise LimitError(f"uses more than {CODE_BYTES // MB} MB of code or {MOST_FILES:,} files")
        if not code and self._sizes[code] + file.size > NAMED_DATA_BYTES:
            raise UnreadableError(f"does not fit in the {NAMED_DATA_BYTES // MB} MB allowed for data files")

    def _keep(self, path: str, file: File) -> None:
        content = file.read()
        self.files[path] = _held_once(content) if len(content) > SPARE_BYTES else content
        self._sizes[path.endswith(".py")] += file.size
        self._folders.update(_parents(path))

    def _is_free(self, path: str) -> bool:
        """An archive, unlike a disk, can hold a name twice, or a file and a folder of one name."""
        taken = any(each in self.files or each in self._own_names for each in (path, *_parents(path)))
        return not taken and path not in self._folders


def _parents(path: str) -> list[str]:
    return [str(parent) for parent in PurePosixPath(path).parents]


def _is_shallow(folder: str) -> bool:
    return folder.count("/") <= NESTED_FOLDERS and len(folder.encode()) < 500


@lru_cache(maxsize=16)
def _held_once(content: bytes) -> bytes:
    """A whole cohort may hand in the same word list. The cache gives back the first of equal copies."""
    return content


def gather(source: bytes, place: Location, accept: Accept = lambda _: True) -> SupportingFiles:
    """The files that it needs, by their paths from the innermost folder that holds them all."""
    name = place.node.name
    found = SupportingFiles(source, name, place.parent, accept)
    folders = [*place.above, place.parent]
    # When just `src` is handed in or checked, nothing is known above it, but it is still that package.
    if not place.above and _imports_own_folder(source, name, place.parent, found):
        folders.insert(0, folder_of([place.parent]))
    for levels in range(1, min(len(folders), MOST_LEVELS + 1)):
        top, *inner = folders[-levels - 1 :]
        inside = tuple(folder.name for folder in inner)
        if not all(map(is_safe, inside)):
            break
        is_package = _imports_own_folder(source, name, inner[0], found) or (
            name != "__init__.py" and inside[0].isidentifier() and levels_imported_from(source) == levels
        )
        if is_package or _has_what_is_lacking(top, inner, found):
            with suppress(LimitError):  # an untidy folder further out does not cost the student their work
                wider = SupportingFiles(source, name, top, accept, inside)
                if is_package or len(wider.files) > len(found.files):
                    found = wider
    return found


def _imports_own_folder(source: bytes, name: str, folder: Folder, found: SupportingFiles) -> bool:
    if name == "__init__.py" or {folder.name, f"{folder.name}.py"} & {name, *_names_in(folder)}:
        return False  # Python finds that name without the folder above
    if folder.name in sys.stdlib_module_names and "__init__.py" not in _names_in(folder):
        return False  # Python finds its own module, wherever it is started
    sources = [source, *(data for path, data in found.files.items() if path.endswith(".py"))]
    return any(folder.name in imported_packages(each) for each in sources)


def _has_what_is_lacking(top: Folder, inner: list[Folder], found: SupportingFiles) -> bool:
    nearer = {inner[0].name}.union(*map(_names_in, inner))
    return any(found.is_named(name) for name in _names_in(top) - nearer)


def _names_in(folder: Folder) -> set[str]:
    return {node.name for node in contents(folder)}
