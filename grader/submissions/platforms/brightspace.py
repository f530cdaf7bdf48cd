"""Brightspace, whose names take one of two forms. In each, a slash can stand before the file's name.

12-55 - Full Name - Mar 1, 2026 915 AM - lab.py
12-55 - A01234567_Full Name_Mar 1, 2026 915 AM_lab.py
"""

import re
from collections.abc import Sequence

from grader.model.submission import Submission
from grader.submissions.platforms.labels import Label
from grader.submissions.times import parse_time
from grader.submissions.tree import Node

_WITH_DASHES = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>(?:(?! - ).)*?\d{4}.*?)(?: - (?P<file>.+))?"
)
_TIME = r"[^_]{0,20}\d{4}[^_]{0,8}? \d\d?[_:.h]?\d\d(?:\W?[APap]\.?[Mm]\.?)?"
_WITH_UNDERSCORES = re.compile(
    rf"(?P<id>\d+)-\d+ - (?P<known_as>\S*?)_(?P<name>[^_]+)_(?P<time>{_TIME})(?:_(?P<file>.*))?"
)


def labels(nodes: Sequence[Node]) -> list[Label | None]:
    return [_label(node) for node in nodes]


def _label(node: Node) -> Label | None:
    if not (match := _WITH_UNDERSCORES.fullmatch(node.name) or _WITH_DASHES.fullmatch(node.name)):
        return None
    identifiers = {"brightspace_id": match["id"]}
    if known_as := match.groupdict().get("known_as"):
        identifiers["id"] = known_as  # a student number or a username, as the site chooses
    student = Submission(known_as or match["id"], name=match["name"], identifiers=identifiers)
    return Label(student, match["file"] or "", match["time"], parse_time(match["time"]))
