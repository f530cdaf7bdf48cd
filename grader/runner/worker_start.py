"""Starting a worker's interpreter. This module imports little, so that it can come before all else.

`check` starts workers early, on the idle cores, while the grader is still loading. That is for the usual run
alone: on Linux, confined, and with this interpreter. Until it has its settings and its Landlock ruleset, an
early worker only imports its own code.
"""

import _socket
import os
import site
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

BOOT = (
    "import sys; at_start = set(sys.modules); sys.path[0] = sys.argv[1]; "
    "from worker.main import main; main(at_start)"
)
# What an interpreter may need in order to start at all. Nothing else of our environment is passed on.
INHERITED = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT")
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
CORE = 36  # among the fields that follow the name in /proc/PID/stat
_waiting: list["_EarlyWorker"] = []


def launch(
    executable: str, user_base: str, root: str, settings: object, descriptors: list[int]
) -> "subprocess.Popen[bytes]":
    """`root` is the worker's own folder, and `descriptors` stay open in it."""
    return subprocess.Popen(
        [executable, "-u", "-c", BOOT, os.path.dirname(__file__), ascii(settings)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=root,
        env=environment(user_base, root),
        pass_fds=descriptors,
        start_new_session=True,  # so that Ctrl-C reaches the grader alone
    )


def environment(user_base: str, root: str) -> dict[str, str]:
    """It is fixed, so that a case can read none of the user's secrets and does the same on every machine."""
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), os.path.join(root, "work")),
        **ONE_THREAD,
        **dict.fromkeys(("USER", "USERNAME"), "student"),
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "MALLOC_ARENA_MAX": "2",  # each arena reserves 64 MB of address space
        "MPLBACKEND": "Agg",  # there is no screen
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONUSERBASE": user_base,
    }


class _EarlyWorker:
    def __init__(self) -> None:
        self.python = sys.executable, site.getuserbase()
        self.channel, theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        try:
            self.process = launch(*self.python, "/", {"await": theirs.fileno()}, [theirs.fileno()])
        finally:
            theirs.close()

    def move_to_other_cores(self) -> None:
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
def early_workers() -> Iterator[None]:
    try:
        if sys.platform == "linux":
            with suppress(OSError):  # the runner will meet the same fault, and report it
                for _ in range(min(2, len(os.sched_getaffinity(0)))):
                    _waiting.append(_EarlyWorker())
                    _waiting[-1].move_to_other_cores()
        yield
    finally:
        while _waiting:
            _waiting.pop().discard()


def adopt_early_worker(
    executable: str, user_base: str, root: str, settings: object, ruleset: int
) -> "subprocess.Popen[bytes] | None":
    """Just the worker that `launch` would give, if there is an early one that can become it."""
    while _waiting:
        worker = _waiting.pop(0)
        if worker.python == (executable, user_base):
            message = ascii((settings, environment(user_base, root))).encode()
            rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, ruleset.to_bytes(4, sys.byteorder))
            with suppress(OSError):  # it has ended
                os.sched_setaffinity(worker.process.pid, os.sched_getaffinity(0))  # its cases get every core
                worker.channel.sendmsg([message], [rights])
                worker.channel.close()
                return worker.process
        worker.discard()
    return None
