from fractions import Fraction

import pytest

from grader.assignment import bundled_names, load_assignment
from grader.authoring.audit.constant_guess import constant_guess


def guessed(library, *steps, **options):
    return constant_guess(load_assignment(library(*steps, **options)))


def test_one_function_gives_one_answer_across_criteria(library):
    marks = guessed(
        library,
        "run: fee(1), returns: 0, marks: young",
        "run: fee(30), returns: 5, marks: old",
        "run: fee(40), returns: 5, marks: old",
        "run: fee(90), returns: 2, marks: old",
        rubric="{young: 1, old: 3}",
    )
    assert marks == {"young": 0, "old": 2}


def test_each_function_has_a_guess_of_its_own(library):
    steps = "run: fee(1), returns: 0, marks: fees", "run: tax(1), returns: 3, marks: fees"
    assert guessed(library, *steps) == {"fees": 2}


def test_lines_are_guessed_one_by_one(library):
    outputs = ["a\\np", "a\\nq", "b\\nr", "c\\nr"]
    steps = (f'run: fee(1), prints: "{text}", marks: [first, second]' for text in outputs)
    half = Fraction(1, 2)
    assert guessed(library, *steps, rubric="{first: 1, second: 1}") == {"first": half, "second": half}


@pytest.mark.parametrize(("weight", "expected"), [(1, {"bad": 0, "good": 2}), (3, {"bad": 3, "good": 0})])
def test_a_function_that_always_raises_earns_nothing_else(library, weight, expected):
    steps = "run: fee(-1), raises: ValueError, marks: bad", "run: fee(1).show(), prints: free, marks: good"
    assert guessed(library, *steps, rubric=f"{{bad: {weight}, good: 2}}") == expected


def test_always_exiting_is_a_guess(library):
    steps = (f"run: fee(1), exits: {status}, marks: fees" for status in (1, "nonzero", 0, 2))
    assert guessed(library, *steps) == {"fees": 1}


@pytest.mark.parametrize("name", bundled_names())
def test_guessing_does_not_pay_in_a_bundled_library(name):
    assignment = load_assignment(name)
    assert 0 < sum(constant_guess(assignment).values()) < assignment.max_score / 5
