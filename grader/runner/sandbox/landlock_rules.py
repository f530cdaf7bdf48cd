"""The Landlock ruleset: which files student code can read and write.

Landlock hides contents, not names: a program can still ask whether a path exists, with its size and times.
It also keeps a case from the memory and the environment of every process outside it.
"""

import ctypes
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from landlock import FSAccess, Ruleset, landlock_abi_version

from grader.runner.interpreter import Interpreter

LIBRARY_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
# `mimetypes` and joblib fail if one of their files exists and cannot be read.
MIME_TYPES = (
    "/etc/mime.types",
    "/etc/httpd/mime.types",
    "/etc/httpd/conf/mime.types",
    "/etc/apache/mime.types",
    "/etc/apache2/mime.types",
    "/usr/local/etc/httpd/conf/mime.types",
    "/usr/local/etc/mime.types",
)
PROCESSOR_QUOTAS = (
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
)
# Where conda keeps the time zones, and Debian matplotlib's styles and fonts.
PACKAGE_DATA = ("share/zoneinfo", "share/matplotlib")
SYSTEM_DATA = (
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/usr/share/zoneinfo",
    "/sys/devices/system/cpu/online",
    "/dev/urandom",
    "/dev/random",
    "/dev/zero",
    "/etc/timezone",
    "/etc/os-release",
    "/usr/share/dict",
    "/usr/share/locale",
    "/proc/cpuinfo",
    *MIME_TYPES,
    *PROCESSOR_QUOTAS,
)
PROGRAM_FOLDERS = ("/bin", "/usr/bin")
READ = FSAccess.READ_FILE | FSAccess.READ_DIR

Rule = tuple[str, FSAccess]


def landlock_version() -> int:
    ctypes.set_errno(0)  # the binding would take an earlier call's errno for its own
    return int(landlock_abi_version())


def readable_roots(interpreter: Interpreter) -> set[str]:
    """The interpreter, its packages, and the system's libraries and programs."""
    installed = [f"{prefix}/{name}" for prefix in interpreter.prefixes for name in ("lib", *PACKAGE_DATA)]
    libraries = [*LIBRARY_FOLDERS, *installed, *interpreter.library_paths]
    programs = [*PROGRAM_FOLDERS, interpreter.executable, *_virtual_environment(interpreter)]
    return {os.path.realpath(path) for path in (*libraries, *programs, *SYSTEM_DATA)}


def _virtual_environment(interpreter: Interpreter) -> list[str]:
    """Its settings and its commands, such as `pytest`. Not `activate`, in which people keep passwords."""
    folder = os.path.dirname(interpreter.executable)
    settings = f"{os.path.dirname(folder)}/pyvenv.cfg"
    if not os.path.exists(settings):
        return []
    with os.scandir(folder) as entries:
        files = [entry.path for entry in entries if entry.is_file(follow_symlinks=False)]
    return [
        settings,
        *(path for path in files if os.access(path, os.X_OK) and "activate" not in path[len(folder) :]),
    ]


def reading_rules(roots: set[str], secrets: Iterable[str]) -> list[Rule]:
    """For all that is in the roots, less the secrets and any installed grader."""
    libraries = roots.difference(map(os.path.realpath, PROGRAM_FOLDERS))
    graders = [copy for root in libraries for copy in _installed_graders(root)]
    # A secret folder that holds the interpreter, as `.` may hold `.venv`, hides only the rest of itself.
    hidden = {os.path.realpath(path) for path in (*secrets, *graders)}
    outermost = roots - _inside(roots, roots)
    return [rule for root in sorted(outermost | _inside(hidden, roots)) for rule in _all_but(root, hidden)]


def _installed_graders(root: str) -> Iterator[str]:
    folders = [root]
    for python in _names_in(root):
        if python.startswith("python3"):
            names = _names_in(f"{root}/{python}")
            folders += [f"{root}/{python}/{name}" for name in names if name.endswith("-packages")]
    return filter(os.path.lexists, (f"{folder}/grader" for folder in folders))


def _names_in(folder: str) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder)
    return []


def _all_but(path: str, hidden: set[str]) -> Iterator[Rule]:
    """Landlock can only allow, so a folder that holds a secret is allowed entry by entry."""
    if path in hidden or not os.path.exists(path):
        return
    inside = _inside([path], hidden)
    if not inside:
        # Whether a case may start a program at all is for seccomp to say.
        yield path, FSAccess.EXECUTE | (READ if os.path.isdir(path) else FSAccess.READ_FILE)
        return
    yield path, FSAccess.READ_DIR  # imports must list it
    with os.scandir(path) as entries:
        # A link needs no rule, and a rule on one would open up whatever it leads to.
        children = [entry.path for entry in entries if not entry.is_symlink()]
    for child in children:
        yield from _all_but(child, inside)


def _inside(folders: Iterable[str], paths: Iterable[str]) -> set[str]:
    prefixes = tuple(folder.rstrip("/") + "/" for folder in folders)
    return {path for path in paths if path.startswith(prefixes)}


def build_ruleset(reading: list[Rule], scratch: str) -> int:
    """A descriptor of the ruleset for one worker. The caller closes it.

    A case's folder does not exist yet, so each case adds a layer that leaves it only that one to change.
    """
    ctypes.set_errno(0)
    handled = FSAccess.all()
    write = FSAccess.READ_FILE | FSAccess.WRITE_FILE | FSAccess.TRUNCATE
    # No symbolic links, which could lead the supervisor astray as it clears up; no devices or sockets.
    make = FSAccess.MAKE_REG | FSAccess.MAKE_DIR | FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR | FSAccess.REFER
    own = [(scratch, READ | write | make), ("/dev/null", write)]
    ruleset = Ruleset(handled)
    for path, access in (*reading, *own):
        ruleset.allow(path, rules=access & handled)
    return int(ruleset._fd)
