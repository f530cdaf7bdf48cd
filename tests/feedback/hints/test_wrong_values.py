"""A card says how a value is wrong, as far as its examples agree, and what Python's message means."""

from dataclasses import replace

import pytest
import tiny

from grader.feedback.hints.exceptions import meaning
from grader.feedback.hints.wrong_values import shape, wrong_type
from grader.feedback.problems import diagnose
from grader.feedback.symptoms import SHAPES
from grader.model.observation import Raised
from grader.model.values import Value
from grader.runner.run_and_mark import grade_one


@pytest.fixture
def problems(runner):
    def problems(source, *cases):
        assignment = tiny.assignment(*cases)
        return diagnose(assignment, grade_one(assignment, tiny.submission(source), runner)).problems

    return problems


def doubles(number, **fields):
    return replace(
        tiny.case(tiny.step(f"solve({number})", returns=str(2 * number)), **fields), id=f"n{number}"
    )


@pytest.mark.parametrize(
    ("expected", "actual", "words"),
    [
        ("-2", "-3", "too low"),
        ("False", "True", "True where it should be False"),
        ("[]", "[6]", "too many items"),
        ("['a, b', 'c']", "['a, b']", "too few items"),
        ("[(1, 2), (3, 4)]", "[(3, 4), (1, 2)]", "the right items in the wrong order"),
        ("[(1, 2), (3, 4)]", "[(2, 1), (4, 3)]", ""),
        ("(1,)", "(2,)", ""),
        ("[1]", "{1}", "not a list"),
        ("1", "'one'", ""),
        ("[1]", "<map object>", "not a list"),
        ("[1]", "<very large list object>", ""),
        ("[1]", "[<Node object>, 2]", "too many items"),
    ],
)
def test_the_shape_of_a_difference(expected, actual, words):
    assert SHAPES.get(shape(Value(expected), Value(actual)), "") == words


def test_a_title_has_a_shape_only_if_every_public_example_has_it(problems):
    source = "def solve(n): return n + 3"
    (mixed,) = problems(source, doubles(1), doubles(5))
    (alike,) = problems(source, doubles(1), doubles(2), doubles(5, hidden=True))
    assert (mixed.title, alike.title) == ("Wrong answer from solve", "Wrong answer from solve: too high")


def test_no_value_is_a_problem_of_its_own_unless_it_can_be_right(problems):
    source = "def solve(n):\n if n > 1: return n"
    cases = doubles(1), doubles(2), doubles(3)
    titles = [each.title for each in problems(source, *cases)]
    assert titles == ["Wrong answer from solve: too low", "Wrong answer from solve: None"]
    assert len(problems(source, *cases, tiny.case(tiny.step("solve(0)", returns="None")))) == 1


def test_a_list_that_also_holds_numbers_is_no_list_of_strings():
    assert (
        wrong_type(Value("[('F', 19)]"), Value("['F', 19]")).title
        == "A list where a list of tuples is expected"
    )


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("()[0]", "With no items"),
        ("[].sort()[0]", "is `None`"),
        ("[].append[1]", "not `[...]`"),
        ("[].copy.pop()", "only named"),
        ("[].extend(1)", "`append` adds one item"),
        ("() + 1", "`(x,)`"),
        ("()[0] = 1", "cannot be changed"),
    ],
)
def test_a_meaning_fits_the_message_of_this_python(statement, words):
    with pytest.raises((AttributeError, IndexError, TypeError)) as caught:
        exec(statement)
    (sentence,) = meaning(Raised((caught.typename,), str(caught.value)))
    assert words in sentence


def test_a_card_leaves_out_what_the_case_says_of_another_criterion(runner):
    steps = (
        tiny.step(f"solve({n})", returns="0", marks=(name,)) for n, name in enumerate(("gates", "paths"))
    )
    case = tiny.case(*steps, about="A path.", why="It is one.", explains=("paths",))
    assignment = tiny.assignment(case, rubric={"gates": 2, "paths": 1})
    result = grade_one(assignment, tiny.submission("def solve(n): return n + 1"), runner)
    told = [(each.example.about, each.example.why) for each in diagnose(assignment, result).problems]
    assert told == [("", ""), ("A path.", "It is one.")]
