"""The Python that runs students' code, and what it has installed."""

import ast
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property

from grader.errors import GraderError

# It imports only what every interpreter has already, and is valid in versions that we go on to refuse.
QUESTIONS = """\
import os, site, sys
print("\\n" + ascii((
    sys.executable, "%d.%d.%d" % sys.version_info[:3], sys.platform, site.getuserbase(),
    sorted({sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix}), sys.path[1:])))
"""


@dataclass(frozen=True)
class Interpreter:
    executable: str
    version: str
    system: str
    user_base: str
    prefixes: list[str]
    path: list[str]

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


def find_interpreter(python: str | None) -> Interpreter:
    command = python or sys.executable
    try:
        answer = subprocess.run(
            [command, "-E", "-c", QUESTIONS], stdin=subprocess.DEVNULL, capture_output=True, timeout=120
        )
        interpreter = Interpreter(*ast.literal_eval(answer.stdout.splitlines()[-1].decode()))
    except OSError as error:
        raise GraderError(f"Cannot run the interpreter {command}: {error.strerror}.") from None
    except (IndexError, SyntaxError, TypeError, ValueError, subprocess.TimeoutExpired):
        raise GraderError(f"{command} did not answer as Python 3 does.") from None
    if tuple(map(int, interpreter.version.split("."))) < (3, 10):
        raise GraderError(f"{command} is Python {interpreter.version}, and student code needs 3.10 or later.")
    return interpreter
