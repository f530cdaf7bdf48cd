"""Import all that the submission defines. Any of the accepted `names` will do for the first."""

from __future__ import annotations

from ..session import compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session


def prepare(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    return action | {"code": compiled(f"from {program['module']} import *", "exec")}


def perform(action: dict[str, Any], session: Session) -> None:
    session.run(action["code"])
    first, *others = action["names"]
    for name in others:
        if name in session.namespace:
            session.namespace.setdefault(first, session.namespace[name])
