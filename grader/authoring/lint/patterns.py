"""Patterns that leave students with no example of a right output."""

from collections.abc import Iterator

from grader.authoring.lint.caution import Caution, Finder
from grader.model.assignment import Assignment

UNSHOWN = "students never see a pattern, so add `shown` beside `matches`, with an output that is right."


def unshown_patterns(assignment: Assignment) -> Iterator[Caution]:
    finder = Finder()
    for case in assignment.public().cases:
        for index, step in enumerate(case.steps):
            if any(each.key == "matches" and not each.option("shown") for each in step.answers[0].others):
                yield Caution.at(finder.step(case, index), UNSHOWN)
