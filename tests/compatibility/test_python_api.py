"""The API that docs/reference/api.md promised in release 1.0."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import grader

RUNNING = {"timeout": 25, "max_timeouts": 2, "jobs": 1, "python": None, "sandbox": True}


def test_load_assignment(release):
    tally = grader.load_assignment(name_or_folder="./tally")
    assert (tally.name, tally.title, tally.max_score) == ("tally", "Tally", 10)
    assert tally.rubric == {"total": 4, "report": Fraction(7, 2), "errors": Fraction(5, 2)}
    assert [case.id for case in tally.cases if case.hidden] == ["typed", "any-message"]
    assert tally.cases[0].about == "The total of the file that every case has."


def test_check(release):
    result = grader.check(path="cohort/003", assignment="./tally", hidden=True, cases=(), **RUNNING)
    assert (result.score, result.passed) == (Fraction(47, 12), False)
    assert result.criteria == {"total": Fraction(8, 3), "report": 0, "errors": Fraction(5, 4)}
    assert [(each.case.id, each.verdict, each.passed) for each in result.cases] == [
        ("shared-file", "passed", True),
        ("own-file", "crashed", False),
        ("not-a-number", "failed", False),
        ("either-way", "failed", False),
        ("typed", "passed", True),
        ("any-message", "passed", True),
    ]


def test_check_takes_a_file_a_loaded_assignment_and_chosen_cases(release):
    result = grader.check(Path("cohort/005/first.py"), grader.load_assignment("./tally"), cases=["*-file"])
    assert ([each.case.id for each in result.cases], result.passed) == (["shared-file", "own-file"], True)
    assert [(note.kind, "first.py" in note.text) for note in result.notes] == [("wrong-file-name", True)]


def test_check_runs_the_public_cases_of_this_folder_by_default(release, monkeypatch):
    monkeypatch.chdir("cohort/001")
    result = grader.check(assignment=release / "tally")
    assert (len(result.cases), result.passed) == (4, True)


def test_grade(release):
    course = {"roster": "roster.csv", "policy": "policy.yaml"}
    choices = {"fresh": True, "reveal": True, "explain": True}
    graded = grader.grade(path="cohort", assignment="./tally", out="new", **course, **choices, **RUNNING)
    assert (graded.scores["003"], graded.finals["003"]) == (Fraction(47, 12), Fraction(163, 60))
    assert list(graded.changes) == list(graded.notes) == []
    assert (graded.out / "results.json").samefile("new/results.json")


def test_bad_input_raises_an_error_that_names_the_cause(release):
    with pytest.raises(grader.GraderError, match="absent"):
        grader.check("absent", "./tally")


def test_the_version_is_the_commands(command):
    assert command("--version").stdout == f"grader {grader.__version__}\n"


def test_a_toolkit_with_the_old_imports_is_told_the_new_one(release, command):
    shutil.copy(Path(__file__).parent / "release-1.0/tally/toolkit/__init__.py", "tally/toolkit")
    refused = command("check", "cohort/002", "--assignment", "./tally", "--case", "shared-file")
    assert refused.returncode == 2
    assert "from grader.toolkit import" in refused.stderr


def test_a_toolkit_draws_generates_and_shrinks(release, command):
    shown = command("check", "cohort/002", "--assignment", "./tally", "--case", "shared-file")
    assert "drawn: tally.total()" in shown.stdout
    # This student passes every public case, so only a generated one can show the mistake.
    found = command("explain", "cohort/pair", "--assignment", "./tally", "--random", 9, "--as-case")
    Path("tally/found.yaml").write_text(found.stdout, encoding="utf-8")
    smallest = grader.load_assignment("./tally").cases[-1]
    assert int(smallest.given["text"]) < 0
    assert smallest.steps[0].answers[0].returns == smallest.given["text"]


def test_a_toolkit_writes_cases_that_load(release):
    from grader.toolkit import import_file

    tally = grader.load_assignment("./tally")
    toolkit = import_file(tally.toolkit / "__init__.py")
    Path("tally/made.yaml").write_text("cases:\n" + toolkit.frozen(tally, "1 x"), encoding="utf-8")
    made = grader.load_assignment("./tally").cases[-1]
    assert (made.id, made.given, made.steps[0].marks) == ("made", {"text": "1 x"}, ("errors",))
    assert str(made.steps[0].answers[0].raises) == "ValueError: Not a number."
