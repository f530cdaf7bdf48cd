"""Zip and tar archives as trees. They are untrusted, so no entry is ever written under its own name."""

import gzip
import io
import tarfile
import tempfile
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from stat import S_ISLNK
from typing import IO, cast

from grader.model.errors import GraderError
from grader.submissions.tree import (
    ARCHIVE_ENTRIES,
    DOWNLOAD_BYTES,
    DOWNLOAD_ENTRIES,
    INDEX_BYTES,
    LINK,
    MB,
    NESTED_FOLDERS,
    SPECIAL,
    Barred,
    Budget,
    File,
    Folder,
    LimitError,
    MachineError,
    Node,
    UnreadableError,
    is_clutter,
    unreadable,
)

_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_PLACEHOLDER = Folder("", tuple)  # for a folder that may hold nothing but clutter
_ZIP_ENTRY_MARK = b"PK\x01\x02"
_LOCKED = "is locked with a password"
_OTHER_METHOD = "is compressed by a method other than the usual deflate, such as Deflate64"


class _SmallReads(io.BufferedReader):
    """zipfile and tarfile read an index or a header whole, however large it claims to be."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > INDEX_BYTES:
            raise LimitError(f"holds an archive whose list of names is larger than {INDEX_BYTES // MB} MB")
        return super().read(size)


def open_archive(file: File, budget: Budget, stack: ExitStack) -> Folder:
    """One student's archive, readable until `stack` closes."""
    try:
        if file.size > budget.size:  # refused unread
            budget.spend(file.size)
        copy = _unwrap(file, budget, stack, ARCHIVE_ENTRIES)
        return _tree(file, _SmallReads(cast(io.RawIOBase, copy)), stack, ARCHIVE_ENTRIES)
    except LimitError:
        raise
    except Exception as error:  # a damaged archive can raise almost anything
        raise unreadable(error) from error


def open_download(file: File, stack: ExitStack) -> Folder:
    """A whole cohort's archive. The limits of a submission apply to each student in it, not to all."""
    try:
        if _is_zip(file):
            archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(file.open())))
            _require_readable(file, archive)
            return _zip_tree(file, archive, DOWNLOAD_ENTRIES)
        copy = _unwrap(file, Budget(size=DOWNLOAD_BYTES), stack, DOWNLOAD_ENTRIES)
        return _tree(file, copy, stack, DOWNLOAD_ENTRIES)
    except LimitError as error:
        raise UnreadableError(
            f"is past the limit of {DOWNLOAD_ENTRIES:,} entries or {DOWNLOAD_BYTES // MB:,} MB; "
            "unpack it and name the folder"
        ) from error
    except GraderError:
        raise
    except Exception as error:
        raise unreadable(error) from error


def _require_readable(file: File, archive: zipfile.ZipFile) -> None:
    """What bars half of a download's code was done by whoever packed it, and by no student."""
    entries = [node for node in _zip_entries(archive) if node.name.lower().endswith((".py", ".zip"))]
    for why in (_LOCKED, _OTHER_METHOD):
        barred = [node for node in entries if isinstance(node, Barred) and node.why == why]
        if barred and len(barred) >= len(entries) / 2:
            raise GraderError(f"{file.name} {why}. Unpack it, and name the folder.")


def _is_zip(file: File) -> bool:
    return file.name.lower().endswith(".zip")


def _unwrap(file: File, budget: Budget, stack: ExitStack, most: int) -> IO[bytes]:
    """A nameless, uncompressed copy, in which seeking is cheap."""
    with _using_temporary_folder():
        copy = tempfile.TemporaryFile()  # noqa: SIM115
    stack.callback(_discard, copy)
    entries = 0
    with file.open() as raw:
        stream = gzip.GzipFile(fileobj=raw) if file.name.lower().endswith("gz") else raw
        while chunk := stream.read(MB):
            budget.spend(len(chunk))
            # Counted here because zipfile builds its whole list before anyone can look at its length.
            entries += chunk.count(_ZIP_ENTRY_MARK)
            _check_count(entries, most)
            with _using_temporary_folder():
                copy.write(chunk)
                copy.flush()
    copy.seek(0)
    return copy


@contextmanager
def _using_temporary_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MachineError(
            f"An archive could not be unpacked in the machine's temporary folder: {error.strerror}. "
            "Make room there, or set TMPDIR to another folder."
        ) from error


