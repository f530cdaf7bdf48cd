"""Checkers and toolkits: what they are given, how they are stopped, and that an edit always counts."""

import json
import os
import sys

import pytest
import tiny

from grader import load_assignment
from grader.assignment.toolkit import Focus, Toolkit
from grader.judge import author_code
from grader.runner.run_and_mark import grade_one
from grader.toolkit import import_file


@pytest.mark.parametrize(
    ("body", "hidden", "told"),
    [
        ("return {}[attempt.data]", False, "own.py raised KeyError on line 2 ('secret')."),
        ("return {}[attempt.data]", True, "own.py raised KeyError on line 2."),
        ("raise SystemExit", True, "raised SystemExit"),
        ("pass", False, "returned NoneType"),
        ("return 'wrong'", False, "returned str"),
        ("import os; os._exit(1)", True, "own.py ended its process."),
    ],
)
def test_a_checker_that_fails_gives_no_mark(tmp_path, runner, body, hidden, told):
    step = """{run: solve(), checker: own.py, with: "'secret'", marks: only}"""
    folder = tiny.write_library(tmp_path, f"cases: [{{id: a, hidden: {hidden}, steps: [{step}]}}]")
    (folder / "own.py").write_text(f"def check(attempt):\n    {body}")
    result = grade_one(load_assignment(folder), tiny.submission("def solve(): return 1"), runner)
    assert (result.score, result.cases[0].verdict) == (None, "grader-error")
    assert told in result.fault


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("print('a'); return [1]", "passed"),
        ("return [1]", "failed"),
        ("return [solve]", "failed"),
        ("1 / 0", "crashed"),
    ],
)
def test_a_checker_gets_only_plain_data_of_code_that_ended_well(tmp_path, runner, body, verdict):
    folder = tiny.write_library(
        tmp_path, "cases: [{id: a, steps: [{run: solve(), checker: own.py, marks: only}]}]"
    )
    (folder / "own.py").write_text("def check(attempt): return attempt.value[0] + len(attempt.printed) == 3")
    result = grade_one(load_assignment(folder), tiny.submission(f"def solve(): {body}"), runner)
    assert result.cases[0].verdict == verdict


def with_checker(folder, body, count=1):
    case = "- {{id: n{0}, steps: [{{run: solve({0}), checker: own.py, marks: only}}]}}\n"
    tiny.write_library(folder, "cases:\n" + "".join(map(case.format, range(count))))
    (folder / "own.py").write_text(f"def check(attempt):\n    {body}\n")
    return folder


@pytest.fixture
def started(monkeypatch):
    """Each process for an author's code that is started from now on."""
    processes, start = [], author_code._AuthorProcess
    author_code._close()
    monkeypatch.setattr(author_code, "_AuthorProcess", lambda: processes.append(start()) or processes[-1])
    return processes


def test_a_student_who_makes_a_checker_endless_is_held_and_the_rest_are_graded(
    command, tmp_path, monkeypatch, started
):
    monkeypatch.setattr("grader.judge.matchers.checker.SECONDS", 3)
    library = with_checker(tmp_path / "library", "return 3 ** (attempt.value or 0) % 17 == 13", count=3)
    answers = {"before": "4", "huge": "10**9 + n", "later": "5 - 1", "wrong": "5"}
    sources = {name: f"def solve(n): return {answer}" for name, answer in answers.items()}
    cohort = tiny.write_cohort(tmp_path / "cohort", **sources)
    command("grade", cohort, "--assignment", library, "--out", tmp_path / "out", "--no-sandbox")
    results = json.loads((tmp_path / "out/results.json").read_bytes())["submissions"]
    assert {each["id"]: each["final"] for each in results} == {
        "before": 1,
        "huge": None,
        "later": 1,
        "wrong": 0,
    }
    assert "own.py took more than 3 seconds" in json.dumps(results[1])
    assert sum(each.popen.poll() is not None for each in started) == 1  # it was waited for only once


def test_a_checker_is_stopped_before_it_fills_the_memory(tmp_path, runner, monkeypatch):
    monkeypatch.setattr(author_code, "MEMORY_MB", 150)
    folder = with_checker(tmp_path, "hoard = b'x' * attempt.value; import time; time.sleep(60)")
    result = grade_one(load_assignment(folder), tiny.submission("def solve(n): return 200 * 2**20"), runner)
    assert (result.score, "used more than 150 MB of memory" in result.fault) == (None, True)


