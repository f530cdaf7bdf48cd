"""A worker's private folder: `code` for the submission, `work` for the case and `io` for its streams."""

from __future__ import annotations

import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

FOLDERS = ("code", "work", "io")
_BINARY = getattr(os, "O_BINARY", 0)
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | _BINARY


class Scratch:
    """Each path ends in a separator. Landlock's rules name these folders, so they are only emptied."""

    def __init__(self, root: str, user: int | None) -> None:
        self.root, self._user = root, user
        self.code, self.work, self.io = (os.path.join(root, name, "") for name in FOLDERS)

    def write(self, folder: str, name: str, content: bytes) -> None:
        path = folder + name
        if "/" in name:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        descriptor = os.open(path, _CREATE, 0o644)
        try:
            while content:
                content = content[os.write(descriptor, content) :]
        finally:
            os.close(descriptor)

    def hand_over_work(self) -> None:
        """Where cases run as a user of their own, that user must be able to write there."""
        if self._user is not None:
            for path in (self.work, *(entry.path for entry in walk(self.work))):
                os.chown(path, self._user, self._user, follow_symlinks=False)
            os.chmod(self.work, 0o700)

    def is_full(self) -> bool:
        if not hasattr(os, "statvfs"):
            return False
        disk = os.statvfs(self.root)
        return disk.f_bavail * disk.f_frsize < 1 << 16 or (disk.f_files > 0 and disk.f_favail == 0)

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
