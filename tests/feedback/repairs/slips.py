"""A tiny assignment, a right program for it, and a way to see how a slip in it is repaired."""

from tiny import assignment, case, edited, step, submission

from grader.feedback.repairs import find_repair
from grader.model.assignment import ExpectedError
from grader.runner.run_and_mark import grade_one

RIGHT = """\
import sys


class BasketError(Exception):
    pass


class Basket:
    def __init__(self, apples):
        if apples < 0:
            raise BasketError("Too few apples.")
        self.apples = apples

    def pairs(self):
        if self.apples < 2:
            return 0
        return self.apples // 2

    def show(self):
        if self.apples == 0:
            print("The basket holds no apple at all.")
        else:
            print(f"The basket holds {self.apples} ripe red apples.")
        print("Pairs:", self.pairs())
"""


def _holding(apples, hidden=False):
    first = f"The basket holds {apples} ripe red apples." if apples else "The basket holds no apple at all."
    return case(
        step(f"Basket({apples}).show()", prints=f"{first}\nPairs: {apples // 2}\n"),
        step(f"Basket({apples}).pairs()", returns=str(apples // 2)),
        name=f"holds-{apples}",
        hidden=hidden,
    )


BASKET = assignment(
    _holding(0),
    _holding(5),
    case(step("Basket(-1)", raises=ExpectedError("BasketError", "Too few apples.")), name="refuses"),
    _holding(8, hidden=True),
    defines=("Basket",),
    rubric={"only": 7},
)


def slipped(*changes):
    return edited(RIGHT, *changes)


def repair_of(runner, source, task=BASKET, **siblings):
    result = grade_one(task, submission(source, **siblings), runner, max_timeouts=1)
    assert not result.passed
    return find_repair(task, result, runner, max_timeouts=1)


def text_of(repair, file="task.py"):
    return repair.submission.files[file].decode()
