"""Running a notebook, which `grader.model.notebook` has made into one file, cell by cell.

A cell that fails is noted, and the next one runs. Code keeps the file's own line numbers.
"""

from __future__ import annotations

import builtins
import sys
from importlib.machinery import ModuleSpec
from types import CodeType, FunctionType, ModuleType

from .tracebacks import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

HEADER = b"# coding: utf-8, from a notebook\n"
MARKER = b"# %% cell "
MAX_FAILURES = 20
MAY_AWAIT, IS_COROUTINE = 0x2000, 0x80  # flags of `compile` and of code

folder = ""  # of the student's files; empty unless they handed in a notebook
waits_for_tests = False  # whether the cells run only as far as the place of each test
failures: list[dict[str, Any]] = []
after_each_cell: list[Callable[[], None]] = []


def expect_one(own_folder: str) -> None:
    """Supply what a notebook takes for granted."""
    global folder
    folder = own_folder
    builtins.display = _nothing  # type: ignore[attr-defined]
    sys.meta_path.insert(0, _StandIns)


def is_notebook(source: bytes) -> bool:
    return bool(folder) and source.startswith(HEADER)


class _Cell:
    def __init__(self, marker: bytes, first: int, lines: list[bytes], path: str) -> None:
        self.first, self.lines = first, lines
        self.tests = marker.decode(errors="replace").partition(", test ")[2].split()
        self.code: CodeType | None = None
        self.error: Exception | None = None
        try:
            self.code = compile(b"\n" * first + b"\n".join(lines), path, "exec", MAY_AWAIT, dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError) as error:
            self.error = error.with_traceback(None)


def _cells(source: bytes, path: str) -> Iterator[_Cell]:
    lines = source.split(b"\n")
    starts = [number for number, line in enumerate(lines) if not number or line.startswith(MARKER)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield _Cell(lines[start], start + 1, lines[start + 1 : end], path)


def parsable(source: bytes) -> bytes:
    """For whatever parses a whole file. A notebook's cells that Python refuses are left blank."""
    if not is_notebook(source):
        return source
    lines = source.split(b"\n")
    for cell in _cells(source, "<cell>"):
        if cell.error:
            lines[cell.first : cell.first + len(cell.lines)] = [b""] * len(cell.lines)
    return b"\n".join(lines)


def code_objects(source: bytes, path: str) -> list[CodeType]:
    """All that running the file would compile."""
    if is_notebook(source):
        return [cell.code for cell in _cells(source, path) if cell.code]
    return [compile(source, path, "exec", dont_inherit=True)]


_compiled: dict[str, list[_Cell]] = {}


def module_code(source: bytes, path: str) -> CodeType:
    """What Python runs in the place of the file."""
    _compiled[path] = list(_cells(source, path))
    failures[:] = [describe(cell.error, folder) for cell in _compiled[path] if cell.error][:MAX_FAILURES]
    return compile(f"__import__('sys').modules[{__name__!r}].Run(globals(), {path!r})", "<notebook>", "exec")


class Run:
    def __init__(self, names: dict[str, Any], path: str) -> None:
        self._names, self._cells, self._next = names, _compiled[path], 0
        self._places = {test: place for place, cell in enumerate(self._cells) for test in cell.tests}
        if waits_for_tests:
            names.update(
                _tests_=tuple(sorted(self._places, key=self._places.__getitem__)), _reach_=self.reach
            )
        else:
            self.reach("")

    def reach(self, test: str) -> tuple[str, ...]:
        """Run up to that test's last place, or else to the end. Returns the names that have new values."""
        before = dict(self._names)
        while self._next < self._places.get(test, len(self._cells)):
            self._next += 1
            if code := self._cells[self._next - 1].code:
                self._run(code)
        return tuple(name for name, value in self._names.items() if before.get(name, before) is not value)

    def _run(self, code: CodeType) -> None:
        try:
            result = FunctionType(code, self._names)()
            if code.co_flags & IS_COROUTINE:
                __import__("asyncio").run(result)
        except BaseException as error:
            if len(failures) < MAX_FAILURES:
                failures.append(describe(error, folder))
        for tidy in after_each_cell:
            tidy()


def _nothing(*_: object, **__: object) -> Any:
    return _ANYTHING


class _Anything:
    """Takes any call and any attribute, and does nothing."""

    __call__ = _nothing

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self


_ANYTHING = _Anything()


class _StandIns:
    """For the modules that only show things in Jupyter, or run the student's own copy of the tests."""

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        is_stood_in_for = name.partition(".")[0] in ("otter", "IPython")
        return ModuleSpec(name, cls, is_package=True) if is_stood_in_for else None  # type: ignore[arg-type]

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        # By the last two, libraries tell that there is no shell to talk to.
        vars(module).update(__getattr__=_ANYTHING.__getattr__, get_ipython=lambda: None, version_info=(9, 0))
