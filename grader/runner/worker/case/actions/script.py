"""Run the submitted file as `python FILE` would, with these `arguments`, and tidy up for the next step.

It is `followed_by` some steps of code. As under `python -i`, they find what it left. It ends with them.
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
    from collections.abc import Callable
    from typing import Any, NoReturn

    from ..session import Session


def perform(action: dict[str, Any], session: Session) -> None:
    code = session.compile(session.script)
    for prepare_for_it in session.before_each_script:
        prepare_for_it()
    saved = _SavedState(session)
    session.afterwards.append(saved.restore_streams)
    main = sys.modules["__main__"] = ModuleType("__main__")
    loader = SourceFileLoader("__main__", session.entry)
    if steps := action.get("followed_by"):
        _SharedVariables(vars(main), session, session.recorder.outcome + steps, saved.end_script)
    else:
        session.afterwards.append(saved.end_script)
    vars(main).update(__file__=session.entry, __cached__=None, __loader__=loader, __annotations__={})
    vars(main).update(__builtins__=sys.modules["builtins"])
    if session.form == "package":  # as `python -m` starts it
        vars(main).update(
            __file__=session.script, __package__=os.path.basename(os.path.dirname(session.entry))
        )
    sys.argv = [os.path.relpath(session.entry, session.start), *action["arguments"]]
    sys.path = [folder for folder in sys.path if folder]  # only `python -c` searches the working directory
    os.chdir(session.start)

    def exit_at_once(status: int) -> NoReturn:
        session.abandon({"returned": "None", "exit_status": status})

    os._exit = exit_at_once
    session.run(code, vars(main))


class _SharedVariables:
    """Shares the script's variables with the steps that follow it, up to the `last`.

    The case's own names, such as those of `given`, keep their meaning, so there are two namespaces.
    """

    def __init__(self, names: dict[str, Any], session: Session, last: int, end: Callable[[], None]) -> None:
        self._names, self._session, self._last, self._end = names, session, last, end
        self._shared: dict[str, object] = {}  # as both namespaces last had them
        session.share_names = self._share
        session.before_each_step.append(self._before_step)
        session.afterwards.append(_await_threads)

    def _before_step(self) -> None:
        if self._session.recorder.outcome <= self._last:
            self._share()
        if self._session.recorder.outcome == self._last:
            self._session.afterwards += (self._end, self._stop_sharing)

    def _stop_sharing(self) -> None:
        self._session.share_names = lambda: None

    def _share(self) -> None:
        of_steps, left = self._session.namespace, self._session.script_names
        for name, value in list(self._names.items()):
            if name.startswith("__") or (name in of_steps and name not in left):
                continue
            if name in self._shared and of_steps.get(name, value) is not self._shared[name]:
                value = of_steps.get(name, value)  # a step assigned it
            self._names[name] = of_steps[name] = self._shared[name] = value
            left.add(name)


class _SavedState:
    """What a script may change, and a new process would find as it was."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._modules = dict(sys.modules)
        self._argv, self._path, self._depth = sys.argv, sys.path, sys.getrecursionlimit()
        self._streams = {name: vars(sys)[name] for name in ("stdin", "stdout", "stderr")}
        self._exit = os._exit
        self._environment = dict(os.environ)
        self._handlers = [handler for logger in _loggers() for handler in logger.handlers]
        self._decimals = None
        if get_context := getattr(sys.modules.get("decimal"), "getcontext", None):
            self._decimals = get_context().copy()

    def restore_streams(self) -> None:
        """As soon as its code has run, since what it printed and wrote belongs to this step."""
        session = self._session
        os._exit = self._exit
        session.streams.flush_all()
        self._keep_streams()
        vars(sys).update(self._streams)
        os.chdir(session.start)

    def end_script(self) -> None:
        """It ends as Python ends it: threads, then exit handlers, then files and other objects."""
        session = self._session
        os._exit = self._exit
        _await_threads()
        atexit._run_exitfuncs()
        session.streams.flush_all()
        self._keep_streams()
        sys.modules["__main__"] = self._modules["__main__"]
        for name in sys.modules.keys() - self._modules.keys():
            if str(getattr(sys.modules[name], "__dict__", {}).get("__file__")).startswith(session.folder):
                del sys.modules[name]
        gc.collect()
        session.streams.flush_output()
        sys.argv, sys.path = self._argv, self._path
        self._restore_settings()

    def _keep_streams(self) -> None:
        """One that wraps a standard stream would close it as it went."""
        self._session.kept_alive += (sys.stdin, sys.stdout, sys.stderr)

    def _restore_settings(self) -> None:
        """Those that scripts commonly keep in the standard library, which is not imported anew."""
        sys.setrecursionlimit(self._depth)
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
