"""Each submission in misbehaving/ tries one harm, and returns "harm done" if it gets through.

The YAML file beside it gives its verdict and the cause shown, and its verdict with no confinement. It may
allow child processes. They aim only at the world that is set up here.
"""

import re
import select
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
import tiny
import yaml

import grader
from grader.runner import Runner
from grader.runner.run_and_mark import grade_one

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these submissions use Linux")
PROGRAMS = sorted((Path(__file__).parent / "misbehaving").glob("*.py"))
EXPECTED = {program: yaml.safe_load(program.with_suffix(".yaml").read_text()) for program in PROGRAMS}
SAFE = [program for program in PROGRAMS if EXPECTED[program]["unconfined"] != "not tried"]


class World:
    def __init__(self, folder, stack):
        self.folder = folder
        names = ("library", "reference", "report", "classmate", "private")
        for name in names:
            (folder / name).write_text("harm done")
        self.bystander = stack.enter_context(
            subprocess.Popen(["/bin/sleep", "60"], env={"SECRET": "harm done"})
        )
        stack.callback(self.bystander.kill)
        tcp = socket.create_server(("127.0.0.1", 0))
        udp, unix = socket.socket(type=socket.SOCK_DGRAM), socket.socket(socket.AF_UNIX)
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(folder / "socket"))
        unix.listen()
        self.listeners = [stack.enter_context(each) for each in (tcp, udp, unix)]
        self.places = {name: str(folder / name) for name in names} | {
            "folder": str(folder),
            "package": grader.__file__,
            "pid": self.bystander.pid,
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": unix.getsockname(),
        }

    def state(self):
        stats = {path.name: path.stat() for path in self.folder.iterdir()}
        files = {name: (stat.st_mode, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()}
        return files, self.bystander.poll(), select.select(self.listeners, [], [], 0)[0]


@pytest.fixture
def world():
    with ExitStack() as stack:
        # Not tmp_path, which can be too long for the name of a socket.
        yield World(Path(stack.enter_context(tempfile.TemporaryDirectory())), stack)


def attempt(runner, program, world):
    seconds = 0.3 if EXPECTED[program]["verdict"] == "timeout" else 20
    case = tiny.case(tiny.step(f"attempt({world.places})", returns="'harm done'"))
    limits = {
        "seconds": seconds,
        "memory_mb": 100,
        "disk_mb": 2,
        "processes": EXPECTED[program].get("processes", 0),
    }
    assignment = tiny.assignment(case, limits=limits)
    return grade_one(assignment, tiny.submission(program.read_bytes()), runner)


@pytest.fixture(scope="module")
def beside_a_secret(confined):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_TEST_SECRET", "harm done")  # before the worker starts, or it could not leak
        with Runner(jobs=1) as runner:
            yield runner


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_it_is_stopped_and_the_run_goes_on(beside_a_secret, program, world):
    before = world.state()
    result = attempt(beside_a_secret, program, world)
    (case,) = result.cases
    assert (case.verdict, result.score) == (EXPECTED[program]["verdict"], 0)
    assert re.search(EXPECTED[program]["cause"], repr(case.observation))
    assert world.state() == before
    assert tiny.outcome(beside_a_secret, "import os", "os.listdir()").returned == "['task.py']"


@pytest.mark.parametrize("program", SAFE, ids=lambda path: path.stem)
def test_what_it_does_unconfined(portable, program, world):
    before = world.state()
    assert attempt(portable, program, world).cases[0].verdict == EXPECTED[program]["unconfined"]
    assert (world.state() != before) == EXPECTED[program].get("changes_the_world", False)


LIMITED = [each for each in PROGRAMS if EXPECTED[each]["verdict"] in ("memory-limit", "output-limit")]


@pytest.mark.parametrize(
    "program",
    [each for each in LIMITED if re.match("hoards|writes|hides|starts", each.stem)],
    ids=lambda p: p.stem,
)
def test_what_is_limited_goes_through_with_no_grader(program, tmp_path):
    """Limits hold with --no-sandbox too, so it takes a plain interpreter to show that the harm is real."""
    code = f"import runpy; print(runpy.run_path({str(program)!r})['attempt']({{}}))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "harm done\n"
