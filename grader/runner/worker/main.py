"""The start of a worker. What it imports before it forks is in every case, so that is little."""

from __future__ import annotations

import os
import sys

from . import MAX_OPEN_FILES
from .scratch import Scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .launch.fork import ForkLauncher
    from .launch.spawn import SpawnLauncher

MAX_SETTINGS_BYTES = 1 << 18


def main(at_start: set[str]) -> None:
    """`at_start` names the modules that the bare interpreter had imported."""
    home, settings = sys.path.pop(0), eval(sys.argv[2])  # the grader's own text
    if "await" in settings:
        settings = _await_settings(settings["await"])
    scratch = Scratch(settings["root"], settings["user"])
    os.umask(0o022)
    _lift_soft_limits()
    _put_python_on_path(scratch.root)
    requests, replies = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    launcher: ForkLauncher | SpawnLauncher
    if settings["fork"]:
        from .launch import fork

        launcher = fork.ForkLauncher(scratch, settings, [requests, replies])
    else:
        from .launch import spawn

        launcher = spawn.SpawnLauncher(scratch, home)
    try:
        from .supervisor import machine_faults
        from .supervisor.main import supervise

        machine_faults.python_path = settings["python_path"]
        supervise(requests, replies, scratch, launcher, settings["jobs"], at_start)
    except Exception:
        sys.excepthook(*sys.exc_info())  # the grader reports its last line
    finally:
        try:
            scratch.remove()
        finally:
            os._exit(0)


def _await_settings(descriptor: int) -> dict[str, Any]:
    """An early worker starts before its settings are known. Its environment and its ruleset come too."""
    import _socket

    from .launch import fork  # noqa: F401  (the time that is gained by starting early)

    channel = _socket.socket(fileno=descriptor)
    message, attached, _, _ = channel.recvmsg(MAX_SETTINGS_BYTES, _socket.CMSG_SPACE(4))
    channel.close()
    if not message:  # the grader has ended
        os._exit(0)
    settings, environment = eval(message)
    ((_, _, ruleset),) = attached
    os.environ.update(environment)
    os.chdir(settings["root"])
    return {**settings, "ruleset": int.from_bytes(ruleset, sys.byteorder)}


def _lift_soft_limits() -> None:
    """A case gets the assignment's limits, and not those that the grader's shell happens to suggest."""
    try:
        import resource
    except ImportError:  # Windows has no such limits
        return
    for name in ("RLIMIT_FSIZE", "RLIMIT_AS", "RLIMIT_DATA", "RLIMIT_CPU", "RLIMIT_NPROC"):
        kind = getattr(resource, name)
        hard = resource.getrlimit(kind)[1]
        try:
            resource.setrlimit(kind, (hard, hard))
        except (OSError, ValueError):  # macOS refuses some
            continue
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < MAX_OPEN_FILES:  # no higher, since some builds of Python close each number in turn
        most = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(MAX_OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def _put_python_on_path(root: str) -> None:
    """Have `python` and `python3` name this interpreter. `root` is the worker's own folder."""
    folder = os.path.dirname(sys.executable)
    # A virtual environment has both names, and would lose its packages behind a link.
    if os.name == "posix" and sys.prefix == sys.base_prefix:
        folder = os.path.join(root, "bin")
        os.mkdir(folder)
        for name in ("python", "python3"):
            os.symlink(sys.executable, os.path.join(folder, name))
    os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
