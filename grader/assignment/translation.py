"""An edition in another language: the same cases in other words."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from grader.assignment.keys import CASE
from grader.assignment.yaml_reader import Say
from grader.model.assignment import Case
from grader.model.rules import Construct, Rule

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
    translated: Case = CASE.translate(case, _replacer(words))
    return translated


def translate_text(text: str, words: Mapping[str, str]) -> str:
    return _replacer(words)(text)


def _replacer(words: Mapping[str, str]) -> Say:
    longest_first = sorted(words, key=len, reverse=True)
    choices = "|".join(re.escape(word) for word in longest_first)
    pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)")
    return lambda text: pattern.sub(lambda match: words[match[0]], text) if words else text


def translate_rule(rule: Rule, words: Mapping[str, str]) -> Rule:
    """With the names of the functions replaced."""

    def say(name: str) -> str:
        return ".".join(words.get(part, part) for part in name.split("."))

    def renamed(construct: Construct) -> Construct:
        name = say(construct.name) if construct.kind == "calls" else construct.name
        return Construct(construct.kind, name, say(construct.within))

    return replace(rule, require=tuple(map(renamed, rule.require)), forbid=tuple(map(renamed, rule.forbid)))
