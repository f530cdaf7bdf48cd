"""Nobody's file is overwritten: what a folder holds is looked at before any report goes into it."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NoReturn

from grader.model.errors import GraderError
from grader.model.files import write_bytes, write_text
from grader.model.notes import Note, NoteKind
from grader.reports.results_json import DamagedResults, ForeignResults, Json, read_results

# Every page begins with this head, and goes on with its stamp or else with this policy.
_HEAD = b'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
_POLICY = (
    b"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; base-uri 'none'; "
    b"form-action 'none'; img-src data:"
)
_STAMP = b'<meta name="grader-stamp"'
# The headings of grades.csv, also after a spreadsheet has saved it again.
_GRADES = re.compile(rb"\W*id\W.*\Wtotal\W+final\W+name\W+status\W+adjustments")
LEDGER = ".grader-wrote-1"  # format 1: the SHA-256 of a file on each line
# While a run is unfinished, the results.json of the last whole one. It serves only to list what has changed.
SET_ASIDE = ".earlier-results.json"
_ADVICE = "Move it, or choose another folder with --out."


def earlier_results(out: Path, name: str = "results.json") -> Json | None:
    """The results.json that a new one would replace: None if there is none, and empty if it is damaged."""
    try:
        return read_results(out / name)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except DamagedResults:
        return {}
    except ForeignResults as error:
        raise GraderError(f"{error} {_ADVICE}") from None


def require_own_pages(paths: Iterable[Path]) -> None:
    """A page that was cut short, even to nothing, is still the grader's."""
    for path in paths:
        start = _start(path).replace(b"\r\n", b"\n")
        if not any(own.startswith(start[: len(own)]) for own in (_HEAD + _STAMP, _HEAD + _POLICY)):
            _refuse(path)


def require_own_grades(path: Path) -> None:
    start = _start(path, 100_000)
    if start and not _GRADES.match(start):
        _refuse(path)


def keep_if_edited(path: Path, written: str | None) -> list[Note]:
    """Copy a file that no longer has the digest with which it was `written`, and say so."""
    if not written or not path.is_file() or (digest := file_digest(path)) == written:
        return []
    copy = path.with_stem(f"{path.stem}-edited-{digest[:8]}")
    write_bytes(copy, path.read_bytes())
    text = f"{path.name} had been edited. That version is kept as {copy.name}."
    return [Note(NoteKind.EDITED_FILE_KEPT, text)]


def write_own_files(out: Path, texts: Mapping[str, str | bytes]) -> None:
    """For files that bear no sign of their maker. A ledger beside them lists what was written before."""
    ledger = out / LEDGER
    written = set(ledger.read_text("ascii", "replace").split()) if ledger.exists() else set()
    contents = {
        name: text.encode(errors="backslashreplace") if isinstance(text, str) else text
        for name, text in texts.items()
    }
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    for name, digest in digests.items():
        if (out / name).exists() and file_digest(out / name) not in {digest, *written}:
            _refuse(out / name)
    if texts:
        write_text(ledger, "\n".join(sorted({*written, *digests.values()})) + "\n")
    for name, content in contents.items():
        write_bytes(out / name, content)


def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _start(path: Path, size: int = 300) -> bytes:
    if not path.exists():
        return b""
    if not path.is_file():
        _refuse(path)
    with path.open("rb") as stream:
        return stream.read(size)


def _refuse(path: Path) -> NoReturn:
    raise GraderError(f"{path} was not written by the grader, and would be lost. {_ADVICE}")
