from fractions import Fraction

import pytest
import tiny

from grader.model.assignment import Answer, ExpectedError, Step
from grader.model.results import format_mark, rounded
from grader.model.submission import Submission
from grader.runner.run_and_mark import grade_one

SIX = "abcdef"
LINES = tiny.case(tiny.step("solve()", marks=SIX, by_line=True, prints="\n".join(SIX) + "\n"))
SIXTH = Fraction(1, 6)


def mark(runner, body, *steps, top="", **fields):
    source = f"import os, sys, time\n{top}\ndef solve():\n    {body}\n"
    return grade_one(tiny.assignment(tiny.case(*steps), **fields), tiny.submission(source), runner)


@pytest.mark.parametrize(
    ("lines", "ending", "verdict", "earned"),
    [
        ("abcdef", "pass", "passed", [1] * 6),
        ("abXdef", "pass", "failed", [1, 1, 0, 1, 1, 1]),
        ("abdef", "pass", "failed", [1, 1, 0, 1, 1, 1]),
        ("bacdef", "pass", "failed", [0, 0, 1, 1, 1, 1]),
        ("bcdefX", "pass", "failed", [0] * 6),  # the right number of lines goes by position
        ("abcd", "1 / 0", "crashed", [1, 1, 1, 1, 0, 0]),
        ("abcd", "time.sleep(60)", "timeout", [1, 1, 1, 1, 0, 0]),
        ("abcde", "os._exit(0)", "crashed", [1, 1, 1, 1, 1, 0]),
        ("Xabcdef", "pass", "failed", [5 * SIXTH] * 6),
        ("abcdef", "print()", "failed", [5 * SIXTH] * 6),
        ("abcdef", "sys.exit()", "crashed", [5 * SIXTH] * 6),
        ("XabcdeY", "1 / 0", "crashed", [4 * SIXTH] * 5 + [0]),
        ("aAbBcCdDeEfF", "pass", "failed", [0] * 6),
        ("abcdef", "[print(n) for n in range(10**6)]", "output-limit", [0] * 6),
    ],
)
def test_each_line_earns_its_own_check(runner, lines, ending, verdict, earned):
    body = f"print(*{lines!r}, sep='\\n'); {ending}"
    limits = {"seconds": 0.5 if verdict == "timeout" else 30}
    result = mark(runner, body, *LINES.steps, rubric=dict.fromkeys(SIX, 1), limits=limits)
    assert (result.cases[0].verdict, list(result.criteria.values())) == (verdict, earned)


REFUSED = {"raises": ExpectedError("Refusal", "No.")}
ERRORS = "class Refusal(ValueError): pass\nclass Firm(Refusal): pass"


@pytest.mark.parametrize(
    ("body", "answer", "verdict"),
    [
        ("print('a', end='')", {"prints": "a\n"}, "passed"),
        ("print('a')", {"prints": "a"}, "passed"),
        ("print('a ')", {"prints": "a"}, "failed"),
        ("print('a\\r')", {"prints": "a"}, "passed"),
        ("print('a\\rb')", {"prints": "ab"}, "failed"),
        ("print()", {}, "failed"),
        ("print('x', file=sys.stderr); return object()", {}, "passed"),
        ("return (5, 5)", {"returns": "(5, 5)"}, "passed"),
        ("return [5, 5]", {"returns": "(5, 5)"}, "failed"),
        ("return True", {"returns": "1"}, "failed"),
        ("print(1); return 1", {"returns": "1"}, "failed"),
        ("raise Refusal('No.')", REFUSED, "passed"),
        ("raise Firm('No.')", REFUSED, "passed"),
        ("raise Refusal('Anything')", {"raises": ExpectedError("Refusal")}, "passed"),
        ("raise Refusal('No')", REFUSED, "failed"),
        ("raise ValueError('No.')", REFUSED, "failed"),
        ("return Refusal('No.')", REFUSED, "failed"),
        ("print('No.'); raise Refusal('No.')", REFUSED, "failed"),
        ("sys.exit('No.')", REFUSED, "crashed"),
        ("raise Refusal('No.')", {}, "crashed"),
        ("raise MemoryError", {}, "memory-limit"),
    ],
)
def test_verdicts(runner, body, answer, verdict):
    result = mark(runner, body, tiny.step("solve()", **answer), top=ERRORS)
    assert (result.cases[0].verdict, result.score) == (verdict, int(verdict == "passed"))


