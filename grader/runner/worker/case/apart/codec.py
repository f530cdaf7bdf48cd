"""Turning values into JSON and back, so that an object which has crossed keeps its identity.

    1, "text", None                  itself
    ["value", "builtins.tuple", []]  immutable plain data, by its parts
    ["object", key, class, parts]    mutable plain data, an exception, or (with no parts) a handle
    ["class", key, description]      a class, the first time
    ["ref", key]                     something that the other process has already

Each process holds a copy of mutable data, and every message carries the copies that have changed.
"""

from __future__ import annotations

import sys
from enum import Enum
from itertools import count
from operator import is_

from .forms import ARRAY, ERROR, FORMS, MEMBER, RECORD, Form, name_of, plain_type
from .handles import Mirror, describe_class, mirror

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

SCALARS = frozenset((type(None), bool, str, float))
LARGE = 1 << 63
# Each message looks for changes in the latest data, up to this many items. A call's arguments always count.
ITEMS_WATCHED, ITEMS_FOR_A_CONTAINER = 4000, 8
# Not those of test runners: raising one of unittest's ends a test as a pass.
MODULES_OF_ERRORS = frozenset(
    "builtins copy csv _csv dataclasses decimal io json.decoder queue _queue re statistics struct".split()
)


class Codec:
    def __init__(self, first_key: int, ask: Callable[..., Any], helper: Callable[[str], Any]) -> None:
        """One process numbers up from 1, and the other down from -1. `helper` finds staff's modules."""
        self._numbers, self._sign = count(first_key, first_key), first_key
        self._ask, self._helper = ask, helper
        self._objects: dict[int, Any] = {}
        self._keys: dict[int, int] = {}  # by id
        self._introduced: set[int] = set()
        self._copies: dict[int, list[Any]] = {}  # the parts as they last crossed, oldest first
        self._forms: dict[int, tuple[type, Form | None, type | None]] = {}  # by the id of a class

    def is_lent(self, value: object) -> bool:
        """Whether it belongs to this process, and the other holds a handle to it."""
        key = self._keys.get(id(value), 0)
        return key * self._sign > 0 and name_of(type(value)) not in FORMS

    def stand_in(self, handle: object, local: object) -> None:
        """From now on, `local` takes the place of that handle."""
        key = self._keys[id(handle)]
        self._objects[next(self._numbers)] = handle  # so that its id is not used again
        self._register(key, local)

    def pack(self, value: Any, arguments: Iterable[int]) -> tuple[list[Any], Callable[[], None]]:
        """The value and the changed copies, and what to call if that is really sent."""
        seen: dict[int, list[Any] | None] = {}
        packed = [self._encode(value, seen)]
        packed += [self._encode(copy, seen) for copy in self._changed(arguments, seen)]

        def commit() -> None:
            for key, parts in seen.items():
                if parts is None:
                    self._introduced.add(key)
                elif key in self._objects:
                    self._copies.pop(key, None)
                    self._copies[key] = parts

        return packed, commit

    def unpack(self, packed: list[Any]) -> tuple[Any, list[int]]:
        """The value, and the keys of the mutable data that came with it."""
        copies: list[int] = []
        value, *_ = [self._decode(each, copies) for each in packed]
        return value, copies

    def _encode(self, value: Any, seen: dict[int, list[Any] | None]) -> Any:
        kind = type(value)
        if id(kind) in _SCALAR_IDS or (kind is int and -LARGE < value < LARGE):
            return value
        form, plain = self._form(kind)
        if form is ARRAY and value.dtype.hasobject:
            return self._encode(value.tolist(), seen)
        if form and plain is kind and not form.fill:
            return ["value", name_of(kind), [self._encode(part, seen) for part in form.parts(value)]]
        key = self._keys.get(id(value)) or self._register(next(self._numbers), value)
        is_mutable = bool(form and form.fill)
        if key in seen or (key in self._introduced and not is_mutable):
            return ["ref", key]
        seen[key] = None
        if issubclass(kind, type):
            return ["class", key, self._encode(describe_class(value), seen)]
        parts = form.parts(value) if form else []
        seen[key] = parts if is_mutable else None
        named = name_of(kind) if plain is kind else self._encode(kind, seen)
        return ["object", key, named, [self._encode(part, seen) for part in parts]]

    def _decode(self, packed: Any, copies: list[int]) -> Any:
        if type(packed) is not list:
            return packed
        tag, key, *rest = packed
        if tag == "value":
            return FORMS[key].make(plain_type(key), [self._decode(part, copies) for part in rest[0]])
        if tag == "class" and key not in self._objects:
            self._register(key, self._class(self._decode(rest[0], copies)))
        if tag == "object":
            self._decode_object(key, rest[0], rest[1], copies)
        return self._objects[key]

    def _decode_object(self, key: int, named: Any, packed: list[Any], copies: list[int]) -> None:
        kind: Any = plain_type(named) if type(named) is str else self._decode(named, copies)
        is_new = key not in self._objects
        if is_new and not (type(kind) is Mirror or kind is object or self._form(kind)[0]):
            raise TypeError("no handle can be made of this class")
        form = self._form(kind if is_new else type(self._objects[key]))[0]
        if is_new and not (form and (form is ARRAY or not form.fill)):  # first, since it may contain itself
            self._register(key, form.make(kind, []) if form else object.__new__(kind))
        parts = [self._decode(part, copies) for part in packed]
        if form and key not in self._objects:
            self._register(key, form.make(kind, parts))
        if form and form.fill:
            self._copies.pop(key, None)  # hashing a handle sends a message, which must not see it half filled
            value = self._objects[key]
            if form is not ARRAY or form.parts(value) != parts:  # an array may be read-only
                form.fill(value, parts)
            self._copies[key] = form.parts(value)
            copies.append(key)

    def _register(self, key: int, value: Any) -> int:
        self._objects[key] = value
        self._keys.setdefault(id(value), key)
        if key * self._sign < 0:
            self._introduced.add(key)
        return key

    def _class(self, description: tuple[Any, ...]) -> type:
        """This process's own class of that name, if it is harmless data. Otherwise a mirror."""
        module, name, _, bases, _ = description
        if (module, name) in _BARE:
            return _BARE[module, name]
        if plain := plain_type(f"{module}.{name}"):
            return plain
        if module in MODULES_OF_ERRORS and not name.startswith("_"):
            __import__(module)
            found = getattr(sys.modules[module], name, None)
            if isinstance(found, type) and issubclass(found, BaseException):
                return found
        found = getattr(self._helper(module), name, None)
        if isinstance(found, type) and found.__module__ == module and self._form(found)[0]:
            return found
        extended = next((plain for base in bases if (plain := self._form(base)[1])), None)
        usable = tuple(base for base in bases if not issubclass(base, (type, Enum))) or (object,)
        return mirror(self._ask, (*description[:3], usable, description[4]), extended)

    def _form(self, kind: type) -> tuple[Form | None, type | None]:
        """How its instances cross, and the type of plain data that it is or extends."""
        if id(kind) not in self._forms:
            self._forms[id(kind)] = (kind, *self._find_form(kind))
        return self._forms[id(kind)][1:]

    def _find_form(self, kind: Any) -> tuple[Form | None, type | None]:
        if issubclass(kind, BaseException):
            return ERROR, None
        is_helpers = type(kind) is not Mirror and self._helper(kind.__module__) is not None
        if is_helpers and issubclass(kind, Enum):
            return MEMBER, None
        for base in kind.__mro__:
            if type(base) is not Mirror and base is plain_type(name_of(base)):
                return FORMS[name_of(base)], base
        is_record = is_helpers and kind.__new__ is object.__new__ and kind.__dictoffset__
        return RECORD if is_record else None, None

    def _changed(self, arguments: Iterable[int], seen: dict[int, Any]) -> list[Any]:
        """Data that only this table still holds is looked at for the last time, and forgotten."""
        watched, unused, room = list(arguments), [], ITEMS_WATCHED
        for key in reversed(self._copies):
            size = _size(self._copies[key])
            if sys.getrefcount(self._objects[key]) <= 2 and name_of(type(self._objects[key])) in FORMS:
                unused.append(key)
            elif size <= room:
                watched.append(key)
                room -= size
            room -= ITEMS_FOR_A_CONTAINER
            if room <= 0:
                break
        changed = [key for key in dict.fromkeys(watched + unused) if key not in seen and self._differs(key)]
        for key in set(unused).difference(changed, seen):
            self._keys.pop(id(self._objects.pop(key)), None)
            self._introduced.discard(key)
            del self._copies[key]
        return [self._objects[key] for key in changed]

    def _differs(self, key: int) -> bool:
        if key not in self._copies:
            return False
        value, before = self._objects[key], self._copies[key]
        form = self._form(type(value))[0]
        assert form
        now = form.parts(value)
        return now != before if form is ARRAY else len(now) != len(before) or not all(map(is_, now, before))


def _size(parts: list[Any]) -> int:
    """An array's last part holds all its items."""
    return len(parts) + (len(parts[-1]) // 64 if parts and type(parts[-1]) is bytes else 0)


_SCALAR_IDS = frozenset(map(id, SCALARS))
_BARE: dict[tuple[str, str], type] = {
    ("builtins", kind.__name__): kind for kind in (object, bool, type(None))
}
