"""Rules on the source: what they find, what they must not find, and what that does to a mark."""

import re
from fractions import Fraction

import pytest
import tiny

from grader import load_assignment
from grader.feedback.problems import diagnose
from grader.model.errors import GraderError
from grader.model.submission import Submission
from grader.runner.run_and_mark import grade_one

CASES = "cases: [{id: a, steps: [{run: '1', returns: '1', marks: right}]}]"
NO_SORTING = "forbid: {imports: [heapq], calls: [sorted, sort]}"


@pytest.fixture
def library(tmp_path):
    def load(*rules):
        listed = ", ".join(f"{{{rule}}}" for rule in rules)
        rubric = "{right: 6, method: 2}" if "marks: method" in listed else "{right: 6}"
        return load_assignment(tiny.write_library(tmp_path, CASES, f"rules: [{listed}]", rubric))

    return load


@pytest.fixture
def lines(library, runner):
    """Where a rule is broken."""

    def find(rule, source, **siblings):
        result = grade_one(library(f"{rule}, costs: 1"), tiny.submission(source, **siblings), runner)
        assert result.started, result.trial
        return [f"{each.place.file}:{each.place.line}" for each in result.rules[0].faults]

    return find


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("def solve(x):\n return sorted(x)", 2),
        ("def solve(x):\n x.sort()", 2),
        ("import os, heapq as h", 1),
        ("def solve(x):\n from heapq import nlargest", 2),
        ("from heapq import *", 1),
        ("s = sorted\nt, u = s, 1\ndef solve(x):\n return t(x)", 4),
        ("from builtins import sorted as s\ndef solve(x):\n return s(x)", 3),
        ("import builtins as b\ndef solve(x):\n return b.sorted(x)", 3),
        ("def solve(x, order=sorted):\n return order(x)", 2),
        ("def solve(x):\n return list(map(sorted, x))", 2),
        ("def solve(x):\n list.sort(x)", 2),
        ("def solve(x):\n y = list(x)\n s = y.sort\n s()", 4),
        ("def solve(x):\n return f'{[sorted(y) for y in x]}'", 2),
        ("def a():\n global s\n s = sorted\ndef solve(x):\n return s(x)", 5),
        ("def a(sorted): pass\ndef solve(x):\n return sorted(x)", 3),
        ("class A:\n def sorted(self):\n  return sorted(self)", 3),
        ("class A:\n def sort(self):\n  y = []\n  y.sort()", 4),
        ("import importlib\nh = importlib.import_module('heapq')", 2),
        ("h = __import__('heapq')", 1),
        ("def solve(x):\n return " + "1+" * 600 + "sorted(x)", 2),
    ],
)
def test_what_is_forbidden_is_found_at_its_line(lines, source, line):
    assert lines(NO_SORTING, source) == [f"task.py:{line}"]


@pytest.mark.parametrize(
    "source",
    [
        "def sorted(x): return x\ndef solve(x): return sorted(x)",
        "def sort(x): return x\ndef solve(x): return list(map(sort, x))",
        "def solve(x):\n 'not sorted(x)'  # import heapq\n return 'x.sort()'",
        "def solve(x):\n sorted = []\n print(len(sorted))",
        "def solve(x, sort): return sort(x), dict(sorted=1), x.sort",
        "def solve(x): return [len(sorted) for sorted in x]",
        "class Bag:\n def sort(self): pass\ndef solve(bag): bag.sort(); Bag().sort()",
        "def solve(x): return x\nif __name__ == '__main__':\n import heapq\n print(sorted([]))",
        "from tools import *\ndef solve(x): return sorted(x)",
        "import tools as t\ndef solve(x): return t.sorted(x)",
        "a = b = None\na = b\nb = a\ndef solve(x): return a(x)",
        "def solve(x):\n import broken",
    ],
)
def test_a_right_program_is_not_accused(lines, source):
    others = {"tools": "def sorted(x): return x", "unused": "import heapq", "broken": "def", "ast": "1 / 0"}
    assert lines(NO_SORTING, source, **others) == []


def test_the_students_other_modules_are_followed(lines):
    modules = {"a": "from pkg.b import s", "pkg/__init__": "", "pkg/b": "from . import c\ns = sorted"}
    found = lines(NO_SORTING, "import a\na.s([])", **modules, **{"pkg/c": "\n\nimport heapq"})
    assert found == ["pkg/c.py:3", "task.py:2"]
    assert lines(NO_SORTING, "import heapq", heapq="") == []


