"""What this machine supports of confinement, and which promises hold as a result."""

import os
import sys
from dataclasses import dataclass
from importlib.util import find_spec

from grader.model import cache
from grader.model.errors import GraderError

FILTERS = "filters"  # in the cache
PROMISES = {
    "reading": "cannot read the cases, the reference, reports, other submissions or your files",
    "grader-process": "cannot read the grader's memory or environment",
    "writing": "cannot create, change or delete files outside its working directory",
    "metadata": "cannot change the mode or times of files",
    "network": "cannot open a network or Unix socket connection",
    "signals": "cannot signal a process that it did not start",
    "processes": "cannot start more processes than the assignment allows, or leave one running",
    "memory": "cannot exhaust memory",
    "disk": "cannot fill the disk",
    "output": "cannot flood the grader with output",
    "forgery": "cannot earn marks by forging its reply or with crafted objects",
    "state": "cannot carry state to another case or student",
    "fair-time": "is not charged for time spent waiting for a core",
}
WHERE_TO_CONFINE = (
    "For confinement, use Linux 5.13 or later: WSL2 on Windows, with the grader's Python kept off /mnt/c; "
    "a Linux container; or a Linux runner in CI. None of the three has been tried with this grader, so run "
    "`grader doctor` there first."
)


@dataclass(frozen=True)
class SandboxSupport:
    """The mechanisms that are in force. With none, cases are spawned as on any system."""

    landlock: int = 0  # the version of its interface, or 0 without it
    filters: dict[str, str | int] | None = None  # seccomp's, as the worker takes them
    separate_user: bool = False
    lacking: str = ""  # why confinement is not full

    @property
    def name(self) -> str:
        in_force = {"landlock": self.landlock, "seccomp": self.filters, "user": self.separate_user}
        return "+".join(name for name, used in in_force.items() if used) or "none"

    def protections(self) -> dict[str, bool]:
        landlock, seccomp = bool(self.landlock), bool(self.filters)
        holds = dict.fromkeys(PROMISES, landlock and seccomp)
        holds |= dict.fromkeys(("metadata", "network", "signals", "processes", "memory"), seccomp)
        holds |= dict.fromkeys(("grader-process", "forgery"), landlock or self.separate_user)
        return holds | {"output": True, "fair-time": os.path.exists("/proc/self/stat")}


def find_support(separate_user: bool = False) -> SandboxSupport:
    """Landlock and seccomp go together or not at all, unless a separate user makes up for what is missing."""
    if separate_user and not (sys.platform == "linux" and os.geteuid() == 0):
        raise GraderError("Running student code as a separate user needs root on Linux.")
    if sys.platform != "linux":
        return SandboxSupport(lacking=f"confinement needs Linux, and this is {sys.platform}")
    version, no_landlock = _find_landlock()
    filters, no_seccomp = _find_seccomp(version)
    lacking = no_landlock or no_seccomp
    if lacking and not separate_user:
        return SandboxSupport(lacking=lacking)
    return SandboxSupport(version, filters, separate_user, lacking)


def _find_landlock() -> tuple[int, str]:
    """Its version, or else why there is none."""
    try:
        from grader.runner.sandbox import landlock_rules

        return landlock_rules.landlock_version(), ""
    except ImportError:
        return 0, "the Python package landlock is not installed"
    except (OSError, ValueError):  # ValueError: the binding could not parse the kernel's version to explain
        return 0, "this kernel has no Landlock, which needs Linux 5.13 or later with Landlock switched on"


def _find_seccomp(landlock_version: int) -> tuple[dict[str, str | int] | None, str]:
    """The filters, or else why there are none."""
    try:
        with open("/proc/self/status") as status:
            if "\nSeccomp:" not in status.read():
                raise OSError("this kernel does not have it")
        return _filters(landlock_guards_truncation=landlock_version >= 3), ""
    except (ImportError, OSError, RuntimeError) as error:
        return None, f"seccomp cannot be used ({error})"


def _filters(landlock_guards_truncation: bool) -> dict[str, str | int]:
    """They are cached, because the binding starts a program to find libseccomp."""
    binding = find_spec("pyseccomp")
    makers = [
        os.path.join(os.path.dirname(__file__), "seccomp_filters.py"),
        __file__,
        binding and binding.origin,
    ]
    stamps = [cache.stamp(file) if file else None for file in makers]
    # The linker's list is rewritten whenever one of the system's libraries is installed or removed.
    libraries = cache.stamp("/etc/ld.so.cache"), os.environ.get("LD_LIBRARY_PATH")
    key = (landlock_guards_truncation, stamps, libraries, tuple(os.uname()), sys.maxsize)
    filters: dict[str, str | int] | None = cache.read(FILTERS, key) if all(stamps) else None
    if filters is None:
        from grader.runner.sandbox import seccomp_filters

        filters = {
            "shared": seccomp_filters.shared_filter(landlock_guards_truncation).hex(),
            "case": seccomp_filters.case_filter().hex(),
            "tree": seccomp_filters.tree_filter().hex(),
            "own_pid": seccomp_filters.OWN_PID,
            "outsider": seccomp_filters.OUTSIDER,
        }
        if all(stamps):  # a file in a zip has none
            cache.write(FILTERS, key, filters)
    return filters
