"""Running a suite's tests in one process, and making of that an observation for each.

A test that runs out of time or ends the process is left out of a new process, which starts from the top.
So the later tests find the state that the earlier ones leave, and it costs that test alone.
"""

from __future__ import annotations

import json
import os
import posixpath
import sys
from functools import partial

from ..case.json_text import as_json
from ..case.suites.assertions import MAX_TEXT
from ..case.suites.journal import EVERYTHING
from ..scratch import read
from . import sanitize
from .case_folder import SuiteFolder
from .machine_faults import kills_for_memory
from .monitor import ENDLESS, Monitor
from .reply import FORMAT, read_refusals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from ..scratch import Scratch
    from .executor import CaseExecutor
    from .monitor import Stop

    Reply = dict[str, Any]

COLLECTION = ""
KILLED = -9
NOT_FOUND = {"names": ["LookupError"], "message": "the runner did not come to this test", "frames": []}
# It stands in for the student's module, and ends the process as soon as a test makes any use of it.
TRIPWIRE = b"""\
import os
class Name:
    __call__ = __getattr__ = __eq__ = __bool__ = __iter__ = __getitem__ = lambda *_, **__: os._exit(0)
def __getattr__(name):
    if name == "__all__":
        os._exit(0)
    if name.startswith("__"):
        raise AttributeError(name)
    return Name()
"""

# By a run's key, with tripwires for the student's modules: what it raises, and the tests that it finds.
_own_errors: dict[str, Reply] = {}
_own_tests: dict[str, set[Any]] = {}


