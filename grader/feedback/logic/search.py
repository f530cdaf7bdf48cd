"""The search for up to three edits of logic. Public cases alone choose them, and every bound is a count.

An edit that passes a few more cases can still be senseless. So one counts only if it clears a whole problem,
hidden cases included, loses nothing, and agrees with the reference on any inputs that the toolkit generates.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import islice, zip_longest
from random import Random
from typing import TYPE_CHECKING

from grader.assignment.toolkit import Toolkit
from grader.feedback.hints.survey import Survey
from grader.feedback.logic.screening import Screener, Version, choose_cases
from grader.feedback.problems import diagnose, find_problems, losses
from grader.feedback.repairs import patches
from grader.feedback.repairs.proposals import editable_files
from grader.feedback.repairs.trials import SCREENING_SECONDS, SPARE_TIMEOUTS, MachineFault, TrialStore
from grader.feedback.symptoms import code
from grader.judge import mark_submission
from grader.model.assignment import Assignment, Case
from grader.model.observation import Observed
from grader.model.results import CaseResult, Repair, RepairEdit, SubmissionResult, credits_of
from grader.model.submission import Submission, source_bytes, source_text
from grader.runner.pool import Pool
from grader.runner.run_and_mark import grade_many

if TYPE_CHECKING:
    from grader.runner.store import Store

MAX_EDITS = 3
BEAM = 3  # versions that a further edit is tried on
BUDGET = 1_500_000  # of the screen's fuel, which is about a second
MAX_FINALISTS = 6
MAX_CONFIRMED = 2  # that are run on the hidden cases
GENERATED = 25  # inputs
SLOWDOWN = 3  # that an edit may cause


def find_logic_fix(
    assignment: Assignment,
    result: SubmissionResult,
    start: SubmissionResult,
    pool: Pool,
    store: "Store | None" = None,
) -> Repair | None:
    """`start` is the result with its slips repaired, or else `result` itself. Neither may be redacted."""
    if result.score is None or start.score is None or not start.started:
        return None
    try:
        return _Search(assignment, result, start, pool, TrialStore.over(store)).run()
    except MachineFault:
        return None


class _Search:
    def __init__(
        self,
        assignment: Assignment,
        result: SubmissionResult,
        start: SubmissionResult,
        pool: Pool,
        store: "Store",
    ) -> None:
        self._assignment, self._result, self._start = assignment, result, start
        self._pool, self._store = pool, store
        self._problems = losses(assignment, start)
        self._told = [each for each in diagnose(assignment, start, reveal=False).problems if each.example]
        suspects = {
            each.function for problem in self._told for each in (*problem.annotations, *problem.origin)
        }
        self._screener = Screener(assignment, start.submission, suspects, pool, store)

    def run(self) -> Repair | None:
        submission = self._start.submission
        examples = [problem.example.case.id for problem in self._told if problem.example]
        cases = choose_cases(self._assignment, self._start.cases, examples)
        sources = {name: source_text(submission.files[name]) for name in editable_files(submission)}
        if not sources or all(each.passed for each in cases):
            return None
        first = self._screener.start(sources, cases)
        return self._best(first, self._clearing(first)) if first else None

    def _best(self, first: Version, clearing: Sequence[Version]) -> Repair | None:
        hopeful = filter(self._holds_in_public, self._finalists(first, clearing))
        fixes = []
        for version in islice(hopeful, MAX_CONFIRMED):
            rerun = [each for each in self._start.cases if self._is_rerun(each, version)]
            ran = self._run(version, [each.case for each in rerun])
            cleared = self._cleared(ran.cases)
            if cleared and version.stages[1:] and set(self._cleared(version.results)) - set(cleared):
                # One of its edits only fitted the screened cases, so keep to the problems that did clear.
                modest = [each for each in clearing if set(self._cleared(each.results)) <= set(cleared)]
                fixes.append(self._best(first, modest))
                break
            fixes.append(self._as_fix(version, rerun, ran) if cleared else None)
            # Where the screen saw nothing left to fix, it could not tell this edit from the next.
            if fixes[-1] and (ran.passed or not all(each.passed for each in version.results)):
                break
        return max(filter(None, fixes), key=lambda fix: fix.score, default=None)

    def _clearing(self, first: Version) -> list[Version]:
        """Those that clear a problem on the screen, the best first."""
        found: list[Version] = []
        beam = [first]
        for left in range(MAX_EDITS, 0, -1):
            room = BUDGET - self._screener.spent
            budget = room * 2 // 3 if beam == [first] else room // left * min(left, 2) // len(beam)
            if budget <= 0:
                break
            edited = [
                each
                for each in self._screener.edits_of(beam, budget)
                if _loses_nothing(first.results, each.results)
            ]
            found += edited
            if any(all(result.passed for result in each.results) for each in edited):
                break
            different = {_behaviour(each): each for each in sorted(edited, key=self._promise, reverse=True)}
            if not (beam := sorted(different.values(), key=self._promise)[:BEAM]):
                break
        return sorted((each for each in found if self._cleared(each.results)), key=self._merit)

    def _finalists(self, first: Version, clearing: Sequence[Version]) -> list[Version]:
        """An edit that only keeps the wrong lines from running has fixed none of them."""
        best = clearing[: 2 * MAX_FINALISTS]
        before, *after = self._screener.lines_run([first, *best]) if best else [0]
        honest = [each for each, lines in zip(best, after, strict=True) if lines >= before - 1]
        return honest[:MAX_FINALISTS]

    def _promise(self, version: Version) -> tuple[Fraction | int, ...]:
        """Lower for one that a further edit is the likelier to finish."""
        crashes = sum(each.verdict != "failed" and not each.passed for each in version.results)
        passes = sum(each.passed for each in version.results)
        return -passes, -_checks(version.results), crashes, _ranks(version)

    def _merit(self, version: Version) -> tuple[Fraction | int, ...]:
        cleared = sum(len(self._problems[key].checks) for key in self._cleared(version.results))
        return -cleared, len(version.stages), _ranks(version)

    def _cleared(self, results: Sequence[CaseResult]) -> list[str]:
        """The keys of the problems of which those results have some cases, and regain all the checks."""
        by_id = {each.case.id: each for each in results}
        return [key for key, lost in self._problems.items() if lost.are_regained(by_id)]

    def _holds_in_public(self, version: Version) -> bool:
        ran = [each for each in self._start.cases if not each.case.hidden and self._is_rerun(each, version)]
        after = self._run(version, [each.case for each in ran]).cases
        cleared = self._cleared(after)
        return bool(cleared) and _loses_nothing(ran, after) and self._agrees_on_generated(version, cleared)

    def _agrees_on_generated(self, version: Version, cleared: Sequence[str]) -> bool:
        """Where another of its problems keeps it from agreeing, it must do no worse than before."""
        toolkit, random = Toolkit(self._assignment), Random(0)
        generated = filter(None, (toolkit.generate(random) for _ in range(GENERATED)))
        cases = [replace(case, id=f"generated-{number}") for number, case in enumerate(generated)]
        failed = [each for each in self._run(version, cases).cases if not each.passed] if cases else []
        if not failed:
            return True
        if any(each.key in cleared for each in find_problems(Survey(self._assignment, self._start), failed)):
            return False
        return _loses_nothing(self._run(None, [each.case for each in failed]).cases, failed)

    def _as_fix(self, version: Version, rerun: Sequence[CaseResult], ran: SubmissionResult) -> Repair | None:
        """None if it gains nothing, loses a check, or breaks a rule."""
        start, result = self._start, self._result
        seen = {each.case.id: each.observation for each in (*start.cases, *ran.cases)}
        observed = Observed(ran.submission, ran.trial, tuple(seen.values()))
        after = mark_submission(self._assignment, observed, self._pool.machine)
        assert start.score is not None and result.score is not None
        if after.score is None or after.score <= start.score or not _loses_nothing(rerun, ran.cases):
            return None
        if any(old.kept > new.kept for old, new in zip(start.rules, after.rules, strict=True)):
            return None
        pairs = zip(result.cases, after.cases, strict=True)
        return Repair(
            submission=after.submission,
            edits=tuple(self._described(version, self._cleared(ran.cases))),
            diff=patches.diff(result.submission, after.submission),
            score=after.score,
            gain=after.score - result.score,
            cut_short=len(rerun) < len(start.cases) or any(each.verdict == "not-run" for each in after.cases),
            rules=after.rules,
            forfeited=after.forfeited,
            passes=tuple(
                new.case.id for old, new in pairs if new.passed and not (old.passed or new.case.hidden)
            ),
        )

    def _is_rerun(self, result: CaseResult, version: Version) -> bool:
        """No timeout is waited for twice, unless the edit may have ended it."""
        is_slow = result.observation is None or (
            result.verdict == "timeout" and not result.observation.is_endless
        )
        return not is_slow or any(
            result.case.id in self._problems[key].cases for key in self._cleared(version.results)
        )

    def _run(self, version: Version | None, cases: Sequence[Case]) -> SubmissionResult:
        runs = [
            each.observation for each in self._start.cases if each.observation and each.verdict != "timeout"
        ]
        slowest = max((each.seconds for each in runs), default=0)
        # In steps, so that a stored run is found again though the times differ a little.
        seconds = next(each for each in (SCREENING_SECONDS, 10, float("inf")) if each > SLOWDOWN * slowest)
        assignment = self._assignment.with_cases(cases).hurried(seconds)
        submission = self._submission(version) if version else self._start.submission
        (result,) = grade_many(assignment, [submission], self._pool, SPARE_TIMEOUTS, store=self._store)
        if result.score is None:
            raise MachineFault
        return result

    def _submission(self, version: Version) -> Submission:
        submission = self._start.submission
        changed = {stage.edit.file for stage in version.stages if stage.edit}
        files = {name: source_bytes(version.sources[name], submission.files[name]) for name in changed}
        return replace(submission, files={**submission.files, **files})

    def _described(self, version: Version, cleared: Sequence[str]) -> Iterator[RepairEdit]:
        """Each problem goes with the edit after which the screen first had it cleared."""
        left = list(cleared)
        for stage in version.stages:
            assert stage.edit and stage.parent
            file = stage.edit.file
            own = [key for key in left if stage is version or key in self._cleared(stage.results)]
            left = [key for key in left if key not in own]
            before, after = stage.parent.sources[file], stage.sources[file]
            line = _line_in(source_text(self._result.submission.files[file]), before, stage.edit.line)
            edit = RepairEdit("logic", _sentence(before, after), file, (line,), tuple(own))
            yield edit.placed_in(self._result.submission)


def _checks(results: Sequence[CaseResult]) -> Fraction:
    return Fraction(sum(each.earned for each in credits_of(results)))


def _ranks(version: Version) -> int:
    return sum(stage.edit.rank for stage in version.stages if stage.edit)


def _behaviour(version: Version) -> tuple[int, ...]:
    return tuple(map(id, version.results))  # the screener judges each outcome once


def _loses_nothing(before: Sequence[CaseResult], after: Sequence[CaseResult]) -> bool:
    for old, new in zip(before, after, strict=True):
        earned = [share for step in new.steps for share in step.earned]
        had = [share for step in old.steps for share in step.earned]
        if old.passed > new.passed or any(a > b for a, b in zip_longest(had, earned, fillvalue=0)):
            return False
    return True


def _line_in(original: str, text: str, line: int) -> int:
    """The number that a line of `text` had in the `original`, or else that of the nearest which it has."""
    old, new = original.removesuffix("\n").split("\n"), text.split("\n")
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if new_start < line <= new_end:
            return max(min(start + line - new_start, end, len(old)), 1)
    return len(old)


def _sentence(before: str, after: str) -> str:
    """From the texts themselves, so that it cannot say other than the diff does."""
    old, new = before.split("\n"), after.split("\n")
    while old and new and old[0] == new[0]:
        del old[0], new[0]
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    was, now = ([line.strip() for line in lines if line.strip()] for lines in (old, new))
    if not was:
        return f"Add {code(' '.join(now))}."
    if was == now:
        way = "into the block above" if len(new[0]) > len(old[0]) else "out of its block"
        return f"Move {code(was[0])} {way}."
    if was == ["else:", *now]:
        return f"Move {code(now[0])} out of the `else`, to after the loop."
    changed = [(a, b) for a, b in zip(was, now, strict=True) if a != b] if len(was) == len(now) else []
    pairs = changed or [(" ".join(was), " ".join(now))]
    return " ".join(f"Write {code(right)} for {code(wrong)}." for wrong, right in pairs)
