"""What a case finds in its folder: a copy of the student's files, with the assignment's laid over them."""

from __future__ import annotations

import posixpath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
CONFIGURATION = "pytest.toml .pytest.toml pytest.ini .pytest.ini pyproject.toml tox.ini setup.cfg".split()
READ_BY_RUNNERS = {"conftest.py", "sitecustomize.py", "usercustomize.py", *CONFIGURATION}
LOADED_UNASKED = (".pyc", ".pth", ".so", ".pyd", ".dist-info", ".egg-info")
OF_THE_RUNNERS = {"pytest", "_pytest", "pluggy", "unittest", "doctest"}


class CaseFolder:
    """Paths are POSIX paths from the top of the copy."""

    def __init__(self, program: dict[str, Any]) -> None:
        self._submitted = {path: text.encode("latin-1") for path, text in program["files"].items()}
        self._folders = {folder for path in self._submitted for folder in _parents(path)}
        self._entry: str = program["entry"]
        self._start: str = program["start"]
        # Some programs look for their input beside `__file__`, wherever they were started.
        self._places = {program["start"], "" if program["form"] == "package" else program["own_folder"]}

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


class SuiteFolder:
    """A suite's own files, and among them those of the student's that cannot change how it runs.

    Paths are POSIX paths from the top of the suite.
    """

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
