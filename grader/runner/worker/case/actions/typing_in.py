"""Have the case's input typed at a terminal, where `input()` treats its `prompts` as the assignment says."""

from __future__ import annotations

from ..terminal import Terminal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session


def perform(action: dict[str, Any], session: Session) -> None:
    terminal = Terminal(session, action["prompts"])
    session.before_each_step.append(terminal.renew)
    session.before_each_script.append(terminal.reset)
