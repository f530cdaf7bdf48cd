"""An edition in another language: the same cases in other words."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from grader.library.keys import CASE
from grader.model.assignment import Case

PROSE = ("about", "why", "hint", "topic")


def prose_of(case: Case) -> dict[str, str]:
    """Each text that is meant for people, by its key."""
    return {key: getattr(case, key).strip() for key in PROSE}


def reworded(case: Case, texts: Mapping[str, str]) -> Case:
    """`case` with each piece of prose that stands in `texts` replaced as a whole."""
    changes: dict[str, Any] = {key: texts[text] for key, text in prose_of(case).items() if text in texts}
    return replace(case, **changes)


def translate(case: Case, words: Mapping[str, str]) -> Case:
    """`case` with each whole word replaced in its code, answers and prose. Its inputs stay as they are."""
    if not words:
        return case
    longest_first = sorted(words, key=len, reverse=True)
    choices = "|".join(re.escape(word) for word in longest_first)
    pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)")

    def say(text: str) -> str:
        return pattern.sub(lambda match: words[match[0]], text)

    translated: Case = CASE.translate(case, say)
    return translated
