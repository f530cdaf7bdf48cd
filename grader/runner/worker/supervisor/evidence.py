"""Reading the notes that `case/recorder.py` made. A malformed one is skipped.

Only a read past the end of the input can decide a verdict, and forging one is no easier than making one.
What a program does that a rule asks about is noted in a second run of the case, by `case/runtime_rules.py`.
"""

from __future__ import annotations

import json
import os

from ..case.recorder import COST_OF_AN_ASIDE, MAX_READS, MAX_STACKS, ROOM_FOR_ASIDES
from ..case.static_rules import MAX_PLACES
from ..scratch import read
from . import sanitize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..scratch import Scratch


MAX_BYTES = 6 << 20
MAX_NOTES = 50_000
SPARE_SECONDS = 5
SLOWDOWN = 3
SECONDS_AFTER_TIMEOUT = 2  # no timeout is waited for twice


class Evidence:
    """Channels name a stack by its position in `stacks`, since one may stand behind thousands of lines."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self.stacks: list[list[dict[str, Any]]] = []
        self._positions: dict[int, int] = {}  # by the number that the notes use
        self._writes: list[_Write] = []
        self._channels: dict[int, dict[str, Any]] = {}  # by outcome
        self._room_for_asides = ROOM_FOR_ASIDES
        path = scratch.io + "notes"
        size = os.stat(path).st_size
        lines = read(path, 0, min(size, MAX_BYTES)).split(b"\n") if size else []
        for line in [line for line in lines if line.startswith(b"{")][:MAX_NOTES]:
            try:
                self._take(json.loads(line))
            except sanitize.MALFORMED:
                continue

    def channels(
        self, outcome: int, output: bytes, start: int, as_text: Callable[[bytes], str]
    ) -> dict[str, Any]:
        """For the outcome that printed `as_text(output)`, from `start` bytes into all that was printed."""
        channels = self._channels.get(outcome, {})

        def position(at: int) -> int:
            return len(as_text(output[: max(at - start, 0)]))

        if channels.get("asked_at", 0) > start + len(output):  # beyond the output's limit
            del channels["asked_at"]
        if "asked_at" in channels:
            channels["asked_at"] = position(channels["asked_at"])
        for aside in channels.get("asides", ()):
            aside["at"] = position(aside["at"])
        if spans := self._spans(output, start, as_text):
            channels["spans"] = spans
        return channels

    def _spans(self, output: bytes, start: int, as_text: Callable[[bytes], str]) -> list[dict[str, int]]:
        spans: list[dict[str, int]] = []
        pieces: list[str] = []
        bytes_done = characters_done = 0
        for write in self._writes:
            first, last = write.start - start, min(write.end - start, len(output))
            if not bytes_done <= first < last:
                continue
            unexplained, own = as_text(output[bytes_done:first]), as_text(output[first:last])
            pieces += [unexplained, own]
            begins = characters_done + len(unexplained)
            bytes_done, characters_done = last, begins + len(own)
            if spans and not unexplained and spans[-1]["stack"] == write.stack:
                spans[-1]["end"] = characters_done
            else:
                spans.append({"start": begins, "end": characters_done, "stack": write.stack})
        if spans and "".join(pieces) + as_text(output[bytes_done:]) != as_text(output):
            return []  # something was cut in two, so the positions are off
        return spans

    def _take(self, note: dict[str, Any]) -> None:
        event = note["event"]
        if event == "stack":
            if len(self.stacks) < MAX_STACKS:
                self.stacks.append(sanitize.stack(note["frames"], self._scratch))
                self._positions[note["number"]] = len(self.stacks) - 1
            return
        if event == "aside":
            self._take_aside(note)
            return
        if event == "trace":
            trace = sanitize.trace(note["trace"], self._scratch)
            self._channels.setdefault(sanitize.typed(note["outcome"], int), {})["trace"] = trace
            return
        stack = self._positions[note["stack"]]
        if event == "printed":
            start, end = sanitize.typed(note["start"], int), sanitize.typed(note["end"], int)
            self._writes.append(_Write(start, end, stack))
            return
        channels = self._channels.setdefault(sanitize.typed(note["outcome"], int), {})
        if event == "read past end":
            before = channels.get("reads_past_end", {"count": 0})["count"]
            channels["reads_past_end"] = {"count": min(before + 1, MAX_READS), "stack": stack}
            if note["at"] is not None:
                channels.setdefault("asked_at", sanitize.typed(note["at"], int))
        elif event == "returned":
            channels["returned_at"] = stack
        elif event == "exited":
            channels["samples"] = [self.stacks[stack]]
            if note["handling"] is not None:
                channels["handling"] = sanitize.raised(note["handling"], self._scratch)

    def _take_aside(self, note: dict[str, Any]) -> None:
        if self._room_for_asides > 0:
            text = sanitize.hide_paths(sanitize.text(note["text"], self._room_for_asides), self._scratch)
            self._room_for_asides -= len(text) + COST_OF_AN_ASIDE
            channels = self._channels.setdefault(sanitize.typed(note["outcome"], int), {})
            aside = {"at": sanitize.typed(note["at"], int), "text": text, "late": "asked_at" in channels}
            channels.setdefault("asides", []).append(aside)


class _Write:
    def __init__(self, start: int, end: int, stack: int) -> None:
        self.start, self.end, self.stack = start, end, stack  # the first two in bytes


def watching(inputs: dict[str, Any]) -> dict[str, Any] | None:
    """The action that asks for it, if the case has one."""
    return next((action for action in inputs["setup"] if action.get("watch")), None)


def unwatched(inputs: dict[str, Any]) -> dict[str, Any]:
    return inputs | {"setup": [action for action in inputs["setup"] if not action.get("watch")]}


def seconds_to_watch(first: dict[str, Any], limit: float) -> float:
    """It goes by the first run and not by the limit, so that a stored observation suits any limit."""
    if first["endless"]:  # it does nothing new once it is in its loop
        return float(min(limit, SECONDS_AFTER_TIMEOUT, 0.2 + 3 * SLOWDOWN * first["seconds"]))
    if first["end"] == "timeout":
        return min(limit, SECONDS_AFTER_TIMEOUT)
    return float(SPARE_SECONDS + SLOWDOWN * first["seconds"])


def read_sightings(scratch: Scratch, questions: int, finished: bool) -> list[dict[str, Any]]:
    """One for each question. A malformed note is skipped."""
    sightings: dict[int, dict[str, Any]] = {
        each: {"places": [], "entered": False} for each in range(questions)
    }
    path, whole = scratch.io + "notes", finished
    for line in read(path, 0, min(os.stat(path).st_size, MAX_BYTES)).split(b"\n"):
        if not line.startswith(b'{"event":"rule"'):
            continue
        try:
            note = json.loads(line)
            if "whole" in note:
                whole = False
            elif "entered" in note:
                sightings[note["question"]]["entered"] = True
            elif len(places := sightings[note["question"]]["places"]) < 2 * MAX_PLACES:
                places.append(sanitize.place(note["place"]))
        except sanitize.MALFORMED:
            continue
    return [each | {"whole": whole} for each in sightings.values()]