@pytest.mark.parametrize(
    ("first", "verdict", "score"),
    [
        (tiny.step("1", returns="2"), "failed", Fraction(1, 2)),
        (tiny.step("1 / 0", raises=ExpectedError("ArithmeticError")), "passed", 1),
        (tiny.step("1 / 0", raises=ExpectedError("ArithmeticError", "other")), "failed", Fraction(1, 2)),
        (tiny.step("1 / 0", raises=ExpectedError("KeyError")), "failed", 0),
        (tiny.step("1 / 0"), "crashed", 0),
        (tiny.step("print(1)", marks=()), "failed", 1),
    ],
)
def test_a_case_goes_on_after_a_wrong_answer_but_not_after_an_unexpected_exception(
    runner, first, verdict, score
):
    result = mark(runner, "pass", first, tiny.step("x = 1\nx + 1", returns="2"))
    assert (result.cases[0].verdict, result.score) == (verdict, score)


@pytest.mark.parametrize(
    ("body", "verdict"), [("return 3", "passed"), ("print(3)", "passed"), ("print(4); return 3", "failed")]
)
def test_any_of_several_answers_will_do(runner, body, verdict):
    step = Step((Answer("solve()", returns="3"), Answer("solve()", prints="3")), ("only",))
    assert mark(runner, body, step).cases[0].verdict == verdict


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("1 / 0", "3", "passed"),
        ("3", "1 / 0", "passed"),
        ("1 / 0", "4", "failed"),
        ("1 / 0", "[][0]", "crashed"),
    ],
)
def test_one_way_of_looking_is_enough(runner, first, second, verdict):
    step = Step((Answer(first, returns="3"), Answer(second, returns="3")), ("only",))
    assert mark(runner, "pass", step).cases[0].verdict == verdict


def test_a_criterion_is_its_weight_times_the_share_earned(runner):
    steps = [tiny.step(str(n), ["thirds"], returns="0") for n in range(3)] + [tiny.step("0", ["whole"])]
    result = mark(runner, "pass", *steps, rubric={"thirds": 2, "whole": Fraction(3, 2)})
    assert (result.criteria, result.score) == (
        {"thirds": Fraction(2, 3), "whole": Fraction(3, 2)},
        Fraction(13, 6),
    )


@pytest.mark.parametrize(("silent", "score", "notes"), [(False, 1, ["import-prints"]), (True, 0, [])])
def test_printing_on_import_costs_only_if_the_assignment_says_so(runner, silent, score, notes):
    result = mark(runner, "pass", "solve()", top="print('demo\\n' * 100_000)", silent_import=silent)
    assert (result.score, [note.kind for note in result.notes]) == (score, notes)


@pytest.mark.parametrize("top", ["input()", "def (", "sys.exit()", "open('absent')", "os._exit(0)"])
def test_a_module_that_does_not_load_earns_nothing_and_is_told_once(runner, top):
    result = mark(runner, "pass", "0", top=top)
    assert (result.score, result.cases[0].verdict, result.cases[0].observation) == (0, "crashed", None)
    assert [note.kind for note in result.notes] == ["did-not-load"]


def test_a_hang_after_a_crash_counts_towards_the_cut(runner):
    cases = [tiny.case("1 / 0", "time.sleep(60)", name=str(number)) for number in range(3)]
    result = grade_one(
        tiny.assignment(*cases, limits={"seconds": 0.3}), tiny.submission("import time"), runner, 1
    )
    assert [case.verdict for case in result.cases] == ["crashed", "not-run", "not-run"]


def test_nothing_to_grade_is_missing(runner):
    result = grade_one(tiny.assignment(tiny.case("0")), Submission("absent"), runner)
    assert (result.score, result.cases[0].verdict) == (0, "missing")


def test_a_file_over_the_size_limit_is_graded_and_flagged(runner):
    result = mark(runner, "pass", "solve()", max_bytes=10)
    assert (result.score, [note.kind for note in result.notes]) == (1, ["too-large"])


def test_no_note_tells_what_a_hidden_case_raised(runner):
    hidden = tiny.case("__import__(word)", given={"word": "hidden_input"}, hidden=True)
    result = grade_one(tiny.assignment(hidden), tiny.submission(""), runner)
    assert "hidden_input" in repr(result)
    assert "hidden_input" not in repr(result.redacted())


@pytest.mark.parametrize(
    ("exact", "text"), [("2.675", "2.68"), ("2.674999", "2.67"), ("10", "10"), ("0", "0"), ("23/2", "11.5")]
)
def test_marks_are_rounded_half_up(exact, text):
    assert (format_mark(Fraction(exact)), float(rounded(Fraction(exact)))) == (text, float(text))
