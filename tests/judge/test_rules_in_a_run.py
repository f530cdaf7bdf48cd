"""What a rule learns from watching the cases run, and that watching changes nothing else."""

import subprocess
import sys

import pytest
import tiny

from grader import load_assignment
from grader.pipeline.selection import choose_cases
from grader.runner.run_and_mark import grade_many, grade_one
from grader.runner.store import Store

NO_SORTING = "forbid: {imports: [heapq], calls: [sorted, sort]}"
RECURSION = "require: {recursion: solve}"
FACTORIAL = "def solve(n): return n * solve(n - 1) if n else 1"
ON_THE_PATH = "import sys; sys.path.append('lib')\n"
SORTER = {"lib/v": "def f(x):\n return sorted(x)"}


@pytest.fixture
def library(tmp_path):
    def load(rule, public=("solve(3)",), hidden=(), extra=""):
        runs = [*((run, False) for run in public), *((run, True) for run in hidden)]
        case = '{{id: c{}, hidden: {}, steps: [{{run: "{}", marks: only}}]}}'
        cases = ", ".join(case.format(n, is_hidden, run) for n, (run, is_hidden) in enumerate(runs))
        rules = f"rules: [{{{rule}, costs: 50%}}]\n{extra}"
        return load_assignment(tiny.write_library(tmp_path / "library", f"cases: [{cases}]", rules))

    return load


@pytest.fixture
def faults(library, runner):
    def find(rule, source, run="solve(3)", **siblings):
        result = grade_one(library(rule, [run]), tiny.submission(source, **siblings), runner)
        assert result.cases[0].passed, result.cases[0].observation
        return [f"{each.place.file}:{each.place.line}" for each in result.rules[0].faults]

    return find


@pytest.mark.parametrize(
    "source",
    [
        ON_THE_PATH + "import v\ndef solve(n): return v.f([n])",
        ON_THE_PATH + "def solve(n): import v",
        ON_THE_PATH + "import importlib\ndef solve(n): importlib.import_module(chr(118))",
        "import runpy\ndef solve(n): runpy.run_path('lib/v.py')",
        ON_THE_PATH + "def solve(n):\n for i in range(200_000): abs(i)\n import v",
    ],
)
def test_a_rule_covers_each_module_that_was_loaded(faults, source):
    assert faults(NO_SORTING, source, **SORTER) == ["lib/v.py:2"]


@pytest.mark.parametrize(
    "body",
    [
        "getattr(builtins, 'sor' + 'ted')([])",
        "eval('sorted([])')",
        "{'by': sorted}['by']([])",
        "__import__('hea' + 'pq')",
        "importlib.import_module('hea' + 'pq')",
        "exec('import heapq')",
        "[[]][0].sort()\nclass Bag:\n def sort(self): pass",
    ],
)
def test_a_call_or_import_is_seen_however_it_is_spelt(faults, body):
    assert faults(NO_SORTING, f"import builtins, importlib\ndef solve(n): {body}") == ["task.py:2"]


@pytest.mark.parametrize(
    ("source", "run"),
    [
        ("def solve(n):\n try: import v\n except ImportError: pass", "solve(3)"),
        (ON_THE_PATH + "import w\nfrom w import *\ndef solve(n): w.sort(n), sorted(n)", "solve(3)"),
        ("import time, collections\ndef solve(n): collections.Counter('ab').most_common(1)", "solve(3)"),
        ("def solve(order): return order([2, 1])", "solve(sorted), solve(lambda x: x.sort())"),
        ("def solve(order): return order([2, 1])", "solve(lambda x: sorted(x))"),
    ],
)
def test_what_is_not_the_students_doing_breaks_no_rule(faults, source, run):
    others = {"lib/w": "def sort(x): 1\nsorted = sort", "time": "import heapq", **SORTER}
    assert faults(NO_SORTING, source, run, **others) == []


def test_a_function_covers_what_it_was_seen_to_call(faults):
    source = """
        class Grid:
            def count(self):
                for cell in (): pass
        def other():
            while False: pass
        def solve(n, grids=[Grid()]): grids[0].count()"""
    assert faults("forbid: {loops: solve}", source, "solve(3), other()") == ["task.py:4"]
    assert faults("require: {loops: solve}", source) == []


