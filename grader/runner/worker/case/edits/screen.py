"""Running a program, and then each edit of it, on some cases, all in this process.

Work is counted and not timed, so that the same edits are found on any machine. Each pass of a loop and each
call takes one unit of fuel, and a run ends when it has none left.
"""

from __future__ import annotations

import ast
import builtins
import io
import json
import os
import signal
import sys
import time
import warnings
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, repeat
from operator import length_hint
from types import CodeType, FrameType
from typing import Any

from ...literal import spelling
from .. import notebook
from ..pictures import FIGURES
from ..session import Session, load_bytecode, read_written
from .candidates import Candidate, Function, Loop, Source, candidates

MOST_FUEL = 100_000  # for the program as it is; a case that needs more is left out
FUEL_IF_STUCK = 3000
SLACK, SPARE_FUEL = 3, 300  # an edit may need that many times the fuel, and this much more
COST_OF_A_RUN = 150  # in fuel, as is a character that is compiled
COST_OF_LIBRARIES = {"pandas": 5000, FIGURES: 25_000}  # for each run, since their own work takes no fuel
BACKSTOP_SECONDS = 0.25  # for one long operation, which takes no fuel
SPARE_MEMORY = 128 << 20
MAX_TEXT = 5000  # of an outcome
MAX_REPLY = 150_000
OUTSIDE_THE_SUSPECTS = 2.5  # ranks by which an edit is put back
FUEL = "__fuel__"
STUCK = "stuck"


class _Late(BaseException):
    pass


class _Case:
    def __init__(self, number: int, request: dict[str, Any]) -> None:
        self.number, self.request, self.is_failing = number, request, request["is_failing"]
        self.lines: set[tuple[str, int]] = set()
        self.fuel = FUEL_IF_STUCK if request["is_stuck"] else MOST_FUEL
        self.outcome = STUCK  # of the program as it is


class _File:
    """It compiles only the function that an edit is in, and puts that into the module's code."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.source = path, Source(text)
        with open(path, "rb") as file:
            self._on_disk = file.read()
        self.code = _compile(text, path)
        self._functions = list(_outer_functions(self.source.tree, ""))

    def use(self, code: CodeType) -> None:
        load_bytecode({self.path: (self._on_disk, code)})

    def function_at(self, line: int) -> tuple[Any, str] | None:
        """With the name of its class."""
        return next((each for each in self._functions if each[0].lineno <= line <= each[0].end_lineno), None)

    def edited(self, edit: Candidate) -> tuple[CodeType, int]:
        """The module's code, and how many characters were compiled."""
        source, found = self.source, self.function_at(edit.line)
        start, end = 0, len(source.text)
        if found:
            start, end = source.line_start(found[0].lineno), source.line_start(found[0].end_lineno + 1)
        text = source.text[start : edit.start] + edit.text + source.text[edit.end : end]
        if not found:
            return _compile(text, self.path), len(text)
        function, owner = found
        head = f"class {owner}:\n" if owner else "if 1:\n" if function.col_offset else ""
        new = next(
            each for each in _within(_compile(head + text, self.path)) if each.co_name == function.name
        )
        first_line = min(each.lineno for each in (function, *function.decorator_list))
        return _with_function(self.code, first_line, new), len(text)


