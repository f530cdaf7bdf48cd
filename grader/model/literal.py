"""One spelling for each plain value, so that comparing the text compares type and value.

Nothing here calls a method that a subclass could override: a crafted `__eq__` or `__repr__` has no say.
The worker loads this file too, so it imports only the standard library.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # `typing` would slow every worker's start
if TYPE_CHECKING:
    from typing import Any

MAX_DEPTH = 50
MAX_LENGTH = 250_000
MAX_DECIMAL = 10**4300  # from here on, Python neither prints nor reads an integer in base ten


class _TooLarge(Exception):
    pass


class Table:
    """A pandas DataFrame or Series, or a numpy array, as plain data. Treat it as immutable."""

    def __init__(self, kind: str, data: Any, index: Any = None, columns: Any = None) -> None:
        self.kind, self.data, self.index, self.columns = kind, data, index, columns
        if kind != "array" and index is None:
            self.index = list(range(len(data)))
        if not isinstance(data, list) or not all(isinstance(each, list | None) for each in (index, columns)):
            raise ValueError("a table's data and labels are lists")
        if (kind == "DataFrame") != (columns is not None) or len(self.index or data) != len(data):
            raise ValueError("a table has a label for each row and column")
        if columns is not None and any(not isinstance(row, list) or len(row) != len(columns) for row in data):
            raise ValueError("a table's rows are lists with a value for each column")

    @property
    def shape(self) -> tuple[int, ...]:
        shape, inner = [len(self.data)], self.data
        while self.kind == "array" and inner and isinstance(inner := inner[0], list):
            shape.append(len(inner))
        return tuple(shape) if self.columns is None else (len(self.data), len(self.columns))

    @property
    def parts(self) -> dict[str, Any]:
        """By the keywords that make it again. Rows that are merely numbered need no index."""
        is_numbered = self.index is None or literal(self.index) == literal(list(range(len(self.data))))
        parts = {"columns": self.columns, "index": None if is_numbered else self.index, "data": self.data}
        return {name: part for name, part in parts.items() if part is not None}


def _as_table(value: Any) -> Table | None:
    """These libraries' methods can be overridden, but only to give other data, as any program can."""
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    kind = type(value)
    if numpy and issubclass(kind, getattr(numpy, "ndarray", ())) and value.ndim:
        _require_small(value.size)
        return Table("array", (value.astype(str) if value.dtype.kind in "Mm" else value).tolist())
    if not (pandas and issubclass(kind, (getattr(pandas, "DataFrame", ()), getattr(pandas, "Series", ())))):
        return None
    _require_small(max(value.size, *value.shape))

    def plain(item: Any) -> Any:
        if isinstance(item, tuple):
            return tuple(map(plain, item))
        if pandas.isna(item) is True:  # whichever of the several kinds of missing value it is
            return None
        has_a_text = type(item).__module__.partition(".")[0] in ("pandas", "datetime", "decimal")
        return str(item) if has_a_text else item

    def items(labelled: Any) -> list[Any]:
        return list(map(plain, labelled.tolist()))

    if value.ndim == 1:
        return Table("Series", items(value), items(value.index))
    columns = [items(value.iloc[:, at]) for at in range(value.shape[1])]  # each keeps its own type
    rows = [[column[row] for column in columns] for row in range(len(value))]
    return Table("DataFrame", rows, items(value.index), items(value.columns))


def _require_small(cells: int) -> None:
    if cells * len("0, ") > MAX_LENGTH:
        raise _TooLarge


def literal(value: object, sort: bool = True) -> str:
    """`value` as Python code that makes it again, such as `[1, 'a']` or `frozenset({float('inf')})`.

    Anything but a plain value is spelt `<Name object>`, which no such code can equal. Without
    `sort`, the keys of a dict keep their order.
    """
    try:
        return _Speller(sort).spell(value, 0)
    except (_TooLarge, ValueError):  # ValueError: the program lowered Python's limit on digits
        return f"<very large {type(value).__name__} object>"


