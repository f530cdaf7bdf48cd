"""What one wrong step shows."""

from typing import NamedTuple

from grader.clipping import clipped
from grader.model.observation import Raised


class Symptom(NamedTuple):
    """Symptoms with the same key become one Problem."""

    kind: str
    title: str
    hints: tuple[str, ...] = ()
    which: str = ""  # tells apart the problems of one kind
    variant: str = ""  # one problem can show in several ways, and each deserves its first hint
    place: str = ""  # such as " at line 3 of task.py", to follow the title
    line: int | None = None  # the index of the expected line, if it is marked on its own
    raised: Raised | None = None  # an exception that was not expected

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.which}" if self.which else self.kind


def code(text: str, width: int = 120) -> str:
    """Quoted for a hint: short, on one line, and unable to end its own quotation."""
    shown = clipped(text, width)
    if not shown.isprintable():
        shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown)
    return "`" + shown.replace("`", "\\x60") + "`"
