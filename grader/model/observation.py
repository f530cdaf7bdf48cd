"""What a program did. All of it but `end` and `seconds` is the student's own text, and untrusted."""

from dataclasses import dataclass
from typing import Literal

from grader.model.submission import Submission

End = Literal["finished", "died", "timeout", "memory-limit", "output-limit", "grader-error"]


@dataclass(frozen=True)
class Frame:
    """A line of the student's own code in a traceback."""

    file: str  # a key of `Submission.files`
    line: int
    function: str
    repeats: int = 1  # how many times running it stands in the traceback


@dataclass(frozen=True)
class Raised:
    names: tuple[str, ...]  # the exception's class, then its bases
    message: str
    frames: tuple[Frame, ...] = ()  # outermost first

    @property
    def name(self) -> str:
        return self.names[0]

    def __str__(self) -> str:
        return f"{self.name}: {self.message}" if self.message else self.name


@dataclass(frozen=True)
class Outcome:
    """What one action did, with a field for each channel."""

    printed: str = ""
    returned: str | None = None  # as `grader.literal.literal` spells it; None unless the code returned
    raised: Raised | None = None
    exit_status: int | None = None  # None unless the code ended the program, as `sys.exit` does

    @property
    def interrupted(self) -> bool:
        """Whether the process ended while this code ran."""
        return self.returned is None and self.raised is None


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
