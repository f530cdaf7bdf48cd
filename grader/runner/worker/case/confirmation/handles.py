"""Handles: local objects that pass on whatever is done to them, to an object in the other process.

Each class of the other process has a handle class here, with the same name and bases, so `isinstance` and
`except` work. A handle is never shown the plain value that it is compared with, since it could simply agree.
"""

from __future__ import annotations

import operator
import os
import types
from abc import ABCMeta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Ask = Callable[..., Any]


def _dunders(names: str) -> frozenset[str]:
    return frozenset(f"__{name}__" for name in names.split())


_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor".split()
COMPARISONS = _dunders("eq ne lt le gt ge")
SUBTRACTIONS = _dunders("sub rsub isub")
TEXTS = _dunders("repr str format")
OPERATORS = (
    COMPARISONS
    | TEXTS
    | _dunders(" ".join(side + name for name in _ARITHMETIC for side in ("", "r", "i")))
    | _dunders("neg pos abs invert round trunc floor ceil int float complex index bool hash bytes fspath")
    | _dunders("len iter next reversed contains getitem setitem delitem missing call enter exit")
)
# No other special name is passed on: libraries act on some, such as numpy on `__array_interface__`.
FORWARDED = _dunders(
    "name qualname doc module dict init annotations defaults kwdefaults code closure wrapped slots members "
    "dataclass_fields dataclass_params match_args"
)
CONVERSIONS = (int, float, complex, str, bytes, list, tuple, set, frozenset, dict)
_ERRORS_OWN = ("args", "with_traceback", "add_note")
_POSED_AS = {  # for `inspect`
    "function": types.FunctionType,
    "generator": types.GeneratorType,
    "code": types.CodeType,
}
_differences: dict[int, object] = {}  # handles that were made by subtracting a plain value, by their id


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_handle(value: object) -> bool:
    return type(type(value)) is HandleClass


class HandleClass(ABCMeta):
    """The type of each handle class. It is an `ABCMeta` so that a handle class can have an abstract base."""

    __ask__: Any

    def __new__(cls, *args: Any, **options: Any) -> Any:
        raise TypeError("a class in another process cannot be subclassed")

    def __call__(cls, *args: Any, **options: Any) -> Any:
        return cls.__ask__("operate", cls, "__call__", args, tuple(options.items()))

    def __getattr__(cls, name: str) -> Any:
        if is_special(name) and name not in FORWARDED:
            raise AttributeError(name)
        return cls.__ask__("get", cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in ("_abc_impl", "__abstractmethods__"):
            type.__setattr__(cls, name, value)
        else:
            cls.__ask__("set", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        cls.__ask__("delete", cls, name)

    # An enumeration's class is a collection.
    def __iter__(cls) -> Any:
        return cls.__ask__("operate", cls, "__iter__", (), ())

    def __getitem__(cls, name: Any) -> Any:
        return cls.__ask__("operate", cls, "__getitem__", (name,), ())

    def __len__(cls) -> Any:
        return cls.__ask__("operate", cls, "__len__", (), ())

    def __bool__(cls) -> bool:
        return True


def describe_class(kind: type) -> tuple[Any, ...]:
    """What `handle_class` needs. An operator that is set to None, as `__hash__` can be, is turned off."""
    own = vars(kind)
    operators = tuple((name, own[name] is not None) for name in own if name in OPERATORS)
    doc = own.get("__doc__")
    return (
        str(kind.__module__),
        kind.__qualname__,
        doc if type(doc) is str else None,
        kind.__bases__,
        operators,
    )


def handle_class(ask: Ask, description: tuple[Any, ...], plain: Any) -> type:
    """`plain` is the type of plain data that the class extends, if any. Its instances hold that data too."""
    module, name, doc, bases, operators = description
    namespace: dict[str, Any] = {"__module__": str(module), "__qualname__": name, "__doc__": doc}
    for method, is_on in operators:
        if method in OPERATORS and not (plain and method in ("__contains__", *SUBTRACTIONS)):
            namespace[method] = _operator(ask, method, plain) if is_on else None
    if plain:
        namespace["__hash__"] = plain.__hash__
    if module == "builtins" and name in _POSED_AS:
        namespace["__class__"] = property(lambda _: _POSED_AS[name])
    namespace |= _attribute_access(ask) | {"__ask__": staticmethod(ask)}
    made = ABCMeta.__new__(HandleClass, name.rpartition(".")[2], bases, namespace)
    made.__abstractmethods__ = frozenset()
    return made


def _attribute_access(ask: Ask) -> dict[str, Any]:
    def get(self: Any, name: str) -> Any:
        is_local = is_special(name) and name not in FORWARDED
        if is_local or (name in _ERRORS_OWN and issubclass(type(self), BaseException)):
            return object.__getattribute__(self, name)
        return ask("get", self, name)

    def put(self: Any, name: str, value: Any) -> None:
        if is_special(name) and name not in FORWARDED:
            object.__setattr__(self, name, value)
        else:
            ask("set", self, name, value)

    return {
        "__getattribute__": get,
        "__setattr__": put,
        "__delattr__": lambda self, name: ask("delete", self, name),
        "__dir__": lambda self: ask("names", self),
        "__copy__": lambda self: ask("copy", self, False),
        "__deepcopy__": lambda self, _: ask("copy", self, True),
    }


def _operator(ask: Ask, name: str, plain: Any) -> Callable[..., Any]:
    def operate(self: Any, /, *args: Any, **options: Any) -> Any:
        if name == "__exit__":
            args = (*args[:2], None)  # a traceback leads to the frames
        result = ask("operate", self, name, args, tuple(options.items()))
        # `abs(result - expected) < tolerance` is a comparison too, so such a difference never becomes plain.
        subtracts = name in SUBTRACTIONS and not is_handle(args[0]) and result is not NotImplemented
        if subtracts or (id(self) in _differences and name not in TEXTS):
            if not is_handle(result) or isinstance(result, CONVERSIONS):
                raise TypeError("an object in another process cannot say how near it is to a value")
            _differences[id(result)] = result
        return result

    def agrees_with_anything(self: Any) -> bool:
        try:
            answer = ask("operate", self, name, (os.urandom(8).hex(),), ())
            return answer is not NotImplemented and bool(answer)
        except Exception:
            return False

    def contains(self: Any, item: Any) -> bool:
        return bool(ask("operate", self, name, (item,), ())) and not agrees_with_anything(self)

    def compare(self: Any, other: Any) -> Any:
        if is_handle(other):
            answer = ask("operate", self, name, (other,), ())
            return (
                False if name == "__eq__" and answer is not False and agrees_with_anything(self) else answer
            )
        if plain:
            return getattr(plain, name)(self, other)
        kind = next((kind for kind in CONVERSIONS if isinstance(other, kind)), None)
        if kind is None or id(self) in _differences:
            return NotImplemented
        value = ask("convert", self, kind)
        return getattr(operator, name)(value, other) if type(value) in CONVERSIONS else NotImplemented

    return compare if name in COMPARISONS else contains if name == "__contains__" else operate


def convert(value: Any, kind: type) -> Any:
    """The plain value that it says it equals, as a `UserList` or a dict's keys would. Otherwise None."""
    for attempt in (kind, float) if kind in CONVERSIONS else ():
        try:
            if value == (plain := attempt(value)):
                return plain
        except (TypeError, ValueError):
            continue
    return None
