"""A suite under pytest, with the installed plugins and the staff's configuration."""

from __future__ import annotations

import os
import sys
from functools import cache

from . import marks
from .assertions import spelt
from .journal import EVERYTHING, Skipped, share_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .journal import Journal

MARK = "grader"
# The grader samples stacks and keeps the time itself, and the folder does not last.
OPTIONS = "-p no:cacheprovider -p no:faulthandler --tb=no --continue-on-collection-errors --maxfail=0".split()


@cache
def installed_plugins() -> dict[str, object]:
    """Found and imported once, before the fork. pytest would look through every package in each process."""
    from importlib import import_module
    from importlib.metadata import entry_points

    from _pytest.config import default_plugins

    for name in default_plugins:
        import_module(f"_pytest.{name}")
    import_module("pdb")
    found = entry_points(group="pytest11")
    return {each.name: each.load() for each in found if each.module.partition(".")[0] != "grader"}


def run(action: dict[str, Any], journal: Journal) -> None:
    # Before the student's folder is on the path, since it may hold modules with the names of libraries.
    path, sys.path[:] = sys.path[:], action["path"]
    import pytest

    plugins = installed_plugins()
    sys.path[:] = path
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    top = action["top"]  # in a run apart, it is not the working directory
    config = top + action["config"] if action["config"] else os.devnull
    options = ["-c", config, "--rootdir", top, "--confcutdir", top, *OPTIONS]
    if "xdist" in plugins:
        options.append("-n0")
    journal.begin(EVERYTHING)
    from io import StringIO

    sys.stderr = complaints = StringIO()
    recorder = _Recorder(journal, plugins)
    pytest.hookimpl(trylast=True)(_Recorder.pytest_collection_modifyitems)
    pytest.hookimpl(wrapper=True)(_Recorder.pytest_load_initial_conftests)
    pytest.hookimpl(wrapper=True)(_Recorder.pytest_report_teststatus)
    files = sorted(action["test_files"], key=lambda file: file.split("/"))
    status = pytest.main([*options, *(top + file for file in files)], plugins=[recorder])
    if recorder.error and not recorder.has_begun:
        raise recorder.error
    if status not in (0, 1, 5):  # it stopped before the end
        raise recorder.error or RuntimeError(complaints.getvalue().strip() or "pytest was stopped")


class _Recorder:
    """A plugin for pytest."""

    def __init__(self, journal: Journal, plugins: dict[str, object]) -> None:
        self._journal, self._plugins = journal, plugins
        self._items: dict[str, tuple[str, Any]] = {}  # by pytest's id, each with ours
        self._reports: list[Any] = []
        self._operands: list[str] = []
        self.error: BaseException | None = None
        self.has_begun = False

    def pytest_addoption(self, pluginmanager: Any) -> None:
        plugins, self._plugins = self._plugins, {}
        for name, plugin in plugins.items():
            pluginmanager.register(plugin, name)

    def pytest_load_initial_conftests(self) -> Any:
        try:
            return (yield)
        except Exception as error:
            self.error = error.__cause__ or error
            raise

    def pytest_configure(self, config: Any) -> None:
        config.addinivalue_line("markers", f"{MARK}(marks, hidden): a test's weight and visibility")

    def pytest_collectstart(self, collector: Any) -> None:
        if collector.nodeid.endswith(".py"):
            self._journal.begin(collector.nodeid)

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        error = call.excinfo.value
        if report.when != "collect":
            if self.error is None:
                self.error = error
                self._journal.failed(error, operands=self._operands)
            return
        if type(error).__name__ in ("CollectError", "ConftestImportFailure"):
            error = error.__cause__ or error
        self._journal.finish(node.nodeid or EVERYTHING, error)

    def pytest_assertrepr_compare(self, left: object, right: object) -> None:
        self._operands = [spelt(left), spelt(right)]

    def pytest_report_teststatus(self) -> Any:
        """With no letter, since that of a subtest would land among what the student's code prints."""
        status = yield
        return status and (status[0], "", "")

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            self._journal.finish(report.nodeid, Skipped(report.longrepr[-1]))

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self.error = excinfo.value

    pytest_internalerror = pytest_keyboard_interrupt

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        journal, chosen = self._journal, []
        rows: dict[str, int] = {}
        for item in items:
            function = item.nodeid.partition("[")[0]
            rows[function] = rows.get(function, 0) + 1
            by_position = f"{function}[#{rows[function]}]"  # for rows whose ids change from run to run
            name = item.nodeid if item.nodeid in journal.tests else by_position
            if missing := _missing_fixtures(item):
                if journal.collecting or name in journal.tests:
                    error = NameError(f"the fixture {missing[0]!r} is not defined")
                    journal.finish(item.nodeid if journal.collecting else name, error)
            elif journal.collecting:
                journal.found(item.nodeid, by_position=by_position, **_facts(item))
            elif name in journal.tests:
                self._items[item.nodeid] = name, item
                chosen.append(item)
        items[:] = chosen

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._reports, self._operands, self.error, self.has_begun = [], [], None, True
        self._journal.begin(self._items[nodeid][0])

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._reports.append(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        name, item = self._items[nodeid]
        reports, error = self._reports, None
        if any(report.failed for report in reports):
            error = self.error or AssertionError("the test failed")
        elif any(report.skipped for report in reports) or all(report.when != "call" for report in reports):
            error = Skipped("the test was skipped")
        score = dict(item.user_properties).get("marks")
        share = share_of(score, _own_mark(item).get("marks", 1)) or marks.partial_credit(_function(item))
        self.error = None
        self._journal.finish(name, error, reports[-1].capstdout, share)


def _function(item: Any) -> Any:
    return getattr(item, "function", None)


def _missing_fixtures(item: Any) -> list[str]:
    info = getattr(item, "_fixtureinfo", None)
    if info is None or any(item.get_closest_marker(name) for name in ("skip", "skipif")):
        return []
    return [name for name in info.argnames if name != "request" and name not in info.name2fixturedefs]


def _own_mark(item: Any) -> dict[str, Any]:
    """The nearest wins, key by key, among the marks of the row, the function, the class and the module."""
    settings: dict[str, Any] = {}
    for node in item.listchain():
        for mark in node.own_markers:
            if mark.name == MARK:
                settings |= dict(zip(("marks", "hidden", "more"), mark.args, strict=False)) | mark.kwargs
    return settings


def _facts(item: Any) -> dict[str, object]:
    from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

    facts, own = marks.facts(_function(item), getattr(item, "cls", None)), _own_mark(item)
    if "marks" in own:
        facts["marks"] = str(own["marks"])
    if "hidden" in own:
        facts["visibility"] = "hidden" if own["hidden"] else "visible"
    facts["unknown"] = sorted(own.keys() - {"marks", "hidden"})
    facts["skipped"] = bool(facts["skipped"] or evaluate_skip_marks(item))
    facts["expects_failure"] = bool(facts["expects_failure"] or evaluate_xfail_marks(item))
    return facts
