"""Writing plain data as JSON inside a case. The module `json` would bring `re` and `enum` into each fork."""

from __future__ import annotations

from _json import encode_basestring_ascii as quoted


def as_json(value: object) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{quoted(key)}:{as_json(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join([as_json(item) for item in value]) + "]"
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return int.__repr__(value)
    raise TypeError(f"a record cannot hold a {type(value).__name__}")
