import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from grader.feedback import diff
from grader.judge.comparison.alignment import by_line
from grader.model.mismatch import split_lines

TRICKY = st.text("ab. \t\r\n\\x20·→…[]U+\x00\x1b\xa0\u200b\u0301\u0430\u202e\ud800", max_size=12)


def line_diff(expected, actual, **options):
    return diff.line_diff(by_line("output", "Output", expected, actual), **options)


def marked(line):
    return "".join(f"<{span.text}>" if span.changed else span.text for span in line.spans)


@pytest.mark.parametrize(
    ("expected", "actual", "left", "right"),
    [
        ("has 175 gates.", "has 174 gates.", "has 17<5> gates.", "has 17<4> gates."),
        ("no gate.", "no gate. ", "no gate.", "no gate.<·>"),
        ("no gate.", "no\tgate.", "no<·>gate.", "no<→>gate."),
        ("no gate.", "no gate.\r", "no gate.", "no gate.<\\r>"),
        ("no gate.", "no\xa0gate.", "no<·>gate.", "no<\\xa0>gate."),
        ("no gate.", "no g\u0430te.", "no g<a>te.", "no g<\u0430><[U+0430]>te."),
        ("caf\xe9", "cafe\u0301", "caf<\xe9><[U+00E9]>", "caf<e><\\u0301>"),
        ("red", "\x1b[31mred", "red", "<\\x1b><[31m>red"),
        ("# # #", "## ##", "#<·#·>#", None),
        ("no intersections here", "no intersection here", "no intersection<s> here", "no intersection here"),
    ],
)
def test_differing_characters_are_marked_and_visible(expected, actual, left, right):
    (row,) = line_diff(expected, actual)
    assert marked(row.expected).replace("><", "") == left.replace("><", "")
    assert right is None or marked(row.actual) == right


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(TRICKY, TRICKY, st.booleans())
def test_texts_that_differ_never_look_the_same(expected, actual, ascii_only):
    assume(split_lines(expected) != split_lines(actual))
    rows = line_diff(expected, actual, ascii_only=ascii_only)
    assert any(row.kind != "same" for row in rows)
    for row in rows:
        texts = [line.text for line in (row.expected, row.actual) if line]
        assert all(text.isprintable() and (text.isascii() or not ascii_only) for text in texts)
        if row.kind == "changed":
            assert texts[0].rstrip() != texts[1].rstrip()
        elif row.kind != "same":
            assert texts[0].strip()


def test_text_that_spells_out_our_own_symbol_still_looks_different():
    (row,) = line_diff("a\\x00", "a\x00")
    assert row.expected.text != row.actual.text


def test_a_banner_is_not_taken_for_the_wrong_line_after_it():
    rows = line_diff("has 2 gates\nend\n", "=== RESULTS ===\nhas 3 gates\nend\n")
    assert [row.kind for row in rows] == ["extra", "changed", "same"]


def test_many_lines_are_clipped_around_the_first_difference():
    lines = [str(number) for number in range(40_000)]
    rows = line_diff("\n".join(lines), "\n".join([*lines[:30_000], "oops", *lines[30_001:]]), context=2)
    assert [row.kind for row in rows] == ["skipped", "same", "same", "changed", "same", "same", "skipped"]
    assert (rows[0].skipped, rows[3].actual.number, rows[-1].skipped) == (29_998, 30_001, 9_997)


def test_a_long_line_is_clipped_around_its_first_difference():
    (row,) = line_diff("a" * 250_000, "a" * 100_000 + "b" + "a" * 149_999, width=20)
    assert marked(row.actual) == "…" + "a" * 10 + "<b>" + "a" * 9 + "…"


def test_a_flood_leaves_room_for_the_answer_after_it():
    rows = line_diff("one\ntwo\n", "debug\n" * 40_000 + "one\ntoo\n", max_rows=9)
    assert [row.kind for row in rows] == ["extra"] * 3 + ["skipped", "same", "changed"]


def test_repetitive_output_gives_a_bounded_diff():
    assert len(line_diff("a\nb\n" * 60_000, "b\nb\na\n" * 41_000)) <= 102
