"""A matcher takes one small file and one registration. This adds two to a copy of the grader."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
import yaml
from jsonschema import Draft7Validator

import grader

TRIAL = """
from grader.judge.matchers.matcher import Matcher
from grader.judge.comparison.alignment import as_a_whole
from grader.judge.comparison.alignment import by_line


def compare_part(answer, outcome, context):
    wanted = CONTAINS.expectation(answer)
    if wanted.text in outcome.printed:
        return None
    shown = dict(wanted.options).get("shown", wanted.text)
    return as_a_whole("output", "Output", shown, outcome.printed, f"The output lacks {wanted.text!r}.")


def compare_length(answer, outcome, context):
    wanted, got = LONG.expectation(answer).text, str(len(outcome.returned))
    return None if wanted == got else by_line("value", "Length", wanted, got)


CONTAINS = Matcher("includes", "A part.", "output", compare_part, under="prints", options={"shown": "?"})
LONG = Matcher("spelt_in", "A length.", "value", compare_length, check=lambda each: int(each.text))
"""
REGISTRATION = "\nfrom grader.judge.matchers import trial\nMATCHERS += (trial.CONTAINS, trial.LONG)\n"
CASES = """
    cases:
      - id: greets
        steps:
          - run: solve()
            prints: {includes: hello, shown: hello and more}
            marks: only
      - id: counts
        steps: [{run: count(), spelt_in: 3, marks: only}]
"""
RIGHT = "def solve(): print('well, hallo there')\ndef count(): return 100"
WRONG = "def solve(): print('goodbye')\ndef count(): return 100"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The changed grader, a library that uses its matchers, and a translation of that."""
    folder = tmp_path_factory.mktemp("project")
    shutil.copytree(Path(grader.__file__).parent, folder / "grader", ignore=shutil.ignore_patterns("bundled"))
    (folder / "grader/judge/matchers/trial.py").write_text(TRIAL)
    with (folder / "grader/judge/matchers/__init__.py").open("a") as registry:
        registry.write(REGISTRATION)
    tiny.write_library(folder / "english", CASES)
    tiny.write_library(folder / "dutch", "cases: []", "translates: {from: ../english, words: {hello: hallo}}")
    tiny.write_cohort(folder / "cohort", right=RIGHT, wrong=WRONG)
    return folder


def python(folder, *arguments):
    """With `-m grader`, the working directory decides which grader runs."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")


def test_the_marks_the_diff_and_the_hint_follow(project):
    done = python(project, "-m", "grader", "grade", "cohort", "--assignment", "dutch", "--out", "out")
    assert done.returncode == 0, done.stderr
    rows = (project / "out/grades.csv").read_text(encoding="utf-8-sig").splitlines()[1:]
    assert [row.split(",")[:2] for row in rows] == [["right", "1"], ["wrong", "0.5"]]
    page = (project / "out/students/wrong.html").read_text(encoding="utf-8")
    assert [text for text in ("hallo and more", "goodbye", "The output lacks") if text not in page] == []


def test_the_kit_follows(project):
    done = python(project, "-m", "grader", "kit", "dutch", "--out", "kit")
    assert done.returncode == 0, done.stderr
    (zipapp,) = (project / "kit").glob("*.pyz")
    assert python(project / "cohort/right", zipapp).returncode == 0
    wrong = python(project / "cohort/wrong", zipapp)
    assert wrong.returncode == 1
    assert [text for text in ("hallo and more", "goodbye", "lacks 'hallo'") if text not in wrong.stdout] == []


def test_the_schema_follows(project):
    python(project, "-m", "grader", "new", "fresh")
    schema = Draft7Validator(json.loads((project / "fresh/.schemas/cases.schema.json").read_text()))
    schema.validate(yaml.safe_load(CASES))
    assert not schema.is_valid(yaml.safe_load(CASES.replace("includes", "include")))
    assert not schema.is_valid(yaml.safe_load(CASES.replace("spelt_in: 3", "spelt_in: 3, exits: 0")))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("includes", "include", "cases.yaml:5: unknown key 'include'. Did you mean 'includes'?"),
        ("includes: hello, ", "", "cases.yaml:5: 'shown' needs 'contains' beside it."),
        ("spelt_in: 3", "spelt_in: three", "cases.yaml:8: invalid literal for int()"),
        ("spelt_in: 3", "spelt_in: 3, raises: E", "cases.yaml:8: 'spelt_in' cannot stand beside 'raises'"),
    ],
)
def test_a_mistake_with_its_key_gets_file_line_and_cause(project, tmp_path, old, new, message):
    library = tiny.write_library(tmp_path, CASES.replace(old, new))
    assert message in python(project, "-m", "grader", "verify", library).stderr
