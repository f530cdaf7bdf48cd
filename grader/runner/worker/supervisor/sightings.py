"""The second run of a case, in which `watcher.py` notes what the program does that a rule asks about."""

from __future__ import annotations

import json
import os

from ..case.source.questions import MAX_PLACES
from ..scratch import read
from . import checking
from .evidence import MAX_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..scratch import Scratch

SPARE_SECONDS = 5
SLOWDOWN = 3
SECONDS_AFTER_TIMEOUT = 2  # no timeout is waited for twice


def watching(inputs: dict[str, Any]) -> dict[str, Any] | None:
    """The action that asks for it, if the case has one."""
    return next((action for action in inputs["setup"] if action.get("watch")), None)


def unwatched(inputs: dict[str, Any]) -> dict[str, Any]:
    return inputs | {"setup": [action for action in inputs["setup"] if not action.get("watch")]}


def seconds_to_watch(first: dict[str, Any], limit: float) -> float:
    """It goes by the first run and not by the limit, so that a stored observation suits any limit."""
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
                places.append(checking.place(note["place"]))
        except checking.MALFORMED:
            continue
    return [each | {"whole": whole} for each in sightings.values()]
