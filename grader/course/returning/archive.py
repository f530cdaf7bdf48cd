"""The zip of feedback files."""

import io
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grader.model.errors import GraderError

_SIGNATURE = b"Feedback from grader export"  # the archive's comment, which no platform reads


def packed(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, since no entry has a time."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = _SIGNATURE
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # an ordinary file that anyone may read
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def require_replaceable(path: Path, sheet: Path) -> None:
    """Only an earlier zip of feedback is written over, and never the download, say."""
    if path.suffix.lower() != ".zip" or path.resolve() == sheet.resolve():
        raise GraderError("--feedback needs a name of its own that ends in .zip, such as feedback.zip.")
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as archive:
        if archive.comment == _SIGNATURE:
            return
    raise GraderError(f"{path} exists, and is not feedback that `export` wrote. Give another --feedback.")
