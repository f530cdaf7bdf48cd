import re
from dataclasses import replace
from itertools import islice
from random import Random
from xml.etree import ElementTree

import pytest
from cases.labyrinth.mistakes import COUNTING, Program, with_mistake

from cases.labyrinth import naive
from grader.assignment.toolkit import Focus
from grader.model.assignment import Answer, Step

LINES = ["gates", "walls", "inaccessible", "areas", "cul-de-sacs", "paths"]
NEED_A_LARGE_GRID = {"recurses over squares", "recurses over walls", "gives up after 100 removals in a row"}


@pytest.fixture(scope="module")
def cases(labyrinth):
    return {case.id: case for case in labyrinth.cases}


def with_text(case, text):
    (name,) = case.files
    return replace(case, files={name: text})


def numbers_in(picture):
    return [int(text.text) for text in ElementTree.fromstring(picture.svg).iter("text")]


def digits(labyrinth, case):
    return (naive.text_of(labyrinth, case) or "").replace(" ", "").split()


@pytest.mark.parametrize("line", range(6))
@pytest.mark.parametrize("name", ["example-1", "example-2", "example-6", "one-closed-square"])
def test_the_feature_in_focus_is_numbered_up_to_its_count(toolkit, cases, name, line):
    picture = toolkit.draw(cases[name], Focus(criterion=LINES[line]))
    assert numbers_in(picture) == list(range(1, naive.expected_by(cases[name])[line] + 1))


def test_a_great_many_things_get_a_running_count(toolkit, labyrinth):
    sealed = next(case for case in labyrinth.cases if "1200 inaccessible" in case.steps[0].answers[0].prints)
    assert numbers_in(toolkit.draw(sealed, Focus(criterion="inaccessible"))) == list(range(30, 1201, 30))


def test_every_picture_is_small_labelled_and_needs_nothing_from_its_page(toolkit, labyrinth):
    for index, case in enumerate(labyrinth.cases):
        if not digits(labyrinth, case):
            assert toolkit.draw(case, Focus()) is None
            continue
        picture = toolkit.draw(case, Focus(criterion=LINES[index % 6]))
        root = ElementTree.fromstring(picture.svg)
        assert root.get("role") == "img" and picture.caption.startswith(root.get("aria-label"))
        assert {element.tag for element in root.iter()} <= {"svg", "g", "path", "text"}
        assert not re.search(r" (id|style|class|href)=", picture.svg)
        assert len(picture.svg) < 60_000


@pytest.mark.parametrize("criterion", LINES)
def test_no_line_runs_along_a_gate(toolkit, cases, criterion):
    picture = toolkit.draw(with_text(cases["ragged-rows"], "000\n000\n000\n"), Focus(criterion=criterion))
    strokes = "".join(path.get("d") for path in ElementTree.fromstring(picture.svg).iterfind("path[@stroke]"))
    assert not re.search(r"M-?\d+ (0|40)h[^0]|M(0|40) -?\d+v", strokes)


def test_a_small_labyrinth_is_drawn_in_text(toolkit, cases):
    assert toolkit.draw(cases["third-gate"], Focus(criterion="paths")).text.splitlines() == [
        " +---+   +---+",
        "      [ ]",
        " +---+---+---+",
        " |/// ///| 1 .",
        " +---+---+ . o",
    ]
    assert toolkit.draw(cases["example-6"], Focus()).text == ""


def test_without_a_criterion_the_first_wrong_line_is_in_focus(toolkit, cases):
    case = cases["one-closed-square"]
    printed = case.steps[0].answers[0].prints.replace("no accessible area", "a unique accessible area")
    assert toolkit.draw(case, Focus(printed=printed)) == toolkit.draw(case, Focus(criterion="areas"))


