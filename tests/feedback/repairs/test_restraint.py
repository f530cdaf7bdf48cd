"""What a repair must not do."""

from dataclasses import replace

import pytest
from tiny import assignment, case, step

from grader.feedback.repairs import repair_search
from grader.feedback.repairs.text_clues import Wordings
from tests.feedback.repairs.slips import BASKET, RIGHT, repair_of, slipped, text_of

PARITY = assignment(
    *(
        case(step(f"solve({n})", prints=f"It is {'odd' if n % 2 else 'even'}.\n"), name=f"n{n}")
        for n in (1, 2, 3)
    )
)


@pytest.mark.parametrize(
    "source",
    [
        "def solve(n): print('it is odd')",
        "def solve(n): print('It is even.' if n % 2 else 'It is odd.')",
        "def solve(n):\n    print('It is even.')\n    print('It is odd.')",
        "def solve(n):\n    if n % 2:\n        print('It is odd.')\n    print('It is even.')",
        "def solve(n):\n    rests = 0\n    print('It is odd.' if rest + rests else 'It is even.')",
    ],
    ids=["a constant", "the other wording", "both answers", "no else", "a constant once mended"],
)
def test_no_answer_is_chosen_for_the_student(runner, source):
    assert repair_of(runner, source, PARITY) is None


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("There are 4 gates.", "There are 5 gates."),
        ("There are some gates.", "There are 5 gates."),
        ("5", "-5"),
        ("1.5", "15"),
        ("The input that was given is valid.", "The input that was given is invalid."),
        ("The number that you typed is prime.", "The number that you typed is not prime."),
        ("Go east.", "Go west."),
        ("3 < 5", "3 > 5"),
        ("#.#", "#:#"),
        ("Yes", "No"),
        ("Fizz", "Fizz Buzz"),
    ],
)
def test_a_different_answer_is_no_slip(line, expected):
    assert Wordings([expected]).changes(line, [expected]) == ()


def test_an_edit_that_earns_nothing_is_no_repair(runner):
    assert repair_of(runner, "class Baskett:\n    pass\n") is None


def test_a_needless_edit_is_dropped(runner):
    wrong = ("self.apples // 2", "99")
    repair = repair_of(runner, slipped(*wrong, "return 0", "return 99", '"Pairs:"', '"pairs:"', "raise ", ""))
    assert [edit.kind for edit in repair.edits] == ["not-raised"]


def test_hidden_cases_have_no_part_in_the_edits(runner, monkeypatch):
    """The slip shows only in the hidden case, whose wording no repair may take."""
    secret = case(step("Basket(99).show()", prints="A secret wording.\n"), name="secret", hidden=True)
    task = replace(BASKET, cases=(*BASKET.cases, secret))
    special = "def show(self):\n        if self.apples == 99:\n            return print('A secret wordin')\n"
    sent = []
    propose = repair_search.propose
    monkeypatch.setattr(repair_search, "propose", lambda *all: sent.append(all[1]) or propose(*all))

    repair = repair_of(runner, slipped("def show(self):\n", special, "raise ", ""), task)

    assert text_of(repair) == slipped("def show(self):\n", special)
    assert sent
    assert "secret" not in str(sent)


def test_a_gain_on_public_cases_is_not_enough(runner):
    public = case(step("solve(1)", returns="1"), name="public")
    hidden = [case(step(f"solve({n})", prints=f"{n}\n"), name=f"n{n}", hidden=True) for n in (2, 3)]
    assert repair_of(runner, "def solve(n):\n    print(n)\n", assignment(public, *hidden)) is None


@pytest.mark.parametrize("source", ["x = " + "(" * 60_000, "x = " + "-" * 100_000 + "1 1\n", "\0" * 100])
def test_source_that_is_made_to_break_a_parser_gets_no_repair(runner, source):
    assert repair_of(runner, RIGHT + source) is None
