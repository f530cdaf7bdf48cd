"""What a case finds in its folder: a copy of the student's files, with the case's own laid over them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Folder:
    """Paths are POSIX paths from the top of the copy."""

    def __init__(self, program: dict[str, Any]) -> None:
        self._submitted = {path: text.encode("latin-1") for path, text in program["files"].items()}
        self._folders = {folder for path in self._submitted for folder in _parents(path)}
        self._entry: str = program["entry"]
        self._start: str = program["start"]
        # Some programs look for their input beside `__file__`, wherever they were started.
        self._places = {program["start"], program["own_folder"]}

    def lay_out(
        self, inputs: dict[str, bytes], to_write: list[str]
    ) -> tuple[dict[str, bytes], dict[str, bytes]]:
        """The student's files and the case's. Where they clash the case's win, but for the graded file.

        A file that the program is to write earns nothing by having been handed in.
        """
        given = {
            place + name: content
            for name, content in inputs.items()
            for place in self._places
            if not clash(place + name, self._entry)
        }
        results = [self._start + name for name in to_write if not clash(self._start + name, self._entry)]
        clashing = [path for path in (*given, *results) if self._is_taken(path)]
        if not clashing:
            return self._submitted, given
        own = {
            path: content
            for path, content in self._submitted.items()
            if not any(clash(path, other) for other in clashing)
        }
        return own, given

    def _is_taken(self, path: str) -> bool:
        if path in self._folders or path in self._submitted:
            return True
        return "/" in path and any(folder in self._submitted for folder in _parents(path))


def count_entries(files: dict[str, bytes]) -> int:
    """Of files and folders."""
    return len(files) + len({folder for path in files if "/" in path for folder in _parents(path)})


def clash(path: str, other: str) -> bool:
    """Whether they are the same, or one needs a folder where the other is a file."""
    return path == other or path.startswith(other + "/") or other.startswith(path + "/")


def _parents(path: str) -> list[str]:
    names = path.split("/")
    return ["/".join(names[:length]) for length in range(1, len(names))]
