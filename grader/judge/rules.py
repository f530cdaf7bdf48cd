"""The rules, against what the source has and what the cases showed. Doubt counts for the student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from grader.model.assignment import Assignment
from grader.model.observation import Observation
from grader.model.results import CaseResult, Credit
from grader.model.rules import Construct, Fault, Finding, Place, Rule, RuleResult, Sighting

_LOOPS = {"": "a loop", "for": "a `for` loop", "while": "a `while` loop", "comprehension": "a comprehension"}
MAX_FAULTS = 10  # for one construct


@dataclass(frozen=True)
class _Evidence:
    """All that is known of one construct."""

    finding: Finding
    runs: tuple[tuple[CaseResult, Sighting], ...]
    every_public_case_ran: bool

    @property
    def defined(self) -> bool:
        return self.finding.defined or any(sighting.entered for _, sighting in self.runs)

    def seen(self, hidden: bool) -> list[Place]:
        return [at for each, sighting in self.runs if each.case.hidden == hidden for at in sighting.places]

    @property
    def was_tried(self) -> bool:
        """Whether it had its chance to recurse. As in a kit, the public cases decide if they can."""
        entering = [(each, sighting) for each, sighting in self.runs if sighting.entered]
        entering = [(each, sighting) for each, sighting in entering if not each.case.hidden] or entering
        none_stopped = all(each.verdict in ("passed", "failed") for each, _ in entering)
        return self.every_public_case_ran and none_stopped and any(each.whole for _, each in entering)


def mark_rules(
    assignment: Assignment, trial: Observation | None, cases: Sequence[CaseResult]
) -> tuple[RuleResult, ...]:
    """Work that is missing or does not load keeps no rule, and is accused of nothing."""
    constructs = [construct for rule in assignment.rules for construct in rule.constructs]
    findings = trial.setup.findings if trial and trial.ready else ()
    if len(findings) != len(constructs):
        return tuple(RuleResult(rule, _title(rule), False) for rule in assignment.rules)
    if cases and all(case.passed for case in cases):  # a right program is no stub, however little it takes
        findings = tuple(replace(finding, empty=False) for finding in findings)
    watched = [(each, each.observation.sightings) for each in cases if each.observation]
    all_ran = not assignment.narrowed and all(each.observation or each.case.hidden for each in cases)
    found = {
        construct: _Evidence(finding, tuple((each, seen[number]) for each, seen in watched if seen), all_ran)
        for number, (construct, finding) in enumerate(zip(constructs, findings, strict=True))
    }
    results = []
    for rule in assignment.rules:
        faults = tuple(dict.fromkeys(_faults(rule, found))) or _hidden_faults(rule, found)
        results.append(RuleResult(rule, _title(rule), not faults, faults))
    return tuple(results)


def rule_credits(results: Sequence[RuleResult]) -> tuple[Credit, ...]:
    credits = []
    for criterion in dict.fromkeys(each.rule.marks for each in results):
        if criterion:
            own = [each for each in results if each.rule.marks == criterion]
            credits.append(Credit(criterion, sum(each.kept for each in own), len(own), "rules"))
    return tuple(credits)


def _faults(rule: Rule, found: dict[Construct, _Evidence]) -> Iterator[Fault]:
    for construct in rule.constructs:
        evidence, finding = found[construct], found[construct].finding
        subject = f"`{construct.within}`" if construct.within else "Your code"
        required = construct in rule.require
        if not evidence.defined and (required or rule.marks):
            yield Fault(f"{subject} is not defined.", None)
        elif finding.empty and rule.marks:
            yield Fault(f"{subject} does no work yet, so this rule earns nothing.", finding.home)
        elif not required:
            places = dict.fromkeys(at for at in (*finding.places, *evidence.seen(hidden=False)) if at.sure)
            text = f"{subject} may not {_action(construct)}."
            yield from (Fault(text, place) for place in list(places)[:MAX_FAULTS])
        elif evidence.seen(hidden=False) or evidence.seen(hidden=True):
            continue
        elif not finding.places:
            yield Fault(f"{subject} must {_action(construct)}, and it does not.", finding.home)
        elif construct.kind == "recursion" and evidence.was_tried:
            yield Fault(f"{subject} must use recursion, but this call never ran.", finding.places[0])


def _hidden_faults(rule: Rule, found: dict[Construct, _Evidence]) -> tuple[Fault, ...]:
    """With no name and no line, since a program could spell out a hidden input by its choice of them."""
    broken = any(place.sure for construct in rule.forbid for place in found[construct].seen(hidden=True))
    return (Fault("Your code broke this rule while it ran a hidden case.", None),) if broken else ()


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
