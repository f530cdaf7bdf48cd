"""What a matcher is, and what it is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from grader.model.assignment import Answer, Assignment, Case, Compare, Expectation, Step
from grader.model.mismatch import Channel, Mismatch
from grader.model.observation import Outcome


class NoVerdict(Exception):
    """A matcher could not judge the outcome, so there is no mark. Students read the message."""


@dataclass(frozen=True)
class StepContext:
    """The step whose answer is being judged, with its case and assignment."""

    assignment: Assignment
    case: Case
    step: Step

    @property
    def compare(self) -> Compare:
        return self.assignment.compare_for(self.case, self.step)


@dataclass(frozen=True)
class Matcher:
    """One key of the case library, and how it is judged.

    An answer that says nothing of its output must print nothing, and one that says nothing of its ending
    must raise nothing. A matcher on either channel takes the place of that default.
    """

    key: str
    about: str  # one sentence for authors, which the schema shows
    channel: Channel  # a matcher of the value is asked only if the code returned
    compare: Callable[[Answer, Outcome, StepContext], Mismatch | None]  # pure; None if the outcome is right
    under: str | None = None  # "prints" for `prints: {key: ...}`; None for a key of the step itself
    options: Mapping[str, str] = field(default_factory=dict)  # further keys, each with its sentence
    check: Callable[[Expectation], object] = str  # raises ValueError, with the cause, for an author's mistake
    built_in: bool = False  # whether `Answer` has a field named `key`
    # The further views of the value that the student's process must record. Never any part of the answer.
    needs: Callable[[Expectation], Mapping[str, int]] = lambda expectation: {}
    only_if_ended_well: bool = False  # whether it is not asked about code that crashed or was cut off
    translated: bool = True  # whether a translation replaces words in its text, as it does in its options

    def is_used_by(self, answer: Answer) -> bool:
        if self.built_in:
            return getattr(answer, self.key) not in (None, "", ())
        return any(each.key == self.key for each in answer.others)

    def expectation(self, answer: Answer) -> Expectation:
        """What the author wrote for this key, unless it is built in."""
        return next(each for each in answer.others if each.key == self.key)
