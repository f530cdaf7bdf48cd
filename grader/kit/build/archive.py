"""Zip files whose bytes depend on nothing but their contents, and saving them."""

import io
import stat
import zipfile
from collections.abc import Mapping
from pathlib import Path

from grader.model.files import write_bytes

Files = Mapping[str, bytes]  # by POSIX path
UNIX = 3


def zipped(files: Files, prefix: bytes = b"") -> bytes:
    """A file that starts with `#!` is stored as executable."""
    buffer = io.BytesIO()
    buffer.write(prefix)
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system = UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if content.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def save(path: Path, content: bytes) -> None:
    """Whole or not at all, and executable if it starts with `#!`."""
    write_bytes(path, content, executable=content.startswith(b"#!"))
