"""Two plain values under `compare`."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from grader.judge.comparison.alignment import by_line
from grader.judge.comparison.pairing import Number, is_close, pair_off
from grader.judge.comparison.texts import compare_texts, normal_lines, same_text
from grader.model.assignment import EXACT, Compare, Tolerance
from grader.model.literal import Table, literal
from grader.model.mismatch import Mismatch
from grader.model.values import Value

if TYPE_CHECKING:
    from grader.judge.comparison.tables import TableComparer

_EQUAL_TYPES: dict[type, type] = {bool: int, frozenset: set, bytearray: bytes}  # as `==` has it
TRIES_FOR_A_DIFF = 2_000  # each may compare two large items, and no mark depends on them
MAX_AROUND = 40  # characters on each side of a grid within a larger value

_Rank = tuple[Hashable, tuple[float | int, ...]]


def compare_values(label: str, expected: Value, actual: Value, compare: Compare) -> Mismatch | None:
    if expected == actual:
        return None
    if isinstance(expected.data, Table) and isinstance(actual.data, Table) and actual.is_plain:
        tables = _tables(compare)
        return (
            None
            if tables.same(expected.data, actual.data)
            else tables.mismatch(label, expected.data, actual.data)
        )
    if compare != EXACT and actual.is_plain:  # what is not plain equals nothing
        if same_value(expected.data, actual.data, compare):
            return None
        expected = Value(literal(_following(expected.data, actual.data, compare), sort=False))
    return _laid_out(label, expected, actual, compare)


def same_value(expected: Any, actual: Any, compare: Compare) -> bool:
    if _kind(expected, compare) is not _kind(actual, compare):
        return False
    if isinstance(expected, Table):
        return _tables(compare).same(expected, actual)
    if isinstance(expected, str):
        return _same_string(expected, actual, compare)
    if isinstance(expected, int | float | complex):
        return _same_number(expected, actual, compare)
    if not isinstance(expected, list | tuple | dict | set | frozenset):
        return bool(expected == actual)
    if len(expected) != len(actual):
        return False
    if isinstance(expected, dict):
        wanted, got, ordered = list(expected.items()), list(actual.items()), compare.order == "strict"
    elif isinstance(expected, list):
        wanted, got, ordered = expected, actual, compare.order != "any"
        compare = _within_a_list(compare)
    else:
        wanted, got, ordered = list(expected), list(actual), isinstance(expected, tuple)
    if ordered:
        return all(same_value(one, other, compare) for one, other in zip(wanted, got, strict=True))
    return len(_pairs(wanted, got, compare, max_tries=0)) == len(wanted)


def _tables(compare: Compare) -> "TableComparer":
    from grader.judge.comparison.tables import TableComparer

    return TableComparer(compare, same_value, _rank)


def _kind(value: object, compare: Compare) -> type:
    kind = type(value)
    if compare.types == "any":
        kind = _EQUAL_TYPES.get(kind, kind)
    if kind in (int, float) and (compare.types == "any" or compare.tolerance is not None):
        return complex
    return kind


def _within_a_list(compare: Compare) -> Compare:
    """The items of a list may come in any order, but [1, 2] is still another item than [2, 1]."""
    return replace(compare, order="exact") if compare.order == "any" else compare


def _same_string(expected: str, actual: str, compare: Compare) -> bool:
    if compare.spaces in (None, "exact") and expected.endswith("\n") != actual.endswith("\n"):
        return False  # unlike in output, a final newline counts
    return expected == actual or same_text(expected, actual, compare)


def _same_number(expected: Number, actual: Number, compare: Compare) -> bool:
    if expected != expected or isinstance(expected, bool) or isinstance(actual, bool):
        return expected == actual or literal(expected) == literal(actual)  # any nan meets an expected one
    return is_close(expected, actual, compare.tolerance or Tolerance())


def _pairs(
    expected: Sequence[Any], actual: Sequence[Any], compare: Compare, max_tries: int
) -> dict[int, int]:
    same, rank = partial(same_value, compare=compare), partial(_rank, compare=compare)
    return pair_off(expected, actual, same, rank, max_tries, compare.tolerance)


def _rank(value: Any, compare: Compare) -> _Rank:
    """What every value that is the same as this one shares with it, and then the numbers in it."""
    if isinstance(value, int | float | complex):
        if value != value:
            return "nan", ()
        return (value, ()) if compare.tolerance is None else ("number", (value.real,))
    if isinstance(value, str):
        ranks = [form.rank() for form in normal_lines(value, compare)]
        return _joined(ranks, ordered=compare.order != "any")
    if isinstance(value, dict):
        ranks_of_items = [_rank(item, compare) for item in value.items()]
        return _joined(ranks_of_items, ordered=compare.order == "strict")
    if isinstance(value, list):
        inner = _within_a_list(compare)
        return _joined([_rank(item, inner) for item in value], ordered=compare.order != "any")
    if isinstance(value, tuple | set | frozenset):
        return _joined([_rank(item, compare) for item in value], ordered=isinstance(value, tuple))
    if isinstance(value, Table):
        return value.shape, ()
    return value if value is None else bytes(value), ()


def _joined(ranks: Sequence[_Rank], ordered: bool) -> _Rank:
    groups = [group for group, _ in ranks]
    if not ordered:  # any order will do that is the same on both sides
        ranks = sorted(ranks, key=lambda rank: (hash(rank[0]), rank[1]))
    numbers = tuple(number for _, place in ranks for number in place)
    return tuple(groups) if ordered else frozenset(groups), numbers


def _following(expected: Any, actual: Any, compare: Compare) -> Any:
    """`expected` in the order of `actual`, wherever the order is free, so that no diff marks the order."""
    if type(expected) is not type(actual):
        return expected
    if isinstance(expected, list) and compare.order == "any":
        return _arranged(expected, actual, _within_a_list(compare))
    if isinstance(expected, list | tuple):
        followed = [_following(one, other, compare) for one, other in zip(expected, actual, strict=False)]
        return type(expected)([*followed, *expected[len(followed) :]])
    if isinstance(expected, dict):
        keys = list(expected)
        if compare.order != "strict":
            keys = _arranged(keys, list(actual), compare)
        return {key: _following(expected[key], actual.get(key), compare) for key in keys}
    return expected


def _arranged(expected: list[Any], actual: list[Any], compare: Compare) -> list[Any]:
    """Each item stands where its equal does. Those that have none fill the gaps, and then the end."""
    pairs = _pairs(expected, actual, compare, TRIES_FOR_A_DIFF)
    lacking = sorted(set(range(len(expected))) - set(pairs.values()), reverse=True)
    order = []
    for place in range(len(actual)):
        if place in pairs:
            order.append(pairs[place])
        elif lacking:
            order.append(lacking.pop())
    return [expected[index] for index in [*order, *reversed(lacking)]]


def _laid_out(label: str, expected: Value, actual: Value, compare: Compare) -> Mismatch:
    """Grids and texts of several lines are shown as lines, unless that would hide how they differ."""
    shown = None
    text = expected.string
    if _is_grid(expected.data) and _is_grid(actual.data):
        one, other = ("\n".join(map("".join, each.data)) for each in (expected, actual))
        shown = compare_texts("value", f"{label}, each inner list as a line", one, other, compare)
    elif lines := _row_under_row(expected, actual):
        shown = compare_texts("value", f"{label}, each row as a line", *lines, replace(compare, order=None))
    elif text and "\n" in text and actual.string:
        shown = compare_texts("value", f"{label}, as text", text + "\n", actual.string + "\n", compare)
    if shown is None:
        # Spellings such as 1 and True, or '1' and 1, differ in a way that no rule for text excuses.
        in_one_line = replace(compare, order=None)
        shown = compare_texts("value", label, expected.text, actual.text, in_one_line)
    return shown or by_line("value", label, expected.text, actual.text)


def _is_grid(data: Any) -> bool:
    """Whether it is a list of lists of single characters."""
    if not isinstance(data, list) or not data or not all(isinstance(row, list) and row for row in data):
        return False
    return all(
        isinstance(each, str) and len(each) == 1 and each.isprintable() for row in data for each in row
    )


def _row_under_row(expected: Value, actual: Value) -> tuple[str, str] | None:
    """Both values with a line for each row, if the expected one is a grid and not just words or pairs."""
    rows = _rows(expected.data)
    widths = set(map(len, rows))
    if len(widths) != 1 or min(widths) < 3 or all(isinstance(row, str) and row.isalpha() for row in rows):
        return None
    other_rows = _rows(actual.data) if actual.is_plain else []
    bare = rows is expected.data and other_rows is actual.data
    one, other = _as_lines(expected, rows, bare), _as_lines(actual, other_rows, bare)
    return (one, other) if one and other else None


def _rows(data: Any) -> list[Any]:
    """The first list in it of several strings, or of several flat lists of numbers and the like."""
    if isinstance(data, list) and len(data) > 1 and all(map(_is_row, data)):
        return data
    items = data.values() if isinstance(data, dict) else data if isinstance(data, list | tuple) else ()
    return next(filter(None, map(_rows, items)), [])


def _is_row(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return all(each is None or isinstance(each, int | float | complex) for each in data)
    return isinstance(data, str)


def _as_lines(value: Value, rows: list[Any], bare: bool) -> str | None:
    """Unless `bare`, what stands before and after the rows has a line too, which must be short."""
    lines = [literal(row) for row in rows]
    before, found, after = value.text.partition(f"[{', '.join(lines)}]")
    if not rows or not found or max(len(before), len(after)) > MAX_AROUND:
        return None
    return "\n".join(lines if bare else [f"{before}[", *lines, f"]{after}"])
