"""A case's input as if it were typed: a line at a time, and then Ctrl-D as often as the program asks.

What a terminal would show besides the output, such as those lines, goes to the recorder. This process is
never told whether the program is meant to ask for more, so it behaves the same either way.
"""

from __future__ import annotations

import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .session import Session

# A program that goes on asking after Ctrl-D is left waiting once it reaches either of these.
MAX_EMPTY_READS = 1000
MAX_PRINTED_SINCE = 8192  # bytes
SETTINGS = ("encoding", "errors", "line_buffering", "write_through")


class Terminal:
    def __init__(self, session: Session, prompts: str) -> None:
        self._session, self._recorder, self._prompts = session, session.recorder, prompts
        self._empty_reads = 0
        self._printed_by_then = 0  # at the first empty read
        self._echoing = False
        self._plain_input = builtins.input
        self._encoding, self._errors = sys.stdin.encoding, sys.stdin.errors
        self._stdin = self._open_keyboard()
        self._settings: list[tuple[Any, dict[str, Any]]] = [
            (stream, {name: getattr(stream, name) for name in SETTINGS})
            for stream in (sys.stdout, sys.stderr)
        ]
        self._jammed = False  # a read that never returns holds the stream's lock
        self._recorder.watch_errors()
        if prompts != "keep":
            builtins.input = self._input

    def renew(self) -> None:
        """An earlier step may have closed a stream, as `exit()` does."""
        self._empty_reads, self._echoing = 0, False
        if sys.stdin is self._stdin and (self._jammed or not _is_open(self._stdin)):
            self._stdin, self._jammed = self._open_keyboard(), False
        for descriptor, name in ((1, "stdout"), (2, "stderr")):
            if not _is_open(vars(sys)[name]):
                file = io.FileIO(descriptor, "w", closefd=False)
                vars(sys)[name] = io.TextIOWrapper(file, "utf-8", newline="\n", write_through=True)
        self._recorder.watch_input(self._stdin)

    def reset(self) -> None:
        """A new program finds streams that nothing has read from or reconfigured."""
        if sys.stdin is self._stdin:
            self._stdin = self._open_keyboard()
        for stream, settings in self._settings:
            if _is_open(stream):
                stream.reconfigure(newline="\n", **settings)

    def _open_keyboard(self) -> io.TextIOWrapper:
        keyboard = io.BufferedReader(_Keyboard(self._typed))
        stdin = io.TextIOWrapper(keyboard, self._encoding, self._errors, newline="\n")
        vars(sys).update(stdin=stdin, __stdin__=stdin)
        self._recorder.watch_input(stdin)
        return stdin

    def _input(self, prompt: object = "", /) -> str:
        if self._prompts == "ignore":
            self._recorder.aside(str(prompt))
            return self._plain_input()
        self._echoing = True
        try:
            line = self._plain_input(prompt)
        finally:
            self._echoing = False
        sys.stdout.write(line + "\n")
        return line

    def _typed(self, data: bytes) -> None:
        if data:
            if not self._echoing:
                self._recorder.aside(data.decode(errors="replace").removesuffix("\n") + "\n")
            return
        printed = self._recorder.printed
        if not self._empty_reads:
            self._printed_by_then = printed
        self._empty_reads += 1
        if self._empty_reads > MAX_EMPTY_READS or printed - self._printed_by_then > MAX_PRINTED_SINCE:
            self._jammed = True
            self._session.abandon({"asking": True})  # an exception could be caught like all the others


class _Keyboard(io.RawIOBase):
    """It never reads ahead, so what one script leaves is there for the next."""

    name = "<stdin>"

    def __init__(self, typed: Callable[[bytes], None]) -> None:
        self._typed = typed

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        ahead = os.read(0, len(buffer))
        line = ahead[: ahead.find(b"\n") + 1] or ahead
        os.lseek(0, len(line) - len(ahead), os.SEEK_CUR)
        buffer[: len(line)] = line
        self._typed(line)
        return len(line)

    def readall(self) -> bytes:
        rest = io.FileIO(0, closefd=False).readall()
        self._typed(rest)
        return rest


def _is_open(stream: Any) -> bool:
    try:
        return not getattr(stream, "closed", False)
    except ValueError:  # it has been detached from its file
        return False
