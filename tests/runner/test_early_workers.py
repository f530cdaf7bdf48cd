import os
import sys

import pytest
from tiny import outcome

from grader.runner import Runner, worker_start

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has spares")

SURROUNDINGS = f"""
    import os, sys

    def succeeds(action, *arguments):
        try:
            action(*arguments)
        except OSError:
            return False
        return True

    def solve():
        environment = [(name, value.replace(os.getcwd(), ".")) for name, value in os.environ.items()]
        descriptors = [number for number in range(64) if succeeds(os.fstat, number)]
        reads_tests = succeeds(open, {__file__!r})
        cores = os.sched_getaffinity(0)
        return reads_tests, environment, descriptors, sorted(sys.modules), sys.path, os.umask(0), cores
"""


def surroundings(runner):
    root = runner._workers[0]._root
    return outcome(runner, SURROUNDINGS).returned.replace(root, "")


def test_a_case_cannot_tell_a_spare_from_any_other_worker():
    with Runner(jobs=1) as runner:
        usual = surroundings(runner)
    with worker_start.early_workers():
        started = [spare.process for spare in worker_start._waiting]
        with Runner(jobs=1) as runner:
            assert surroundings(runner) == usual
            assert runner._workers[0]._process is started[0]
    assert usual.startswith("(False, ")
    assert all(process.returncode is not None for process in started)


@pytest.mark.parametrize("mishap", ["it has ended", "another interpreter", "no confinement"])
def test_a_spare_that_will_not_do_is_passed_over(mishap):
    with worker_start.early_workers():
        started = list(worker_start._waiting)
        for spare in started:
            if mishap == "it has ended":
                spare.process.kill()
                spare.process.wait()
            elif mishap == "another interpreter":
                spare.python = "another", spare.python[1]
        with Runner(jobs=1, sandbox=mishap != "no confinement") as runner:
            assert runner._workers[0]._process not in [spare.process for spare in started]
            assert outcome(runner, "def solve(): return 1").returned == "1"


@pytest.mark.parametrize("cores", [1, 2])
def test_a_waiting_spare_leaves_the_grader_a_core_unless_there_is_just_one(cores):
    usual = os.sched_getaffinity(0)
    allowed = set(sorted(usual)[:cores])
    os.sched_setaffinity(0, allowed)
    try:
        with worker_start.early_workers():
            theirs = [os.sched_getaffinity(spare.process.pid) for spare in worker_start._waiting]
    finally:
        os.sched_setaffinity(0, usual)
    assert [len(each & allowed) for each in theirs] == [1] * len(allowed)
