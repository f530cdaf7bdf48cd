"""The pages of real sample submissions."""

from pathlib import Path

import pytest

from grader.grading import grade_one
from grader.intake import read_submission
from grader.library import load_assignment
from grader.reporting.single import write_check

SAMPLES = Path(__file__).parents[2] / "submissions"


@pytest.mark.parametrize(
    ("name", "student", "told"),
    [
        ("labyrinth", "miscounts", ["<svg", "<mark>"]),
        ("labyrinth", "recursive-search", ["RecursionError", 'href="#L0-']),
        ("labyrinth", "syntax-error", ["SyntaxError", 'class="blamed"']),
        ("perfect-maze", "one-pass", ["<svg", "findRoute"]),
    ],
)
def test_a_wrong_samples_page_is_small_and_shows_what_to_fix(tmp_path, runner, name, student, told):
    assignment = load_assignment(name).public()
    result = grade_one(assignment, read_submission(SAMPLES / name / student, assignment), runner)
    page = write_check(tmp_path, assignment, result, runner.machine)
    after_heading = page.read_text(encoding="utf-8").partition("<h2>What to fix</h2>")[2]
    assert [each for each in told if each not in after_heading] == []
    assert page.stat().st_size < 300_000
