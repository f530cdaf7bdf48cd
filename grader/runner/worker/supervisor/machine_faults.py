"""Whether this machine can give a case all that its limits allow.

`grade` tests that first, but `check` does not, and a disk can fill at any time. So every case is guarded. A
fault raises `OSError`, which gives no mark and is not stored, so the next run tries the case again.
"""

from __future__ import annotations

import errno
import os
import re
import sys

from .. import MAX_OPEN_FILES
from .monitor import MAX_FILES, MAX_THREADS, MB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

MAKE_ROOM = "Make room there, or set TMPDIR to a folder that has more"
NO_ROOM = tuple(os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT))
# What Python says when it runs into one of the shell's limits.
OUT_OF_RESOURCES = ("MemoryError", "allocate", "failed to map", "start new thread", "Too many open files")
# Python either cannot find a module that lies outside the confinement, or finds it and cannot read it.
NOT_IMPORTED = re.compile(r"No module named '(\w+)'|denied: ('[^']{0,400}?/(\w+)(?:/__init__)?\.py')")
MOST_MODULES = 20

python_path: list[str] = []  # the grader's PYTHONPATH, which cases do not inherit


class MachineCheck:
    def __init__(self, root: str, jobs: int) -> None:
        self._root, self._base, self._jobs = root, os.path.dirname(root), jobs

    def require(self, limits: dict[str, Any]) -> None:
        """Before each case. A program may hide a failed write, so none runs where one could fail."""
        self._require_room(limits, 1)
        largest = _hard_limit("RLIMIT_FSIZE")
        if largest <= limits["disk_mb"] * MB:
            raise OSError(_too_low("-f", f"files of {largest / MB:.3g} MB", f"{limits['disk_mb']} MB"))

    def require_all(self, limits: dict[str, Any]) -> None:
        """Before a run: the same for every job at once, and for every limit."""
        self.require(limits)
        self._require_room(limits, self._jobs)
        _require_shell_limits(limits)

    def rule_out_shortage(
        self, limits: dict[str, Any], died: bool, said: str, refusals: Collection[str] = ()
    ) -> None:
        """After a case. What it said only makes us look, since a program can say anything."""
        if any(words in said for words in NO_ROOM):
            self._try_to_fill(limits["disk_mb"] * self._jobs)
        if died or any(words in said for words in OUT_OF_RESOURCES):
            _require_shell_limits(limits)
        for not_found, path, not_read in NOT_IMPORTED.findall(said)[:MOST_MODULES]:
            if f"open {path}" not in refusals:  # or else the program opened that file itself, with no import
                _require_in_reach(not_found or not_read)

    def require_room_left(self) -> None:
        """While a case's files are still there: something else may have filled the disk as it ran."""
        if hasattr(os, "statvfs"):
            disk = os.statvfs(self._root)
            if disk.f_bavail * disk.f_frsize < 1 << 16 or (disk.f_files > 0 and disk.f_favail == 0):
                raise OSError(f"no space is left in {self._base}. {MAKE_ROOM}")

    def _require_room(self, limits: dict[str, Any], cases: int) -> None:
        needed = limits["disk_mb"] * cases
        who = "a case" if cases == 1 else f"{cases} cases at once (see --jobs)"
        if hasattr(os, "statvfs"):
            disk = os.statvfs(self._root)
            free = disk.f_bavail * disk.f_frsize
            if disk.f_files > 0 and disk.f_favail < MAX_FILES * cases:
                room = f"{self._base} has room for {disk.f_favail:,} more files"
                raise OSError(f"{room}, and {who} may make {MAX_FILES * cases:,}. {MAKE_ROOM}")
        elif os.name == "nt":
            from shutil import disk_usage

            free = disk_usage(self._root).free
        else:
            return
        if free < needed * MB:
            room = f"{self._base} has {free // MB} MB of space free"
            raise OSError(f"{room}, and {who} may write {needed} MB. {MAKE_ROOM}")

    def _try_to_fill(self, megabytes: int) -> None:
        """Free space does not show a quota, so only writing can tell."""
        path = os.path.join(self._root, "filler")
        try:
            with open(path, "wb", buffering=0) as file:
                if hasattr(os, "posix_fallocate"):
                    os.posix_fallocate(file.fileno(), 0, min(megabytes * MB, _hard_limit("RLIMIT_FSIZE")))
                else:
                    file.writelines(bytes(MB) for _ in range(megabytes))
        except OSError as error:
            refusal = f"{self._base} cannot take {megabytes} MB ({error.strerror})"
            raise OSError(f"{refusal}. {MAKE_ROOM}") from None
        finally:
            if os.path.exists(path):
                os.unlink(path)


def _require_shell_limits(limits: dict[str, Any]) -> None:
    memory = limits["memory_mb"]
    for flag, name in (("-v", "RLIMIT_AS"), ("-d", "RLIMIT_DATA")):
        if (most := _hard_limit(name)) < memory * MB:
            raise OSError(_too_low(flag, f"{most // MB} MB of memory", f"{memory} MB"))
    if (most := _hard_limit("RLIMIT_STACK")) < 7 * MB:  # macOS keeps a little of its 8 MB back
        raise OSError(_too_low("-s", f"a stack of {most // 1024} KB", "8 MB"))
    if (most := _hard_limit("RLIMIT_CPU")) <= limits["seconds"]:
        raise OSError(_too_low("-t", f"{most} s of computing", f"{limits['seconds']:g} s"))
    if (most := _hard_limit("RLIMIT_NOFILE")) < MAX_OPEN_FILES:
        raise OSError(_too_low("-n", f"{most} open files", str(MAX_OPEN_FILES)))
    if (most := _hard_limit("RLIMIT_NPROC")) < MAX_THREADS:
        raise OSError(_too_low("-u", f"{most} threads", str(MAX_THREADS)))


def _require_in_reach(module: str) -> None:
    """Such a module's folder could hold the answers too, so it is not opened up to student code."""
    import site
    from importlib.machinery import PathFinder
    from importlib.util import find_spec

    if module in ("grader", *sys.modules, *sys.stdlib_module_names):
        return
    spec = find_spec(module) or PathFinder.find_spec(module, python_path)
    installed = (*site.getsitepackages(), site.getusersitepackages())
    if spec and spec.origin and not spec.origin.startswith(installed):
        raise OSError(
            f"the package {module} is installed in editable mode or reached through PYTHONPATH, and student "
            "code cannot import it from there. If the task needs it, install it with a plain `pip install`. "
            "If not, uninstall it or unset PYTHONPATH"
        )


def _too_low(flag: str, allowed: str, needed: str) -> str:
    return (
        f"`ulimit {flag}` allows only {allowed} here, and a case may use {needed}. "
        "Start the grader from a shell without that limit"
    )


def kills_for_memory() -> int:
    """How many processes Linux has killed for want of memory since it started."""
    try:
        with open("/proc/vmstat") as counters:
            return next((int(line.split()[1]) for line in counters if line.startswith("oom_kill ")), 0)
    except OSError:
        return 0


def _hard_limit(name: str) -> int:
    resource = sys.modules.get("resource")  # imported as the worker started, where there is one
    if resource is None:
        return sys.maxsize
    hard: int = resource.getrlimit(getattr(resource, name))[1]
    return sys.maxsize if hard == resource.RLIM_INFINITY else hard
