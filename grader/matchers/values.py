"""Two plain values under `compare`."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from grader.literal import literal
from grader.matchers.lines import forms_of
from grader.matchers.matcher import by_line
from grader.matchers.numbers import Number, is_close
from grader.matchers.pairing import pair_off
from grader.matchers.text import compare_texts
from grader.model.compare import EXACT, Compare, Tolerance
from grader.model.literals import untrusted_value_of, value_of
from grader.model.mismatch import Mismatch
from grader.model.values import as_grid, as_rows, as_string

_EQUAL_TYPES: dict[type, type] = {bool: int, frozenset: set, bytearray: bytes}  # as `==` has it
TRIES_FOR_A_DIFF = 2_000  # each may compare two large items, and no mark depends on them

_Rank = tuple[Hashable, tuple[float | int, ...]]


def compare_values(label: str, expected: str, actual: str, compare: Compare) -> Mismatch | None:
    """Both are spelt as `literal` spells them."""
    if expected == actual:
        return None
    if compare != EXACT:
        with suppress(ValueError):  # what is not plain equals nothing
            wanted, got = value_of(expected), untrusted_value_of(actual)
            if same_value(wanted, got, compare):
                return None
            expected = literal(_following(wanted, got, compare), sort=False)
    return _laid_out(label, expected, actual, compare)


def same_value(expected: Any, actual: Any, compare: Compare) -> bool:
    if _kind(expected, compare) is not _kind(actual, compare):
        return False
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
    return compare_texts("value", "", expected, actual, compare) is None


def _same_number(expected: Number, actual: Number, compare: Compare) -> bool:
    if expected != expected or isinstance(expected, bool) or isinstance(actual, bool):
        return expected == actual or literal(expected) == literal(actual)  # any nan meets an expected one
    return is_close(expected, actual, compare.tolerance or Tolerance())


def _pairs(
    expected: Sequence[Any], actual: Sequence[Any], compare: Compare, max_tries: int
) -> dict[int, int]:
    same, rank = partial(same_value, compare=compare), partial(_rank, compare=compare)
    return pair_off(expected, actual, same, rank, max_tries)


def _rank(value: Any, compare: Compare) -> _Rank:
    """What every value that is the same as this one shares with it, and then the numbers in it."""
    if isinstance(value, int | float | complex):
        if value != value:
            return "nan", ()
        return (value, ()) if compare.tolerance is None else ("number", (value.real,))
    if isinstance(value, str):
        ranks = [form.rank() for form in forms_of(value, compare)]
        return _joined(ranks, ordered=compare.order != "any")
    if isinstance(value, dict):
        ranks_of_items = [_rank(item, compare) for item in value.items()]
        return _joined(ranks_of_items, ordered=compare.order == "strict")
    if isinstance(value, list):
        inner = _within_a_list(compare)
        return _joined([_rank(item, inner) for item in value], ordered=compare.order != "any")
    if isinstance(value, tuple | set | frozenset):
        return _joined([_rank(item, compare) for item in value], ordered=isinstance(value, tuple))
    return value if value is None else bytes(value), ()


def _joined(ranks: Sequence[_Rank], ordered: bool) -> _Rank:
    groups = [group for group, _ in ranks]
    if not ordered:  # any order will do that is the same on both sides
        ranks = sorted(ranks, key=lambda rank: (repr(rank[0]), rank[1]))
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


def _laid_out(label: str, expected: str, actual: str, compare: Compare) -> Mismatch:
    """Grids and texts of several lines are shown as lines, unless that would hide how they differ."""
    shown = None
    rows, other_rows = as_grid(expected), as_grid(actual)
    text, other = as_string(expected), as_string(actual)
    if rows and other_rows:
        grids = "\n".join(rows), "\n".join(other_rows)
        shown = compare_texts("value", f"{label}, each inner list as a line", *grids, compare)
    elif lines := _row_under_row(expected, actual):
        shown = compare_texts("value", f"{label}, each row as a line", *lines, replace(compare, order=None))
    elif text and other and "\n" in text:
        shown = compare_texts("value", f"{label}, as text", text + "\n", other + "\n", compare)
    if shown is None:
        # Spellings such as 1 and True, or '1' and 1, differ in a way that no rule for text excuses.
        in_one_line = replace(compare, order=None)
        shown = compare_texts("value", label, expected, actual, in_one_line)
    return shown or by_line("value", label, expected, actual)


def _row_under_row(expected: str, actual: str) -> tuple[str, str] | None:
    """Both values with a line for each row, if the expected one is a grid and not just words or pairs."""
    one, other = as_rows(expected), as_rows(actual)
    if not one or not other:
        return None
    before, rows, after = one
    other_before, other_rows, other_after = other
    widths = {row.count(",") + 1 if row[0] in "[(" else len(row) - 2 for row in rows}
    if len(widths) > 1 or min(widths) < 3 or all(row[1:-1].isalpha() for row in rows):
        return None
    if before == other_before == "[" and after == other_after == "]":
        return "\n".join(rows), "\n".join(other_rows)
    return "\n".join([before, *rows, after]), "\n".join([other_before, *other_rows, other_after])
