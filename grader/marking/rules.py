"""The rules on the source, against what was found in it. A doubtful place counts for the student."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from grader.model.assignment import Assignment
from grader.model.credit import Credit
from grader.model.observation import Observation
from grader.model.results import CaseResult
from grader.model.rules import Construct, Fault, Finding, Rule, RuleResult

_LOOPS = {"": "a loop", "for": "a `for` loop", "while": "a `while` loop", "comprehension": "a comprehension"}


def mark_rules(
    assignment: Assignment, trial: Observation | None, cases: Sequence[CaseResult]
) -> tuple[RuleResult, ...]:
    """Work that is missing or does not load keeps no rule, and is accused of nothing."""
    constructs = [construct for rule in assignment.rules for construct in rule.constructs]
    findings = trial.setup.findings if trial and trial.ready else ()
    if len(findings) != len(constructs):
        return tuple(RuleResult(rule, _title(rule), False) for rule in assignment.rules)
    found = dict(zip(constructs, findings, strict=True))
    if cases and all(case.passed for case in cases):  # a right program is no stub, however little it takes
        found = {construct: replace(finding, empty=False) for construct, finding in found.items()}
    results = []
    for rule in assignment.rules:
        faults = tuple(dict.fromkeys(_faults(rule, found)))
        results.append(RuleResult(rule, _title(rule), not faults, faults))
    return tuple(results)


def rule_credits(results: Sequence[RuleResult]) -> tuple[Credit, ...]:
    credits = []
    for criterion in dict.fromkeys(each.rule.marks for each in results):
        if criterion:
            own = [each for each in results if each.rule.marks == criterion]
            credits.append(Credit(criterion, sum(each.kept for each in own), len(own), "rules"))
    return tuple(credits)


def _faults(rule: Rule, found: dict[Construct, Finding]) -> Iterator[Fault]:
    for construct in rule.constructs:
        finding = found[construct]
        subject = f"`{construct.within}`" if construct.within else "Your code"
        required = construct in rule.require
        if not finding.defined and (required or rule.marks):
            yield Fault(f"{subject} is not defined.", None)
        elif finding.empty and rule.marks:
            yield Fault(f"{subject} does no work yet, so this rule earns nothing.", finding.home)
        elif required and not finding.places:
            yield Fault(f"{subject} must {_action(construct)}, and it does not.", finding.home)
        elif not required:
            text = f"{subject} may not {_action(construct)}."
            yield from (Fault(text, place) for place in finding.places if place.sure)


def _title(rule: Rule) -> str:
    parts = [_listed(rule.require, "and")] if rule.require else []
    if rule.forbid:
        parts.append(f"do not {_listed(rule.forbid, 'or')}")
    title = ", and ".join(parts)
    return title[0].upper() + title[1:]


def _listed(constructs: Sequence[Construct], joint: str) -> str:
    """Such as "import `heapq`, or call `sorted` or `sort` in `top_k`"."""
    phrases = []
    for (_, within), group in groupby(constructs, lambda each: (each.kind, each.within)):
        first, *others = map(_action, group)
        phrase = f" {joint} ".join([first, *(other.partition(" ")[2] for other in others)])
        phrases.append(f"{phrase} in `{within}`" if within else phrase)
    return f", {joint} ".join(phrases)


def _action(construct: Construct) -> str:
    if construct.kind == "imports":
        return f"import `{construct.name}`"
    if construct.kind == "calls":
        return f"call `{construct.name}`"
    return f"use {_LOOPS[construct.name]}" if construct.kind == "loops" else "use recursion"
