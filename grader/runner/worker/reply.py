"""Reading what a case left behind. Student code could have written any of it, so all is checked."""

from __future__ import annotations

import json
import os

from .case import MAX_MESSAGE
from .literal import MAX_LENGTH
from .scratch import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .scratch import Scratch

MAX_RECORD = 4 << 20  # room for the longest value, with every character escaped
MAX_IMPORT_OUTPUT = 8 << 20  # what a module prints while imported costs nothing, short of a flood
KEPT_IMPORT_OUTPUT = 4096
KEPT_STDERR = 2048  # from each end


def printed_too_much(scratch: Scratch, limit: int) -> bool:
    size = os.stat(scratch.io + "stdout").st_size
    if size <= limit:
        return False
    records, _ = _read_records(scratch, 1)
    during_import = min(records[0][0] if records else size, MAX_IMPORT_OUTPUT)
    return size - during_import > limit


def read_outcomes(scratch: Scratch, runs: int, limit: int, stopped: bool) -> tuple[list[list[Any]], bool]:
    """[printed, returned, raised] for the import and each run that started, and whether all finished.

    Unless all finished, the last one has neither a value nor an exception.
    """
    records, sound = _read_records(scratch, 1 + runs)
    expected = 1 if records and records[0][2] else 1 + runs
    finished = sound and not stopped and len(records) == expected
    size = os.stat(scratch.io + "stdout").st_size
    if not finished:
        records = [*records[: expected - 1], [size, None, None]]
    start = min(records[0][0], size)
    loading = read(scratch.io + "stdout", 0, min(start, KEPT_IMPORT_OUTPUT)) if start else b""
    output = read(scratch.io + "stdout", start, min(size - start, limit)) if size > start else b""
    outcomes = [[_tidy(scratch, loading.decode(errors="replace")), *records[0][1:]]]
    position = 0
    for end, returned, raised in records[1:]:
        printed = output[position : end - start].decode(errors="replace")
        if end - start > limit:
            return [*outcomes, [printed, None, None]], False
        outcomes.append([printed, returned, raised])
        position = end - start
    return outcomes, finished


def read_stderr(scratch: Scratch) -> str:
    path = scratch.io + "stderr"
    size = os.stat(path).st_size
    if size > 2 * KEPT_STDERR:
        text = read(path, 0, KEPT_STDERR) + b"\n[...]\n" + read(path, size - KEPT_STDERR, KEPT_STDERR)
    else:
        text = read(path, 0, size) if size else b""
    return _tidy(scratch, text.decode(errors="replace"))


def _read_records(scratch: Scratch, most: int) -> tuple[list[list[Any]], bool]:
    """The records up to the first that is malformed, and whether there was none such."""
    path = scratch.io + "reply"
    records: list[list[Any]] = []
    for line in read(path, 0, min(os.stat(path).st_size, most * MAX_RECORD)).split(b"\n", most + 1):
        if not line:
            break
        try:
            end, returned, raised = json.loads(line[:MAX_RECORD])
            if _typed(end, int) < (records[-1][0] if records else 0) or (returned is None) == (
                raised is None
            ):
                raise ValueError
            if raised is None:
                records.append([end, _text(returned)[:MAX_LENGTH], None])
            else:
                records.append([end, None, _checked_error(scratch, *raised)])
        except (ValueError, TypeError, RecursionError):
            return records, False
    return records, True


def _checked_error(scratch: Scratch, names: Any, message: Any, frames: Any) -> list[Any]:
    if not _typed(names, list):
        raise ValueError
    return [
        [_text(name)[:200] for name in names[:50]],
        _tidy(scratch, _text(message)[:MAX_MESSAGE]),
        [
            [_text(file)[:1000], _counted(line), _text(function)[:200], _counted(repeats)]
            for file, line, function, repeats in _typed(frames, list)[:50]
        ],
    ]


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value


def _counted(value: Any) -> int:
    return int(min(max(_typed(value, int), 1), 10**9))


def _text(value: Any) -> str:
    """With no lone surrogate, which no file or terminal could take."""
    return str(_typed(value, str).encode(errors="backslashreplace").decode())


def _tidy(scratch: Scratch, text: str) -> str:
    """Without the private folders, which mean nothing to a student and differ from run to run."""
    return text.replace(scratch.code, "").replace(scratch.work, "")
