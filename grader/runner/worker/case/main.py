"""The process of one case: perform the set-up and then each step, and record what each did.

Student code shares this process and can write any record it likes. That gains it nothing: the right
answers are not here, and time, memory and output are measured from outside.
"""

from __future__ import annotations

import atexit
import marshal
import os
import sys
from os import _exit, fstat, getpid, write
from os import open as open_file

from ..literal import spelling
from . import notebook, pictures
from .actions import PERFORM, prepare
from .forks import CASE_ENDED, Forks
from .json_text import as_json
from .loops.listener import Listener
from .recorder import Recorder, enable_stack_samples
from .session import (
    READ,
    EntryFinder,
    Session,
    Streams,
    enter_folder,
    hide_own_frames,
    read_written,
    shadowing_modules,
    start_session,
)
from .suites.pytests import installed_plugins
from .tracebacks import describe, describe_quietly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
FRAMES_OF_AN_ACTION = 5  # `_run_case`, `resume`, `_perform`, the action's `perform`, and `Session.run`

on_error: Callable[[BaseException], None] | None = None  # confinement sets it, to find its refusals


def read_message(path: str) -> dict[str, Any]:
    """The supervisor wrote it, with this very interpreter."""
    descriptor = open_file(path, READ)
    message: dict[str, Any] = marshal.loads(os.read(descriptor, fstat(descriptor).st_size))
    os.close(descriptor)
    return message


def import_ahead(modules: list[str]) -> None:
    for name in modules:
        try:
            __import__(name)
            if name == "pytest":
                installed_plugins()
        except Exception:
            continue  # the student's own import will fail in the same way, and be reported


def take_over_drawing() -> None:
    """After `import_ahead`, which has imported only those that the program may use."""
    for module in filter(None, map(sys.modules.get, (pictures.FIGURES, pictures.SCREEN))):
        _quietly(module.take_over)


def warm_up() -> None:
    """Run a made-up case, so that every case inherits the interpreter's warm caches."""
    import keyword  # any small module will do

    program = {
        "module": "warm_up",
        "code": os.sep,
        "start": os.sep,
        "entry": keyword.__file__,
        "form": "module",
    }
    step = {"kind": "evaluate", "statements": "open(path).close()", "expression": "print(end='')"}
    actions = prepare([{"kind": "import", "names": ["iskeyword"]}, step], program)
    sys.meta_path.insert(0, EntryFinder(program["module"], program["entry"]))
    for _ in range(10):
        as_json(_perform(actions, Session(program, {"path": os.devnull})))
        sys.modules.pop("warm_up", None)
    del sys.meta_path[0]


def serve(
    program: dict[str, Any], reply: int, notes: int, stdout: int, await_request: Callable[[], dict[str, Any]]
) -> NoReturn:
    """All that comes before `await_request` is the same for each of a submission's cases, so it may fork.

    The descriptors need be open only once it has returned. `stdout` is a copy that the program leaves alone.
    """
    session, ours = start_session(program), shadowing_modules(program)
    hide_own_frames(FRAMES_OF_AN_ACTION)
    session.reply, session.on_error = reply, on_error
    session.streams = Streams(stdout)
    Listener(session.folder, notes).listen()
    enable_stack_samples(notes, program["io"])
    session.recorder = Recorder(notes, session.folder, stdout)
    session.recorder.watch_input(sys.stdin)
    request = await_request()
    try:
        enter_folder(program, ours)
        _run_case(request, session, reply, stdout)
    finally:
        _exit(1)


