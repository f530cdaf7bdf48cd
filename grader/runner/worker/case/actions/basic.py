"""The actions that take only a few lines each, in the order in which a case meets them."""

from __future__ import annotations

import marshal
import os
import sys

from ...literal import spelling
from .. import notebook
from ..pictures import FIGURES
from ..runtime_rules import RuleWatcher
from ..scopes import Program
from ..session import compiled
from ..static_rules import Inspector
from ..terminal import Terminal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from ..session import Session


def perform_compile(action: dict[str, Any], session: Session) -> None:
    """Compile the files at `paths`, once for all cases, and leave their bytecode in the file `into`.

    Compiling runs none of the student's code, but a source file can still crash the compiler.
    """
    with open(action["into"], "wb") as compiled:  # first, so that a crash leaves no handed-in file there
        marshal.dump({path: each for path in action["paths"] if (each := _compile(path))}, compiled)


def _compile(path: str) -> tuple[bytes, CodeType] | None:
    try:
        with open(path, "rb") as file:
            source = file.read()
        if notebook.is_notebook(source):
            return None
        code = compile(source, path, "exec", dont_inherit=True)
        marshal.dumps({path: (source, code)})  # it refuses code that is nested very deeply
    except Exception:
        return None  # importing it will raise the same error, where it can be reported
    return source, code


def perform_parse(action: dict[str, Any], session: Session) -> None:
    """Compile the submitted file and run none of it. A program with a syntax error then starts no case."""
    session.compile(session.entry)


def prepare_inspect(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    """A module that the assignment lays over the student's copy is the course's."""
    courses = {*program["shared"], *action.get("supplied", ())}
    places = {"", program["start"], program["own_folder"]}
    return action | {"files": set(program["files"]) - {place + name for place in places for name in courses}}


def perform_inspect(action: dict[str, Any], session: Session) -> None:
    """Answer the `questions` of the assignment's rules from the source, before any of it has run.

    With `watch`, note instead what the program does about them as it runs. The supervisor runs the case a
    second time for this alone. Parsing runs none of the student's code, but can still crash on a file.
    """
    entry = os.path.relpath(session.entry, session.folder).replace(os.sep, "/")
    program = Program(session.folder, action["files"] | {entry}, entry, action["is_main"])
    if action.get("watch"):
        RuleWatcher(program, action["questions"], action["handed"], session).start()
        return
    inspector = Inspector(program)
    session.views["findings"] = [
        inspector.answer(kind, name, within, action["defines"]) for kind, name, within in action["questions"]
    ]


def perform_terminal(action: dict[str, Any], session: Session) -> None:
    """Have the case's input typed at a terminal, where `input()` treats its `prompts` as told."""
    terminal = Terminal(session, action["prompts"])
    session.before_each_step.append(terminal.renew)
    session.before_each_script.append(terminal.reset)


class SetupFailed(Exception):
    """Marking knows it by its name, and by a traceback with none of the student's lines."""


def prepare_setup(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    return action | {"code": compiled(action["source"], "exec"), "module": program["module"]}


def perform_setup(action: dict[str, Any], session: Session) -> None:
    """Run an author's `setup`, and tell a failure of its own from one that the student's code caused."""
    try:
        session.run(action["code"])
    except (Exception, SystemExit) as error:
        if action["module"] in sys.modules or _passed_through(session.folder, error):
            raise  # the set-up imports the student's code
        raise SetupFailed(f"{type(error).__name__}: {error}") from None


def _passed_through(folder: str, error: BaseException) -> bool:
    files, trace = [], error.__traceback__  # without `traceback`, whose name a student's file may have
    while trace:
        files.append(trace.tb_frame.f_code.co_filename)
        trace = trace.tb_next
    if isinstance(error, SyntaxError):
        files.append(error.filename or folder)
    return any(file.startswith(folder) for file in files)


def prepare_import(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    name = program["module"]
    itself = f"import {name}; " if program.get("form") == "package" else ""
    return action | {"code": compiled(f"{itself}from {name} import *", "exec")}


def perform_import(action: dict[str, Any], session: Session) -> None:
    """Import all that the submission defines. Any of the accepted `names` will do for the first."""
    session.run(action["code"])
    first, *others = action["names"] or [""]
    for name in others:
        if name in session.namespace:
            session.namespace.setdefault(first, session.namespace[name])


def perform_assign(action: dict[str, Any], session: Session) -> None:
    """Give the steps the `variables` of their case."""
    session.namespace.update(action["variables"])


def prepare_evaluate(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    pieces = []
    if action["statements"]:
        pieces.append(compiled(action["statements"], "exec"))
    if action["expression"]:
        pieces.append(compiled(action["expression"], "eval"))
    return action | {"pieces": pieces, "views": action.get("views")}


def perform_evaluate(action: dict[str, Any], session: Session) -> object:
    """Run an author's `statements`, and return the value of the `expression` that ends them.

    `views` asks for more of that value: `show` for its repr(), `take` for that many items if it is an
    iterator, `in_order` for the order of each dict's keys, and `plots` for what has been plotted.
    """
    value = None
    for piece in action["pieces"]:
        value = session.run(piece)
        session.share_names()
    if action["views"]:
        session.views = _views(value, action["views"])
    return value


def _views(value: Any, asked: dict[str, int]) -> dict[str, str]:
    """Under the names of `Outcome`'s fields."""
    views = {}
    if "show" in asked:
        views["shown"] = str.__str__(repr(value))[: spelling.MAX_LENGTH]
    if "take" in asked and hasattr(type(value), "__next__"):
        items: list[object] = []
        try:
            while len(items) < asked["take"]:
                items.append(next(value))
        except StopIteration:
            pass
        views["yielded"] = spelling.literal(items, sort="in_order" not in asked)
    if "plots" in asked:
        figures = sys.modules.get(FIGURES)
        views["plotted"] = spelling.literal(figures.described(value) if figures else [], sort=False)
    if "in_order" in asked:
        views["returned_in_order"] = spelling.literal(value, sort=False)
    return views