TIMED = "def timed(f):\n def wrapper(*a): return f(*a)\n return wrapper\n"
NODE = "class N:\n def __init__(s, rest): s.rest = rest\n def size(s): return s.rest and s.rest.size()\n"
RECURSIVE = {
    "a method": NODE + "def solve(n): return N(N(None)).size()",
    "a table": "steps = {}\ndef solve(n): return n and steps[0](n - 1)\nsteps[0] = solve",
    "a cache": "import functools\ndef go(n): return n and solve(n - 1)\nsolve = functools.cache(go)",
    "a decorator": TIMED + "@timed\n" + FACTORIAL,
    "a comprehension": "def solve(n): return [solve(k) for k in range(n)]",
    "a generator": "def go(n):\n if n: yield from go(n - 1)\ndef solve(n): return go(n)",
    "a continuation": "def solve(n, k=abs): return solve(n - 1, lambda v: k(v)) if n else k(1)",
    "a thread": NODE
    + "import threading\ndef solve(n): t = threading.Thread(target=N(N(0)).size); t.start(); t.join()",
}
NOT_RECURSIVE = {
    "a namesake": "class S:\n d = [1]\n def pop(s): return s.d.pop()\ndef solve(n): return S().pop()",
    "a base class": "class S(list):\n def pop(s): return super().pop()\ndef solve(n): return S([n]).pop()",
    "a shared decorator": TIMED + "@timed\ndef f(n): return n\n@timed\n@timed\ndef solve(n): return f(n)",
    "its own map": "def each(f, x): return [f(y) for y in x]\n"
    "def solve(n): return each(lambda row: each(abs, row), [[n]])",
    "a pipeline": "def same(x): yield from x\ndef solve(n): return list(same(same([n])))",
}


@pytest.mark.parametrize("name", [*RECURSIVE, *NOT_RECURSIVE])
def test_the_run_shows_whether_it_recursed(faults, name):
    source = (RECURSIVE | NOT_RECURSIVE)[name]
    run = "list(solve(3))" if name == "a generator" else "solve(3)"
    assert (not faults(RECURSION, source, run)) == (name in RECURSIVE)
    assert bool(faults("forbid: {recursion: true}", source, run)) == (name in RECURSIVE)


def test_a_recursive_call_that_never_runs_does_not_count(faults):
    assert faults(RECURSION, "def solve(n):\n if n < 0: solve(n)\n return n + 1") == ["task.py:2"]


def test_a_function_that_had_no_chance_to_recurse_is_judged_by_its_text(library, runner):
    def kept(assignment, source):
        return grade_one(assignment, tiny.submission(source), runner).rules[0].kept

    whole = library(RECURSION, ["solve(0)", "solve(3)"])
    assert kept(choose_cases(whole, False, ["c0"]), FACTORIAL)
    assert kept(whole, "def solve(n): return m * solve(n - 1) if n else 1")
    assert kept(library(RECURSION, ["1"]), FACTORIAL)
    assert kept(library(RECURSION, ["solve(0)"], ["solve(3)"]), FACTORIAL)


def test_a_hidden_case_shows_a_breach_but_not_where(library, runner):
    source = ON_THE_PATH + "def solve(n):\n if n > 3: import v"
    result = grade_one(library(NO_SORTING, hidden=["solve(4)"]), tiny.submission(source, **SORTER), runner)
    (fault,) = result.rules[0].faults
    assert (result.score, fault.place, "sort" in fault.text) == (0.5, None, False)


def test_watching_takes_no_depth_and_no_time_from_the_run_that_is_marked(library, runner, tmp_path):
    source = """import sys
def solve(n=0):
    try: return solve(n + 1)
    except RecursionError: return n, sys.getprofile()"""
    (tmp_path / "task.py").write_text(source)
    command = [sys.executable, "-c", "from task import *; print(solve())"]
    plain = subprocess.check_output(command, cwd=tmp_path, text=True)
    result = grade_one(library(RECURSION, ["solve()"]), tiny.submission(source), runner)
    assert result.rules[0].kept and result.cases[0].steps[0].outcome.returned == plain.strip()


def test_a_case_that_times_out_is_still_watched(library, runner):
    source = NODE + "def solve(n):\n while True: N(N(0)).size()"
    result = grade_one(library(RECURSION, extra="limits: {seconds: 0.3}"), tiny.submission(source), runner)
    assert (result.cases[0].verdict, result.rules[0].kept) == ("timeout", True)


def test_a_stored_run_does_not_answer_for_another_rule(library, runner, tmp_path):
    work = tiny.submission("def solve(n): return eval('abs(n)')")
    with Store(tmp_path / "out") as store:
        for name, kept in (("len", True), ("abs", False)):
            (result,) = grade_many(library(f"forbid: {{calls: {name}}}"), [work], runner, store=store)
            assert result.rules[0].kept is kept
