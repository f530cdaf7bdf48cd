"""The students' kit gives on Windows the verdicts that it gives on Linux."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import PureWindowsPath

import pytest
from tiny import write_doubling, write_library

from grader.assignment.bundled import SAMPLES
from grader.cli import main

RIGHT = "def solve(n):\n    return 2 * n\n"
UNRULY = """
import ctypes, os, stat, subprocess, sys, time

SLEEPER = [sys.executable, "-c", "import time; held = open('asleep', 'w'); time.sleep(600)"]

def wait_until_it_sleeps():
    while not os.path.exists("asleep"):
        time.sleep(0.05)

def leave_a_child():
    subprocess.Popen(SLEEPER, stdout=open("held.txt", "w"))
    wait_until_it_sleeps()

def leave_a_grandchild():
    subprocess.run([sys.executable, "-c", f"import subprocess; subprocess.Popen({SLEEPER})"])
    wait_until_it_sleeps()

def leave_a_read_only_file():
    os.mkdir("inner")
    open("inner/kept.txt", "w").close()
    os.chmod("inner/kept.txt", stat.S_IREAD)
    os.chdir("inner")

def hoard():
    kept = []
    while len(kept) < 600:
        kept.append(b"x" * 2**20)
    time.sleep(600)

def solve():
    pass
"""
VERDICTS = {
    "leave_a_child()": "passed",
    "leave_a_grandchild()": "passed",
    "leave_a_child(); time.sleep(600)": "timeout",
    "leave_a_read_only_file()": "passed",
    "assert b'x' * 50 * 2**20": "passed",
    "assert b'x' * 400 * 2**20; time.sleep(0.2)": "memory-limit",
    "hoard()": "memory-limit",
    "while True: print('again')": "output-limit",
    "ctypes.memset(0, 0, 1); os.abort()": "crashed",
    "os._exit(3)": "crashed",
    "print('é', file=sys.stderr)": "passed",
}


def build_kit(assignment, folder):
    assert main(["kit", str(assignment), "--out", str(folder / "kit")]) == 0
    return folder / "kit" / "check.pyz"


def save_work(folder, source):
    (folder / "work").mkdir()
    (folder / "work" / "task.py").write_text(source, encoding="utf-8")
    return folder / "work"


def result(finished):
    assert finished.returncode in (0, 1), finished.stderr.decode(errors="replace")
    return json.loads(finished.stdout)["submissions"][0]


def verdicts(finished):
    return {case["id"]: case["verdict"] for case in result(finished)["cases"]}


def on_linux(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True)


@pytest.fixture
def doubling(folder):
    return build_kit(write_doubling(folder / "doubling"), folder)


@pytest.mark.parametrize("sample", ["labyrinth/recursive-search", "perfect-doolhof/prints-results"])
def test_a_sample_gets_the_same_verdicts_and_mark(windows, folder, sample):
    work = shutil.copytree(SAMPLES / sample, folder / "work")
    command = (build_kit(sample.split("/")[0], folder), work, "--format", "json", "--no-repairs")
    theirs, ours = windows.python(*command), on_linux(*command)
    assert verdicts(theirs) == verdicts(ours)
    assert result(theirs)["score"] == result(ours)["score"]
    assert json.loads(theirs.stdout)["machine"]["system"] == "win32"


@pytest.mark.parametrize(
    ("source", "told"),
    [(RIGHT.replace(":", ""), b"1 small edit"), (RIGHT.replace("2", "3"), b"line 2")],
    ids=["a slip", "a mistake of logic"],
)
def test_edits_are_found(windows, folder, doubling, source, told):
    work = save_work(folder, source)
    printed = windows.python(doubling, work).stdout
    assert told in printed
    assert printed.split() == on_linux(doubling, work).stdout.split()


@pytest.mark.parametrize("virtual", [False, True], ids=["plain Python", "virtual environment"])
def test_unruly_programs_get_their_verdicts_and_leave_nothing(windows, folder, virtual):
    cases = [{"id": f"n{n}", "steps": [{"run": run, "marks": "only"}]} for n, run in enumerate(VERDICTS)]
    library = write_library(folder / "unruly", json.dumps({"cases": cases}), "limits: {memory_mb: 200}\n")
    options = {"TEMP": windows.name(folder / "temp")}
    (folder / "temp").mkdir()
    if virtual:  # its python.exe only starts the real one
        assert windows.python("-m", "venv", "--without-pip", folder / "venv").returncode == 0
        options["executable"] = folder / "venv/Scripts/python.exe"
    command = (build_kit(library, folder), save_work(folder, UNRULY), "--format", "json")
    finished = windows.python(*command, "--keep-going", "--no-repairs", "--timeout", "8", **options)
    assert dict(zip(VERDICTS, verdicts(finished).values(), strict=True)) == VERDICTS
    assert list((folder / "temp").iterdir()) == []


def test_lines_end_as_they_do_in_marking(windows, folder):
    own_stream = "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')"
    printed = {
        "print('é')": "é\n",
        f"{own_stream}; print('é')": "é\n",
        "csv.writer(sys.stdout).writerow('ab'); pass": "a,b\r\n",
    }
    steps = [{"run": run, "prints": text, "marks": "only"} for run, text in printed.items()]
    cases = [{"id": f"n{n}", "steps": [step]} for n, step in enumerate(steps)]
    kit = build_kit(write_library(folder / "lines", json.dumps({"cases": cases})), folder)
    command = (kit, save_work(folder, "import csv, io, sys\n" + RIGHT), "--format", "json")
    assert list(verdicts(windows.python(*command)).values()) == ["passed"] * 3
    assert list(verdicts(on_linux(*command)).values()) == ["passed"] * 3


def test_starting_python_is_not_charged(windows, folder, doubling):
    assert windows.python("-m", "venv", "--without-pip", folder / "venv").returncode == 0
    (folder / "venv/Lib/site-packages/slow.pth").write_text("import time; time.sleep(0.5)\n")
    slow = ("--python", folder / "venv/Scripts/python.exe")
    finished = windows.python(doubling, save_work(folder, RIGHT), *slow, "--timeout", "0.4")
    assert finished.returncode == 0, finished.stdout


def test_the_reports_path_can_be_opened_when_output_is_redirected(windows, folder, doubling):
    finished = windows.python(doubling, save_work(folder, RIGHT), "--out", folder / "報告")
    printed = re.search("The full report: (.*)", finished.stdout.decode())[1].strip()
    assert windows.drive.joinpath(*PureWindowsPath(printed).parts[1:]).is_file()


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("return attempt.value == 10**9", None),
        ("return 3**attempt.value % 17 == 1", b"took more than 20 seconds"),
        ("hoard = b'x' * (attempt.value * 6 // 5); import time; time.sleep(60)", b"MB of memory"),
    ],
)
def test_a_checker_runs_where_it_can_be_stopped(windows, folder, body, told):
    library = write_library(
        folder / "library", "cases: [{id: a, steps: [{run: solve(), checker: own.py, marks: only}]}]"
    )
    (library / "own.py").write_text(f"def check(attempt):\n    {body}\n")
    finished = windows.python(build_kit(library, folder), save_work(folder, "def solve(): return 10**9"))
    assert finished.returncode == (2 if told else 0)
    assert (told or b"1 / 1") in finished.stdout + finished.stderr
