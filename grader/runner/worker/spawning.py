"""Starting cases on any system: a new interpreter for each, with no confinement."""

from __future__ import annotations

import os
import sys

from . import case

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

    from .scratch import Scratch

BOOT = "import sys; sys.path[0] = sys.argv[1]; from worker.spawning import main; main()"


class Spawner:
    """The same interface as `Forker`."""

    def __init__(self, scratch: Scratch, home: str) -> None:
        self._scratch, self._home = scratch, home
        self._process: Popen[bytes]
        self.modules = list(sys.modules)
        self.pid, self.status, self.cpu_seconds, self.peak_bytes = 0, 0, 0.0, 0

    def warm(self, modules: list[str]) -> None:
        """A new interpreter inherits nothing."""

    def start(self) -> None:
        from subprocess import Popen

        io = self._scratch.io
        with (
            open(io + "stdin", "rb") as stdin,
            open(io + "stdout", "ab") as out,
            open(io + "stderr", "ab") as err,
        ):
            self._process = Popen(
                [sys.executable, "-u", "-c", BOOT, self._home, io],
                stdin=stdin,
                stdout=out,
                stderr=err,
                cwd=self._scratch.work,
                start_new_session=True,  # Windows ignores it
            )
        self.pid = self._process.pid

    def wait(self, seconds: float) -> bool:
        from subprocess import TimeoutExpired

        try:
            self.status = self._process.wait(seconds)
        except TimeoutExpired:
            return False
        self.kill()  # whatever it started
        return True

    def kill(self) -> None:
        self._process.kill()
        try:
            os.killpg(self.pid, 9)
        except (AttributeError, OSError):  # a system with no process groups, or nothing left in it
            pass


def main() -> None:
    """The start of a spawned case."""
    io = sys.argv[2]
    del sys.path[0]
    request = case.read_request(io)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(newline="\n")  # type: ignore[union-attr]
    try:
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (request["file_size"],) * 2)
        resource.setrlimit(resource.RLIMIT_AS, (request["address_space"],) * 2)
    except (ImportError, OSError, ValueError):  # Windows has no such limits, and macOS refuses some
        pass
    case.serve(request, os.open(io + "reply", case.APPEND))
