"""A suite of examples: doctests, and the OK files of otter and okpy.

docstrings/NAME.txt      a docstring of the staff's copy of the module; it sees the student's globals
FILE.txt                 any other text, which imports what it needs
FILE.py::NAME            a docstring in a module of the suite
FILE.py::SUITE::CASE     a case of an OK file, counting from 1
"""

from __future__ import annotations

import builtins
import sys
from functools import cache, partial
from importlib import import_module

from .. import notebook
from . import okpy
from .assertions import MAX_LINES, MAX_TEXT
from .unittests import import_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from .journal import Journal

    Difference = tuple[str, str] | None  # the expected text and the actual one
    # It runs the test, and lists the source of each example up to the first that fails.
    Test = Callable[[list[str]], Difference]

DOCSTRINGS = "docstrings/"
NUMPY_SCALAR = r"\bnp\.(?:(True|False)_|(?:u?int\d+|float\d+|str_)\(([^()]*)\))"


def run(action: dict[str, Any], journal: Journal) -> None:
    examples = _Examples(action["runner"], action["module"], action["student_modules"], journal.collecting)
    for file in examples.in_order(action["test_files"]):
        journal.begin(file)
        try:
            tests = list(examples.in_file(file))
        except (Exception, SystemExit) as error:
            journal.finish(file, error)
            continue
        for name, test, facts in tests:
            if journal.collecting:
                journal.found(name, **facts)
            elif name in journal.tests:
                journal.begin(name)
                _run(name, test, journal)


def _run(name: str, test: Test, journal: Journal) -> None:
    ran: list[str] = []
    try:
        difference = test(ran)
    except (Exception, SystemExit) as error:
        journal.failed(None, examples=ran[-MAX_LINES:])
        journal.finish(name, error)
        return
    if difference:
        journal.failed(None, examples=ran[-MAX_LINES:], operands=[text[:MAX_TEXT] for text in difference])
    journal.finish(name, AssertionError("the example shows something else") if difference else None)


class _Examples:
    def __init__(self, runner: str, module: str, others: list[str], collecting: bool) -> None:
        self._runner, self._module, self._others, self._collecting = runner, module, others, collecting
        self._shared_globals = cache(partial(_globals_of, module))  # otter runs every case in one namespace

    def in_order(self, files: list[str]) -> list[str]:
        """By name, unless a notebook says where its tests stand."""
        if not (notebook.folder and notebook.waits_for_tests) or self._collecting:
            return sorted(files)
        places = list(getattr(import_module(self._module), "_tests_", ()))
        return sorted(sorted(files), key=lambda file: [*places, _stem(file)].index(_stem(file)))

    def _globals_at(self, file: str) -> dict[str, Any]:
        """A notebook has then run as far as that test, as under otter and nbgrader."""
        names, module = self._shared_globals(), sys.modules[self._module]
        for name in module._reach_(_stem(file)) if notebook.folder and hasattr(module, "_reach_") else ():
            if type(name) is str and not hasattr(builtins, name):  # they may be in another process
                names[name] = getattr(module, name)
        return names

    def in_file(self, file: str) -> Iterator[tuple[str, Test, dict[str, object]]]:
        import doctest

        if not file.endswith(".py"):
            with open(file, encoding="utf-8-sig") as stream:
                text = stream.read()
            if self._runner != "okpy":
                doctest.DocTestParser().parse(text, file)  # a fault in it is the author's
            yield file, partial(self._run_text, file, text), {}
        elif self._runner == "doctest":
            module = import_file(file)
            for test in doctest.DocTestFinder().find(module):
                if test.examples:
                    name = test.name.removeprefix(module.__name__).lstrip(".") or "__doc__"
                    yield f"{file}::{name.replace('.', '::')}", partial(_run_doctest, test), {}
        else:
            yield from self._in_ok_file(file)

    def _run_text(self, file: str, text: str, ran: list[str]) -> Difference:
        owner = file.removeprefix(DOCSTRINGS).partition(".")[0]
        own = owner if owner in self._others else self._module  # the one that the docstring is from
        if self._runner == "okpy":
            return okpy.run_case(okpy.from_docstring(text), f">>> from {own} import *", "", ran)
        names = dict(_globals_of(own)) if file.startswith(DOCSTRINGS) else {"__name__": "__main__"}
        return _run_examples(file, text, names, ran)

    def _in_ok_file(self, file: str) -> Iterator[tuple[str, Test, dict[str, object]]]:
        names: dict[str, Any] = {}
        with open(file, "rb") as stream:
            exec(compile(stream.read(), f"<{file}>", "exec"), names)
        spec = names["test"]
        for number, suite in enumerate(spec["suites"], 1):
            for place, case in enumerate(suite["cases"], 1):
                if case is not None:  # a hidden one leaves only its place in the public files
                    facts = _ok_facts(spec, suite, case) if self._collecting else {}
                    yield f"{file}::{number}::{place}", partial(self._run_ok, file, suite, case), facts

    def _run_ok(self, file: str, suite: dict[str, Any], case: dict[str, Any], ran: list[str]) -> Difference:
        from textwrap import dedent

        if self._runner == "okpy":
            return okpy.run_case(case["code"], suite.get("setup", ""), suite.get("teardown", ""), ran)
        if suite.get("type") == "cell":
            return _run_cell(case["code"], self._globals_at(file), ran)
        return _run_examples(
            file, dedent(case["code"]), self._globals_at(file), ran, suite.get("any_numpy", False)
        )


