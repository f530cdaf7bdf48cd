"""Stacks and exceptions as plain data, with only the frames of the student's own files.

The variables on a failing line are read only if they are plain data, so that no student's code runs.
"""

from __future__ import annotations

import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import FrameType, TracebackType
    from typing import Any

    Place = tuple[str, int, str]  # a path, a line and a function


MAX_FRAMES = 40
MAX_MESSAGE = 10_000
ABOUT_VALUES = (AttributeError, IndexError, KeyError, TypeError, ValueError, ZeroDivisionError)
MAX_VARIABLES = 6
MAX_SHOWN = 60  # characters of a value
MAX_ITEMS = 100  # of a plain value, counting what they hold
MAX_SOURCE = 150_000  # bytes
MAX_LINE = 300
ABSENT = object()


def own_frames(places: Iterable[Place], folder: str) -> list[dict[str, Any]]:
    """Those in `folder`. A run of the same place is one frame, and a long stack loses its middle."""
    frames: list[dict[str, Any]] = []
    previous = None
    for place in places:
        path, line, function = place
        if not path.startswith(folder):
            continue
        if place == previous:
            frames[-1]["repeats"] += 1
        else:
            file = path[len(folder) :].replace(os.sep, "/")
            frames.append({"file": file, "line": line, "function": function, "repeats": 1})
        previous = place
    del frames[MAX_FRAMES // 2 : -MAX_FRAMES // 2]
    return frames


def calling_places(folder: str) -> list[Place]:
    """The calls in `folder` that are under way, outermost first."""
    places = []
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_filename.startswith(folder):
            places.append((frame.f_code.co_filename, frame.f_lineno or 1, frame.f_code.co_name))
        frame = frame.f_back
    return places[::-1]


def describe(error: BaseException, folder: str) -> dict[str, Any]:
    described = _described(error, _message(error), folder)
    if type(error) in (TypeError, AttributeError) and (rebound := _rebound(error)):
        described["rebound"] = rebound
    if type(error) in ABOUT_VALUES and (variables := on_failing_line(error.__traceback__, folder)):
        described["variables"] = variables
    return described


def describe_quietly(error: BaseException, folder: str) -> dict[str, Any]:
    """With no message if that would run the student's code, which could print or hang and so cost marks."""
    built_in = type(type(error).__str__) is type(BaseException.__str__)
    return _described(error, _message(error) if built_in and is_plain(error.args) else "", folder)


def _described(error: BaseException, message: str, folder: str) -> dict[str, Any]:
    names = [kind.__name__ for kind in type(error).__mro__[:-1]]
    return {"names": names, "message": message, "frames": own_frames(_traceback(error), folder)}


def _rebound(error: BaseException) -> dict[str, str]:
    """The type of each variable of the code that raised which has the name of a built-in or a module."""
    trace = error.__traceback__
    while trace is not None and trace.tb_next is not None:
        trace = trace.tb_next
    if trace is None:
        return {}
    frame, code = trace.tb_frame, trace.tb_frame.f_code
    try:
        variables = {**frame.f_globals, **frame.f_locals}
        return {
            name: type(variables[name]).__name__
            for name in (*code.co_names, *code.co_varnames, *code.co_cellvars, *code.co_freevars)
            if name in variables and _hides(name, variables[name])
        }
    except Exception:
        return {}


def _hides(name: str, value: object) -> bool:
    if name in vars(builtins):
        return value is not vars(builtins)[name]
    return name in sys.stdlib_module_names and type(value) is not type(sys)


def _message(error: BaseException) -> str:
    try:
        return str(error)[:MAX_MESSAGE]
    except BaseException:
        return "<the message could not be printed>"


def _traceback(error: BaseException) -> list[Place]:
    places = []
    trace = error.__traceback__
    while trace is not None:
        code = trace.tb_frame.f_code
        places.append((code.co_filename, trace.tb_lineno or 1, code.co_name))
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and isinstance(error.filename, str) and isinstance(error.lineno, int):
        places.append((error.filename, error.lineno or 1, "<module>"))
    return places


def on_failing_line(trace: TracebackType | None, folder: str) -> dict[str, str]:
    """For the last line in `folder`. A small value is spelt out, and a large one is given by its length."""
    own = None
    while trace is not None:
        if trace.tb_frame.f_code.co_filename.startswith(folder):
            own = trace
        trace = trace.tb_next
    if own is None:
        return {}
    try:
        with open(own.tb_frame.f_code.co_filename, "rb") as file:
            line = file.read(MAX_SOURCE).splitlines()[own.tb_lineno - 1][:MAX_LINE].decode(errors="replace")
        found = dict(_look_up(own.tb_frame, word) for word in _words(line))
        shown = [(name, text) for name, value in found.items() if (text := _shown(value))]
    except Exception:
        return {}
    return dict(shown[:MAX_VARIABLES])


def is_plain(value: object) -> bool:
    """Whether it is small, and made of Python's own types alone."""
    pending: list[Any] = [value]
    for _ in range(MAX_ITEMS):
        if not pending:
            return True
        value = pending.pop()
        if type(value) is tuple or type(value) is list or type(value) is set or type(value) is dict:
            if len(value) > MAX_ITEMS:
                return False
            pending.extend(value.items() if type(value) is dict else value)
        elif type(value) not in (str, bytes, int, float, bool, type(None)):
            return False
    return False


def _words(line: str) -> list[str]:
    """Names with their attributes, as in `self.rows`, but for those between quotes or in a comment."""
    code = "".join(line.replace('"', "'").split("'")[::2]).partition("#")[0]
    target, assigns, value = code.partition("=")
    if assigns and target.strip().isidentifier() and not value.startswith("="):
        code = value  # the target still has its old value, which would only confuse
    return "".join(each if each.isalnum() or each in "_." else " " for each in code).split()


def _look_up(frame: FrameType, word: str) -> tuple[str, object]:
    """As much of the word as names stored data: `self.rows` for `self.rows.pop`."""
    name, *attributes = word.split(".")
    is_local = name in frame.f_locals or name in frame.f_code.co_varnames
    value = (frame.f_locals if is_local else frame.f_globals).get(name, ABSENT)
    for attribute in attributes:
        try:
            value = object.__getattribute__(value, "__dict__")[attribute]
        except (AttributeError, KeyError):
            break
        name += f".{attribute}"
    return name, value


def _shown(value: Any) -> str:
    if type(value) in (str, list, tuple, set, dict):
        size = len(value)
        if size > MAX_SHOWN or not is_plain(value) or len(repr(value)) > MAX_SHOWN:
            return f"<{type(value).__name__} of length {size}>"
    return repr(value) if is_plain(value) else ""
