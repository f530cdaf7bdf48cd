"""Writing files so that a reader never sees half of one, and reading an author's program."""

import keyword
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from grader.model.errors import GraderError

_DRAFT = ".draft-"


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Where to make a file or a folder, which becomes `path` if the block ends well."""
    # Not derived from the name of `path`, which may already be as long as a name can be.
    draft = path.parent / f"{_DRAFT}{os.urandom(8).hex()}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            _remove(draft)
    except OSError as error:
        if not error.filename or str(error.filename).startswith(str(draft)):
            error.filename = str(path)  # the draft's name would mean nothing to the user
        raise


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream whose text becomes `path` if the block ends well. Line ends are written as given."""
    with (
        drafting(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
    ):
        yield stream


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text)


def write_bytes(path: Path, content: bytes, *, executable: bool = False) -> None:
    with drafting(path) as draft:
        draft.touch(0o777 if executable else 0o666)
        draft.write_bytes(content)


class Staging:
    """New versions of some files in a folder, which take the places of the old ones all together."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._stage = folder, folder / f"{_DRAFT}staged"
        self._drafts: dict[Path, Path] = {}

    def __contains__(self, path: Path) -> bool:
        return path in self._drafts

    def draft_of(self, path: Path) -> Path:
        """Where to write the new version."""
        return self._drafts.setdefault(path, self._stage / path.relative_to(self._folder))

    def swap(self) -> None:
        """Every old file goes before any new one comes, so that a stop never leaves a mixture."""
        for path in self._drafts:
            path.unlink(missing_ok=True)
        for path, draft in self._drafts.items():
            path.parent.mkdir(exist_ok=True)
            draft.replace(path)
        self._drafts.clear()
        _remove(self._stage)


def is_draft(path: Path) -> bool:
    return path.name.startswith(_DRAFT)


def sweep_drafts(folder: Path) -> None:
    """Delete what a killed run left half written. The caller holds the folder's lock."""
    for draft in (*folder.glob(f"{_DRAFT}*"), *folder.glob(f"*/{_DRAFT}*")):
        _remove(draft)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        from shutil import rmtree

        rmtree(draft)
    else:
        draft.unlink(missing_ok=True)


def module_file(name: str) -> str:
    """The Python file that stands for a notebook or a package: lab_1.py for lab-1.ipynb."""
    stem = re.sub(r"\W", "_", re.sub(r"(?i)(\.ipynb|/)$", "", name))
    return f"{stem}.py" if stem.isidentifier() and not keyword.iskeyword(stem) else f"notebook_{stem}.py"


def files_below(folder: Path) -> dict[str, bytes]:
    """An author's, by POSIX path, without what editors and Python leave there."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    kept = (path for path in paths if not any(part[0] == "." or part == "__pycache__" for part in path.parts))
    return {path.as_posix(): (folder / path).read_bytes() for path in kept}


def program_at(path: Path) -> bytes:
    """The code of an author's file, notebook or package."""
    if path.is_dir():
        return b"\n".join(content for name, content in files_below(path).items() if name.endswith(".py"))
    if path.suffix != ".ipynb":
        return path.read_bytes()
    from grader.model.notebook import DamagedNotebook, as_python

    try:
        return as_python(path.read_bytes())
    except DamagedNotebook as error:
        raise GraderError(f"{path} {error}.") from None
