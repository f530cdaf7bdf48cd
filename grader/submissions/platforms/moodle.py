"""Moodle: `Full Name_31_assignsubmission_file/lab.py`, or the same with `_` for the slash."""

import re
from collections.abc import Sequence

from grader.model.submission import Submission
from grader.submissions.platforms.labels import Label
from grader.submissions.tree import Node

# A group's entry looks the same, with the group's name and id. Only the worksheet tells the two apart.
_NAME = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_+assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")


def labels(nodes: Sequence[Node]) -> list[Label | None]:
    return [_label(node) for node in nodes]


def _label(node: Node) -> Label | None:
    if not (match := _NAME.fullmatch(node.name)):
        return None
    identifiers = {"moodle_id": match["id"]} if match["id"] else {}  # the default group has no number
    name = "" if match["name"] == "Participant" else match["name"]  # anonymous marking
    student = Submission(match["id"] or match["name"], name=name, identifiers=identifiers)
    return Label(student, match["file"] or "")
