"""The interpreter as student code finds it: as if `python -c` had just started beside the submission."""

from __future__ import annotations

import gc
import io
import os
import sys
from _weakref import ref
from functools import lru_cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from os import close, read
from os import open as open_file
from types import CodeType, FunctionType, ModuleType

from . import notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, NoReturn

    from .recorder import Recorder

    Bytecode = dict[str, tuple[bytes, CodeType]]  # path -> its source and its code


PROBE_DEPTH = 40  # more than our own frames
LARGEST_LIMIT = 2**31 - 1
READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)

_bytecode: Bytecode = {}
BUFFERED = frozenset((io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom))
QUICK_SEARCH = 50_000  # objects
MAX_WRITTEN = 3_000_000  # bytes, for all the files of a step


class Session:
    """What the actions of one case share."""

    streams: Streams
    recorder: Recorder
    reply: int  # the descriptor that records are written to
    on_error: Callable[[BaseException], None] | None  # for an exception that an action catches itself
    abandon: Callable[[dict[str, Any]], NoReturn]  # ends the step with these channels, wherever its code is

    def __init__(self, program: dict[str, Any], namespace: dict[str, Any]) -> None:
        self.folder: str = program["code"]  # holds the student's files, and ends with a separator
        self.entry: str = program["entry"]  # the path of the file that is graded
        self.start: str = program["start"]  # the working directory
        self.form = program.get("form")  # module, notebook or package
        self.namespace = namespace
        self.views: dict[str, Any] = {}  # further channels of the outcome, if its actions return
        self.before_each_step: list[Callable[[], None]] = []
        self.afterwards: list[Callable[[], None]] = []  # called once, when the present step has ended
        self.before_each_script: list[Callable[[], None]] = []
        self.script_names: set[str] = set()  # those in `namespace` that a script left there
        self.share_names: Callable[[], None] = lambda: None  # with a script, for the code that follows it
        self.kept_alive: list[object] = []  # until the process ends

    @property
    def script(self) -> str:
        """The path of the file that starts the program."""
        return self.entry.replace("__init__.py", "__main__.py") if self.form == "package" else self.entry

    def compile(self, path: str) -> CodeType:
        if code := _compiled_ahead(path) or _notebook_code(path):
            return code
        loader = SourceFileLoader("__main__", path)
        return loader.source_to_code(loader.get_data(path), path)

    def run(self, code: CodeType, namespace: dict[str, Any] | None = None) -> object:
        # Unlike `eval`, a plain call uses up the same recursion depth in every version of Python.
        return FunctionType(code, self.namespace if namespace is None else namespace)()


@lru_cache(4096)
def compiled(source: str, mode: str) -> CodeType:
    code: CodeType = compile(source, "<string>", mode, dont_inherit=True)
    return code


def start_session(program: dict[str, Any]) -> Session:
    sys.argv[:] = ["-c"]
    sys.dont_write_bytecode = True
    sys.modules["__main__"] = main = ModuleType("__main__")
    _use_bytecode()
    if program["form"] == "notebook":
        notebook.expect_one(program["code"])
    return Session(program, main.__dict__)


def shadowing_modules(program: dict[str, Any]) -> list[str]:
    """The modules that we imported, and that would hide the student's own of the same name."""
    theirs, at_start = program["own_modules"], program["at_start"]
    return [name for name in sys.modules if name.partition(".")[0] in theirs and name not in at_start]


def enter_folder(program: dict[str, Any], to_forget: list[str]) -> None:
    """From here on any import can run student code, so only a case's own process may do this."""
    for name in to_forget:
        sys.modules.pop(name, None)
    os.chdir(program["start"])
    own, top = os.path.dirname(program["entry"]), os.path.normpath(program["code"])
    if program["form"] == "package":
        sys.path[:0] = ["", top]
    elif "." in program["module"]:  # as if it were started from the top, with `python -m`
        sys.path[:0] = ["", own, top]
    else:  # the top only supplies what Python would not find from the file's own folder
        sys.path[:0] = ["", own] if program["start"] == own else [own]
        sys.path += [top] if top != own else []
    sys.meta_path.insert(0, EntryFinder(program["module"], program["entry"]))


def load_bytecode(bytecode: Bytecode) -> None:
    _bytecode.update(bytecode)


