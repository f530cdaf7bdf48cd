"""Give the steps the `variables` of their case."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session


def perform(action: dict[str, Any], session: Session) -> None:
    session.namespace.update(action["variables"])
