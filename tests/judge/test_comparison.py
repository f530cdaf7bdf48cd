"""Loose comparison: what it accepts, what it still refuses, and what the diff then marks."""

import random
import re
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

import pytest
import tiny
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import load_assignment
from grader.feedback.diff import line_diff
from grader.judge.comparison import pairing
from grader.judge.comparison import regex as patterns
from grader.judge.comparison.texts import compare_texts, same_text
from grader.judge.comparison.values import same_value
from grader.judge.matchers import contains
from grader.judge.matchers.matcher import NoVerdict
from grader.judge.verdicts import mark_step
from grader.model.assignment import Compare, Expectation, ExpectedError, Tolerance
from grader.model.errors import GraderError
from grader.model.literal import literal
from grader.model.mismatch import split_lines
from grader.model.observation import Aside, Outcome, Raised, Span
from grader.model.values import Opaque, Value
from grader.runner.run_and_mark import grade_one

NEAR = Tolerance(1e-3, 1e-3)
SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def marked(step, outcome, **compare):
    assignment = tiny.assignment(tiny.case(step), compare=Compare(**compare))
    return mark_step(assignment, assignment.cases[0], step, {step.run: outcome})


def printing(expected, actual, **compare):
    return marked(tiny.step("f()", prints=expected), Outcome(actual, "None"), **compare)


def returning(expected, actual, **compare):
    return marked(tiny.step("f()", returns=literal(expected)), Outcome("", literal(actual)), **compare)


def searching(key, text, actual, **compare):
    return marked(tiny.step("f()", others=(Expectation(key, text),)), Outcome(actual, "None"), **compare)


def marks_in_diff(result):
    rows = [row for row in line_diff(*result.mismatches) if row.kind != "same"]
    lines = [line for row in rows for line in (row.expected, row.actual) if line]
    return [span.text for line in lines for span in line.spans if span.changed]


@pytest.mark.parametrize(
    ("compare", "expected", "right", "wrong"),
    [
        ({"spaces": "trailing"}, "a b\nc\n", "a b \t\nc\r\n\n \n", ["a  b\nc\n", " a b\nc\n", "a b\n\nc\n"]),
        ({"spaces": "trailing"}, "", "\n \n", ["."]),
        ({"spaces": "any"}, "a b\n\nc\n", "\n ab\nc \n", ["a b c\n", "a\nb\nc\n"]),
        ({"case": "any"}, "Straße\n", "STRASSE\n", ["strase\n", "Straße \n"]),
        ({"order": "any"}, "a\nb\na\n", "b\na\na", ["a\nb\nb\n", "a\nb\n", "a\nb\na\na\n"]),
        ({"tolerance": NEAR}, "x = 2.0.", "x = 2.", ["x = -2.0.", "x = 2.01.", "y = 2.0.", "x = nan."]),
        ({"tolerance": NEAR}, "0 1000", "-1e-4 1000.5", ["0 1002", "0 1000 0", "0 1e999", "0 " + "9" * 5000]),
        ({"tolerance": NEAR, "spaces": "any"}, "1.0 2.0", " 1.0001   2", ["1.02"]),
        ({"tolerance": NEAR, "spaces": "any"}, "1.0 2.5 30", "1.0  2.5\t30", ["1.0 2.53 0", "1.0 2. 5 30"]),
        ({"tolerance": NEAR, "spaces": "any", "order": "any"}, "12 3\n4", "4\n12  3", ["4\n1 23", "4\n123"]),
        ({"tolerance": NEAR, "spaces": "any"}, "3 - 5 = -2", "3 -5 = - 2", ["3 - 5 = 2"]),
        ({"tolerance": NEAR}, "[2.0]", "[2.]", ["[2..]", "[3.]", "[2.]."]),
        ({"tolerance": NEAR}, "[[1. 2.]\n [3. 4.]]", "[[1 2]\n [3.0 4.0001]]", ["[[1 2]\n [3 5]]"]),
        ({"tolerance": NEAR}, "(2.0, 0.00002) 3.0 m", "(2., 2.e-05) 3. m", ["(2., 2.e+05) 3. m"]),
        ({"tolerance": NEAR}, "1. It is 2.", "1. It is 2.0.", ["1 It is 2.", "1. It is 2", "1. It is 2..."]),
        ({"tolerance": NEAR}, "It is 2.5.", "It is 2.50.", ["It is 2.5"]),
        ({"tolerance": Tolerance(0, 1), "order": "any"}, "1 9\n2 0", "2 9\n1 0", ["1 9\n1 9"]),
        ({"tolerance": Tolerance(0.1, 0)}, "0.001", "0.00105", ["0.002"]),
    ],
)
def test_output(compare, expected, right, wrong):
    assert not printing(expected, right).matched
    assert printing(expected, right, **compare).matched
    assert [text for text in wrong if printing(expected, text, **compare).matched] == []


