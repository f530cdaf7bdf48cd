"""A worker's private folder: `work` for a case's copy of the student's folder, and `io` for its streams."""

from __future__ import annotations

import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

_BINARY = getattr(os, "O_BINARY", 0)
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | _BINARY


class Scratch:
    """The path of each folder ends in a separator."""

    def __init__(self, root: str, user: int | None) -> None:
        self.root, self._user = root, user
        self.work, self.io = os.path.join(root, "work", ""), os.path.join(root, "io", "")
        self.own_files: Collection[str] = ()  # those in `work` that the student handed in
        self._used = False

    def path_of(self, name: str) -> str:
        """Of a file or folder in `work`, given by its POSIX path from there."""
        return os.path.normpath(self.work + name)

    def fill(self, own: dict[str, bytes], given: dict[str, bytes], streams: dict[str, bytes]) -> None:
        self.own_files, self._used = own.keys(), True
        for name, content in (own | given).items():
            self._write(self.work, name, content)
        self._hand_over_work()
        self.leave(streams)

    def leave(self, streams: dict[str, bytes]) -> None:
        self._used = True
        for name, content in streams.items():
            self._write(self.io, name, content)

    def clear(self) -> None:
        if not self._used:
            return
        empty(self.io)
        empty(_opened_up(self.work))
        if os.name == "posix":  # an emptied folder can still tell, by its size, how much it once held
            os.rmdir(self.work)
            os.mkdir(self.work)
        self._used = False

    def _write(self, folder: str, name: str, content: bytes) -> None:
        path = folder + name
        if "/" in name:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        descriptor = os.open(path, _CREATE, 0o644)
        try:
            while content:
                content = content[os.write(descriptor, content) :]
        finally:
            os.close(descriptor)

    def _hand_over_work(self) -> None:
        """Where cases run as a user of their own, that user must be able to write there."""
        if self._user is not None:
            for path in (self.work, *(entry.path for entry in walk(self.work))):
                os.chown(path, self._user, self._user, follow_symlinks=False)
            os.chmod(self.work, 0o700)

    def remove(self) -> None:
        os.chdir(os.path.dirname(self.root))
        empty(self.root)
        os.rmdir(self.root)


def read(path: str, start: int, size: int) -> bytes:
    descriptor = os.open(path, os.O_RDONLY | _BINARY)
    try:
        os.lseek(descriptor, start, os.SEEK_SET)
        return os.read(descriptor, size)
    finally:
        os.close(descriptor)


def walk(folder: str) -> Iterator[os.DirEntry[str]]:
    """Everything below `folder`, which a running program may be changing."""
    folders = [folder]
    while folders:
        try:
            with os.scandir(_opened_up(folders.pop())) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    yield entry
        except (FileNotFoundError, NotADirectoryError):
            continue


def empty(folder: str) -> None:
    """Delete all that `folder` holds. Inner folders are first moved up, so no nesting is too deep."""
    pending, moved = [folder], 0
    while pending:
        current = pending.pop()
        with os.scandir(current) as listing:
            entries = list(listing)
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                _unlink(entry.path)
            elif current == folder:
                pending.append(_opened_up(entry.path))
            else:
                moved += 1
                pending.append(os.path.join(folder, f"{os.urandom(8).hex()}-{moved}"))
                os.rename(_opened_up(entry.path), pending[-1])
        if current != folder:
            os.rmdir(current)


def _opened_up(folder: str) -> str:
    """A program can make a folder that its own user may not list."""
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        os.chmod(folder, stat.S_IRWXU)
    return folder


def _unlink(path: str) -> None:
    try:
        os.unlink(path)
    except PermissionError:  # Windows will not delete a read-only file
        os.chmod(path, stat.S_IWRITE)
        os.unlink(path)
