"""Which means of confinement this machine has, and what each promise needs."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from grader.errors import GraderError
from grader.runner.interpreter import Interpreter

if TYPE_CHECKING:
    from grader.runner.sandbox.paths import Rule

FULL = "landlock+seccomp"

PROMISES = {
    "reading": "cannot read the cases, the reference, reports, other submissions or your files",
    "grader-process": "cannot read the grader's memory or environment",
    "writing": "cannot create, change or delete files outside its working directory",
    "metadata": "cannot change the mode or times of files",
    "network": "cannot open a network or Unix socket connection",
    "signals": "cannot signal another process",
    "processes": "cannot start a process or leave one running",
    "memory": "cannot exhaust memory",
    "disk": "cannot fill the disk",
    "output": "cannot flood the grader with output",
    "forgery": "cannot earn marks by forging its reply or with crafted objects",
    "state": "cannot carry state to another case or student",
    "fair-time": "is not charged for time spent waiting for a core",
}


@dataclass(frozen=True)
class Means:
    """With none of them, cases are spawned as on any system."""

    reading: "list[Rule] | None" = None  # Landlock's rules, if it is in force
    filter: bytes = field(default=b"", repr=False)  # seccomp's, if it is
    own_pid: int = 0  # what stands in the filter for the pid of the case
    separate_user: bool = False
    lacking: str = ""  # why confinement is not full

    @property
    def name(self) -> str:
        in_force = {"landlock": self.reading, "seccomp": self.filter, "user": self.separate_user}
        return "+".join(name for name, used in in_force.items() if used) or "none"

    def protections(self) -> dict[str, bool]:
        landlock, seccomp, proc = bool(self.reading), bool(self.filter), os.path.exists("/proc/self/stat")
        holds = dict.fromkeys(PROMISES, landlock and seccomp)
        holds |= dict.fromkeys(("metadata", "network", "signals", "processes", "memory"), seccomp)
        holds |= dict.fromkeys(("grader-process", "forgery"), landlock or self.separate_user)
        return holds | {"output": True, "fair-time": proc}


def find_means(interpreter: Interpreter, secrets: Iterable[str], separate_user: bool = False) -> Means:
    """Landlock and seccomp go together or not at all, unless a separate user makes up for what is missing."""
    if separate_user and not (sys.platform == "linux" and os.geteuid() == 0):
        raise GraderError("Running student code as a separate user needs root on Linux.")
    if sys.platform != "linux":
        return Means(lacking=f"confinement needs Linux, and this is {sys.platform}")
    version, reading, program, own_pid, lacking = 0, None, b"", 0, ""
    try:
        from grader.runner.sandbox import paths

        version = paths.landlock_version()
        reading = paths.reading_rules(interpreter, secrets)
    except ImportError:
        lacking = "the Python package landlock is not installed"
    except (OSError, ValueError):  # ValueError: the binding could not parse the kernel's version to explain
        lacking = "this kernel has no Landlock, which needs Linux 5.13 or later with Landlock switched on"
    try:
        from grader.runner.sandbox import syscalls

        with open("/proc/self/status") as status:
            if "\nSeccomp:" not in status.read():
                raise OSError("this kernel does not have it")
        program, own_pid = syscalls.build_filter(version >= 3), syscalls.OWN_PID
    except (ImportError, OSError, RuntimeError) as error:
        lacking = lacking or f"seccomp cannot be used ({error})"
    if lacking and not separate_user:
        return Means(lacking=lacking)
    return Means(reading, program, own_pid, separate_user, lacking)
