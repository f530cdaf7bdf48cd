"""A cohort's download, sorted out by student but not yet read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.model.notes import Note
from grader.model.submission import Submission
from grader.submissions.tree import Node


@dataclass(frozen=True)
class Attempt:
    nodes: Sequence[Node]
    time: datetime | None = None  # with no zone, if the platform gives none


@dataclass(frozen=True)
class HandIn:
    student: Submission  # who it is, with no files yet
    attempts: Sequence[Attempt]  # oldest first; if there are several, each has a time
    clone: Path | None = None  # the student's folder, if it is a git clone and no platform's upload


@dataclass(frozen=True)
class Download:
    layout: str
    hand_ins: Sequence[HandIn]
    strays: Sequence[Node] = ()  # the entries that belong to no student
    notes: Sequence[Note] = ()  # for staff


def with_unique_ids(hand_ins: Sequence[HandIn]) -> list[HandIn]:
    """Of two with one id, the first keeps it and the second becomes "<id>~2"."""
    given = {each.student.id for each in hand_ins}
    unique: dict[str, HandIn] = {}
    for each in hand_ins:
        name, number = each.student.id, 1
        while name in unique or (number > 1 and name in given):
            number += 1
            name = f"{each.student.id}~{number}"
        unique[name] = replace(each, student=replace(each.student, id=name))
    return list(unique.values())
