"""What becomes of a pass that is not confirmed, from `grade` to the final mark."""

import json
import shutil
from fractions import Fraction
from textwrap import dedent

import pytest

import grader
from grader.course.decisions.actions import AcceptRepair, Adjust, Dismiss
from grader.pipeline.graded_cohort import GradedCohort
from grader.review.app import create_app
from grader.runner.pool import Runner

TESTS = """
    import unittest
    from gradescope_utils.autograder_utils.decorators import visibility
    from lab import double

    class Tests(unittest.TestCase):
        def test_zero(self):
            self.assertEqual(double(0), 0)
        def test_open(self):
            self.assertEqual(double(2), 4)
        @visibility("hidden")
        def test_secret(self):
            self.assertEqual(double(61803), 123606)
"""
RIGHT = "def double(n): return 2 * n\n"
WRONG = "def double(n): return n\n"
FORGED = WRONG + "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n"


def write_work(folder, **programs):
    for name, source in programs.items():
        (folder / "work" / name).mkdir(parents=True, exist_ok=True)
        (folder / "work" / name / "lab.py").write_text(dedent(source))


def grade(folder, library, **options):
    return grader.grade(folder / "work", library, out=folder / "out", jobs=1, repairs=False, **options).finals


@pytest.fixture(scope="module")
def library(imported):
    return imported({"test_lab.py": TESTS}, RIGHT)[0]


@pytest.fixture(scope="module")
def graded_once(library, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    write_work(folder, right=RIGHT, wrong=WRONG, forged=FORGED)
    assert grade(folder, library) == {"right": 3, "wrong": 1, "forged": None}
    return folder


@pytest.fixture
def folder(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "class")


def final(cohort, student):
    return next(row.summary.final for row in cohort.rows() if row.summary.id == student)


def test_staff_see_both_runs_and_the_student_sees_neither(graded_once):
    out = graded_once / "out"
    record = json.loads((out / "results.json").read_bytes())["submissions"][0]
    assert [each["kind"] for each in record["held"]] == ["unconfirmed"]
    assert record["unconfirmed"] == ["open", "secret"]
    in_review = create_app(GradedCohort(out), "a", "token").test_client().get("/token/student/forged.html")
    for page in ((out / "staff/forged.html").read_text("utf-8"), in_review.text):
        assert "Passed." in page and "61803 != 123606" in page and "lower by <b>2</b>" in page
    own = (out / "students/forged.html").read_text("utf-8")
    assert "a second run did not confirm" in own
    assert "61803" not in own and "secret" not in own and "2 != 4" not in own


def test_only_dismissing_the_flag_settles_it_and_only_for_that_work(folder, library):
    cohort = GradedCohort(folder / "out")
    cohort.decide("a", Dismiss("unconfirmed"), ["forged"])
    assert final(cohort, "forged") == 3
    write_work(folder, forged=FORGED + "# again\n")
    assert grade(folder, library)["forged"] is None
    cohort.decide("a", Adjust(Fraction(-2), "Two passes were forged"), ["forged"])
    assert final(cohort, "forged") is None
    cohort.decide("a", Dismiss("unconfirmed"), ["forged"])
    assert final(cohort, "forged") == 1


def test_a_regrade_holds_the_mark_from_stored_observations(folder, library, monkeypatch):
    (folder / "out/cohort.sqlite").unlink()
    submit = Runner.submit

    def submit_no_test(runner, batch, *receivers):
        assert not json.loads(batch)["runs"]
        submit(runner, batch, *receivers)

    monkeypatch.setattr(Runner, "submit", submit_no_test)
    assert grade(folder, library) == {"right": 3, "wrong": 1, "forged": None}


@pytest.mark.parametrize(("copy", "mark"), [(RIGHT, 3), (FORGED, None)], ids=["right", "forged"])
def test_an_edited_copy_is_confirmed_too(folder, library, copy, mark):
    cohort = GradedCohort(folder / "out")
    cohort.decide("a", AcceptRepair(Fraction(), "A slip", {"lab.py": copy.encode()}), ["wrong"])
    assert final(cohort, "wrong") == mark
    assert grade(folder, library)["wrong"] == mark


def test_a_repair_cannot_bring_a_forgery_to_life(library, tmp_path):
    write_work(tmp_path, slip=FORGED.replace("(n):", "(n)\n   "))
    (tmp_path / "policy.yaml").write_text("format: 1\nrepairs: {penalty: 0%}\n")
    assert grade(tmp_path, library, policy=tmp_path / "policy.yaml") == {"slip": None}
    assert "The repaired copy earned less" in (tmp_path / "out/staff/slip.html").read_text("utf-8")


def test_a_program_that_hangs_in_the_second_run_is_given_up_on(library, tmp_path):
    source = """
        import sys
        def double(n):
            while "test_lab" not in sys.modules:
                pass
            return 2 * n
    """
    write_work(tmp_path, hangs=source)
    assert grade(tmp_path, library, timeout=0.3) == {"hangs": None}
    page = (tmp_path / "out/staff/hangs.html").read_text("utf-8")
    assert page.count("an earlier test ran out of time") == 2


def test_a_cluster_confirms_too(library, command, tmp_path):
    distributed = pytest.importorskip("distributed")
    write_work(tmp_path, right=RIGHT, forged=FORGED)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        options = ["--scheduler", cluster.scheduler_address, "--out", tmp_path / "out"]
        command("grade", tmp_path / "work", "--assignment", library, *options)
    results = json.loads((tmp_path / "out/results.json").read_bytes())
    assert [(each["score"], each["final"]) for each in results["submissions"]] == [(3, None), (3, 3)]