def _use_bytecode() -> None:
    get_afresh = SourceFileLoader.get_code

    def get_code(loader: Any, fullname: str) -> CodeType | None:
        return _compiled_ahead(loader.path) or _notebook_code(loader.path) or get_afresh(loader, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def _notebook_code(path: str) -> CodeType | None:
    if not (notebook.folder and path.startswith(notebook.folder)):
        return None
    with open(path, "rb") as file:
        source = file.read()
    return notebook.module_code(source, path) if notebook.is_notebook(source) else None


def _compiled_ahead(path: str) -> CodeType | None:
    """Unless the case's files or the program have replaced its source."""
    if path not in _bytecode:
        return None
    source, code = _bytecode[path]
    try:
        descriptor = open_file(path, READ)
    except OSError:
        return None
    try:
        return code if read(descriptor, len(source) + 1) == source else None
    finally:
        close(descriptor)


class EntryFinder:
    """Finds the submitted file and its outermost package by the names given, whatever they are called."""

    def __init__(self, name: str, path: str) -> None:
        self._name, self._path = name, path

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name == self._name:
            return _spec(name, self._path)
        if name != self._name.partition(".")[0]:
            return None
        folder = self._path.rsplit(os.sep, self._name.count("."))[0]
        if os.path.isfile(start := os.path.join(folder, "__init__.py")):
            return _spec(name, start)
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [folder]
        return spec


def _spec(name: str, path: str) -> ModuleSpec:
    spec = ModuleSpec(name, SourceFileLoader(name, path), origin=path)
    spec.has_location = True
    if path.endswith(os.sep + "__init__.py"):
        spec.submodule_search_locations = [os.path.dirname(path)]
    return spec


def hide_own_frames(to_come: int) -> None:
    """Shift every recursion limit by the frames below the student's, to leave what `python -c` leaves.

    Those are the caller's, and the ones `to_come` between it and the student's code.
    """
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    usual = get_limit()
    set_limit(PROBE_DEPTH)
    below_this_function = PROBE_DEPTH - _frames_left() - 1
    below = below_this_function + to_come

    def getrecursionlimit() -> int:
        return get_limit() - below

    def setrecursionlimit(limit: int, /) -> None:
        if 0 < limit <= LARGEST_LIMIT:  # Python refuses any other in its own words
            limit = min(limit + below, LARGEST_LIMIT)
        set_limit(limit)

    sys.getrecursionlimit, sys.setrecursionlimit = getrecursionlimit, setrecursionlimit
    setrecursionlimit(usual)


def _frames_left() -> int:
    """Found by trying, since what counts towards the limit differs between versions of Python."""
    try:
        return _frames_left() + 1
    except RecursionError:
        return 1


class Streams:
    """Flushes the streams that a program opens for itself, such as `open(1, "w", closefd=False)`.

    Python flushes them as it shuts down. A case's process skips that, so it has to find them.
    """

    def __init__(self, stdout: int) -> None:
        self._stdout = stdout
        self._found: list[ref[Any]] = []  # weak, since a stream that is dropped must close
        self._searching_is_quick = True
        self._just_searched = False

    def flush_output(self) -> None:
        """After a step, so that what it printed counts as its own. Other files stay as they are."""
        if self._searching_is_quick and not self._just_searched:
            self._search()
        self._just_searched = False
        _flush(sys.stdout)
        _flush(sys.stderr)
        for stream in self._found:
            if self._leads_to_stdout(stream()):
                _flush(stream())

    def flush_all(self) -> None:
        """After a script, and after the last step."""
        self._search()
        self._just_searched = True
        for stream in self._found:
            _flush(stream())

    def _search(self) -> None:
        objects = gc.get_objects()
        self._searching_is_quick = len(objects) < QUICK_SEARCH
        self._found = [ref(each) for each in objects if type(each) in BUFFERED]

    def _leads_to_stdout(self, stream: Any) -> bool:
        try:
            return os.path.sameopenfile(stream.fileno(), self._stdout)
        except Exception:  # it is closed, gone, or no file at all
            return False


def _flush(stream: Any) -> None:
    try:
        stream.flush()
    except BaseException:
        pass


def read_written(folder: str, names: list[str]) -> dict[str, str | None]:
    """Each file that exists, in hexadecimal, or None if it is too large.

    The case's own process reads them, so a link to another file gains the program nothing.
    """
    found: dict[str, str | None] = {}
    room = MAX_WRITTEN
    for name in names:
        path = os.path.join(folder, name)
        if not os.path.isfile(path):
            continue
        try:
            descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        except OSError:
            continue
        content = os.read(descriptor, room + 1)
        os.close(descriptor)
        if len(content) > room:
            found[name] = None
        else:
            found[name] = content.hex()
            room -= len(content)
    return found


def isolate(folder: str, readable: Iterable[str] = ()) -> None:
    """Called in a child, this leaves it only `folder`, and to read, those files and the interpreter's.

    It does nothing unless confinement has put its own function here.
    """