class Screen:
    def __init__(self, action: dict[str, Any], session: Session, performers: dict[str, Any]) -> None:
        self._session, self._action, self._performers = session, action, performers
        self._names = {session.folder + name.replace("/", os.sep): name for name in action["sources"]}
        self._cases = [_Case(number, each) for number, each in enumerate(action["cases"])]
        self._program = {"code": session.folder, "entry": session.entry, "start": session.start}
        self._own_modules: set[str] = set()
        self._laid: dict[str, str] = {}
        self._input = builtins.input
        self._spent = 0

    def run(self) -> str:
        """As JSON: each case's outcome, the lines that ran, and the edits that change failing cases alone."""
        _make_safe()
        files = [_File(path, self._action["sources"][name]) for path, name in self._names.items()]
        for file in files:
            file.use(file.code)
        for case in self._cases:
            self._observe(case)
        most = max((case.fuel for case in self._cases if case.outcome != STUCK), default=0)
        for case in self._cases:
            case.fuel = SPARE_FUEL + SLACK * (most if case.is_failing else case.fuel)
        outcomes = {case.outcome: None for case in self._cases}
        kept: list[dict[str, Any]] = []
        size = 0
        for file, edit in self._in_order(files) if self._action["budget"] else ():
            if self._spent > self._action["budget"] or size > MAX_REPLY:
                break
            if changed := self._try(file, edit):
                size += (
                    100 + len(edit.text) + sum(len(each) for each in changed.values() if each not in outcomes)
                )
                outcomes |= dict.fromkeys(changed.values())
                kept.append(edit._asdict() | {"file": self._names[file.path], "changed": changed})
        numbers = {outcome: number for number, outcome in enumerate(outcomes)}
        for each in kept:
            each["changed"] = [[case, numbers[outcome]] for case, outcome in each["changed"].items()]
        ran = sorted({(self._names[path], line) for case in self._cases for path, line in case.lines})
        own = [numbers[case.outcome] for case in self._cases]
        return json.dumps(
            {"outcomes": list(outcomes), "own": own, "edits": kept, "ran": ran, "spent": self._spent}
        )

    def _observe(self, case: _Case) -> None:
        def on_line(frame: FrameType, event: str, value: object) -> Any:
            case.lines.add((frame.f_code.co_filename, frame.f_lineno))
            return on_line

        before = set(sys.modules)
        sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename in self._names else None)
        try:
            case.outcome, case.fuel = self._run_case(case, seconds=8 * BACKSTOP_SECONDS)
        finally:
            sys.settrace(None)
        for name in sys.modules.keys() - before:
            if str(getattr(sys.modules[name], "__file__", "")).startswith(self._session.folder):
                self._own_modules.add(name)

    def _in_order(self, files: list[_File]) -> list[tuple[_File, Candidate]]:
        ran = {line for case in self._cases if case.is_failing for line in case.lines}
        suspects = set(self._action["suspects"])

        def rank(pair: tuple[_File, Candidate]) -> float:
            file, edit = pair
            is_outside = suspects and (found := file.function_at(edit.line)) and found[0].name not in suspects
            return edit.rank + (OUTSIDE_THE_SUSPECTS if is_outside else 0)

        lines = {file: {line for path, line in ran if path == file.path} for file in files}
        return sorted(
            ((file, each) for file in files for each in candidates(file.source, lines[file])), key=rank
        )

    def _try(self, file: _File, edit: Candidate) -> dict[int, str]:
        """The new outcomes, by case. Nothing if it changes a case that passes, or newly crashes one."""
        try:
            code, size = file.edited(edit)
        except (SyntaxError, ValueError, StopIteration, RecursionError):
            return {}
        self._spent += size
        found = file.function_at(edit.line)
        extent = (
            range(found[0].lineno, found[0].end_lineno + 1) if found else range(len(file.source.lines) + 1)
        )
        ran = [case for case in self._cases if (file.path, edit.line) in case.lines]
        near = [case for case in self._cases if any((file.path, line) in case.lines for line in extent)]
        reached = ran if ran and "\n" not in edit.text and edit.text[:1].strip() else near
        passing = [case for case in reached if not case.is_failing]
        failing = [case for case in reached if case.is_failing]
        changed: dict[int, str] = {}
        file.use(code)
        try:
            # Most edits spoil the first case that passes, and most of the rest change nothing.
            for case in (*passing[:1], *failing, *passing[1:]):
                if not changed and case in passing[1:]:
                    break
                outcome, _ = self._run_case(case, BACKSTOP_SECONDS)
                if outcome == case.outcome:
                    continue
                if (
                    not case.is_failing
                    or (_crashes(outcome) and not (_crashes(case.outcome) or case.request["may_raise"]))
                    or (outcome == STUCK)
                ):
                    return {}
                changed[case.number] = outcome
        finally:
            file.use(file.code)
        return changed

    def _run_case(self, case: _Case, seconds: float) -> tuple[str, int]:
        """Its outcomes as JSON, and the fuel that it used."""
        request = case.request
        for name in self._own_modules:
            sys.modules.pop(name, None)
        self._lay_out(request)
        if figures := sys.modules.get(FIGURES):
            figures.forget()
        session = Session(self._program, {"__name__": "__main__"})
        sys.stdin, builtins.input = io.StringIO(request["stdin"]), self._input
        fuel = repeat(None, case.fuel)
        setattr(builtins, FUEL, fuel.__next__)
        outcomes = []
        try:
            _set_alarm(seconds)
            for actions in (request["setup"], *([step] for step in request["steps"])):
                outcomes.append(self._perform(actions, session))
                if "returned" not in outcomes[0] or not length_hint(fuel):
                    break
            _set_alarm(0)
        except _Late:
            self._spent += MOST_FUEL
            return STUCK, case.fuel
        used = case.fuel - length_hint(fuel)
        self._spent += used + COST_OF_A_RUN * len(outcomes) // 2
        self._spent += sum(cost for name, cost in COST_OF_LIBRARIES.items() if name in sys.modules)
        text = json.dumps(outcomes)
        return STUCK if used == case.fuel or len(text) > MAX_TEXT else text, used

    def _lay_out(self, request: dict[str, Any]) -> None:
        os.chdir(self._session.start)
        for name, content in request["files"].items():
            if self._laid.get(name) != content:
                os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
                with open(name, "wb") as file:
                    file.write(content.encode("latin-1"))
                self._laid[name] = content
        for name in (name for step in request["steps"] for name in step.get("collect", ())):
            self._laid.pop(name, None)
            if name not in request["files"]:
                with suppress(OSError):
                    os.remove(name)

    def _perform(self, actions: list[dict[str, Any]], session: Session) -> dict[str, Any]:
        printed = sys.stdout = io.StringIO()
        sys.stderr, session.views = io.StringIO(), {}
        outcome: dict[str, Any]
        try:
            value = None
            for action in actions:
                value = self._perform_one(action, session)
            outcome = {"returned": spelling.literal(value), **session.views}
            outcome |= {"exit_status": 0} if actions and actions[-1]["kind"] == "script" else {}
        except (Exception, SystemExit) as error:
            names = [kind.__name__ for kind in type(error).__mro__[:-1]]
            outcome = {"raised": {"names": names, "message": ""}}
            with suppress(Exception):
                outcome["raised"]["message"] = str(error)
            if isinstance(error, SystemExit):
                outcome["exit_status"] = error.code if isinstance(error.code, int) else int(bool(error.code))
        if actions and "collect" in actions[-1]:
            outcome["files"] = read_written(session.start, actions[-1]["collect"])
        return outcome | {"printed": "" if printed.closed else printed.getvalue()[: MAX_TEXT + 1]}

    def _perform_one(self, action: dict[str, Any], session: Session) -> object:
        """A terminal and a script are only sketched here, since the real ones are slow to set up."""
        if action["kind"] == "terminal":
            builtins.input = _input_with(action["prompts"], self._input)
        elif action["kind"] == "script":
            sys.argv = [os.path.basename(session.entry), *action["arguments"]]
            session.namespace["__file__"] = session.entry
            session.run(session.compile(session.script))
        elif action["kind"] != "inspect":
            return self._performers[action["kind"]](action, session)
        return None