@pytest.mark.parametrize(
    ("text", "caption", "drawn"),
    [
        ("0<\n00\n", "Row 1 holds '<'", " 0 [<]\n 0  0"),
        ("00\n0\x1b\n", r"Row 2 holds '\x1b'", " 0  0\n 0 [?]"),
        ("00\n0\n", "The length of row 2 is 1", " 0  0\n 0 [ ]"),
        ("00\n", "There is only one row", "[0][0]"),
        ("0\n0\n", "Each row has only one digit", "[0]\n[0]"),
        ("00\n" * 42, "There are 42 rows", ""),
        (("0" * 32 + "\n") * 2, "Each row has 32 digits", ""),
        ("01\n00\n", "The 1 in row 1, column 2 draws a wall to the right", " o   +-->\n\n o   o"),
        ("00\n20\n", "The 2 in row 2, column 1 draws a wall downwards", " o   o\n\n +   o\n v"),
    ],
)
def test_a_refused_file_is_drawn_with_its_fault(toolkit, cases, text, caption, drawn):
    picture = toolkit.draw(with_text(cases["ragged-rows"], text), Focus())
    assert picture.caption.startswith(caption)
    assert picture.text == drawn
    assert ElementTree.fromstring(picture.svg).get("aria-label") == picture.caption


def test_a_case_of_another_shape_is_left_alone(toolkit, cases):
    case = replace(cases["one-gate"], steps=(Step((Answer("print(1)", "1\n"),)),))
    assert toolkit.draw(case, Focus()) is None
    assert list(toolkit.shrink(case)) == []


def test_random_cases_repeat_and_have_right_answers(toolkit, labyrinth):
    random = Random(1)
    generated = [toolkit.generate(random) for _ in range(200)]
    assert toolkit.generate(Random(1)) == generated[0]
    assert {mark for case in generated for mark in case.steps[0].marks} == set(labyrinth.rubric)
    for case in generated:
        assert naive.expected_by(case) == naive.solve(naive.text_of(labyrinth, case))


@pytest.mark.parametrize("name", ["example-1", "example-5", "both-errors", "last-row-holds-3", "input-02"])
def test_smaller_cases_keep_the_kind_of_answer_and_get_it_right(toolkit, labyrinth, cases, name):
    case = cases[name]
    smaller = list(islice(toolkit.shrink(case), 60))
    assert smaller
    for each in smaller:
        assert naive.expected_by(each) == naive.solve(naive.text_of(labyrinth, each))
        assert (each.steps[0].marks, each.hidden) == (case.steps[0].marks, case.hidden)
        assert not each.files.keys() & labyrinth.files.keys()


def shrunk(toolkit, case, fails):
    """The end of greedy shrinking, and how many different inputs it tried."""
    tried = set()

    def is_new(candidate):
        (text,) = candidate.files.values()
        return text not in tried and not tried.add(text)

    while smaller := next(filter(fails, filter(is_new, toolkit.shrink(case))), None):
        case = smaller
    return case, len(tried)


def failing(labyrinth, mistake):
    program = Program(with_mistake(labyrinth, mistake))
    return lambda case: not program.passes(case, naive.text_of(labyrinth, case))


@pytest.mark.parametrize("mistake", [each for each in COUNTING if each not in NEED_A_LARGE_GRID])
def test_a_wrong_count_shrinks_to_five_digits_square(toolkit, labyrinth, mistake):
    fails = failing(labyrinth, mistake)
    largest = next(case for case in reversed(labyrinth.cases) if fails(case))
    case, runs = shrunk(toolkit, largest, fails)
    rows = digits(labyrinth, case)
    assert max(len(rows), len(rows[0])) <= 5 and runs <= 300


@pytest.mark.parametrize(
    ("mistake", "start", "end"),
    [
        ("strips only the ends of lines", "example-1", r"[0 ]{3}\n00\n?|00\n[0 ]{3}\n?"),
        ("accepts 42 rows", "input-05", r"(00\n){42}"),
        ("lets a row end in 1", "input-32", r"01\n00\n|00\n01\n"),
    ],
)
def test_what_is_left_is_the_cause(toolkit, labyrinth, cases, mistake, start, end):
    fails = failing(labyrinth, mistake)
    assert fails(cases[start])
    case, _ = shrunk(toolkit, cases[start], fails)
    assert re.fullmatch(end, naive.text_of(labyrinth, case))
