"""All that some values reach, as a list that is equal for two states only if no program can tell them apart.

Only what is known to be deterministic gets in. So the clock, chance, input, output, files, iterators and the
objects of extensions need no list: each is simply unknown here.
"""

from __future__ import annotations

import builtins
import sys
from _collections import defaultdict, deque  # type: ignore[import-not-found]
from types import (
    BuiltinFunctionType,
    CellType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)

from . import Unprovable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from .footprint import Footprint

# A program or a test may replace the shared ones.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]


def _ids(*objects: object) -> frozenset[int]:
    """To look an object up by itself would call its `__hash__`, or its class's."""
    return frozenset(map(id, objects))


UNBOUND = object()
ATOMS = _ids(type(None), bool, int, str, bytes, type(...))
ERRORS = _ids(
    *(each for each in vars(builtins).values() if type(each) is type and BaseException in each.__mro__)
)
MAKE_ADDRESSES = ERRORS | _ids(enumerate, zip, map, filter, reversed, iter)
SHOW_ADDRESSES = _ids(str, repr, ascii, format, set, frozenset)
PURE = _ids(
    *(abs, all, any, bin, callable, chr, divmod, hex, isinstance, issubclass, len, max, min, next, oct, ord),
    *(pow, round, sorted, sum, bool, int, float, complex, bytes, list, tuple, dict, range, slice),
    *(deque, defaultdict, super, NotImplemented, UNBOUND),
)
OF_EXTENSIONS = _ids(BuiltinFunctionType, type(list.append), type(list.__init__), GetSetDescriptorType)
GENERATOR = 0x20  # among a code object's flags
HEAP_TYPE, IMMUTABLE_TYPE = 1 << 9, 1 << 8  # among a class's
PURE_MODULES = ("math", "_heapq", "_bisect")
# What a class says of itself. Only attributes like these could read it, and a footprint has none.
METADATA = frozenset(
    "__module__ __doc__ __dict__ __weakref__ __slots__ __annotations__ __annotate_func__ __match_args__ "
    "__annotations_cache__ __firstlineno__ __static_attributes__".split()
)


