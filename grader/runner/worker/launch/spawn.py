"""Starting cases on any system: a new interpreter for each, with no confinement.

A forked case finds Python started and its libraries imported, and pays for neither. So that a spawned one
pays no more, it says on a pipe when it has got that far, and only then does its time begin.
"""

from __future__ import annotations

import marshal
import os
import sys
import time

from ..case import main as case_main
from ..case.session import load_bytecode
from ..wrappers import share_standard_streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

    from ..case.session import Bytecode
    from ..scratch import Scratch

BOOT = "import sys; sys.path[0] = sys.argv[1]; from worker.launch.spawn import main; main()"
READY = "the case is ready:"


class SpawnLauncher:
    """The same interface as `ForkLauncher`."""

    def __init__(self, scratch: Scratch, home: str) -> None:
        self._scratch, self._home = scratch, home
        self._warm: list[str] = []
        self._messages: dict[str, bytes] = {}  # which each new interpreter has to read
        self.pid, self.status, self.cpu_seconds, self.peak_bytes = 0, 0, 0.0, 0
        self.start_up_seconds = 0.0  # of computing, before the case began
        self.tree = None  # the processes that a case starts are not followed here

    def stage(self, program: dict[str, Any], modules: list[str]) -> None:
        self._warm = modules
        self._messages["program"] = marshal.dumps(program)
        self.load({})

    def load(self, bytecode: Bytecode) -> None:
        self._messages["bytecode"] = marshal.dumps(bytecode)

    def start(self) -> None:
        from subprocess import PIPE

        if sys.platform == "win32":
            from .windows import JobObject as Group
        else:
            from .unix import ProcessGroup as Group

        io = self._scratch.io
        self._scratch.leave(self._messages)
        command = [sys.executable, "-u", "-c", BOOT, self._home, io, *self._warm]
        with open(io + "stdin", "rb") as stdin, open(io + "stdout", "ab") as stdout:
            self._group = Group(command, stdin=stdin, stdout=stdout, stderr=PIPE, cwd=self._scratch.work)
        assert self._group.process.stderr
        with self._group.process.stderr as pipe:
            self.pid, self.start_up_seconds = self._await_readiness(pipe)
        if sys.platform == "win32":
            self._group.measure(self.pid)

    def wait(self, seconds: float) -> bool:
        status = self._group.wait(seconds)
        self.peak_bytes = self._group.peak_bytes
        if status is None:
            return False
        self.status = status
        self._group.close()  # which ends whatever it started
        return True

    def kill(self) -> None:
        self._group.kill()

    def _await_readiness(self, pipe: IO[bytes]) -> tuple[int, float]:
        """No student code has run yet, so an interpreter that ends here is the machine's fault."""
        said = "it gave no reason"
        for line in pipe:
            said = line.decode(errors="replace").strip() or said
            if said.startswith(READY):
                pid, seconds = said.removeprefix(READY).split()
                return int(pid), float(seconds)
        self.kill()
        self.wait(5)
        raise OSError(f"Python did not start: {said}")


def main() -> None:
    """The start of a spawned case."""
    io, *libraries = sys.argv[2:]
    del sys.path[0]
    program, request = case_main.read_message(io + "program"), case_main.read_message(io + "request")
    load_bytecode(case_main.read_message(io + "bytecode"))
    if sys.platform == "win32":
        _end_lines_as_linux_does(sys.stdout.buffer)
        _end_lines_as_linux_does(sys.stderr.buffer)
    if sys.platform == "linux":
        share_standard_streams()
    case_main.import_ahead(libraries)
    case_main.take_over_drawing()
    _limit_resources(program["file_size"], program["address_space"])
    reply = os.open(io + "reply", case_main.APPEND)
    notes = os.open(io + "notes", case_main.APPEND)
    stderr = os.open(io + "stderr", case_main.APPEND)
    os.write(2, f"\n{READY} {os.getpid()} {time.process_time()}\n".encode())
    os.dup2(stderr, 2)
    os.close(stderr)
    case_main.serve(program, reply, notes, os.dup(1), lambda: request)


def _end_lines_as_linux_does(file: Any) -> None:
    """Done below the text stream, since many programs put one of their own in its place, to choose UTF-8."""
    plain_write = file.write

    def write(data: bytes, /) -> int:
        plain_write(bytes(data).replace(b"\r\n", b"\n"))
        return len(data)

    file.write = write


def _limit_resources(file_size: int, address_space: int) -> None:
    try:
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))
        resource.setrlimit(resource.RLIMIT_AS, (address_space, address_space))
    except (ImportError, OSError, ValueError):  # Windows has no such limits, and macOS refuses some
        pass
