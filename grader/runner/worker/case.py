"""The process of one case: import the submission, run the steps, and record what each did.

Student code shares this process and can write any record it likes. That gains it nothing: the right
answers are not here, and time, memory and output are measured from outside.
"""

from __future__ import annotations

import atexit
import marshal
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from json import dumps
from os import _exit, fstat, write
from types import CodeType, FunctionType, ModuleType

from . import literal as spelling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

TRIAL_DEPTH = 40  # more than our own frames
MAX_FRAMES = 40
MAX_MESSAGE = 10_000
APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)


def read_request(io: str) -> dict[str, Any]:
    """The supervisor wrote it, with this very interpreter."""
    descriptor = os.open(io + "request", os.O_RDONLY | getattr(os, "O_BINARY", 0))
    request: dict[str, Any] = marshal.loads(os.read(descriptor, fstat(descriptor).st_size))
    os.close(descriptor)
    return request


def serve(request: dict[str, Any], reply: int) -> NoReturn:
    status = 1
    try:
        if "sources" in request:
            _compile_sources(request["sources"])
        else:
            _run_case(request, reply)
        status = 0
    finally:
        _exit(status)


def rehearse() -> None:
    """Go through the motions of a case, so that every case inherits the interpreter's warm caches."""
    import keyword

    code = compile("from rehearsal import *; open(path).close(); print(end='')", "<string>", "exec")
    sys.meta_path.insert(0, _EntryFinder("rehearsal", keyword.__file__))  # any small module will do
    for _ in range(10):
        dumps(_evaluate([code], {"path": os.devnull}, os.sep))
        sys.modules.pop("rehearsal", None)
    del sys.meta_path[0]


def _compile_sources(paths: list[str]) -> None:
    """Compiling runs none of the student's code, but a source file can still crash the compiler."""
    for number, path in enumerate(paths):
        try:
            with open(path, "rb") as source:
                code = marshal.dumps(compile(source.read(), path, "exec", dont_inherit=True))
        except Exception:
            continue  # importing it will raise the same error, where it can be reported
        with open(str(number), "wb") as compiled:
            compiled.write(code)


def _run_case(request: dict[str, Any], reply: int) -> None:
    namespace = _become_python_dash_c(request)
    _hide_own_frames()
    stdout = os.dup(1)

    def record(returned: str | None, raised: list[Any] | None) -> None:
        _flush()
        write(reply, dumps([fstat(stdout).st_size, returned, raised]).encode() + b"\n")

    returned, raised = _evaluate([request["import"]], namespace, request["code"])
    record(returned, raised)
    if raised:
        return
    first, *others = request["defines"]
    for name in others:
        if name in namespace:
            namespace.setdefault(first, namespace[name])
    namespace.update(request["given"])
    for number, run in enumerate(request["runs"], 1):
        returned, raised = _evaluate(run, namespace, request["code"])
        if number == len(request["runs"]):
            _wind_down()
        record(returned, raised)


def _become_python_dash_c(request: dict[str, Any]) -> dict[str, Any]:
    for name in request["forget"]:
        sys.modules.pop(name, None)
    sys.argv[:] = ["-c"]
    sys.path[:0] = ["", request["code"].rstrip(os.sep)]
    sys.dont_write_bytecode = True
    sys.meta_path.insert(0, _EntryFinder(request["module"], request["entry"]))
    sys.modules["__main__"] = main = ModuleType("__main__")
    return main.__dict__


class _EntryFinder:
    """Finds the submitted file under the assignment's module name, whatever the file is called."""

    def __init__(self, name: str, path: str) -> None:
        self._name, self._path = name, path

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self._name:
            return None
        spec = ModuleSpec(name, SourceFileLoader(name, self._path), origin=self._path)
        spec.has_location = True
        if self._path.endswith(os.sep + "__init__.py"):  # a package was handed in
            spec.submodule_search_locations = [os.path.dirname(self._path)]
        return spec


def _hide_own_frames() -> None:
    """Shift every recursion limit by the frames below the student's, to leave what `python -c` leaves."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    usual = get_limit()
    set_limit(TRIAL_DEPTH)
    below = TRIAL_DEPTH - _frames_left()  # `_evaluate` will stand where this function does

    def setrecursionlimit(limit: int, /) -> None:
        set_limit(min(limit + below, 2**31 - 1) if 0 < limit < 2**31 else limit)

    sys.getrecursionlimit, sys.setrecursionlimit = (lambda: get_limit() - below), setrecursionlimit
    setrecursionlimit(usual)


def _frames_left() -> int:
    """Found by trying, since what counts towards the limit differs between versions of Python."""
    try:
        return _frames_left() + 1
    except RecursionError:
        return 1


def _evaluate(
    pieces: list[CodeType], namespace: dict[str, Any], code: str
) -> tuple[str | None, list[Any] | None]:
    try:
        for piece in pieces:
            # Unlike `eval`, a plain call uses up the same recursion depth in every version of Python.
            value = FunctionType(piece, namespace)()
    except BaseException as error:
        names = [kind.__name__ for kind in type(error).__mro__[:-1]]
        return None, [names, _message(error), _own_frames(error, code)]
    return spelling.literal(value), None


def _message(error: BaseException) -> str:
    try:
        return str(error)[:MAX_MESSAGE]
    except BaseException:
        return "<the message could not be printed>"


def _own_frames(error: BaseException, code: str) -> list[list[Any]]:
    places: list[list[Any]] = []
    trace = error.__traceback__
    while trace:
        places.append(
            [trace.tb_frame.f_code.co_filename, trace.tb_lineno or 1, trace.tb_frame.f_code.co_name]
        )
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and isinstance(error.filename, str) and isinstance(error.lineno, int):
        places.append([error.filename, error.lineno or 1, "<module>"])
    frames: list[list[Any]] = []
    for file, line, function in places:
        if not file.startswith(code):
            continue
        place = [file[len(code) :].replace(os.sep, "/"), line, function]
        if frames and frames[-1][:3] == place:
            frames[-1][3] += 1
        else:
            frames.append([*place, 1])
    del frames[MAX_FRAMES // 2 : -MAX_FRAMES // 2]
    return frames


def _wind_down() -> None:
    """What the interpreter does before it exits, since threads and exit handlers may still print."""
    try:
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
    except BaseException:
        pass


def _flush() -> None:
    """Ours is unbuffered, but the student may have put a stream of their own in its place."""
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except BaseException:
        pass