class Snapshot:
    def __init__(self, variables: Iterable[tuple[str, object]], footprint: Footprint, most: int) -> None:
        self.tokens: list[object] = []
        self._footprint, self._most = footprint, most
        self._seen: dict[int, int] = {}  # which tells two names for one list from two equal lists
        self._classes: set[int] = set()
        self._to_visit: list[Any] = []
        self.held: list[object] = []  # an address stands for an object only for as long as it lives
        self._makes_addresses, self._shows_addresses = footprint.makes_addresses, footprint.shows_addresses
        self._has_gaps = False
        sequences: dict[str | None, bool] = {}
        for name, value in variables:
            is_sequence = type(value) is list or type(value) is deque or type(value) is int
            sequences[name] = sequences.get(name, True) and is_sequence and name not in footprint.assigned
            if id(value) in MAKE_ADDRESSES and name not in footprint.kept_results:
                self.tokens.append(id(value))  # no variable ever holds what it makes
            else:
                self._follow([value])
        while self._to_visit:
            self._visit(self._to_visit.pop())
        if self._makes_addresses and self._shows_addresses:
            raise Unprovable
        if self._has_gaps and not all(sequences.get(name) for name in footprint.removes_from):
            raise Unprovable

    def _follow(self, values: Any) -> None:
        if len(self.tokens) + len(self._to_visit) + len(values) > self._most:
            raise Unprovable
        self.tokens.append(len(values))
        self._to_visit += values

    def _visit(self, value: Any) -> None:
        kind, tokens = type(value), self.tokens
        tokens.append(id(kind))
        if self._footprint.compares_identity and (id(kind) in ATOMS or kind is float or kind is tuple):
            self._by_address(value)
        if id(kind) in ATOMS:
            tokens.append(value)
        elif kind is float and value == value:  # a NaN is equal only to its own address
            tokens.append(value.hex())
        elif kind is tuple:
            self._follow(value)
        elif id(value) in self._seen:
            tokens.append(("again", self._seen[id(value)]))
        else:
            self._seen[id(value)] = len(self._seen)
            self._visit_object(value, kind)

    def _visit_object(self, value: Any, kind: type) -> None:
        if kind is list:
            self._follow(value)
        elif kind is range:
            self._follow((value.start, value.stop, value.step))
        elif kind is deque:
            self._follow(value)
            self._follow([value.maxlen])
        elif kind is dict or kind is defaultdict:
            self._has_gaps |= self._footprint.iterates
            self._follow(value.keys())
            self._follow(value.values())
            self._follow([value.default_factory] if kind is defaultdict else [])
        else:
            self._by_address(value)
            self._visit_unique(value, kind)

    def _visit_unique(self, value: Any, kind: type) -> None:
        """One that an equal object could not stand in for."""
        if id(value) in PURE or _is_of_pure_module(value):
            pass
        elif id(value) in MAKE_ADDRESSES or value is type or value is object:
            self._makes_addresses = True
        elif id(value) in SHOW_ADDRESSES:
            self._shows_addresses = True
        elif kind is set or kind is frozenset:
            self._has_gaps |= kind is set
            self.tokens.append(value.__sizeof__())
            self._follow(value)
        elif kind is FunctionType:
            self._by_address(value.__code__)
            self._makes_addresses |= bool(value.__code__.co_flags & GENERATOR)
            self._follow([value.__defaults__, value.__kwdefaults__, *(value.__closure__ or ())])
            self._follow_named(value.__dict__)
        elif kind is CellType:
            self._follow([_or_unbound(CellType.cell_contents, value)])
        elif kind is MethodType:
            self._follow([value.__func__, value.__self__])
        elif kind is staticmethod or kind is classmethod:
            self._follow([value.__func__])
        elif kind is property:
            self._follow([value.fget, value.fset, value.fdel])
        elif kind is ModuleType:
            if "__getattr__" in value.__dict__:
                raise Unprovable
            self._follow_named(value.__dict__)
        elif kind is type:
            self._makes_addresses = True  # it can be called
            self._visit_class(value)
        else:
            self._visit_instance(value, kind)

    def _visit_class(self, kind: type) -> None:
        for base in kind.__mro__[:-1]:
            if id(base) not in ERRORS and id(base) not in self._classes:
                if type(base) is not type or not _is_of_python(base):
                    raise Unprovable
                self._classes.add(id(base))
                self._follow_named(base.__dict__, is_class=True)

    def _visit_instance(self, value: object, kind: type) -> None:
        if type(kind) is not type or issubclass(kind, BaseException):
            raise Unprovable
        self._visit_class(kind)
        for base in kind.__mro__[:-1]:
            for name, slot in base.__dict__.items():
                if type(slot) is MemberDescriptorType and self._is_named(name):
                    self._follow([_or_unbound(slot, value)])
                elif name == "__dict__":
                    if type(slot) is not GetSetDescriptorType or type(own := slot.__get__(value)) is not dict:
                        raise Unprovable
                    self._follow_named(own)

    def _follow_named(self, attributes: Mapping[str, object], is_class: bool = False) -> None:
        """Those that the loop names. In a class, also those that Python calls by itself."""
        for name, value in attributes.items():
            if type(name) is not str or name == "__del__":
                raise Unprovable
            is_special = is_class and name.startswith("__") and name.endswith("__")
            if (name not in METADATA if is_special else self._is_named(name)) and not _is_slot(value):
                self.tokens.append(name)
                self._follow([value])

    def _is_named(self, name: str) -> bool:
        attributes = self._footprint.attributes
        return name in attributes or ("__" in name and any(map(name.endswith, attributes)))

    def _by_address(self, value: object) -> None:
        self.tokens.append(id(value))
        self.held.append(value)


def _is_of_python(kind: type) -> bool:
    """Whether a `class` statement made it. An extension's has methods of its own kinds, and hidden state."""
    return kind.__flags__ & (HEAP_TYPE | IMMUTABLE_TYPE) == HEAP_TYPE and not any(
        id(type(value)) in OF_EXTENSIONS for name, value in kind.__dict__.items() if name not in METADATA
    )


def _is_of_pure_module(value: object) -> bool:
    return type(value) is BuiltinFunctionType and any(
        value.__self__ is sys.modules.get(name, UNBOUND) for name in PURE_MODULES
    )


def _is_slot(value: object) -> bool:
    return type(value) is MemberDescriptorType


def _or_unbound(descriptor: Any, holder: object) -> object:
    try:
        return descriptor.__get__(holder)
    except (AttributeError, ValueError):
        return UNBOUND
