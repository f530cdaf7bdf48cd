"""Blackboard's Original view: `Lab 1_user_attempt_2026-03-01-09-15-02_lab.py`, and a receipt in `.txt`."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from grader.model.submission import Submission
from grader.submissions.platforms.labels import Label
from grader.submissions.times import parse_time
from grader.submissions.tree import File, Node, UnreadableError

# The prefix is the assignment's title and the username. Both can hold underscores.
_NAME = re.compile(r"(?P<prefix>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_RECEIPT = re.compile(r"Name: *(?P<name>.*?) *\((?P<username>[^()]+)\)\s*$", re.MULTILINE)


def labels(nodes: Sequence[Node]) -> list[Label | None]:
    matches = [_NAME.fullmatch(node.name) for node in nodes]
    receipted: dict[str, Submission] = {}  # by prefix
    for node, match in zip(nodes, matches, strict=True):
        if match and not match["file"]:
            student = _on_receipt(node)
            if student and match["prefix"].endswith(f"_{student.id}"):
                receipted[match["prefix"]] = student
    title = _title({match["prefix"] for match in matches if match}, receipted)
    found: list[Label | None] = []
    for match in matches:
        if match and match["prefix"].startswith(title):
            student = receipted.get(match["prefix"]) or _student(match["prefix"].removeprefix(title))
            found.append(Label(student, match["file"] or "", match["time"], parse_time(match["time"])))
        else:
            found.append(None)
    return found


def _student(username: str, name: str = "") -> Submission:
    return Submission(username, name=name, identifiers={"username": username})


def _on_receipt(node: Node) -> Submission | None:
    if not isinstance(node, File):
        return None
    try:
        start = replace(node, size=1000).read()
    except UnreadableError:
        return None
    match = _RECEIPT.match(start.decode("utf-8-sig", "replace"))
    return _student(match["username"], match["name"]) if match else None


def _title(prefixes: Collection[str], receipted: Mapping[str, Submission]) -> str:
    """With the underscore after it. With no receipt to go by, it is the longest start that most share."""
    if titles := Counter(prefix.removesuffix(student.id) for prefix, student in receipted.items()):
        return titles.most_common(1)[0][0]
    starts = Counter(each[: end + 1] for each in prefixes for end, letter in enumerate(each) if letter == "_")
    return max(sorted(starts), key=lambda title: (starts[title], len(title)), default="")
