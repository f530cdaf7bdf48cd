from fractions import Fraction
from pathlib import Path

import pytest

from grader.model.results import format_mark
from grader.pipeline.check import reference_submission
from grader.runner.run_and_mark import grade_one

SAMPLES = Path(__file__).parents[3] / "submissions" / "labyrinth"
LINES = {"gates", "walls", "inaccessible", "areas", "cul-de-sacs", "paths"}
EVERYTHING = {"incorrect-input", "not-a-labyrinth", *LINES}

# The mark, the criteria that fall short, and the kinds of note.
EXPECTED = {
    "correct": ("13", set(), set()),
    "correct-two-files": ("13", set(), set()),
    "correct-with-numpy": ("13", set(), set()),
    "wrong-file-name": ("13", set(), {"wrong-file-name"}),
    "recursive-search": ("12.7", LINES, set()),
    "two-gates-make-a-path": ("12.72", {"paths"}, set()),
    "ignores-loops": ("12.46", {"cul-de-sacs", "paths"}, set()),
    "careless-input-checks": ("11.93", {"incorrect-input"}, set()),
    "miscounts": ("11.53", {"gates", "inaccessible"}, set()),
    "wording-slips": ("10.03", {"not-a-labyrinth", "walls", "inaccessible", "paths"}, set()),
    "unfinished": ("2.55", EVERYTHING - {"gates"}, {"import-prints"}),
    "asks-for-input": ("0", EVERYTHING, {"did-not-load"}),
    "leftover-debugging": ("0", EVERYTHING, {"did-not-load"}),
    "syntax-error": ("0", EVERYTHING, {"did-not-load"}),
}


def test_every_sample_has_an_expected_mark():
    assert {folder.name for folder in SAMPLES.iterdir()} == set(EXPECTED)


def test_the_samples_that_only_slipped_are_repaired(sample_reports):
    students = sample_reports("labyrinth").students
    repairs = {name: student["repair"] for name, student in students.items() if student["repair"]}
    assert set(repairs) == {
        "asks-for-input",
        "leftover-debugging",
        "syntax-error",
        "unfinished",
        "wording-slips",
    }
    assert repairs["leftover-debugging"]["score"] == 13


def test_the_reference_passes_every_case_as_a_submission(labyrinth, runner):
    assert grade_one(labyrinth, reference_submission(labyrinth), runner).passed


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gets_its_mark(labyrinth, sample_reports, name):
    student = sample_reports("labyrinth").students[name]
    short = {each for each, weight in labyrinth.rubric.items() if student["criteria"][each] < float(weight)}
    mark = format_mark(Fraction(student["final_exact"]))
    assert (mark, short, {note["kind"] for note in student["notes"]}) == EXPECTED[name]
    # Whoever will lose marks finds out from the public cases.
    passed = {case["id"] for case in student["cases"] if case["verdict"] == "passed"}
    assert all(case.id in passed for case in labyrinth.public().cases) == (not short)
