"""Caching a library once it has been read, until anything changes that its reader looked at."""

import hashlib
import os
import pickle
from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

from grader.model import cache
from grader.model.assignment import Assignment

LIBRARIES = "libraries"
_PACKAGE = Path(__file__).parents[1]
_READER = (
    "",
    "assignment",
    "judge/comparison",
    "judge/matchers",
    "model",
)  # the folders of the code that makes an Assignment
_YAML = (".yaml", ".yml")  # all that the reader looks for when it lists a folder, but for a suite's

State = tuple[str, object]  # where a path leads, and what is there
_looked_at: ContextVar[dict[str, State] | None] = ContextVar("looked_at", default=None)


def depend_on(path: Path, whole_listing: bool = False) -> Path:
    """The reader passes every path through here before it looks at it, as named and with links unresolved."""
    looked_at = _looked_at.get()
    name = os.path.join(path, "") if whole_listing else str(path)
    if looked_at is not None and name not in looked_at:
        looked_at[name] = _state(name)
    return path


def read_cached(read: Callable[[Path], Assignment], folder: Path) -> Assignment:
    """What `read(folder)` gives, from the cache if nothing that it looked at has changed."""
    if not _PACKAGE.is_dir():  # a zipapp that could not be unpacked
        return read(folder)
    key = (read.__module__, read.__name__, str(folder), _reader_version())
    if earlier := cache.read(LIBRARIES, key):
        states, pickled = earlier
        if all(_state(path) == state for path, state in states.items()):
            assignment: Assignment = pickle.loads(pickled)
            return assignment
    looked_at: dict[str, State] = {}
    token = _looked_at.set(looked_at)
    try:
        assignment = read(folder)
    finally:
        _looked_at.reset(token)
    cache.write(LIBRARIES, key, (looked_at, pickle.dumps(assignment)))
    return assignment


def _state(path: str) -> State:
    try:
        target = os.path.realpath(path)
        if os.path.isdir(target):
            endings = "" if path.endswith(os.sep) else _YAML
            return target, sorted(name for name in os.listdir(target) if name.lower().endswith(endings))
        if os.path.isfile(target) and os.path.getsize(target) <= cache.MOST_BYTES:
            return target, hashlib.sha256(Path(target).read_bytes()).digest()
        return target, cache.stamp(target)
    except (OSError, ValueError):  # the reader will say what is wrong, and then nothing is cached
        return path, None


@lru_cache
def _reader_version() -> list[object]:
    folders = [_PACKAGE / name for name in _READER]
    files = [os.path.join(folder, name) for folder in folders for name in sorted(os.listdir(folder))]
    return [(file, cache.stamp(file)) for file in files if file.endswith(".py")]
