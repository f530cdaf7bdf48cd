"""Workers that start on the idle cores while the grader is still loading, and get their settings later.

They are for the usual run alone: on Linux, confined, and with this interpreter. Until it has its settings
and its ruleset, a spare only imports its own code.
"""

import _socket
import os
import site
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from grader.runner.launching import environment, launch

CORE = 36  # among the fields that follow the name in /proc/PID/stat

_waiting: list["_Spare"] = []


class _Spare:
    def __init__(self) -> None:
        self.python = sys.executable, site.getuserbase()
        self.channel, theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        try:
            self.process = launch(*self.python, "/", {"await": theirs.fileno()}, [theirs.fileno()])
        finally:
            theirs.close()

    def make_way(self) -> None:
        """Linux tends to leave a new process on its parent's core, where it would hold the grader up."""
        with open("/proc/self/stat", "rb") as stat:
            our_core = int(stat.read().rpartition(b")")[2].split()[CORE])
        if other_cores := os.sched_getaffinity(0) - {our_core}:
            os.sched_setaffinity(self.process.pid, other_cores)

    def discard(self) -> None:
        self.channel.close()
        self.process.kill()
        self.process.communicate()


@contextmanager
def starting_spares() -> Iterator[None]:
    try:
        if sys.platform == "linux":
            with suppress(OSError):  # the runner will meet the same fault, and report it
                for _ in range(min(2, len(os.sched_getaffinity(0)))):
                    _waiting.append(_Spare())
                    _waiting[-1].make_way()
        yield
    finally:
        while _waiting:
            _waiting.pop().discard()


def adopt_spare(
    executable: str, user_base: str, root: str, settings: object, ruleset: int
) -> "subprocess.Popen[bytes] | None":
    """Just the worker that `launch` would give, if there is a spare that can become it."""
    while _waiting:
        spare = _waiting.pop(0)
        if spare.python == (executable, user_base):
            message = ascii((settings, environment(user_base, root))).encode()
            rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, ruleset.to_bytes(4, sys.byteorder))
            with suppress(OSError):  # it has ended
                os.sched_setaffinity(spare.process.pid, os.sched_getaffinity(0))  # its cases get every core
                spare.channel.sendmsg([message], [rights])
                spare.channel.close()
                return spare.process
        spare.discard()
    return None
