"""Noting what each statement of the student's wrote, and which earlier writes it read."""

from __future__ import annotations

import os
import sys
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType

from ..notebook import parsable
from . import origins
from .origins import Event, captured, shown
from .statements import Path, Statement, by_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any

MAX_LINES = 60_000  # that are traced in one step
MAX_SOURCE = 150_000  # bytes
MAX_STEPS = 150  # of a run that can be stepped through
MAX_VARIABLES = 12
MAX_PRINTED = 30  # lines that are followed back
MAX_CALLS = 50
MAX_RETURNS = 6  # into one statement
CODE = (FunctionType, BuiltinFunctionType, MethodType, ModuleType, type)
ABSENT = object()


class TooLong(Exception):
    pass


class Tracer:
    """What one step writes, a later one may read, so it lasts for the whole case."""

    def __init__(self, folder: str, is_own: Any = None) -> None:
        self._folder, self._is_own = folder, is_own or (lambda path: path.startswith(folder))
        self._statements: dict[str, dict[int, Statement]] = {}
        self.writers: dict[object, Event] = {}  # of each attribute, item, global and container's contents
        self.holders: dict[int, object] = {}  # an address stands for an object only for as long as it lives
        self.calls: list[Call] = []
        self.events = 0
        self._begin()

    def _begin(self) -> None:
        self.lines = 0
        self.steps: list[dict[str, Any]] = []
        self.returned: Event | None = None
        self.raised: tuple[object, Event] | None = None
        self._printed: list[tuple[Event, str]] = []
        self._called: dict[str, None] = {}
        self._is_whole = True

    def start(self) -> None:
        self._begin()
        self.calls.clear()
        sys.settrace(self._on_call)

    def give_up(self) -> None:
        sys.settrace(None)
        self._is_whole = False
        self.writers.clear()  # they may since have been overwritten unseen

    def stop(self) -> dict[str, Any]:
        """Under the names of `Trace`'s fields."""
        is_whole = self._is_whole and sys.gettrace() == self._on_call
        sys.settrace(None)
        trace: dict[str, Any] = {"calls": list(self._called)[:MAX_CALLS]}
        if not is_whole:
            return trace
        lines = [(event, line) for event, text in self._printed for line in text.split("\n") if line.strip()]
        trace["printed"] = [
            [line, self._plain(origins.of_line(each, line))] for each, line in lines[:MAX_PRINTED]
        ]
        trace["returned"] = self._plain(origins.of_value(self.returned)) if self.returned else []
        trace["raised"] = self._plain(origins.of_exception(self.raised[1])) if self.raised else []
        trace["steps"] = self.steps if self.lines <= MAX_STEPS else []
        return trace

    def printed(self, text: str) -> None:
        """By the statement that is running. The pieces that one `print` writes are joined."""
        call = self.calls[-1] if self.calls and self._is_whole else None
        if call is None or call.statement is None or len(self._printed) > MAX_PRINTED:
            return
        if call.printing and self._printed and self._printed[-1][0] is call.printing:
            self._printed[-1] = call.printing, self._printed[-1][1] + text
        else:
            call.printing = call.event("ran", "", None)
            self._printed.append((call.printing, text))

    def _on_call(self, frame: FrameType, event: str, value: object) -> Any:
        code = frame.f_code
        if not self._is_own(code.co_filename) or code.co_name in (
            "<listcomp>",
            "<setcomp>",
            "<dictcomp>",
            "<genexpr>",
            "<lambda>",
        ):
            return None
        try:
            call = getattr(frame.f_trace, "__self__", None)  # a generator is resumed
            if not isinstance(call, Call):
                call = Call(self, frame, self._read(code.co_filename))
            self._called[code.co_name] = None
            self.calls.append(call)
            return call.on_event
        except Exception:  # nothing that goes wrong here may reach the program
            return self.give_up()

    def _read(self, path: str) -> dict[int, Statement]:
        if path not in self._statements:
            with open(path, "rb") as file:
                source = file.read(MAX_SOURCE + 1)
            self._statements[path] = by_line(parsable(source)) if len(source) <= MAX_SOURCE else {}
        return self._statements[path]

    def frame_at(self, place: tuple[str, int, str]) -> dict[str, Any]:
        path, line, function = place
        file = path[len(self._folder) :].replace(os.sep, "/")
        return {"file": file, "line": line, "function": function, "repeats": 1}

    def _plain(self, chain: list[Event]) -> list[dict[str, Any]]:
        return [
            {
                "frame": self.frame_at(each.place),
                "how": each.how,
                "name": each.name,
                "value": shown(each.value),
                "variables": [[name, shown(value)] for name, value in each.variables],
            }
            for each in chain
        ]


