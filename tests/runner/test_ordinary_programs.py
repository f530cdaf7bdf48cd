"""A case behaves as `python -c "from task import *; ..."` would, however it is started."""

import subprocess
import sys
import textwrap

import pytest
import tiny

from grader.model.trace import Frame
from grader.runner.run_and_mark import grade_one

DEPTH = """
    import sys

    def depth(n=0):
        try:
            return depth(n + 1)
        except RecursionError:
            return n

    def solve():
        usual = depth(), sys.getrecursionlimit()
        sys.setrecursionlimit(2345)
        return usual, depth(), sys.getrecursionlimit()
"""

PROGRAMS = {
    "recursion depth": DEPTH,
    "names": "import sys\ndef solve(): return __name__, sys.argv, sys.modules['__main__'].__name__",
    "empty stdin": "import sys\ndef solve(): return sys.stdin.read(), sys.stdout.isatty()",
    "numpy": """
        import numpy as np
        def solve():
            square = np.eye(200) @ np.eye(200)
            return int(np.linalg.inv(square).sum()), int(np.random.default_rng(1).integers(9))
    """,
    "a thread with a large stack": """
        import sys, threading
        def down(n): return n and 1 + down(n - 1)
        def solve():
            sys.setrecursionlimit(10**6)
            threading.stack_size(255 << 20)
            found = []
            thread = threading.Thread(target=lambda: found.append(down(100_000)))
            thread.start(), thread.join()
            return found
    """,
    "temporary files": """
        import os, pathlib, shutil, tempfile
        def solve():
            with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
                file.write(b"x")
                first = pathlib.Path(folder, "a")
                first.write_text("é"), first.touch(), first.chmod(0o600)
                shutil.copy2(first, "b"), shutil.copy("b", "c"), os.replace("c", "d"), os.remove("b")
                return pathlib.Path("d").read_text()
    """,
    "pools and event loops": """
        import asyncio, concurrent.futures
        def solve():
            with concurrent.futures.ThreadPoolExecutor(4) as pool:
                return list(pool.map(abs, [-1, -2])), asyncio.run(asyncio.sleep(0.001, "awake"))
    """,
    "the standard library": """
        import datetime, decimal, hashlib, logging, os, platform, random, sqlite3, ssl, unittest, uuid
        def solve():
            logging.warning("noise"), uuid.uuid4(), datetime.datetime.now(), os.cpu_count(), platform.system()
            rows = sqlite3.connect("own.db").execute("create table t(x)").execute("select 7").fetchall()
            return rows, hashlib.md5(b"").hexdigest(), random.Random(1).random()
    """,
    "a fixed hash seed": "def solve(): return hash('text'), list({'a', 'b', 'c', 'd'})",
    "its own folder": "import os\ndef solve(): return os.listdir(), os.path.samefile('task.py', __file__)",
    "its own source": "import inspect\ndef solve(): return inspect.getsource(solve), open('task.py').read()",
    "file types": "import mimetypes\ndef solve(): return mimetypes.guess_type('a.txt')",
    "a stream of its own": "def solve(): print('said', file=open(1, 'w', closefd=False))",
    "a missing file": """
        def solve():
            try:
                open("absent/file.txt")
            except OSError as error:
                return type(error), str(error)
    """,
    "open as a class's attribute": """
        class Reader:
            opener = open
        def solve(): return Reader().opener(file="task.py", mode="rb").read(1), open.__name__
    """,
    "a mocked open": """
        from unittest import mock
        def solve():
            with mock.patch("builtins.open", mock.mock_open(read_data="fake")):
                return open("x").read()
    """,
    "moving and walking": """
        import os, shutil
        def solve():
            os.makedirs("a/b"), open("f", "w").close(), os.rename("f", "a/b/f"), os.link("a/b/f", "g")
            shutil.copytree("a", "c"), shutil.rmtree("a")
            return sorted((folder, sorted(files)) for folder, _, files in os.walk("."))
    """,
    "csv and json": """
        import csv, json
        def solve():
            with open("t.csv", "w", newline="") as file:
                csv.writer(file).writerows([["é", 1]])
            return json.dumps(list(csv.reader(open("t.csv"))))
    """,
    "pickles of its own classes": """
        import dataclasses, pickle
        @dataclasses.dataclass
        class Point:
            x: int
        def solve(): return pickle.loads(pickle.dumps(Point(1)))
    """,
    "a shelf": """
        import shelve
        def solve():
            with shelve.open("kept") as shelf:
                shelf["a"] = [1]
            return shelve.open("kept")["a"]
    """,
    "archives": """
        import gzip, shutil, tarfile, zipfile
        def solve():
            with zipfile.ZipFile("a.zip", "w") as archive, tarfile.open("a.tar.gz", "w:gz") as tar:
                archive.write("task.py"), tar.add("task.py")
            shutil.unpack_archive("a.zip", "out")
            return tarfile.open("a.tar.gz").getnames(), gzip.decompress(gzip.compress(b"x"))
    """,
    "a log file": """
        import logging
        logging.basicConfig(filename=__file__ + ".log", format="%(message)s")
        def solve(): logging.error("kept"); return open("task.py.log").read()
    """,
    "editing in place": """
        import fileinput
        def solve():
            with open("a.txt", "w") as file:
                file.write("one")
            for line in fileinput.input("a.txt", inplace=True):
                print(line.upper())
            return open("a.txt").read()
    """,
    "a mapped file": """
        import mmap
        def solve():
            with open("a", "w+b") as file:
                file.truncate(4), mmap.mmap(file.fileno(), 0).write(b"text")
                return file.read()
    """,
    "doctests": '''
        import doctest, sys
        def solve():
            """
            >>> 1 + 1
            2
            """
            return tuple(doctest.testmod(sys.modules[__name__]))
    ''',
    "unit tests": """
        import io, unittest
        class Test(unittest.TestCase):
            def test(self): self.assertEqual(1, 2)
        def solve():
            runner = unittest.TextTestRunner(io.StringIO())
            return len(unittest.main("task", exit=False, testRunner=runner).result.failures)
    """,
    "arguments": """
        import argparse
        parser = argparse.ArgumentParser(prog="task")
        parser.add_argument("-n", default=1)
        def solve(): return parser.parse_args(), parser.format_help()
    """,
    "dates": """
        import calendar, datetime
        def solve(): return calendar.month(2026, 2), datetime.datetime.strptime("1 May", "%d %B").month
    """,
    "numbers": """
        import fractions, secrets, statistics
        def solve(): return statistics.mean([fractions.Fraction(1, 3), 1]), len(secrets.token_hex(4))
    """,
    "markup": """
        import configparser, xml.etree.ElementTree as tree
        def solve():
            tree.ElementTree(tree.fromstring("<a>é</a>")).write("a.xml")
            return tree.parse("a.xml").getroot().text, configparser.ConfigParser().read("absent.ini")
    """,
    "a module that it writes": """
        import importlib
        def solve():
            with open("made.py", "w") as file:
                file.write("x = 1")
            importlib.invalidate_caches()
            return importlib.import_module("made").x
    """,
    "running itself": "import runpy\ndef solve(): return 'solve' in runpy.run_path(__file__)",
    "a caught exception's trace": """
        import traceback
        def solve():
            try:
                1 / 0
            except Exception as error:
                return [frame.line for frame in traceback.extract_tb(error.__traceback__)]
    """,
    "a pair of sockets": """
        import socket
        def solve():
            one, other = socket.socketpair()
            return one.send(b"x"), other.recv(1), isinstance(one, socket.socket)
    """,
    "a profile": """
        import cProfile, timeit, tracemalloc
        def solve():
            tracemalloc.start()
            return timeit.timeit("1", number=1) > 0, cProfile.Profile().runcall(abs, -1)
    """,
}


