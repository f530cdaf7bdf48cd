"""Writing down what confinement refuses, even where the program catches the error or is given none.

The kernel refuses silently, so Python's own ways to files, processes and the network are wrapped here. This
explains and never protects: a program that goes around the wrappers is refused all the same.
"""

from __future__ import annotations

import _posixsubprocess
import _socket
import builtins
import errno
import io
import os
import sys

from ..case import main as case_main
from ..case.json_text import as_json
from ..wrappers import wrap
from .workarounds import is_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

MOST_NOTED = 50
START_A_PROCESS = "start another process"
USE_THE_NETWORK = "use the network"
# What a call of each function of `os` tries to do. Any paths in its error complete the phrase.
FILE_ACTIONS = {
    "open": "open",
    "listdir": "list",
    "scandir": "list",
    "mkdir": "create",
    "mkfifo": "create a named pipe",
    "symlink": "create a symbolic link from",
    "link": "link",
    "rename": "move",
    "replace": "move",
    "remove": "delete",
    "unlink": "delete",
    "rmdir": "delete",
    "truncate": "truncate",
    "chmod": "change the mode of",
    "chown": "change the owner of",
    "utime": "change the times of",
}
STARTERS = ("fork", "forkpty", "posix_spawn", "posix_spawnp", "execv", "execve")
LOCKS_BETWEEN_PROCESSES = os.path.join("multiprocessing", "synchronize.py")
RAISE = compile("raise error", "", "exec").co_code[-2]  # the instruction of a `raise` statement
OURS = os.path.dirname(os.path.dirname(__file__))

_open = os.open


class Refusals:
    """Made once in the library server. Each case starts with its own copy, in which nothing is noted."""

    def __init__(self, work: str, log: str, may_start_processes: Callable[[], bool]) -> None:
        self._work, self._log, self._may_start_processes = work, log, may_start_processes
        self._lines: set[str] = set()

    def watch(self) -> None:
        case_main.on_error = self._note_uncaught
        for name, action in FILE_ACTIONS.items():
            wrap(os, name, self._attempting(action))
        for name in STARTERS:
            wrap(os, name, self._attempting(START_A_PROCESS, name_paths=False))
        for name in ("kill", "killpg"):
            wrap(os, name, self._attempting("signal another process"))
        for name in ("getaddrinfo", "gethostbyname"):
            wrap(_socket, name, self._look_up)
        wrap(os, "system", self._run_shell)
        wrap(_posixsubprocess, "fork_exec", self._attempting(START_A_PROCESS))
        wrap(io, "open", self._attempting("open"))
        builtins.open = io.open
        self._watch_sockets()

    def _watch_sockets(self) -> None:
        attempt, make = self._attempting(USE_THE_NETWORK), _socket.socket.__init__

        class socket(_socket.socket):
            __slots__ = ()

            def __init__(self, *args: Any, **options: Any) -> None:
                attempt(make, self, *args, **options)

        _socket.socket = socket  # type: ignore[misc]

    def _attempting(self, action: str, name_paths: bool = True) -> Callable[..., Any]:
        def attempt(function: Any, /, *args: Any, **options: Any) -> Any:
            try:
                return function(*args, **options)
            except OSError as error:
                if self._is_refusal(error):
                    paths = " to ".join(map(repr, _paths(error))) if name_paths else ""
                    self._note(f"{action} {paths}".strip(), error)
                raise

        return attempt

    def _run_shell(self, system: Any, /, command: Any) -> Any:
        """`os.system` shows a refusal only in its status."""
        if not self._may_start_processes():
            self._note(START_A_PROCESS, None)
        return system(command)

    def _look_up(self, function: Any, /, *args: Any, **options: Any) -> Any:
        """No name server can be asked, which looks like a host that does not exist."""
        try:
            return function(*args, **options)
        except OSError as error:
            self._note(USE_THE_NETWORK, error)
            raise

    def _note_uncaught(self, error: BaseException) -> None:
        """An exception that ended a step may come from a call that has no wrapper."""
        trace = error.__traceback__
        if type(error) not in (OSError, PermissionError) or not trace:
            return
        assert isinstance(error, OSError)
        if not self._is_refusal(error):
            return
        while trace.tb_next:
            trace = trace.tb_next
        code = trace.tb_frame.f_code
        if code.co_filename.startswith(OURS):
            return  # a wrapper has seen it
        if code.co_code[trace.tb_lasti] == RAISE:
            return  # the program made it up
        if code.co_filename.endswith(LOCKS_BETWEEN_PROCESSES) and not self._may_start_processes():
            self._note(START_A_PROCESS, error)
        else:
            self._note(f"do what raised {type(error).__name__}: {error}", error)

    def _is_refusal(self, error: OSError) -> bool:
        paths = _paths(error)
        if error.errno == errno.EACCES and paths and all(is_inside(self._work, path) for path in paths):
            return False  # the program has locked itself out of its own file, with a strict mode
        return error.errno in (errno.EACCES, errno.EPERM, errno.EXDEV)

    def _note(self, action: str, error: OSError | None) -> None:
        """Packages try things and do without them, so their refusals count only if the error is shown."""
        shown_as = str(error) if self._is_a_package_asking() else ""
        line = as_json([action[:300], shown_as[:300]]) + "\n"
        if line in self._lines or len(self._lines) >= MOST_NOTED:
            return
        self._lines.add(line)
        try:
            log = _open(self._log, os.O_WRONLY | os.O_APPEND)
        except OSError:  # the program has used up its open files
            return
        os.write(log, line.encode())
        os.close(log)

    def _is_a_package_asking(self) -> bool:
        """Whether a package, or any module that is being imported, stands between the program and us."""
        frame: FrameType | None = sys._getframe()
        while frame and not frame.f_code.co_filename.startswith(self._work):
            file = frame.f_code.co_filename
            if file.startswith("<frozen importlib") or ("-packages/" in file and not file.startswith(OURS)):
                return True
            frame = frame.f_back
        return False


def _paths(error: OSError) -> list[str]:
    named = (error.filename, error.filename2)
    return [os.fsdecode(path) for path in named if isinstance(path, (str, bytes, os.PathLike))]
