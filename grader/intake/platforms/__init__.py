"""Recognising a course platform's download."""

from collections.abc import Sequence

from grader.intake.handin import Download
from grader.intake.platforms.gradescope import sort_gradescope
from grader.intake.platforms.named import sort_named
from grader.intake.tree import Node


def sort_platform(nodes: Sequence[Node]) -> Download | None:
    return sort_gradescope(nodes) or sort_named(nodes)
