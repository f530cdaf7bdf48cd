"""Noting, inside a case, where in the student's code things happen. `evidence.py` reads the notes.

Every case notes its reads past the end of its input, which costs nothing until there is one. Only a traced
case notes who prints and who returns, because that makes both many times slower.

Each hook is an attribute on the very stream that Python made, so the student's program sees the same
`print`, `input` and `sys.stdout` as ever.
"""

from __future__ import annotations

import os
import sys
from os import fstat, write

from .frames import calling_places, describe_quietly, own_frames
from .prompts import mark_line_requests, reads_to_the_end
from .records import as_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

    from .frames import Place

MAX_READS = 100
MAX_WRITES = 40_000  # a plain `print` makes two
MAX_STACKS = 1000
ROOM_FOR_ASIDES = 40_000  # characters in a case
COST_OF_AN_ASIDE = 40
NEWLINE = ord("\n")
MAX_EVENTS = 300_000  # calls and returns


class Witness:
    def __init__(self, notes: int, folder: str, stdout: int) -> None:
        self._notes, self._folder, self._stdout = notes, folder, stdout
        self._room_for_asides = ROOM_FOR_ASIDES
        self._stacks: dict[tuple[Place, ...], int] = {}
        self._numbers = iter(range(MAX_STACKS))  # unlike a sum, safe among threads
        self._reads = self._writes = 0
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

    def watch_output(self) -> None:
        stream = sys.stdout
        plain_write = stream.write

        def watched(text: str, /) -> int:
            start = self.printed
            written = plain_write(text)
            end = self.printed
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
        """`sightings.py` reads these."""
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