def _crashes(outcome: str) -> bool:
    return outcome == STUCK or '"raised": {' in outcome


def _input_with(prompts: str, plain: Any) -> Any:
    def read(prompt: object = "") -> str:
        line: str = plain() if prompts == "ignore" else plain(prompt)
        if prompts == "echo":
            print(line)
        return line

    return read


def _make_safe() -> None:
    """One edit must not take the process, and so all the others, with it."""

    def late(*_: object) -> None:
        raise _Late

    warnings.simplefilter("ignore")
    os._exit, time.sleep = sys.exit, lambda seconds: None  # type: ignore[assignment]
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGVTALRM, late)
    with suppress(ImportError, OSError, ValueError):
        import resource

        with open("/proc/self/statm") as status:
            size = int(status.read().split()[0]) * resource.getpagesize() + SPARE_MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (size, size))


def _set_alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)


def _compile(text: str, path: str) -> CodeType:
    """With a call that takes fuel at the start of each loop's body and of each function."""
    tree = ast.parse(text)
    pending: list[Any] = [tree]
    for node in pending:
        for field in ("body", "orelse", "handlers", "finalbody", "cases"):
            pending += getattr(node, field, ())
        if isinstance(node, Loop | Function):
            first = node.body[0]
            place = {"lineno": node.lineno, "col_offset": first.col_offset}
            node.body.insert(
                0, ast.Expr(ast.Call(ast.Name(FUEL, ast.Load(), **place), [], [], **place), **place)
            )
    if notebook.is_notebook(text.encode()):
        tree.body = list(_cell_by_cell(tree.body, text))
    return compile(tree, path, "exec", dont_inherit=True)


def _cell_by_cell(statements: list[ast.stmt], text: str) -> Iterator[ast.stmt]:
    """So that one that fails does not stop the others."""
    starts = [at for at, line in enumerate(text.encode().split(b"\n"), 1) if line.startswith(notebook.MARKER)]
    for _, cell in groupby(statements, key=lambda each: bisect(starts, each.lineno)):
        guarded: Any = ast.parse("try: pass\nexcept Exception: pass").body[0]
        guarded.body = list(cell)
        yield guarded


def _outer_functions(node: Any, owner: str) -> Iterator[tuple[Any, str]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield child, owner
        elif isinstance(child, ast.stmt):
            yield from _outer_functions(child, child.name if isinstance(child, ast.ClassDef) else owner)


def _within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _within(constant)


def _with_function(code: CodeType, first_line: int, new: CodeType) -> CodeType:
    def replaced(constant: object) -> object:
        if not isinstance(constant, CodeType):
            return constant
        if (constant.co_name, constant.co_firstlineno) == (new.co_name, first_line):
            return new
        is_class = not constant.co_flags & 1  # a function's code is optimised
        return _with_function(constant, first_line, new) if is_class else constant

    return code.replace(co_consts=tuple(map(replaced, code.co_consts)))
