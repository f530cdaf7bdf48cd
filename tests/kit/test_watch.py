import subprocess
import sys
import time
from queue import SimpleQueue
from threading import Thread

import pytest


@pytest.fixture
def watching(library, work):
    """Starts watching a student's file, and returns a function that gives each next report."""
    processes = []

    def start(source, *options):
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
