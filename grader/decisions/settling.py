"""A marked submission and all that staff have said -> the result that the reports show."""

from dataclasses import replace

from grader.course.rulings import MarkCopy
from grader.course.terms import Terms
from grader.decisions.checking import without_cases
from grader.decisions.ledger import Ledger
from grader.marking import mark_submission
from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.observation import Observed
from grader.model.results import SubmissionResult
from grader.model.submission import Submission


class Settling:
    """Dropped cases are still run, and are taken out only here, so that the decision can be undone."""

    def __init__(self, whole: Assignment, machine: Machine, ledger: Ledger, mark_copy: MarkCopy) -> None:
        self.assignment = without_cases(whole, ledger.dropped)  # as the reports have it
        self.machine, self.ledger, self._mark_copy = machine, ledger, mark_copy

    def settle(self, marked: SubmissionResult, terms: Terms) -> SubmissionResult:
        result = self.without_dropped(marked)
        if self.ledger.dropped and marked.repair and result.score is not None:
            after = self.mark_copy(marked.repair.submission)
            if after.score is not None and after.score > result.score:
                mended = tuple(each for each in marked.repair.mended if each not in self.ledger.dropped)
                repair = replace(
                    marked.repair,
                    score=after.score,
                    gain=after.score - result.score,
                    mended=mended,
                    rules=after.rules,
                    forfeited=after.forfeited,
                )
                result = replace(result, repair=repair)
        return terms.rule_on(self.assignment, result, self.ledger.rulings(marked.submission), self.mark_copy)

    def mark_copy(self, copy: Submission) -> SubmissionResult:
        return self.without_dropped(self._mark_copy(copy))

    def without_dropped(self, result: SubmissionResult) -> SubmissionResult:
        if not self.ledger.dropped:
            return result
        runs = tuple(each.observation for each in result.cases if each.case.id not in self.ledger.dropped)
        near_limit = {each.case.id: each.near_limit for each in result.cases}  # since times are not kept
        again = mark_submission(
            self.assignment, Observed(result.submission, result.trial, runs), self.machine
        )
        cases = tuple(replace(each, near_limit=near_limit[each.case.id]) for each in again.cases)
        notes = [note for note in again.notes if note.kind != "near-limit"]
        if any(each.near_limit and not each.case.hidden for each in cases):
            notes += (note for note in result.notes if note.kind == "near-limit")
        return replace(again, cases=cases, notes=tuple(notes))
