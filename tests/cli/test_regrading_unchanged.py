"""A regrade passes over a student only if nothing that their reports are made from has changed."""

import pytest
from tiny import edited, write_cohort, write_doubling

import grader
from grader.pipeline import grade as cohort_run

RIGHT, WRONG = "def solve(n): return n + n", "def solve(n): print(2 * n)"


@pytest.fixture
def regrade(tmp_path, monkeypatch):
    """The cohort has been graded once. Calling this grades it again, and tells who was marked."""
    write_doubling(tmp_path / "library")
    write_cohort(tmp_path / "work", right=RIGHT, wrong=WRONG)
    mark, marked = cohort_run.mark_submission, set()

    def noted(assignment, observed, machine):
        marked.add(observed.submission.id)
        return mark(assignment, observed, machine)

    def run(**options):
        marked.clear()
        grader.grade(tmp_path / "work", tmp_path / "library", out=tmp_path / "out", **options)
        return marked

    monkeypatch.setattr(cohort_run, "mark_submission", noted)
    assert run() == {"right", "wrong"}
    return run


def reports(out):
    return {path: path.read_bytes() for path in out.rglob("*.*") if path.suffix != ".sqlite"}


def test_nobody_is_marked_again_and_lost_files_come_back_the_same(regrade, tmp_path):
    out = tmp_path / "out"
    first = reports(out)
    for name in ("index.html", "cases.html", "grades.csv", "results.json"):
        (out / name).unlink()
    assert regrade() == set()
    assert reports(out) == first

    (out / "students/right.html").unlink()
    for name in ("staff/wrong.html", "index.html", "cases.html"):
        (out / name).write_bytes(first[out / name][:-100])
    assert regrade() == {"right", "wrong"}
    assert reports(out) == first


def test_a_change_reaches_those_whom_it_concerns(regrade, tmp_path):
    write_cohort(tmp_path / "work", wrong=RIGHT + "  # fixed")
    assert regrade() == {"wrong"}

    policy = tmp_path / "policy.yaml"
    policy.write_text("format: 1\nstudents:\n  right: {adjustments: {marks: -0.5, reason: Copied}}\n")
    assert regrade(policy=policy) == {"right"}
    assert "Copied" in (tmp_path / "out/index.html").read_text(encoding="utf-8")

    assert regrade(policy=policy, reveal=True) == {"right", "wrong"}
    cases = tmp_path / "library/cases.yaml"
    cases.write_text(edited(cases.read_text(), "returns: '2'", "returns: '3'"))
    assert regrade(policy=policy, reveal=True) == {"right", "wrong"}


def test_cases_run_again_once_their_observations_are_deleted(regrade, tmp_path):
    (tmp_path / "out/observations.sqlite").unlink()
    assert regrade() == {"right", "wrong"}
