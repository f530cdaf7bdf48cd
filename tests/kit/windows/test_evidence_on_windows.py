"""Windows has no signals, and a timeout must have its stack all the same."""

import json
import shutil
from pathlib import Path

import tiny
import yaml

import grader

PROBE = """
import json, tiny
from grader.runner import Runner
from grader.runner.run_and_mark import grade_one

work = tiny.submission('''import re, time
def loop(n=0):
    while True: n += 1
def sleep(): time.sleep(600)
def match(): re.match("(a+)+b", "a" * 99)
def show(): print("a"); print("b")
def stuck(n=0):
    while True: n *= 2
''')
cases = [tiny.case(name + "()", name=name) for name in ("stuck", "loop", "sleep", "match", "show")]
assignment = tiny.assignment(*cases, limits={"seconds": 2})
with Runner(sandbox=False) as runner:
    result = grade_one(assignment, work, runner, to_trace=lambda _: cases[-1:])
*stuck, traced = [case.observation for case in result.cases]
assert [each.is_endless for each in stuck] == [True, False, False, False]
stacks = [each.outcomes[0].stopped_at for each in stuck] + list(traced.outcomes[0].printers(2))
print(json.dumps([[frame.line for frame in stack] for stack in stacks]))
"""


def test_timeouts_and_output_have_their_lines(windows, folder):
    for package in (grader, yaml):
        source = Path(package.__file__).parent
        shutil.copytree(source, folder / source.name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(tiny.__file__, folder)
    (folder / "probe.py").write_text(PROBE)
    done = windows.python(folder / "probe.py")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [[8], [3], [4], [5], [6]]
