"""A suite under unittest, with output buffered, as the runners of Gradescope and TMC have it."""

from __future__ import annotations

import os
import sys

from . import marks
from .journal import Skipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType
    from typing import Any

    from .journal import Journal


def run(action: dict[str, Any], journal: Journal) -> None:
    import unittest

    tests: dict[str, Any] = {}
    for file in sorted(action["test_files"], key=lambda file: file.split("/")):
        journal.begin(file)
        try:
            loader = unittest.TestLoader()
            loaded = loader.loadTestsFromModule(import_file(file))
            if loader.errors:
                raise ImportError(loader.errors[0])
        except (Exception, SystemExit) as error:
            journal.finish(file, error)
            continue
        for test in _flattened(loaded):
            name = unique = f"{file}::{_name(test)}"
            number = 1
            while unique in tests:  # `load_tests` can add one test several times
                number += 1
                unique = f"{name}[{number}]"
            tests[unique] = test
    if journal.collecting:
        for name, test in tests.items():
            journal.found(name, **marks.facts(_method(test), type(test)))
    else:
        _run({name: test for name, test in tests.items() if name in journal.tests}, journal)


def import_file(file: str) -> ModuleType:
    """Under its name in its package. Its neighbours can be imported too, as by `discover` in its folder."""
    folders = file.removesuffix(".py").split("/")
    names = [folders.pop()]
    beside = os.path.abspath(os.path.join("", *folders))
    while folders and os.path.exists(os.path.join(*folders, "__init__.py")):
        names.insert(0, folders.pop())
    for folder in (beside, os.path.abspath(os.path.join("", *folders))):
        if folder in sys.path:
            sys.path.remove(folder)
        sys.path.insert(0, folder)
    name, path = ".".join(names), os.path.abspath(file)
    if getattr(sys.modules.get(name), "__file__", path) != path:  # another folder has a file of this name
        del sys.modules[name]
    __import__(name)
    return sys.modules[name]


def _flattened(suite: Any) -> Iterator[Any]:
    for test in suite:
        if hasattr(test, "_testMethodName"):
            yield test
        else:
            yield from _flattened(test)


def _name(test: Any) -> str:
    if type(test).__module__ in ("doctest", "unittest.case"):  # it wraps a docstring or a plain function
        return str(test.id())
    return f"{type(test).__name__}::{test._testMethodName}"


def _method(test: Any) -> Any:
    return getattr(test, test._testMethodName)


def _run(tests: dict[str, Any], journal: Journal) -> None:
    import unittest

    class Result(unittest.TestResult):
        """It holds the exceptions themselves, where unittest's own makes text of them."""

        error: BaseException | None = None
        ran = False
        printed = ""

        def startTest(self, test: Any) -> None:
            super().startTest(test)
            self.error, self.ran = None, True

        def stopTest(self, test: Any) -> None:
            buffer = self._stdout_buffer  # type: ignore[attr-defined]
            self.printed = "" if buffer.closed else buffer.getvalue()
            super().stopTest(test)

        def addError(self, test: Any, err: Any) -> None:
            if self.error is None or not self.ran:
                self.error = err[1]
                journal.failed(err[1])

        addFailure = addExpectedFailure = addError

        def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
            if err:
                self.addError(test, err)

        def addSkip(self, test: Any, reason: str) -> None:
            self.addError(test, (None, Skipped(reason)))

        def addUnexpectedSuccess(self, test: Any) -> None:
            self.error = AssertionError("the test was expected to fail")

    result = Result()
    result.buffer = True

    class Suite(unittest.TestSuite):
        _cleanup = False

        def __iter__(self) -> Iterator[Any]:
            """Between two turns unittest runs a test, after the set-up of its class and its module."""
            for name, test in tests.items():
                journal.begin(name)
                result.ran, result.printed = False, ""
                yield test
                # If it did not run, the error is still that of the set-up which failed.
                error = result.error if result.ran else result.error or Skipped()
                journal.finish(name, error, result.printed, marks.partial_credit(_method(test)))

    Suite().run(result)
