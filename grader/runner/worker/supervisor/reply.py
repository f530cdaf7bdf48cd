"""Reading what a case left behind. Student code could have written any of it, so all is checked."""

from __future__ import annotations

import json
import os

from ..scratch import read
from . import sanitize
from .evidence import Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..scratch import Scratch

FORMAT = 2  # of a reply, as the store has it
MAX_RECORD = 14 << 20  # room for the longest value, with every character escaped, and for written files
MAX_SETUP_OUTPUT = 8 << 20  # what a module prints while imported costs nothing, short of a flood
KEPT_SETUP_OUTPUT = 4096
MAX_REFUSALS_SIZE = 1 << 16
KEPT_REFUSALS = 5
KEPT_STDERR = 2048  # from each end


class _Record:
    """What a case says of its set-up or of one step."""

    def __init__(self, printed_up_to: int, channels: dict[str, Any]) -> None:
        self.printed_up_to = printed_up_to  # how many bytes the case had printed in all
        self.channels = channels


def printed_too_much(scratch: Scratch, limit: int) -> bool:
    size = os.stat(scratch.io + "stdout").st_size
    if size <= limit:
        return False
    records, _ = _read_records(scratch, 1)
    during_setup = records[0].printed_up_to if records else size
    return size - min(during_setup, MAX_SETUP_OUTPUT) > limit


def read_outcomes(
    scratch: Scratch, steps: int, limit: int, status: int | None
) -> tuple[dict[str, Any], bool]:
    """The reply's `setup`, the `outcomes` of the steps that started, and whether all finished.

    `status` is how the process ended, or None if we stopped it. Unless all finished, the last outcome has
    neither a value nor an exception.
    """
    records, well_formed = _read_records(scratch, 1 + steps)
    setup_failed = bool(records) and "returned" not in records[0].channels
    expected = 1 if setup_failed else 1 + steps
    finished = well_formed and status is not None and len(records) == expected
    size = os.stat(scratch.io + "stdout").st_size
    if not finished:
        exited = well_formed and status is not None and 0 <= status < 256  # any other is a crash
        cut_off = _Record(size, {"exit_status": status} if exited else {})
        records = [*records[: expected - 1], cut_off]

    def as_setup_text(output: bytes) -> str:
        return sanitize.hide_paths(_as_text(output), scratch)

    evidence = Evidence(scratch)
    setup, *of_steps = records
    start = min(setup.printed_up_to, size)
    output = _read_output(scratch, 0, min(start, KEPT_SETUP_OUTPUT))
    setup.channels |= evidence.channels(0, output, 0, as_setup_text)
    setup.channels["printed"] = as_setup_text(output)

    outcomes = []
    last_allowed = start + limit
    for number, record in enumerate(of_steps, 1):
        output = _read_output(scratch, start, min(record.printed_up_to, last_allowed, size))
        seen = evidence.channels(number, output, start, _as_text) | {"printed": _as_text(output)}
        if record.printed_up_to > last_allowed:
            outcomes.append(seen)
            finished = False
            break
        outcomes.append(record.channels | seen)
        start = record.printed_up_to
    reply = {"format": FORMAT, "setup": setup.channels, "outcomes": outcomes, "stacks": evidence.stacks}
    return reply, finished


def read_stderr(scratch: Scratch) -> str:
    path = scratch.io + "stderr"
    size = os.stat(path).st_size
    if size > 2 * KEPT_STDERR:
        text = read(path, 0, KEPT_STDERR) + b"\n[...]\n" + read(path, size - KEPT_STDERR, KEPT_STDERR)
    else:
        text = read(path, 0, size) if size else b""
    return sanitize.hide_paths(text.decode(errors="replace"), scratch)


def read_refusals(scratch: Scratch, said: str) -> list[str]:
    """What confinement refused. `said` is all of the case's output, values and errors."""
    path = scratch.io + "refusals"
    if not os.stat(path).st_size:
        return []
    refusals = []
    for line in read(path, 0, MAX_REFUSALS_SIZE).splitlines():
        try:
            action, shown_as = (
                sanitize.hide_paths(sanitize.text(each, 300), scratch) for each in json.loads(line)
            )
        except sanitize.MALFORMED:
            break
        if shown_as in said and action not in refusals:
            refusals.append(action)
    return refusals[:KEPT_REFUSALS]


def _read_output(scratch: Scratch, start: int, end: int) -> bytes:
    return read(scratch.io + "stdout", start, end - start) if end > start else b""


def _as_text(output: bytes) -> str:
    return output.decode(errors="replace")


def _read_records(scratch: Scratch, most: int) -> tuple[list[_Record], bool]:
    """The records up to the first that is malformed, and whether there was none such."""
    path = scratch.io + "reply"
    content = read(path, 0, min(os.stat(path).st_size, most * MAX_RECORD))
    records: list[_Record] = []
    printed_before = 0
    for line in content.split(b"\n", most + 1):
        if not line:
            break
        try:
            written = json.loads(line[:MAX_RECORD])
            record = _Record(
                sanitize.typed(written["printed_up_to"], int), sanitize.channels(written, scratch)
            )
            if "images" in written:
                from .images import images

                record.channels["images"] = images(written["images"])
        except sanitize.MALFORMED:
            return records, False
        if record.printed_up_to < printed_before:
            return records, False
        printed_before = record.printed_up_to
        records.append(record)
    return records, True
