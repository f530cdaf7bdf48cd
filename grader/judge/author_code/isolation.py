"""Calling an author's code on a student's data, in a process that can be stopped.

One number from a student can make a right checker compute for ever inside a single operation, which nothing
within its own process can interrupt. One process serves every call, and is replaced after it was stopped.
"""

import atexit
import hashlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

MEMORY_MB = 1024
PAUSE = 0.02  # seconds between two looks at a call that has not returned
SECONDS_TO_START = 120

# The path is replaced before any import, since the working directory may be a student's.
_BOOT = (
    "import sys; sys.path[:] = sys.argv[1:]; from grader.judge.author_code.isolation import serve; serve()"
)
_PACKAGE_HOME = str(Path(__file__).parents[3])

T = TypeVar("T")


class Stopped(Exception):
    """The call did not return. The message says why, as in "took more than 5 seconds"."""


def call(function: Callable[..., T], shared: object, *arguments: object, seconds: float) -> T:
    """`function(shared, *arguments)`, which must catch what it raises. All of these cross by pickle.

    `shared` is large and seldom changes, so it crosses again only if it is another object.
    """
    request = pickle.dumps((function, arguments, seconds))
    key = hashlib.sha256(request).digest()
    with _lock:
        if key in _stopped and _stopped[key][0] is shared:
            raise Stopped(_stopped[key][1])
        try:
            result: T = _running().call(request, shared, seconds)
        except BaseException as error:  # after Ctrl-C too, or its answer would pass for the next one
            _close()
            if isinstance(error, Stopped):
                _stopped[key] = shared, str(error)
            raise
        return result


class _Process:
    def __init__(self) -> None:
        command = [sys.executable, "-c", _BOOT, *filter(os.path.isabs, map(str, sys.path)), _PACKAGE_HOME]
        try:
            self.popen = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise Stopped(f"could not be started ({error.strerror})") from None
        self._pid: int | None = None  # on Windows, a virtual environment's python.exe starts another process
        self._shared: object = None
        self._replies: SimpleQueue[tuple[Any] | None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def call(self, request: bytes, shared: object, seconds: float) -> Any:
        if self._pid is None:
            self._pid = self._wait(SECONDS_TO_START)
        assert self.popen.stdin
        news = () if shared is self._shared else (shared,)
        with suppress(OSError):  # it has died, which `_wait` finds out
            self.popen.stdin.write(pickle.dumps(news) + request)
            self.popen.stdin.flush()
        self._shared = shared
        return self._wait(seconds)

    def close(self) -> None:
        assert self.popen.stdin
        self.popen.kill()
        self.popen.wait()
        with suppress(OSError):
            self.popen.stdin.close()

    def _wait(self, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        while True:
            with suppress(Empty):
                reply = self._replies.get(timeout=PAUSE)
                if reply is None:
                    raise Stopped("ended its process")
                return reply[0]
            if time.monotonic() > deadline:
                raise Stopped(f"took more than {seconds:g} seconds")
            if self._pid and _resident_bytes(self._pid) > MEMORY_MB << 20:
                raise Stopped(f"used more than {MEMORY_MB:,} MB of memory")

    def _listen(self) -> None:
        assert self.popen.stdout
        with suppress(Exception), self.popen.stdout as stream:
            while True:
                self._replies.put((pickle.load(stream),))
        self._replies.put(None)


_lock = threading.Lock()
_process: _Process | None = None
# By the request: what it shared, and why. Work is marked several times in a run, but waited for only once.
_stopped: dict[bytes, tuple[object, str]] = {}


def _running() -> _Process:
    global _process
    if _process is None or _process.popen.poll() is not None:
        _close()
        _process = _Process()
    return _process


@atexit.register
def _close() -> None:
    global _process
    if _process:
        _process.close()
    _process = None


def _resident_bytes(pid: int) -> int:
    """Measured from outside, since only Linux would enforce a limit that the process set for itself."""
    try:
        if sys.platform == "win32":
            import ctypes

            kernel32 = ctypes.WinDLL("kernel32")
            kernel32.OpenProcess.restype = ctypes.c_void_p
            handle = ctypes.c_void_p(kernel32.OpenProcess(0x410, False, pid))  # to query it and read it
            # PROCESS_MEMORY_COUNTERS: two 32-bit words, the peak working set, the working set, and six more.
            first = 8 // ctypes.sizeof(ctypes.c_size_t)
            counters = (ctypes.c_size_t * (first + 8))()
            kernel32.K32GetProcessMemoryInfo(handle, counters, ctypes.sizeof(counters))
            kernel32.CloseHandle(handle)
            return int(counters[first + 1])
        if sys.platform == "linux":
            with open(f"/proc/{pid}/statm", "rb") as counts:
                return int(counts.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        return (
            int(subprocess.run(["/bin/ps", "-o", "rss=", "-p", str(pid)], capture_output=True).stdout) << 10
        )
    except (OSError, ValueError):  # it has just ended
        return 0


def serve() -> None:
    """The other process. It ends when the grader does."""
    import faulthandler
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)  # another program may be reading the grader's output
    sys.stdout = sys.stderr
    shared, reply = None, os.getpid()
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            pickle.dump(reply, replies)
            replies.flush()
            (shared,) = pickle.load(requests) or (shared,)
            function, arguments, seconds = pickle.load(requests)
            # In case the grader is killed meanwhile. This timer needs nothing of the interpreter.
            faulthandler.dump_traceback_later(2 * seconds + 1, exit=True, file=nowhere)
            reply = function(shared, *arguments)
            faulthandler.cancel_dump_traceback_later()
    os._exit(0)
