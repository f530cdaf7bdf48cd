"""Figures, images and turtles' drawings."""

import re
from pathlib import Path

import pytest
import tiny

import grader
from grader.model.assignment import Expectation
from grader.pipeline.check import Check
from grader.pipeline.graded_cohort import GradedCohort
from grader.runner.run_and_mark import grade_one

RAINFALL = Path(__file__).parents[2] / "examples/rainfall"
PLOT = """
import matplotlib
matplotlib.use("TkAgg")
import matplotlib.pyplot as plt
def solve(n):
    plt.plot([0, 1], [0, n], label="rise")
    plt.legend()
    plt.show()
    plt.scatter([1], [n])
    plt.title("Dots")
"""


def galleries(runner, source, *cases):
    return Check(tiny.assignment(*cases), tiny.submission(source), runner, None, False).run().galleries


def test_only_public_cases_show_what_they_showed_and_left(runner):
    (gallery,) = galleries(runner, PLOT, tiny.case("solve(1)"), tiny.case("solve(2)", name="h", hidden=True))
    assert [(each.title, each.content[1:4]) for each in gallery.own] == [
        ("Figure 1", b"PNG"),
        ("Figure 2", b"PNG"),
    ]


def test_a_step_checks_the_data_and_labels_of_one_plot(runner):
    plots = {
        "{'lines': [[(0, 0), (1, 5)]], 'legend': ['rise']}": True,
        "{'points': [(1, 5)], 'title': 'Dots'}": True,
        "{'points': [(1, 6)]}": False,
        "{'legend': ['rise'], 'title': 'Dots'}": False,
    }
    cases = [
        tiny.case(tiny.step("solve(5)", others=(Expectation("plots", each),)), name=each) for each in plots
    ]
    result = grade_one(tiny.assignment(*cases), tiny.submission(PLOT), runner)
    assert {each.case.id: each.passed for each in result.cases} == plots


def test_a_turtle_draws_with_no_screen(runner):
    source = """
        import turtle
        def solve():
            screen, pen = turtle.Screen(), turtle.Turtle()
            screen.bgcolor("light blue"); screen.title("Square"); screen.setup(400, 400)
            pen.color("red", "#00ff00"); pen.begin_fill()
            for _ in range(4):
                pen.forward(100); pen.left(90)
            pen.end_fill(); pen.write("<done>"); pen.circle(5); pen.dot()
            screen.exitonclick(); turtle.done()
            return round(pen.xcor())
    """
    report = Check(
        tiny.assignment(tiny.case(tiny.step("solve()", returns="0"))), tiny.submission(source), runner, None
    ).run()
    assert report.result.passed
    svg = report.galleries[0].own[0].content.decode()
    assert re.search(r'points="0,-?0 100,-?0 100,-100 -?0,-100[^"]*" fill="#00ff00"', svg)
    assert "background:lightblue" in svg
    assert "&lt;done&gt;" in svg


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("b'GIF89a\\x02\\x00\\x02\\x00'", ""),
        ("b'GIF89a\\xff\\xff\\xff\\xff'", "is larger"),
        ("b'GIF89a' + bytes(10**6)", "is larger"),
        ("b'<svg onload=alert(1)>'", "is damaged"),
    ],
)
def test_a_written_image_is_shown_unless_it_is_damaged_or_too_large(tmp_path, content, fault):
    source = f"def solve(n):\n    open('out.gif', 'wb').write({content})\n    return 2 * n\n"
    work = tiny.write_cohort(tmp_path / "work", s=source)
    graded = grader.grade(work, tiny.write_doubling(tmp_path / "library", 1), out=tmp_path / "out")
    page = (tmp_path / "out/students/s.html").read_text()
    assert graded.finals["s"] == (None if fault else 1)
    assert (f"out.gif {fault}" if fault else "data:image/gif") in page


def test_the_example_shows_each_chart_beside_the_references(tmp_path):
    graded = grader.grade(RAINFALL / "samples", RAINFALL, out=tmp_path, repairs=False)
    assert graded.scores == {"right": 8, "sums-by-mean": 1}
    assert (tmp_path / "students/right.html").read_text().count("data:image/png") == 2
    (gallery,) = GradedCohort(tmp_path).student("right").for_staff.galleries
    assert gallery.own[0].content != gallery.expected[0].content