@pytest.mark.parametrize(
    ("compare", "expected", "right", "wrong"),
    [
        ({"tolerance": NEAR}, 0.6, 0.1 + 0.2 + 0.3, [0.61, "0.6", [0.6], float("nan"), None, 10**400]),
        (
            {"tolerance": NEAR},
            {"a": (1.0, {2j})},
            {"a": (1, {2.0001j})},
            [{"a": (True, {2j})}, {"a": [1, {2j}]}],
        ),
        ({"tolerance": NEAR}, [float("nan"), 1.0], [float("nan"), 1], [[0.0, 1.0], [float("inf"), 1.0]]),
        ({"tolerance": Tolerance()}, [10**30, 1], [10**30, 1.0], [[10**30 + 1, 1]]),
        ({"types": "any"}, [1, {0}, b"a"], [True, frozenset({0.0}), bytearray(b"a")], [(1, {0}, b"a")]),
        (
            {"order": "any"},
            [[1, 2], [3], [3]],
            [[3], [1, 2], [3]],
            [[[2, 1], [3], [3]], [[1, 2], [1, 2], [3]]],
        ),
        ({"order": "any"}, {"a": [1, None]}, {"a": [None, 1]}, [{"a": [True, None]}]),
        ({"order": "any"}, ([1, 2], 3), ([2, 1], 3), [(3, [1, 2])]),
        ({"order": "any", "case": "any"}, ["b", "A"], ["a", "B"], [["a", "a"], ["a\n", "b"]]),
        ({"tolerance": NEAR, "spaces": "any"}, ["2.5 30"], ["2.5  30"], [["2.53 0"]]),
        ({"spaces": "trailing"}, "a\nb", "a \nb\n", [" a\nb", object()]),
    ],
)
def test_values(compare, expected, right, wrong):
    assert not returning(expected, right).matched
    assert returning(expected, right, **compare).matched
    for value in wrong:
        (mismatch,) = returning(expected, value, **compare).mismatches
        assert any(stretch.kind != "same" for stretch in mismatch.alignment)


def test_a_long_list_in_any_order_is_still_right():
    chance = random.Random(1)
    points = [(x / 7, y) for x in range(50) for y in range(50)]
    shuffled = chance.sample([(x + chance.random() * 1e-12, y) for x, y in points], len(points))
    assert same_value(points, shuffled, Compare(order="any", tolerance=Tolerance(1e-9, 1e-9)))


@pytest.mark.parametrize("tolerance", [None, NEAR])
@pytest.mark.parametrize("shape", [list, lambda row: dict(zip("abcdef", row, strict=True))])
def test_items_made_of_the_same_numbers_are_told_apart_without_a_search(monkeypatch, shape, tolerance):
    rows = [shape(row) for row in permutations(range(6))]
    monkeypatch.delattr(pairing._Pairing, "take_one_of")
    assert same_value(rows, rows[::-1], Compare(order="any", tolerance=tolerance))


def test_only_the_search_in_a_wrong_answer_is_cut_short():
    points = [(0.3, float(y)) for y in range(60)]
    rounded = [(x - y * 1e-12, y) for x, y in points]  # so that they sort the other way round
    assert same_value(points, rounded, Compare(order="any", tolerance=NEAR))
    tries = []
    pairing.pair_off(range(500), range(500), lambda *pair: bool(tries.append(pair)), lambda n: (0, (n,)), 10)
    assert len(tries) < 5 * 500


