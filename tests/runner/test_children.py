"""`limits.processes`. The programs that abuse it are in misbehaving/."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import pytest
import tiny

from grader.runner import Runner
from grader.runner.run_and_mark import grade_one

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these programs use Linux")

HELPERS = """
import asyncio, multiprocessing, os, signal, subprocess, sys, time
def shell(command, **options):
    return subprocess.check_output(command, shell=True, text=True, **options)
"""


def observe(runner, body, **limits):
    source = HELPERS + "def main():\n" + "".join(f"    {line}\n" for line in dedent(body).splitlines())
    case = tiny.case("main()", files={"lab.py": "print(int(input()) * 2)"})
    assignment = tiny.assignment(case, limits={"processes": 3} | limits)
    return grade_one(assignment, tiny.submission(source), runner).cases[0].observation


ORDINARY = {
    "by its path": "return subprocess.check_output([sys.executable, 'lab.py'], input='21', text=True)",
    "as python": "return subprocess.check_output(['python', 'lab.py'], input='21', text=True)",
    "as python3": "return subprocess.check_output(['python3', 'lab.py'], input='21', text=True)",
    "in a pipeline": "return shell('echo 21 | python lab.py')",
    "by os.system": "os.system('echo 21 > in; python3 lab.py < in > out'); return open('out').read()",
    "with its packages": "return shell('python -c \"import yaml; print(42)\"')",
    "that copies a file": """
        code = 'import shutil; shutil.copy2("lab.py", "copy.py"); print(42)'
        return subprocess.check_output(['python', '-c', code], text=True)""",
    "many in turn": "return [shell('echo 42') for _ in range(30)][-1]",
    "by asyncio": """
        async def ask():
            child = await asyncio.create_subprocess_shell('echo 42', stdout=subprocess.PIPE)
            return (await child.communicate())[0].decode()
        return asyncio.run(ask())""",
    "by multiprocessing": """
        ours, theirs = multiprocessing.Pipe()
        multiprocessing.get_context('fork').Process(target=theirs.send, args=['42\\n']).start()
        return ours.recv()""",
    "by a fork that exits": """
        if os.fork() == 0:
            sys.exit(42)
        return f'{os.waitstatus_to_exitcode(os.wait()[1])}\\n'""",
    "and ended on a timeout": """
        try:
            subprocess.run(['python', '-c', 'import time; time.sleep(60)'], timeout=0.1)
        except subprocess.TimeoutExpired:
            return '42\\n'""",
    "and ended as a group": """
        options = dict(shell=True, start_new_session=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        child = subprocess.Popen('sleep 60 | sleep 60', **options)
        time.sleep(0.1)
        os.killpg(os.getpgid(child.pid), signal.SIGTERM)
        return child.communicate() and f'{57 + child.returncode}\\n'""",
    "and signalled too late": """
        child = subprocess.Popen(['true'])
        child.wait()
        try:
            os.kill(child.pid, 0)
        except ProcessLookupError:
            return '42\\n'""",
}


@pytest.mark.parametrize("way", ORDINARY)
def test_a_program_is_started(either, way):
    observation = observe(either, ORDINARY[way])
    assert (observation.outcomes[0].returned, observation.refusals) == (repr("42\n"), ()), observation


def test_the_bare_names_work_outside_a_virtual_environment(confined):
    with Runner(os.path.realpath(sys.executable), jobs=1) as runner:
        body = "return [shell(p + ' -c \"import sys; print(sys.prefix)\"') for p in ('python', 'python3')]"
        assert observe(runner, body).outcomes[0].returned == repr([sys.base_prefix + "\n"] * 2)


@pytest.mark.parametrize(("started", "end"), [(3, "finished"), (4, "memory-limit")])
def test_the_bound_is_exact(confined, started, end):
    body = f"return len([subprocess.Popen(['sleep', '5']) for _ in range({started})])"
    assert observe(confined, body).end == end


def test_memory_that_a_child_shares_with_its_parent_counts_once(confined):
    body = """
        table = b'x' * (70 << 20)
        for _ in range(2):
            if os.fork() == 0:
                time.sleep(0.3)
                os._exit(0)
        for _ in range(20):
            subprocess.run(['true'])
        os.wait(), os.wait()"""
    assert observe(confined, body, memory_mb=100).end == "finished"


def test_waiting_for_a_child_that_computes_is_charged_once(confined):
    body = "subprocess.run(['python', '-S', '-c', 'import time\\nwhile time.process_time() < 0.5: pass'])"
    assert 0.5 <= observe(confined, body).seconds < 0.9


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root has powers to regain")
def test_a_new_program_does_not_regain_the_powers_of_root(confined):
    body = "return shell('umask 777; echo > locked; (echo > locked) 2>&1; true')"
    assert "Permission denied" in observe(confined, body).outcomes[0].returned


def test_a_case_does_not_run_where_it_cannot_be_traced(confined, monkeypatch):
    from grader.runner import worker_start

    refusal = "from worker.launch import process_tree; process_tree._ptrace = lambda *_: -1; from worker.main"
    monkeypatch.setattr(worker_start, "BOOT", worker_start.BOOT.replace("from worker.main", refusal))
    with Runner(jobs=1) as runner:
        assignment = tiny.assignment(tiny.case("1"), limits={"processes": 1})
        result = grade_one(assignment, tiny.submission("x = 1"), runner)
    assert result.score is None
    assert "needs ptrace" in repr(result)


def test_an_isolated_child_has_only_its_own_folder(confined):
    body = """
        from worker.case import session
        os.mkdir('own'), open('data', 'w').close()
        def can(command):
            enter = lambda: session.isolate('own', ['data'])
            return not subprocess.run(command, shell=True, preexec_fn=enter).returncode
        commands = ['echo > own/x', 'cat data', 'python -c "import yaml"', 'echo > data', 'cat lab.py']
        return [can(each) for each in (*commands, 'echo >> ../io/reply', 'echo >> /proc/$PPID/fd/3')]"""
    assert observe(confined, body).outcomes[0].returned == repr([True] * 3 + [False] * 4)


DAEMON = "setsid sleep 20 > /dev/null 2>&1 & echo $!"


def test_nothing_outlives_its_case(confined):
    pid = int(observe(confined, f"print(shell({DAEMON!r}))").outcomes[0].printed)
    assert not Path(f"/proc/{pid}").exists()


def descendants(pid):
    children = [
        int(each) for file in Path(f"/proc/{pid}/task").glob("*/children") for each in read(file).split()
    ]
    return [each for child in children for each in (child, *descendants(child))]


def read(path):
    try:
        return Path(path).read_text()
    except OSError:
        return ""


def until(found):
    deadline = time.monotonic() + 15
    while not (value := found()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


@pytest.mark.parametrize(
    "killed", [[0], [1], [4], [0, 1, 2, 3, 4]], ids=["grader", "worker", "cradle", "all"]
)
def test_nothing_outlives_a_kill(confined, killed, tmp_path):
    code = f"""
import tiny
from grader.runner.run_and_mark import grade_one
from grader.runner import Runner
case = tiny.case("__import__('os').system({DAEMON + "; sleep 20"!r})")
grade_one(tiny.assignment(case, limits={{"processes": 4}}), tiny.submission("x = 1"), Runner(jobs=1))
"""
    environment = os.environ | {"PYTHONPATH": str(Path(tiny.__file__).parent), "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", code], env=environment) as grader:
        try:
            until(lambda: sum(read(f"/proc/{pid}/comm") == "sleep\n" for pid in descendants(grader.pid)) == 2)
            line = [grader.pid, *descendants(grader.pid)]
            for place in killed:
                os.kill(line[place], signal.SIGKILL)
            until(lambda: all(read(f"/proc/{pid}/cmdline") == "" for pid in line[5:]))
        finally:
            grader.kill()
