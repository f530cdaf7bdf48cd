"""The command line and the Python API, end to end on tiny made-up projects."""

import json
import os
import sys

import pytest
import tiny

import grader
from grader.cli import main
from grader.cli.commands import COMMANDS

RIGHT = "def solve(n): return 2 * n"
HALF_RIGHT = "def solve(n): return 2 * n if n < 3 else 0"
POLICY = "format: 1\nstudents: {right: {adjustments: [{marks: -0.5, reason: Agreed}]}}"
LOOPS = "import time\ndef solve(n): return 2 * n if n == 1 else time.sleep(60)"


@pytest.fixture
def project(tmp_path):
    tiny.write_doubling(tmp_path / "double", count=6, extra="reference: ../class/right/task.py")
    tiny.write_cohort(tmp_path / "class", right=RIGHT, half=HALF_RIGHT, broken="def solve(")
    return tmp_path


@pytest.fixture
def run(command, project):
    return lambda *arguments: command(*arguments, "--assignment", "double", cwd=project)


def verdicts(path):
    document = json.loads((path / "results.json").read_text())
    return {each["id"]: [case["verdict"] for case in each["cases"]] for each in document["submissions"]}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: grader {command}" in capsys.readouterr().out


def test_grade_writes_the_reports(cli, project):
    done = cli("grade", "class", "--assignment", "double", cwd=project)
    assert (done.returncode, done.stderr) == (0, "")
    assert "\x1b" not in done.stdout
    out = project / "reports/double"
    document = json.loads((out / "results.json").read_text())
    assert {each["id"]: each["score"] for each in document["submissions"]} == {
        "broken": 0,
        "half": 1 / 3,
        "right": 1,
    }
    assert set(document["machine"]["protections"]) >= {"reading", "network", "disk"}
    assert {"index.html", "grades.csv", "students", "observations.sqlite"} <= set(os.listdir(out))


def test_a_regrade_runs_nothing_and_says_whose_mark_changed(run, project):
    run("grade", "class")
    cases = project / "double/cases.yaml"
    cases.write_text(cases.read_text().replace("returns: '12'", "returns: '0'"))
    printed = run("grade", "class").stdout
    assert "Nothing had to run again" in printed
    assert "2 marks changed" in printed
    assert "Nothing had to run again" not in run("grade", "class", "--fresh").stdout


def test_the_terminal_shows_a_final_mark_and_leaves_the_missing_out_of_the_mean(run, project):
    (project / "class/absent").mkdir()
    (project / "policy.yaml").write_text(POLICY)
    printed = run("grade", "class", "--policy", "policy.yaml").stdout
    assert "1 / 1  final 0.5" in printed
    assert "Graded 3: mean 0.44 of 1.\nNothing to grade for 1 student." in printed


def test_reports_inside_the_cohort_are_not_a_student(command, project):
    for _ in range(2):
        command("grade", ".", "--assignment", "../double", cwd=project / "class")
    assert set(verdicts(project / "class/reports/double")) == {"broken", "half", "right"}


def test_a_slow_submission_comes_last_with_an_estimate_and_can_be_cut_short(run, project):
    tiny.write_cohort(project / "class", asleep=LOOPS)
    printed = run(
        "grade", "class", "--timeout", "0.5", "--max-timeouts", "3", "--jobs", "1", "--out", "out"
    ).stdout
    assert (
        printed.index("right ") < printed.index("went to the back of the queue: ") < printed.index("asleep ")
    )
    assert verdicts(project / "out")["asleep"] == ["passed", *["timeout"] * 3, *["not-run"] * 2]


