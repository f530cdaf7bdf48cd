"""A script behaves as it does under `python FILE ARGS`, with its input typed at a terminal."""

import subprocess
import sys
import textwrap

import pytest
import tiny

from grader import load_assignment
from grader.runner.run_and_mark import grade_one

BOTH_WAYS = pytest.mark.parametrize("bench", ["runner", "portable"], indirect=True)
IGNORE = "prompts: ignore\n"
GREETING = "print('Hello,', input('Name: '))"

PROGRAMS = {
    "its own name and arguments": """
        import os, sys
        if __name__ == "__main__":
            print(sys.argv, os.path.basename(__file__), sys.modules["__main__"].__dict__ is globals())
            print(sorted(globals()), sys.path[0] == os.path.dirname(os.path.abspath(__file__)))""",
    "argparse": "import argparse; argparse.ArgumentParser().parse_args()",
    "a message": "import sys; print('so far'); sys.exit('Too few')",
    "a status": "exit(3)",
    "a sudden exit": "import os; print('a', flush=True); os._exit(4)",
    "an exception": "print('so far'); 1 / 0",
    "every read": "import sys; print([input('? '), sys.stdin.readline(), *sys.stdin, sys.stdin.read()])",
    "its descriptor": "print(open(0).read().split())",
    "pickling its own class": "import pickle\nclass A: pass\nprint(type(pickle.loads(pickle.dumps(A()))))",
    "its last words": """
        import atexit, threading, time
        class A:
            def __del__(self): print("gone")
        a = A()
        atexit.register(print, "bye")
        threading.Thread(target=lambda: (time.sleep(0.05), print("late"))).start()""",
    "its own stdout": """
        import io, sys
        sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
        print("é")""",
    "its depth": """
        def depth(n):
            try: return depth(n + 1)
            except RecursionError: return n
        print(depth(0))""",
}


@BOTH_WAYS
@pytest.mark.parametrize("name", PROGRAMS)
def test_it_does_what_python_does(name, graded, tmp_path):
    (tmp_path / "task.py").write_text(textwrap.dedent(PROGRAMS[name]), encoding="utf-8")
    command = [sys.executable, "task.py", "a b", "-1"]
    plain = subprocess.run(command, cwd=tmp_path, input="1\n2\n3", capture_output=True, encoding="utf-8")
    result = graded(PROGRAMS[name], r'stdin: "1\n2\n3", steps: [{script: [a b, -1], marks: only}]')
    (outcome,) = result.observation.outcomes
    assert (outcome.printed, outcome.exit_status) == (plain.stdout, plain.returncode)
    assert outcome.crashed or result.observation.stderr == plain.stderr


@pytest.mark.parametrize(
    ("prompts", "printed"),
    [("keep", "Name: Hello, Al\n"), ("ignore", "Hello, Al\n"), ("echo", "Name: Al\nHello, Al\n")],
)
@pytest.mark.parametrize("action", ["script: []", "run: import task"])
def test_prompts(prompts, printed, action, graded):
    result = graded(GREETING, f"stdin: Al, steps: [{{{action}, marks: only}}]", f"prompts: {prompts}")
    (outcome,) = result.observation.outcomes
    assert outcome.printed == printed
    if (prompts, action) != ("keep", "run: import task"):
        assert outcome.screen == "Name: Al\nHello, Al\n"


@pytest.mark.parametrize(
    ("source", "exits", "verdict"),
    [
        ("pass", "", "passed"),
        ("exit()", "", "passed"),
        ("exit(2)", "", "failed"),
        ("1 / 0", "", "crashed"),
        ("pass", "exits: nonzero", "failed"),
        ("exit('no')", "exits: 1", "passed"),
        ("exit('no')", "raises: 'SystemExit: no'", "passed"),
        ("1 / 0", "exits: nonzero", "passed"),
        ("1 / 0", "exits: 2", "crashed"),
        ("input()", "exits: nonzero", "crashed"),
        ("def broken(:", "exits: nonzero", "crashed"),
    ],
)
def test_exit_status(source, exits, verdict, graded):
    assert graded(source, f"steps: [{{script: [], marks: only, {exits}}}]").verdict == verdict


ASKING = {
    "plainly": "while True: input('? ')",
    "until Ctrl-D": "try:\n  while True: input('? ')\nexcept EOFError: print('Bye'); exit(1)",
    "whatever happens": "while True:\n  try: input('? ')\n  except: pass",
    "through sys.stdin": "import sys\nwhile sys.stdin.readline() != 'ok': pass",
    "over sys.stdin": "import sys\nfor line in sys.stdin:\n  if line.strip().isdigit(): break",
    "the next of sys.stdin": "import sys\nwhile next(sys.stdin) != 'ok': pass",
}


