"""The Python that runs students' code, and what it has installed."""

import ast
import os
import re
import subprocess
import sys
from dataclasses import astuple, dataclass
from functools import cached_property

from grader.model import cache
from grader.model.errors import GraderError

INTERPRETERS = "interpreters"  # in the cache
# It imports only what every interpreter has already, and is valid in versions that we go on to refuse.
QUESTIONS = """\
import os, site, sys
print("\\n" + ascii((
    sys.executable, "%d.%d.%d" % sys.version_info[:3], sys.platform, site.getuserbase(),
    sorted({sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix}), sys.path[1:],
    site.getusersitepackages())))
"""


@dataclass(frozen=True)
class Interpreter:
    executable: str
    version: str
    system: str
    user_base: str
    prefixes: list[str]
    path: list[str]
    user_packages: str = ""  # on `path` only once it exists

    def packages_stamp(self) -> list[object]:
        """It changes when a package is installed or removed."""
        return [cache.stamp(folder) for folder in (*self.package_folders, self.user_packages)]

    @cached_property
    def package_folders(self) -> list[str]:
        named = (path for path in self.path if os.path.basename(path) in ("site-packages", "dist-packages"))
        return [path for path in named if os.path.isdir(path)]

    @property
    def library_paths(self) -> list[str]:
        """Not all of `path`: an editable install puts a whole project there, answers and all."""
        standard = re.compile(r"/python3[.\dt]*(\.zip|/lib-dynload)?$")
        return [*filter(standard.search, self.path), *self.package_folders]

    @cached_property
    def installed(self) -> list[str]:
        """The names in its package folders, which change when any package or version does."""
        names = {name for folder in self.package_folders for name in os.listdir(folder)}
        return sorted(names - {"__pycache__"})

    @property
    def packages(self) -> dict[str, str]:
        matches = (re.fullmatch(r"([^-]+)-([^-]+)(-.*)?\.(dist|egg)-info", name) for name in self.installed)
        return {match[1].lower().replace("_", "-"): match[2] for match in matches if match}


class InterpreterQuery:
    """Asks an interpreter about itself. It answers in its own time, so other work can go on meanwhile."""

    def __init__(self, python: str | None) -> None:
        self._command = python or sys.executable
        self._key = None if python else _own_key()
        self._cached = cache.read(INTERPRETERS, self._key) if self._key else None
        if self._cached:
            return
        try:
            self._process = subprocess.Popen(
                [self._command, "-E", "-c", QUESTIONS],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            raise GraderError(f"Cannot run the interpreter {self._command}: {error.strerror}.") from None

    def answer(self) -> Interpreter:
        if self._cached:
            return Interpreter(*self._cached)
        try:
            printed, _ = self._process.communicate(timeout=120)
            found = Interpreter(*ast.literal_eval(printed.splitlines()[-1].decode()))
        except (IndexError, SyntaxError, TypeError, ValueError, subprocess.TimeoutExpired):
            self._process.kill()
            raise GraderError(f"{self._command} did not answer as Python 3 does.") from None
        if tuple(map(int, found.version.split("."))) < (3, 10):
            raise GraderError(
                f"{self._command} is Python {found.version}, and student code needs 3.10 or later."
            )
        if self._key:
            cache.write(INTERPRETERS, self._key, astuple(found))
        return found


def _own_key() -> object:
    """This process has just worked out its path from the same files, so the answer changes only with it."""
    questions = cache.stamp(__file__)
    if sys.flags.no_site or sys.flags.no_user_site or questions is None:
        return None
    home = [os.environ.get(name) for name in ("HOME", "APPDATA", "PYTHONUSERBASE")]
    return questions, sys.executable, sys.prefix, sys.base_prefix, sys.path[1:], home
