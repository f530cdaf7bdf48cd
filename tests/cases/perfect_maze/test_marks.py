"""What submissions earn, through the real runner."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest

from grader.assignment.bundled import SAMPLES
from grader.model.results import format_mark
from grader.model.submission import Submission
from grader.pipeline.check import reference_submission
from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission

# The marks in each criterion that is not full.
EXPECTED = {
    "perfect-maze": {
        "correct-by-search": {},
        "correct-plain": {},
        "correct-printing": {},
        "column-first": {"cells": "0"},
        "list-for-tuple": {"dead-ends": "0"},
        "missing-colon": dict.fromkeys(["data", "text", "cells", "walls", "dead-ends", "route"], "0"),
        "one-pass": {"route": "0.17"},
        "route-printed": {"route": "2.74"},
        "rows-as-strings": {"data": "0"},
        "shared-data": {"data": "0.77"},
        "square-only": {"text": "0.22", "dead-ends": "0.81", "route": "0.34"},
        "stale-text": {"text": "0.67"},
        "strips-lines": {
            "data": "0.77",
            "text": "0.94",
            "cells": "0.96",
            "walls": "1.91",
            "dead-ends": "1.88",
            "route": "2.57",
        },
    },
    "perfect-doolhof": {
        "correct-other-name": {},
        "correct-plain": {},
        "compares-in-set": {"cells": "0.56"},
        "english-header": {"text": "0"},
        "prints-results": {"walls": "0", "dead-ends": "0"},
        "skips-last-row": {"dead-ends": "1.19"},
    },
}

# Its methods lean on nothing but `rows`, so any cost beyond a method's own criterion is the library's doing.
INDEPENDENT = """
from functools import cache

span = range

def walls(rows, r, c):
    return (rows[r - 1][c] + rows[r + 1][c] + rows[r][c - 1] + rows[r][c + 1]).count("#")

def dead_ends(rows):
    inner = [(r, c) for r in span(1, len(rows) - 1) for c in span(1, len(rows[0]) - 1)]
    return [(r, c) for r, c in inner if rows[r][c] == " " and walls(rows, r, c) == 3]

class Right:
    def __init__(self, s):
        self.rows = self.data = [[*line] for line in s.splitlines()]
    def __str__(self):
        return "\\n".join([f"{len(self.rows)} x {len(self.rows[0])} maze:", *map("".join, self.rows)])
    def getCell(self, t):
        return self.rows[t[0]][t[1]]
    def setCell(self, t, c):
        self.rows[t[0]][t[1]] = c
    def numberWalls(self, t):
        return walls(self.rows, *t)
    def firstThreeWalls(self):
        return min(dead_ends(self.rows), default=None)
    def findRoute(self):
        while cells := dead_ends(self.rows):
            for r, c in cells:
                self.rows[r][c] = "#"

