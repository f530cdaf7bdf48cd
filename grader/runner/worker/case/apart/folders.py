"""The two folders of a run apart.

The tests stay in the outer folder, which the student's process can neither read nor change. That process gets
an inner one, with its own files and a copy of staff's data and helpers. It is the working directory of both,
so each finds the files that the other writes.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder

from ...scratch import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

INNER = ".student"


class Folders:
    """A folder's path ends in a separator. A file's *name* is its path from either folder."""

    def __init__(
        self, folder: str, own: Collection[str], tests: Collection[str], asked: Collection[str]
    ) -> None:
        """These name the student's files, those that hold tests, and those that the student was asked for."""
        self.outer, self.inner = folder, os.path.join(folder, INNER, "")
        present = list(walk(folder))
        self.staffs = {each.path[len(folder) :] for each in present if each.is_file()}.difference(own)
        self.shared = {name for name in self.staffs.difference(tests) if not name.endswith("conftest.py")}
        # The tests can import a stand-in for each of these, and for none in mistake for a library.
        self.modules = {
            name
            for name in own
            if name.endswith(".py") and (name in asked or not self._hides_a_library(name, own))
        }
        for each in (folder, *(each.path for each in present if each.is_dir())):
            os.makedirs(self.inward(each), exist_ok=True)
        for name in (*self.shared, *own):
            with open(folder + name, "rb") as source, open(self.inner + name, "wb") as copy:
                copy.write(source.read())
        for name in set(own) - self.modules:
            os.remove(folder + name)

    def name_of(self, path: str) -> str | None:
        place = os.path.abspath(path) + os.sep
        folder = next((each for each in (self.inner, self.outer) if place.startswith(each)), None)
        return None if folder is None else place[len(folder) : -1]

    def inward(self, path: str) -> str:
        name = self.name_of(path)
        return path if name is None else os.path.normpath(self.inner + name)

    def outward(self, path: str) -> str:
        name = self.name_of(path)
        return path if name is None else os.path.normpath(self.outer + name)

    def is_inner(self, path: str) -> bool:
        return (os.path.abspath(path) + os.sep).startswith(self.inner)

    def _hides_a_library(self, name: str, own: Collection[str]) -> bool:
        *folders, module = name.removesuffix(".py").removesuffix("/__init__").split("/")
        if folders and "/".join((*folders, "__init__.py")) in own:
            return self._hides_a_library("/".join(folders), own)
        elsewhere = [path for path in sys.path if self.name_of(path) is None]
        return module in sys.stdlib_module_names or PathFinder.find_spec(module, elsewhere) is not None
