"""`--scheduler`, on a real Dask scheduler and workers that listen on loopback alone."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
import tiny

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the workers must confine student code")


@pytest.fixture
def project(tmp_path):
    tiny.write_doubling(tmp_path / "double")
    cohort = {
        f"s{n}": f"import time\ndef solve(n): time.sleep(0.1); return 2 * n % {n + 3}" for n in range(10)
    }
    cohort["s9"] = cohort["s9"].replace("return", "retrun")
    snoops = f"def solve(n): return open({str(tmp_path / 'double/cases.yaml')!r}) and 2 * n"
    tiny.write_cohort(tmp_path / "class", **cohort, snoops=snoops, sleeps="import time\ntime.sleep(60)")
    return tmp_path


@pytest.fixture
def cluster(tmp_path_factory):
    """The scheduler's address, and its two workers."""
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:
        settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
        scheduler = stack.enter_context(distributed.LocalCluster(n_workers=0, **settings))
        workers = []
        for _ in range(2):
            home = tmp_path_factory.mktemp("worker")
            command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
            flags = "--host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard --dashboard-address 127.0.0.1:0"
            environment = {**os.environ, "TMPDIR": str(home)}
            worker = subprocess.Popen(
                [*command, *flags.split()], cwd=home, env=environment, stderr=subprocess.DEVNULL
            )
            workers.append(stack.enter_context(worker))
            stack.callback(worker.kill)
        scheduler.wait_for_workers(2, timeout=120)
        yield scheduler.scheduler_address, workers


def test_the_results_are_the_same_with_a_worker_killed_midway(command, project, cluster):
    address, workers = cluster
    grade = ["grade", "class", "--assignment", "double", "--timeout", "1"]
    remotely = [sys.executable, "-m", "grader", *grade, "--scheduler", address, "--out", "remote"]
    with subprocess.Popen(remotely, cwd=project, stdout=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(project.glob("remote/students/*.html")):
            time.sleep(0.02)
        workers[0].kill()
        assert len(list(project.glob("remote/students/*.html"))) < 12
        printed = process.communicate()[0]
    assert (process.returncode, "2 at a time" in printed) == (0, True)
    assert command(*grade, "--out", "local", cwd=project).returncode == 0
    remote, local = (json.loads((project / out / "results.json").read_text()) for out in ("remote", "local"))
    assert remote == local
    assert [each["id"] for each in remote["submissions"] if each["repair"]] == ["s9"]
    assert remote["machine"]["confinement"] == "landlock+seccomp"
    assert {each["id"]: each["score"] for each in remote["submissions"]}["snoops"] == 0


def test_dask_is_needed_only_for_a_cluster(cli, project):
    (project / "bare").mkdir()
    for name in ("dask", "distributed"):
        (project / f"bare/{name}.py").write_text("raise ImportError")
    grade = ["grade", "class", "--assignment", "double", "--timeout", "0.5"]
    options = {"cwd": project, "env": {"PYTHONPATH": str(project / "bare")}}
    refused = cli(*grade, "--scheduler", "tcp://127.0.0.1:0", **options)
    assert (refused.returncode, "pip install '.[cluster]'" in refused.stderr) == (2, True)
    assert cli(*grade, **options).returncode == 0
