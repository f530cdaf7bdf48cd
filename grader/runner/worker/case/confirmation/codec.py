"""Turning values into JSON and back, so that an object which has crossed keeps its identity.

    1, "text", None                  itself
    ["value", "builtins.tuple", []]  immutable plain data, by its parts
    ["object", key, class, parts]    mutable plain data, an exception, or (with no parts) a handle
    ["class", key, description]      a class, the first time
    ["ref", key]                     something that the other process has already

Each process holds a copy of mutable data, and every message carries the copies that have changed. Plain data
is taken apart and rebuilt with the methods of the plain type itself, so that a subclass has no say in either.
"""

from __future__ import annotations

import sys
from collections import OrderedDict, defaultdict, deque
from enum import Enum
from itertools import chain, count
from operator import is_

from .handles import HandleClass, describe_class, handle_class

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any


class Form:
    """An immutable value is made from its parts. A mutable one is made, and then filled with them."""

    def __init__(
        self,
        parts: Callable[[Any], list[Any]],
        make: Callable[[Any, list[Any]], Any],
        fill: Callable[[Any, list[Any]], object] | None = None,
    ) -> None:
        self.parts, self.make, self.fill = parts, make, fill


def _made_from(name: str, parts: Callable[[Any, Any], Any]) -> tuple[str, Form]:
    """For a type whose constructor takes its parts."""

    def make(kind: Any, given: list[Any]) -> Any:
        return _named(name).__new__(kind, *given)

    return name, Form(lambda value: list(parts(_named(name), value)), make)


def _fields(name: str, fields: str) -> tuple[str, Form]:
    return _made_from(name, lambda plain, value: (getattr(plain, f).__get__(value) for f in fields.split()))


def _collection(plain: Any, add: Any) -> Form:
    def fill(value: Any, parts: list[Any]) -> None:
        new = plain(parts)
        plain.clear(value)
        add(value, new)

    return Form(lambda value: list(plain.__iter__(value)), lambda kind, _: plain.__new__(kind), fill)


def _mapping(plain: Any) -> Form:
    def fill(value: Any, parts: list[Any]) -> None:
        plain.clear(value)
        for key, item in zip(parts[::2], parts[1::2], strict=True):
            plain.__setitem__(value, key, item)

    return Form(lambda value: list(chain(*plain.items(value))), lambda kind, _: plain.__new__(kind), fill)


def _fill_defaultdict(value: Any, parts: list[Any]) -> None:
    vars(defaultdict)["default_factory"].__set__(value, parts[0])
    _DICT.fill(value, parts[1:])  # type: ignore[misc]


def _fill_deque(value: Any, parts: list[Any]) -> None:
    deque.__init__(value, parts[1:], parts[0])


def _array_parts(value: Any) -> list[Any]:
    array = sys.modules["numpy"].asarray(value)
    return [array.dtype.str, str(array.shape), array.tobytes()]


def _array(parts: list[Any]) -> Any:
    """`frombuffer` refuses an array of objects, whose bytes would be taken for addresses."""
    import numpy

    shape = [int(size) for size in parts[1].strip("(,)").split(",") if size]
    return numpy.frombuffer(parts[2], str(parts[0])).reshape(shape).copy()


def _fill_attributes(value: Any, parts: list[Any]) -> None:
    _DICT.fill(vars(value), parts)  # type: ignore[misc]


def _error_parts(error: BaseException) -> list[Any]:
    arguments = BaseException.args.__get__(error)  # type: ignore[attr-defined]
    if isinstance(error, OSError) and type(error).__module__ == "builtins":
        arguments = error.__reduce__()[1]  # with the file's name
    attributes = {name: value for name, value in vars(error).items() if not name.startswith("_")}
    return [arguments, {} if hasattr(type(error), "__ask__") else attributes, error.__cause__]


def _error(kind: Any, parts: list[Any]) -> BaseException:
    arguments, attributes, cause = parts
    built_in = next(
        base for base in kind.__mro__ if base.__module__ == "builtins" and "__ask__" not in dir(base)
    )
    error: BaseException = built_in.__new__(kind, *arguments)
    try:
        built_in.__init__(error, *arguments)
    except TypeError:  # a subclass has arguments of its own
        BaseException.__init__(error, *arguments)
    if not hasattr(kind, "__ask__"):
        vars(error).update({name: value for name, value in attributes.items() if not name.startswith("_")})
    if cause is not None:
        BaseException.__cause__.__set__(error, cause)  # type: ignore[union-attr]
    return error


_DICT = _mapping(dict)
_CLOCK = "hour minute second microsecond tzinfo"
_PATH = Form(lambda path: [str(path)], lambda kind, parts: kind(*parts))
ERROR = Form(_error_parts, _error)
# Instances of the classes that staff's helper modules define, which both processes have.
RECORD = Form(lambda value: _DICT.parts(vars(value)), lambda kind, _: object.__new__(kind), _fill_attributes)
MEMBER = Form(lambda member: [member.name], lambda kind, parts: kind[parts[0]])

