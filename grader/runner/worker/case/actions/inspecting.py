"""Answer the `questions` of the assignment's rules from the source, before any of it has run.

Parsing runs none of the student's code, but a source file can still crash the parser.
"""

from __future__ import annotations

import os

from ..source.program import Program
from ..source.questions import Inspector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session


def prepare(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    """A module that the assignment lays over the student's copy is the course's."""
    return action | {"files": {name for name in program["files"] if name not in program["shared"]}}


def perform(action: dict[str, Any], session: Session) -> None:
    entry = os.path.relpath(session.entry, session.folder).replace(os.sep, "/")
    inspector = Inspector(Program(session.folder, action["files"], entry, action["is_main"]))
    session.views["findings"] = [
        inspector.answer(kind, name, within, action["defines"]) for kind, name, within in action["questions"]
    ]