class Call:
    """One call of a function, or the run of a module's top level."""

    def __init__(self, tracer: Tracer, frame: FrameType, statements: dict[int, Statement]) -> None:
        self._tracer, self._statements, self._code = tracer, statements, frame.f_code
        self._globals, self._locals = frame.f_globals, frame.f_locals
        self._writers: dict[str, Event] = {}  # of its own variables
        self._tests: dict[Statement | None, Event] = {}  # the latest run of each
        self.statement: Statement | None = None  # the one that is running
        self.reads: list[Event] = []
        self.printing: Event | None = None
        self._returns = 0
        self._before: list[object] = []
        self._seen: list[tuple[str, object]] = []
        self._is_raising = False
        caller = tracer.calls[-1] if tracer.calls else None
        for name in self._code.co_varnames[: self._code.co_argcount + self._code.co_kwonlyargcount]:
            value = self._locals.get(name)
            if name != "self" and not issubclass(type(value), CODE):
                self._writers[name] = self._argument(name, captured(value), caller)

    def _argument(self, name: str, value: object, caller: Call | None) -> Event:
        reads = [each for each in caller.reads if shown(each.value) == shown(value)] if caller else []
        computed = [each for each in caller.reads if type(each.value) is not str] if caller else []
        self._tracer.events += 1
        place = self._code.co_filename, self._code.co_firstlineno, self._code.co_name
        return Event(self._tracer.events, place, "passed", name, value, reads or computed, None)

    def on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        try:
            self._locals = frame.f_locals
            if event == "line":
                self._on_line(frame.f_lineno)
            elif event == "exception":
                self._on_exception(value[1], frame.f_lineno)
            elif event == "return":
                self._on_return(value, frame.f_lineno)
            return self.on_event
        except Exception:  # nothing that goes wrong here may reach the program
            return self._tracer.give_up()

    def _on_line(self, line: int) -> None:
        tracer, statement = self._tracer, self._statements.get(line)
        tracer.lines += 1
        if tracer.lines > MAX_LINES:
            raise TooLong
        if statement is self.statement and not self._is_raising:
            return
        self._finish(line)
        self._note_step(line)
        self.statement, self.printing, self._returns, self._is_raising = statement, None, 0, False
        self.reads = []
        if statement is None:
            return
        found = [(path, *self._follow(path)) for path in statement.reads]
        self.reads = [writer for _, _, writer in found if writer]
        if statement.guards_a_raise:
            self._seen = [
                (path.text, captured(value)) for path, value, _ in found if _is_data(path.name, value, path)
            ]
        if statement.is_shared:
            self._before = [self._state(path) for path in (*statement.writes, *statement.changes)]

    def _state(self, path: Path) -> object:
        value = self._follow(path)[0]
        return id(value), len(value) if type(value) in origins.CONTAINERS else 0

    def _finish(self, next_line: int) -> None:
        """What the statement that has just run wrote."""
        statement = self.statement
        if statement is None or self._is_raising:
            return
        if statement.body and not statement.is_loop:
            self._tests[statement] = test = self.event(
                "true" if next_line in statement.body else "false", "", None
            )
            test.variables = self._seen if statement.guards_a_raise else []
        if statement.is_loop and statement.body and next_line not in statement.body:
            return
        for number, path in enumerate((*statement.writes, *statement.changes)):
            if statement.is_shared and self._before[number] == self._state(path):
                continue
            if number < len(statement.writes):
                self._assign(path)
            else:
                self._change(path)
        if statement.is_loop and statement.writes:
            writer = self._follow(statement.writes[0])[1]
            self._tests |= {statement: writer} if writer else {}

    def _assign(self, path: Path) -> None:
        value, _, holder, key = self._locate(path)
        if value is ABSENT or issubclass(type(value), CODE):
            return
        event = self.event("assigned", path.text, captured(value))
        if holder is None:
            self._writers[path.name] = event
        else:
            self._tracer.holders[id(holder)] = holder
            self._tracer.writers[id(holder), key] = event

    def _change(self, path: Path) -> None:
        value, writer = self._follow(path)
        if value is not ABSENT:
            event = self.event("changed", path.text, captured(value))
            event.reads = [*self.reads, writer] if writer and writer not in self.reads else self.reads
            self._tracer.holders[id(value)] = value
            self._tracer.writers[id(value)] = event

    def _on_exception(self, error: object, line: int) -> None:
        tracer, statement = self._tracer, self.statement
        if statement is None or (statement.is_loop and isinstance(error, StopIteration)):
            return
        self._is_raising = True
        if tracer.raised is None or tracer.raised[0] is not error:
            event = self.event("raised" if statement.guards_a_raise else "ran", "", None)
            if statement.guards_a_raise and (statement.is_shared or not statement.parent):
                event.variables, event.test = self._seen, None  # the test is on this very line
            tracer.raised = error, event

    def _on_return(self, value: object, line: int) -> None:
        tracer = self._tracer
        self._finish(0)
        if self in tracer.calls:
            del tracer.calls[tracer.calls.index(self) :]
        if self._is_raising or self.statement is None or self._code.co_name == "<module>":
            return
        event = self.event("returned", self._code.co_name, captured(value))
        self._note_step(line, event)
        self.statement = None
        if not tracer.calls:
            tracer.returned = event
            return
        caller = tracer.calls[-1]
        caller._returns += 1
        caller.reads = [*caller.reads[: -1 if caller._returns > MAX_RETURNS else None], event]

    def event(self, how: str, name: str, value: object) -> Event:
        assert self.statement
        self._tracer.events += 1
        place = self._code.co_filename, self.statement.line, self._code.co_name
        return Event(
            self._tracer.events, place, how, name, value, self.reads, self._tests.get(self.statement.parent)
        )

    def _follow(self, path: Path) -> tuple[Any, Event | None]:
        """Its value, or ABSENT, and the last event that wrote as much of the path as exists."""
        value, writer, _, _ = self._locate(path)
        return value, writer

    def _locate(self, path: Path) -> tuple[Any, Event | None, object, object]:
        """Also what holds it and under which key, unless it is a variable of this call."""
        writers = self._tracer.writers
        holder: Any = None
        key: Any = path.name
        if key in self._locals and self._locals is not self._globals:
            value, writer = self._locals[key], self._writers.get(key) or self._enclosing(key)
        else:
            holder = self._globals
            value, writer = holder.get(key, ABSENT), writers.get((id(holder), key))
        for kind, part in path.parts:
            writer = _later(writer, writers.get(id(value)))
            holder, key = (
                value,
                self._locals.get(part, self._globals.get(part)) if kind == "variable" else part,
            )
            value = _attribute(holder, key) if kind == "attribute" else _item(holder, key)
            if value is ABSENT:
                return (
                    ABSENT,
                    writer if type(holder) in (*origins.CONTAINERS, *origins.SCALARS) else None,
                    None,
                    None,
                )
            own = writers.get((id(holder), key))
            if own and (type(value) not in origins.SCALARS or own.value is value):
                writer = own
        return value, _later(writer, writers.get(id(value))), holder, key

    def _enclosing(self, name: str) -> Event | None:
        calls = reversed(self._tracer.calls) if name in self._code.co_freevars else ()
        return next((call._writers[name] for call in calls if name in call._writers), None)

    def _note_step(self, line: int, returned: Event | None = None) -> None:
        """The state before that line runs, or as the call returns."""
        tracer = self._tracer
        if tracer.lines > MAX_STEPS:
            return
        variables = [[name, shown(captured(value))] for name, value in self._variables()]
        step = {"frame": tracer.frame_at((self._code.co_filename, line, self._code.co_name))}
        returns = shown(returned.value) if returned else None
        tracer.steps.append(step | {"variables": variables[:MAX_VARIABLES], "returns": returns})

    def _variables(self) -> Iterator[tuple[str, object]]:
        for name, value in list(self._locals.items()):
            if name == "self":
                yield from ((f"self.{key}", each) for key, each in _attributes(value).items())
            elif _is_data(name, value):
                yield name, value


def _is_data(name: object, value: object, path: Path | None = None) -> bool:
    is_named = type(name) is str and name.isidentifier() and not name.startswith("__")
    is_bare_self = name == "self" and not (path and path.parts)
    return is_named and not is_bare_self and value is not ABSENT and not issubclass(type(value), CODE)


def _later(one: Event | None, other: Event | None) -> Event | None:
    return other if other and (one is None or other.number > one.number) else one


def _attributes(holder: object) -> dict[str, Any]:
    try:
        own = object.__getattribute__(holder, "__dict__")
    except AttributeError:
        return {}
    return own if type(own) is dict else {}


def _attribute(holder: object, name: str) -> object:
    return _attributes(holder).get(name, ABSENT)


def _item(holder: Any, key: Any) -> object:
    kind = type(holder)
    if kind in (list, tuple, str) and type(key) is int and -len(holder) <= key < len(holder):
        return holder[key]
    return holder.get(key, ABSENT) if kind is dict and type(key) in (int, str) else ABSENT
