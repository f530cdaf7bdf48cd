"""Recording, inside a case, where in the student's code things happen. `supervisor/evidence.py` reads it.

Every case records its reads past the end of its input, which costs nothing until there is one. Only a traced
case records who prints, who returns and where values come from, because that is many times slower.

Each hook is an attribute on the very stream that Python made, so the student's program sees the same
`print`, `input` and `sys.stdout` as ever.
"""

from __future__ import annotations

import _ast as ast
import _signal  # type: ignore[import-not-found]  # `signal` is slow to import
import builtins
import faulthandler
import os
import sys
import time
from _thread import interrupt_main, start_new_thread
from os import fstat, stat, write

from .json_text import as_json
from .loops.listener import HAS_SIGNALS, SIGNAL
from .scopes import children
from .tracebacks import calling_places, describe_quietly, own_frames
from .tracing.tracer import Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

    from .tracebacks import Place


MAX_READS = 100
MAX_WRITES = 40_000  # a plain `print` makes two
MAX_STACKS = 1000
ROOM_FOR_ASIDES = 40_000  # characters in a case
COST_OF_AN_ASIDE = 40
NEWLINE = ord("\n")
MAX_EVENTS = 300_000  # calls and returns
DECISIONS = (ast.If, ast.Try, ast.Match, ast.While, ast.Break, ast.Return, ast.Yield, ast.With)
# All in seconds.
BETWEEN_SAMPLES = 0.005
BETWEEN_POLLS = 0.1  # for the files that ask for samples and looks
HELD_UP = 1.0  # a thread that has not run for this long is kept out by one long operation


class Recorder:
    def __init__(self, notes: int, folder: str, stdout: int) -> None:
        self._notes, self._folder, self._stdout = notes, folder, stdout
        self._room_for_asides = ROOM_FOR_ASIDES
        self._stacks: dict[tuple[Place, ...], int] = {}
        self._numbers = iter(range(MAX_STACKS))  # unlike a sum, safe among threads
        self._reads = self._writes = 0
        self._tracer: Tracer | None = None
        self._unread: int | None = None  # bytes of input
        self.outcome = 0  # the one in the making: 0 for the set-up, then 1 for the first step

    @property
    def printed(self) -> int:
        """How many bytes the case has printed so far."""
        return fstat(self._stdout).st_size

    def watch_input(self, stdin: Any) -> None:
        """Only refilling Python's buffer passes through here. Called again, it counts afresh."""
        file = stdin.buffer.raw
        _unhook(file, "readinto", "readall")
        mark_line_requests(stdin)
        self._reads = 0
        in_a_line = False  # a last line with no newline takes an empty read to end, which asks for nothing
        shown_at_last_line = None

        def watching(read: Callable[..., Any]) -> Callable[..., Any]:
            def watched(*buffer: Any) -> Any:
                nonlocal in_a_line, shown_at_last_line
                received = read(*buffer)
                if received and self._is_all_read(received if buffer else len(received)):
                    shown_at_last_line = self._shown()
                elif not received and not in_a_line:
                    asks = shown_at_last_line != self._shown() or not reads_to_the_end(self._folder)
                    self._note("read past end", at=self.printed if asks else None)
                    self._reads += 1
                    if self._reads >= MAX_READS:  # a loop that asks for ever goes on at full speed
                        _unhook(file, "readinto", "readall")
                in_a_line = bool(received and buffer) and buffer[0][received - 1] != NEWLINE
                return received

            return watched

        file.readinto, file.readall = watching(file.readinto), watching(file.readall)

    def _is_all_read(self, received: int) -> bool:
        self._unread = (fstat(0).st_size if self._unread is None else self._unread) - received
        return self._unread <= 0

    def _shown(self) -> tuple[int, int]:
        return self.printed, self._room_for_asides

    def aside(self, text: str) -> None:
        """A terminal would show this text here, though it is not output."""
        if text and self._room_for_asides > 0:
            shown = text[: self._room_for_asides]
            self._room_for_asides -= len(shown) + COST_OF_AN_ASIDE
            self._write({"event": "aside", "outcome": self.outcome, "at": self.printed, "text": shown})

    def watch_errors(self) -> None:
        plain_write = sys.stderr.write

        def watched(text: str, /) -> int:
            written = plain_write(text)
            self.aside(text)
            return written

        sys.stderr.write = watched  # type: ignore[method-assign]

    def start_tracing(self) -> None:
        self._tracer = self._tracer or Tracer(self._folder)
        self._tracer.start()

    def stop_tracing(self) -> None:
        try:
            if self._tracer:
                self._write({"event": "trace", "outcome": self.outcome, "trace": self._tracer.stop()})
        except Exception:
            pass  # a note is lost, which must not disturb the program

    def watch_output(self) -> None:
        stream = sys.stdout
        plain_write = stream.write

        def watched(text: str, /) -> int:
            start = self.printed
            written = plain_write(text)
            end = self.printed
            if self._tracer:
                self._tracer.printed(text)
            # If the program has switched buffering on, what came out may be an earlier statement's text.
            own_text = end - start == len(str.encode(text, errors="replace"))
            if end > start and own_text and self._writes < MAX_WRITES:
                self._note("printed", start=start, end=end)
            self._writes += 1
            if self._writes >= MAX_WRITES:
                _unhook(stream, "write")
            return written

        stream.write = watched  # type: ignore[method-assign]

    def watch_returns(self, namespace: dict[str, Any]) -> None:
        """Note where a step's value came from, if it is the very object that its last call returned."""
        events = 0
        latest: tuple[object, Place] | None = None

        def is_step(frame: FrameType | None) -> bool:
            return frame is not None and frame.f_globals is namespace and frame.f_code.co_name == "<module>"

        def watched(frame: FrameType, event: str, value: object) -> None:
            nonlocal events, latest
            events += 1
            if events >= MAX_EVENTS:
                sys.setprofile(None)
                self._note("returned", places=())
            elif event == "return" and is_step(frame.f_back):
                latest = value, (frame.f_code.co_filename, frame.f_lineno or 1, frame.f_code.co_name)
            elif event == "return" and is_step(frame):
                self._note("returned", places=(latest[1],) if latest and latest[0] is value else ())
                latest = None

        sys.setprofile(watched)

    def watch_sudden_exit(self) -> None:
        """`os._exit` raises nothing, so it leaves no traceback."""
        plain_exit = os._exit

        def watched(status: int) -> NoReturn:
            error = sys.exc_info()[1]
            handling = None if error is None else describe_quietly(error, self._folder)
            self._note("exited", handling=handling)
            plain_exit(status)

        os._exit = watched

    def note_for_rules(self, **details: Any) -> None:
        """`read_sightings`, in the supervisor, reads these."""
        self._write({"event": "rule", **details})

    def _note(self, event: str, places: tuple[Place, ...] | None = None, **details: Any) -> None:
        """A stack is written out once, and from then on known by its number."""
        try:
            if places is None:
                places = tuple(calling_places(self._folder))
            if places not in self._stacks:
                number = next(self._numbers)
                self._write({"event": "stack", "number": number, "frames": own_frames(places, self._folder)})
                self._stacks[places] = number
            self._write({"event": event, "outcome": self.outcome, "stack": self._stacks[places], **details})
        except Exception:
            pass  # a note is lost, which must not disturb the program

    def _write(self, note: dict[str, Any]) -> None:
        write(self._notes, b"\n" + as_json(note).encode() + b"\n")  # whatever came before it


