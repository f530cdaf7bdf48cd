"""An edition in another language: the same cases in other words."""

import re
from collections.abc import Mapping
from dataclasses import replace

from grader.model.assignment import Answer, Case, ExpectedError


def translate(case: Case, words: Mapping[str, str]) -> Case:
    """`case` with each whole word replaced in its code, answers and prose. Its inputs stay as they are."""
    if not words:
        return case
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)")

    def say(text: str) -> str:
        return pattern.sub(lambda match: words[match[0]], text)

    def answer(old: Answer) -> Answer:
        error = old.raises
        raises = error and ExpectedError(say(error.name), error.message and say(error.message))
        return Answer(say(old.run), say(old.prints), old.returns and say(old.returns), raises)

    steps = tuple(replace(step, answers=tuple(map(answer, step.answers))) for step in case.steps)
    return replace(case, steps=steps, about=say(case.about), why=say(case.why), hint=say(case.hint))