def test_a_checker_can_neither_write_to_our_output_nor_import_a_students_file(cli, tmp_path):
    body = "import colorsys, os; print('a'); os.write(1, b'b'); return attempt.value == 1"
    work = tiny.write_cohort(tmp_path, work="def solve(n): return 1") / "work"
    for name in ("colorsys", "pickle", "yaml"):
        (work / f"{name}.py").write_text("raise SystemExit('a student ran unconfined')")
    done = cli(
        "check", "--assignment", with_checker(tmp_path / "library", body), "--format", "json", cwd=work
    )
    assert json.loads(done.stdout)["submissions"][0]["score"] == 1


def with_toolkit(folder, source):
    tiny.write_doubling(folder, 1, "toolkit: toolkit")
    (folder / "toolkit").mkdir()
    (folder / "toolkit/__init__.py").write_text(f"from grader.toolkit import *\n{source}\n")
    return folder


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("3 ** int(focus.returned)", "took more than 1 seconds"),
        ("int(focus.returned) / 0", "raised ZeroDivision"),
    ],
)
def test_a_picture_that_cannot_be_drawn_holds_up_no_report(command, tmp_path, monkeypatch, body, told):
    if "**" in body:
        monkeypatch.setattr("grader.assignment.toolkit.SECONDS_TO_DRAW", 1)
    library = with_toolkit(tmp_path / "library", f"def draw(assignment, case, focus): {body}")
    work = tiny.write_cohort(tmp_path, work="def solve(n): return 10**9") / "work"
    done = command("check", work, "--assignment", library, "--out", tmp_path / "out", "--no-repairs")
    assert (done.returncode, told in done.stdout) == (1, True)
    assert told in (tmp_path / "out/students/work.html").read_text("utf-8")


def edit_unnoticeably(path, old, new):
    before = path.stat()
    path.write_text(tiny.edited(path.read_text(), old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


SCATTERED = """
import sys, pathlib
sys.path.append(str(pathlib.Path(__file__).parents[1]))
import scattered_sibling
from . import inner
def generate(assignment, random):
    from . import lazy
    return "old", inner.WORD, lazy.WORD, scattered_sibling.WORD, reference_module(assignment).WORD
def draw(assignment, case, focus):
    return Picture("", " ".join(generate(assignment, None)))
"""


def test_an_edit_that_keeps_the_size_and_the_time_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.setattr(sys, "path", list(sys.path))
    folder = with_toolkit(tmp_path, SCATTERED)
    with (folder / "assignment.yaml").open("a") as stream:
        stream.write("\nreference: model.py\n")
    names = ["toolkit/inner.py", "toolkit/lazy.py", "scattered_sibling.py", "model.py"]
    for name in names:
        (folder / name).write_text("WORD = 'old'")
    assignment = load_assignment(folder)
    for count, name in enumerate([None, "toolkit/__init__.py", *names]):
        if name:
            edit_unnoticeably(folder / name, "old", "new")
        words = ("new",) * count + ("old",) * (5 - count)
        assert Toolkit(assignment).generate(None) == words
        assert Toolkit(assignment).draw(assignment.cases[0], Focus()).caption == " ".join(words)


def test_so_does_one_of_a_checker(tmp_path, runner):
    folder = with_checker(tmp_path, "return attempt.value == 1")
    submission = tiny.submission("def solve(n): return 2")
    assert grade_one(load_assignment(folder), submission, runner).score == 0
    edit_unnoticeably(folder / "own.py", "1", "2")
    assert grade_one(load_assignment(folder), submission, runner).score == 1


def test_a_file_is_imported_once_unless_that_failed(tmp_path):
    path = tmp_path / "shapes.py"
    path.write_text(f"SIDES = int(open({str(tmp_path / 'sides')!r}).read())")
    with pytest.raises(FileNotFoundError):
        import_file(path)
    (tmp_path / "sides").write_text("4")
    assert import_file(path).SIDES == 4
    assert import_file(path) is import_file(path)