@pytest.mark.parametrize(("student", "status"), [("right", 0), ("half", 1), ("broken", 1)])
def test_check_exits_by_the_result(cli, project, student, status):
    assert cli("check", f"class/{student}", "--assignment", "double", cwd=project).returncode == status


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], ["passed", "timeout", "not-run"]),
        (["--keep-going"], ["passed", "timeout", "timeout"]),
        (["--case", "n1"], ["passed"]),
        (["--hidden", "--case", "n[12],n1"], ["passed", "timeout"]),
    ],
)
def test_which_cases_check_runs(run, project, flags, expected):
    tiny.write_cohort(project, asleep=LOOPS)
    run("check", "asleep", "--timeout", "0.5", "--out", "out", *flags)
    assert verdicts(project / "out") == {"asleep": expected}
    assert not (project / "out/observations.sqlite").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "absent"], "absent"),
        (["check", "class/right", "--case", "n11"], "Did you mean 'n1'?"),
        (["check", "class/right", "--case", "n2"], "Add --hidden"),
        (["check", "class/right", "--timeout", "nan"], "not a number of seconds"),
        (["check", "class/right", "--jobs", "0"], "not a whole number"),
        (["check", "class/right", "--python", "absent-python"], "Cannot run the interpreter absent-python"),
        (["grade", "class", "--out", "double/cases.yaml"], "cases.yaml"),
    ],
)
def test_bad_usage_exits_with_2_and_names_the_cause(run, arguments, cause):
    done = run(*arguments)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_verify_points_at_the_case_that_the_reference_fails(run, project):
    assert run("verify").returncode == 0
    cases = project / "double/cases.yaml"
    cases.write_text(cases.read_text().replace("returns: '12'", "returns: '13'"))
    done = run("verify")
    assert done.returncode == 2
    assert "cases.yaml:7: the reference does not pass" in done.stdout
    assert "13" in done.stdout


def test_without_confinement_check_and_grade_ask_first(cli, project):
    (project / "old").mkdir()
    (project / "old/landlock.py").write_text("raise ImportError")

    def run(*arguments):
        return cli(
            *arguments, "--assignment", "double", cwd=project, env={"PYTHONPATH": str(project / "old")}
        )

    assert run("check", "class/right").returncode == 2
    assert run("check", "class/right", "--no-sandbox").returncode == 0
    refused = run("grade", "class")
    assert (refused.returncode, "--no-sandbox" in refused.stderr) == (2, True)
    assert not (project / "reports").exists()
    assert run("grade", "class", "--no-sandbox").returncode == 0
    machine = json.loads((project / "reports/double/results.json").read_text())["machine"]
    assert (machine["confinement"], machine["protections"]["reading"]) == ("none", False)


def test_the_doctor_answers_each_promise(command):
    done = command("doctor", "--no-sandbox")
    assert done.returncode == 1
    assert "NO   cannot open a network" in done.stdout
    assert "yes  cannot flood" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_bar_and_colour_unless_told_not_to(project, no_color):
    import fcntl
    import pty
    import struct
    import subprocess
    import termios

    tiny.write_cohort(project / "class", dawdles="import time\ndef solve(n): time.sleep(0.2)")
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    command = [sys.executable, "-m", "grader", "grade", "class", "--assignment", "double", "--jobs", "1"]
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run(command, cwd=project, env=environment, stdout=theirs, stderr=theirs, check=True)
    os.write(theirs, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(ours, 4096)
    os.close(ours), os.close(theirs)
    assert b"/24 cases" in shown
    assert (b"\x1b[32m" in shown) == (not no_color)


def test_a_hidden_case_that_is_picked_out_tells_its_verdict_and_no_marks(project):
    result = grader.check(project / "class/right", project / "double", hidden=True, cases=["n2"])
    assert (result.passed, result.score) == (True, 0)


def test_the_python_api(project):
    result = grader.check(project / "class/half", project / "double", hidden=True)
    assert [(case.case.id, case.verdict) for case in result.cases[1:3]] == [
        ("n2", "passed"),
        ("n3", "failed"),
    ]
    assert (result.score * 3, result.passed, result.cases[3].observation) == (1, False, None)
    graded = grader.grade(project / "class", grader.load_assignment(project / "double"), out=project / "out")
    assert graded.scores == graded.finals == {"broken": 0, "half": result.score, "right": 1}
    with pytest.raises(grader.GraderError, match="neither a folder nor a bundled assignment"):
        grader.check(project, "absent")
    with pytest.raises(grader.GraderError, match="jobs must be more than 0"):
        grader.check(project / "class/half", project / "double", jobs=-1)
