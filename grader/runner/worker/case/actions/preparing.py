"""Run an author's `setup`, and tell a failure of its own from one that the student's code caused."""

from __future__ import annotations

import sys

from ..session import compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session


class SetupFailed(Exception):
    """Marking knows it by its name, and by a traceback with none of the student's lines."""


def prepare(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    return action | {"code": compiled(action["source"], "exec"), "module": program["module"]}


def perform(action: dict[str, Any], session: Session) -> None:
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
