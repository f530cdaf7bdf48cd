"""The folder of a suite: its own files, and among them those of the student's that can have no say in it."""

from __future__ import annotations

import posixpath

from .folder import clash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONFIGURATION = "pytest.toml .pytest.toml pytest.ini .pytest.ini pyproject.toml tox.ini setup.cfg".split()
READ_BY_RUNNERS = {"conftest.py", "sitecustomize.py", "usercustomize.py", *CONFIGURATION}
LOADED_UNASKED = (".pyc", ".pth", ".so", ".pyd", ".dist-info", ".egg-info")
OF_THE_RUNNERS = {"pytest", "_pytest", "pluggy", "unittest", "doctest"}


class Overlay:
    """Paths are POSIX paths from the top of the suite."""

    def __init__(self, program: dict[str, Any], run: dict[str, Any]) -> None:
        self._home = posixpath.join(run["student_folder"], "")
        self.entry: str = self._home + run["file"]
        staffs = {path: text.encode("latin-1") for path, text in (program["shared"] | run["files"]).items()}
        self.staffs = {path: content for path, content in staffs.items() if not clash(path, self.entry)}
        self.config = next((path for path in sorted(self.staffs, key=len) if _configures(path)), None)
        self._modules = {path.removesuffix(".py") for path in self.staffs if path.endswith(".py")}
        self._libraries = OF_THE_RUNNERS | set(run["needs"])
        self._libraries |= {name for module in self._modules for name in module.split("/")}
        self._libraries -= {*self._home.split("/"), *run["student_modules"]}
        self._beside_tests = {posixpath.dirname(test.partition("::")[0]) for test in run["tests"]}
        self.origins = self._place(program)  # the path in the submission of each file that is laid
        self.own = {path: program["files"][origin].encode("latin-1") for path, origin in self.origins.items()}

    def _place(self, program: dict[str, Any]) -> dict[str, str]:
        """The graded file goes where the tests look for it, and the others keep their places around it."""
        entry, folder = program["entry"], program["own_folder"]
        if entry.endswith("/__init__.py"):  # a package was handed in
            self.entry = self.entry.removesuffix(".py") + "/__init__.py"
        target = posixpath.dirname(self.entry)
        origins = {self.entry: entry}
        for origin in program["files"]:
            path = posixpath.normpath(posixpath.join(target, posixpath.relpath(origin, folder or ".")))
            if origin != entry and not path.startswith("../") and self._is_allowed(path):
                origins[path] = origin
        return origins

    def _is_allowed(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        if name in READ_BY_RUNNERS or any(part.endswith(LOADED_UNASKED) for part in path.split("/")):
            return False
        if name == "__init__.py" and any(not folder or clash(folder, each) for each in self._beside_tests):
            return False  # it would be imported with the tests, and change their names
        if any(clash(path, taken) for taken in (self.entry, *self.staffs)):
            return False
        # Nor may a module or a package of theirs be found in the place of one that the tests import.
        for root in ("", self._home, *(f"{each}/" for each in self._beside_tests)):
            if path.startswith(root) and path.endswith(".py"):
                top = path.removeprefix(root).partition("/")[0].removesuffix(".py")
                if top in self._libraries:
                    return False
        return True


def _configures(path: str) -> bool:
    return posixpath.basename(path) in CONFIGURATION
