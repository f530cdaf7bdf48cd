"""Recognising a course platform's download. Each platform has a file here."""

from collections.abc import Sequence

from grader.submissions.handin import Download
from grader.submissions.platforms import blackboard, brightspace, canvas, moodle
from grader.submissions.platforms.gradescope import sort_gradescope
from grader.submissions.platforms.labels import Platform, sort_by_labels
from grader.submissions.tree import Node

# Canvas is last, since its names are the least distinctive and the first of equals wins.
_BY_NAME = (
    Platform("Moodle", moodle.labels),
    Platform("Blackboard", blackboard.labels),
    Platform("Brightspace", brightspace.labels, own_files=("index.html",)),
    Platform("Canvas", canvas.labels),
)


def sort_platform(nodes: Sequence[Node]) -> Download | None:
    return sort_gradescope(nodes) or sort_by_labels(nodes, _BY_NAME)
