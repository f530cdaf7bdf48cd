"""What the bundled statements tell students is what the references do."""

import doctest
import re
import runpy

import pytest

from grader.assignment import load_assignment


def statement_and_reference(name):
    assignment = load_assignment(name)
    return assignment.task.read_text(encoding="utf-8"), runpy.run_path(str(assignment.reference))


@pytest.mark.parametrize("name", ["perfect-maze", "perfect-doolhof"])
def test_the_mazes_example_runs_as_shown(name):
    statement, reference = statement_and_reference(name)
    session = re.search(r"```pycon\n(.*?)```", statement, re.DOTALL)[1]
    example = doctest.DocTestParser().get_doctest(session, reference, name, None, 0)
    assert doctest.DocTestRunner(verbose=False).run(example) == (0, 12)


def test_the_labyrinths_example_prints_what_is_shown(tmp_path, capsys):
    statement, reference = statement_and_reference("labyrinth")
    digits, _, printed = re.findall(r"```text\n(.*?)```", statement, re.DOTALL)
    (tmp_path / "example.txt").write_text(digits)
    reference["Labyrinth"](tmp_path / "example.txt").display_features()
    assert capsys.readouterr().out == printed


def test_the_labyrinths_statement_has_every_wording():
    statement, reference = statement_and_reference("labyrinth")
    for line, phrases in enumerate(reference["PHRASES"], 1):
        assert f"| {line} | {' | '.join(phrases).format('N')} |" in statement
