"""The process of one case: perform the set-up and then each step, and record what each did.

Student code shares this process and can write any record it likes. That gains it nothing: the right
answers are not here, and time, memory and output are measured from outside.
"""

from __future__ import annotations

import atexit
import marshal
import os
import sys
from json import dumps
from os import _exit, fstat, write

from .actions import KINDS, prepare
from .frames import describe, describe_quietly
from .literal import spelling
from .sampling import stand_by
from .session import EntryFinder, Session, become_python_dash_c, hide_own_frames
from .streams import Streams
from .witness import Witness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
FRAMES_OF_AN_ACTION = 3  # `_perform`, the action's `perform`, and `Session.run`

on_error: Callable[[BaseException], None] | None = None  # confinement looks for its own doing in each


def read_request(io: str) -> dict[str, Any]:
    """The supervisor wrote it, with this very interpreter."""
    descriptor = os.open(io + "request", os.O_RDONLY | getattr(os, "O_BINARY", 0))
    request: dict[str, Any] = marshal.loads(os.read(descriptor, fstat(descriptor).st_size))
    os.close(descriptor)
    return request


def serve(request: dict[str, Any], reply: int, notes: int) -> NoReturn:
    status = 1
    try:
        _run_case(request, reply, notes)
        status = 0
    finally:
        _exit(status)


def rehearse() -> None:
    """Go through the motions of a case, so that every case inherits the interpreter's warm caches."""
    import keyword  # any small module will do

    program = {"module": "rehearsal", "code": os.sep, "entry": keyword.__file__}
    step = {"kind": "evaluate", "statements": "open(path).close()", "expression": "print(end='')"}
    actions = prepare([{"kind": "import", "names": ["iskeyword"]}, step], program)
    sys.meta_path.insert(0, EntryFinder(program["module"], program["entry"]))
    for _ in range(10):
        dumps(_perform(actions, Session(program, {"path": os.devnull})))
        sys.modules.pop("rehearsal", None)
    del sys.meta_path[0]


def _run_case(request: dict[str, Any], reply: int, notes: int) -> None:
    session = become_python_dash_c(request)
    hide_own_frames(FRAMES_OF_AN_ACTION)
    stdout = os.dup(1)
    streams = Streams(stdout)
    stand_by(notes, request["io"])
    witness = Witness(notes, session.folder)
    witness.watch_input()
    if request["traced"]:
        witness.watch_output(stdout)
        witness.watch_sudden_exit()

    def record(channels: dict[str, Any]) -> None:
        streams.flush_output()
        channels["printed_up_to"] = fstat(stdout).st_size
        write(reply, dumps(channels).encode() + b"\n")

    channels = _perform(request["setup"], session)
    record(channels)
    if "raised" in channels:
        return
    for number, action in enumerate(request["steps"], 1):
        witness.outcome = number
        channels = _perform([action], session)
        if number == len(request["steps"]):
            _wind_down()
            streams.flush_all()
        record(channels)


def _perform(actions: list[dict[str, Any]], session: Session) -> dict[str, Any]:
    """The channels of one outcome, but for what was printed: that is read from outside."""
    value, session.views = None, {}
    try:
        for action in actions:
            value = KINDS[action["kind"]].perform(action, session)
    except SystemExit as error:
        return _failure(error, session.folder) | {"exit_status": _exit_status(error)}
    except BaseException as error:
        if on_error:
            on_error(error)
        return _failure(error, session.folder)
    return {"returned": spelling.literal(value)} | session.views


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


def _wind_down() -> None:
    """What the interpreter does before it exits, since threads and exit handlers may still print."""
    try:
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
    except BaseException:
        pass
