"""Where in the student's code a run was, and what a traced run showed there. All of it is untrusted."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Frame:
    """A line of the student's own code in a stack or a traceback."""

    file: str  # a key of `Submission.files`
    line: int
    function: str
    repeats: int = 1  # how many times running it stands there


Stack = tuple[Frame, ...]  # outermost first; empty if none of the student's code was running
Variables = tuple[tuple[str, str], ...]  # each name with its value in brief


@dataclass(frozen=True)
class Event:
    """One thing that a statement did."""

    frame: Frame
    how: Literal["assigned", "changed", "passed", "returned", "true", "false", "raised"]
    name: str = ""  # of the variable, or of the function that returned
    value: str = ""
    variables: Variables = ()  # of a test that guards a `raise`


Chain = tuple[Event, ...]  # the events that led to a value, the latest first


@dataclass(frozen=True)
class Moment:
    """Just before a line runs, or as its call returns."""

    frame: Frame
    variables: Variables
    returns: str | None = None


@dataclass(frozen=True)
class Trace:
    """Of a run that was too long to follow to its end, there are only the first `calls`."""

    calls: tuple[str, ...] = ()  # the student's functions that ran
    printed: tuple[tuple[str, Chain], ...] = ()  # by the text of a line
    returned: Chain = ()
    raised: Chain = ()
    steps: tuple[Moment, ...] = ()  # of a short run

    def of_line(self, line: str) -> Chain:
        """A line may have been printed in pieces. The piece with a number in it then says the most."""
        pieces = [(text, origin) for text, origin in self.printed if text.strip() in line and origin]
        ranked = sorted(
            pieces, key=lambda each: (each[0] == line, any(map(str.isdigit, each[0])), len(each[0]))
        )
        return ranked[-1][1] if ranked else ()
