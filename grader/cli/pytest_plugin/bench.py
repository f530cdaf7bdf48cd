"""One submission and one assignment, a case at a time."""

from dataclasses import replace
from pathlib import Path

from grader.model.assignment import Assignment, Case
from grader.model.errors import GraderError
from grader.model.results import CaseResult, SubmissionResult
from grader.model.rules import rule_id
from grader.pipeline.grading import examples_to_trace, grade_one, itemised, open_runner, report_on
from grader.reports.formats.entries import Entry, entries
from grader.submissions import read_submission


class Bench:
    def __init__(self, assignment: Assignment, path: Path, python: str | None, sandbox: bool) -> None:
        self._assignment = self._one_at_a_time = assignment
        self._submission = read_submission(path, assignment)
        self._not_loaded: SubmissionResult | None = None
        self._rules: dict[str, Entry] = {}
        self._told: set[str] = set()
        self.runner = open_runner(assignment, [path], jobs=1, python=python, sandbox=sandbox)

    def check(self, case: Case) -> tuple[Entry, list[str]]:
        """How the case went, and any notes that have not been given before."""
        chosen = self._one_at_a_time.with_cases([case])
        if self._not_loaded:  # an import that hangs is waited for once
            result = replace(self._not_loaded, cases=(CaseResult(case, self._not_loaded.cases[0].verdict),))
        else:
            if case.tests == "fail":
                chosen = chosen.with_cases([case, *self._assignment.public().right_implementations])
            to_trace = examples_to_trace(chosen, self.runner.machine)
            result = grade_one(chosen, self._submission, self.runner, to_trace=to_trace)
        if result.fault:
            raise GraderError(result.fault)
        if not result.started:
            self._not_loaded = result
        elif case.test and (observation := result.cases[0].observation) and observation.end != "finished":
            self._leave_out(case.test)
        notes = [note.text for note in result.notes if note.text not in self._told]
        self._told.update(notes)
        report = itemised(report_on(chosen, result, self.runner.machine))
        return next(entries(report)), notes

    def _leave_out(self, test: str) -> None:
        """Each later test of the suite runs after those before it, and would wait for this one again."""
        suite = self._one_at_a_time.suite
        assert suite
        tests, public = (
            tuple(each for each in run if each != test) for run in (suite.tests, suite.public_tests)
        )
        self._one_at_a_time = replace(
            self._one_at_a_time, suite=replace(suite, tests=tests, public_tests=public)
        )

    def check_rule(self, number: int) -> Entry:
        """Whether a stub keeps a rule depends on all the cases, so the first rule runs them together."""
        if not self._rules:
            result = grade_one(self._assignment, self._submission, self.runner, max_timeouts=1)
            if result.fault:
                raise GraderError(result.fault)
            report = itemised(report_on(self._assignment, result, self.runner.machine))
            self._rules = {entry.name: entry for entry in entries(report)}
        return self._rules[rule_id(number)]
