"""One mistake in reading the input shows in everything that uses it, but only on inputs of one sort."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from math import comb

from grader.feedback.hints.survey import criteria_of
from grader.model.assignment import Case
from grader.model.results import CaseResult

CHANCE = 0.02  # that failures fall on inputs of one sort by luck alone


def _is_oblong(text: str) -> bool:
    rows = text.splitlines()
    return len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows) != len(rows[0])


TRAITS: Mapping[str, Callable[[str], object]] = {
    "with a line that ends in a space": re.compile(r" $", re.MULTILINE).search,
    "with a line that starts with a space": re.compile(r"^ ", re.MULTILINE).search,
    "whose height and width differ": _is_oblong,
}


def has_trait(case: Case, trait: str) -> bool:
    return any(map(TRAITS[trait], (*case.files.values(), *case.given.values(), case.stdin)))


def shared_traits(
    results: Sequence[CaseResult], failing: Mapping[str, Collection[str]]
) -> Iterator[tuple[str, list[str]]]:
    """Given the ids of the cases that each cause fails: a trait, and the causes that it accounts for."""
    cases = [each.case for each in results]
    for trait in TRAITS if len(failing) > 1 else ():
        having = {case.id for case in cases if has_trait(case, trait)}
        spared = {
            name
            for each in results
            if each.passed and each.case.id not in having
            for name in criteria_of(each.case)
        }
        keys = [
            key
            for key, ids in failing.items()
            if having.issuperset(ids) and all(criteria_of(case) <= spared for case in cases if case.id in ids)
        ]
        count = len({id for key in keys for id in failing[key]})
        if len(keys) > 1 and comb(len(having), count) / comb(len(cases), count) < CHANCE:
            yield trait, keys