def _globals_of(module: str) -> dict[str, Any]:
    __import__(module)
    return vars(sys.modules[module])


def _stem(file: str) -> str:
    return file.rpartition("/")[2].removesuffix(".py")


def _run_cell(code: str, names: dict[str, Any], ran: list[str]) -> Difference:
    """A notebook's test cell, which passes unless it raises."""
    import ast

    for statement in ast.parse(code).body:
        ran.append(ast.unparse(statement))
        exec(compile(ast.Module([statement], []), "<test>", "exec"), names)
    return None


def _ok_facts(spec: dict[str, Any], suite: dict[str, Any], case: dict[str, Any]) -> dict[str, object]:
    """As JSON, since they hold floats. What they mean differs between okpy and otter."""
    import json

    settings = {
        "file": {key: spec[key] for key in ("name", "points", "all_or_nothing", "hidden") if key in spec},
        "suite": {key: suite[key] for key in ("type", "scored") if key in suite},
        "case": {key: case[key] for key in ("name", "points", "hidden", "locked") if key in case},
    }
    return {"ok": json.dumps(settings)}


def _run_examples(
    name: str, text: str, names: dict[str, Any], ran: list[str], any_numpy: bool = False
) -> Difference:
    import doctest

    test = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    test.globs = names
    return _run_doctest(test, ran, any_numpy)


def _run_doctest(test: Any, ran: list[str], any_numpy: bool = False) -> Difference:
    """It goes on after a failure, as doctest does, since later tests may need what the rest does."""
    import doctest
    import re

    class Checker(doctest.OutputChecker):
        def check_output(self, want: str, got: str, optionflags: int) -> bool:
            if any_numpy:  # numpy 2 shows `np.True_` and `np.int64(3)` where numpy 1 shows `True` and `3`
                want, got = (re.sub(NUMPY_SCALAR, r"\1\2", each) for each in (want, got))
            return super().check_output(want, got, optionflags)

    failures: list[Any] = []

    class Runner(doctest.DocTestRunner):
        def report_start(self, out: Any, test: Any, example: Any) -> None:
            if not failures:
                ran.append(example.source)

        def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
            failures.append((example.want, got))

        def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
            failures.append(exc_info[1])

    Runner(Checker(), verbose=False).run(test, clear_globs=False)
    if failures and isinstance(failures[0], BaseException):
        raise failures[0]
    return failures[0] if failures else None
