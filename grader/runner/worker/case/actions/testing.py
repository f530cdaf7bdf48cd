"""Run the submitted file with pytest, against the `modules` that the case laid in the working directory.

The value says how many tests passed, and which failed. Whether they should have is not known here.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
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
    import io
    from contextlib import redirect_stdout

    students_path, sys.path[:] = sys.path[:], action["path"]  # a submitted file may be called pytest.py
    import pytest

    sys.path[:] = students_path
    sys.meta_path.insert(0, _Implementations(action["modules"]))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["-c", os.devnull, "--rootdir", session.folder, "--confcutdir", session.folder]
    options += ["--capture=sys", "--tb=no", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
    tally = _Tally(session.entry)
    with redirect_stdout(io.StringIO()):
        pytest.main([session.entry, *options], plugins=[tally])
    return {"passed": tally.passed, "failed": tally.failed, "failures": tally.failures[:MAX_FAILURES]}


class _Implementations:
    """Imports the case's modules ahead of any that were handed in, and leaves no source to read.

    Each is compiled without its comments and docstrings, and with random filler. So a test that knows the
    right one by its text, its bytecode or its line numbers fails on the right one too.
    """

    def __init__(self, files: list[str]) -> None:
        self._code = {}
        for name in files:
            with open(name, "rb") as file:
                self._code[name.removesuffix(".py")] = compile(_disguised(file.read()), f"<{name}>", "exec")
            os.remove(name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._code else None  # type: ignore[arg-type]

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(self._code[module.__name__], vars(module))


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


class _Tally:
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