class _Speller:
    """Gives up as soon as the text must be too long, however large the value is."""

    def __init__(self, sort: bool) -> None:
        self._sort = sort
        self._room = MAX_LENGTH

    def spell(self, value: Any, depth: int) -> str:
        kind = type(value)
        if not issubclass(kind, (list, tuple, dict, set, frozenset)):
            text = _spell_scalar(value)
            if text.startswith("<") and (table := value if kind is Table else _as_table(value)):
                return self._spell_table(table, depth + 1)
            self._use(len(text) + len(", "))
            return text
        self._use(len("[]"))
        if depth > MAX_DEPTH:
            raise _TooLarge
        depth += 1
        if issubclass(kind, list):
            items = [self.spell(item, depth) for item in list.__iter__(value)]
            return "[" + ", ".join(items) + "]"
        if issubclass(kind, tuple):
            items = [self.spell(item, depth) for item in tuple.__iter__(value)]
            return "(" + ", ".join(items) + (",)" if len(items) == 1 else ")")
        if issubclass(kind, dict):
            pairs = dict.items(value)
            items = [f"{self.spell(key, depth)}: {self.spell(item, depth)}" for key, item in pairs]
            return _braced(items) if self._sort else "{" + ", ".join(items) + "}"
        if issubclass(kind, set):
            items = [self.spell(item, depth) for item in set.__iter__(value)]
            return _braced(items) if items else "set()"
        items = [self.spell(item, depth) for item in frozenset.__iter__(value)]
        return f"frozenset({_braced(items)})" if items else "frozenset()"

    def _spell_table(self, table: Table, depth: int) -> str:
        if table.kind == "array":
            return f"array({self.spell(table.data, depth)})"
        parts = (f"{name}={self.spell(part, depth)}" for name, part in table.parts.items())
        return f"{table.kind}({', '.join(parts)})"

    def _use(self, length: int) -> None:
        self._room -= length
        if self._room < 0:
            raise _TooLarge


def _braced(items: list[str]) -> str:
    return "{" + ", ".join(sorted(items)) + "}"


def _spell_scalar(value: Any) -> str:
    kind = type(value)
    if value is None or kind is bool:
        return repr(value)
    if issubclass(kind, str):
        return _spell_text(str.__str__(value))
    if issubclass(kind, int):
        return int.__repr__(value) if int.__abs__(value) < MAX_DECIMAL else hex(int.__int__(value))
    if issubclass(kind, float):
        return _spell_float(float.__add__(value, 0.0))  # -0.0 equals 0.0, and adding zero drops its sign
    if issubclass(kind, complex):
        return _spell_complex(complex.__add__(value, 0j))
    if issubclass(kind, bytes):
        return bytes.__repr__(value)
    if issubclass(kind, bytearray):
        return f"bytearray({bytes(bytearray.copy(value))!r})"
    number = numpy_number(value)
    return f"<{kind.__name__} object>" if number is None else _spell_scalar(number)


def numpy_number(value: object) -> complex | None:
    """As Python's own bool, int, float or complex. None for anything but a number of numpy's."""
    generic = getattr(sys.modules.get("numpy"), "generic", None)
    if isinstance(generic, type) and issubclass(type(value), generic):
        item: complex = generic.item(value)  # type: ignore[attr-defined]
        if type(item) in (bool, int, float, complex):
            return item
    return None


def _spell_float(number: float) -> str:
    return repr(number) if _is_finite(number) else f"float('{number}')"


def _spell_complex(number: complex) -> str:
    if _is_finite(number.real) and _is_finite(number.imag):
        return repr(number)
    return f"complex({_spell_float(number.real)}, {_spell_float(number.imag)})"


def _is_finite(number: float) -> bool:
    return abs(number) <= sys.float_info.max


def _spell_text(text: str) -> str:
    """As `repr` does, except that what it escapes past Latin-1 depends on the version of Python."""
    if text.isascii() or len(text) > MAX_LENGTH:
        return repr(text)
    quote = '"' if "'" in text and '"' not in text else "'"
    plain = (
        each if each > "\xff" and not "\ud800" <= each <= "\udfff" else repr(each)[1:-1] for each in text
    )
    return quote + "".join(plain).replace(quote, "\\" + quote) + quote
