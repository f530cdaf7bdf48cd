"""What an exception suggests."""

import re
from collections.abc import Iterator, Sequence

from grader.model.assignment import ExpectedError
from grader.model.observation import Frame, Outcome, Raised
from grader.repairs.editor.records import Clue, Site
from grader.repairs.editor.spelling import is_slip_for

NAME = r"(\w{1,80})"
UNKNOWN_NAME = re.compile(rf"(?:name|(?:cannot access )?local variable) '{NAME}' ")
UNKNOWN_ATTRIBUTE = re.compile(
    rf"(?:type object |module )?'([\w.]{{1,80}})'(?: object)? has no attribute '{NAME}'"
)
NOT_SUBSCRIPTABLE = re.compile(
    r"'(?:builtin_function_or_method|function|method)' object is not subscriptable"
)
NOT_IMPORTED = re.compile(rf"(?:No module named|cannot import name) '{NAME}")
ONE_TOO_MANY = re.compile(
    rf"(?:[\w<>]+\.)*{NAME}\(\) takes (?P<takes>\d{{1,2}}) positional arguments? but (?P<given>\d{{1,2}}) "
)


def of_setup(setup: Outcome) -> Iterator[Clue]:
    """For a program that never got as far as its cases."""
    raised = setup.raised
    if raised:
        yield from of_exception(raised)
        if _is_of_syntax(raised):
            return
    stack = raised.frames if raised else setup.stopped_at
    top_level = [frame for frame in stack if frame.function == "<module>"]
    if top_level:
        yield Clue("runs-on-import", places=_place(top_level[-1:]))


def of_exception(raised: Raised) -> Iterator[Clue]:
    places = _place(raised.frames[-1:])
    if _is_of_syntax(raised):
        yield Clue("syntax")
    elif "NameError" in raised.names and (found := UNKNOWN_NAME.match(raised.message)):
        yield Clue("unknown-name", found[1], places=places)
        if places and raised.name == "UnboundLocalError":
            yield Clue("hides-function", found[1], places=places)
    elif places and raised.message.endswith("object is not callable"):
        yield from (Clue("hides-function", name, places=places) for name, _ in raised.rebound)
    elif "AttributeError" in raised.names and (found := UNKNOWN_ATTRIBUTE.match(raised.message)):
        yield Clue("unknown-attribute", found[2], owner=found[1], places=places)
    elif "ImportError" in raised.names and places and (found := NOT_IMPORTED.match(raised.message)):
        yield Clue("bad-import", found[1], places=places)
    elif places and NOT_SUBSCRIPTABLE.match(raised.message):
        yield Clue("square-brackets", places=places)
    elif (found := ONE_TOO_MANY.match(raised.message)) and int(found["given"]) == int(found["takes"]) + 1:
        yield Clue("no-self", found[1])


def of_missing_exception(wanted: ExpectedError, outcome: Outcome) -> Iterator[Clue]:
    raised = outcome.raised
    if raised and is_slip_for(raised.name, wanted.name):
        yield Clue("wrong-class", wanted.name, text=raised.name)
    elif raised and ("must derive from" in raised.message or f"{wanted.name}() takes no" in raised.message):
        yield Clue("not-an-exception", wanted.name)
    else:
        yield Clue("not-raised", wanted.name, text=wanted.message or "")


def _is_of_syntax(raised: Raised) -> bool:
    return "SyntaxError" in raised.names or "null bytes" in raised.message


def _place(frames: Sequence[Frame]) -> tuple[Site, ...]:
    return tuple(Site(frame.file, frame.line) for frame in frames)