def _run_case(request: dict[str, Any], session: Session, reply: int, stdout: int) -> None:
    streams, recorder = session.streams, session.recorder
    if request["traced"]:
        recorder.watch_output()
        recorder.watch_sudden_exit()
    steps, own_pid, ended_well = request["steps"], getpid(), 0
    last, forks, drawn = len(steps), None, None
    if request.get("forks"):
        forks = Forks(request["forks"], session.folder, request["seconds"])
    if request["traced"] and not steps:
        drawn = pictures.Pictures(session.start)

    def record(channels: dict[str, Any]) -> None:
        if getpid() != own_pid:  # a fork of the program has come to its end, and the case goes on without it
            _quietly(streams.flush_all)
            _exit(channels.get("exit_status", int("raised" in channels)))
        recorder.stop_tracing()
        while session.afterwards:
            _quietly(session.afterwards.pop())
        if recorder.outcome and recorder.outcome == last:
            _quietly(_wind_down)
            streams.flush_all()
        streams.flush_output()
        if recorder.outcome and "collect" in steps[recorder.outcome - 1]:
            channels["files"] = read_written(session.start, steps[recorder.outcome - 1]["collect"])
        channels["printed_up_to"] = fstat(stdout).st_size
        if notebook.failures:
            channels["failed_cells"], notebook.failures = notebook.failures, []
        if (shown := drawn) and recorder.outcome == last:
            _quietly(lambda: channels.update(images=shown.collect()))
        write(reply, as_json(channels).encode() + b"\n")

    def resume(abandoned: dict[str, Any] | None = None) -> NoReturn:
        """Do all that is left. Code that is abandoned calls this with its channels, and is never resumed."""
        nonlocal own_pid, last, ended_well, drawn
        channels = abandoned or _perform(request["setup"], session)
        record(channels)
        ready = recorder.outcome or "returned" in channels
        if ready and not recorder.outcome and forks:
            own = forks.next_case()
            own_pid, recorder.outcome, last, ended_well = getpid(), own.start, own.stop, CASE_ENDED
        elif ready and not recorder.outcome and request["traced"]:
            drawn = pictures.Pictures(session.start)  # the trial has those of the set-up
        while ready and recorder.outcome < last:
            recorder.outcome += 1
            for prepare_for_it in session.before_each_step:
                prepare_for_it()
            if request["traced"]:
                recorder.watch_returns(session.namespace)
                recorder.start_tracing()
            record(_perform([steps[recorder.outcome - 1]], session))
        _exit(ended_well)

    session.abandon = resume
    resume()


def _perform(actions: list[dict[str, Any]], session: Session) -> dict[str, Any]:
    """The channels of one outcome, but for what was printed: that is read from outside."""
    value, is_script, session.views = None, False, {}
    try:
        for action in actions:
            is_script = action["kind"] == "script"
            value = PERFORM[action["kind"]](action, session)
    except SystemExit as error:
        if is_script:
            _print_exit_message(error)
        return _failure(error, session.folder) | {"exit_status": _exit_status(error)}
    except BaseException as error:
        if on_error:
            on_error(error)
        return _failure(error, session.folder) | ({"exit_status": 1} if is_script else {})
    return {"returned": spelling.literal(value)} | ({"exit_status": 0} if is_script else session.views)


def _failure(error: BaseException, folder: str) -> dict[str, Any]:
    channels = {"raised": describe(error, folder)}
    try:
        if error.__context__ is not None:
            channels["handling"] = describe_quietly(error.__context__, folder)
    except Exception:
        pass  # the outcome stands without it
    return channels


def _exit_status(error: SystemExit) -> int:
    """What a Unix shell would see, on every system."""
    code = vars(SystemExit)["code"].__get__(error)  # a subclass could put code of its own in the way
    if code is None:
        return 0
    if issubclass(type(code), int):
        return int.__mod__(code, 256)
    return 1  # anything else is a message


def _print_exit_message(error: SystemExit) -> None:
    code = vars(SystemExit)["code"].__get__(error)
    if code is not None and not issubclass(type(code), int):
        _quietly(lambda: print(code, file=sys.stderr))


def _wind_down() -> None:
    """What the interpreter does before it exits, since threads and exit handlers may still print."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()


def _quietly(call: Callable[[], None]) -> None:
    """For what the student's code can break, once its outcome is settled."""
    try:
        call()
    except BaseException:
        pass
