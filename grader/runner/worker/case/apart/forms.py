"""The kinds of plain data that cross by value: how each is taken apart, and put together again.

Only the methods of the plain type itself are used, so that a subclass has no say in either.
"""

from __future__ import annotations

import sys
from collections import OrderedDict, defaultdict, deque
from itertools import chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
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
