"""Case files as pytest's files, and cases as its items, each run when pytest asks for it."""

import argparse
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from grader.assignment.bundled import CASES, DESCRIPTION, bundled_names
from grader.cli.options import seconds
from grader.feedback.diagnosis import examples_to_trace, itemised, report_on
from grader.model.assignment import Assignment, Case
from grader.model.errors import GraderError
from grader.model.results import CaseResult, SubmissionResult
from grader.model.rules import rule_id
from grader.pipeline.selection import choose_assignment
from grader.reports.formats.entries import ReportEntry, entries
from grader.reports.terminal import printable
from grader.reports.terminal.style import escape_ci_commands, on_actions
from grader.runner.pool import Unconfined, open_runner
from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission

NOTE = "grader-note"  # a property of a report, which is how it gets out of an xdist worker


class CaseRunner:
    def __init__(self, assignment: Assignment, path: Path, python: str | None, sandbox: bool) -> None:
        self._assignment = self._one_at_a_time = assignment
        self._submission = read_submission(path, assignment)
        self._not_loaded: SubmissionResult | None = None
        self._rules: dict[str, ReportEntry] = {}
        self._told: set[str] = set()
        self.runner = open_runner(assignment, [path], jobs=1, python=python, sandbox=sandbox)

    def check(self, case: Case) -> tuple[ReportEntry, list[str]]:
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

    def check_rule(self, number: int) -> ReportEntry:
        """Whether a stub keeps a rule depends on all the cases, so the first rule runs them together."""
        if not self._rules:
            result = grade_one(self._assignment, self._submission, self.runner, max_timeouts=1)
            if result.fault:
                raise GraderError(result.fault)
            report = itemised(report_on(self._assignment, result, self.runner.machine))
            self._rules = {entry.name: entry for entry in entries(report)}
        return self._rules[rule_id(number)]


class CasePlugin:
    def __init__(self, config: pytest.Config, path: Path, python: str | None) -> None:
        self._config = config
        self._start = config.invocation_params.dir
        self._path, self._python = path, python
        self._assignments: dict[Path, Assignment] = {}
        self._case_runners: dict[Path, CaseRunner] = {}
        self._stack = ExitStack()
        self._notes: dict[str, None] = {}
        with _as_usage_error():
            timeout = config.option.submission_timeout
            self._timeout = timeout and seconds(timeout)
            config.args = self._arguments()

    def _arguments(self) -> list[str]:
        """A bundled assignment can be named, or left to be inferred, as with `grader check`."""
        if self._config.args_source != pytest.Config.ArgsSource.ARGS:
            here = self._start if (self._start / DESCRIPTION).is_file() else None
            return [str(choose_assignment(here, self._path).folder)]
        bundled = [name for name in bundled_names() if not (self._start / name / DESCRIPTION).is_file()]
        return [str(CASES / each) if each in bundled else each for each in self._config.args]

    def assignment(self, folder: Path) -> Assignment:
        if folder not in self._assignments:
            whole = choose_assignment(folder, None, self._timeout)
            self._assignments[folder] = whole if self._config.option.submission_hidden else whole.public()
        return self._assignments[folder]

    def case_runner(self, assignment: Assignment) -> CaseRunner:
        if assignment.folder not in self._case_runners:
            sandbox = not self._config.option.submission_no_sandbox
            try:
                case_runner = CaseRunner(assignment, self._path, self._python, sandbox)
            except Unconfined as refusal:
                raise GraderError(refusal.message("--submission-no-sandbox")) from None
            self._stack.enter_context(case_runner.runner)
            self._case_runners[assignment.folder] = case_runner
        return self._case_runners[assignment.folder]

    def pytest_report_header(self) -> str:
        return _for_log(printable(f"grader: checking {self._path}"))

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        in_library = (collection_path.parent / DESCRIPTION).is_file() and collection_path.suffix != ".yaml"
        return in_library or collection_path.resolve() == self._path.resolve() or None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, object, list[pytest.Collector]]:
        """Cases alone. Pytest would import a test module unconfined, and it could be any student's."""
        yield
        is_cases = file_path.suffix == ".yaml" and (file_path.parent / DESCRIPTION).is_file()
        return [CaseFile.from_parent(parent, path=file_path, plugin=self)] if is_cases else []

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector:
        """Never as a package, whose `__init__.py` pytest would import."""
        return pytest.Dir.from_parent(parent, path=path)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._notes |= {str(text): None for name, text in report.user_properties if name == NOTE}

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for note in self._notes:
            terminalreporter.line(f"Note: {note}", yellow=True)

    def pytest_unconfigure(self) -> None:
        self._stack.close()


class CaseFile(pytest.File):
    """The cases that a translation borrows are listed under its assignment.yaml."""

    def __init__(self, *, plugin: CasePlugin, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._plugin = plugin

    def collect(self) -> Iterator[pytest.Item]:
        try:
            assignment = self._plugin.assignment(self.path.parent)
        except GraderError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)  # once, and not for each of its files
        for case in assignment.cases:
            home = case.path.name if case.path and case.path.parent == assignment.folder else DESCRIPTION
            if home == self.path.name:
                yield CaseItem.from_parent(self, name=case.id, plugin=self._plugin, case=case)
        if self.path.name == DESCRIPTION:
            for number in range(1, len(assignment.rules) + 1):
                yield RuleItem.from_parent(self, name=rule_id(number), plugin=self._plugin, number=number)


class CaseItem(pytest.Item):
    def __init__(self, *, plugin: CasePlugin, case: Case, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._plugin, self._case = plugin, case
        self.extra_keyword_matches.update((case.group, "hidden" if case.hidden else "public"))

    def runtest(self) -> None:
        with _as_interruption():
            entry, notes = self._plugin.case_runner(self._plugin.assignment(self.path.parent)).check(
                self._case
            )
        self.user_properties += [(NOTE, _for_log(printable(note))) for note in notes]
        if not entry.result.passed:
            text = f"{entry.text} (hidden case)" if self._case.hidden else entry.text
            pytest.fail(_for_log(text), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self._case.path or self.path, self._case.line - 1, self.name


class RuleItem(pytest.Item):
    def __init__(self, *, plugin: CasePlugin, number: int, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._plugin, self._number = plugin, number
        self.extra_keyword_matches.update(("rules", "public"))

    def runtest(self) -> None:
        with _as_interruption():
            entry = self._plugin.case_runner(self._plugin.assignment(self.path.parent)).check_rule(
                self._number
            )
        if not entry.result.passed:
            pytest.fail(_for_log(entry.text), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name


@contextmanager
def _as_interruption() -> Iterator[None]:
    try:
        yield
    except GraderError as error:  # no fault of the submission's, so no failure of a test
        pytest.exit(_for_log(printable(str(error))), pytest.ExitCode.INTERRUPTED)


def _for_log(text: str) -> str:
    return escape_ci_commands(text) if on_actions() else text


@contextmanager
def _as_usage_error() -> Iterator[None]:
    try:
        yield
    except (GraderError, argparse.ArgumentTypeError) as error:
        raise pytest.UsageError(_for_log(printable(str(error)))) from None
