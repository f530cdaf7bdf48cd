"""A folder of reports that tutors reviewed with release 1.1 opens with every decision, wherever it lies."""

import csv
import html
import json
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

PINNED = Path(__file__).with_name("release-1.1")
FINALS = {
    "right": 10,  # a tutor's sheet, and an adjustment that was undone
    "half-a": 5.5,  # decisions on a shared mistake, and a saved comment that another tutor changed
    "half-b": 5.5,
    "app-repair": 7.6,  # the grader's repair, and a mark that another tutor replaced
    "app-copy": 6,  # an edited copy
    "policy-repair": 8.1,
    "policy-copy": 4.88,
    "refused": 1,  # a refusal outranks the policy's repairs for everyone
    "late": 8.75,
    "disputed": None,  # two tutors disagree
    "absent": 0,
}
SAID = {
    "right": ["Clear and short."],
    "half-a": ["Try numbers above two.", "The task was unclear"],
    "half-b": ["Try numbers above two.", "The task was unclear"],
    "app-repair": ["A missing colon"],
    "app-copy": ["Shown working in the lab", "Finish this line."],
    "policy-repair": ["Only a colon was missing"],
    "policy-copy": ["The upload was cut off", "Hand in the whole file."],
    "late": ["The lab was closed"],
}


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A copy as the working directory, so that nothing is written into the pinned folder."""
    monkeypatch.chdir(shutil.copytree(PINNED, tmp_path / "moved"))


@pytest.fixture
def reports_alone(course):
    """With only the assignment and the gradebook beside them."""
    shutil.rmtree("download")
    shutil.rmtree("copies")
    for name in ("policy.yaml", "marks-a.csv", "marks-b.csv"):
        Path(name).unlink()


def students():
    return {each["id"]: each for each in json.loads(Path("reports/results.json").read_bytes())["submissions"]}


def finals():
    return {name: each["final"] and round(each["final"], 2) for name, each in students().items()}


def column(sheet, heading):
    with open(sheet, encoding="utf-8-sig", newline="") as stream:
        return {row["ID number"]: row[heading] for row in csv.DictReader(stream)}


def assert_no_decision_is_rewritten():
    for path in (PINNED / "reports/decisions").glob("*.jsonl"):
        assert Path("reports/decisions", path.name).read_bytes().startswith(path.read_bytes())


def regrade(command):
    done = command(
        *("grade", "download", "--assignment", "./double", "--out", "reports", "--jobs", 1),
        *("--roster", "worksheet.csv", "--policy", "policy.yaml"),
        *("--marks", "marks-a.csv", "--marks", "marks-b.csv"),
    )
    assert done.returncode == 0, done.stderr


@contextmanager
def review():
    """Gives a function that gets a page of the app, or posts a form to it."""
    arguments = [sys.executable, "-m", "grader", "review", "reports", "--tutor", "tutor-c"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, encoding="utf-8") as app:
        try:
            link = next((line.strip() for line in app.stdout if "http://" in line), None)
            assert link, "the app did not start"
            headers = {"Content-Type": "application/json", "Origin": link.rsplit("/", 2)[0]}

            def visit(page, **form):
                request = Request(link + page, json.dumps(form).encode() if form else None, headers)
                with build_opener(ProxyHandler({})).open(request) as response:
                    return html.unescape(response.read().decode())

            yield visit
        finally:
            app.kill()


def listed(queue):
    return set(re.findall(r"/student/([\w-]+)\.html", queue))


def test_export_returns_the_same_marks_and_all_that_staff_said(reports_alone, command):
    done = command("export", "reports", "worksheet.csv", "--feedback", "feedback.zip")
    assert done.returncode == 0, done.stderr
    assert column("worksheet-filled.csv", "Grade") == column("filled.csv", "Grade")
    comments = column("worksheet-filled.csv", "Feedback comments")
    with zipfile.ZipFile("feedback.zip") as archive:
        pages = {name.split("_")[0].replace(" ", "-"): archive.read(name) for name in archive.namelist()}
    assert set(pages) == {name for name, final in FINALS.items() if final}
    for name, texts in SAID.items():
        for text in texts:
            assert text in comments[name]
            assert text.encode() in pages[name]
    assert b"Entered by mistake" not in pages["right"]
    assert_no_decision_is_rewritten()


def test_review_shows_every_decision_and_takes_a_new_one(reports_alone, command):
    with review() as visit:
        assert listed(visit("")) == set(FINALS)
        for name in ("right", "half-a", "half-b", "app-repair", "app-copy"):
            screen = visit(f"student/{name}.html")
            assert all(text in screen for text in SAID[name]), name
        assert "raise NotImplementedError" in visit("edit/app-copy.html")
        assert "Its expected answer is wrong" in visit("cases")
        assert "Try numbers above two." in visit("comments")
        history = visit("history")
        assert "Entered by mistake" in history
        assert "Returning is the point of the task" in history
        assert "refused" not in listed(visit("?flag=zero"))
        mistakes = set(re.findall(r"together(\?mistake=[^\"&]+)", visit("mistakes")))
        assert {"half-a", "half-b"} in [listed(visit(each)) for each in mistakes]
        visit(
            "decide",
            kind="adjust",
            marks="1",
            reason="Appeal",
            students={"late": students()["late"]["digest"]},
        )
    done = command("review", "reports", "--refresh")
    assert done.returncode == 0, done.stderr
    assert finals() == FINALS | {"late": 9.75}
    assert_no_decision_is_rewritten()


def test_a_regrade_changes_no_mark(course, command):
    assert finals() == FINALS | {"absent": None}  # it waited for a tutor's mark on no work
    regrade(command)
    assert finals() == FINALS
    assert_no_decision_is_rewritten()


def test_a_dismissed_flag_comes_back_after_a_resubmission(course, command):
    regrade(command)
    with review() as visit:
        assert "refused" not in listed(visit("?flag=zero"))
        (work,) = Path("download").glob("refused_*/double.py")
        work.write_bytes(b"def double(n):\n    return -1\n")
        regrade(command)
        assert "refused" in listed(visit("?flag=zero"))


def test_a_repair_in_the_policy_is_still_for_the_work_that_staff_saw(course, command):
    (work,) = Path("download").glob("policy-copy_*/double.py")
    work.write_bytes(b"def double(n):\n    return -1\n")
    regrade(command)
    assert students()["policy-copy"]["accepted_repair"] is None
    assert students()["policy-repair"]["accepted_repair"] is not None
