"""Run the submitted file as `python FILE` would, with these `arguments`, and tidy up for the next step.

With `leaves_names`, code that follows finds the script's names, as it would under `python -i`.
"""

from __future__ import annotations

import atexit
import gc
import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from ..session import Session


def perform(action: dict[str, Any], session: Session) -> None:
    code = session.compile_entry()
    session.afterwards.append(_Before(session).restore)
    main = sys.modules["__main__"] = ModuleType("__main__")
    loader = SourceFileLoader("__main__", session.entry)
    if action.get("leaves_names"):
        session.afterwards.append(lambda: _leave_names(main, session))
    vars(main).update(__file__=session.entry, __cached__=None, __loader__=loader, __annotations__={})
    vars(main).update(__builtins__=sys.modules["builtins"])
    sys.argv = [os.path.relpath(session.entry, session.start), *action["arguments"]]
    sys.path = [folder for folder in sys.path if folder]  # only `python -c` searches the working directory
    os.chdir(session.start)

    def exit_at_once(status: int) -> NoReturn:
        session.abandon({"returned": "None", "exit_status": status})

    os._exit = exit_at_once
    session.run(code, vars(main))


def _leave_names(main: ModuleType, session: Session) -> None:
    """The case's own names, such as those of `given`, keep their meaning."""
    for name, value in vars(main).items():
        if not name.startswith("__") and (name in session.script_names or name not in session.namespace):
            session.namespace[name] = value
            session.script_names.add(name)


class _Before:
    """What a script may change, and a new process would find as it was."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._modules = dict(sys.modules)
        self._of_sys = {name: vars(sys)[name] for name in ("argv", "path", "stdin", "stdout", "stderr")}
        self._exit = os._exit
        self._environment = dict(os.environ)
        self._handlers = [handler for logger in _loggers() for handler in logger.handlers]
        self._decimals = None
        if get_context := getattr(sys.modules.get("decimal"), "getcontext", None):
            self._decimals = get_context().copy()

    def restore(self) -> None:
        """The script ends as Python ends it: threads, then exit handlers, then files and other objects."""
        session = self._session
        os._exit = self._exit
        _await_threads()
        atexit._run_exitfuncs()
        session.streams.flush_all()
        # One that wraps a standard stream would close it as it went.
        session.kept += (sys.stdin, sys.stdout, sys.stderr)
        sys.modules["__main__"] = self._modules["__main__"]
        for name in sys.modules.keys() - self._modules.keys():
            if str(getattr(sys.modules[name], "__dict__", {}).get("__file__")).startswith(session.folder):
                del sys.modules[name]
        gc.collect()
        session.streams.flush_output()
        vars(sys).update(self._of_sys)
        os.chdir(session.start)
        self._restore_settings()

    def _restore_settings(self) -> None:
        """Those that scripts commonly keep in the standard library, which is not imported anew."""
        if os.environ != self._environment:
            os.environ.clear()
            os.environ.update(self._environment)
        for logger in _loggers():
            logger.handlers = [handler for handler in logger.handlers if handler in self._handlers]
        if decimal := sys.modules.get("decimal"):
            decimal.setcontext(self._decimals or decimal.Context())
        if fileinput := sys.modules.get("fileinput"):
            fileinput.close()


def _loggers() -> list[Any]:
    root = getattr(sys.modules.get("logging"), "root", None)
    if root is None:
        return []
    return [each for each in (root, *root.manager.loggerDict.values()) if hasattr(each, "handlers")]


def _await_threads() -> None:
    threading = sys.modules.get("threading")
    for thread in threading.enumerate() if threading else ():
        # A pool that was left open waits for work until the last step has ended.
        endless = thread.daemon or thread.name.startswith("ThreadPoolExecutor")
        if not endless and thread.name != "MainThread":
            thread.join()
