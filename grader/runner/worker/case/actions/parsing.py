"""Compile the submitted file and run none of it. A program with a syntax error then starts no case."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session


def perform(action: dict[str, Any], session: Session) -> None:
    session.compile_entry()
