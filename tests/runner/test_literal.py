import collections
import enum

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.model.literal import literal

SCALARS = st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.binary(max_size=4)
VALUES = st.recursive(
    SCALARS | st.floats(allow_nan=False) | st.complex_numbers(allow_nan=False),
    lambda inner: (
        st.lists(inner)
        | st.lists(inner).map(tuple)
        | st.dictionaries(SCALARS, inner)
        | st.sets(SCALARS)
        | st.frozensets(SCALARS)
    ),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(VALUES)
def test_a_plain_value_reads_back_as_itself(value):
    again = eval(literal(value))
    assert (again, type(again), literal(again)) == (value, type(value), literal(value))


@pytest.mark.parametrize(
    ("value", "spelt"),
    [
        (collections.namedtuple("Point", "row column")(5, 5), "(5, 5)"),
        (collections.OrderedDict(b=1, a=2), "{'a': 2, 'b': 1}"),
        (enum.IntEnum("Walls", "ONE").ONE, "1"),
        ((numpy.int64(5), numpy.bool_(True), numpy.float32(0.5), numpy.str_("#")), "(5, True, 0.5, '#')"),
        (-0.0, "0.0"),
        ([float("nan"), -float("inf")], "[float('nan'), float('-inf')]"),
        (complex(1, float("nan")), "complex(1.0, float('nan'))"),
        ((frozenset(), frozenset({2, 1}), set()), "(frozenset(), frozenset({1, 2}), set())"),
        (bytearray(b"a"), "bytearray(b'a')"),
        ([-(16**4000)], f"[-0x1{'0' * 4000}]"),
        ("\U0001fae8\U000e0fff'\"\\\n\ud800", "'\U0001fae8\U000e0fff\\'\"\\\\\\n\\ud800'"),
        (numpy.array([1]), "array([1])"),
        (range(2), "<range object>"),
        ("x" * 10**6, "<very large str object>"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_spelling(value, spelt):
    assert literal(value) == spelt


def test_types_are_told_apart():
    assert len({literal(value) for value in (1, True, 1.0, "1", b"1", [1], (1,), {1}, frozenset({1}))}) == 9


def test_a_list_that_holds_itself_is_no_trouble():
    value = []
    value.append(value)
    assert literal(value) == "<very large list object>"
