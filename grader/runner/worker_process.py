"""The grader's end of one worker process."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from grader.runner.interpreter import Interpreter
from grader.runner.replies import Reply
from grader.runner.sandbox.support import SandboxSupport
from grader.runner.worker import GREETING
from grader.runner.worker_start import adopt_early_worker, launch

FIRST_USER = 61000  # for a separate user: an id for each worker, in a range that Linux systems leave free


class WorkerFault(Exception):
    """The worker or the machine failed, through no fault of the student's."""


class WorkerFactory:
    """Starts workers, each with a private folder and a ruleset that names it."""

    def __init__(
        self, interpreter: Interpreter, support: SandboxSupport, secrets: Iterable[str], jobs: int
    ) -> None:
        self._interpreter, self._support, self._base = interpreter, support, _scratch_base(jobs)
        self._jobs = jobs
        self._make_ruleset: Callable[[str], int] | None = None
        self._readable: set[str] = set()
        if support.landlock:
            from grader.runner.sandbox.landlock_rules import build_ruleset, readable_roots, reading_rules

            self._readable = readable_roots(interpreter)
            self._make_ruleset = partial(build_ruleset, reading_rules(self._readable, [*secrets, self._base]))

    def start(self, number: int) -> "WorkerProcess":
        user = FIRST_USER + number if self._support.separate_user else None
        root = _make_scratch(self._base, user)
        ruleset = self._make_ruleset(root) if self._make_ruleset else None
        settings = {
            "root": root,
            "fork": self._support.name != "none",
            "jobs": self._jobs,
            "ruleset": ruleset,
            "landlock": self._support.landlock,
            "libraries": self._interpreter.library_paths,
            "readable": sorted(self._readable),
            "filters": self._support.filters,
            "user": user,
            "python_path": list(
                map(os.path.abspath, filter(None, os.getenv("PYTHONPATH", "").split(os.pathsep)))
            ),
        }
        python = self._interpreter.executable, self._interpreter.user_base
        try:
            if ruleset is None:
                process = launch(*python, root, settings, [])
            else:
                early = adopt_early_worker(*python, root, settings, ruleset)
                process = early or launch(*python, root, settings, [ruleset])
        finally:
            if ruleset is not None:
                os.close(ruleset)
        return WorkerProcess(process, root)


class WorkerProcess:
    """It ends, and takes its case and its folder with it, as soon as our end of its pipe closes."""

    def __init__(self, process: "subprocess.Popen[bytes]", root: str) -> None:
        self._process, self._root, self._greeted = process, root, False

    def run(self, batch: str, slow: Callable[[list[Reply]], None]) -> list[Reply]:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        with suppress(OSError, ValueError):  # if it has ended, what it last said tells why
            requests.write(batch.encode() + b"\n")
            requests.flush()
        said = b""
        for line in replies:
            if self._greeted and line.startswith(b'{"') and line.endswith(b"}\n"):
                answer = json.loads(line)
                if "fault" in answer:
                    raise WorkerFault(answer["fault"])
                if "observations" in answer:
                    return list(answer["observations"])
                slow(answer["so_far"])
                continue
            self._greeted = self._greeted or line == GREETING
            said = line.strip() if line.strip() and line != GREETING else said
        raise WorkerFault("the worker ended" + (f" after {said.decode(errors='replace')}" if said else ""))

    def stop(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def close(self) -> None:
        self.stop()
        self._process.wait()
        assert self._process.stdout
        self._process.stdout.close()
        shutil.rmtree(self._root, ignore_errors=True)  # in case it was killed


def _make_scratch(base: str, user: int | None) -> str:
    root = os.path.realpath(tempfile.mkdtemp(prefix="grader-", dir=base))
    for folder in ("work", "io"):
        os.mkdir(os.path.join(root, folder))
    if user is not None:
        os.chown(root, 0, user)
        os.chmod(root, 0o710)
    return root


def _scratch_base(jobs: int) -> str:
    """Memory is much quicker than a disk at making small files, where there is plenty and no other wish."""
    if "TMPDIR" not in os.environ and os.access("/dev/shm", os.W_OK):
        roomy = shutil.disk_usage("/dev/shm").free > jobs * (512 << 20)
        if roomy:
            return "/dev/shm"
    return tempfile.gettempdir()