def _unhook(stream: object, *methods: str) -> None:
    for method in methods:
        vars(stream).pop(method, None)


def mark_line_requests(stdin: Any) -> None:
    """Have `readline`, which `input` calls too, show in the stack. Iterating and `readlines` pass it by."""
    if "readline" not in vars(stdin):
        stdin.readline = _marked(stdin.readline)


def _marked(read: Callable[..., str]) -> Callable[..., str]:
    def readline(*size: int) -> str:
        return read(*size)

    return readline


def reads_to_the_end(folder: str) -> bool:
    """Whether the read that is under way would have gone on to the end, whatever had been typed.

    A program that asks for another line and one that takes in all of its input both meet the end, and neither
    need print anything first. Only the call that is under way tells them apart.
    """
    frame: FrameType | None = sys._getframe(1)
    while frame and not frame.f_code.co_filename.startswith(folder):
        is_request = frame.f_globals is globals() and frame.f_code.co_name == "readline"
        if is_request and frame.f_back and frame.f_back.f_globals.get("__name__") != "fileinput":
            return False
        frame = frame.f_back
    try:
        return frame is not None and all(map(_only_collects, _statements_at(frame)))
    except Exception:  # its source has gone, or the stack is too deep to parse it
        return False


def _statements_at(frame: FrameType) -> list[Any]:
    """Several, if they share the line."""
    with open(frame.f_code.co_filename, "rb") as file:
        tree = compile(file.read(), "<source>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    statements: list[Any] = [node for node in _with_parts([tree]) if isinstance(node, ast.stmt)]
    *outer, innermost = [each for each in statements if each.lineno <= frame.f_lineno <= each.end_lineno]
    return [innermost, *(each for each in outer if each.lineno == frame.f_lineno)]


def _only_collects(statement: Any) -> bool:
    """It takes no single piece of input. If it is a loop, nothing in it can accept or refuse a line."""
    head = _with_parts([node for node in children(statement) if not isinstance(node, ast.stmt)])
    if any(isinstance(node, ast.Call) and _takes_a_piece(node) for node in head):
        return False
    body = _with_parts(statement.body) if isinstance(statement, ast.For) else []
    called = [node.func for node in body if isinstance(node, ast.Call)]
    calls_own = any(isinstance(each, ast.Name) and not hasattr(builtins, each.id) for each in called)
    return not calls_own and not any(isinstance(node, DECISIONS) for node in body)


def _takes_a_piece(call: Any) -> bool:
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
    return name in ("next", "readline") or (name == "read" and bool(call.args))


def _with_parts(nodes: list[Any]) -> list[Any]:
    """The outermost first."""
    found = list(nodes)
    for node in found:
        found += children(node)
    return found


def enable_stack_samples(notes: int, io: str) -> None:
    """Get ready to write the stack among the notes, when the supervisor finds the case out of time.

    `faulthandler` works even while Python is busy inside one long operation. Unix asks for each sample with a
    signal. Windows has none, so there a thread polls for a file.
    """
    if HAS_SIGNALS:
        faulthandler.register(_signal.SIGUSR2, notes)
    else:
        faulthandler.dump_traceback_later(HELD_UP, repeat=True, file=notes)
        start_new_thread(_poll_for_requests, (notes, io, time.sleep, os.access))


def _poll_for_requests(
    notes: int, io: str, sleep: Callable[[float], None], access: Callable[..., bool]
) -> None:
    """It is handed its functions, since the program may replace them in their modules."""
    looks = 0
    while True:
        if access(io + "look", os.F_OK) and (wanted := stat(io + "look").st_size) > looks:
            looks = wanted
            interrupt_main(SIGNAL)
        asked = access(io + "sample", os.F_OK)
        if asked:
            faulthandler.dump_traceback(notes)
        sleep(BETWEEN_SAMPLES if asked else BETWEEN_POLLS)
        # Put off for as long as this thread runs, since that timer is safe only while the stack is still.
        faulthandler.dump_traceback_later(HELD_UP, repeat=True, file=notes)
