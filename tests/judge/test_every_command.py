"""Loose comparison, checkers and rules in every command and report, mostly shown on one example."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import tiny
import yaml
from jsonschema import Draft7Validator

from grader import load_assignment
from grader.assignment.keys import schema_files
from grader.authoring.audit.constant_guess import constant_guess
from grader.feedback.cards import first_failure
from grader.feedback.problems import diagnose
from grader.feedback.reproduction import recipe
from grader.runner import Runner
from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission

ROOT = Path(__file__).parents[2]
WALKS = ROOT / "examples/hill-walks"
WRONG = WALKS / "samples/sorts-and-rounds"
UNCONFINED = ["--submission-no-sandbox"] * (sys.platform != "linux")
VIEWS = """
    cases:
      - id: a
        steps:
          - {run: solve(1), yields: "[1]", marks: only}
          - {run: solve(2), yields: "[2]", take: 1, marks: only}
      - {id: b, steps: [{run: solve(3), yields: "[3]", marks: only}]}
      - {id: c, steps: [{run: range(2), shows: "range(0, 2)", marks: only}]}
"""


@pytest.fixture(scope="module")
def portable():
    with Runner(sandbox=False) as spawning:
        yield spawning


@pytest.mark.parametrize("bench", ["runner", "portable"])
@pytest.mark.parametrize(("work", "score"), [("samples/right", 10), (WRONG, 2.25), ("starter.py", 0)])
def test_the_marks_of_the_example(work, score, bench, request):
    assignment, bench = load_assignment(WALKS), request.getfixturevalue(bench)
    assert grade_one(assignment, read_submission(WALKS / work, assignment), bench).score == score


def test_iterators_and_reprs_on_the_portable_path(tmp_path, portable):
    assignment = load_assignment(tiny.write_library(tmp_path, VIEWS))
    assert grade_one(assignment, tiny.submission("def solve(n): yield n"), portable).passed


def test_verify_holds_the_reference_to_the_rules(command, tmp_path):
    done = command("verify", WALKS)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 1)
    folder = shutil.copytree(WALKS, tmp_path / "walks")
    reference = folder / "reference.py"
    reference.write_text(tiny.edited(reference.read_text(), "list(heights)", "sorted(heights)"))
    done = command("verify", folder)
    assert done.returncode == 2
    assert "reference.py:10: Your code may not call `sorted`." in done.stdout


def test_the_schemas_take_the_example_and_refuse_slips():
    description, cases = (Draft7Validator(json.loads(text)) for text in schema_files().values())
    text = (WALKS / "assignment.yaml").read_text()
    description.validate(yaml.safe_load(text))
    cases.validate(yaml.safe_load((WALKS / "cases.yaml").read_text()))
    for old, new in [("tolerance: 1e-9", "case: none"), ("costs: 25%", "hint: a"), ("calls:", "call:")]:
        assert not description.is_valid(yaml.safe_load(tiny.edited(text, old, new)))


def test_every_format_tells_of_the_rules_and_agrees_on_the_mark(command, tmp_path):
    def check(name):
        options = ["--assignment", WALKS, "--hidden", "--no-repairs", "--format", name]
        env = {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"), "GITHUB_WORKSPACE": str(ROOT)}
        return command("check", WRONG, *options, env=env).stdout

    assert re.search(
        r"^::error file=\S+walks.py,line=9,title=A rule is broken", check("github"), re.MULTILINE
    )
    suite = ElementTree.fromstring(check("junit")).find("testsuite")
    assert "return sorted(heights)" in suite.find("testcase[@name='rule-2']/failure").text
    assert int(suite.get("tests")) == len(suite.findall("testcase"))
    assert json.loads(check("gradescope"))["score"] == 2.25
    assert sum(each["score"] for each in json.loads(check("ed"))["testcases"]) == 2.25
    assert "Your stages add up to 8" in command("explain", WRONG, "--assignment", WALKS).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="the workers must confine student code")
def test_a_cohort_on_a_cluster(command, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        options = ["--scheduler", cluster.scheduler_address, "--out", tmp_path, "--no-repairs"]
        assert command("grade", WALKS / "samples", "--assignment", WALKS, *options).returncode == 0
    right, wrong = json.loads((tmp_path / "results.json").read_text("utf-8"))["submissions"]
    assert (right["final"], wrong["final"]) == (10, 2.25)
    assert [(each["kept"], each["cost"]) for each in wrong["rules"]] == [(False, 0), (False, 0.75)]
    assert wrong["rules"][1]["faults"][0]["line"] == 9
    page = (tmp_path / "students/sorts-and-rounds.html").read_text("utf-8")
    assert "Broken rule: Do not import heapq" in page
    assert "or sort (-0.75)" in (tmp_path / "grades.csv").read_text("utf-8")
    assert "23" not in re.findall(r"not to (\d+)", page)  # the checker's reason in a hidden case


def test_the_kit_carries_only_the_public_checkers(command, tmp_path):
    folder = shutil.copytree(WALKS, tmp_path / "walks")
    (folder / "secret.py").write_text("def check(attempt): return attempt.value == 'a hidden' ' answer'")
    step = "{run: '1', checker: secret.py}"
    (folder / "more.yaml").write_text(f"cases: [{{id: x, hidden: true, steps: [{step}]}}]")
    assert command("kit", folder, "--out", tmp_path / "kit").returncode == 0
    with zipfile.ZipFile(tmp_path / "kit/check.pyz") as archive:
        carried = b"".join(map(archive.read, archive.namelist()))
    assert [
        text for text in (b"'a hidden' ' answer'", b"7, 7, 2, 12", b"left.pop(left") if text in carried
    ] == []
    shutil.copy(WRONG / "walks.py", tmp_path / "kit")
    line = [sys.executable, "-S", "check.pyz", "--verbose", "--no-repairs"]
    told = subprocess.run(line, cwd=tmp_path / "kit", capture_output=True, encoding="utf-8").stdout
    assert "1.5 / 10" in told
    assert "Your stages add up to 8" in told
    assert "walks.py:9" in told


def test_the_pytest_plugin_has_a_test_for_each_rule():
    line = [sys.executable, "-m", "pytest", "-p", "grader", str(WALKS), *UNCONFINED]
    env = {**os.environ, "PYTEST_ADDOPTS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    env["GRADER_SUBMISSION"] = str(WRONG)
    done = subprocess.run([*line, "-c", os.devnull, "-p", "no:cacheprovider"], env=env, capture_output=True)
    assert b"4 failed, 1 passed" in done.stdout
    assert b"may not call `sorted`" in done.stdout


def test_a_translation_keeps_the_tolerance_the_checker_and_the_rules(tmp_path, runner):
    shutil.copytree(WALKS, tmp_path / "walks")
    (folder := tmp_path / "tochten").mkdir()
    (folder / "assignment.yaml").write_text(
        "format: 1\ntitle: Tochten\ndefines: distance\n"
        "rubric: {distance: 3, highest: 2, stages: 3, recursion: 2}\n"
        "translates: {from: ../walks, words: {stages: etappes}}\n"
    )
    source = (WALKS / "samples/right/walks.py").read_text().replace("stages", "etappes")
    assert grade_one(load_assignment(folder), tiny.submission(source), runner).score == 10


def test_record_writes_items_and_the_order_of_keys_and_warns(command, tmp_path):
    cases = """
        cases:
          - id: a
            steps:
              - {run: solve(), marks: only}
              - {run: "dict(b=len(list(solve())), a=2)", compare: {order: strict}, marks: only}
              - {run: sum(solve()) / 7, marks: only}
              - {run: sum(solve()) / 9, compare: {tolerance: 1e-9}, marks: only}
              - {run: print(*solve()), prints: {matches: '1'}}
              - {run: solve(), checker: own.py, marks: only}
    """
    folder = tiny.write_library(tmp_path, cases, "reference: reference.py")
    (folder / "reference.py").write_text("def solve(): yield from (1, 2)")
    (folder / "own.py").write_text("def check(attempt): return attempt.printed == ''")
    done = command("record", folder)
    told = done.stdout + done.stderr
    assert re.findall(r"cases.yaml:(\d+): warning: .*(tolerance|`shown`)", told) == [
        ("6", "tolerance"),
        ("8", "`shown`"),
    ]
    text = (folder / "cases.yaml").read_text()
    assert 'yields: "[1, 2]"' in text
    assert "{'b': 2, 'a': 2}" in text
    assert command("verify", folder).returncode == 0


def test_the_audit_knows_that_one_can_print_every_answer(tmp_path):
    step = "- {{id: n{0}, steps: [{{run: solve({0}), prints: {{contains: is {0}}}, marks: only}}]}}\n"
    folder = tiny.write_library(tmp_path, "cases:\n" + "".join(map(step.format, range(4))))
    assert constant_guess(load_assignment(folder)) == {"only": 1}
    assert constant_guess(load_assignment(tiny.write_library(tmp_path, VIEWS))) == {"only": 0.5}


def test_feedback_on_a_generator_is_about_its_items(tmp_path, runner):
    assignment = load_assignment(tiny.write_library(tmp_path, VIEWS))
    submission = tiny.submission("def solve(n): yield n + 1")
    result = grade_one(assignment, submission, runner)
    assert [problem.kind for problem in diagnose(assignment, result).problems] == ["wrong-answer"]
    found = recipe(assignment, submission, first_failure(result.cases[1]))
    (tmp_path / "task.py").write_bytes(submission.files["task.py"])
    line = found.command.replace("python", sys.executable, 1)
    assert subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True).stdout == "[4]\n"


COOKBOOK_ANSWER = """
    from fractions import Fraction
    def divisors(n): return [d for d in range(n, 0, -1) if n % d == 0]
    def show_fuel(a, b): print("Fuel:", 100 * a // b, "%")
    def times_table(n): print(f"Table of {n} ", n, 2 * n, 3 * n, sep="\\n")
    def primes(): yield from (2, 3, 5, 7, 11)
    def factor(n): return 13
"""


def test_the_cookbooks_steps_accept_a_right_program(tmp_path, runner):
    page = (ROOT / "docs/authors/authoring.md").read_text("utf-8")
    page = page[page.index("## Numbers that are not exact") : page.index("## A task that prescribes")]
    compare, *steps = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    rubric = dict.fromkeys("divisors message heading rows fractions primes factors".split(), 1)
    cases = "cases:\n- id: a\n  steps:\n" + textwrap.indent("".join(steps), "  ")
    folder = tiny.write_library(tmp_path, cases, compare, rubric)
    (folder / "checkers").mkdir()
    (folder / "checkers/factor.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert grade_one(load_assignment(folder), tiny.submission(COOKBOOK_ANSWER), runner).score == 7
