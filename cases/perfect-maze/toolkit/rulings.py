"""From code to a complete case: the reference gives one answer, and the rulings add the others.

A script is in English. The maze that it asks about is `maze`, built from `s`; a second one is `other`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from io import StringIO
from typing import Any

from grader.library.model import Answer, Assignment, Case, Step
from grader.library.steps import split_code
from grader.library.toolkit import reference_module
from grader.library.translation import translate
from grader.literal import literal

from .mazes import Maze, Position

Line = tuple[str, tuple[str, ...]]  # a step's code and its marks

BUILD = "maze = PerfectMaze(s)"
ROWS = "[''.join(row) for row in maze.data]"  # whatever kind of sequence a row is
SHARES_DATA = "assert maze.data is other.data\n''.join(maze.data[-1])"

POSITION = re.compile(r"\((\d+), (\d+)\)")
EDIT = re.compile(r"maze\.setCell\(\((\d+), (\d+)\), '(.)'\)")
MAY_PRINT = re.compile(r"numberWalls|firstThreeWalls")
_HEADER = re.compile(r"(\d+) x (\d+) maze:")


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
    names: dict[str, Any] = {"PerfectMaze": reference_module(assignment).PerfectMaze, **given}
    steps = tuple(_step(line, names, english=not assignment.words) for line in script)
    return translate(Case(name, steps, given=given), assignment.words)


def _step(line: Line, names: dict[str, Any], *, english: bool) -> Step:
    code, marks = line
    if "maze.findRoute" in code and not Maze.parse(eval(f"'\\n'.join({ROWS})", names)).is_perfect:
        raise Undefined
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
    if ROWS in code:
        height, width = len(names["maze"].data), len(names["maze"].data[0])
        rows = f"[''.join(maze.getCell((r, c)) for c in range({width})) for r in range({height})]"
        afresh = [] if code == ROWS else [BUILD]
        # The student's module may have a `range` of its own.
        yield "\n".join(["from builtins import range", *afresh, code.replace(ROWS, rows)])
    elif EDIT.search(code) and asks(code):
        yield "\n".join([BUILD, EDIT.sub(r"maze.data[\1][\2] = '\3'", code)])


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