@SEEDED
@given(st.lists(st.tuples(*[st.integers(0, 3)] * 4), max_size=5))
def test_any_order_within_a_tolerance_finds_a_pairing_if_there_is_one(rows):
    expected, actual = [row[:2] for row in rows], [row[2:] for row in rows]
    near = Compare(tolerance=Tolerance(0, 1))
    possible = any(same_value(expected, list(order), near) for order in permutations(actual))
    assert same_value(expected, actual, replace(near, order="any")) == possible


def test_the_message_of_an_exception_is_text_too():
    step = tiny.step("f()", raises=ExpectedError("ValueError", "Too big"))
    assert marked(step, Outcome(raised=Raised(("ValueError",), "too big")), case="any").matched
    assert not marked(step, Outcome(raised=Raised(("valueerror",), "Too big")), case="any").matched


def test_a_diff_marks_only_what_counted():
    loose = {"spaces": "any", "case": "any", "order": "any", "tolerance": NEAR}
    actual = "\nMEAN:2.0001  of  7\n\nfirst\n"
    result = printing("First\nMean: 2.0 of 8\n", actual, **loose)
    assert marks_in_diff(result) == ["8", "7"]
    assert result.mismatches[0].actual == actual
    assert marks_in_diff(printing("[2.0 3.0]", "[2. 5.]", **loose)) == ["3.0", "5"]
    assert marks_in_diff(returning([1.0, 2.0, 3.0], [3.0001, 5.0, 1], **loose)) == ["2.0", "5.0"]


TEXTS = st.lists(st.sampled_from(["", " ", "a", "A ", "1.0", "1.0001", "2"]), max_size=6).map("\n".join)
COMPARES = st.builds(
    Compare,
    st.sampled_from([None, "trailing", "any"]),
    st.sampled_from([None, "any"]),
    st.sampled_from([None, "any"]),
    st.sampled_from([None, NEAR]),
)


@SEEDED
@given(TEXTS, TEXTS, COMPARES)
def test_a_mismatch_accounts_for_every_line(expected, actual, compare):
    if mismatch := compare_texts("output", "Output", expected, actual, compare):
        assert mismatch.actual == actual
        for side in ("expected", "actual"):
            lines = [line for stretch in mismatch.alignment for line in getattr(stretch, side)]
            assert lines == list(range(len(split_lines(getattr(mismatch, side)))))
        assert sorted(mismatch.expected.split()) == sorted(expected.split())


@pytest.mark.parametrize(
    ("key", "text", "compare", "right", "wrong"),
    [
        ("contains", "75%", {}, "Fuel: 75% left", "75 %"),
        ("contains", "a b\nc", {"spaces": "any", "case": "any"}, "> AB\n\n c!", "a b c"),
        ("contains", "a\nb\n", {"spaces": "trailing"}, "a \nb", "a\nbc\n"),
        ("contains", "a\nb", {"order": "any"}, "b, a", "a, a"),
        ("contains", "is 0.5 m", {"tolerance": NEAR}, "1 step is 0.50001 metres", "0.5 is 0.6 m"),
        ("contains", "75%", {}, "175% or 75%", "175%, 0.75%, -75%"),
        ("contains", "Price: 5", {}, "Price: 5.00.", "Price: 50, Price: 5.05"),
        ("contains", "5", {}, "12:05", "15 .5 5e-05 105"),
        ("contains", "3.14", {}, "3.14159", "13.14 3.14e+20"),
        ("contains", "75%", {"spaces": "any"}, "7 75 %", "175 %"),
        ("contains", "2.5", {"tolerance": NEAR}, "It is 2.5001.", "2.59 12.5"),
        ("contains", "2.5 30", {"tolerance": NEAR, "spaces": "any"}, "1 2.5  30.0", "1 2.53 0"),
        ("contains", "[2.0]", {"tolerance": NEAR}, "x = [2.]", "x = [2.1]"),
        ("contains", "is 2.0.", {"tolerance": NEAR}, "It is 2. Bye", "It is 2 m"),
        (
            "contains",
            "a 1\nb 2",
            {"tolerance": NEAR, "order": "any"},
            "b 2.0001 a 1.0001",
            "a 2.0001 b 1.0001",
        ),
        ("contains", "a\r\nb", {}, "a\nb", "a\rb"),
        ("matches", r"a\r\nb", {}, "a\nb", "a\rb"),
        ("matches", "75 ?%", {}, "Fuel: 75 %\n", "0.75"),
        ("matches", r"^yes[!.]$", {"case": "any", "spaces": "trailing"}, "YES!  \n\n", "yes"),
        ("matches", r"^a = \d$", {"spaces": "any"}, " a=1\n", "a = b"),
    ],
)
def test_searching_the_output(key, text, compare, right, wrong):
    assert searching(key, text, right, **compare).matched
    (mismatch,) = searching(key, text, wrong, **compare).mismatches
    assert mismatch.actual == wrong
    assert (text.replace("\r", "") in mismatch.expected + mismatch.reason) == (key == "contains")


