"""Sentences that state a count, as the library's expected lines word them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from grader.marking.lines import split_lines
from grader.model.assignment import Step

MAX_LENGTH = 400  # of a line that is read as a sentence
NUMBER = re.compile(r"(?:(?<!\w)-)?(?:\d+(?:[.,]\d+)*|(?<!\w)\.\d+)")
WORD = re.compile(r"\w+")
COUNT_WORDS = {"no": 0, "none": 0, "zero": 0, "one": 1, "single": 1, "unique": 1}


class Wordings:
    def __init__(self, steps: Iterable[Step]) -> None:
        self._known: set[str] = set()
        self._patterns: dict[str | None, set[str]] = defaultdict(set)  # of lines that are marked one by one
        for step in steps:
            patterns = _patterns_of(step.answers[0].prints)
            self._known.update(patterns)
            for criterion, wording in zip(step.marks if step.by_line else (), patterns, strict=False):
                self._patterns[criterion].add(wording)
        self._criteria: dict[str, str | None] = {}
        for name, wordings in self._patterns.items():
            self._criteria |= {wording: None if wording in self._criteria else name for wording in wordings}

    def knows(self, line: str) -> bool:
        """Whether a line, its numbers aside, is the right answer to some case."""
        return pattern(line) in self._known

    def criterion(self, line: str) -> str | None:
        """The only one that is ever answered in these words."""
        return self._criteria.get(pattern(line))

    def righted(self, actual: list[str], expected: list[str]) -> list[str]:
        """Each line replaced by the expected one for the criterion that its wording shows it to answer."""
        right = {self.criterion(line) or "": line for line in expected}
        return [right.get(name, line) if (name := self.criterion(line)) else line for line in actual]

    def count(self, line: str, criterion: str | None) -> int | None:
        """The count that a line states, in digits or in words."""
        if len(line) > MAX_LENGTH:
            return None
        if numbers := numbers_in(line):
            whole = len(numbers) == 1 and re.fullmatch(r"-?\d{1,18}", numbers[0])
            return int(numbers[0]) if whole else None
        if (found := count_word(line)) is not None:
            return found
        # Between a wording for none and one with digits, the only wording left can only mean one.
        patterns = self._patterns.get(criterion, set())
        others = [each for each in patterns if "\0" not in each and each != line]
        if line in patterns and len(patterns) == 3 and len(others) == 1 and count_word(others[0]) == 0:
            return 1
        return None


def pattern(line: str) -> str:
    """A line with its numbers blanked."""
    return _read(line)[0] if len(line) <= MAX_LENGTH else line


def numbers_in(line: str) -> tuple[str, ...]:
    return _read(line)[1] if len(line) <= MAX_LENGTH else ()


@lru_cache(maxsize=4096)  # students print the same few lines
def _read(line: str) -> tuple[str, tuple[str, ...]]:
    return NUMBER.sub("\0", line), tuple(NUMBER.findall(line))


@lru_cache(maxsize=1024)
def count_word(line: str) -> int | None:
    words = WORD.findall(line.lower())
    return (
        next((COUNT_WORDS[word] for word in words if word in COUNT_WORDS), None) if len(words) > 1 else None
    )


@lru_cache(maxsize=1024)  # the same expectations come back for every student
def _patterns_of(prints: str) -> tuple[str, ...]:
    return tuple(map(pattern, split_lines(prints)))