@BOTH_WAYS
@pytest.mark.parametrize("way", ASKING)
def test_asking_again(way, graded):
    steps = "[{script: [], exits: asking, marks: only}, {script: [], exits: asking, marks: only}]"
    result = graded(ASKING[way], f"stdin: cat, steps: {steps}", IGNORE)
    assert (result.verdict, result.observation.end) == ("passed", "finished")
    assert result.steps[0].outcome.screen == ("cat\n" if "stdin" in way else "? cat\n? ")


@pytest.mark.parametrize("stdin", ["cat", r'"cat\n"'])
@pytest.mark.parametrize("action", ["script: []", "run: import task"])
def test_taking_the_input_is_not_asking(stdin, action, graded):
    keys = f"stdin: {stdin}, steps: [{{{action}, exits: asking, marks: only}}]"
    (mismatch,) = graded("input()", keys).steps[0].mismatches
    assert "should ask for more input" in mismatch.reason
    assert graded("input(); input()", keys).passed


@pytest.mark.parametrize("action", ["script: []", "run: import task"])
@pytest.mark.parametrize(
    "reading",
    [
        "lines = sys.stdin.readlines()",
        "print('Number?'); lines = sys.stdin.buffer.readlines()",
        "source = sys.stdin; lines = list(source)",
        "lines = [\n  line.strip()\n  for line in sys.stdin]",
        "lines = []\nfor line in sys.stdin:\n  lines.append(line.strip())",
        "lines = [input(), *sys.stdin.read().split()]",
        "lines = [row[0] for row in csv.reader(sys.stdin)]",
        "lines = list(fileinput.input('-'))",
    ],
)
def test_reading_to_the_end_is_not_asking_again(reading, action, graded):
    source = f"import csv, fileinput, sys\n{reading}\nif not lines[0].strip().isdigit():\n  print('No')"
    for stdin in ("x", r'"x\n"'):
        keys = f"stdin: {stdin}, steps: [{{{action}, exits: asking, marks: only}}]"
        assert graded(source, keys).verdict == "failed"
    assert graded(source + "; sys.stdin.readlines()", keys).passed


def test_each_script_finds_streams_that_it_can_reconfigure(graded):
    source = """
        import sys
        print(sys.stdin.encoding, sys.stdout.encoding, sys.getrecursionlimit())
        sys.stdin.reconfigure(encoding="latin-1")
        print(input())
        sys.stdout.reconfigure(encoding="ascii"), sys.setrecursionlimit(5000)"""
    step = '{{script: [], prints: "utf-8 utf-8 1000\\n{}", marks: only}}'
    assert graded(source, rf'stdin: "a\nb\n", steps: [{step.format("a")}, {step.format("b")}]').passed


def test_code_after_a_script_finds_what_python_i_would(graded, tmp_path):
    plots = "import atexit\nlines = []\natexit.register(lines.clear)"  # as matplotlib does with its figures
    source = """
        import decimal, plots
        plots.lines.append(1)
        decimal.getcontext().prec, count, step = 3, 0, 1
        def add():
            global count
            count += step"""
    looks = ["plots.lines", "import plots as p; p.lines", "decimal.getcontext().prec", "add(); count"]
    looks += ["step = 5", "add(); count", "import __main__; __main__.count"]
    (tmp_path / "task.py").write_text(textwrap.dedent(source)), (tmp_path / "plots.py").write_text(plots)
    typed = "\n".join(looks) + "\n"
    plain = subprocess.check_output([sys.executable, "-i", "task.py"], cwd=tmp_path, input=typed, text=True)
    steps = ", ".join(["{script: [], marks: only}", *(f"{{run: '{look}'}}" for look in looks)] * 2)
    outcomes = graded(source, f"steps: [{steps}]", plots=plots).observation.outcomes
    assert [each.returned for each in outcomes if each.returned != "None"] == plain.split() * 2


def test_only_what_came_before_the_question_is_compared(graded):
    source = "input(); print('No')\ntry: input()\nexcept EOFError: print('Bye')"
    step = "stdin: a, steps: [{{script: [], exits: asking, prints: {}, marks: only}}]"
    assert graded(source, step.format("No")).passed
    assert not graded(source, step.format("Bye")).passed
    assert graded(source, r'stdin: a, steps: [{script: [], prints: "No\nBye", marks: only}]').passed


def test_a_program_that_never_stops_asking_fails_at_once(graded):
    result = graded(ASKING["whatever happens"], "stdin: a, steps: [{script: [], marks: only}]", IGNORE)
    assert result.verdict == "failed"
    assert "it asks for more input" in result.steps[0].mismatches[0].reason


