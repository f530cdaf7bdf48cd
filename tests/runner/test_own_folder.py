"""A case finds what plain Python finds in the student's folder, in a copy of its own."""

import subprocess
import sys

import pytest
import tiny

from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission

HERE = "import glob, os, pathlib\nhere = pathlib.Path(__file__).parent\n"
UTIL = "def seven(): return 7"

# Each `solve` returns 7.
PROJECTS = {
    "a data file": {"task.py": "def solve(): return int(open('words.txt').read())", "words.txt": "7"},
    "a data file read on import": {"task.py": "n = int(open('n').read())\nsolve = lambda: n", "n": "7"},
    "a large word list": {
        "task.py": "def solve(): return len(open('words.txt').read()) >> 20",
        "words.txt": "x" * (7 << 20),
    },
    "a computed name": {
        "task.py": "def solve(n=1): return int(open(f'data/{n}.bin').read())",
        "data/1.bin": "7",
    },
    "a listed folder": {
        "task.py": HERE + "def solve(): return len(os.listdir('levels'))",
        **{f"levels/{n}.map": "" for n in range(7)},
    },
    "a pattern": {
        "task.py": HERE + "def solve(): return len(glob.glob('*.pdb'))",
        **{f"{n}.pdb": "" for n in range(7)},
    },
    "a log beside the module": {"task.py": HERE + "def solve(): return (here / 'log').write_text('7' * 7)"},
    "a move to the module's folder": {
        "task.py": HERE + "def solve(): os.chdir(here); return open('log', 'w').write('7' * 7)"
    },
    "a data file that it changes": {
        "task.py": "def solve(): print(7, file=open('n.txt', 'a')); return int(open('n.txt').read())",
        "n.txt": "0",
    },
    "a module that it rewrites": {
        "task.py": "def solve(): open('util.py', 'w').write('n = 7'); import util; return util.n",
        "util.py": "n = 0",
    },
    "src as a package": {"src/task.py": "from src.util import seven as solve", "src/util.py": UTIL},
    "a relative import": {
        "src/task.py": "from .util import seven\ndef solve(): return seven()",
        "src/util.py": UTIL,
        "src/__init__.py": "",
    },
    "a package with a module's name": {
        "code/task.py": "from code.util import seven as solve",
        "code/util.py": UTIL,
        "code/__init__.py": "",
    },
    "a package with the file's name": {
        "task/task.py": "from .util import seven as solve",
        "task/util.py": UTIL,
    },
    "a package two deep": {
        "work/app/core/task.py": "from app.util import seven\ndef solve(): return seven()",
        "work/app/util.py": UTIL,
    },
    "a package beside src": {"src/task.py": "from lib.util import seven as solve", "lib/util.py": UTIL},
    "data from the top": {"src/task.py": "def solve(): return int(open('data/n').read())", "data/n": "7"},
    "data from src": {"src/task.py": "def solve(): return int(open('../data/n').read())", "data/n": "7"},
    "data by way of the module": {
        "src/task.py": HERE + "def solve(): return int((here.parent / 'data' / 'n').read_text())",
        "data/n": "7",
    },
    "data beside a module in src": {
        "src/task.py": "import src.util\ndef solve(): return int(open('n.txt').read())",
        "src/util.py": "",
        "src/n.txt": "7",
    },
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def seven_twice():
    steps = [tiny.step("open('in.txt').read()", returns="'given'"), tiny.step("solve()", returns="7")]
    return tiny.assignment(*(tiny.case(*steps, name=name) for name in "ab"), files={"in.txt": "given"})


@pytest.mark.parametrize("name", PROJECTS)
def test_a_right_project_gets_full_marks(either, name, tmp_path):
    assignment = seven_twice()
    result = grade_one(assignment, read_submission(write(tmp_path, PROJECTS[name]), assignment), either)
    assert (result.score, result.notes) == (1, ())
    assert sum(path.is_file() for path in tmp_path.rglob("*")) == len(PROJECTS[name])


@pytest.mark.parametrize(
    ("name", "path"),
    [("a data file", "task.py"), ("src as a package", "src"), ("src as a package", "src/task.py")],
)
def test_it_may_be_checked_from_further_in(runner, name, path, tmp_path):
    assignment = seven_twice()
    work = read_submission(write(tmp_path, PROJECTS[name]) / path, assignment)
    assert grade_one(assignment, work, runner).score == 1


MEDIAN = "import statistics\ndef solve(): return statistics.median([7])"
EITHER_WAY = "try: from .util import seven\nexcept ImportError: from util import seven\n"
# In each of these, the first file is the graded one.
NAMESAKES = {
    "a module": {"statistics/task.py": MEDIAN},
    "a module, in a package": {"statistics/task.py": MEDIAN, "statistics/__init__.py": ""},
    "a module, further down": {"week1/statistics/task.py": MEDIAN},
    "a module, further up": {"statistics/src/task.py": MEDIAN, "statistics/__init__.py": ""},
    "a function of a module": {
        "statistics/task.py": "from statistics import mode\ndef solve(): return mode([7])",
        "statistics/mode.py": "",
        "statistics/__init__.py": "",
    },
    "a part of a package": {
        "json/task.py": "from json.decoder import JSONDecoder as D\ndef solve(): return D().decode('7')",
        "json/decoder.py": "",
        "json/__init__.py": "",
    },
    "an installed package": {"yaml/task.py": "import yaml\ndef solve(): return yaml.safe_load('7')"},
    "a module, with a package below": {
        "statistics/task.py": "import parts\n" + MEDIAN,
        "statistics/__init__.py": "",
        "statistics/parts/__init__.py": "from .util import seven",
        "statistics/parts/util.py": UTIL,
    },
    "a module, with an import for either way": {
        "statistics/task.py": EITHER_WAY + MEDIAN,
        "statistics/util.py": UTIL,
    },
    "a module that another imports": {
        "random/task.py": EITHER_WAY + "import tempfile\nsolve = seven",
        "random/util.py": UTIL,
    },
    "the graded file": {"task/task.py": EITHER_WAY + "solve = seven", "task/util.py": UTIL},
    "a file beside it": {"util/task.py": "from util import seven as solve", "util/util.py": UTIL},
    "a file above": {"src/task.py": MEDIAN, "statistics.py": "1 / 0"},
    "a file above, where the data is": {
        "src/task.py": MEDIAN + "\nPATH = 'data/n'",
        "statistics.py": "1 / 0",
        "data/n": "",
    },
    "a folder of data": {"task.py": MEDIAN + "\nopen('statistics/n')", "statistics/n": ""},
    "a file that it puts on the path": {
        "task.py": "import sys; sys.path.insert(0, 'lib')\nfrom random import seven as solve",
        "lib/random.py": UTIL,
    },
}


@pytest.mark.parametrize("name", NAMESAKES)
def test_a_name_that_is_taken_twice_means_what_it_does_to_plain_python(runner, name, tmp_path):
    entry = write(tmp_path, NAMESAKES[name]) / next(iter(NAMESAKES[name]))
    command = [sys.executable, "-Bc", "from task import *; print(solve())"]
    assert subprocess.check_output(command, cwd=entry.parent, text=True) == "7\n"
    assignment = seven_twice()
    for path in (tmp_path, entry.parent, entry):
        assert grade_one(assignment, read_submission(path, assignment), runner).score == 1, path


@pytest.mark.parametrize("script", [False, True])
def test_a_file_that_should_have_had_a_modules_name_can_import_that_module(runner, script):
    step = tiny.step("python", script=()) if script else tiny.step("solve()", returns="7")
    work = tiny.submission(MEDIAN + "\nsolve()", entry="middle.py")
    assert grade_one(tiny.assignment(tiny.case(step), file="statistics.py"), work, runner).passed


def test_folders_above_are_left_out_unless_the_code_needs_them(tmp_path):
    files = {"final/task.py": "from util import solve", "final/util.py": UTIL, "util.py": "", "notes.txt": ""}
    work = read_submission(write(tmp_path, files), seven_twice())
    assert (work.folder, set(work.files)) == ("final", {"task.py", "util.py"})


def test_what_was_handed_in_does_not_count_as_written(runner, tmp_path):
    assignment = tiny.assignment(tiny.case("solve()"), limits={"disk_mb": 1})
    work = read_submission(write(tmp_path, PROJECTS["a large word list"]), assignment)
    assert grade_one(assignment, work, runner).passed


def test_the_courses_modules_are_not_shown_as_the_students(runner):
    assignment = tiny.assignment(tiny.case("solve()"), files={"given.py": "def fail(): 1 / 0"})
    result = grade_one(
        assignment, tiny.submission("import given\ndef solve(): given.fail()", given=""), runner
    )
    assert [frame.file for frame in result.cases[0].steps[0].outcome.raised.frames] == ["task.py"]
