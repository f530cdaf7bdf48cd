"""Looking at a running program for a moment, to see whether it is in a loop that cannot end.

A look has two halves. The first only notes which lines run, and most slow programs get no further, since
their lines do not repeat. The second takes a snapshot at the start of each pass, until one comes again.
"""

from __future__ import annotations

import _ast as ast
import _signal  # type: ignore[import-not-found]  # `signal` is slow to import
import builtins
import gc
import sys
from _io import FileIO
from _thread import _count as other_threads
from sys import getprofile, gettrace, settrace
from time import thread_time
from types import CodeType

from .. import notebook
from ..tracebacks import calling_places, is_plain, own_frames
from . import Unprovable
from .footprint import COMPREHENSIONS, Footprint, loop_around, statements_on, walk
from .snapshot import UNBOUND, Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType
    from typing import Any

# A program or a test may replace the shared ones.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

BYTES_PER_LINE = 10  # of source can be parsed in the time that it takes to trace a line
MAX_DEPTH = 40  # of the calls that are traced
SPARE_DEPTH = 250  # for those calls, and for the prover's own
MAX_SHOWN, MAX_SPELLING = 3, 60
READ_LOCALS = frozenset({"locals", "vars", "dir", "eval", "exec"})  # tracing would change what these see
JUMP_ABSOLUTE, JUMP_BACKWARD, EXTENDED_ARG = 113, 140, 144  # in 3.10 and 3.11
OPTIMIZED = 1  # among a code object's flags


