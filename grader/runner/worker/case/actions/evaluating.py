"""Run an author's `statements`, and return the value of the `expression` that ends them.

`views` asks for more of that value: `show` for its repr(), `take` for that many items if it is an iterator,
and `in_order` for the order of each dict's keys.
"""

from __future__ import annotations

from ...literal import spelling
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
    return action | {"pieces": pieces, "views": action.get("views")}


def perform(action: dict[str, Any], session: Session) -> object:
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
    if "in_order" in asked:
        views["returned_in_order"] = spelling.literal(value, sort=False)
    return views
