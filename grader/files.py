"""Writing files so that a reader sees the old one or the new one, never half of either."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream whose text becomes `path` if the block ends well. Line ends are written as given."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not derived from the name of `path`, which may already be as long as a name can be.
    draft = path.with_name(f".draft-{os.getpid()}-{id(path):x}")
    try:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text)


def sweep_drafts(folder: Path) -> None:
    """Delete what a killed run left half written. The caller holds the folder's lock."""
    for draft in (*folder.glob(".draft-*"), *folder.glob("*/.draft-*")):
        draft.unlink()
