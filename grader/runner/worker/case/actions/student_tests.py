"""Run the submitted file with pytest, against the `modules` that the case laid in the working directory.

The value says how many tests passed, and which failed. Whether they should have is not known here.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session

MAX_FAILURES = 20
MAX_TEXT = 200


def prepare(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    """Asked here, where no submission can have a say, since it is the machine's fault and never a mark."""
    from importlib.util import find_spec

    if find_spec("pytest") is None:
        raise OSError(f"this assignment needs pytest. Run `{sys.executable} -m pip install pytest`")
    return action | {"path": list(filter(None, sys.path))}


def perform(action: dict[str, Any], session: Session) -> dict[str, Any]:
    students_path, sys.path[:] = sys.path[:], action["path"]  # a submitted file may be called pytest.py
    import io
    from contextlib import redirect_stdout

    import pytest

    for name in action["modules"]:
        _supply(name, session)
    sys.path[:] = students_path
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["-c", os.devnull, "--rootdir", session.folder, "--confcutdir", session.folder]
    options += ["--capture=sys", "--tb=no", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
    counter = _TestCounter(session.entry)
    with redirect_stdout(io.StringIO()):
        pytest.main([session.entry, *options], plugins=[counter])
    return {"passed": counter.passed, "failed": counter.failed, "failures": counter.failures[:MAX_FAILURES]}


def _supply(name: str, session: Session) -> None:
    """Put the case's module in the place of every copy that was handed in, however the tests may reach it.

    No source is left to read: it is compiled without its comments and docstrings, and with random filler.
    So a test that knows the right one by its text, its bytecode or its line numbers fails on that one too.
    """
    with open(name, "rb") as file:
        code = marshal.dumps(compile(_disguised(file.read()), f"<{name}>", "exec"))
    module = name.removesuffix(".py")
    sys.modules.pop(module, None)  # pytest may have imported a standard module of that name
    for folder, _, files in os.walk(session.folder):
        copies = {name}.intersection(files)
        if os.path.basename(folder) == module and (copies or "__init__.py" in files):
            copies.add("__init__.py")
        for path in {os.path.join(folder, copy) for copy in copies} - {session.entry}:
            with open(path, "w") as copy:
                copy.write(f"exec(__import__('marshal').loads(bytes.fromhex({code.hex()!r})))\n")


def _disguised(source: bytes) -> str:
    import ast

    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
        if isinstance(node, ast.FunctionDef):
            filler = (f"_filler = {os.urandom(8).hex()!r}\n" for _ in range(1 + os.urandom(1)[0] % 16))
            node.body[:0] = ast.parse("".join(filler)).body
    return ast.unparse(tree)


class _TestCounter:
    """A plugin for pytest."""

    def __init__(self, entry: str) -> None:
        self._entry = entry
        self.passed = self.failed = 0
        self.failures: list[tuple[str, int, str]] = []  # the test, or nothing for the file; its line; why

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.passed and report.when == "call":
            self.passed += 1
        self.failed += report.failed

    def pytest_collectreport(self, report: Any) -> None:
        self.failed += report.failed

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        import traceback

        error = call.excinfo.value
        name = "" if report.when == "collect" else node.name
        if not name and error.__cause__:
            error = error.__cause__
        lines = [
            at.lineno or 0 for at in traceback.extract_tb(error.__traceback__) if at.filename == self._entry
        ]
        message = str(error).partition("\n")[0]
        why = message if message.startswith("assert ") else f"{type(error).__name__}: {message}"
        self.failures.append((name[:MAX_TEXT], lines[-1] if lines else 0, why.removesuffix(": ")[:MAX_TEXT]))
