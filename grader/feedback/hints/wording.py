"""Sentences that state a count, as the library's expected lines word them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from grader.library.model import Step
from grader.marking.lines import split_lines

NUMBER = re.compile(r"(?:(?<!\w)-)?(?:\d+(?:[.,]\d+)*|(?<!\w)\.\d+)")
WORD = re.compile(r"\w+")
COUNT_WORDS = {"no": 0, "none": 0, "zero": 0, "one": 1, "single": 1, "unique": 1}


class Wordings:
    def __init__(self, steps: Iterable[Step]) -> None:
        self._patterns: dict[str | None, set[str]] = defaultdict(set)
        for step in steps:
            marks = step.marks if step.by_line else step.marks[:1]
            for criterion, wording in _patterns_of(step.answers[0].prints, marks):
                self._patterns[criterion].add(wording)
        self._topics: dict[str, list[str | None]] = defaultdict(list)
        for criterion, patterns in self._patterns.items():
            for wording in patterns:
                self._topics[wording].append(criterion)

    def knows(self, line: str) -> bool:
        """Whether a line, its numbers aside, is the right answer to some case."""
        return pattern(line) in self._topics

    def topic(self, line: str) -> str:
        """The same for all the lines that answer one criterion."""
        criteria = self._topics.get(pattern(line), ())
        return f"\0{criteria[0]}" if len(criteria) == 1 else line

    def count(self, line: str, criterion: str | None) -> int | None:
        """The count that a line states, in digits or in words."""
        if numbers := NUMBER.findall(line):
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
    """A line with its numbers blanked, unless it is too long to be a sentence."""
    return _pattern(line) if len(line) <= 400 else line


@lru_cache(maxsize=4096)  # students print the same few lines
def _pattern(line: str) -> str:
    return NUMBER.sub("\0", line)


def count_word(line: str) -> int | None:
    words = WORD.findall(line.lower())
    return (
        next((COUNT_WORDS[word] for word in words if word in COUNT_WORDS), None) if len(words) > 1 else None
    )


@lru_cache(maxsize=1024)  # the same expectations come back for every student
def _patterns_of(prints: str, marks: tuple[str, ...]) -> frozenset[tuple[str | None, str]]:
    lines = split_lines(prints)
    criteria = marks if len(marks) == len(lines) else [marks[0] if marks else None] * len(lines)
    return frozenset(zip(criteria, map(pattern, lines), strict=True))
