"""Running a kit from a copy in the cache, where Python keeps the code that it compiles, as in no zip.

This file and `grader.model.cache` are compiled anew on every run, so they stay small.
"""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from grader.model import cache

KITS, CHECKSUMS = "kits", "kit-checksums"
Checksums = dict[str, int]  # by each file's path in the kit, as a zip spells both


@contextmanager
def running_unpacked(zipapp: str) -> Iterator[None]:
    """Inside, imports come from the copy, if there can be one. `zipapp` is first on `sys.path`."""
    try:
        digest = sha256(Path(zipapp).read_bytes()).hexdigest()
        copy = cache.entry(KITS, digest)
        sound, vouched_for = _checksums(copy, {}), cache.read(CHECKSUMS, digest)
        if sound != vouched_for:
            sound = _restore(copy, zipapp, sound, vouched_for or {})
            cache.write(CHECKSUMS, digest, sound)
        cache.mark_used(copy)
    except OSError:
        copy = None
    if copy is None:
        yield
        return
    _import_from(copy)
    try:
        yield
    finally:
        with suppress(OSError):
            if (with_compiled := sound | _checksums(copy, sound)) != sound:
                cache.write(CHECKSUMS, digest, with_compiled)


def _import_from(copy: Path) -> None:
    sys.path[0] = str(copy)
    sys.dont_write_bytecode = False
    for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
        del sys.modules[name]


def _checksums(folder: str | Path, known: Checksums, prefix: str = "") -> Checksums:
    """Of all the files in it. Those that are `known` are not read."""
    found: Checksums = {}
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            name = prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                found |= _checksums(entry.path, known, f"{name}/")
            elif name in known:
                found[name] = known[name]
            else:
                with suppress(FileNotFoundError), open(entry, "rb", buffering=0) as file:
                    found[name] = zlib.crc32(file.read())
    return found


def _restore(copy: Path, zipapp: str, found: Checksums, vouched_for: Checksums) -> Checksums:
    """File by file, and never by removing one of the kit's, since another run may be using the copy."""
    import zipfile

    from grader.model.files import is_draft, write_bytes

    sound = {}
    with zipfile.ZipFile(zipapp) as archive:
        for member in archive.infolist():
            if found.get(member.filename) != member.CRC:
                write_bytes(copy / member.filename, archive.read(member))
            sound[member.filename] = member.CRC
    for name in found.keys() - sound.keys():
        if found[name] == vouched_for.get(name) or is_draft(copy / name):
            sound[name] = found[name]
        else:
            (copy / name).unlink(missing_ok=True)
    cache.prune(copy.parent)
    return sound
