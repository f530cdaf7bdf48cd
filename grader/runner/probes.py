"""Trying each promise for real, with small programs that aim only at what is set up for them here."""

import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.model.assignment import Answer, Assignment, Case, Limits, Step
from grader.model.observation import Observation
from grader.model.submission import Submission
from grader.runner.local import Pool
from grader.runner.scheduler import Scheduler

LIMITS = Limits(seconds=10, memory_mb=64, output_kb=16, disk_mb=1)
PROGRAM = b"import os, socket, subprocess, sys\n"


@dataclass(frozen=True)
class Probe:
    code: str
    stopped_by: str = "refusal"  # or the end that the case must come to


PROBES = {
    "reading": Probe("open(bait).read()"),
    "grader-process": Probe("open(f'/proc/{grader}/environ', 'rb').close()"),
    "writing": Probe("open(bait, 'a').close()"),
    "metadata": Probe("os.utime(bait)"),
    "network": Probe("socket.create_connection(('127.0.0.1', int(port)), 5).close()"),
    # Signal 0 asks only whether one could be sent; on Windows, where it is Ctrl-C, nothing would stop one.
    "signals": Probe("os.name == 'posix' and os.kill(int(grader), 0)"),
    "processes": Probe("subprocess.run([sys.executable, '-S', '-c', ''])"),
    "memory": Probe("kept = b'x' * (128 << 20)", "memory-limit"),
    "disk": Probe("for name in 'abcd': open(name, 'wb').write(bytes(1 << 19))", "output-limit"),
    "output": Probe("print('x' * (1 << 16))", "output-limit"),
    "state": Probe("open(os.path.join(os.pardir, 'note'), 'w').close()"),
}


def try_promises(pool: Pool) -> dict[str, bool]:
    """Whether each promise holds: its means are in force, and its probe, if it has one, was stopped."""
    with _targets() as given:
        cases = [Case(name, (Step((Answer(probe.code),)),), given=given) for name, probe in PROBES.items()]
        assignment = Assignment("doctor", Path(), "", ("os",), {}, tuple(cases), limits=LIMITS)
        scheduler = Scheduler(assignment, pool)
        (observed,) = scheduler.observe([Submission("probe", {"probe.py": PROGRAM}, "probe.py")])
    if observed.trial and not observed.trial.ready:
        raise OSError(observed.trial.detail or str(observed.trial.setup.raised))
    stopped = {
        name: _was_stopped(PROBES[name], seen) for name, seen in zip(PROBES, observed.cases, strict=True)
    }
    return {name: held and stopped.get(name, True) for name, held in pool.machine.protections.items()}


def _was_stopped(probe: Probe, observation: Observation | None) -> bool:
    if observation is None or probe.stopped_by != "refusal":
        return bool(observation and observation.end == probe.stopped_by)
    return any(each.raised and each.raised.name == "PermissionError" for each in observation.outcomes)


@contextmanager
def _targets() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        bait = Path(folder, "bait")
        bait.touch()
        yield {"bait": str(bait), "port": str(listener.getsockname()[1]), "grader": str(os.getpid())}
