"""A git clone's history: the commits that change the graded files are the student's attempts.

Only objects and references are read, and never the configuration, so nothing of the repository's is run.
dulwich reads them in a process that can be stopped, since a small object can unpack to any size.
"""

import io
import os
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from grader.judge.author_code import Stopped, call
from grader.submissions.tree import LINK, MB, Barred, File, Folder, Node, is_clutter

MAX_BYTES = 1000 * MB  # of the .git folder
MAX_FILES = 100_000  # in it
MAX_COMMITS = 2000  # that are looked through
MAX_TREE = 5000  # entries of one folder
SECONDS = 20  # for one object


class UnreadableHistory(Exception):
    """The message completes "The repository's history ..."."""


@dataclass(frozen=True)
class Commit:
    id: str
    time: datetime  # the committer's, which is the student's own word
    tree: str
    parents: tuple[str, ...]
    is_cut_off: bool  # a shallow clone lacks its parents


class _Entry(NamedTuple):
    name: str
    mode: int
    id: str
    size: int


class Repository:
    def __init__(self, clone: Path) -> None:
        self._git = str(clone / ".git")
        _require_self_contained(self._git)
        self._read = cache(self._ask)

    @property
    def head(self) -> Commit | None:
        """None before the first commit."""
        found = self._read("HEAD")
        return self._read(found) if found else None

    def files_of(self, commit: Commit) -> Folder:
        return self._folder("", commit.tree)

    def attempts(self, graded_files: Callable[[Commit], object]) -> Iterator[Commit]:
        """From the latest back, each commit that changed those files. As `git log -- FILES` does, it follows
        a merge to the side from which they came.
        """
        commit, graded = self.head, cache(graded_files)
        for _ in range(MAX_COMMITS):
            if commit is None:
                return
            parents = [self._read(each) for each in commit.parents]
            same = next((each for each in parents if graded(each) == graded(commit)), None)
            if same is None:
                yield commit
            commit = same or next(iter(parents), None)
        raise UnreadableHistory(f"has more than {MAX_COMMITS:,} commits to look through")

    def _folder(self, name: str, tree: str) -> Folder:
        return Folder(
            name, lambda: [self._node(each) for each in self._read(tree) if not is_clutter(each.name)]
        )

    def _node(self, entry: _Entry) -> Node:
        if stat.S_ISDIR(entry.mode):
            return self._folder(entry.name, entry.id)
        if not stat.S_ISREG(entry.mode):
            return Barred(entry.name, LINK)
        return File(entry.name, entry.size, partial(self._open, entry.id))

    def _open(self, blob: str) -> io.BytesIO:
        return io.BytesIO(self._read(blob))

    def _ask(self, name: str) -> Any:
        try:
            found = call(_read_object, None, self._git, name, seconds=SECONDS)
        except Stopped as stopped:
            raise UnreadableHistory(f"could not be read: reading it {stopped}") from None
        if isinstance(found, UnreadableHistory):
            raise found
        return found


def _require_self_contained(git: str) -> None:
    """Or else it could lead to another student's objects, or to a file that never ends."""
    size = count = 0
    for parent, folders, files in os.walk(git):
        for path in (os.path.join(parent, name) for name in (*folders, *files)):
            facts = os.lstat(path)
            is_plain = stat.S_ISREG(facts.st_mode) or stat.S_ISDIR(facts.st_mode)
            is_read = Path(path).relative_to(git).parts[0] in "objects refs HEAD packed-refs shallow".split()
            if is_read and (not is_plain or (path.endswith("alternates") and facts.st_size)):
                raise UnreadableHistory("refers to files outside the clone")
            size, count = size + facts.st_size, count + 1
            if size > MAX_BYTES or count > MAX_FILES:
                raise UnreadableHistory(f"is larger than {MAX_BYTES // MB:,} MB or {MAX_FILES:,} files")


# The rest runs in the other process.


def _read_object(_: None, git: str, name: str) -> object:
    """A commit, the entries of a tree, or the bytes of a file. For HEAD, its commit's id."""
    from dulwich.objects import Commit as GitCommit
    from dulwich.objects import Tree
    from dulwich.refs import DiskRefsContainer

    try:
        if name == "HEAD":
            _objects.cache_clear()  # the clone may have changed since it was last read
            head: Any = b"HEAD"
            os.stat(os.path.join(git, "HEAD"))  # dulwich takes a lost one for a history with no commit
            return (DiskRefsContainer(git).follow(head)[1] or b"").decode()
        found = _objects(git)[name.encode()]
        if isinstance(found, GitCommit):
            zone = timezone(timedelta(seconds=found.commit_timezone))
            shallow = Path(git, "shallow")
            is_cut_off = shallow.exists() and name.encode() in shallow.read_bytes().split()
            parents = () if is_cut_off else tuple(each.decode() for each in found.parents)
            return Commit(
                name,
                datetime.fromtimestamp(found.commit_time, zone),
                found.tree.decode(),
                parents,
                is_cut_off,
            )
        if not isinstance(found, Tree):
            return found.as_raw_string()
        if len(found) > MAX_TREE:
            return UnreadableHistory(f"has a folder with more than {MAX_TREE:,} entries")
        return [
            _Entry(path.decode(errors="backslashreplace"), mode, id.decode(), _size(git, id, mode))
            for path, mode, id in found.items()
        ]
    except Exception:  # dulwich has an error for each way in which a file can be damaged
        return UnreadableHistory("is damaged. `git fsck` in the clone says how")


@lru_cache(maxsize=1)
def _objects(git: str) -> Any:
    from dulwich.object_store import DiskObjectStore

    return DiskObjectStore(os.path.join(git, "objects"))


@lru_cache(maxsize=100_000)
def _size(git: str, id: bytes, mode: int) -> int:
    return len(_objects(git).get_raw(id)[1]) if stat.S_ISREG(mode) else 0