@pytest.mark.parametrize(
    ("rule", "keeps", "breaks"),
    [
        ("require: {recursion: solve}", "def solve(n): return solve(n - 1)", "def f(): f()\ndef solve(n): 1"),
        (
            "require: {recursion: solve}",
            "def solve(n):\n def go(k): return [go(j) for j in k]\n return go(n)",
            "def go(k): return go(k)\ndef solve(n): return n",
        ),
        (
            "require: {recursion: solve}",
            "def a(n): return b(n)\nb = lambda n: a(n)\ndef solve(n): return a(n)",
            "def solve(n, solve=len): return solve(n)",
        ),
        (
            "require: {recursion: T.size}",
            "class T:\n def size(self): self.size()",
            "class T:\n def size(t): 1",
        ),
        ("forbid: {calls: min}", "import sys\nabs(sys.float_info.min)", "def f(x): return map(min, x)"),
        ("forbid: {calls: max}", "from datetime import date\nstr(date.max)", "def f(x): return x.max()"),
        ("forbid: {calls: random}", "import random\nvars(random)", "import random as r\niter(r.random, 0)"),
        ("forbid: {calls: set}", "def f(x, kind): 1\nf(1, set)", "map(set, [])"),
        ("forbid: {calls: sort}", "def f(a): a.sort = f; a.sort()", "def f(a): a.sort()"),
        (
            "forbid: {recursion: true}",
            "class S(list):\n def __init__(self): super().__init__()\n def pop(self): self.items.pop()",
            "class S:\n def pop(self): self.pop()",
        ),
        ("forbid: {recursion: true}", "def f(w): w.after(1, f)", "def f(x): return list(map(f, x))"),
        ("forbid: {loops: true}", "x = 'for'", "x = sum(n for n in [])"),
        ("forbid: {loops: [while]}", "for x in []: pass", "while False: pass"),
        (
            "forbid: {loops: solve}",
            "def solve(): 1\nfor x in []: 1",
            "def f():\n for x in []: 1\ndef solve(): f()",
        ),
        ("require: {imports: os.path}", "from os import path", "import os"),
        (
            "require: {calls: math.sqrt}",
            "from math import sqrt as r\nr(1)",
            "from cmath import sqrt\nsqrt(1)",
        ),
        ("require: {calls: sum}", "sum([])", "def sum(x): 1\nsum([])"),
        ("require: {calls: f, in: solve}", "def f(): 1\ndef solve(): f()", "def f(): 1\ndef solve(): 1\nf()"),
        ("forbid: {imports: re, in: solve}", "import re\ndef solve(): 1", "import re\ndef solve(): re.sub()"),
    ],
)
def test_each_kind_of_rule(lines, rule, keeps, breaks):
    assert lines(rule, keeps) == []
    assert len(lines(rule, breaks)) == 1


@pytest.mark.parametrize(
    "source",
    [
        None,
        "def solve(x): return (",
        "def solve(x): return x + 1\nraise KeyError",
        "",
        "def solve(x):\n 'To do.'\n pass\ndef given(x): return x + 1",
        "def solve(x):\n result = []\n return result",
        "def solve(x): raise NotImplementedError('to do')",
        "class solve:\n def go(self): print('to do')",
    ],
)
def test_no_marks_for_nothing(library, runner, source):
    submission = Submission("nobody") if source is None else tiny.submission(source)
    assignment = library(f"{NO_SORTING}, marks: method")
    failing = assignment.with_cases([tiny.case(tiny.step("1", ["right"], returns="2"))])
    assert grade_one(failing, submission, runner).criteria["method"] == 0


def test_a_right_program_is_never_a_stub(library, runner):
    assignment = library(f"{NO_SORTING}, marks: method")
    assert grade_one(assignment, tiny.submission("def solve(x): return x"), runner).score == 8


def test_marks_and_costs(library, runner):
    assignment = library("require: {recursion: solve}, marks: method", f"{NO_SORTING}, costs: 50%")

    def graded(body):
        result = grade_one(assignment, tiny.submission(f"def solve(x):\n    return {body}"), runner)
        return result, {each.key: each.cost for each in diagnose(assignment, result).problems}

    marks = [graded(body) for body in ("solve(x[1:])", "max(x)", "solve(sorted(x))", "sorted(x)")]
    assert [(result.score, result.passed) for result, _ in marks] == [(8, 1), (6, 0), (4, 0), (3, 0)]
    assert [costs for _, costs in marks] == [{}, {"rule-1": 2}, {"rule-2": 4}, {"rule-1": 2, "rule-2": 3}]


def test_costs_never_take_more_than_was_earned(library, runner):
    assignment = library("forbid: {calls: len}, costs: 75%", "forbid: {calls: len}, costs: 4")
    result = grade_one(assignment, tiny.submission("len('')"), runner)
    assert (result.score, [each.amount for each in result.deductions]) == (
        0,
        [Fraction(-9, 2), Fraction(-3, 2)],
    )


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("costs: 1", "needs 'require' or 'forbid'"),
        ("forbid: {calls: a}", "needs either 'marks'"),
        ("forbid: {call: a}, costs: 1", "Did you mean 'calls'?"),
        ("forbid: {calls: a b}, costs: 1", "'a b' cannot be the name"),
        ("forbid: {loops: false}, costs: 1", "'loops' cannot be false"),
        ("forbid: {calls: a}, costs: 150%", "a share up to 100%"),
        ("forbid: {calls: a}, marks: rigth", "'rigth' is not in the rubric"),
    ],
)
def test_an_authors_mistake_gets_its_line_and_cause(library, rule, message):
    with pytest.raises(GraderError, match=rf"assignment.yaml:6: .*{re.escape(message)}"):
        library(rule)
