"""Running one submission's cases, one at a time, in a worker's private folder."""

from __future__ import annotations

import marshal
import os

from ..case.actions import prepare
from ..scratch import read
from .case_folder import CaseFolder, count_entries
from .evidence import read_sightings, seconds_to_watch, unwatched, watching
from .looks import FIRST_LOOK, FIRST_LOOK_AFTER_A_PROOF, Looks
from .machine_faults import kills_for_memory
from .monitor import ENDLESS, MB, Monitor, next_poll
from .reply import read_outcomes, read_refusals, read_stderr
from .stack_samples import sample_and_end

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..case.session import Bytecode
    from ..launch.fork import ForkLauncher
    from ..launch.spawn import SpawnLauncher
    from ..scratch import Scratch
    from .machine_faults import MachineCheck
    from .monitor import Stop

# Memory is judged by what is resident. Address space is only a backstop, with room for large thread stacks.
SPARE_ADDRESS_SPACE = 2560 * MB
MAX_COMPILED_FILES = 20
COMPILING_SECONDS = 5
KILLED = -9
SIGNALS = {4: "an illegal instruction", 6: "an abort", 8: "an arithmetic fault", 11: "a segmentation fault"}


class _Ending:
    def __init__(self, stop: Stop | None, status: int, seconds: float, where: dict[str, Any]) -> None:
        self.status, self.how_it_died = status, _how_it_died(status)
        self.stop = stop  # the limit that the case was over, if any
        self.seconds = seconds
        self.where = where  # channels for the code that ran out of time: samples of its stack, or a proof


