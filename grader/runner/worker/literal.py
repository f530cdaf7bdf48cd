"""One spelling for each plain value, so that comparing the text compares type and value.

Nothing here calls a method that a subclass could override: a crafted `__eq__` or `__repr__` has no say.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # `typing` would slow every worker's start
if TYPE_CHECKING:
    from typing import Any

MAX_DEPTH = 50
MAX_LENGTH = 250_000


class _TooLarge(Exception):
    pass


def literal(value: object) -> str:
    """`value` as a Python literal. Anything else is spelt `<Name object>`, which no literal can equal."""
    try:
        return _spell(value, 0, [MAX_LENGTH])
    except (_TooLarge, ValueError):  # ValueError: an integer with more digits than Python will print
        return f"<very large {type(value).__name__} object>"


def _spell(value: Any, depth: int, room: list[int]) -> str:
    kind = type(value)
    if not issubclass(kind, (list, tuple, dict, set, frozenset)):
        text = _spell_scalar(value)
        _use(room, len(text) + 2)
        return text
    _use(room, 2)
    if depth > MAX_DEPTH:
        raise _TooLarge
    depth += 1
    if issubclass(kind, list):
        return "[" + ", ".join([_spell(item, depth, room) for item in list.__iter__(value)]) + "]"
    if issubclass(kind, tuple):
        items = [_spell(item, depth, room) for item in tuple.__iter__(value)]
        return "(" + ", ".join(items) + (",)" if len(items) == 1 else ")")
    if issubclass(kind, dict):
        items = [
            f"{_spell(key, depth, room)}: {_spell(item, depth, room)}" for key, item in dict.items(value)
        ]
        return "{" + ", ".join(sorted(items)) + "}"
    members = set.__iter__(value) if issubclass(kind, set) else frozenset.__iter__(value)
    items = sorted(_spell(item, depth, room) for item in members)
    text = "{" + ", ".join(items) + "}" if items else "set()"
    return text if issubclass(kind, set) else f"frozenset({text})"


def _spell_scalar(value: Any) -> str:
    kind = type(value)
    if value is None or kind is bool:
        return repr(value)
    if issubclass(kind, str):
        return _spell_text(str.__str__(value))
    for plain in (int, bytes):
        if issubclass(kind, plain):
            return plain.__repr__(value)
    if issubclass(kind, float):
        return repr(float.__add__(value, 0.0))  # -0.0 equals 0.0, and adding zero drops its sign
    if issubclass(kind, complex):
        return repr(complex.__add__(value, 0j))
    generic = getattr(sys.modules.get("numpy"), "generic", None)
    if isinstance(generic, type) and issubclass(kind, generic):
        item = generic.item(value)  # type: ignore[attr-defined]
        if type(item) in (bool, int, float, complex):
            return _spell_scalar(item)
    return f"<{kind.__name__} object>"


def _spell_text(text: str) -> str:
    """As `repr` does, except that what it escapes past Latin-1 depends on the version of Python."""
    if text.isascii() or len(text) > MAX_LENGTH:
        return repr(text)
    quote = '"' if "'" in text and '"' not in text else "'"
    plain = (
        each if each > "\xff" and not "\ud800" <= each <= "\udfff" else repr(each)[1:-1] for each in text
    )
    return quote + "".join(plain).replace(quote, "\\" + quote) + quote


def _use(room: list[int], length: int) -> None:
    room[0] -= length
    if room[0] < 0:
        raise _TooLarge
