"""Running one submission's cases, one at a time, in a worker's private folder."""

from __future__ import annotations

import marshal
import os
import sys
import time
from importlib._bootstrap_external import MAGIC_NUMBER, cache_from_source

from .actions import prepare
from .reply import read_outcomes, read_stderr
from .scratch import empty, walk
from .watch import MB, Watch, next_look

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .forking import Forker
    from .scratch import Scratch
    from .spawning import Spawner
    from .watch import Stop

# Memory is judged by what is resident. Address space is only a backstop, with room for large thread stacks.
SPARE_ADDRESS_SPACE = 2560 * MB
MAX_COMPILED_FILES = 20
UNCHECKED_BYTECODE = MAGIC_NUMBER + b"\1" + bytes(11)
SIGNALS = {4: "an illegal instruction", 6: "an abort", 8: "an arithmetic fault", 11: "a segmentation fault"}


class Bench:
    def __init__(
        self, scratch: Scratch, launcher: Forker | Spawner, at_start: set[str], abandoned: Callable[[], bool]
    ) -> None:
        self._scratch, self._launcher, self._abandoned = scratch, launcher, abandoned
        self._forgettable = [name for name in launcher.modules if name not in at_start]
        self._staged: dict[str, Any] | None = None
        self._request: dict[str, Any] = {}

    def observe(self, program: dict[str, Any], inputs: dict[str, Any]) -> dict[str, Any]:
        """The observation of one case, as plain data."""
        observation = self._attempt(program, inputs)
        # SIGKILL that we did not send is usually a machine short of memory, but a program can arrange one.
        return self._attempt(program, inputs) if observation["doubtful"] else observation

    def _attempt(self, program: dict[str, Any], inputs: dict[str, Any]) -> dict[str, Any]:
        scratch, limits = self._scratch, program["limits"]
        self.stage(program)
        files = {name: text.encode() for name, text in (program["shared"] | inputs["files"]).items()}
        steps = prepare(inputs["steps"], program)
        request = self._request | {"setup": prepare(inputs["setup"], program), "steps": steps}
        mirrored = self._mirror(files) if program["mirror"] else []
        stop, seconds = self._launch(request, files, inputs["stdin"].encode(), limits)
        for path in mirrored:
            os.unlink(path)
        if not stop and scratch.is_full():
            raise OSError(f"no space is left in {os.path.dirname(scratch.root)}")
        status = self._launcher.status
        outcomes, finished = read_outcomes(
            scratch, len(steps), limits["output_kb"] * 1024, None if stop else status
        )
        end, detail = stop or (("finished", "") if finished else ("died", _how_it_died(status)))
        return {
            "end": end,
            "detail": detail,
            "seconds": round(seconds, 3),
            "stderr": read_stderr(scratch),
            **outcomes,
            "doubtful": end == "died" and status == -9,
        }

    def stage(self, program: dict[str, Any]) -> None:
        """Make the private copy of a submission, and compile it once for all of its cases."""
        if program is not self._staged and program != self._staged:
            self._copy(program)
        self._staged = program

    def _copy(self, program: dict[str, Any]) -> None:
        scratch, limits = self._scratch, program["limits"]
        self._staged = None
        os.makedirs(scratch.code, exist_ok=True)
        empty(scratch.code)
        for name, content in program["files"].items():
            scratch.write(scratch.code, name, content.encode("latin-1"))
        self._launcher.warm(program["warm"])
        theirs = {program["module"], *program["own_modules"]}
        self._request = {
            "address_space": limits["memory_mb"] * MB + SPARE_ADDRESS_SPACE,
            "file_size": limits["disk_mb"] * MB + 1,
            "code": scratch.code,
            "entry": os.path.normpath(scratch.code + program["entry"]),
            "module": program["module"],
            # Modules that we imported must not hide the student's own of the same name.
            "forget": [name for name in self._forgettable if name.partition(".")[0] in theirs],
        }
        self._compile_sources(program)
        # Reading a file leaves its access time alone if that lies ahead, so no case can leave a trace there.
        now = time.time()
        for entry in walk(scratch.code):
            os.utime(entry.path, (now + 10**8, now))

    def _compile_sources(self, program: dict[str, Any]) -> None:
        scratch = self._scratch
        names = dict.fromkeys(name for name in (program["entry"], *program["files"]) if name.endswith(".py"))
        paths = [os.path.normpath(scratch.code + name) for name in names][:MAX_COMPILED_FILES]
        request = self._request | {"setup": [{"kind": "compile", "paths": paths}], "steps": []}
        stop, _ = self._launch(request, {}, b"", program["limits"] | {"seconds": 5})
        if stop or self._launcher.status:
            return
        for number in os.listdir(scratch.work):
            with open(scratch.work + number, "rb") as compiled:
                name = os.path.relpath(cache_from_source(paths[int(number)]), scratch.code)
                scratch.write(scratch.code, name.replace(os.sep, "/"), UNCHECKED_BYTECODE + compiled.read())

    def _mirror(self, files: dict[str, bytes]) -> list[str]:
        """Under `python -c` a case's files lie beside the module, and some programs look for them there."""
        code, mirrored = self._scratch.code, []
        # Deleting them would not undo a new folder or a replaced file, so the next case gets a new copy.
        if any("/" in name or os.path.exists(code + name) for name in files):
            self._staged = None
        for name, content in files.items():
            try:
                self._scratch.write(code, name, content)
            except (FileExistsError, IsADirectoryError, NotADirectoryError, PermissionError):
                continue  # the student has a folder where this has a file, or the reverse
            mirrored.append(code + name)
        return mirrored

    def _launch(
        self, request: dict[str, Any], files: dict[str, bytes], stdin: bytes, limits: dict[str, Any]
    ) -> tuple[Stop | None, float]:
        scratch, launcher = self._scratch, self._launcher
        empty(scratch.work)
        empty(scratch.io)
        for name, content in files.items():
            scratch.write(scratch.work, name, content)
        scratch.hand_over_work()
        streams = {
            "request": marshal.dumps(request),
            "stdin": stdin,
            "stdout": b"",
            "stderr": b"",
            "reply": b"",
        }
        for name, content in streams.items():
            scratch.write(scratch.io, name, content)
        launcher.start()
        watch, stop = Watch(launcher.pid, scratch, limits, launcher.start_up_seconds), None
        try:
            while not launcher.wait(next_look()):
                stop = stop or watch.look(launcher.peak_bytes)
                if stop or watch.exiting:
                    launcher.kill()
                if self._abandoned():
                    sys.exit()
        except BaseException:
            launcher.kill()
            launcher.wait(5)
            raise
        if not os.path.isdir(scratch.work):  # unconfined code can delete it
            os.mkdir(scratch.work)
        return watch.last_look(launcher.cpu_seconds, launcher.peak_bytes) or stop, watch.seconds


def _how_it_died(status: int) -> str:
    if status < 0:
        return f"Python itself was stopped by {SIGNALS.get(-status, f'signal {-status}')}."
    return f"The process ended, with exit status {status}, and left no valid result."