@BOTH_WAYS
def test_each_script_starts_afresh_and_takes_the_next_input(graded):
    source = """
        import helper, os, sys
        helper.count += 1
        print(helper.count, "seen" in globals(), input(), os.path.exists("sub"))
        seen = os.makedirs("sub", exist_ok=True), os.chdir("sub"), sys.stdout.close(), exit()"""
    steps = "[{script: [], prints: 1 False a False}, {script: [], prints: 1 False b True, marks: only}]"
    assert graded(source, rf'stdin: "a\nb\n", steps: {steps}', helper="count = 0").passed


def test_code_after_a_script_finds_its_names(graded):
    source = "import sys\nfrom fractions import Fraction\nword = mine = sys.argv[1]\nsys.exit()"
    looks = "{{script: [{0}]}}, {{run: '(word, mine)', returns: \"('given', '{0}')\"}}"
    last = "{run: 'Fraction(3, 4)', shows: 'Fraction(3, 4)', marks: only}"
    assert graded(
        source, f"given: {{word: given}}, steps: [{looks.format(1)}, {looks.format(2)}, {last}]"
    ).passed


def test_a_script_does_not_find_the_settings_of_the_one_before(graded):
    source = """
        import decimal, fileinput, logging, os, sys
        logging.getLogger("mine").addHandler(logging.StreamHandler(sys.stdout))
        logging.basicConfig(filename="log.txt", filemode="w", format="%(message)s")
        first = next(fileinput.input("in.txt"))
        logging.getLogger("mine").error((first, os.getenv("SEEN"), decimal.getcontext().prec))
        os.environ["SEEN"], decimal.getcontext().prec = "yes", 3"""
    line = "\"('a', None, 28)\""
    step = f"{{script: [], prints: {line}, writes: {{log.txt: {line}}}, marks: only}}"
    assert graded(source, f"files: {{in.txt: a}}, steps: [{step}, {step}]").passed


@pytest.mark.parametrize(
    ("keys", "extra", "told"),
    [
        ("about: x", "setup: import nowhere", "the assignment raised ModuleNotFoundError: No module named"),
        ("setup: int('secret')", "", "the case a raised ValueError: invalid literal"),
        ("setup: int('secret'), hidden: true", "", "a hidden case raised ValueError. This is no fault"),
    ],
)
def test_a_setup_that_raises_gives_no_mark(library, runner, keys, extra, told):
    assignment = load_assignment(library(f"- {{id: a, {keys}, steps: [{{script: [], marks: only}}]}}", extra))
    result = grade_one(assignment, tiny.submission("pass"), runner)
    assert (result.score, result.cases[0].verdict) == (None, "grader-error")
    assert told in result.fault


@pytest.mark.parametrize("source", ["1 / 0", "other = 1", "def", "raise type('SetupFailed', (OSError,), {})"])
def test_a_setup_that_fails_on_the_students_code_counts_against_it(library, runner, source):
    folder = library("- {id: a, steps: [{script: [], marks: only}]}", "setup: from task import wanted")
    assert grade_one(load_assignment(folder), tiny.submission(source), runner).score == 0


def test_a_script_that_cannot_be_imported_keeps_the_cases_that_run_it(tmp_path, runner):
    cases = """
        cases:
          - {id: a, stdin: "3", steps: [{script: [], prints: "6", marks: only}]}
          - {id: b, steps: [{run: solve(2), returns: "4", marks: only}]}"""
    unguarded = tiny.submission("def solve(n): return 2 * n\nprint(solve(int(input())))")
    result = grade_one(load_assignment(tiny.write_library(tmp_path, cases)), unguarded, runner)
    assert [case.verdict for case in result.cases] == ["passed", "crashed"]


def test_setup_comes_first(graded):
    keys = "setup: random.choice = max, steps: [{script: [], prints: 17 9, marks: only}]"
    source = "from random import *\nprint(randrange(100), choice(range(10)))"
    assert graded(source, keys, "setup: import random; random.seed(1)").passed


def test_setup_comes_before_the_import_and_a_script_needs_none(graded):
    source = "from math import pi\ndef solve(): return pi\nprint(__name__)"
    keys = "setup: import math; math.pi = 3, steps: [{run: solve(), returns: '3', marks: only}]"
    assert graded(source, keys, "defines:  solve").passed
    result = graded(source, "steps: [{script: [], prints: __main__, marks: only}]", "defines:  solve")
    assert result.passed
    assert not result.observation.setup.printed


def test_the_screen_has_stderr_in_its_place(graded):
    source = "import sys; print('a'); print('b', file=sys.stderr); print('é'); input('? '); sys.exit('c')"
    result = graded(source, "stdin: ü, steps: [{script: [], marks: only}]")
    assert result.steps[0].outcome.screen == "a\nb\né\n? ü\nc\n"