class PerfectMaze(Right):
"""

# What calls each of those methods, in a case's code.
CALLS = {
    "__init__": r"PerfectMaze",
    "__str__": r"str|print|format|[{%]",
    **{name: name for name in ("getCell", "setCell", "numberWalls", "firstThreeWalls", "findRoute")},
}

MISTAKES = {
    "no data": ("data", "def __init__(self, s): super().__init__(s); del self.data"),
    "chatty constructor": ("data", "def __init__(self, s): super().__init__(s); print('built')"),
    "one list for all": (
        "data",
        "data = []\ndef __init__(self, s): self.data[:] = Right(s).data; self.rows = self.data",
    ),
    "no __str__": ("text", "__str__ = None"),
    "final newline": ("text", "def __str__(self): return super().__str__() + '\\n'"),
    "no getCell": ("cells", "getCell = None"),
    "no setCell": ("cells", "setCell = None"),
    "setCell swaps": ("cells", "def setCell(self, t, c): super().setCell(t[::-1], c)"),
    "setCell only fills": ("cells", "def setCell(self, t, c): super().setCell(t, '#')"),
    "counts itself": (
        "walls",
        "def numberWalls(self, t): return walls(self.rows, *t) + (self.getCell(t) == '#')",
    ),
    "False for None": ("dead-ends", "def firstThreeWalls(self): return super().firstThreeWalls() or False"),
    "by column": (
        "dead-ends",
        "def firstThreeWalls(self): return min(dead_ends(self.rows), key=lambda t: t[::-1], default=None)",
    ),
    "returns the maze": ("route", "def findRoute(self): super().findRoute(); return self"),
    "needs a dead end": ("route", "def findRoute(self): dead_ends(self.rows)[0]; super().findRoute()"),
    "solves once": (
        "route",
        "done = []\ndef findRoute(self): self.done or super().findRoute(); self.done += [1]",
    ),
    "remembers its text": ("text", "__str__ = cache(Right.__str__)"),
    "text piles up": ("text", "out = ''\ndef __str__(self): self.out += super().__str__(); return self.out"),
    "__str__ joins the rows": (
        "text",
        "def __str__(self): self.rows[:] = map(''.join, self.rows); return super().__str__()",
    ),
    "text follows setCell alone": (
        "text",
        "def __init__(self, s): super().__init__(s); self.copy = Right(s)\n"
        "def setCell(self, t, c): super().setCell(t, c); self.copy.setCell(t, c)\n"
        "def __str__(self): return str(self.copy)",
    ),
    "smaller size first": (
        "text",
        "def __str__(self):\n"
        "    header = '{} x {} maze:'.format(*sorted([len(self.rows), len(self.rows[0])]))\n"
        "    return '\\n'.join([header, *map(''.join, self.rows)])",
    ),
    "remembers cells": ("cells", "getCell = cache(Right.getCell)"),
    "remembers counts": ("walls", "numberWalls = cache(Right.numberWalls)"),
    "resumes its search": (
        "dead-ends",
        "top = 0\ndef firstThreeWalls(self):\n"
        "    t = min((t for t in dead_ends(self.rows) if t[0] >= self.top), default=None)\n"
        "    self.top = t[0] - 1 if t else 0\n"
        "    return t",
    ),
    "solves the original": (
        "route",
        "def __init__(self, s): super().__init__(s); self.s = s\n"
        "def findRoute(self): super().__init__(self.s); super().findRoute()",
    ),
    "solves each maze once": ("route", "findRoute = cache(Right.findRoute)"),
    "findRoute joins the rows": (
        "route",
        "def findRoute(self): super().findRoute(); self.rows[:] = map(''.join, self.rows)",
    ),
    "no findRoute": ("route", "findRoute = None"),
}

FAIR_READINGS = {
    "unchanged": "pass",
    "prints and returns": (
        "def numberWalls(self, t): print(n := super().numberWalls(t)); return n\n"
        "def firstThreeWalls(self): print(t := super().firstThreeWalls()); return t"
    ),
    "prints nothing for None": "def firstThreeWalls(self): (t := super().firstThreeWalls()) and print(t)",
    "setCell returns": "def setCell(self, t, c): super().setCell(t, c); return c",
    "columns first": (
        "def __str__(self):\n"
        "    return '\\n'.join([f'{len(self.rows[0])} x {len(self.rows)} maze:', *map(''.join, self.rows)])"
    ),
    "data is a copy": (
        "def __init__(self, s): self.rows = Right(s).rows\n"
        "data = property(lambda self: [row[:] for row in self.rows])"
    ),
    "shadows names": "global s, s2, maze, range, str, list\ns = s2 = maze = range = str = list = 0",
}


def variant(body):
    source = INDEPENDENT + "".join(f"    {line}\n" for line in body.split("\n"))
    return Submission("variant", {"work.py": source.encode()}, "work.py")


def within_reach(assignment, body):
    """The cases that can run what `body` replaces. On the others, its variant is `Right` itself."""
    replaced = [method for method in CALLS if re.search(rf"\bdef {method}\(|\b{method} = ", body)]

    def reaches(case):
        code = "\n".join(run for step in case.steps for run in step.runs)
        return any(re.search(CALLS[method], code) for method in replaced)

    return assignment.with_cases(filter(reaches, assignment.cases)) if replaced else assignment


def short(assignment, criteria):
    marks = {name: Fraction(mark) for name, mark in criteria.items()}
    return {name: format_mark(mark) for name, mark in marks.items() if mark < assignment.rubric[name]}


def test_the_one_reference_passes_both_editions(edition, runner):
    assert grade_one(edition, reference_submission(edition), runner).passed


def test_every_sample_has_expected_marks(edition):
    assert {path.name for path in (SAMPLES / edition.name).iterdir()} == set(EXPECTED[edition.name])


@pytest.mark.parametrize(
    ("name", "sample"), [(name, sample) for name in EXPECTED for sample in EXPECTED[name]]
)
def test_a_sample_earns_its_marks(english, dutch, sample_reports, name, sample):
    assignment = english if name == english.name else dutch
    student = sample_reports(name).students[sample]
    assert short(assignment, student["criteria"]) == EXPECTED[name][sample]
    # Students are warned of each of these mistakes.
    passed = {case["id"] for case in student["cases"] if case["verdict"] == "passed"}
    assert all(case.id in passed for case in assignment.public().cases) == sample.startswith("correct")


@pytest.mark.parametrize("mistake", MISTAKES)
def test_one_mistake_costs_once(english, runner, mistake):
    criterion, body = MISTAKES[mistake]
    chosen = within_reach(english, body)
    criteria = grade_one(chosen, variant(body), runner).criteria
    assert [name for name in short(english, criteria) if chosen.checks[name]] == [criterion]


@pytest.mark.parametrize("reading", FAIR_READINGS)
def test_a_fair_reading_passes(english, runner, reading):
    body = FAIR_READINGS[reading]
    chosen = within_reach(english, body)
    assert chosen.cases
    assert grade_one(chosen, variant(body), runner).passed


def test_an_endless_find_route_costs_no_text(english, runner):
    cases = [case for case in english.cases if case.group == "6-route" and case.steps[-1].marks == ("text",)]
    hurried = replace(english.with_cases(cases), limits=replace(english.limits, seconds=1))
    result = grade_one(hurried, variant("def findRoute(self):\n    while True: pass"), runner)
    assert (result.cases[0].verdict, result.criteria["text"]) == ("timeout", 1)


def test_the_starter_earns_nothing(edition, runner):
    result = grade_one(edition, read_submission(edition.starter, edition), runner)
    assert (result.started, result.score) == (True, 0)


def test_empty_methods_earn_nothing_beside_a_right_constructor(english, runner):
    empty = (
        "__str__ = getCell = setCell = numberWalls = firstThreeWalls = findRoute = lambda *arguments: None"
    )
    result = grade_one(english, variant(empty), runner)
    assert result.score == result.criteria["data"] == 1
