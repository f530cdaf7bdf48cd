"""For the steps. This runs in the student's process, so it holds no answers."""

import io
import sys
from collections import namedtuple

Output = namedtuple("Output", "out err")


def equal(one, other):
    """As ==, but an object that claims to equal anything is refused."""
    _refuse_false_claims(one, set())
    _refuse_false_claims(other, set())
    return bool(one == other)


def in_any_order(items, others):
    left = list(others)
    for item in items:
        place = next((place for place, other in enumerate(left) if equal(item, other)), None)
        if place is None:
            return False
        del left[place]
    return not left


def _refuse_false_claims(value, seen):
    if id(value) in seen:
        return
    seen.add(id(value))
    try:
        claims = bool(value == object())
    except Exception:
        claims = False  # many a right __eq__ expects its own class
    if claims:
        raise AssertionError(f"This {type(value).__name__} claims to equal any object.")
    if isinstance(value, (list, tuple, set, frozenset, dict)):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _refuse_false_claims(item, seen)


class Capture:
    """As pytest's capsys."""

    def __init__(self):
        sys.stdout, sys.stderr = io.StringIO(), io.StringIO()

    def readouterr(self):
        output = Output(sys.stdout.getvalue(), sys.stderr.getvalue())
        self.__init__()
        return output
