"""From code to a complete case: the reference gives one answer, and the rulings add the others.

A script is in English. The maze that it asks about is `maze`, built from `s`; a second one is `other`.
A fallback starts from a new maze, so calls that must follow one another belong in one step.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import StringIO
from itertools import product
from typing import Any

from grader.toolkit import Answer, Assignment, Case, Step, literal, reference_module, split_code, translate

from .mazes import Maze, Position

Line = tuple[str, tuple[str, ...]]  # a step's code and its marks

BUILD = "maze = PerfectMaze(s)"
ROWS = "[''.join(row) for row in maze.data]"  # whatever kind of sequence a row is
SOLVE = "maze.findRoute()"
SHARES_DATA = "assert maze.data is other.data\n''.join(maze.data[-1])"

POSITION = re.compile(r"\((\d+), (\d+)\)")
EDIT = re.compile(r"maze\.setCell\(\((\d+), (\d+)\), '(.)'\)")
WRITE = re.compile(r"maze\.data\[(\d+)\]\[(\d+)\] = '(.)'")
MAY_PRINT = re.compile(r"numberWalls|firstThreeWalls")
_HEADER = re.compile(r"(\d+) x (\d+) maze:")
_SOLVE_QUIETLY = f"with contextlib.redirect_stdout(io.StringIO()): {SOLVE}"
# The criteria whose methods can look right by doing nothing.
_MAY_IDLE = {"cells": "setCell", "dead-ends": "firstThreeWalls", "route": "findRoute"}


class Undefined(Exception):
    """The task does not say what this script should do."""


def script_of(assignment: Assignment, case: Case) -> list[Line]:
    english = translate(case, {word: original for original, word in assignment.words.items()})
    return [(step.run, step.marks) for step in english.steps]


def positions(code: str) -> list[Position]:
    return [(int(row), int(column)) for row, column in POSITION.findall(code)]


def asks(code: str) -> bool:
    """Whether the code ends by looking at the maze."""
    expression = split_code(code)[1]
    return bool(expression) and not re.fullmatch(r"\w+\.(setCell\(.*\)|findRoute\(\))", expression)


def complete(assignment: Assignment, name: str, given: Mapping[str, str], script: Sequence[Line]) -> Case:
    solution = _on_perfect_mazes(reference_module(assignment).PerfectMaze)
    names: dict[str, Any] = {"PerfectMaze": solution, **given}
    steps = [_step(line, names, english=not assignment.words) for line in script]
    for criterion in _MAY_IDLE.keys() & {mark for step in steps for mark in step.marks}:
        idle = type("Idle", (solution,), {_MAY_IDLE[criterion]: lambda *_: None})
        for index in _passed(steps, {"PerfectMaze": idle, **given}):
            if steps[index].marks == (criterion,) and "getCell" not in steps[index].run:
                steps[index] = replace(steps[index], marks=())  # an empty method earns nothing
    return translate(Case(name, tuple(steps), given=given), assignment.words)


def _on_perfect_mazes(reference: Any) -> Any:
    """The reference, declining to find a route in what edits have made of a maze if that is not perfect."""

    def find_route(maze: Any) -> None:
        if not Maze.parse("\n".join(map("".join, maze.data))).is_perfect:
            raise Undefined
        reference.findRoute(maze)

    return type(reference.__name__, (reference,), {"findRoute": find_route})


def _passed(steps: Sequence[Step], names: dict[str, Any]) -> list[int]:
    passed = []
    with suppress(Exception):  # which ends a case
        for index, step in enumerate(steps):
            printed, value = _run(step.run, names)
            if Answer(step.run, printed, literal(value)) in step.answers:
                passed.append(index)
    return passed


def _step(line: Line, names: dict[str, Any], *, english: bool) -> Step:
    code, marks = line
    printed, value = _run(code, names)
    # The task says what every method returns but setCell.
    judged = (asks(code) and not printed) or code.endswith("findRoute()")
    answers = [
        answer
        for run in _ways_to_look(code, names)
        for answer in _fair_answers(Answer(run, printed, literal(value) if judged else None), value, english)
    ]
    if "other" in names and marks not in ((), ("data",)):
        # One list for all mazes is the constructor's mistake, and costs marks there alone.
        answers.append(Answer(SHARES_DATA, returns=literal("".join(names["other"].data[-1]))))
    return Step(tuple(dict.fromkeys(answers)), marks)


def _run(code: str, names: dict[str, Any]) -> tuple[str, object]:
    output = StringIO()
    names["print"] = partial(print, file=output)  # redirecting stdout would catch other threads too
    statements, expression = split_code(code)
    exec(statements, names)
    value = eval(expression, names) if expression else None
    return output.getvalue(), value


def _ways_to_look(code: str, names: dict[str, Any]) -> Iterator[str]:
    """The code, then the same without the method it leans on, so that one mistake costs once."""
    yield code
    by_data = EDIT.sub(r"maze.data[\1][\2] = '\3'", code)
    if ROWS in code:
        height, width = len(names["maze"].data), len(names["maze"].data[0])
        rows = f"[''.join(maze.getCell((r, c)) for c in range({width})) for r in range({height})]"
        # The student's module may have a `range` of its own.
        if SOLVE in code.splitlines():
            # What findRoute prints is paid for in the quiet cases alone.
            for changes, look in product((code, by_data), (ROWS, rows)):
                quiet = changes.replace(SOLVE, _SOLVE_QUIETLY).replace(ROWS, look)
                yield "\n".join(["import contextlib, io", "from builtins import range", BUILD, quiet])
        else:
            afresh = [] if code == ROWS else [BUILD]
            yield "\n".join(["from builtins import range", *afresh, code.replace(ROWS, rows)])
    elif EDIT.search(code) and asks(code):
        yield "\n".join([BUILD, by_data])
    elif WRITE.search(code) and "__str__" in code:
        # The write stands in for findRoute, and goes first so that an endless findRoute costs nothing.
        by_route = "\n".join([BUILD, WRITE.sub(SOLVE, code)])
        if _run(by_route, dict(names))[1] != _run(f"{BUILD}\n{code}", dict(names))[1]:
            raise Undefined
        yield by_route


def _fair_answers(answer: Answer, value: object, english: bool) -> Iterator[Answer]:
    yield answer
    turned = partial(_HEADER.sub, r"\2 x \1 maze:")
    yield replace(answer, prints=turned(answer.prints), returns=answer.returns and turned(answer.returns))
    if english and MAY_PRINT.search(answer.run):
        results = value if isinstance(value, list) else [value]
        # Where there is no dead end, one student prints None and another prints nothing.
        for shown in (results, [result for result in results if result is not None]):
            if shown:
                yield Answer(answer.run, "".join(f"{result}\n" for result in shown))
