"""What a failed test compared, and which of the student's lines gave it that. No mark depends on these."""

from __future__ import annotations

import builtins
import os
import sys

from ...literal import spelling
from ..tracebacks import calling_places, on_failing_line, own_frames
from ..tracing.tracer import Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from types import FrameType, TracebackType
    from typing import Any

MAX_TEXT = 20_000
MAX_LINES = 20
MAX_HANDOVERS = 200
MAX_CALLS = 200_000
GENERATOR = 0x20  # a flag of a code object


def spelt(value: object) -> str:
    """As a literal if it is plain data, and else as its runner would show it."""
    text: str = spelling.literal(value)
    try:
        return (repr(value) if " object>" in text else text)[:MAX_TEXT]
    except Exception:
        return text[:MAX_TEXT]


def describe_assertion(error: BaseException, folder: str, own: Collection[str]) -> dict[str, Any]:
    """Where in the staff's files the test stopped. `own` has the paths of the student's, inside `folder`."""
    traces: list[TracebackType] = []
    trace = error.__traceback__
    while trace is not None:
        traces.append(trace)
        trace = trace.tb_next
    staffs = [(each, file) for each in traces if (file := _file(each.tb_frame, folder)) and file not in own]
    if not staffs:
        return {}
    described: dict[str, Any] = {"lines": [[file, each.tb_lineno or 1] for each, file in staffs[:MAX_LINES]]}
    last = staffs[-1][0]
    # Python 3.10 reports a subtest only when the test has ended, and its variables have moved on.
    if sys.version_info >= (3, 11) or traces[0].tb_frame.f_code.co_name != "testPartExecutor":
        described["variables"] = on_failing_line(last, last.tb_frame.f_code.co_filename)
    called = last.tb_next and last.tb_next.tb_frame
    if called and called.f_globals.get("__name__") == "unittest.case":
        described |= _of_unittest(called)
    return described


def _of_unittest(method: FrameType) -> dict[str, Any]:
    """The arguments of a method such as `assertEqual`."""
    code, variables = method.f_code, method.f_locals
    names = [name for name in code.co_varnames[1 : code.co_argcount] if name != "msg"]
    described: dict[str, Any] = {}
    if code.co_name.startswith("assert") and len(names) >= 2:
        described["operands"] = [spelt(variables.get(name)) for name in names[:2]]
    message = variables.get("msg")
    # Some methods put their own words into `msg`, before the author's.
    if isinstance(message, str):
        described["message"] = message.removeprefix(f"{variables.get('standardMsg')} : ")[:MAX_TEXT]
        if described["message"] == variables.get("standardMsg"):
            del described["message"]
    return described


def _file(frame: FrameType, folder: str) -> str:
    path = frame.f_code.co_filename
    return path[len(folder) :].replace(os.sep, "/") if path.startswith(folder) else ""


class HandoverTracer:
    """In a traced run, notes what the student's code prints, and what it returns to the test."""

    def __init__(self, folder: str, own: Collection[str]) -> None:
        self._folder, self._own = folder, {folder + path.replace("/", os.sep) for path in own}
        self._print = builtins.print
        self._calls = 0
        self._seen: list[dict[str, Any]] = []
        self._values = Tracer(folder, self._own.__contains__)

    def start(self) -> None:
        self._calls, self._seen = 0, []
        builtins.print = self._on_print
        sys.setprofile(self._on_event)
        self._values.start()

    def stop(self) -> dict[str, Any]:
        """No handovers, if there was too much to follow to the end."""
        sys.setprofile(None)
        trace = self._values.stop()
        if builtins.print == self._on_print:
            builtins.print = self._print
        seen, self._seen = self._seen, []
        return {"handovers": seen[-MAX_HANDOVERS:] if self._calls < MAX_CALLS else [], "trace": trace}

    def _on_event(self, frame: FrameType, event: str, value: object) -> None:
        if event != "return":
            return
        self._calls += 1
        if self._calls >= MAX_CALLS:
            sys.setprofile(None)
        code, caller = frame.f_code, frame.f_back
        if code.co_filename not in self._own or code.co_name == "<module>" or code.co_flags & GENERATOR:
            return
        if caller and caller.f_code.co_filename not in self._own:
            place = code.co_filename, frame.f_lineno or 1, code.co_name
            self._note("returned", spelling.literal(value), [place])

    def _on_print(self, *values: object, file: Any = None, flush: bool = False, **options: Any) -> None:
        from io import StringIO

        text = StringIO()
        self._print(*values, file=text, **options)
        self._print(text.getvalue(), end="", file=file, flush=flush)
        places = [place for place in calling_places(self._folder) if place[0] in self._own]
        if places and file in (None, sys.stdout):
            self._note("printed", text.getvalue(), places)
            self._values.printed(text.getvalue())

    def _note(self, how: str, text: str, places: list[tuple[str, int, str]]) -> None:
        if len(text) <= MAX_TEXT // 10:
            self._seen.append({"how": how, "text": text, "frames": own_frames(places, self._folder)})
