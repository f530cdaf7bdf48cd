"""What a program did. All of it but `end` and `seconds` is the student's own text, and untrusted."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from grader.model.image import Image
from grader.model.rules import Finding, Sighting
from grader.model.submission import Submission
from grader.model.text import CARRIAGE_RETURNS
from grader.model.trace import Frame, Stack, Trace
from grader.model.values import NONE, Value

End = Literal["finished", "died", "timeout", "memory-limit", "output-limit", "grader-error"]


@dataclass(frozen=True)
class Raised:
    names: tuple[str, ...]  # the exception's class, then its bases
    message: str
    frames: Stack = ()
    # Names of built-ins and modules that stood for something else where it was raised, each with that type.
    rebound: tuple[tuple[str, str], ...] = ()
    variables: tuple[tuple[str, str], ...] = ()  # on the last frame's line, each with its value in brief

    @property
    def name(self) -> str:
        return self.names[0]

    def __str__(self) -> str:
        return f"{self.name}: {self.message}" if self.message else self.name


@dataclass(frozen=True)
class Span:
    """The statement that printed `printed[start:end]`, as the last frame of a stack."""

    start: int
    end: int
    stack: Stack


@dataclass(frozen=True)
class Reads:
    """Reads that found no input left. A single one is how `for line in sys.stdin` ends."""

    count: int  # counting stops at 100 in a case
    stack: Stack  # of the last that was counted


@dataclass(frozen=True)
class EndlessLoop:
    """A `while` that was proved to come back to the same state for ever."""

    stack: Stack
    is_own: bool  # whether the last frame is the `while`, and not a call of the course's code that has it
    passes: int  # after which the state is the same again
    variables: tuple[tuple[str, str], ...] = ()  # some that it uses, if every pass leaves them the same


@dataclass(frozen=True)
class Aside:
    """What a terminal shows that is not output: a typed line, an ignored prompt, or text on stderr."""

    at: int  # its place in `printed`
    text: str
    late: bool = False  # whether the input had run out by then


@dataclass(frozen=True)
class Handover:
    """Text that the student's code printed during a suite's test, or a value that it returned to the test."""

    how: Literal["printed", "returned"]
    text: str
    stack: Stack


@dataclass(frozen=True)
class Assertion:
    """Where a suite's test failed, and on what. No mark depends on it."""

    lines: tuple[tuple[str, int], ...] = ()  # in the staff's files, outermost first
    examples: tuple[str, ...] = ()  # of a doctest, in place of lines: the code of each up to the failure
    operands: tuple[str, ...] = ()  # the two sides of a comparison; of an example, the expected text first
    message: str = ""  # what the author gave to a method of unittest
    variables: tuple[tuple[str, str], ...] = ()  # on the last of the lines
    handovers: tuple[Handover, ...] = ()  # if traced


@dataclass(frozen=True)
class Tested:
    """The runner's word on one test of a suite."""

    passed: bool
    share: Fraction | None = None  # of its marks, from 0 to 1, if the test gave partial credit
    assertion: Assertion = Assertion()

    @property
    def earned(self) -> Fraction:
        return Fraction(self.passed) if self.share is None else self.share


