"""A run that is stopped leaves no worker and no half-written report, and the same command carries on."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import tiny

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")
ARGUMENTS = ["grade", "class", "--assignment", "double", "--jobs", "2"]
GRADE = [sys.executable, "-m", "grader", *ARGUMENTS]
REPORTS = ("grades.csv", "results.json", "index.html", "students/s3.html")


@pytest.fixture
def project(tmp_path):
    tiny.write_doubling(tmp_path / "double")
    cohort = {
        f"s{n}": f"import time\ndef solve(n): time.sleep(0.05); return 2 * n % {n + 3}" for n in range(6)
    }
    tiny.write_cohort(tmp_path / "class", **cohort)
    (tmp_path / "scratch").mkdir()
    return tmp_path


def start(project, *more):
    environment = {**os.environ, "TMPDIR": str(project / "scratch")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell's background job ignores Ctrl-C. A child would inherit that, but it inherits no handler.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen([*GRADE, *more], cwd=project, env=environment, text=True, **pipes)
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.fixture
def finish(command, project):
    def finish(*more):
        done = command(*ARGUMENTS, *more, cwd=project)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return finish


def workers(project):
    """The processes whose command line names this test's own scratch folder, each with its parent."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if bytes(project / "scratch") in (process / "cmdline").read_bytes():
                found[int(process.name)] = int((process / "stat").read_text().rpartition(")")[2].split()[1])
        except OSError:
            continue
    return found


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def reports(folder):
    return {name: (folder / name).read_text() for name in REPORTS}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_carries_on(project, finish, stop):
    tiny.write_cohort(project / "class", z="import time\ndef solve(n): time.sleep(600)")
    with start(project, "--out", "out", "--timeout", "600") as process:
        wait_until(lambda: len(list(project.glob("out/students/*.html"))) == 6)
        assert workers(project)
        process.send_signal(stop)
        errors = process.communicate()[1]
    assert "Traceback" not in errors
    wait_until(lambda: not workers(project))
    assert os.listdir(project / "scratch") == []
    assert not (project / "out/results.json").exists()
    (project / "class/z/task.py").unlink()
    assert "Nothing had to run again" in finish("--out", "out", "--no-repairs")
    finish("--out", "out")
    finish("--out", "whole")
    assert reports(project / "out") == reports(project / "whole")


def test_a_worker_that_is_killed_costs_no_one_a_mark(project, finish):
    with start(project, "--out", "out") as process:
        wait_until(lambda: len(workers(project)) >= 8)
        os.kill(
            next(pid for pid, parent in workers(project).items() if parent == process.pid), signal.SIGKILL
        )
        process.communicate()
    assert process.returncode == 0
    wait_until(lambda: not workers(project))
    finish("--out", "whole")
    assert reports(project / "out") == reports(project / "whole")


def test_two_runs_on_one_folder(project, finish):
    with start(project, "--out", "out") as first, start(project, "--out", "out") as second:
        printed = [first.communicate()[0], second.communicate()[0]]
    assert (first.returncode, second.returncode) == (0, 0)
    assert sum("Nothing had to run again" in each for each in printed) == 1
    finish("--out", "whole")
    assert reports(project / "out") == reports(project / "whole")


def on_a_small_disk(project, size, script):
    """Run a shell script in which `small` is a file system of that size, seen by nothing else."""
    (project / "small").mkdir()
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mount -t tmpfs -o size={size} none small"
    if subprocess.run([*private, mount], cwd=project, capture_output=True).returncode:
        pytest.skip("cannot mount a small file system here")
    return subprocess.run(
        [*private, f"{mount}; {script}", "sh", *GRADE], cwd=project, capture_output=True, text=True
    )


@pytest.mark.parametrize("size", ["8k", "120k"])
def test_a_full_disk_under_the_reports(project, finish, size):
    done = on_a_small_disk(
        project, size, '"$@" --out small/out; status=$?; cp -r small/out out; exit $status'
    )
    assert done.returncode == 2
    assert "full" in done.stderr or "No space left" in done.stderr
    assert "Traceback" not in done.stderr
    assert all(page.read_text().rstrip().endswith("</html>") for page in project.glob("out/**/*.html"))
    finish("--out", "out")
    finish("--out", "whole")
    assert reports(project / "out") == reports(project / "whole")


def test_a_full_disk_under_the_workers_is_not_the_students_fault(project, finish):
    tiny.write_cohort(
        project / "class", s0="def solve(n): open('notes', 'w').write('x' * 10**6); return 2 * n"
    )
    done = on_a_small_disk(project, "400k", 'TMPDIR=$PWD/small "$@" --jobs 1 --out out')
    assert (done.returncode, "Make room there" in done.stderr) == (2, True)
    assert not (project / "out/results.json").exists()
    finish("--out", "out")
    assert json.loads((project / "out/results.json").read_text())["submissions"][0]["score"] == 1
