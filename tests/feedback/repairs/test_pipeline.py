"""Repairs in `grade` and `check`, and in all that they write."""

import json
from xml.etree import ElementTree

import pytest
from tiny import write_cohort, write_doubling

from grader.pipeline import grade as cohort_run
from grader.runner import Runner
from grader.runner.run_and_mark import grade_one
from tests.feedback.repairs.slips import BASKET, RIGHT, repair_of, slipped, text_of

PRINTS = "def solve(n):\n    print(2 * n)  # <b>\x1b[31m\n"
DIFF = """\
--- a/task.py
+++ b/task.py
@@ -1,2 +1,2 @@
 def solve(n):
-    print(2 * n)  # <b>\x1b[31m
+    return 2 * n  # <b>\x1b[31m
"""


@pytest.fixture
def course(tmp_path, command):
    write_doubling(tmp_path / "library")
    write_cohort(
        tmp_path / "work", prints=PRINTS, right="def solve(n): return n + n", wrong="def solve(n): return 2"
    )

    def run(*arguments):
        return command(*arguments, "--assignment", "library", cwd=tmp_path)

    return run


def students(folder):
    return {each["id"]: each for each in json.loads((folder / "results.json").read_bytes())["submissions"]}


def test_a_repair_is_reported_and_changes_no_mark(course, tmp_path):
    said = course("grade", "work", "--out", "out").stdout

    graded = students(tmp_path / "out")
    repair = graded["prints"]["repair"]
    assert (graded["prints"]["score"], graded["prints"]["final"]) == (0, 0)
    assert (repair["score"], repair["diff"], repair["edits"][0]["lines"]) == (1, DIFF, [2])
    assert (graded["right"]["repair"], graded["wrong"]["repair"]) == (None, None)
    assert "0 would be 1 with 1 edit" in said
    for audience in ("students", "staff"):
        page = (tmp_path / "out" / audience / "prints.html").read_text(encoding="utf-8")
        assert "With 1 small edit, this would earn 1 / 1" in page
        assert "Return the value in place of printing it." in page
        assert "# <b>" not in page


def test_a_regrade_runs_nothing_and_any_number_of_jobs_gives_the_same(course, tmp_path):
    course("grade", "work", "--out", "one", "--jobs", "1")
    course("grade", "work", "--out", "three", "--jobs", "3")
    page = tmp_path / "one/students/prints.html"
    written = page.stat().st_mtime_ns

    assert "Nothing had to run again." in course("grade", "work", "--out", "one").stdout
    assert page.stat().st_mtime_ns == written
    for name in ("results.json", "index.html"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "three" / name).read_bytes()


def test_the_marks_are_written_before_any_repair_is_tried(course, tmp_path, monkeypatch):
    def stopped(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(cohort_run, "side_by_side", stopped)
    assert course("grade", "work", "--out", "out").returncode == 130
    assert [each["score"] for each in students(tmp_path / "out").values()] == [0, 1, 0.25]


def test_no_repairs(course, tmp_path):
    course("grade", "work", "--out", "out", "--no-repairs")
    assert students(tmp_path / "out")["prints"]["repair"] is None
    assert "small edit" not in course("check", "work/prints", "--no-repairs").stdout


def test_check_shows_the_edit_as_plain_text(course):
    checked = course("check", "work/prints")
    assert checked.returncode == 1
    assert "task.py, line 2: Return the value in place of printing it." in checked.stdout
    assert "| +    return 2 * n  # <b>\\x1b[31m" in checked.stdout


@pytest.mark.parametrize("format", ["github", "junit", "gradescope", "ed"])
def test_each_format_that_carries_feedback_has_the_repair(course, format):
    printed = course("check", "work/prints", "--format", format).stdout
    if format == "junit":
        printed = ElementTree.fromstring(printed).findtext("testsuite/system-out")
    assert "With 1 small edit, this would earn 1 / 1" in printed


def test_the_portable_path_repairs_too():
    with Runner(jobs=1, sandbox=False) as spawning:
        assert text_of(repair_of(spawning, slipped("else:", "else"))) == RIGHT


def test_the_repaired_files_earn_what_the_repair_says(runner):
    repair = repair_of(runner, slipped("raise ", "", "return 0", "return 1"))
    marked = grade_one(BASKET, repair.submission, runner)
    assert (marked.score, repair.score, repair.gain) == (5, 5, 1)
