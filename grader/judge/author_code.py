"""Running an assignment's own code: its checkers, its toolkit and its reference. That code is trusted.

`import_file` imports a file as it is now. Python trusts bytecode and loaded modules, even after an edit that
kept the file's size and time, so here both are checked against the file's content.

`call` runs such code on a student's data, in a process that can be stopped. One number from a student can
make a right checker compute for ever inside a single operation, which nothing within its own process can
interrupt. One process serves every call, and is replaced after it was stopped.
"""

import atexit
import hashlib
import importlib.util
import os
import pickle
import subprocess
import sys
import threading
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from queue import Empty, SimpleQueue
from types import ModuleType
from typing import Any, TypeVar

from grader.model.errors import GraderError

MEMORY_MB = 1024
PAUSE = 0.02  # seconds between two looks at a call that has not returned
SECONDS_TO_START = 120
# The path is replaced before any import, since the working directory may be a student's.
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from grader.judge.author_code import serve; serve()"
_PACKAGE_HOME = str(Path(__file__).parents[2])
T = TypeVar("T")


_NOT_THE_AUTHORS = (Path(os.__file__).parent, Path(__file__).parents[1])

_import_lock = threading.RLock()
_loaded: dict[str, tuple[str, int | None]] = {}  # by module name: its file, and that file's checksum
_folders: set[Path] = set()  # of the files that were asked for
_importing: list[int] = []  # the thread of each import that is under way


def import_file(path: Path) -> ModuleType:
    """Import under a name of its own, since every assignment's package may be called `toolkit`."""
    path = path.absolute()
    name = "_grader_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
    with _import_lock:
        if not _importing and any(_checksum(file) != checksum for file, checksum in _loaded.values()):
            _forget_all()
        return sys.modules.get(name) or _import(name, path)


def _import(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path, loader=_Loader(name, str(path)))
    if spec is None or spec.loader is None or path.suffix != ".py" or not path.is_file():
        raise GraderError(f"{path} is not a Python file.")
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder)
    _folders.add(path.parent)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    _importing.append(threading.get_ident())
    try:
        spec.loader.exec_module(module)
    except BaseException as error:
        del sys.modules[name]
        if isinstance(error, ImportError) and (error.name or "").partition(".")[0] == "grader":
            raise GraderError(
                f"{path} cannot be imported: {error.msg}. An assignment's code takes all that it needs from "
                "`grader.toolkit`, as in `from grader.toolkit import Case, Step`."
            ) from None
        raise
    finally:
        _importing.pop()
    return module


def _forget_all() -> None:
    """Any of them may hold something that it took from the one that changed."""
    for name in _loaded:
        sys.modules.pop(name, None)
    _loaded.clear()
    importlib.invalidate_caches()


def _checksum(file: str) -> int | None:
    try:
        with open(file, "rb") as stream:
            return zlib.crc32(stream.read())
    except OSError:
        return None


class _Loader(SourceFileLoader):
    def path_stats(self, path: str) -> Mapping[str, int]:
        """Bytecode is used if it bears the source's time, so the checksum stands in for that."""
        checksum = _checksum(path)
        _loaded[self.name] = path, checksum
        return {"mtime": checksum or 0, "size": os.path.getsize(path)}


class _Finder:
    """Gives `_Loader` the modules that an author's file imports in turn, but not those that are installed."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and _is_the_authors(Path(spec.loader.path)):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def _is_the_authors(file: Path) -> bool:
    if {"site-packages", "dist-packages"} & set(file.parts) or any(
        map(file.is_relative_to, _NOT_THE_AUTHORS)
    ):
        return False
    return threading.get_ident() in _importing or not _folders.isdisjoint(file.parents)


class Stopped(Exception):
    """The call did not return. The message says why, as in "took more than 5 seconds"."""


def call(function: Callable[..., T], shared: object, *arguments: object, seconds: float) -> T:
    """`function(shared, *arguments)`, which must catch what it raises. All of these cross by pickle.

    `shared` is large and seldom changes, so it crosses again only if it is another object.
    """
    request = pickle.dumps((function, arguments, seconds))
    key = hashlib.sha256(request).digest()
    with _call_lock:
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


class _AuthorProcess:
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
        if_changed = () if shared is self._shared else (shared,)
        with suppress(OSError):  # it has died, which `_wait` finds out
            self.popen.stdin.write(pickle.dumps(if_changed) + request)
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


_call_lock = threading.Lock()
_process: _AuthorProcess | None = None
# By the request: what it shared, and why. Work is marked several times in a run, but waited for only once.
_stopped: dict[bytes, tuple[object, str]] = {}


def _running() -> _AuthorProcess:
    global _process
    if _process is None or _process.popen.poll() is not None:
        _close()
        _process = _AuthorProcess()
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
