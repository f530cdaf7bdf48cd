"""No command loses somebody's file, and lost output loses no marks."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import tiny

from grader.model.errors import GraderError
from grader.reports.ownership import write_own_files
from grader.reports.terminal.style import openable

GRADE = ["grade", "class", "--assignment", "double", "--out", "out", "--jobs", "1"]
CHECK = ["check", "class/a", "--assignment", "double", "--out", "out"]
LATER = '{"format": 2, "command": "grade", "assignment": "double", "submissions": []}'


@pytest.fixture
def project(tmp_path):
    tiny.write_doubling(tmp_path / "double", count=2)
    tiny.write_cohort(tmp_path / "class", a="def solve(n): return 2 * n")
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "name", "text"),
    [
        (GRADE, "results.json", '{"tests": []}'),
        (GRADE, "results.json", "not JSON"),
        (GRADE, "results.json", LATER),
        (GRADE, "index.html", "<!doctype html><p>The course's home page"),
        (GRADE, "grades.csv", "id,exam\na,7\n"),
        (GRADE, "students/a.html", "<p>Mine"),
        (GRADE, "staff/a.html", "<p>Mine"),
        (CHECK, "results.json", LATER),
        (CHECK, "students/a.html", "<p>Mine"),
    ],
)
def test_a_file_that_is_not_the_graders_is_kept(project, command, arguments, name, text):
    path = project / "out" / name
    path.parent.mkdir(parents=True)
    path.write_text(text)
    done = command(*arguments, cwd=project)
    assert (done.returncode, path.name in done.stderr) == (2, True)
    assert [each for each in (project / "out").rglob("*") if each.is_file()] == [path]
    assert path.read_text() == text


def test_a_cohort_may_replace_a_check(project, command):
    assert [command(*each, cwd=project).returncode for each in (CHECK, GRADE)] == [0, 0]


def test_an_edited_grades_file_is_kept(project, command):
    command(*GRADE, cwd=project)
    grades = project / "out/grades.csv"
    edited = grades.read_bytes() + b"b,1\r\n"
    grades.write_bytes(edited)
    assert "had been edited" in command(*GRADE, cwd=project).stdout
    assert [each.read_bytes() for each in project.glob("out/grades-edited-*.csv")] == [edited]
    assert "had been edited" not in command(*GRADE, cwd=project).stdout


def test_saved_inputs_replace_only_earlier_ones(tmp_path):
    write_own_files(tmp_path, {"1/grid.txt": "first"})
    write_own_files(tmp_path, {"1/grid.txt": "second"})
    assert (tmp_path / "1/grid.txt").read_text() == "second"
    (tmp_path / "1/grid.txt").write_text("mine")
    with pytest.raises(GraderError, match="would be lost"):
        write_own_files(tmp_path, {"1/grid.txt": "third"})


def test_a_page_that_was_cut_short_is_written_again(project, command):
    command(*GRADE, cwd=project)
    page = project / "out/students/a.html"
    whole = page.read_bytes()
    for size in (0, 80, len(whole) - 3):
        page.write_bytes(whole[:size])
        command(*GRADE, cwd=project)
        assert page.read_bytes() == whole


@pytest.mark.parametrize(
    ("flag", "name", "text"),
    [
        ("--policy", "policy.yaml", "format: 1\n"),
        ("--roster", "roster.csv", "id,name\na,A\n"),
    ],
)
def test_a_regrade_without_an_earlier_file_warns(project, command, flag, name, text):
    (project / name).write_text(text)
    for _ in range(2):
        done = command(*GRADE, flag, name, cwd=project)
        assert (done.returncode, f"has no {flag}" in done.stdout) == (0, False)
    assert "Warning: The last run" in command(*GRADE, cwd=project).stdout
    assert f"{name}, and this one has no {flag}" in (project / "out/index.html").read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")
@pytest.mark.parametrize(
    ("redirection", "status"), [("", 0), (">&-", 0), (">&- 2>&- <&-", 0), (">/dev/full", 2)]
)
def test_marks_are_written_whatever_becomes_of_the_output(project, redirection, status):
    reader, writer = os.pipe()
    os.close(reader)  # as `head` does
    line = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-m", "grader", *GRADE]
    done = subprocess.run(line, cwd=project, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert json.loads((project / "out/results.json").read_bytes())["submissions"][0]["score"] == 1


@pytest.mark.parametrize("module", ["argparse", "grader.model.errors", "grader.pipeline.check"])
def test_ctrl_c_during_start_up_gives_no_traceback(module):
    script = f"""
import runpy, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        raise KeyboardInterrupt
sys.addaudithook(interrupt)
runpy.run_module("grader", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", script, "check"], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (130, False)


def test_a_path_that_the_output_cannot_spell_is_printed_as_a_link(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert openable(Path("café.html")) == "café.html"
    assert openable(Path("学生.html")) == Path("学生.html").absolute().as_uri()