class Look:
    """Traces at most `lines` lines, and then calls `done` with the proof or None, and the time that it took.

    `own_handler` and `own_threads` are the grader's, and never disturb the program.
    """

    def __init__(
        self,
        folder: str,
        lines: int,
        done: Callable[[dict[str, Any] | None, float], None],
        own_handler: object = None,
        own_threads: int = 0,
    ) -> None:
        self._folder, self._budget, self._done = folder, lines, done
        self._ours = own_handler, own_threads
        self._started = thread_time()
        self._stack: list[FrameType] = []  # the student's calls that are under way, innermost last
        self._floor = 0  # how many of them have lasted from the start
        self._path: list[tuple[int, CodeType, int]] = []  # the depth and place of each line that ran
        self._scopes: dict[int, tuple[dict[str, Any], dict[str, Any]]] = {}  # by the id of the code
        self._loop: _Loop | None = None

    def start(self, frame: FrameType | None) -> None:
        while frame and self._can_trace(frame) and len(self._stack) < MAX_DEPTH // 2:
            self._stack.insert(0, frame)
            frame = frame.f_back
        if not self._stack or gettrace() or not _has_room(SPARE_DEPTH) or not _is_undisturbed(*self._ours):
            self._stack.clear()
            self._done(None, thread_time() - self._started)
            return
        if _jumps_to_itself(self._stack[-1]):
            proof = {"passes": 1, "variables": {}, "frames": self._calls_to(self._stack[-1].f_lineno)}
            self._done(proof, thread_time() - self._started)
            return
        self._floor = len(self._stack)
        for each in self._stack:
            each.f_trace = self._trace
        settrace(self._trace)

    def _can_trace(self, frame: FrameType) -> bool:
        code, scopes = frame.f_code, (frame.f_globals, frame.f_builtins)
        known = self._scopes.setdefault(id(code), scopes)
        return (
            code.co_filename.startswith(self._folder)
            and READ_LOCALS.isdisjoint(code.co_names)
            and all(
                type(scope) is dict and scope is before for scope, before in zip(scopes, known, strict=True)
            )
        )

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        try:
            if event == "line":
                if self._loop is None:
                    self._path.append((len(self._stack), frame.f_code, frame.f_lineno))
                    if len(self._path) >= self._budget:
                        self._loop = self._find_loop()
                elif proof := self._loop.on_line(frame):
                    if not _is_undisturbed(*self._ours):
                        raise Unprovable
                    return self._end(frame, proof | {"frames": self._calls_to(self._loop.line)})
            elif event == "call":
                self._stack.append(frame)
                if len(self._stack) > MAX_DEPTH or not self._can_trace(frame):
                    raise Unprovable
                return self._trace
            elif event == "return":
                frame.f_trace = None
                self._stack.pop()
                if len(self._stack) < self._floor:
                    self._floor = len(self._stack)
                    if self._loop or not self._floor:
                        raise Unprovable
        except Exception:  # nothing that goes wrong here may reach the program
            return self._end(frame, None)
        return None

    def _find_loop(self) -> _Loop:
        path = self._path[len(self._path) // 4 :]  # by then it has left the calls that it began in
        lines = "".join([chr(line) for _, _, line in path])
        if lines.find(lines[: len(lines) // 2], 1) < 0:
            raise Unprovable
        ran: dict[int, tuple[CodeType, set[int]]] = {}
        for _, code, line in path:
            ran.setdefault(id(code), (code, set()))[1].add(line)
        own_lines = {line for depth, _, line in path if depth == self._floor}
        return _Loop(self._stack[self._floor - 1], own_lines, ran, self._scopes, self._budget)

    def _calls_to(self, line: int) -> list[dict[str, Any]]:
        *callers, (path, _, function) = calling_places(self._folder)
        return own_frames([*callers, (path, line, function)], self._folder)

    def _end(self, frame: FrameType, proof: dict[str, Any] | None) -> Any:
        settrace(None)
        frames, self._stack, self._loop = self._stack, [], None
        for each in frames:
            each.f_trace = None
        self._done(proof, thread_time() - self._started)
        if sys.version_info < (3, 13):
            frame.f_trace = _Sweeper(frames)  # type: ignore[assignment]
            return _ignore  # which Python puts in the sweeper's place, once it is done with the copies
        return None


class _Sweeper:
    """Before 3.13, tracing leaves a copy of each call's variables, which would keep a dropped file open."""

    def __init__(self, frames: list[FrameType]) -> None:
        self._frames = frames

    def __del__(self) -> None:
        for frame in self._frames:
            if frame.f_code.co_flags & OPTIMIZED and READ_LOCALS.isdisjoint(frame.f_code.co_names):
                frame.f_locals.clear()


def _ignore(frame: FrameType, event: str, argument: object) -> None:
    pass


class _Loop:
    """One `while` in one call, for as long as it runs only lines that it has been seen to run."""

    def __init__(
        self,
        frame: FrameType,
        own_lines: set[int],
        ran: dict[int, tuple[CodeType, set[int]]],
        scopes: dict[int, tuple[dict[str, Any], dict[str, Any]]],
        budget: int,
    ) -> None:
        self._frame, self._own_lines, self._ran, self._scopes = frame, own_lines, ran, scopes
        self._lines_left, self._objects_left = budget, budget // 2
        self._sources = _read({code.co_filename for code, _ in ran.values()}, budget * BYTES_PER_LINE)
        trees = {path: _parsed(source, path) for path, source in self._sources.items()}
        loop = loop_around(own_lines, trees[frame.f_code.co_filename])
        if loop is None or loop.lineno not in own_lines:
            raise Unprovable
        self._node, self.line = loop, loop.lineno
        self._last_of_test = loop.test.end_lineno or loop.lineno
        self._is_one_line = loop.body[0].lineno == self._last_of_test
        if self._is_one_line and (
            len(own_lines) > 1 or any(isinstance(n, COMPREHENSIONS) for n in walk(loop))
        ):
            raise Unprovable  # its lines do not tell where a pass starts
        self._footprint = Footprint()
        self._names: dict[int, list[str]] = {}
        for key, (code, lines) in ran.items():
            statements = statements_on(lines, trees[code.co_filename])
            self._names[key] = sorted({name for each in statements for name in self._footprint.add(each)})
        self._all_names = sorted({name for names in self._names.values() for name in names})
        self._was_in_test = False
        self._snapshots: dict[tuple[object, ...], tuple[int, Snapshot]] = {}  # each with its pass's number
        self._collected = False

    def on_line(self, frame: FrameType) -> dict[str, Any] | None:
        """Returns the proof, once there is one."""
        line = frame.f_lineno
        self._lines_left -= 1
        if self._lines_left < 0 or line not in self._ran[id(frame.f_code)][1]:
            raise Unprovable
        if frame is not self._frame:
            return None
        if line not in self._own_lines:
            raise Unprovable
        # As the body starts, Python's own stack holds nothing that the loop could touch.
        is_in_test = line <= self._last_of_test
        starts_pass = self._is_one_line or (self._was_in_test and not is_in_test)
        self._was_in_test = is_in_test
        return self._start_pass() if starts_pass else None

    def _start_pass(self) -> dict[str, Any] | None:
        snapshot = Snapshot(self._variables(), self._footprint, self._objects_left)
        self._objects_left -= len(snapshot.tokens) // 2
        state, number = (self._frame.f_lasti, *snapshot.tokens), len(self._snapshots)
        first, _ = self._snapshots.setdefault(state, (number, snapshot))
        if first == number:
            return None
        if not self._collected:  # garbage from before the loop could have a finalizer that ends it
            self._collected, self._objects_left = True, 2 * sum(map(len, self._snapshots))
            self._lines_left = max(self._lines_left, self._objects_left)
            self._snapshots.clear()
            gc.collect()
            return None
        if not self._is_of_its_source():
            raise Unprovable
        passes = number - first
        # With several states in turn, it would be a matter of chance whose values are shown.
        return {"passes": passes, "variables": self._shown() if passes == 1 else {}}

    def _variables(self) -> Iterator[tuple[str, object]]:
        own = self._frame.f_locals
        if not self._frame.f_code.co_flags & OPTIMIZED and type(own) is not dict:
            raise Unprovable
        for name in self._all_names:  # a function that the pass defines can name them too
            if name in own or name in self._frame.f_code.co_varnames:
                yield name, own.get(name, UNBOUND)
        for key, (code, _) in self._ran.items():
            own_globals, own_builtins = self._scopes[key]
            for name in self._names[key]:
                if name in code.co_names:
                    yield name, own_globals.get(name, own_builtins.get(name, UNBOUND))
                elif name in code.co_varnames + code.co_freevars and code is not self._frame.f_code:
                    self._footprint.assigned.add(name)  # so the name says nothing of what it holds

    def _is_of_its_source(self) -> bool:
        """A program can rewrite its file, or compile other code under that file's name."""
        compiled = [
            code
            for path, source in self._sources.items()
            for whole in notebook.code_objects(source, path)
            for code in _within(whole)
        ]
        return all(
            any(code == other and [*code.co_lines()] == [*other.co_lines()] for other in compiled)
            for code, _ in self._ran.values()
        )

    def _shown(self) -> dict[str, str]:
        """The variables of the test or, if it has none, of the body, with their values."""
        variables = {**self._frame.f_globals, **self._frame.f_locals}
        for part in (self._node.test, *self._node.body):
            shown = {}
            for node in walk(part):
                name, value = _variable(node, variables)
                if name and (spelt := _spell(value)):
                    shown[name] = spelt
            if shown:
                return dict([*shown.items()][:MAX_SHOWN])
        return {}


def _variable(node: ast.AST, variables: dict[str, Any]) -> tuple[str, object]:
    """What `x` or `x.y` is called and holds. The name is empty for any other node."""
    if isinstance(node, ast.Name) and node.id in variables:
        return node.id, variables[node.id]
    if isinstance(node, ast.Attribute):
        name, holder = _variable(node.value, variables)
        try:
            return name and f"{name}.{node.attr}", object.__getattribute__(holder, "__dict__")[node.attr]
        except (AttributeError, KeyError):
            pass
    return "", None


def _spell(value: object) -> str:
    if not is_plain(value):
        return ""
    spelt = repr(value)
    return spelt if len(spelt) <= MAX_SPELLING else spelt[: MAX_SPELLING - 3] + "..."


def _is_undisturbed(own_handler: object, own_threads: int) -> bool:
    """Whether nothing is waiting to run in the midst of the program."""
    timers = [getattr(_signal, f"ITIMER_{kind}", None) for kind in ("REAL", "VIRTUAL", "PROF")]
    handlers = [each for each in map(_signal.getsignal, _signal.valid_signals()) if each is not own_handler]
    monitors = [*map(sys.monitoring.get_tool, range(6))] if hasattr(sys, "monitoring") else []
    return not (
        other_threads() > own_threads
        or getprofile()
        or gc.callbacks
        or any(monitors)
        or any(_signal.getitimer(timer)[0] for timer in timers if timer is not None)
        or any(callable(each) and each is not _signal.default_int_handler for each in handlers)
    )


def _jumps_to_itself(frame: FrameType) -> bool:
    """As `while True: pass` does, of which tracing sees nothing before 3.12."""
    at = frame.f_lasti
    jumps = {(3, 10): (JUMP_ABSOLUTE, at // 2), (3, 11): (JUMP_BACKWARD, 1)}
    code = frame.f_code.co_code
    return tuple(code[at : at + 2]) == jumps.get(sys.version_info[:2]) and code[at - 2] != EXTENDED_ARG


def _has_room(depth: int) -> bool:
    try:
        return not depth or _has_room(depth - 1)
    except RecursionError:
        return False


def _read(paths: set[str], most: int) -> dict[str, bytes]:
    sources = {}
    for path in paths:
        with FileIO(path) as file:
            sources[path] = file.read(most + 1)
        most -= len(sources[path])
        if most < 0:
            raise Unprovable
    return sources


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _within(constant)


def _parsed(source: bytes, path: str) -> Any:
    return compile(notebook.parsable(source), path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