class CaseExecutor:
    """A fault of the machine raises `OSError`, and so never becomes an observation."""

    def __init__(
        self,
        scratch: Scratch,
        launcher: ForkLauncher | SpawnLauncher,
        machine: MachineCheck,
        at_start: set[str],
    ) -> None:
        self.scratch, self._launcher = scratch, launcher
        self.on_poll: Callable[[], None] = lambda: None  # called about every 20 ms while a case runs
        self.machine = machine
        self._at_start = at_start
        self._staged: dict[str, Any] | None = None
        self._folder: CaseFolder
        self._follows_processes: bool | None = None
        self._first_look = FIRST_LOOK

    def observe(self, program: dict[str, Any], inputs: dict[str, Any]) -> dict[str, Any]:
        """The observation of one case, as plain data."""
        limit = inputs.get("seconds") or program["limits"]["seconds"]
        observation = self._observe_plainly(program, unwatched(inputs), limit)
        if watching(inputs) and not inputs["traced"]:
            seconds = seconds_to_watch(observation, limit)
            observation["sightings"] = self._attempt(program, inputs, seconds)["sightings"]
        return observation

    def _observe_plainly(
        self, program: dict[str, Any], inputs: dict[str, Any], seconds: float
    ) -> dict[str, Any]:
        observation = self._attempt(program, inputs, seconds)
        if not observation["doubtful"]:
            return observation
        # SIGKILL that we did not send is usually a machine short of memory, but a program can arrange one.
        kills_before = kills_for_memory()
        observation = self._attempt(program, inputs, seconds)
        if observation["doubtful"] and kills_for_memory() > kills_before:
            raise OSError("the machine ran out of memory. Free some, or lower --jobs")
        return observation

    def _attempt(self, program: dict[str, Any], inputs: dict[str, Any], seconds: float) -> dict[str, Any]:
        scratch, limits = self.scratch, program["limits"] | {"seconds": seconds}
        self.stage(program)
        files = {name: text.encode("latin-1") for name, text in (program["shared"] | inputs["files"]).items()}
        steps = prepare(inputs["steps"], program)
        request = {"setup": prepare(inputs["setup"], program), "steps": steps, "traced": inputs["traced"]}
        request |= {"forks": inputs.get("forks"), "seconds": seconds}
        ending = self._launch(request, files, inputs["stdin"].encode("latin-1"), limits)
        stop = ending.stop
        if not stop:
            self.machine.require_room_left()
        status = ending.status
        outcomes, finished = read_outcomes(
            scratch, len(steps), limits["output_kb"] * 1024, None if stop else status
        )
        end, detail = stop or (("finished", "") if finished else ("died", ending.how_it_died))
        stderr = read_stderr(scratch)
        in_order = [outcomes["setup"], *outcomes["outcomes"]]
        in_order[-1].update(ending.where)
        said = _all_it_said(in_order, stderr)
        observation = {
            "end": end,
            "detail": detail,
            "status": status,
            "seconds": round(ending.seconds, 3),
            "stderr": stderr,
            "endless": stop == ENDLESS,
            **outcomes,
            "refusals": read_refusals(scratch, said),
            # Perhaps killed for the machine's lack of memory, so it is tried again and never stored.
            "doubtful": end == "died" and status == KILLED,
        }
        if action := watching(inputs):
            observation["sightings"] = read_sightings(scratch, len(action["questions"]), end == "finished")
        scratch.clear()
        self.machine.rule_out_shortage(limits, end == "died", said, observation["refusals"])
        return observation

    def can_follow_processes(self) -> bool:
        """Some containers forbid what that takes."""
        if self._follows_processes is None:
            from ..launch.process_tree import can_trace

            self._follows_processes = can_trace()
        return self._follows_processes

    def stage(self, program: dict[str, Any]) -> None:
        """Get ready for a submission, and compile it once for all of its cases."""
        if program is not self._staged and program != self._staged:
            self._staged, self._first_look = None, FIRST_LOOK
            self._folder = CaseFolder(program)
            self.scratch.clear()
            self.machine.require(program["limits"])
            self._launcher.stage(self._common_to_cases(program), program["warm"])
            self._launcher.load(self._compile_sources(program))
        self._staged = program

    def _common_to_cases(self, program: dict[str, Any]) -> dict[str, Any]:
        scratch, limits = self.scratch, program["limits"]
        return {
            "address_space": limits["memory_mb"] * MB + SPARE_ADDRESS_SPACE,
            "file_size": limits["disk_mb"] * MB + 1,
            "processes": limits["processes"],
            "code": scratch.work,
            "start": scratch.path_of(program["start"]),
            "entry": scratch.path_of(program["entry"]),
            "module": program["module"],
            "form": program["form"],
            "io": scratch.io,
            "own_modules": {program["module"], *program["own_modules"]},
            "at_start": self._at_start,
        }

    def _compile_sources(self, program: dict[str, Any]) -> Bytecode:
        scratch = self.scratch
        names = dict.fromkeys(name for name in (program["entry"], *program["files"]) if name.endswith(".py"))
        paths = [scratch.path_of(name) for name in names][:MAX_COMPILED_FILES]
        action = {"kind": "compile", "paths": paths, "into": scratch.path_of(".bytecode")}
        request = {"setup": [action], "steps": [], "traced": False}
        stop = self._launch(request, {}, b"", program["limits"] | {"seconds": COMPILING_SECONDS}).stop
        try:
            with open(scratch.path_of(".bytecode"), "rb") as file:
                return {} if stop else dict(marshal.loads(file.read()))
        except (FileNotFoundError, EOFError):  # the compiler crashed, and will again where it is reported
            return {}

    def _launch(
        self, request: dict[str, Any], files: dict[str, bytes], stdin: bytes, limits: dict[str, Any]
    ) -> _Ending:
        to_write = [name for step in request["steps"] for name in step.get("collect", ())]
        own, given = self._folder.lay_out(files, to_write)
        return self.run_process(request, own, given, stdin, limits)

    def run_process(
        self,
        request: dict[str, Any],
        own: dict[str, bytes],
        given: dict[str, bytes],
        stdin: bytes,
        limits: dict[str, Any],
        make_monitor: Callable[..., Monitor] = Monitor,
        may_look: bool = True,
    ) -> _Ending:
        """In a new folder of the student's `own` files and the `given` ones. What it leaves stays there."""
        scratch, launcher = self.scratch, self._launcher
        scratch.clear()
        self.machine.require(limits)
        message = marshal.dumps(request)
        streams = {"request": message, "stdin": stdin, "stdout": b"", "stderr": b"", "reply": b""}
        scratch.fill(own, given, streams | {"notes": b"", "refusals": b""})
        launcher.start()
        looks = Looks(launcher.pid, scratch, self._first_look if may_look else float("inf"))
        monitor = make_monitor(launcher.pid, scratch, limits, launcher.start_up_seconds, launcher.tree, looks)
        monitor.exempt(count_entries(own), len(message) + sum(map(len, own.values())))
        ending = self._await_end(monitor)
        if not os.path.isdir(scratch.work):  # unconfined code can delete it
            os.mkdir(scratch.work)
        if looks.asked and not ending.stop and _overflowed(scratch):  # starting a look takes one more call
            return self.run_process(request, own, given, stdin, limits, make_monitor, may_look=False)
        return ending

    def _await_end(self, monitor: Monitor) -> _Ending:
        launcher, stop = self._launcher, None
        try:
            while not launcher.wait(next_poll()):
                stop = stop or monitor.poll(launcher.peak_bytes)
                if stop == ENDLESS:
                    return self._end_endless_loop(monitor)
                if stop and stop[0] == "timeout":
                    return self._end_timeout(monitor, stop)
                if stop or monitor.exiting:
                    launcher.kill()
                self.on_poll()
        except BaseException:
            launcher.kill()
            launcher.wait(5)
            raise
        stop = monitor.last_poll(launcher.cpu_seconds, launcher.peak_bytes) or stop
        return _Ending(stop, launcher.status, monitor.seconds, {})

    def _end_endless_loop(self, monitor: Monitor) -> _Ending:
        stop = monitor.last_poll(0, monitor.peak_bytes())
        self._first_look = FIRST_LOOK_AFTER_A_PROOF
        self._launcher.kill()
        while not self._launcher.wait(1):
            self._launcher.kill()
        return _Ending(
            stop or ENDLESS, self._launcher.status, monitor.seconds, {"endless": monitor.looks.proof}
        )

    def _end_timeout(self, monitor: Monitor, timeout: Stop) -> _Ending:
        """The verdict and the time are settled first, so that sampling the stack can change neither."""
        stop, seconds = monitor.last_poll(0, monitor.peak_bytes()) or timeout, monitor.seconds

        def overtime() -> float | None:
            within_other_limits = monitor.poll(self._launcher.peak_bytes) == timeout
            return monitor.seconds - seconds if within_other_limits else None

        samples = sample_and_end(self._launcher, self.scratch, overtime)
        return _Ending(stop, self._launcher.status, seconds, {"samples": samples} if samples else {})


def _overflowed(scratch: Scratch) -> bool:
    path = scratch.io + "reply"
    return b"RecursionError" in read(path, 0, os.stat(path).st_size)


def _all_it_said(outcomes: list[dict[str, Any]], stderr: str) -> str:
    texts = [stderr]
    for outcome in outcomes:
        texts += (outcome.get("printed", ""), outcome.get("returned", ""))
        if "raised" in outcome:
            texts += (*outcome["raised"]["names"], outcome["raised"]["message"])
    return "\n".join(texts)


def _how_it_died(status: int) -> str:
    if status < 0:
        return f"Python itself was stopped by {SIGNALS.get(-status, f'signal {-status}')}."
    return f"The process ended, with exit status {status}, and left no valid result."
