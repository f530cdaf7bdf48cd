"""What a running program does that a rule asks about: what it loads and calls, and whether it recurses.

Watching is slow and takes up stack, so it is done in a second run of a case, which no verdict rests on.
A set of questions is an integer here, with a bit for each.
"""

from __future__ import annotations

import builtins
import os
import sys
from types import FunctionType, ModuleType

from .static_rules import MAX_PLACES, Inspector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

    from .scopes import Program
    from .session import Session
    from .static_rules import Place

    Start = tuple[str, int, str]  # of a function or a module, as `Scope.start` has it
    Stack = list[
        tuple[FrameType, int]
    ]  # the student's calls under way, each with the questions that cover it


EVALUATED = ("<string>", "<module>")
MAX_EVENTS = 200_000  # calls and returns in one step; the rest of it runs unwatched
OPTIMIZED, GENERATOR, COROUTINE = 0x1, 0x20, 0x280  # flags of a code object
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


class RuleWatcher:
    def __init__(self, program: Program, questions: list[Any], handed: list[str], session: Session) -> None:
        """`handed` are names that the case itself passes in, so to call one is not the student's idea."""
        self._session, self._questions = session, questions
        inspector = Inspector(program, everywhere=True)
        self._files = {os.path.normpath(session.folder + each.file): each.file for each in program.scopes}
        self._everywhere = self._recursion = 0
        self._sought: dict[tuple[str, str], list[int]] = {}  # by kind, and the last part of the name
        self._roots: dict[Start, int] = {}  # the functions that the questions name
        self._generators: dict[Start, int] = {}  # those that they call, which may run after they return
        self._unnamed: list[int] = []  # the questions whose function only a run can find
        self._written: dict[tuple[Start, int], set[Place]] = {}  # what the text of each has, by question
        for number, (kind, name, within) in enumerate(questions):
            self._prepare(number, inspector, program)
            self._everywhere |= (not within) << number
            self._recursion |= (kind == "recursion") << number
            if kind == "imports" or name.rpartition(".")[2] not in handed:
                key = name.rpartition(".")[2] if kind == "calls" else ""
                self._sought.setdefault((kind, key), []).append(number)
        self._starts: dict[int, tuple[CodeType, Start | None]] = {}  # by the code's id, which is quick
        self._met: set[tuple[Start, int]] = set()
        self._noted: list[set[Place]] = [set() for _ in questions]
        self._entered = self._events = 0
        self._stack: Stack = []
        self._hook: object = None

    def _prepare(self, number: int, inspector: Inspector, program: Program) -> None:
        kind, name, within = self._questions[number]
        roots = inspector.defined(within)
        if within and not roots:
            self._unnamed.append(number)
        for starts, scopes in (
            (self._roots, [inner for root in roots for inner in root.with_inner()]),
            (self._generators, inspector.reached(roots)),
        ):
            for scope in scopes:
                starts[scope.start] = starts.get(scope.start, 0) | 1 << number
        for scope in program.scopes if kind != "recursion" else ():
            if scope.is_function if within else scope.parent is None:
                places = inspector.places(kind, name, scope.with_inner(), bool(within))
                self._written.setdefault((scope.start, number), set()).update(places)

    def start(self) -> None:
        self._session.before_each_step.append(self._renew)
        sys.addaudithook(self._audit)
        self._watch_imports()
        self._renew()

    def _renew(self) -> None:
        for number in self._unnamed:
            for name in self._questions[number][2]:
                if start := self._start_of_value(self._session.namespace.get(name)):
                    self._roots[start] = self._roots.get(start, 0) | 1 << number
        self._events, self._stack = 0, []
        self._session.afterwards.append(self._check_hook)
        self._watch_threads()
        self._hook = self._profile(self._stack, self._everywhere)
        sys.setprofile(self._hook)

    def _check_hook(self) -> None:
        if sys.getprofile() is not self._hook:  # the step was long, or the program has a profiler of its own
            self._session.recorder.note_for_rules(whole=False)

    def _start_of_value(self, value: object) -> Start | None:
        """Of `solve = cache(search)`, say."""
        for inner in (value, getattr(value, "__wrapped__", None), getattr(value, "func", None)):
            if isinstance(inner, FunctionType):
                return self._start_of(inner.__code__)
        return None

    def _start_of(self, code: CodeType) -> Start | None:
        """None unless it is the student's."""
        if id(code) not in self._starts:
            path = code.co_filename
            file = None if path.startswith("<") else self._files.get(os.path.abspath(path))
            line = 1 if code.co_name == "<module>" else code.co_firstlineno
            self._starts[id(code)] = code, (file, line, code.co_name) if file else None
        return self._starts[id(code)][1]

    def _watch_threads(self) -> None:
        """A thread is covered by the questions that cover the call which is waiting for it."""

        def begin(frame: FrameType, event: str, argument: object) -> None:
            sys.setprofile(self._profile([], self._covering()))

        if set_profile := getattr(sys.modules.get("threading"), "setprofile", None):
            set_profile(begin)

    def _covering(self) -> int:
        return next((covering for _, covering in self._stack[-1:]), self._everywhere)

    def _profile(self, stack: Stack, outside: int) -> Callable[[FrameType, str, Any], None]:
        """The hook for one thread."""
        running: dict[Start | None, int] = {}

        def hook(frame: FrameType, event: str, argument: Any) -> None:
            self._events += bool(stack)
            if self._events > MAX_EVENTS:
                sys.setprofile(None)
                stack.clear()
                self._session.recorder.note_for_rules(whole=False)
            elif event == "call" and (start := self._start_of(frame.f_code)):
                covering = self._enter(frame.f_code, start, stack[-1][1] if stack else outside)
                if running.get(start) and covering & self._recursion:
                    self._recur(frame, stack)
                running[start] = running.get(start, 0) + 1
                stack.append((frame, covering))
            elif not stack:
                return
            elif event == "return" and frame is stack[-1][0]:
                running[self._start_of(stack.pop()[0].f_code)] -= 1
            elif event == "c_call" and self._is_theirs(frame, stack):
                self._call(argument.__name__, argument, *stack[-1])
            elif event == "call" and frame.f_back and self._is_theirs(frame.f_back, stack):
                self._call_library(frame, *stack[-1])

        return hook

    def _is_theirs(self, frame: FrameType, stack: Stack) -> bool:
        """Whether it is the student's latest call, or text that this gave to `eval`."""
        latest = stack[-1][0]
        return frame is latest or (
            frame.f_back is latest and (frame.f_code.co_filename, frame.f_code.co_name) == EVALUATED
        )

    def _enter(self, code: CodeType, start: Start, covering: int) -> int:
        """The questions that cover this call, given those that cover its caller."""
        named = self._roots.get(start, 0) if is_function(code) else 0
        covering |= named | (self._generators.get(start, 0) if is_generator(code) else 0)
        if (start, covering) not in self._met:
            self._met.add((start, covering))
            for number in _numbers(covering):
                self._note(number, *self._written.get((start, number), ()))
        if new := (named | (self._everywhere if is_function(code) else 0)) & ~self._entered:
            self._entered |= new
            for number in _numbers(new):
                self._session.recorder.note_for_rules(question=number, entered=True)
        return covering

    def _recur(self, frame: FrameType, stack: Stack) -> None:
        unseen = [number for number in _numbers(self._recursion & stack[-1][1]) if not self._noted[number]]
        if unseen:
            self._events += len(stack)
            if (depth := recurring_call(frame, [each for each, _ in stack])) is not None:
                for number in unseen:
                    self._note_at(number, stack[-1][0], stack[depth][1])

    def _call_library(self, frame: FrameType, caller: FrameType, covering: int) -> None:
        """Only a module's functions, since Python also runs methods by itself, such as a property."""
        code = frame.f_code
        function = frame.f_globals.get(code.co_name)
        if isinstance(function, FunctionType) and function.__code__ is code:
            self._call(code.co_name, function, caller, covering)
            if (function.__module__, code.co_name) == ("importlib", "import_module"):
                self._import([frame.f_locals["name"]], caller, covering)

    def _call(self, name: str, function: object, caller: FrameType, covering: int) -> None:
        for number in self._sought.get(("calls", name), ()):
            if _is_called(function, self._questions[number][1]):
                self._note_at(number, caller, covering)

    def _watch_imports(self) -> None:
        plain_import = builtins.__import__

        def watched(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            module = plain_import(name, globals, locals, fromlist, level)
            self._watch_threads()
            caller = sys._getframe(1)
            for_c_code = globals is not None and fromlist is not None and not fromlist  # as `re.sub` imports
            if not (level or for_c_code) and self._stack and self._is_theirs(caller, self._stack):
                self._import([name, *(f"{name}.{part}" for part in fromlist or ())], *self._stack[-1])
            return module

        builtins.__import__ = watched

    def _import(self, paths: list[str], caller: FrameType, covering: int) -> None:
        for number in self._sought.get(("imports", ""), ()):
            name = self._questions[number][1]
            if any(f"{path}.".startswith(f"{name}.") for path in paths) and not self._is_own_module(name):
                self._note_at(number, caller, covering)

    def _is_own_module(self, name: str) -> bool:
        top = name.partition(".")[0]
        if module := sys.modules.get(top):
            return os.path.abspath(getattr(module, "__file__", None) or "") in self._files
        return any(top in file.removesuffix(".py").split("/") for file in self._files.values())

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """This sees each module that is run, also in the part of a step that is not watched."""
        if event == "exec" and hasattr(arguments[0], "co_name") and (start := self._start_of(arguments[0])):
            self._enter(arguments[0], start, self._everywhere)

    def _note_at(self, number: int, caller: FrameType, covering: int) -> None:
        if covering >> number & 1 and (start := self._start_of(caller.f_code)):
            self._note(number, (start[0], caller.f_lineno or 1, True))

    def _note(self, number: int, *places: Place) -> None:
        noted = self._noted[number]
        for place in sorted(set(places) - noted):
            if sum(each[2] == place[2] for each in noted) < MAX_PLACES:
                noted.add(place)
                self._session.recorder.note_for_rules(question=number, place=place)


def _numbers(questions: int) -> list[int]:
    return [number for number in range(questions.bit_length()) if questions >> number & 1]


def _is_called(function: object, name: str) -> bool:
    """Its own name is the last part of `name`, which may be such as `math.sqrt` or `list.sort`."""
    owner_name, _, last = name.rpartition(".")
    owner = sys.modules.get(owner_name) or getattr(builtins, owner_name, None)
    if isinstance(owner, ModuleType):
        return vars(owner).get(last) is function
    return not owner_name or (isinstance(owner, type) and isinstance(getattr(function, "__self__", 0), owner))


def is_function(code: CodeType) -> bool:
    return bool(code.co_flags & OPTIMIZED) and code.co_name not in COMPREHENSIONS


def is_generator(code: CodeType) -> bool:
    return bool(code.co_flags & (GENERATOR | COROUTINE))


def recurring_call(frame: FrameType, callers: list[FrameType]) -> int | None:
    """The place among the student's `callers` of the call that `frame` repeats, if there is one.

    A function that starts while it is already running need not have called itself. One decorator's wrapper
    serves many functions, a student's own `map` may be used inside itself with another function, and one
    generator can be fed by another of its kind.
    """
    code = frame.f_code
    if not is_function(code):
        return None
    is_direct = True
    for depth in reversed(range(len(callers))):
        caller = callers[depth]
        if caller.f_code is code and _repeats(frame, callers[depth:], is_direct):
            return depth
        is_direct = is_direct and not is_function(caller.f_code)
    return None


def _repeats(frame: FrameType, cycle: list[FrameType], is_direct: bool) -> bool:
    code, earlier = frame.f_code, cycle[0]
    if is_generator(code):  # it is only resumed here, so the text must tell who made it
        return any(code.co_name in (*each.f_code.co_names, *each.f_code.co_freevars) for each in cycle)
    parameters = () if is_direct else code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    now, before = frame.f_locals, earlier.f_locals
    # A bound method or a lambda that is passed down is made anew each time, so it is known by its code.
    return all(
        now.get(name) is before.get(name) for name in code.co_freevars if callable(now.get(name))
    ) and all(
        _code(now.get(name)) is _code(before.get(name)) for name in parameters if callable(now.get(name))
    )


def _code(function: object) -> object:
    return getattr(function, "__code__", function)