@dataclass(frozen=True)
class Outcome:
    """What one action did, with a field for each channel."""

    printed: str = ""
    returned: str | None = None  # the spelling of `value`; None unless the code returned
    raised: Raised | None = None
    exit_status: int | None = None  # None unless the code ended the program, as a script or `sys.exit` does

    # Where those came from. No mark depends on these. Some are seen only in a traced run.
    handling: Raised | None = None  # the exception being handled when it raised or exited
    reads_past_end: Reads | None = None
    samples: tuple[Stack, ...] = ()  # several when its time ran out; one at an `os._exit`, if traced
    endless: EndlessLoop | None = None  # in place of samples
    spans: tuple[Span, ...] = ()  # if traced; in order, with gaps where no statement was seen
    returned_at: Stack = ()  # if traced, and the value is what one of the student's functions handed back
    trace: Trace | None = None  # if traced

    # Other views of the value. Each is there only if the step asked for it.
    shown: str | None = None  # its repr()
    yielded: str | None = None  # if it is an iterator: the spelling of a list of its first items
    returned_in_order: str | None = None  # `returned`, with each dict's keys in their own order

    plotted: str | None = None  # the spelling of a list with the data and labels of each plot so far

    failed_cells: tuple[Raised, ...] = ()  # of a notebook that was run meanwhile
    images: tuple[Image, ...] = ()  # if traced, in the last outcome: those of the whole case

    findings: tuple[Finding, ...] = ()  # in the trial's set-up: one for each construct that a rule names

    files: tuple[tuple[str, bytes | None], ...] = ()  # those of `writes` that exist; None if too large
    asked_at: int | None = None  # how much of `printed` came before it first read past the end of its input
    asking: bool = False  # it was left waiting for input, so it neither returned nor raised
    asides: tuple[Aside, ...] = ()  # in order; no mark depends on them

    tested: Tested | None = None  # for a test of the assignment's suite, unless it was cut off

    @property
    def screen(self) -> str:
        """The run as it would have looked in a terminal, but for a traceback."""
        pieces, start = [], 0
        for aside in self.asides:
            pieces += [self.printed[start : aside.at], aside.text]
            start = max(start, aside.at)
        return "".join(pieces) + self.printed[start:]

    @property
    def crashed(self) -> bool:
        """Whether it raised an exception, other than to exit."""
        return self.raised is not None and "SystemExit" not in self.raised.names

    @property
    def left_waiting(self) -> bool:
        """Whether it went on asking for input, or died of having none: at a terminal, it would be waiting."""
        died_of_it = self.asked_at is not None and self.raised is not None and "EOFError" in self.raised.names
        return self.asking or died_of_it

    def until_it_asked(self) -> "Outcome":
        """What a user would have seen who typed the input and did not press Ctrl-D."""
        if self.asked_at is None:
            return self
        return Outcome(
            self.printed[: self.asked_at],
            reads_past_end=self.reads_past_end,
            spans=tuple(span for span in self.spans if span.end <= self.asked_at),
            files=self.files,
            asked_at=self.asked_at,
            asking=True,
            asides=tuple(aside for aside in self.asides if not aside.late),
        )

    def with_plain_lines(self) -> "Outcome":
        """CRLF, as `csv` prints it, is the same line end as LF."""
        if "\r\n" not in self.printed:
            return self
        gone = [at for found in re.finditer(CARRIAGE_RETURNS, self.printed) for at in range(*found.span())]

        def moved(at: int) -> int:
            return at - bisect_left(gone, at)

        return replace(
            self,
            printed=re.sub(CARRIAGE_RETURNS, "", self.printed),
            spans=tuple(Span(moved(span.start), moved(span.end), span.stack) for span in self.spans),
            asked_at=None if self.asked_at is None else moved(self.asked_at),
            asides=tuple(replace(aside, at=moved(aside.at)) for aside in self.asides),
        )

    @cached_property
    def value(self) -> Value | None:
        """What the code returned, if it did."""
        return None if self.returned is None else Value(self.returned)

    @property
    def gave_none(self) -> bool:
        return self.value == NONE

    @property
    def value_text(self) -> str | None:
        """What was returned, in the view that says most of it."""
        return self.yielded or self.shown or self.returned

    @property
    def interrupted(self) -> bool:
        """Whether the process ended while this code ran."""
        return self.returned is None and self.raised is None and not self.asking

    @property
    def stopped_at(self) -> Stack:
        """Where interrupted code was, as far as all of its samples agree."""
        return self.endless.stack if self.endless else lasting_calls(self.samples)

    def printers(self, line: int) -> tuple[Stack, ...]:
        """The statements that were seen to print some of this line, which counts from 1, or its line end."""
        lines = self.printed.split("\n")
        if not 1 <= line <= len(lines):
            return ()
        start = sum(len(each) + 1 for each in lines[: line - 1])
        end = start + len(lines[line - 1]) + 1
        stacks = (span.stack for span in self.spans if span.start < end and start < span.end)
        return tuple(dict.fromkeys(stack for stack in stacks if stack))

    def after(self, earlier: "Outcome") -> "Outcome":
        """This outcome, as if it had first printed all that `earlier` did."""
        shift = len(earlier.printed)
        moved = (Span(span.start + shift, span.end + shift, span.stack) for span in self.spans)
        return replace(
            self,
            printed=earlier.printed + self.printed,
            spans=(*earlier.spans, *moved),
            asked_at=None if self.asked_at is None else self.asked_at + shift,
            asides=(*earlier.asides, *(replace(aside, at=aside.at + shift) for aside in self.asides)),
        )