ROWS = st.lists(st.tuples(st.integers(1, 6), st.sampled_from([" ", ", ", " x "])), min_size=1, max_size=8)


@SEEDED
@given(st.lists(ROWS.map(lambda row: row[:3]), min_size=1, max_size=3), ROWS)
def test_searching_within_a_tolerance_finds_what_trying_each_place_would(parts, whole):
    def spelt(row):
        return "".join(f"{number}{gap}" for number, gap in row)

    def stands_at(part, start):
        pairs = zip(part, whole[start:], strict=False)
        alike = [abs(one - other) <= 1 and gap == other_gap for (one, gap), (other, other_gap) in pairs]
        return len(alike) == len(part) and all(alike)

    parts, whole = [[*part[:-1], (part[-1][0], "!")] for part in parts], [*whole[:-1], (whole[-1][0], "!")]
    found = all(any(stands_at(part, start) for start in range(len(whole))) for part in parts)
    text = "\n".join(map(spelt, parts))
    assert searching("contains", text, spelt(whole), tolerance=Tolerance(0, 1), order="any").matched == found


def counting(monkeypatch, module, name):
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given, **named: calls.append(1) or original(*given, **named))
    return calls


def test_a_flood_of_near_numbers_is_searched_without_comparing_each_with_each(monkeypatch):
    calls = counting(monkeypatch, contains, "is_close")
    flood = " ".join(f"1.0000{n}" for n in range(20_000))
    assert not searching("contains", "1 " * 200 + "2", flood, tolerance=NEAR).matched
    assert searching("contains", "1 " * 200 + "2", flood + " 2.0001", tolerance=NEAR).matched
    assert len(calls) < 200


def test_noise_in_one_number_does_not_start_a_search_for_partners(monkeypatch):
    monkeypatch.delattr(pairing._Pairing, "take_one_of")
    points = [(0.3, float(y)) for y in range(500)]
    assert same_value(points, [(x - y * 1e-12, y) for x, y in points], Compare(order="any", tolerance=NEAR))


def test_a_search_that_has_given_up_does_no_more_for_each_line(monkeypatch):
    calls = counting(monkeypatch, pairing._Pairing, "make_room")
    expected = "".join(f"{n}\n" for n in range(300))
    assert not printing(expected, "-1\n" * 20_000, order="any", tolerance=NEAR).matched
    assert len(calls) < 10


@SEEDED
@given(TEXTS, TEXTS, COMPARES)
def test_texts_are_the_same_if_there_is_no_diff(expected, actual, compare):
    assert same_text(expected, actual, compare) == (not compare_texts("value", "", expected, actual, compare))


CSV = "import csv, sys\ndef solve():\n    csv.writer(sys.stdout).writerows([[1, 2], [3, 4]])\n"


@pytest.mark.parametrize(
    "expected", [r'"1,2\n3,4\n"', r'"1,2\r\n3,4\r\n"', "{from: out.csv}", '{matches: "(?m)2$"}']
)
def test_crlf_is_a_line_end_in_output(tmp_path, runner, expected):
    cases = f"cases: [{{id: a, steps: [{{run: solve(), prints: {expected}, marks: only}}]}}]"
    (tmp_path / "out.csv").write_bytes(b"1,2\r\n3,4\r\n")
    assignment = load_assignment(tiny.write_library(tmp_path, cases))
    plain = "def solve(): print('1,2'); print('3,4')"
    verdicts = [
        grade_one(assignment, tiny.submission(source), runner).cases[0].verdict
        for source in (CSV, plain, r"def solve(): print('1,2\r3,4')")
    ]
    assert verdicts == ["passed", "passed", "failed"]


