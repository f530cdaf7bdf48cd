import ast
from dataclasses import replace
from itertools import islice
from random import Random
from xml.etree import ElementTree

import pytest
from cases.perfect_maze import naive

from grader.assignment.toolkit import Focus, Toolkit
from grader.model.assignment import Answer, Case, Step
from grader.model.submission import Submission
from grader.pipeline.check import reference_submission
from grader.runner.run_and_mark import grade_one


def case_called(assignment, name):
    return next(case for case in assignment.cases if case.id == name)


def bulk(case):
    return len(case.steps), sum(map(len, case.given.values())), "".join(case.given.values()).count(" ")


def test_generated_cases_repeat_and_cover_the_rubric(edition, runner):
    toolkit = Toolkit(edition)
    cases = [toolkit.generate(Random(seed)) for seed in range(60)]
    assert cases[0] == toolkit.generate(Random(0))
    assert all(naive.is_perfect(case.given["s"]) for case in cases)
    generated = edition.with_cases(cases)
    assert set(generated.checks) == set(edition.rubric)
    assert grade_one(generated, reference_submission(edition), runner).passed


def test_every_case_shrinks_to_simpler_perfect_mazes(english):
    for case in english.cases:
        simpler = list(islice(Toolkit(english).shrink(case), 0, 30, 3))
        assert simpler or len(case.given["s"]) == len("# #\n# #\n# #"), case.id
        for each in simpler:
            assert bulk(each) < bulk(case), case.id
            assert all(map(naive.is_perfect, each.given.values())), case.id
            assert set(each.steps[-1].marks) <= set(case.steps[-1].marks)


def test_shrunk_cases_have_right_answers(edition, runner):
    cases = [each for case in edition.cases[::4] for each in islice(Toolkit(edition).shrink(case), 1, 9, 3)]
    assert grade_one(edition.with_cases(cases), reference_submission(edition), runner).passed


@pytest.mark.parametrize("name", ["dead-end-single", "dead-end-then-none", "route-one-cell", "route-quiet"])
def test_no_shrunk_case_scores_what_an_empty_method_passes(edition, runner, name):
    cases = [
        replace(case, id=f"shrunk-{number}")
        for number, case in enumerate(Toolkit(edition).shrink(case_called(edition, name)))
    ]
    empty = "firstThreeWalls = eersteDrieMuren = findRoute = vindRoute = lambda self: None"
    source = edition.reference.read_text() + "".join(
        f"\nclass {each}({each}): {empty}" for each in ("PerfectMaze", "PerfectDoolhof")
    )
    result = grade_one(
        edition.with_cases(cases), Submission("idle", {"a.py": source.encode()}, "a.py"), runner
    )
    assert result.started and cases
    assert result.score == 0


def test_a_route_that_edits_have_moved_is_drawn_where_it_now_runs(english):
    picture = Toolkit(english).draw(case_called(english, "route-hidden-26"), Focus(1))
    assert picture.text.split("\n")[2:5] == [" 1 #.+O++#", " 2 #.###+#", " 3 #...O.#"]


def test_a_large_maze_shrinks_to_the_least_that_has_a_long_dead_end(english):
    def long_dead_end(case):
        return case.given["s"].count(" ") - naive.solved(case.given["s"]).count(" ") >= 2

    case = case_called(english, "route-large")
    while simpler := next(filter(long_dead_end, Toolkit(english).shrink(case)), None):
        case = simpler
    assert len(case.given["s"].replace("\n", "")) <= 16


def test_every_step_of_every_case_is_drawn(english):
    for case in english.cases:
        for index, step in enumerate(case.steps):
            answer = step.answers[0]
            picture = Toolkit(english).draw(
                case, Focus(index, None, answer.run, answer.prints, answer.returns)
            )
            svg = ElementTree.fromstring(picture.svg)
            assert svg.get("role") == "img" and picture.caption in svg.get("aria-label")
            assert not any("id" in element.attrib or element.tag == "style" for element in svg.iter())
            assert len(picture.svg) < 25_000
            assert "X" not in picture.caption + picture.text, f"{case.id}: a right answer is crossed"


def test_the_cells_that_differ_are_crossed(edition):
    case = case_called(edition, "route-long-dead-end")
    theirs = ast.literal_eval(case.steps[-1].answers[0].returns)
    theirs[1] = "#   ###"
    picture = Toolkit(edition).draw(case, Focus(2, "route", returned=repr(theirs)))
    assert picture.text.split("\n") == [
        "   0123456",
        " 0 #.#####",
        " 1 #.XX++#",
        " 2 #.###+#",
        " 3 #.#+++#",
        " 4 #.#####",
    ]
    assert "the 2 cells where" in picture.caption
    assert ("vindRoute" if edition.words else "findRoute") in picture.caption


@pytest.mark.parametrize("theirs", [{"returned": "(3, 2)"}, {"returned": "None", "printed": "(3, 2)\n"}])
def test_a_wrong_dead_end_is_crossed_and_the_right_one_ringed(english, theirs):
    picture = Toolkit(english).draw(case_called(english, "dead-end-single"), Focus(1, **theirs))
    assert picture.text.split("\n")[3:5] == [" 2 #.#O#", " 3 #.X##"]


@pytest.mark.parametrize(
    "text",
    [
        "<script>",
        "['<script>']",
        "[" * 500,
        "(9999, 9999)",
        "[[1], {}, None]",
        "{[]: 1}",
        "'\0'",
        "9" * 200_000,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_nothing_of_a_students_text_reaches_a_picture(english, text):
    for name in ("data-small", "text-square", "get-wide", "dead-end-single", "route-quiet"):
        case = case_called(english, name)
        picture = Toolkit(english).draw(case, Focus(len(case.steps) - 1, None, text, text, text))
        assert {element.tag for element in ElementTree.fromstring(picture.svg).iter()} == {
            "svg",
            "path",
            "g",
            "text",
        }
        assert not any(word in picture.svg + picture.caption + picture.text for word in ("script", "9999"))


@pytest.mark.parametrize("given", [{}, {"s": "no maze"}, {"s": "###\n# #\n###"}])
def test_a_case_without_a_perfect_maze_is_left_alone(english, given):
    case = Case("odd", (Step((Answer("PerfectMaze()"),)),), given=given)
    assert Toolkit(english).draw(case, Focus()) is None
    assert list(Toolkit(english).shrink(case)) == []


def test_an_authors_own_code_shrinks_as_far_as_it_runs(english):
    step = Step((Answer("PerfectMaze(s).data[4][4]", returns="'#'"),), ("data",))
    case = Case("own", (step,), given=case_called(english, "worked-example").given)
    sizes = [naive.size(each.given["s"]) for each in Toolkit(english).shrink(case)]
    assert min(map(min, sizes)) == 5
    assert Toolkit(english).draw(case, Focus(returned="' '"))
