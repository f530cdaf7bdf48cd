"""Tiny made-up assignments and submissions, for tests of the grader itself."""

import textwrap
from fractions import Fraction
from pathlib import Path

from grader.model.assignment import Answer, Assignment, Case, Limits, Step
from grader.model.submission import Submission
from grader.runner.run_and_mark import grade_one


def step(run, marks=("only",), by_line=False, **answer):
    return Step((Answer(run, **answer),), tuple(marks), by_line)


def case(*steps, name="case", **fields):
    return Case(name, tuple(step(each) if isinstance(each, str) else each for each in steps), **fields)


def assignment(*cases, rubric=None, limits=None, **fields):
    rubric = {name: Fraction(weight) for name, weight in (rubric or {"only": 1}).items()}
    fields = {"file": "task.py", "defines": ("solve",)} | fields
    limits = Limits(**limits or {})
    return Assignment(
        "tiny", Path("tiny").resolve(), "Tiny", rubric=rubric, cases=cases, limits=limits, **fields
    )


def submission(source, name="student", entry="task.py", **siblings):
    sources = {entry: source} | {f"{module}.py": text for module, text in siblings.items()}
    files = {
        file: text if isinstance(text, bytes) else textwrap.dedent(text).encode()
        for file, text in sources.items()
    }
    return Submission(name, files, entry)


def edited(source, *changes):
    """The source with each `old` replaced by the `new` after it."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, f"The source does not hold {old!r}."
        source = source.replace(old, new)
    return source


def outcome(runner, source, run="solve()", **fields):
    """What one piece of code does with this submission."""
    result = grade_one(assignment(case(run, **fields)), submission(source), runner)
    assert result.started, result.trial
    return result.cases[0].observation.outcomes[0]


def write_library(folder, cases, extra="", rubric="{only: 1}"):
    folder.mkdir(parents=True, exist_ok=True)
    head = f"format: 1\ntitle: Tiny\nfile: task.py\ndefines: solve\nrubric: {rubric}\n"
    (folder / "assignment.yaml").write_text(head + textwrap.dedent(extra), encoding="utf-8")
    (folder / "cases.yaml").write_text(textwrap.dedent(cases).lstrip("\n"), encoding="utf-8")
    return folder


def write_doubling(folder, count=4, extra=""):
    """`solve(n)` returns twice n. Every second case is hidden."""
    line = "- {{id: n{0}, hidden: {2}, steps: [{{run: solve({0}), returns: '{1}', marks: only}}]}}\n"
    cases = "".join(line.format(n, 2 * n, n % 2 == 0) for n in range(1, count + 1))
    return write_library(folder, "cases:\n" + cases, extra)


def write_cohort(folder, **sources):
    for student, source in sources.items():
        (folder / student).mkdir(parents=True, exist_ok=True)
        (folder / student / "task.py").write_text(textwrap.dedent(source), encoding="utf-8")
    return folder
