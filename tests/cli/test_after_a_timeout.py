"""In `check`, one endless loop must not hide what the other cases show."""

import signal
import subprocess
import sys

import pytest

from grader import check

CASES = """
cases:
  - {id: whole, steps: [{run: loops(), returns: "1"}]}
  - {id: hidden, hidden: true, steps: [{run: right(), returns: "1", marks: quick}]}
  - {id: right, steps: [{run: right(), returns: "1", marks: quick}]}
  - {id: wrong, steps: [{run: right(), returns: "2", marks: quick}]}
  - {id: slow-1, steps: [{run: loops(), returns: "1", marks: slow}]}
  - {id: slow-2, steps: [{run: loops(), returns: "1", marks: slow}]}
  - {id: slow-3, steps: [{run: right(), returns: "1", marks: slow}]}
"""
WORK = "def right():\n    return 1\n\ndef loops(n=0):\n    while True: n += 1\n"
DESCRIPTION = "format: 1\ntitle: Loops\ndefines: right\nrubric: {quick: 6, slow: 3}\nlimits: {seconds: 0.3}\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "library").mkdir()
    (tmp_path / "library/assignment.yaml").write_text(DESCRIPTION)
    (tmp_path / "library/cases.yaml").write_text(CASES)
    (tmp_path / "work.py").write_text(WORK)
    return tmp_path


def test_a_loop_that_is_proved_endless_holds_no_case_back(folder):
    (folder / "work.py").write_text(WORK.replace("n += 1", "pass"))
    result = check(folder / "work.py", folder / "library", timeout=20, repairs=False)
    assert " ".join(each.verdict for each in result.cases) == "timeout passed failed timeout timeout passed"


@pytest.mark.skipif(sys.platform != "linux", reason="it sends a signal")
@pytest.mark.parametrize("form", ["text", "json"])
def test_the_results_so_far_are_shown_and_ctrl_c_keeps_them(folder, form):
    options = ["--assignment", folder / "library", "--timeout", "600", "--case", "wrong,slow-1"]
    command = [sys.executable, "-m", "grader", "check", folder / "work.py", *options, "--format", form]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while (line := process.stderr.readline()) and "1 failed" not in line:
            pass
        assert line == "So far: 0 passed, 1 failed, 1 to come, starting with slow-1.\n"
        assert "`right()` gives `1` where `2` is expected" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        told, _ = process.communicate()
    assert process.returncode == 130
    if form == "text":
        assert "at least 0 / 9" in told and "Case wrong" in told and "stopped with 1 case not run" in told
    else:
        assert told == ""


def test_quick_cases_still_count_and_the_rest_have_not_failed(command, folder):
    told = command("check", folder / "work.py", "--assignment", folder / "library", "--no-repairs").stdout
    assert told.startswith("Loops: at least 3 / 9, 1 of 6 public cases passed, 3 not run\n")
    assert "quick 3/6, slow 0/3 (not all run)" in told
    assert "Case wrong" in told


def test_max_timeouts_still_bounds_the_full_waits(folder):
    result = check(folder / "work.py", folder / "library", max_timeouts=2, repairs=False)
    assert " ".join(each.verdict for each in result.cases) == "timeout passed failed timeout not-run passed"


def test_a_hidden_case_is_still_tried(folder):
    result = check(folder / "work.py", folder / "library", hidden=True, repairs=False)
    assert result.cases[1].passed