FORMS: dict[str, Form] = dict(
    [
        # In hexadecimal, since Python limits the length of a decimal number.
        ("builtins.int", Form(lambda n: [hex(n)], lambda kind, parts: int.__new__(kind, parts[0], 16))),
        _made_from("builtins.float", lambda plain, value: [plain.__float__(value)]),
        _made_from("builtins.str", lambda plain, value: [plain.__str__(value)]),
        _made_from("builtins.bytes", lambda plain, value: [plain.decode(value, "latin-1"), "latin-1"]),
        _fields("builtins.complex", "real imag"),
        _fields("builtins.range", "start stop step"),
        _fields("builtins.slice", "start stop step"),
        _made_from("builtins.ellipsis", lambda plain, value: ()),
        _made_from("builtins.NotImplementedType", lambda plain, value: ()),
        ("builtins.tuple", Form(lambda value: list(tuple.__iter__(value)), tuple.__new__)),
        ("builtins.frozenset", Form(lambda value: list(frozenset.__iter__(value)), frozenset.__new__)),
        ("builtins.list", _collection(list, list.extend)),
        ("builtins.set", _collection(set, set.update)),
        ("builtins.bytearray", _collection(bytearray, bytearray.extend)),
        ("builtins.dict", _DICT),
        ("collections.Counter", _DICT),
        ("collections.OrderedDict", _mapping(OrderedDict)),
        (
            "collections.defaultdict",
            Form(lambda d: [d.default_factory, *_DICT.parts(d)], _DICT.make, _fill_defaultdict),
        ),
        (
            "collections.deque",
            Form(lambda d: [d.maxlen, *deque.__iter__(d)], lambda kind, _: deque.__new__(kind), _fill_deque),
        ),
        ("types.SimpleNamespace", Form(RECORD.parts, lambda kind, _: kind.__new__(kind), _fill_attributes)),
        _made_from("decimal.Decimal", lambda plain, value: [plain.__str__(value)]),
        _fields("fractions.Fraction", "numerator denominator"),
        _fields("datetime.date", "year month day"),
        _fields("datetime.time", _CLOCK),
        _fields("datetime.datetime", f"year month day {_CLOCK}"),
        _fields("datetime.timedelta", "days seconds microseconds"),
        _made_from("datetime.timezone", lambda plain, value: value.__getinitargs__()),
        ("pathlib.PosixPath", _PATH),
        ("pathlib.PurePosixPath", _PATH),
    ]
)
ARRAY = Form(_array_parts, lambda _, parts: _array(parts), lambda a, parts: a.__setitem__(..., _array(parts)))
_SCALAR = Form(_array_parts, lambda _, parts: _array(parts)[()])
_SCALARS = "bool bool_ str_ complex64 complex128 float16 float32 float64 datetime64 timedelta64 longlong"
FORMS["numpy.ndarray"] = ARRAY
FORMS.update({f"numpy.{name}": _SCALAR for name in _SCALARS.split()})
FORMS.update({f"numpy.{sign}int{bits}": _SCALAR for sign in ("", "u") for bits in (8, 16, 32, 64)})
_UNNAMED = {"builtins.ellipsis": type(...), "builtins.NotImplementedType": type(NotImplemented)}


def name_of(kind: type) -> str:
    module = kind.__module__
    return f"{'pathlib' if module == 'pathlib._local' else module}.{kind.__qualname__}"  # as in Python 3.13


def plain_type(name: str) -> type | None:
    return _named(name) if name in FORMS else None


def _named(name: str) -> Any:
    module, _, attribute = name.partition(".")
    return _UNNAMED.get(name) or getattr(__import__(module), attribute)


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
        self._already_sent: set[int] = set()
        self._copies: dict[int, list[Any]] = {}  # the parts as they last crossed, oldest first
        self._forms: dict[int, tuple[type, Form | None, type | None]] = {}  # by the id of a class

    def is_shared(self, value: object) -> bool:
        """Whether it belongs to this process, and the other holds a handle to it."""
        key = self._keys.get(id(value), 0)
        return key * self._sign > 0 and name_of(type(value)) not in FORMS

    def substitute(self, handle: object, local: object) -> None:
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
                    self._already_sent.add(key)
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
        if key in seen or (key in self._already_sent and not is_mutable):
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
        if is_new and not (type(kind) is HandleClass or kind is object or self._form(kind)[0]):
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
            self._already_sent.add(key)
        return key

    def _class(self, description: tuple[Any, ...]) -> type:
        """This process's own class of that name, if it is harmless data. Otherwise a handle class."""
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
        return handle_class(self._ask, (*description[:3], usable, description[4]), extended)

    def _form(self, kind: type) -> tuple[Form | None, type | None]:
        """How its instances cross, and the type of plain data that it is or extends."""
        if id(kind) not in self._forms:
            self._forms[id(kind)] = (kind, *self._find_form(kind))
        return self._forms[id(kind)][1:]

    def _find_form(self, kind: Any) -> tuple[Form | None, type | None]:
        if issubclass(kind, BaseException):
            return ERROR, None
        is_helpers = type(kind) is not HandleClass and self._helper(kind.__module__) is not None
        if is_helpers and issubclass(kind, Enum):
            return MEMBER, None
        base: type
        for base in kind.__mro__:
            if type(base) is not HandleClass and base is plain_type(name_of(base)):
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
            self._already_sent.discard(key)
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