def test_a_reference_that_prints_crlf_passes_its_own_recording(command, tmp_path):
    cases = """
        cases:
          - {id: a, steps: [{run: solve(), prints: {from: out.csv}, marks: only}]}
          - {id: b, steps: [{run: solve(), marks: [only, only]}]}
    """
    folder = tiny.write_library(tmp_path, cases, "reference: reference.py")
    (folder / "reference.py").write_text(CSV)
    assert [command(each, folder).returncode for each in ("record", "verify")] == [0, 0]


def test_places_in_the_output_move_with_its_line_ends():
    raw = Outcome("a\r\nb\r\r\nc", spans=(Span(3, 7, ()),), asked_at=7, asides=(Aside(3, "typed"),))
    plain = Outcome("a\nb\nc", spans=(Span(2, 4, ()),), asked_at=4, asides=(Aside(2, "typed"),))
    assert raw.with_plain_lines() == plain


PATTERNS = st.recursive(
    st.sampled_from(["a", "b", "A", ".", r"\s", "[^a]", "^", "$", r"\b", r"\Z", "", "(?<=a)", "(?<!b.)"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            "{}{} {}{} ({}|{}) ({})* ({})+? ({}){{2}} ({}){{1,2}} (?={}) (?!{}) (?i:{}) (?ms:{})".split()
        ),
        inner,
        inner,
    ),
    max_leaves=8,
)


@SEEDED
@given(PATTERNS, st.lists(st.text("aAb \n", max_size=6), min_size=5, max_size=5))
def test_a_pattern_means_what_it_does_to_python(pattern, texts):
    for text in texts:
        assert patterns.search(pattern, text) == bool(re.search(pattern, text)), text


@pytest.mark.parametrize("pattern", ["(a+)+$", "(a|aa)*b", ".*.*.*.*x", r"(?=(a*)*b)", r"^(\w+\s?)*$"])
def test_no_output_makes_a_pattern_hang(pattern):
    assert not searching("matches", pattern, "a" * 50_000 + "!").matched


def test_a_search_gives_up_by_a_count_and_says_so(monkeypatch):
    monkeypatch.setattr(patterns, "MAX_WORK", 10_000)
    noise = "".join(random.Random(1).choices("ab", k=5000))
    with pytest.raises(NoVerdict, match="too slow"):
        searching("matches", "a.{50}c", noise)
    flood = marked(tiny.step("f()", others=(Expectation("matches", "a.{50}c"),)), Outcome(noise))
    assert "too long" in flood.mismatches[0].reason


@pytest.mark.parametrize(
    "forged", ["1+" * 9000 + "1", "-" * 9000 + "1", "[" * 9000, "set()" + "()" * 9000, "'" * 9]
)
def test_a_forged_value_is_not_parsed_as_code(forged):
    assert Value(forged).data == Opaque()


def test_an_object_within_a_value_is_known_by_its_class():
    value = Value(literal([1, "<map object>", {"a": map(abs, [])}]))
    assert value.data == [1, "<map object>", {"a": Opaque("map")}]
    assert not value.is_plain
    assert Value("Opaque('map')").data == Opaque()


PLAIN = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.complex_numbers() | st.text() | st.binary()
)


@SEEDED
@given(
    st.recursive(
        PLAIN | st.frozensets(PLAIN), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner)
    )
)
def test_every_plain_value_is_read_back(value):
    assert literal(Value(literal(value)).data) == literal(value)


