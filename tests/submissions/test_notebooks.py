"""A notebook is graded as a module is, cell by cell."""

import json
import os

import pytest
import tiny

import grader
from grader.assignment import load_assignment
from grader.model.notebook import as_python, without_magics, write_notebook
from grader.pipeline.check import Check
from grader.reports.pages.student import student_page
from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission

RIGHT = "def solve(n):\n    return 2 * n"


def notebook(*cells):
    return write_notebook(*(each if isinstance(each, tuple) else ("code", each) for each in cells))


def hand_in(folder, *cells, name="task.ipynb"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(notebook(*cells))
    return folder


def as_notebook(library):
    description = library / "assignment.yaml"
    description.write_text(description.read_text().replace("task.py\ndefines: solve", "task.ipynb"))
    return load_assignment(library)


@pytest.fixture
def doubling(tmp_path):
    return as_notebook(tiny.write_doubling(tmp_path / "library"))


@pytest.fixture
def checked(doubling, runner, tmp_path):
    def checked(*cells, assignment=doubling):
        submission = read_submission(hand_in(tmp_path / "work", *cells), assignment)
        return Check(assignment, submission, runner, None).run()

    return checked


def test_a_cell_that_fails_is_reported_and_stops_no_other(checked):
    report = checked(("markdown", "# Lab"), "x = 1\n1 / 0\nx = 2", "def broken(:", "raise SystemExit", RIGHT)
    assert report.result.score == 1
    assert [note.text for note in report.result.notes] == [
        "At cell 3, line 1: SyntaxError: invalid syntax. So none of that cell ran.",
        "At cell 2, line 2: ZeroDivisionError: division by zero. So the rest of that cell did not run.",
        "At cell 4, line 1: SystemExit. So the rest of that cell did not run.",
    ]


def test_what_only_jupyter_knows_does_no_harm(checked):
    cells = (
        "%load_ext autoreload\n!pip list\nimport otter\ngrader = otter.Notebook()\nfiles = !ls\nlen?",
        "%%bash\nexit 1",
        "from IPython.display import HTML\ndisplay(HTML('<b>'))\nif True:\n    !ls",
        "import asyncio\nawait asyncio.sleep(0)\n%time two = 2",
        "%%time\ndef solve(n):\n    return two * n",
        "grader.export()",
    )
    result = checked(*cells).result
    assert (result.score, result.notes) == (1, ())


@pytest.mark.parametrize(
    "source", ["x = (5\n% 3)", "s = '''\n!ls\n%time\n'''", "x = 5 \\\n%2", "x = (1\n!= 2)", "x = '%d' % 3"]
)
def test_python_that_looks_like_a_magic_is_left_alone(source):
    assert without_magics(source) == source


def test_saved_outputs_change_nothing():
    plain = json.loads(notebook("print(1)"))
    plain["cells"][0] |= {"outputs": [{"output_type": "stream", "text": ["2"]}], "source": ["print(", "1)"]}
    assert as_python(json.dumps(plain).encode("utf-8-sig")) == as_python(notebook("print(1)"))


def test_cards_and_repairs_name_the_cell(checked):
    crashed = checked(("markdown", "<script>alert(1)</script>"), "def solve(n):\n    return 2 * m")
    assert crashed.problems[0].title == "NameError at cell 2, line 2"
    page = student_page(crashed)
    assert "<script" not in page
    assert "Cell 2" in page
    repair = checked("x = 1", "\n" + RIGHT.replace(":", "")).result.repair
    assert (repair.score, repair.edits[0].place) == (1, "cell 2, line 2")
    located = checked("1 / 0", RIGHT.replace("*", "+")).result.located
    assert [each.place for each in located.edits] == ["cell 2, line 2"]


def test_rules_hold_though_another_cell_does_not_parse(checked, tmp_path):
    rule = "rules: [{forbid: {loops: true}, costs: 100%}]"
    assignment = as_notebook(tiny.write_doubling(tmp_path / "ruled", extra=rule))
    report = checked("def broken(:", RIGHT, "for _ in 'a':\n    pass", assignment=assignment)
    assert report.result.score == 0
    assert [each.place for each in report.problems[0].annotations] == ["cell 3, line 1"]


def test_an_endless_loop_in_a_cell_is_proved(checked):
    (problem,) = checked(RIGHT, "i = 0\nwhile i < 1:\n    i *= 2").problems
    assert "The `while` on cell 2, line 2 never ends" in problem.hints[0]


def test_a_python_file_cannot_pass_for_a_notebook(doubling, runner):
    source = as_python(notebook("def broken(:", RIGHT))
    assert grade_one(doubling, tiny.submission(source), runner).score == 0


def test_a_solved_notebook_wins_over_the_starter_but_not_over_the_file_that_is_asked_for(tmp_path):
    library = tiny.write_doubling(tmp_path / "library", extra="starter: starter.txt")
    (library / "starter.txt").write_text("def solve(n):\n    pass\n")
    work, assignment = hand_in(tmp_path / "work", RIGHT), load_assignment(library)
    (work / "task.py").write_text("def solve(n):\n    pass\n")
    assert read_submission(work, assignment).file == "task.ipynb"
    (work / "task.py").write_text("def solve(n):\n    return n\n")
    assert read_submission(work, assignment).file == "task.py"


@pytest.mark.parametrize(
    "content", [b"", b'{"cells": [', b"[]", b'{"cells": [1]}', b'{"worksheets": []}', b"[" * 10**5]
)
def test_a_damaged_notebook_holds_its_mark_alone(doubling, tmp_path, content):
    hand_in(tmp_path / "class/good", RIGHT)
    (hand_in(tmp_path / "class/bad") / "task.ipynb").write_bytes(content)
    graded = grader.grade(tmp_path / "class", doubling, out=tmp_path / "out")
    assert graded.finals == {"bad": None, "good": 1}
    assert "task.ipynb is " in (tmp_path / "out/students/bad.html").read_text()


SHARED = """
import os, random
random.seed(1)
loaded_by, seen = os.getpid(), []
open('data.txt', 'w').write('abc')
file = open('data.txt')
def solve():
    seen.append(1)
    return len(seen), file.read(), round(random.random(), 3), os.listdir('.').count('left')
"""


@pytest.mark.skipif(os.name != "posix", reason="only Linux shares a set-up")
def test_cases_share_one_run_of_the_notebook_and_see_nothing_of_each_other(runner, tmp_path):
    def case(number, run="solve()", hidden=False):
        steps = tiny.step("loaded_by"), tiny.step(run, returns="(1, 'abc', 0.134, 0)")
        return tiny.case(*steps, name=str(number), hidden=hidden)

    cases = [case(0), case(1), case(2, "(solve(), open('left', 'w'))[0]"), case(3), case(4, "os._exit(0)")]
    cases += [case(5), case(6, hidden=True), case(7, hidden=True)]
    assignment = tiny.assignment(*cases, hand_in="task.ipynb")
    result = grade_one(assignment, read_submission(hand_in(tmp_path, SHARED), assignment), runner)
    assert [each.passed for each in result.cases] == [True] * 4 + [False] + [True] * 3
    loaders = [each.observation.outcomes[0].returned for each in result.cases]
    assert loaders[0] == loaders[1] == loaders[2] != loaders[3]
    assert loaders[5] != loaders[6] == loaders[7]


def test_the_kit_checks_a_notebook(command, tmp_path):
    import subprocess
    import sys

    library = as_notebook(tiny.write_doubling(tmp_path / "library")).folder
    assert command("kit", library, "--out", tmp_path / "kit").returncode == 0
    assert json.loads((tmp_path / "kit/task.ipynb").read_bytes())["nbformat"] == 4
    hand_in(tmp_path / "kit", "x = 1", "def solve(n):\n    return n / 0")
    ran = subprocess.run([sys.executable, "check.pyz"], cwd=tmp_path / "kit", capture_output=True, text=True)
    assert "ZeroDivisionError at cell 2, line 2" in ran.stdout
