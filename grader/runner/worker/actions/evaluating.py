"""Run an author's `statements`, and return the value of the `expression` that ends them."""

from __future__ import annotations

from ..session import compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session


def prepare(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    pieces = []
    if action["statements"]:
        pieces.append(compiled(action["statements"], "exec"))
    if action["expression"]:
        pieces.append(compiled(action["expression"], "eval"))
    return {"kind": action["kind"], "pieces": pieces}


def perform(action: dict[str, Any], session: Session) -> object:
    value = None
    for piece in action["pieces"]:
        value = session.run(piece)
    return value
