"""`grader record` and the warnings, for scripts and their files."""

import pytest

from grader import load_assignment
from grader.authoring.lint import lint
from grader.authoring.recorder import record
from grader.model.errors import GraderError
from grader.pipeline.check import reference_submission
from grader.runner.run_and_mark import grade_one

REFERENCE = """
import sys
match sys.argv[1:]:
    case ["asks"]: input("Age: "); print("No"); input("Age: ")
    case ["insists"]:
        while True:
            try: input()
            except EOFError: pass
    case ["refuses"]: sys.exit("No")
    case ["crashes"]: 1 / 0
    case ["writes", byte]: open("out", "wb").write(bytes([int(byte)])); print("Done")
    case [word]: print(word); sys.exit()
"""


@pytest.fixture
def recorded(library, runner):
    """The folder, what `record` left undone, and whether the reference then passes."""

    def run(steps):
        cases = "- id: a\n  stdin: x\n  steps:\n" + "".join(f"  - {step}\n" for step in steps)
        cases += "- {id: b, steps: [{script: [b], prints: b, marks: only}]}\n"
        folder = library(cases, "reference: reference.py\nprompts: ignore", {"reference.py": REFERENCE})
        entries = record(load_assignment(folder, unfinished=True), runner)
        problems = [entry.problem for entry in entries if entry.problem]
        if not problems:
            assignment = load_assignment(folder)
            assert grade_one(assignment, reference_submission(assignment), runner).passed
            assert record(assignment, runner) == []
        return folder, problems

    return run


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("script: [hi]", ("hi\n", None)),
        ("script:\n    - hi  # a comment\n    marks: only", ("hi\n", None)),
        ("{script: []}", ("", 0)),
        ("script: [refuses]", ("", 1)),
        ("script: [asks]", ("No\n", "asking")),
        ("script: [insists]", ("", "asking")),
        ("{script: [asks], exits: asking, prints: {from: new/a.txt}}", ("No\n", "asking")),
        ("{script: [refuses], prints: {from: a.txt}}", ("", 1)),
        ("{script: [hi], any_of: [{prints: {from: a.txt}}, {exits: 2}]}", ("hi\n", None)),
    ],
)
def test_what_is_recorded(step, expected, recorded):
    folder, problems = recorded([step, "script: [next]"])
    first, second = (step.answers[0] for step in load_assignment(folder).cases[0].steps)
    assert (problems, (first.prints, first.exits), second.prints) == ([], expected, "next\n")


def test_a_missing_file_is_written_and_one_that_exists_is_kept(recorded):
    folder, _ = recorded(["script: [writes, 255]\n    writes: {out: {from: expected/out}}"])
    assert (folder / "expected/out").read_bytes() == b"\xff"
    assert "prints: " in (folder / "cases.yaml").read_text()
    with pytest.raises(AssertionError):
        recorded(["{script: [writes, 254], prints: Done, writes: {out: {from: expected/out}}}"])
    assert (folder / "expected/out").read_bytes() == b"\xff"


@pytest.mark.parametrize(
    ("steps", "problem"),
    [
        (["script: [crashes]"], "the reference raises ZeroDivisionError"),
        (["{script: [], writes: {out: {from: new}}}"], "does not write out"),
        (["{script: [a], prints: {from: new}}", "{script: [b], prints: {from: new}}"], "a file of its own"),
    ],
)
def test_what_is_not_recorded(steps, problem, recorded):
    folder, problems = recorded(steps)
    assert problems
    assert all(problem in each for each in problems)
    assert not (folder / "new").exists()


def test_grading_needs_the_expected_file(library):
    with pytest.raises(GraderError, match="`grader record` writes it"):
        load_assignment(library("- {id: a, steps: [{script: [], prints: {from: new}, marks: only}]}"))


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ("steps: [{script: [], marks: only}]", "an empty script earns marks"),
        ("steps: [{script: [], prints: {contains: ''}, marks: only}]", "an empty script earns marks"),
        ("files: {a: b}, steps: [{script: [], writes: {a: b}, marks: only}]", "an empty script earns marks"),
        ("steps: [{script: [], writes: {a: data}, marks: only}]", "write {from: data}"),
        ("stdin: data, steps: [{script: [], prints: b, marks: only}]", "write {from: data}"),
        ("stdin: {from: data}, steps: [{script: [], prints: b, marks: only}]", None),
        ("steps: [{script: [], exits: 1, marks: only}]", "at once earns all of 'only'"),
        ("steps: [{script: [], exits: asking, marks: only}]", "only asks for input earns all of 'only'"),
        ("files: {a: {from: name}}, steps: [{script: [], prints: {from: name}, marks: only}]", None),
    ],
)
def test_warnings(keys, warning, library, runner):
    folder = library(f"- {{id: a, {keys}}}", files={"data": b"\xff", "name": "data"})
    found = [warning.text for warning in lint(load_assignment(folder), runner)]
    assert len(found) == bool(warning)
    assert all(warning in text for text in found)