@pytest.mark.parametrize(
    ("printed", "compare", "earned"),
    [
        ("T\na\nb\nc\nX\n", {}, (1, 1, 0)),
        ("T\na\nX\nc\nE\n", {}, (1, 0, 1)),
        ("T\na\nc\nE\n", {}, (1, 0, 1)),
        ("T\na\nb\n!\nc\nE\n", {}, (Fraction(4, 5), 0, Fraction(4, 5))),
        ("T\n!\na\nb\nc\nE\n", {}, (Fraction(4, 5),) * 3),
        ("\nT\n\na\n\nb\nc\nX\n\n", {"spaces": "any"}, (1, 1, 0)),
        ("E\nc\nb\na\nX\n", {"order": "any"}, (0, 1, 1)),
    ],
)
def test_a_check_can_cover_a_block_of_lines(printed, compare, earned):
    step = replace(tiny.step("f()", ["only"] * 3, True, prints="T\na\nb\nc\nE\n"), blocks=(1, 3, 1))
    assert marked(step, Outcome(printed, "None"), **compare).earned == earned


def test_a_blank_line_that_does_not_count_is_no_mark_for_nothing():
    step = tiny.step("f()", ["only"] * 2, True, prints="\na\n")
    assert marked(step, Outcome("", "None"), spaces="any").earned == (0, 0)


SOURCE = """
    import itertools
    from fractions import Fraction
    def solve(): return {"b": 1, "a": 2}
    def evens(): yield from itertools.count(0, 2)
    def broken():
        yield 1
        raise KeyError
"""


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("run: print('A  b'), prints: a b", "passed"),
        ("run: print('A  b'), prints: a b, compare: {case: exact}", "failed"),
        ("run: print('A  b'), prints: A b, compare: {case: exact}", "passed"),
        ("""run: solve(), returns: "{'a': 2, 'b': 1}" """, "passed"),
        ("""run: solve(), returns: "{'a': 2, 'b': 1}", compare: {order: strict}""", "failed"),
        ("""run: solve(), returns: "{'b': 1, 'a': 2}", compare: {order: strict}""", "passed"),
        ("run: 'Fraction(6, 8)', shows: 'Fraction(3, 4)'", "passed"),
        ("run: '0.75', shows: 'Fraction(3, 4)'", "failed"),
        ("run: evens(), yields: '[0, 2, 4]', take: 3", "passed"),
        ("run: evens(), yields: '[0, 2, 4]'", "failed"),
        ("run: 'map(abs, [-1])', yields: '[1]'", "passed"),
        ("run: '[1]', yields: '[1]'", "failed"),
        ("run: '[1]', any_of: [{yields: '[1]'}, {returns: '[1]'}]", "passed"),
        ("run: broken(), yields: '[1]'", "crashed"),
    ],
)
def test_from_the_library_to_the_verdict(tmp_path, runner, step, verdict):
    cases = f"cases: [{{id: a, compare: {{case: any}}, steps: [{{{step}, marks: only}}]}}]"
    assignment = load_assignment(tiny.write_library(tmp_path, cases, "compare: {spaces: any, case: exact}"))
    assert grade_one(assignment, tiny.submission(SOURCE), runner).cases[0].verdict == verdict


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("compare: {spaces: none}", "'spaces' must be exact, trailing or any, not 'none'."),
        ("compare: {tolerance: -1}", "'tolerance' must be a number such as 0.01 or 1e-9"),
        ("compare: {tolerence: 1}", "Did you mean 'tolerance'?"),
        ("prints: {matches: '('}", "not a regular expression: missing )"),
        (r"prints: {matches: '(a)\1'}", "back-reference"),
        ("prints: {matches: '(a{999}){999}'}", "too large"),
        ("yields: 1", "must be a Python list"),
        ("yields: '[1, 2]', take: 1", "'take' must be a number from 2"),
        ("checker: ../x.py", "in the library's folder"),
        ("checker: x.py", "the checker 'x.py' does not exist"),
        ("prints: a, marks: [{criterion: only, lines: 2}]", "covers 2 lines, but there are 1"),
    ],
)
def test_an_authors_mistake_gets_its_line_and_cause(tmp_path, step, message):
    with pytest.raises(GraderError, match=rf"cases.yaml:2: .*{re.escape(message)}"):
        load_assignment(tiny.write_library(tmp_path, f"cases:\n- {{id: a, steps: [{{run: f(), {step}}}]}}"))
