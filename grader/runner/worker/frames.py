"""Stacks and exceptions as plain data, with only the frames of the student's own files."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    Place = tuple[str, int, str]  # a path, a line and a function

MAX_FRAMES = 40
MAX_MESSAGE = 10_000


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


def describe(error: BaseException, folder: str) -> dict[str, Any]:
    return {
        "names": [kind.__name__ for kind in type(error).__mro__[:-1]],
        "message": _message(error),
        "frames": own_frames(_traceback(error), folder),
    }


def _message(error: BaseException) -> str:
    try:
        return str(error)[:MAX_MESSAGE]
    except BaseException:
        return "<the message could not be printed>"


def _traceback(error: BaseException) -> list[Place]:
    places = []
    trace = error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        places.append((code.co_filename, trace.tb_lineno or 1, code.co_name))
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and isinstance(error.filename, str) and isinstance(error.lineno, int):
        places.append((error.filename, error.lineno or 1, "<module>"))
    return places