def _discard(copy: IO[bytes]) -> None:
    with suppress(OSError):  # closing tries once more to write what a full disk refused
        copy.close()


def _check_count(entries: int, most: int) -> None:
    if entries > most:
        raise LimitError(f"holds an archive of more than {most:,} entries")


def _tree(file: File, stream: IO[bytes], stack: ExitStack, most: int) -> Folder:
    if _is_zip(file):
        return _zip_tree(file, stack.enter_context(zipfile.ZipFile(stream)), most)
    archive = stack.enter_context(tarfile.TarFile(fileobj=stream, encoding="utf-8"))
    return _folder(file.name, _tar_entries(archive), most)


def _zip_tree(file: File, archive: zipfile.ZipFile, most: int) -> Folder:
    garbled = any(_zip_name(info) is None for info in archive.infolist())
    return replace(_folder(file.name, _zip_entries(archive), most), garbled=garbled)


def _folder(name: str, entries: Iterable[Node], most: int) -> Folder:
    placed: list[tuple[list[str], Node]] = []
    for count, node in enumerate(entries, 1):
        _check_count(count, most)
        parts, node = _place(node)
        if parts and (node is not _PLACEHOLDER or not placed or placed[-1][0] != parts):
            placed.append((parts, node))
    return Folder(name, partial(_children, placed, 0))


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[Node]:
    for info in archive.infolist():
        name = _zip_name(info) or info.filename
        if name.endswith(("/", "\\")):
            yield Folder(name, tuple)
        elif S_ISLNK(info.external_attr >> 16):
            yield Barred(name, LINK)
        elif info.flag_bits & _ENCRYPTED_FLAG:
            yield Barred(name, _LOCKED)
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile expands the other methods with no bound on memory.
            yield Barred(name, _OTHER_METHOD)
        else:
            yield File(name, info.file_size, partial(archive.open, info))


def _zip_name(info: zipfile.ZipInfo) -> str | None:
    """None if it is in some local code page. macOS and Info-ZIP write UTF-8 without saying so."""
    if info.flag_bits & _UTF8_FLAG or info.filename.isascii():
        return info.filename
    try:
        return info.orig_filename.encode("cp437").decode()
    except UnicodeError:
        # From 3.12, zipfile takes the name from a Unicode field, if the archive has one.
        return info.filename if info.filename != info.orig_filename else None


def _tar_entries(archive: tarfile.TarFile) -> Iterator[Node]:
    for info in archive:
        name = info.name.encode(errors="surrogateescape").decode(errors="replace")
        if info.isdir():
            yield Folder(name, tuple)
        elif info.isfile():
            yield File(name, info.size, partial(_open_member, archive, info))
        else:
            yield Barred(name, LINK if info.issym() or info.islnk() else SPECIAL)


def _open_member(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return cast(IO[bytes], archive.extractfile(info))


def _place(node: Node) -> tuple[list[str], Node]:
    """Where an entry lies. One that climbs out is barred, in the folder where its path starts."""
    path = unicodedata.normalize("NFC", node.name).replace("\\", "/")
    # Whatever lies deeper than this is past the limit, and never reached.
    parts = [part for part in path.split("/", 4 * NESTED_FOLDERS) if part not in ("", ".")]
    if parts and (path.startswith("/") or path[1:3] == ":/"):
        return [path], Barred(path, "has an absolute path")
    if ".." in parts:
        inside = parts.index("..")
        return [*parts[:inside], "/".join(parts[inside:])], Barred(path, "has a path that leads outside")
    clutter = next((depth for depth, part in enumerate(parts) if is_clutter(part)), None)
    return (parts, node) if clutter is None else (parts[:clutter], _PLACEHOLDER)


def _children(placed: Sequence[tuple[list[str], Node]], depth: int) -> list[Node]:
    leaves: list[Node] = []
    folders = defaultdict(list)
    for parts, node in placed:
        if len(parts) > depth + 1 or (len(parts) > depth and isinstance(node, Folder)):
            folders[parts[depth]].append((parts, node))
        elif len(parts) > depth:
            leaves.append(replace(node, name=parts[depth]))
    leaves += (Folder(name, partial(_children, inside, depth + 1)) for name, inside in folders.items())
    return sorted(leaves, key=lambda node: node.name)
