import re
from collections import Counter

import pytest
from cases.labyrinth.mistakes import MISTAKES, RARE, Program, with_mistake

from cases.labyrinth import naive
from grader.toolkit import import_file


@pytest.fixture(scope="module")
def inputs(labyrinth):
    """Each case that has a file, with its text."""
    return [(case, text) for case in labyrinth.cases if (text := naive.text_of(labyrinth, case)) is not None]


def scored(case):
    return bool(case.steps[0].marks)


def test_every_expectation_agrees_with_the_naive_solution(inputs):
    assert [case.id for case, text in inputs if naive.solve(text) != naive.expected_by(case)] == []


def test_every_case_says_what_it_is_for(labyrinth):
    assert 100 <= len(labyrinth.cases) <= 150
    assert all(case.about for case in labyrinth.cases)
    assert all(case.hint for case in labyrinth.public().cases if not case.id.startswith("example-"))


@pytest.mark.parametrize("hidden", [False, True])
def test_all_18_wordings_are_scored(labyrinth, hidden):
    steps = [case.steps[0] for case in labyrinth.cases if case.hidden == hidden]
    lines = {line for step in steps if step.by_line for line in step.answers[0].prints.splitlines()}
    assert len({re.sub(r"\d+", "N", line) for line in lines}) == 18


@pytest.mark.parametrize("hidden", [False, True])
def test_every_size_limit_is_tried_from_both_sides(inputs, hidden):
    grids = [text.replace(" ", "").split() for case, text in inputs if case.hidden == hidden]
    rectangles = [rows for rows in grids if len(set(map(len, rows))) == 1]
    assert {len(rows) for rows in rectangles} >= {1, 2, 41, 42}
    assert {len(rows[0]) for rows in rectangles} >= {1, 2, 31, 32}


def test_nothing_is_asked_that_the_task_leaves_open(labyrinth, inputs):
    assert all(re.fullmatch(r"([ -~]|\r?\n)*", text) for _, text in inputs)
    assert all(len(case.steps) == 1 for case in labyrinth.cases)
    (missing,) = (case for case in labyrinth.cases if naive.text_of(labyrinth, case) is None)
    assert not scored(missing)


def test_public_cases_are_at_most_a_quarter_of_each_criterion(labyrinth):
    public = labyrinth.public().checks
    assert all(0 < 4 * public[criterion] <= labyrinth.checks[criterion] for criterion in labyrinth.rubric)


def test_no_constant_answer_earns_a_fifth_of_the_marks(labyrinth):
    steps = [case.steps[0] for case in labyrinth.cases if case.steps[0].by_line]
    lines = zip(*(step.answers[0].prints.splitlines() for step in steps), strict=True)
    best_report = sum(
        labyrinth.rubric[criterion] * max(Counter(answers).values()) / len(steps)
        for criterion, answers in zip(steps[0].marks, lines, strict=True)
    )
    best_error = max(labyrinth.rubric["incorrect-input"], labyrinth.rubric["not-a-labyrinth"])
    assert max(best_report, best_error) < labyrinth.max_score / 5


def test_empty_methods_pass_no_case(labyrinth, inputs):
    starter = Program(labyrinth.starter.read_text())
    assert not any(starter.passes(case, text) for case, text in inputs)


def test_hidden_cases_have_names_that_tell_nothing(labyrinth):
    hidden = [case for case in labyrinth.cases if case.hidden]
    names = [name for case in hidden for name in case.files]
    assert len(set(names)) == len(hidden)
    assert not re.search("bad|error|incorrect|valid|empty|wall|gate|path", " ".join(names))
    refused = {case.id[:-3] for case in hidden if case.steps[0].answers[0].raises}
    assert refused == {"input"} <= {case.id[:-3] for case in hidden if case.steps[0].by_line}


def test_generated_cases_are_what_their_script_writes(labyrinth):
    for name, text in import_file(labyrinth.folder / "freeze_generated.py").contents().items():
        assert (labyrinth.folder / name).read_text() == text


def test_the_reference_without_a_mistake_passes_here(labyrinth, inputs):
    program = Program(labyrinth.reference.read_text())
    assert all(program.passes(case, text) for case, text in inputs)


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_costs_marks_and_shows_in_a_public_case(labyrinth, inputs, mistake):
    program = Program(with_mistake(labyrinth, mistake))

    def caught(wanted):
        return any(wanted(case) and not program.passes(case, text) for case, text in inputs)

    assert any(program.passes(case, text) for case, text in inputs), "The edit breaks the whole program."
    assert caught(lambda case: case.hidden and scored(case))
    assert caught(lambda case: not case.hidden) != (mistake in RARE)