def plain_python(folder, source, code, python=sys.executable):
    (folder / "task.py").write_text(textwrap.dedent(source), encoding="utf-8")
    environment = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "SYSTEMROOT": "C:\\Windows"}
    command = [python, "-B", "-c", f"from task import *; {code}"]
    return subprocess.check_output(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, text=True)


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_does_what_plain_python_does(either, name, tmp_path):
    seen = tiny.outcome(either, PROGRAMS[name], "print(ascii(solve()))")
    assert (seen.raised, seen.printed) == (
        None,
        plain_python(tmp_path, PROGRAMS[name], "print(ascii(solve()))"),
    )


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and signals")
def test_a_program_can_raise_its_stack_and_set_an_alarm(either):
    source = """
        import resource, signal, threading, time
        def solve():
            resource.setrlimit(resource.RLIMIT_STACK, (1 << 29, resource.getrlimit(resource.RLIMIT_STACK)[1]))
            threading.stack_size(2 << 30)
            threading.Thread(target=print, args=["in a thread"]).run()
            threading.Thread(target=int).start()
            signal.signal(signal.SIGALRM, lambda *_: print("alarm"))
            signal.raise_signal(signal.SIGALRM)
            with open("/dev/null", "w") as nowhere:
                print("unseen", file=nowhere)
    """
    assert tiny.outcome(either, source).printed == "in a thread\nalarm\n"


