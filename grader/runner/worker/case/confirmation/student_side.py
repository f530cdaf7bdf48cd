"""The student's process: it runs their modules when it is asked, and sends back what they print."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType

from .connection import Connection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .guard import Folders

MAX_UNSENT = 1 << 16  # bytes of output
MAX_ITEMS_COPIED = 10_000  # a larger global crosses only if a test asks for it by name


class StudentSide(Connection):
    def __init__(self, incoming: int, outgoing: int, folders: Folders) -> None:
        super().__init__(incoming, outgoing, first_key=-1)
        self._folders = folders
        self._printed = {"stdout": bytearray(), "stderr": bytearray()}
        self._unpatched: dict[tuple[str, str], Any] = {}
        self._handed_over: list[ModuleType] = []
        self.services |= {"load": self._load, "globals": _globals}
        sys.stdin = sys.__stdin__ = _Input(self)  # type: ignore[misc, assignment]
        for name in self._printed:
            stream = io.TextIOWrapper(_Output(self, name), "utf-8", "surrogatepass", write_through=True)
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)

    def helper(self, name: str) -> Any:
        path = name.replace(".", "/")
        endings = (f"/{path}.py", f"/{path}/__init__.py")
        is_shared = any(f"/{each}".endswith(endings) for each in self._folders.shared)
        return import_module(name) if is_shared else None

    def print(self, stream: str, data: bytes) -> None:
        self._printed[stream] += data
        if len(self._printed[stream]) > MAX_UNSENT:
            self.ask("nothing")

    def updates(self) -> Any:
        if not any(self._printed.values()):
            return None
        texts = tuple(each.decode(errors="replace") for each in self._printed.values())
        for each in self._printed.values():
            each.clear()
        return texts

    def apply(self, updates: Any) -> None:
        for topic, value in updates or ():
            if topic == "patches":
                self._patch(value)
            elif topic == "seed":
                import_module("random").seed(*value)
            elif topic == "folder":
                os.chdir(self._folders.inward(value))
            elif topic == "path":
                sys.path[:] = map(self._folders.inward, value)
            elif topic == "argv":
                sys.argv[:] = value
            elif topic == "depth":
                sys.setrecursionlimit(value)
            elif topic == "environment":
                os.environ.clear()
                os.environ.update(value)

    def _patch(self, patches: tuple[tuple[str, str, Any], ...]) -> None:
        while self._unpatched:
            (module, name), original = self._unpatched.popitem()
            setattr(sys.modules[module], name, original)
        for module, name, value in patches:
            self._unpatched[module, name] = getattr(import_module(module), name, None)
            setattr(sys.modules[module], name, value)

    def _load(self, name: str, file: str, module: Any) -> ModuleType:
        """Run the file: in `module` if that is being reloaded, and otherwise in a new one."""
        path = self._folders.inner + file
        if module is None:
            module = sys.modules.get(name)
            is_waiting = getattr(module, "__file__", None) == path and module not in self._handed_over
            if is_waiting:  # another of the student's modules has imported it
                self._handed_over.append(module)
                return module  # type: ignore[no-any-return]
            module = module_from_spec(spec_from_file_location(name, path))  # type: ignore[arg-type]
            self._handed_over.append(module)
        sys.modules[name] = module
        module.__loader__.exec_module(module)
        return module  # type: ignore[no-any-return]


def _globals(module: ModuleType) -> tuple[tuple[str, Any], ...]:
    return tuple(
        (name, value)
        for name, value in vars(module).items()
        if not name.startswith("__")
        and not (isinstance(value, (list, tuple, set, frozenset, dict)) and len(value) > MAX_ITEMS_COPIED)
    )


class _Output(io.RawIOBase):
    def __init__(self, side: StudentSide, name: str) -> None:
        self._side, self.name = side, name

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._side.print(self.name, data)
        return len(data)


class _Input(io.TextIOBase):
    """It reads no further than it is asked, since the tests may put another stream in place at any time."""

    encoding = "utf-8"

    def __init__(self, side: StudentSide) -> None:
        self._side = side

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> Any:
        return self._side.ask("read", False, size)

    def readline(self, size: int = -1) -> Any:  # type: ignore[override]
        return self._side.ask("read", True, size)