@dataclass(frozen=True)
class Observation:
    """One process: the set-up, then each action of the steps that started."""

    end: End
    setup: Outcome = Outcome()  # of all that comes before the first step, such as the import
    outcomes: tuple[Outcome, ...] = ()
    stderr: str = ""
    seconds: float = 0.0  # not counting any wait for a core
    detail: str = ""  # the grader's sentence on any end but "finished"
    refusals: tuple[str, ...] = ()  # what confinement did not let it do, such as "use the network"
    sightings: tuple[Sighting, ...] = ()  # from a second run: one for each construct that a rule names
    failed_confirmation: "Observation | None" = None  # of a suite's test: a second run that earned less

    @property
    def test_result(self) -> str:
        """How a suite's test ended, in words, and then what it printed."""
        outcome = self.outcomes[0] if self.outcomes else Outcome()
        if outcome.raised or not outcome.tested:
            ending = str(outcome.raised or self.detail)
        else:
            ending = (
                "Passed." if outcome.tested.earned == 1 else f"Earned {outcome.tested.earned} of its marks."
            )
        return f"{ending}\n\nIt printed:\n{outcome.printed}" if outcome.printed else ending

    @property
    def images(self) -> tuple[Image, ...]:
        return (self.setup, *self.outcomes)[-1].images

    @property
    def is_endless(self) -> bool:
        """Whether it is a timeout under any limit, and so was not waited for."""
        return self.end == "timeout" and any(each.endless for each in (self.setup, *self.outcomes))

    @property
    def ready(self) -> bool:
        """Whether the set-up finished, so that the steps could start."""
        return self.setup.returned is not None


@dataclass(frozen=True)
class Observed:
    """All that one submission did: what the runner hands to marking."""

    submission: Submission
    trial: Observation | None  # the set-up, run with no case; None if no file was found
    cases: tuple[Observation | None, ...]  # in library order; None for one that was not run


def lasting_calls(samples: Sequence[Stack]) -> Stack:
    """The calls that were under way in every sample. The innermost is at the line seen most often.

    So a loop that keeps calling a small function is named, and that function is not.
    """
    shared: list[Frame] = []
    for frames in zip(*samples, strict=False):
        if len({(frame.file, frame.function) for frame in frames}) > 1:
            break
        lines = Counter(frame.line for frame in frames)
        ((commonest, _),) = lines.most_common(1)
        shared.append(next(frame for frame in frames if frame.line == commonest))
        if len(lines) > 1:
            break
    return tuple(shared)


@dataclass(frozen=True)
class Machine:
    python: str  # the version of the interpreter that runs students' code, such as "3.11.7"
    system: str  # its `sys.platform`
    packages: Mapping[str, str]  # what it has installed: name -> version
    confinement: str  # "landlock+seccomp", "none", or another list of the means in force
    protections: Mapping[str, bool]  # each promise that `grader doctor` lists -> whether it holds
