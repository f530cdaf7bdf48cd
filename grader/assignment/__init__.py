"""YAML -> Assignment, Case, Step. The reader is imported only for a library that is not in the cache."""

from pathlib import Path

from grader.assignment.bundled import bundled_names, find_folder
from grader.assignment.library_cache import read_cached
from grader.model.assignment import Assignment

__all__ = ["bundled_names", "describe_assignment", "load_assignment"]


def load_assignment(name_or_folder: str | Path, *, unfinished: bool = False) -> Assignment:
    """A bundled assignment by its name, or any other by its folder. Raises GraderError for a mistake in it.

    With `unfinished`, a list of marks need not have its lines yet, nor an expected file exist.
    """
    folder = find_folder(name_or_folder)
    return _read(folder, unfinished) if unfinished else read_cached(_read, folder)


def describe_assignment(name_or_folder: str | Path) -> Assignment:
    """An assignment without its cases, which is much quicker to read."""
    return read_cached(_describe, find_folder(name_or_folder))


def _read(folder: Path, unfinished: bool = False) -> Assignment:
    from grader.assignment.loader import read_assignment

    return read_assignment(folder, unfinished)


def _describe(folder: Path) -> Assignment:
    from grader.assignment.loader import read_description

    return read_description(folder)