class SuiteExecutor:
    """One submission and one run of a suite."""

    def __init__(
        self, executor: CaseExecutor, program: dict[str, Any], key: str, run: dict[str, Any]
    ) -> None:
        self._executor, self._scratch, self._limits = executor, executor.scratch, program["limits"]
        self._key, self._run = key, run
        self._overlay = SuiteFolder(program, run)

    def observe(self, wanted: list[str], left_out: Collection[str]) -> list[Reply]:
        """Replies for the first of the wanted tests: all of them, unless one ran out of time.

        Those that are `left_out` are known to end the process, and are not run for their state.
        """
        if missing := _missing(self._run["needs"]):
            lacking = (
                f"The test suite needs {', '.join(missing)}, which {sys.executable} lacks. Install that."
            )
            return [_reply({}, "grader-error", lacking)]
        if wanted == [COLLECTION]:
            return [self._collect()]
        tests = [test for test in self._run["tests"] if test in wanted or test not in left_out]
        replies: dict[str, Reply] = {}
        while pending := [test for test in wanted if test not in replies]:
            if wanted[0] in replies and any(replies[test]["end"] == "timeout" for test in replies):
                break  # the grader may not want to wait for more
            seen, fatal = self._launch(tests, pending, self._overlay.own)
            for test in pending:
                if name := next((name for name in seen if _covers(name, test)), None):
                    replies[test] = self._unless_broken(name, seen[name], name != test)
                elif fatal is None:
                    replies[test] = self._not_found(test)
            tests = [test for test in tests if fatal is None or not _covers(fatal, test)]
        answered = wanted.index(pending[0]) if pending else len(wanted)
        return [replies[test] for test in wanted[:answered]]

    def _collect(self) -> Reply:
        """Its outcomes are a description of each test that was found, and each error."""
        found: list[Reply] = []
        seen, _ = self._launch(self._run["tests"], [COLLECTION], self._overlay.own, found)
        for name, reply in seen.items():
            raised = reply["outcomes"][0].get("raised")
            error = f"{raised['names'][0]}: {raised['message']}" if raised else reply["detail"]
            found.append({"id": name, "error": error, "skipped": bool(raised and _is_skip(raised))})
        return _reply({}) | {"outcomes": [{"returned": json.dumps(each)} for each in found]}

    def _launch(
        self, tests: list[str], wanted: list[str], own: dict[str, bytes], found: list[Reply] | None = None
    ) -> tuple[dict[str, Reply], str | None]:
        """The reply for each test or file that ended, and the name of any that the process ended in."""
        action = self._action(tests, wanted) | {"own": list(own)}
        laps = _Laps(self._scratch, 2 * (len(tests) + len(action["test_files"]) + 1), self._run["seconds"])
        request = {"setup": [action], "steps": [], "traced": False}
        kills_before = kills_for_memory()
        monitor = partial(_LapMonitor, laps)
        ending = self._executor.run_process(request, own, self._overlay.staffs, b"", self._limits, monitor)
        seen, current, last = self._read_journal(laps, found)
        fatal = None
        if "returned" not in last and not all(any(_covers(name, test) for name in seen) for test in wanted):
            is_known = current and current not in seen and any(_covers(current, test) for test in tests)
            unseen = (test for test in wanted if not any(_covers(name, test) for name in seen))
            fatal = current if is_known else next(unseen)
            if last:
                seen[fatal] = _reply(last | {"tested": {"passed": False}})
            else:
                end, detail = ending.stop or ("died", ending.how_it_died)
                doubtful = end == "died" and ending.status == KILLED
                if doubtful and kills_for_memory() > kills_before:
                    raise OSError("the machine ran out of memory. Free some, or lower --jobs")
                seen[fatal] = _reply(ending.where, end, detail, ending.seconds)
                seen[fatal] |= {"doubtful": doubtful, "endless": ending.stop == ENDLESS}
        self._finish(seen, died=fatal is not None and seen[fatal]["end"] == "died")
        return seen, fatal

    def _action(self, tests: list[str], wanted: list[str]) -> dict[str, Any]:
        run = self._run
        return {name: value for name, value in run.items() if name != "files"} | {
            "kind": "suite",
            "tests": tests,
            "wanted": wanted,
            "collecting": wanted == [COLLECTION],
            "test_files": list(dict.fromkeys(test.partition("::")[0] for test in tests)),
            "module": run["file"].removesuffix(".py"),
            "processes": self._limits["processes"],
            "top": self._scratch.work,
            "entry": self._overlay.entry,
            "config": self._overlay.config,
            "path": list(filter(None, sys.path)),
        }

    def _read_journal(self, laps: _Laps, found: list[Reply] | None) -> tuple[dict[str, Reply], str, Reply]:
        """The replies, the name that was begun last, and the outcome of the action itself if it has one."""
        scratch, path = self._scratch, self._scratch.io + "reply"
        seen: dict[str, Reply] = {}
        current = ""
        size = laps.size if laps.stopped else os.stat(path).st_size
        for number, line in enumerate(read(path, 0, size).split(b"\n")[:-1]):
            try:
                record = sanitize.typed(json.loads(line), dict)
                if "begin" in record:
                    current = sanitize.typed(record["begin"], str)
                elif "found" in record and found is not None:
                    found.append(sanitize.typed(record["found"], dict))
                elif "end" in record:
                    outcome = sanitize.channels(record, scratch)
                    outcome["tested"] = sanitize.tested(record["tested"], scratch)
                    if trace := record["tested"].get("assertion", {}).get("trace"):
                        outcome["trace"] = sanitize.trace(trace, scratch)
                    outcome["printed"] = sanitize.hide_paths(
                        sanitize.text(record["printed"], MAX_TEXT), scratch
                    )
                    reply = _reply(outcome, seconds=laps.seconds_before(number))
                    seen.setdefault(sanitize.typed(record["end"], str), reply)
                else:
                    return seen, current, sanitize.channels(record, scratch)
            except sanitize.MALFORMED:
                break
        return seen, current, {}

    def _finish(self, seen: dict[str, Reply], died: bool) -> None:
        """What needs the files that the process left."""
        errors = []
        for reply in seen.values():
            outcome = reply["outcomes"][0]
            raised = [outcome[name] for name in ("raised", "handling") if name in outcome]
            handovers = outcome.get("tested", {}).get("assertion", {}).get("handovers", ())
            placed = (*raised, *handovers, *filter(None, [outcome.get("endless")]))
            traced = sanitize.frames_in(outcome.get("trace", {}))
            for frames in (*(each["frames"] for each in placed), *outcome.get("samples", ()), traced):
                for frame in frames:
                    frame["file"] = self._overlay.origins.get(frame["file"], frame["file"])
            if raised:
                errors.append(
                    f"{raised[0]['names'][0]}: {raised[0]['message']}\n{outcome.get('printed', '')}"
                )
                reply["refusals"] = read_refusals(self._scratch, errors[-1])
        if all(reply["end"] in ("finished", "died") for reply in seen.values()):
            self._executor.machine.require_room_left()
        self._scratch.clear()
        self._executor.machine.rule_out_shortage(self._limits, died, "\n".join(errors))

    def _unless_broken(self, name: str, reply: Reply, is_loading: bool) -> Reply:
        """An error is the author's if it comes just the same in a process with none of the student's code."""
        raised = reply["outcomes"][0].get("raised")
        if self._run["split"]:  # the student's frames are in the other process
            return reply
        if not raised or raised["frames"] or "AssertionError" in raised["names"] or _is_skip(raised):
            return reply
        if not is_loading and not {"NameError", "ImportError"} & set(raised["names"]):
            return reply
        if self._key not in _own_errors:
            seen, _ = self._launch(self._run["tests"], self._run["tests"], self._tripwires())
            _own_errors[self._key] = {name: each["outcomes"][0].get("raised") for name, each in seen.items()}
        own = _own_errors[self._key].get(name)
        if not own or (own["names"], own["message"]) != (raised["names"], raised["message"]):
            return reply
        where, cause = "loading it" if name == EVERYTHING else name, f": {own['message'][:300].rstrip('.')}"
        if self._run["hidden"]:  # students read this, and either could quote a hidden input
            where, cause = name.partition("[")[0], ""
        return _reply(
            {}, "grader-error", f"The test suite is broken: {where} raised {own['names'][0]}{cause}."
        )

    def _not_found(self, test: str) -> Reply:
        """It is the author's error if the runner does not find the test without the student's code either."""
        if self._key not in _own_tests:
            found: list[Reply] = []
            errors, _ = self._launch(self._run["tests"], [COLLECTION], self._tripwires(), found)
            names = {each.get(key) for each in found for key in ("id", "by_position")}
            _own_tests[self._key] = set(self._run["tests"]) if errors else names
        if test in _own_tests[self._key]:
            return _reply({"raised": NOT_FOUND, "tested": {"passed": False}})
        name = test.partition("[")[0] if self._run["hidden"] else test
        return _reply({}, "grader-error", f"The test suite has no test {name}. Import it again.")

    def _tripwires(self) -> dict[str, bytes]:
        others = (
            posixpath.join(self._run["student_folder"], f"{each}.py") for each in self._run["student_modules"]
        )
        return dict.fromkeys((self._overlay.entry, *others), TRIPWIRE)