def test_a_program_can_list_its_loaded_libraries_as_scikit_learn_does(confined):
    source = "import numpy\ndef solve(): return b'_multiarray_umath' in open('/proc/self/maps', 'rb').read()"
    assert tiny.outcome(confined, source).returned == "True"


@pytest.mark.parametrize("module", ["helper", "json", "queue", "random", "select", "worker"])
def test_a_sibling_module_wins_over_any_of_ours(either, module):
    if module in sys.builtin_module_names:
        pytest.skip("no file can take a built-in module's name")
    work = tiny.submission(
        f"import collections, {module}\nsolve = {module}.own", **{module: "def own(): return 1"}
    )
    assert grade_one(tiny.assignment(tiny.case(tiny.step("solve()", returns="1"))), work, either).passed


@pytest.mark.parametrize("entry", ["task(1)(2).py", "task.v2.py", "os.py", "tâche 2.py"])
@pytest.mark.parametrize("file", ["task.py", None])
def test_a_file_of_any_name_is_imported(either, entry, file):
    work = tiny.submission("import os\ndef solve():\n    return os.sep / 0", entry=entry)
    result = grade_one(tiny.assignment(tiny.case("solve()"), file=file), work, either)
    assert result.cases[0].steps[0].outcome.raised.frames == (Frame(entry, 3, "solve"),)


def test_a_package_is_imported_as_one(either):
    work = tiny.submission("from .core import solve", entry="__init__.py", core="def solve(): return 1")
    assert grade_one(tiny.assignment(tiny.case(tiny.step("solve()", returns="1"))), work, either).passed


def test_source_is_taken_as_bytes(either):
    source = "# coding: latin-1\r\ndef solve():\r\n    return 'é\\d'\r\n".encode("latin-1")
    assert tiny.outcome(either, source).returned == "'é\\\\d'"


def test_any_accepted_name_will_do(either):
    assignment = tiny.assignment(tiny.case(tiny.step("solve()", returns="1")), defines=("solve", "resolve"))
    assert grade_one(assignment, tiny.submission("def resolve(): return 1"), either).passed


def test_a_case_gets_its_files_variables_and_stdin(either):
    inputs = {"files": {"in/a.txt": "é\r\n"}, "given": {"s": "0111"}, "stdin": "typed\n"}
    seen = tiny.outcome(either, "", "open('in/a.txt', 'rb').read(), s, input()", **inputs)
    assert seen.returned == repr(("é\r\n".encode(), "0111", "typed"))


def test_input_files_lie_beside_the_module_for_a_program_that_looks_there(either):
    source = "import os\ndef solve(name): return open(os.path.join(os.path.dirname(__file__), name)).read()"
    first = tiny.case(tiny.step("solve('a')", returns="'1'"), files={"a": "1"})
    rest = [tiny.case("solve('a')", name=str(number)) for number in range(4)]
    result = grade_one(tiny.assignment(first, *rest), tiny.submission(source), either)
    assert [case.verdict for case in result.cases] == ["passed", *["crashed"] * 4]


def test_what_was_laid_beside_the_module_is_gone_for_the_next_case(either):
    source = (
        "import os\ndef solve(): return sorted(set(os.listdir(os.path.dirname(__file__))) - {'__pycache__'})"
    )
    work = tiny.submission(source, **{"shared/own": ""})
    cases = [
        tiny.case(
            tiny.step("solve()", returns=repr([name, "shared", "task.py"])), name=path, files={path: ""}
        )
        for name, path in [("a", "a/x"), ("b", "b/x"), ("a", "a"), ("b", "b"), ("c", "c")]
    ]
    assert grade_one(tiny.assignment(*cases, files={"shared": ""}), work, either).passed


def test_the_courses_module_wins_over_the_students_copy(either):
    assignment = tiny.assignment(tiny.case(tiny.step("x", returns="1")), files={"helper.py": "x = 1"})
    assert grade_one(assignment, tiny.submission("from helper import x", helper="x = 0"), either).passed


