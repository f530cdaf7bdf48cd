"""Scripts and files in every command and report, shown on the examples."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from fractions import Fraction
from pathlib import Path

import pytest
import tiny

from grader import load_assignment
from grader.authoring.audit.constant_guess import constant_guess
from grader.feedback.cards import first_failure
from grader.feedback.problems import diagnose
from grader.feedback.reproduction import recipe
from grader.model.text import as_bytes
from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission

EXAMPLES = Path(__file__).parents[3] / "examples"
TICKETS, LAPS = EXAMPLES / "ticket-machine", EXAMPLES / "lap-times"
ONCE, AS_TEXT = TICKETS / "samples/asks-only-once", LAPS / "samples/sorts-as-text"


@pytest.mark.parametrize("bench", ["runner", "portable"], indirect=True)
@pytest.mark.parametrize(
    ("work", "score"),
    [
        ("ticket-machine/samples/right", 8),
        ("ticket-machine/samples/asks-only-once", 5),
        ("ticket-machine/starter.py", 0),
        ("lap-times/samples/right", 10),
        ("lap-times/samples/sorts-as-text", 8),
        ("lap-times/starter.py", 0),
    ],
)
def test_the_marks_of_the_examples(work, score, bench):
    assignment = load_assignment(EXAMPLES / work.partition("/")[0])
    assert grade_one(assignment, read_submission(EXAMPLES / work, assignment), bench).score == score


@pytest.mark.parametrize("example", [TICKETS, LAPS], ids=lambda path: path.name)
def test_the_examples_verify_with_no_warning(example, command):
    done = command("verify", example)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 1)


@pytest.mark.parametrize("name", ["tickets.py", "Tickets (1).py", "week/tickets.py", "mine.py"])
def test_intake_finds_a_script(name, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("print(1)")
    if name != "mine.py":
        (tmp_path / "notes.py").write_text("print(2)")
    submission = read_submission(tmp_path, load_assignment(TICKETS))
    assert submission.files[submission.entry] == b"print(1)"


def test_every_format_shows_the_run(command, tmp_path):
    env = {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    for name in ("terminal", "junit", "gradescope", "ed", "github"):
        chosen = ["--verbose"] if name == "terminal" else ["--format", name]
        done = command("check", ONCE, "--assignment", TICKETS, "--no-repairs", *chosen, env=env)
        assert "$ python tickets.py" in done.stdout, name
        assert "| Age? twelve" in done.stdout, name
        assert "4.5" not in done.stdout.replace("4.5,", ""), name  # a hidden input


def test_the_page_and_the_results_show_the_run(command, tmp_path):
    command("grade", TICKETS / "samples", "--assignment", TICKETS, "--out", tmp_path, "--no-repairs")
    page = next(tmp_path.rglob("asks-only-once.html")).read_text("utf-8")
    assert "Age? 200\nPrice: 7\nSeat: " in page
    wrong, _ = json.loads((tmp_path / "results.json").read_text("utf-8"))["submissions"]
    (step,) = next(case for case in wrong["cases"] if case["id"] == "a-word")["evidence"]["steps"]
    assert step["screen"].startswith("Age? twelve\nValueError")
    assert step["mismatches"][0]["expected"] == "(waiting for input)"


def test_a_page_takes_binary_files(library, command, tmp_path):
    keys = (
        "files: {a: {from: b}}, stdin: {from: b}, steps: [{script: [], writes: {c: {from: b}}, marks: only}]"
    )
    folder = library(f"- {{id: a, {keys}}}", files={"b": b"\xff\0"})
    cohort = tiny.write_cohort(tmp_path / "cohort", s1="open('c', 'w').write('<b>')")
    assert command("grade", cohort, "--assignment", folder, "--out", tmp_path / "out").returncode == 0
    page = next((tmp_path / "out").rglob("s1.html")).read_text("utf-8")
    assert "2 bytes that are not UTF-8 text" in page
    assert "%FF%00" in page
    command("explain", cohort / "s1", "--assignment", folder, "--out", tmp_path / "saved")
    assert (tmp_path / "saved/1/a").read_bytes() == b"\xff\0"


@pytest.mark.parametrize(
    ("source", "keys", "title"),
    [
        ("input()", "exits: asking", "Your program does not ask again"),
        ("input(); exit(1)", "exits: asking", "Your program does not ask again"),
        ("input(); input()", "", "Your program asks for more input than there is"),
        ("while True:\n  try: input()\n  except: pass", "", "Your program asks for more input than there is"),
        ("exit()", "exits: nonzero", "Your program reports no error"),
        ("exit('no')", "", "Your program exits with the wrong status"),
        ("1 / 0", "exits: 2", "ZeroDivisionError at line 1 of task.py"),
        ("print('a'); exit()", "prints: b", "Wrong answer"),
        ("pass", "writes: [a]", "A file is not written"),
        ("open('a', 'w')", "writes: {a: b}", "A written file is wrong"),
        ("def (", "", "Your file cannot be run: SyntaxError at line 1 of task.py"),
    ],
)
def test_what_the_student_is_told(source, keys, title, library, runner):
    assignment = load_assignment(
        library(f"- {{id: a, stdin: a, steps: [{{script: [], marks: only, {keys}}}]}}")
    )
    result = grade_one(assignment, tiny.submission(source), runner)
    assert [problem.title for problem in diagnose(assignment, result).problems] == [title]


@pytest.mark.parametrize(
    "keys",
    [
        "steps: [{script: [a b, $x], marks: only}]",
        "setup: 'import math; math.pi = 3  # near enough', steps: [{script: [\"'\"], marks: only}]",
        "steps: [{script: [1], prints: {contains: ''}}, {script: [2], marks: only}]",
    ],
)
def test_the_recipe_repeats_the_run(keys, library, runner, tmp_path):
    source = "import math, sys; print(sys.argv, input(), math.pi, open('in', 'rb').read()); sys.exit()"
    cases = rf'- {{id: a, stdin: "x\ny\n", files: {{in: {{base64: /w==}}}}, {keys}}}'
    assignment, submission = load_assignment(library(cases)), tiny.submission(source)
    (result,) = grade_one(assignment, submission, runner).cases
    found = recipe(assignment, submission, first_failure(result))
    for name, content in {**found.files, **submission.files}.items():
        (tmp_path / name).write_bytes(as_bytes(content))
    line = found.command.replace("python", sys.executable, 1)
    done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "".join(step.outcome.printed for step in result.steps)


def test_the_kit_has_the_public_files_and_no_hidden_one(command, tmp_path):
    folder = shutil.copytree(LAPS, tmp_path / "laps")
    for name in ("heat", "tie"):  # large enough to lie beside the kit's YAML
        with (folder / f"data/{name}.csv").open("a") as file:
            file.write({"heat": "red,99\n", "tie": "teal,99\n"}[name] * 2000)
    kit = tmp_path / "kit"
    assert command("kit", folder, "--out", kit).returncode == 0
    assert (kit / "inputs/heat/laps.csv").read_bytes() == (folder / "data/heat.csv").read_bytes()
    with zipfile.ZipFile(kit / "check.pyz") as archive:
        carried = [archive.read(name) for name in archive.namelist() if not name.endswith((".py", ".pyc"))]
    carried += [path.read_bytes() for path in kit.rglob("*") if path.is_file() and path.suffix != ".pyz"]
    assert not any(b"teal," in content for content in carried)
    shutil.copy(AS_TEXT / "laps.py", kit)
    done = subprocess.run([sys.executable, "-S", "check.pyz"], cwd=kit, capture_output=True, encoding="utf-8")
    assert "A written file is wrong" in done.stdout
    assert "green,102.4" in done.stdout


def test_the_audit_guesses_for_a_script():
    """Of seven tickets, three cost 5 and two have seat 31. One table is right in one case of three."""
    assert constant_guess(load_assignment(TICKETS)) == {
        "price": Fraction(12, 7),
        "asks-again": 0,
        "seat": Fraction(2, 7),
    }
    assert constant_guess(load_assignment(LAPS))["table"] == 2


def test_a_translation_takes_the_files_along(tmp_path, runner):
    shutil.copytree(LAPS, tmp_path / "laps")
    (folder := tmp_path / "rondes").mkdir()
    (folder / "assignment.yaml").write_text(
        "format: 1\ntitle: Rondes\nfile: rondes.py\nrubric: {table: 6, summary: 2, errors: 2}\n"
        "translates: {from: ../laps, words: {best: beste, Runners: Lopers, laps: rondes}}\n"
    )
    assignment = load_assignment(folder)
    source = tiny.edited((LAPS / "reference.py").read_text(), '"best"', '"beste"', "Runners", "Lopers")
    assert grade_one(assignment, tiny.submission(source, entry="rondes.py"), runner).passed
    assert assignment.cases[0].steps[0].run == "python rondes.py laps.csv table.csv"


def test_the_pytest_plugin_shows_the_run(tmp_path):
    command = [sys.executable, "-m", "pytest", "-p", "grader", str(LAPS)]
    env = {**os.environ, "PYTEST_ADDOPTS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    env["GRADER_SUBMISSION"] = str(AS_TEXT)
    done = subprocess.run(
        [*command, "-c", os.devnull, "-p", "no:cacheprovider"], env=env, capture_output=True
    )
    assert b"1 failed, 1 passed" in done.stdout
    assert b"$ python laps.py laps.csv table.csv" in done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="the workers must confine student code")
def test_a_cluster_gets_the_files_and_sends_back_what_was_written(command, library, tmp_path):
    distributed = pytest.importorskip("distributed")
    steps = "[{script: [], writes: {b: {from: data}}, exits: asking, marks: only}]"
    folder = library(f"- {{id: a, files: {{a: {{from: data}}}}, steps: {steps}}}", files={"data": b"\xff\0"})
    copies = "import shutil; shutil.copyfile('a', 'b'); input()"
    cohort = tiny.write_cohort(tmp_path / "cohort", copies=copies, idle="input()")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        options = ["--scheduler", cluster.scheduler_address, "--out", tmp_path / "out", "--no-repairs"]
        assert command("grade", cohort, "--assignment", folder, *options).returncode == 0
    results = json.loads((tmp_path / "out/results.json").read_text("utf-8"))
    assert [each["score"] for each in results["submissions"]] == [1, 0]
