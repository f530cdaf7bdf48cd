"""Reading what release 1.1 stored: a cohort.sqlite of format 1, and its digest of the decisions.

That release named each record by its class and listed its fields by position. In `_FIELDS`, the class names
are those that it used, and never change. Each field has its present name, in the order of that release.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import is_dataclass, replace
from typing import Any

from grader.course.assessment import Student
from grader.course.decisions.actions import (
    AcceptRepair,
    Action,
    Adjust,
    Comment,
    Decision,
    GiveMark,
    RefuseRepair,
)
from grader.course.lateness import StudentTerms
from grader.feedback.cards import Explanation
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult
from grader.reports.serialiser import TAG, Serialiser

_FIELDS = {
    "Adjustment": "reason amount manual",
    "Annotation": "file line text author code function repeats",
    "Answer": "run prints returns raises exits others returns_in_order script writes",
    "Aside": "at text late",
    "Case": "id steps files given stdin hidden about why hint group path line topic compare explains setup",
    "CaseResult": "case verdict steps observation near_limit",
    "Compare": "spaces case order tolerance types prints",
    "Construct": "kind name within",
    "Cost": "amount is_share",
    "Credit": "criterion earned possible origin",
    "Expectation": "key text options",
    "ExpectedError": "name message pattern",
    "Explanation": "problem failure recipe origin hidden size_before size_after runs",
    "Failure": "result step criterion about_input",
    "Fault": "text place",
    "Finding": "places defined empty home",
    "Frame": "file line function repeats",
    "GivenMark": "criterion marks source",
    "Lateness": "least most",
    "LateRule": "per_day of_earned cap cut_off",
    "Lead": "topic verdicts cases cost",
    "Machine": "python system packages confinement protections",
    "Mismatch": "channel label expected actual alignment reason compare origins",
    "Note": "kind text needs_human",
    "Observation": "end setup outcomes stderr detail refusals",
    "Origin": "platform id name entries",
    "Outcome": "printed returned raised exit_status handling reads_past_end samples spans returned_at shown "
    "yielded returned_in_order findings files asked_at asking asides",
    "Place": "file line sure",
    "Problem": "kind key mistake place contrast hints cases criteria cost example annotations leads",
    "Raised": "names message frames rebound variables",
    "Reads": "count stack",
    "Recipe": "files command",
    "Repair": "submission edits diff score gain mended cut_short rules forfeited",
    "RepairChoice": "accepted penalty files reason source",
    "RepairEdit": "kind text file lines",
    "Rule": "require forbid marks costs hint",
    "RuleResult": "rule title kept faults",
    "Rulings": "marks repairs comments annotations adjustments notes",
    "Run": "library library_digest seconds max_timeouts machine students notes revealed roster policy marks "
    "private",
    "Span": "start end stack",
    "Step": "answers marks by_line empty_ok compare blocks",
    "StepResult": "step answer outcome matched earned mismatches",
    "Stretch": "kind expected_start actual_start length",
    "Student": "marked terms explanations random_inputs",
    "Submission": "id files entry folder name identifiers submitted_at marked_late notes group origin",
    "SubmissionResult": "submission cases criteria score trial notes adjustments credits repair awaited "
    "comments annotations accepted rules",
    "Terms": "maximum due extended late adjustments platform_says zone_in_doubt rulings usual_repair",
    "Tolerance": "relative absolute",
}
_POLICY_SPAN = "grader.course.policy.Span"  # two classes had this name
# What each kind of decision was called, and its fields.
_ACTIONS = {
    "accept-repair": "AcceptRepair penalty reason files",
    "refuse-repair": "RefuseRepair reason",
    "mark": "GiveMark criterion marks",
    "comment": "Comment text file line saved",
    "adjust": "Adjust marks reason",
    "dismiss": "Dismiss flag",
    "saved-comment": "SavedComment text deduction key",
    "drop-case": "DropCase case reason",
    "undo": "Undo decision",
}
_POLICY = "the policy"  # it did not record the line


class Format1:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._serialiser = assignment, Serialiser(assignment)
        # A part of the library stood as a digest. A case's covers its path, so those go by position.
        self._addresses: dict[str, tuple[str | int, ...]] = {}
        self._digests: dict[int, str] = {}
        for case in assignment.cases:
            for number, step in enumerate(case.steps):
                for index, answer in enumerate(step.answers):
                    self._know(answer, "Answer", (case.id, number, index))
                self._know(step, "Step", (case.id, number))

    def result(self, text: str) -> SubmissionResult:
        plain = _named(text)
        self._learn(plain)
        return self._read(plain, SubmissionResult)  # type: ignore[no-any-return]

    def student(self, text: str) -> Student:
        plain = _named(text)
        self._learn(plain["marked"])
        marked, old = self._read(plain["marked"], SubmissionResult), plain["terms"]
        old["late"]["of"] = "earned" if old["late"]["of_earned"] else "maximum"
        submission = marked.submission
        decisions = tuple(
            Decision(
                f"1.1-{number}", by, "", action, {submission.id: submission.digest if is_current else "1.1"}
            )
            for number, (action, by, is_current) in enumerate(self._said(old))
        )
        usual = old["usual_repair"] and self._read(old["usual_repair"], AcceptRepair)
        explanations = []
        for each in plain["explanations"]:
            with suppress(TypeError, KeyError):  # it is only feedback, which `grade --explain` makes again
                explanations.append(self._read(each, Explanation))
        terms = replace(self._read(old, StudentTerms), decisions=decisions, repairs=usual)
        return Student(marked, terms, tuple(explanations), plain["random_inputs"])

    def _said(self, terms: dict[str, Any]) -> Iterator[tuple[Action, str, bool]]:
        """In the policy and the sheets: each action, its source, and whether it is for the present work."""
        rulings = terms["rulings"]
        for each in (*terms["adjustments"], *rulings["adjustments"]):
            yield self._read({"marks": each["amount"], "reason": each["reason"]}, Adjust), _POLICY, True
        yield from ((self._read(each, GiveMark), each["source"], True) for each in rulings["marks"])
        yield from ((Comment(text), "a sheet", True) for text in rulings["comments"])
        for each in rulings["repairs"]:
            yield self._read(each, AcceptRepair if each["accepted"] else RefuseRepair), each["source"], True
        if rulings["notes"]:  # the only one said that a repair was out of date
            yield AcceptRepair(), _POLICY, False

    def _learn(self, result: dict[str, Any]) -> None:
        for case, marked in zip(self._assignment.cases, result["cases"], strict=True):
            self._addresses[marked["case"]["text"]] = (case.id,)
            for number, step in enumerate(marked["steps"]):
                for name, address in (("step", (case.id, number)), ("answer", (case.id, number, 0))):
                    if step[name].get(TAG) == "library":
                        self._addresses.setdefault(step[name]["text"], address)

    def _read(self, plain: object, record: type) -> Any:
        def addressed(each: dict[str, Any]) -> dict[str, Any]:
            return (
                {TAG: "library", "at": self._addresses[each["text"]]} if each.get(TAG) == "library" else each
            )

        return self._serialiser.loads(
            json.dumps(json.loads(json.dumps(plain), object_hook=addressed)), record
        )

    def _know(self, part: object, name: str, address: tuple[str | int, ...]) -> None:
        text = json.dumps(_as_it_was(part, name), default=self._held, separators=(",", ":"))
        digest = self._digests[id(part)] = hashlib.sha256(text.encode()).hexdigest()[:24]
        self._addresses.setdefault(digest, address)

    def _held(self, value: object) -> object:
        """What a step or an answer holds, as format 1 spelt it."""
        if digest := self._digests.get(id(value)):
            return {TAG: "library", "text": digest}
        if is_dataclass(value):
            small = ("Compare", "Tolerance", "ExpectedError", "Expectation")
            fitting = (name for name in small if all(hasattr(value, each) for each in _FIELDS[name].split()))
            return _as_it_was(value, next(fitting))
        return json.loads(Serialiser().dumps(value))


def run_text(text: str) -> str:
    """In format 2, but with no student yet."""
    run = _named(json.loads(text)["run"])
    return json.dumps({**run, "people": [], "out": run["private"][1]})


def decisions_digest(decisions: Iterable[Decision]) -> str:
    """What results.json would say of these, had release 1.1 written it."""

    def spelt(each: Decision) -> str:
        name, *fields = _ACTIONS.get(each.action.KIND, "New").split()
        action = ", ".join(f"{field}={getattr(each.action, field)!a}" for field in fields)
        return (
            f"Decision(id={each.id!a}, by={each.by!a}, at={each.at!a}, action={name}({action}), "
            f"students={each.students!a}, replaces={each.replaces!a})"
        )

    return hashlib.sha256(f"[{', '.join(map(spelt, decisions))}]".encode()).hexdigest()


def _named(text: str) -> Any:
    """With each record as a mapping from the names of its fields."""

    def named(plain: dict[str, Any]) -> dict[str, Any]:
        if TAG not in plain or "fields" not in plain:
            return plain
        names = "days rest" if plain[TAG] == _POLICY_SPAN else _FIELDS[plain[TAG].rpartition(".")[2]]
        return dict(zip(names.split(), plain["fields"], strict=True))

    return json.loads(text, object_hook=named)


def _as_it_was(record: object, name: str) -> dict[str, object]:
    module = "compare" if name in ("Compare", "Tolerance") else "assignment"
    fields = [getattr(record, each, None) for each in _FIELDS[name].split()]
    return {TAG: f"grader.model.{module}.{name}", "fields": fields}