def test_many_large_values_are_no_fault(either):
    assert grade_one(tiny.assignment(tiny.case(*["'é' * 200_000"] * 6)), tiny.submission(""), either).passed


def test_every_case_starts_clean(either):
    source = """
        import builtins, os
        calls = []
        def solve():
            seen = calls[:], sorted(os.listdir()), hasattr(builtins, "note"), "NOTE" in os.environ
            calls.append(1), os.mkdir("left"), os.remove("shared")
            open(__file__, "w").close()
            builtins.note = os.environ["NOTE"] = "1"
            return seen
    """
    step = tiny.step("solve()", returns="([], ['shared', 'task.py'], False, False)")
    cases = [tiny.case(step, name=str(number)) for number in range(6)]
    assert grade_one(tiny.assignment(*cases, files={"shared": ""}), tiny.submission(source), either).passed


@pytest.mark.parametrize(
    "body",
    [
        "threading.Timer(0.05, print, ['late']).start()",
        "atexit.register(print, 'late')",
        "sys.stdout = open(1, 'w', newline='', closefd=False); print('late')",
        "global out; out = open(1, 'w', newline='', closefd=False); print('late', file=out)",
        "global out; out = os.fdopen(os.dup(1), 'wb'); out.write(b'late\\n')",
        "os.write(1, b'late\\n')",
        "print('late'); os._exit(3)",
    ],
)
def test_output_is_kept_however_it_is_written(either, body):
    assert tiny.outcome(either, f"import atexit, os, sys, threading\ndef solve(): {body}").printed == "late\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems share a stream that is opened by name")
@pytest.mark.parametrize(
    "write",
    [
        "open('/dev/stdout', 'w').write('b')",
        "pathlib.Path('/dev/fd/1').write_bytes(b'b')",
        "os.write(os.open('/proc/self/fd/1', os.O_WRONLY | os.O_TRUNC), b'b')",
        "os.read(0, 2); print(open('/dev/stdin').read(), end='')",
    ],
)
def test_a_stream_that_is_opened_by_name_carries_on_where_it_was(either, write):
    source = f"import os, pathlib\ndef solve(): print('a', end=''); {write}; print('c', end='')"
    assert tiny.outcome(either, source, stdin="x\nb").printed == "abc"


@pytest.mark.parametrize(
    "options", ["", "access=mmap.ACCESS_WRITE", "mmap.MAP_SHARED", "flags=mmap.MAP_SHARED"]
)
def test_anonymous_memory_can_be_mapped(confined, options):
    source = f"import mmap\ndef solve(): m = mmap.mmap(-1, 4, {options}); m.write(b'text'); return m[:]"
    assert tiny.outcome(confined, source).returned == "b'text'"


def test_what_a_stream_of_its_own_holds_counts_for_the_step_that_printed_it(either):
    source = "out, data = open(1, 'w', closefd=False), open('data', 'w')\nprint('import', file=out)"
    steps = [tiny.step(f"print({n}, file=out); print({n}, file=data)", prints=f"{n}\n") for n in (1, 2)]
    unflushed = tiny.step("open('data').read()", returns="''")
    assert grade_one(tiny.assignment(tiny.case(*steps, unflushed)), tiny.submission(source), either).passed


def test_a_traceback_has_only_the_students_frames(either):
    source = """\
        import json, helper
        def solve(n=3):
            return solve(n - 1) if n else helper.parse(json)
    """
    work = tiny.submission(source, helper="def parse(json):\n    json.loads('{')")
    raised = grade_one(tiny.assignment(tiny.case("solve()")), work, either).cases[0].steps[0].outcome.raised
    assert raised.frames == (Frame("task.py", 3, "solve", 4), Frame("helper.py", 2, "parse"))
    assert raised.names[:2] == ("JSONDecodeError", "ValueError")


def test_messages_do_not_name_the_private_folders(either):
    raised = tiny.outcome(either, "def solve(): from task import absent").raised
    assert raised.message.endswith("(task.py)")


def test_text_that_no_file_could_hold_is_made_safe(either):
    seen = tiny.outcome(either, "import os\ndef solve(): os.write(1, b'\\xff'); raise ValueError('\\ud800')")
    assert (seen.printed, seen.raised.message) == ("\ufffd", "\\ud800")
