import os
import re
import subprocess
import sys
import time
from queue import SimpleQueue
from threading import Thread

import pytest
import tiny

from grader.runner import Runner


@pytest.fixture
def watching(library, work):
    """Starts watching a student's file, and returns a function that gives each next report."""
    processes = []

    def start(source, *options, library=library):
        command = [
            sys.executable,
            "-Xutf8",
            "-m",
            "grader",
            "check",
            "--watch",
            "--assignment",
            library,
            *options,
            *["--no-sandbox"] * (sys.platform != "linux"),
        ]
        process = subprocess.Popen(command, cwd=work(source), stdout=subprocess.PIPE, encoding="utf-8")
        processes.append(process)
        lines = SimpleQueue()
        Thread(target=lambda: [lines.put(line) for line in process.stdout], daemon=True).start()

        def next_report():
            report = ""
            while "Save to check again" not in report:
                report += lines.get(timeout=60)
            return report

        return next_report

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_it_checks_again_after_each_way_of_saving(watching, work):
    next_report = watching("def solve(n):\n    return 0\n", "--out", "report")
    assert "0 of 2" in next_report()
    work("def solve(n):\n    return 4\n")
    assert "1 of 2" in next_report()
    folder = work("from helper import solve\n", "task.py.tmp")
    (folder / "task.py.tmp").replace(folder / "task.py")
    assert "helper" in next_report()
    work("def solve(n):\n    return 2 * n\n", "helper.py")
    assert "2 of 2" in next_report()


def test_it_checks_again_when_the_library_or_a_data_file_is_edited(watching, work, tmp_path):
    def library(expected):
        case = f"{{id: a, stdin: {{from: in.txt}}, steps: [{{run: solve(), {expected}, marks: only}}]}}"
        return tiny.write_library(tmp_path / "own", f"cases: [{case}]")

    folder = library("returns: '3'")
    (folder / "in.txt").write_text("1")
    work("1", "extra.txt")
    source = "def solve(): return int(input()) + int(open('extra.txt').read())"
    next_report = watching(source, "--no-repairs", "--out", "report", library=folder)
    assert "0 of 1" in next_report()
    work("2", "extra.txt")
    assert "1 of 1" in next_report()
    (folder / "in.txt").write_text("5")
    assert "0 of 1" in next_report()
    (folder / "cases.yaml").write_text("cases: [{id: a, stepz: []}]")
    assert "stepz" in next_report()
    (folder / "own.py").write_text("def check(attempt): return attempt.value == 7")
    next_report()
    library("checker: own.py")
    assert "1 of 1" in next_report()
    (folder / "own.py").write_text("def check(attempt): return attempt.value == 8")
    assert "0 of 1" in next_report()


def test_its_own_output_starts_no_check(library, work):
    folder = work("def solve(n):\n    return 2 * n\n")
    log, options = folder / "log.txt", ["--watch", "--no-sandbox", "--assignment", library, "--out", "."]
    with log.open("wb") as stream:
        process = subprocess.Popen(
            [sys.executable, "-m", "grader", "check", *options], cwd=folder, stdout=stream
        )
    try:
        while b"Checked at" not in log.read_bytes() and process.poll() is None:
            time.sleep(0.05)
        time.sleep(1)
        assert log.read_bytes().count(b"Checked at") == 1
    finally:
        process.kill()
        process.wait()


def test_a_save_ends_the_check_under_way(watching, work, tmp_path):
    started = tmp_path / "started"
    looping = f"import time\nopen({str(started)!r}, 'w').close()\ntime.sleep(600)\ndef solve(n): ...\n"
    next_report = watching(looping, "--no-sandbox", "--timeout", "600")
    for _ in range(1200):
        if started.exists():
            break
        time.sleep(0.05)
    work("def solve(n):\n    return 2 * n\n")
    assert "2 of 2" in next_report()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a case is not forked")
def test_the_workers_stay_but_nothing_of_an_earlier_check_does(watching, work):
    source = """
import math, os
def solve(n):
    math.calls = getattr(math, "calls", 0) + 1
    return f"{%d} in {os.getcwd().split('grader-')[1][:8]}, call {math.calls}"
"""
    next_report = watching(source % 1, "--jobs", "1", "--no-repairs", "-v")
    (worker,) = set(re.findall(r"1 in (\w+), call 1", next_report()))
    work(source % 2)
    assert set(re.findall(r"\d in \w+, call \d", next_report())) == {f"2 in {worker}, call 1"}


def test_a_runner_notices_a_package_being_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUSERBASE", str(tmp_path))
    with Runner(jobs=1) as runner:
        assert not runner.packages_changed
        os.makedirs(runner._interpreter.user_packages)
        assert runner.packages_changed
