"""The start of a worker. What it imports before it forks the seed is in every case, so that is little."""

from __future__ import annotations

import os
import sys

from .case.children import put_python_on_path
from .scratch import Scratch
from .ulimits import lift_soft_limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .launch.forking import Forker
    from .launch.spawning import Spawner

MAX_SETTINGS_BYTES = 1 << 18


def main(at_start: set[str]) -> None:
    """`at_start` names the modules that the bare interpreter had imported."""
    home, settings = sys.path.pop(0), eval(sys.argv[2])  # the grader's own text
    if "await" in settings:
        settings = _await_settings(settings["await"])
    scratch = Scratch(settings["root"], settings["user"])
    os.umask(0o022)
    lift_soft_limits()
    put_python_on_path(scratch.root)
    requests, replies = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    launcher: Forker | Spawner
    if settings["fork"]:
        from .launch import forking

        launcher = forking.Forker(scratch, settings, [requests, replies])
    else:
        from .launch import spawning

        launcher = spawning.Spawner(scratch, home)
    try:
        from .supervisor import allowance
        from .supervisor.loop import supervise

        allowance.python_path = settings["python_path"]
        supervise(requests, replies, scratch, launcher, settings["jobs"], at_start)
    except Exception:
        sys.excepthook(*sys.exc_info())  # the grader reports its last line
    finally:
        try:
            scratch.remove()
        finally:
            os._exit(0)


def _await_settings(descriptor: int) -> dict[str, Any]:
    """A spare is started before they are known. They come with its environment and its ruleset."""
    import _socket

    from .launch import forking  # noqa: F401  (the time that is gained by starting early)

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
