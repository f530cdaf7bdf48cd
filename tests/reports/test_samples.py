"""The pages of real sample submissions."""

import pytest


@pytest.mark.parametrize(
    ("name", "student", "told"),
    [
        ("labyrinth", "miscounts", ["<svg", "<mark>"]),
        ("labyrinth", "recursive-search", ["RecursionError", 'href="#L0-']),
        ("labyrinth", "syntax-error", ["SyntaxError", 'class="remarked"']),
        ("perfect-maze", "one-pass", ["<svg", "findRoute"]),
    ],
)
def test_a_wrong_samples_page_is_small_and_shows_what_to_fix(sample_reports, name, student, told):
    page = sample_reports(name).folder / "students" / f"{student}.html"
    after_heading = page.read_text(encoding="utf-8").partition("<h2>What to fix</h2>")[2]
    assert [each for each in told if each not in after_heading] == []
    assert page.stat().st_size < 300_000
