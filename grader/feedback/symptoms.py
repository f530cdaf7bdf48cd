"""What one wrong step shows, and where in the student's code."""

import builtins
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from grader.model.observation import Outcome
from grader.model.text import clipped
from grader.model.trace import Chain, Stack

MAX_PRINTERS = 3  # statements that one symptom names
MAX_LINES_TRACED = 40
MAX_ERROR = 500  # characters
# How a wrong value can stand to the right one, with the words that a title has for it.
SHAPES = {
    "high": "too high",
    "low": "too low",
    "true": "True where it should be False",
    "false": "False where it should be True",
    "not-list": "not a list",
    "not-tuple": "not a tuple",
    "long": "too many items",
    "short": "too few items",
    "order": "the right items in the wrong order",
}

PYTHONS_OWN = {name for owner in (builtins, str, list) for name in dir(owner) if not name.startswith("_")}


class Pointer(NamedTuple):
    """Where in the student's code a run showed something. It becomes annotations."""

    stack: Stack
    remark: str
    chain: Chain = ()  # what led to it


class Symptom(NamedTuple):
    """Symptoms with the same key become one Problem. No key rests on a traced run, which few cases have."""

    kind: str
    title: str
    hints: tuple[str, ...] = ()
    which: str = ""  # tells apart the mistakes of one kind; made of names, and never of the title
    variant: str = ""  # one problem can show in several ways, and each deserves its first hint
    place: str = ""  # such as " at line 3 of task.py", to follow the title
    check: int | None = None  # an index into the step's marks, if its lines are marked one by one
    pointers: tuple[Pointer, ...] = ()
    contrast: str = ""  # what the code does, against what it should: "prints `3` where `4` is expected"
    shape: str = ""  # a key of SHAPES; it is part of the mistake if every example has it
    instance: str = ""  # tells apart one student's problems that are the same mistake, such as by their line
    family: str = ""  # what it is called across a cohort, if that is not its title

    @property
    def key(self) -> str:
        return ":".join(filter(None, (self.kind, self.which, self.instance)))

    def pointing(self, pointers: Iterable[Pointer]) -> "Symptom":
        return self._replace(pointers=(*self.pointers, *(each for each in pointers if each.stack)))


def code(text: str, width: int = 120, around: int = 0) -> str:
    """Quoted for a hint: short, on one line, and unable to end its own quotation."""
    shown = clipped(text, width, around=around)
    if not shown.isprintable():
        shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown)
    return "`" + shown.replace("`", "\\x60") + "`"


def spelt(value: str) -> str:
    """A value in a sentence. A whole number needs no quoting."""
    return value if value.isascii() and value.removeprefix("-").isdigit() else code(value)


def quoted_line(line: str, width: int = 120) -> str:
    return code(line, width) if line.strip() else "a blank line"


def printers(outcome: Outcome, lines: Iterable[int]) -> list[Pointer]:
    """The first few statements that were seen to print these lines, which count from 0."""
    if not outcome.spans:
        return []
    texts = outcome.printed.split("\n")
    found: dict[tuple[str, int], Pointer] = {}
    for index in list(lines)[:MAX_LINES_TRACED]:
        stacks = outcome.printers(index + 1)
        for stack in stacks:
            extent = "part of " if len(stacks) > 1 else ""
            chain = outcome.trace.of_line(texts[index]) if outcome.trace else ()
            pointer = Pointer(stack, f"This printed {extent}{quoted_line(texts[index])}", chain)
            found.setdefault((stack[-1].file, stack[-1].line), pointer)
    return list(found.values())[:MAX_PRINTERS]


def raisers(outcome: Outcome) -> list[Pointer]:
    """Where the code raised or exited, after where the exception that it was then handling came from."""
    found = []
    raised, handled = outcome.raised, outcome.handling
    if handled:
        ending = "ended" if outcome.exit_status is not None else "raised another exception"
        remark = f"This raised {code(str(handled))}, which was still being handled when the program {ending}."
        found.append(Pointer(handled.frames, remark))
    if raised and "SystemExit" in raised.names:
        found.append(Pointer(raised.frames, "This ended the program."))
    elif raised:
        remark = f"This raised {code(str(raised), MAX_ERROR)}"
        if raised.variables:
            held = ", ".join(code(f"{name} = {value}") for name, value in raised.variables)
            remark += f", with {held}"
        if "RecursionError" in raised.names and raised.frames:
            return [*found, _recursion(raised.frames)]
        found.append(Pointer(raised.frames, remark, outcome.trace.raised if outcome.trace else ()))
    return found


def _recursion(stack: Stack) -> Pointer:
    """The call that repeats. Whichever one came last was only the one to run out of room."""
    repeats: Counter[tuple[str, int]] = Counter()
    for frame in stack:
        repeats[frame.file, frame.line] += frame.repeats
    ((commonest, _),) = repeats.most_common(1)
    depth = next(depth for depth, frame in enumerate(stack) if (frame.file, frame.line) == commonest)
    return Pointer(
        stack[: depth + 1], "This call was made again and again, until Python raised `RecursionError`."
    )


@lru_cache(maxsize=1024)
def subject(run: str) -> str:
    """The last function or attribute in `run` that is not Python's own, or else `run` itself."""
    bare = re.sub(r"'[^']*'|\"[^\"]*\"", "", run)
    bare = re.sub(r"\b(print|str)\(\w+\)", ".__str__", bare)
    used = re.findall(r"(?<=\.)[^\W\d]\w*|\w+(?=\()", bare)
    names = [name for name in used if name not in PYTHONS_OWN]
    return names[-1] if names else run.strip()
