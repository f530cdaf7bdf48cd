"""Answer the `questions` of the assignment's rules from the source, before any of it has run.

With `watch`, note instead what the program does about them as it runs. The supervisor then runs the case a
second time for this alone. Parsing runs none of the student's code, but a file can still crash the parser.
"""

from __future__ import annotations

import os

from ..source.program import Program
from ..source.questions import Inspector
from ..source.watcher import Watcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session


def prepare(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    """A module that the assignment lays over the student's copy is the course's."""
    courses = {*program["shared"], *action.get("supplied", ())}
    places = {"", program["start"], program["own_folder"]}
    return action | {"files": set(program["files"]) - {place + name for place in places for name in courses}}


def perform(action: dict[str, Any], session: Session) -> None:
    entry = os.path.relpath(session.entry, session.folder).replace(os.sep, "/")
    program = Program(session.folder, action["files"] | {entry}, entry, action["is_main"])
    if action.get("watch"):
        Watcher(program, action["questions"], action["handed"], session).start()
        return
    inspector = Inspector(program)
    session.views["findings"] = [
        inspector.answer(kind, name, within, action["defines"]) for kind, name, within in action["questions"]
    ]