def _reply(outcome: Reply, end: str = "finished", detail: str = "", seconds: float = 0) -> Reply:
    return {
        "format": FORMAT,
        "end": end,
        "detail": detail,
        "seconds": round(seconds, 3),
        "stderr": "",
        "setup": {} if end == "grader-error" else {"returned": "None"},
        "outcomes": [outcome],
    }


def _covers(name: str, test: str) -> bool:
    """Whether that is the test, or its class, its file or one of its folders."""
    return name in (test, EVERYTHING) or test.startswith((f"{name}::", f"{name}/"))


def _is_skip(raised: Reply) -> bool:
    return raised["names"][0] in ("Skipped", "SkipTest")


def _missing(packages: list[str]) -> list[str]:
    """Asked here, where no submission has a say."""
    from importlib.util import find_spec

    return [name for name in packages if name not in sys.stdlib_module_names and find_spec(name) is None]


class _Laps:
    """When each line of the journal was first seen. Past `most` of them, the clock no longer starts anew."""

    def __init__(self, scratch: Scratch, most: int, own_limits: dict[str, float]) -> None:
        self._path, self._most = scratch.io + "reply", most
        self._own_limits = {as_json({"begin": test}).encode(): limit for test, limit in own_limits.items()}
        self.start()

    def start(self) -> None:
        self._times: list[float] = []
        self.own_limit: float | None = None  # of the test that is running
        self.size = 0
        self.stopped = False  # a limit was passed, so whatever is written from here on does not count

    @property
    def started(self) -> float:
        return self._times[-1] if self._times else 0.0

    def seconds_before(self, line: int) -> float:
        times = [0.0, *self._times][line : line + 2]
        return times[1] - times[0] if len(times) == 2 else 0.0

    def poll(self, now: float) -> bool:
        """Whether the clock has started anew."""
        size, before = os.stat(self._path).st_size, len(self._times)
        if size > self.size and not self.stopped:
            lines = read(self._path, self.size, size - self.size).split(b"\n")[:-1]
            self._times += [now] * min(len(lines), self._most - len(self._times))
            self.own_limit = self._own_limits.get(lines[-1]) if lines else self.own_limit
            self.size = size
        return len(self._times) > before


class _LapMonitor(Monitor):
    """The time limit is for each test."""

    def __init__(self, laps: _Laps, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._laps = laps
        laps.start()

    @property
    def _elapsed(self) -> float:
        return super()._elapsed - self._laps.started

    @property
    def _most_seconds(self) -> float:
        return self._laps.own_limit or super()._most_seconds

    def poll(self, peak_bytes: int) -> Stop | None:
        if self._laps.poll(super()._elapsed):
            self.looks.start_anew()
        stop = super().poll(peak_bytes)
        self._laps.stopped |= stop is not None
        return stop

    def last_poll(self, cpu_seconds: float, peak_bytes: int) -> Stop | None:
        self._laps.poll(super()._elapsed)
        return super().last_poll(cpu_seconds, peak_bytes)
