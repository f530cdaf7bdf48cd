"""Asking a confined process what edits of a program do, and judging that as any other observation.

The process holds the student's code, so all that it says is checked, and none of it is shown as a fact.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from grader.feedback.repairs.trials import MachineFault, case_size
from grader.judge import mark_case
from grader.model.assignment import Answer, Assignment, Case, Compare, Step
from grader.model.observation import Observation, Outcome, Raised
from grader.model.results import CaseResult
from grader.model.submission import Submission
from grader.runner.actions import screen
from grader.runner.batches import Inputs
from grader.runner.extra_runs import observe_each
from grader.runner.pool import Pool

if TYPE_CHECKING:
    from grader.runner.store import Store

MAX_FAILING, MAX_PASSING = 12, 16  # cases
SECONDS = 15  # for one process, which only a program that is slow in one long operation comes near
MAX_EDIT = 1000  # characters
TEXTS = ("printed", "returned", "shown", "yielded", "returned_in_order")
MALFORMED = (ValueError, TypeError, KeyError, IndexError, AttributeError, RecursionError)


@dataclass(frozen=True)
class Edit:
    """`text` takes the place of `[start:end]` in a file's text."""

    file: str
    line: int
    start: int
    end: int
    text: str
    rank: int  # lower for the likelier kinds


@dataclass(frozen=True, eq=False)
class Version:
    """The program after some edits, each to the text that the one before left."""

    sources: Mapping[str, str]
    results: tuple[CaseResult, ...]  # on the cases that are screened
    edit: Edit | None = None
    parent: "Version | None" = None

    @property
    def stages(self) -> list["Version"]:
        """Those with an edit, the first one first."""
        return [*self.parent.stages, self] if self.parent else []


class Screener:
    def __init__(
        self,
        assignment: Assignment,
        submission: Submission,
        suspects: Collection[str],
        pool: Pool,
        store: "Store",
    ) -> None:
        """`suspects` are the functions whose edits are tried first."""
        self._assignment = replace(assignment, rules=(), suite=None).with_time_limit(SECONDS)
        self._submission, self._suspects, self._pool, self._store = submission, sorted(suspects), pool, store
        self._judged: dict[tuple[str, str], CaseResult] = {}
        self.spent = 0

    def start(self, sources: Mapping[str, str], results: Sequence[CaseResult]) -> Version | None:
        """With those of the cases that end in that process as they did in their own."""
        version = Version(sources, tuple(results))
        (reply,) = self._ask([version], budget=0)
        try:
            own = self._own_results(version, reply)
        except MALFORMED:
            return None
        alike = [new for old, new in zip(results, own, strict=True) if _earned(old) == _earned(new)]
        return Version(sources, tuple(alike)) if not all(each.passed for each in alike) else None

    def edits_of(self, versions: Sequence[Version], budget: int) -> list[Version]:
        """Those that change what a failing case does, and nothing else. `budget` is for each version."""
        found = []
        for version, reply in zip(versions, self._ask(versions, budget), strict=True):
            try:
                found += [self._edited(version, reply, each) for each in reply["edits"]]
            except MALFORMED:
                continue
        return found

    def lines_run(self, versions: Sequence[Version]) -> list[int]:
        """How many different lines each runs, in all the cases together."""
        return [
            len(ran) if isinstance(ran := reply.get("ran"), list) else 0 for reply in self._ask(versions, 0)
        ]

    def _ask(self, versions: Sequence[Version], budget: int) -> list[dict[str, Any]]:
        actions = (
            screen(self._assignment, each.sources, each.results, self._suspects, budget) for each in versions
        )
        runs = [Inputs([], [action]) for action in actions]
        replies = []
        for observation in observe_each(self._assignment, self._submission, runs, self._pool, self._store):
            if observation.end == "grader-error":
                raise MachineFault
            try:
                reply = dict(json.loads(observation.outcomes[0].value.string))  # type: ignore[union-attr, arg-type]
                self.spent += max(int(reply["spent"]), 0)
            except MALFORMED:
                reply, self.spent = {}, self.spent + budget
            replies.append(reply)
        return replies

    def _own_results(self, version: Version, reply: dict[str, Any]) -> list[CaseResult]:
        pairs = zip(version.results, reply["own"], strict=True)
        return [self._judge(result.case, reply["outcomes"][number]) for result, number in pairs]

    def _edited(self, version: Version, reply: dict[str, Any], said: dict[str, Any]) -> Version:
        line, start, end, rank = (int(said[name]) for name in ("line", "start", "end", "rank"))
        edit = Edit(str(said["file"]), line, start, end, str(said["text"]), rank)
        old = version.sources[edit.file]
        if not 0 <= edit.start <= edit.end <= len(old):
            raise ValueError("that is no place in the file")
        results = list(version.results)
        for case, number in said["changed"] if max(len(edit.text), edit.end - edit.start) <= MAX_EDIT else ():
            results[case] = self._judge(results[case].case, reply["outcomes"][number])
        sources = {**version.sources, edit.file: old[: edit.start] + edit.text + old[edit.end :]}
        return Version(sources, tuple(results), edit, version)

    def _judge(self, case: Case, outcomes: str) -> CaseResult:
        """Hundreds of edits give only a few different outcomes."""
        if (case.id, outcomes) not in self._judged:
            if outcomes == "stuck":
                observation = Observation("timeout", Outcome(returned="None"))
            else:
                setup, *steps = map(_outcome, json.loads(outcomes))
                observation = Observation("finished", setup, tuple(steps))
            self._judged[case.id, outcomes] = mark_case(self._assignment, case, observation)
        return self._judged[case.id, outcomes]


def _outcome(channels: dict[str, Any]) -> Outcome:
    fields: dict[str, Any] = {name: str(channels[name]) for name in TEXTS if name in channels}
    if raised := channels.get("raised"):
        fields["raised"] = Raised((*map(str, raised["names"]), "BaseException"), str(raised["message"]))
    if "exit_status" in channels:
        fields["exit_status"] = int(channels["exit_status"]) % 256
    files = channels.get("files", {}).items()
    return Outcome(
        **fields, files=tuple((name, bytes.fromhex(text or "")) for name, text in files)
    ).with_plain_lines()


def _earned(result: CaseResult) -> object:
    return result.passed, [each.earned for each in result.steps if any(each.earned)]


def choose_cases(
    assignment: Assignment, results: Sequence[CaseResult], examples: Collection[str]
) -> list[CaseResult]:
    """The smallest public ones, and among those that fail, first the `examples` of the problems."""
    public = [each for each in results if not each.case.hidden and each.steps and not each.case.tests]
    usable = [_as_code(assignment, each) if each.case.test else each for each in public]
    chosen = sorted(
        filter(None, usable),
        key=lambda each: (each.case.id not in examples, case_size(assignment, each.case)),
    )
    failing = [each for each in chosen if not each.passed][:MAX_FAILING]
    return failing + [each for each in chosen if each.passed][:MAX_PASSING]


def _as_code(assignment: Assignment, result: CaseResult) -> CaseResult | None:
    """A suite's failed test, as the call that it asserted on. Its runner is too slow to screen with."""
    (step,) = result.steps
    said = step.answer
    if result.passed or not (said.returns or said.raises):
        return None
    module = str(assignment.file).removesuffix(".py")
    answer = Answer(said.run, returns=said.returns, raises=said.raises)
    own = Step((answer,), step.step.marks, compare=Compare(prints="any", types="any"))
    case = Case(result.case.id, (own,), setup=f"import {module}\nfrom {module} import *")
    return replace(result, case=case)
