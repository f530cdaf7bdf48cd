import json
import os

import pytest
import tiny

from grader.assignment import load_assignment
from grader.authoring.recorder import record
from grader.model.errors import GraderError
from grader.pipeline.check import reference_submission
from grader.runner.run_and_mark import grade_one

DESCRIPTION = "format: 1\ntitle: T\ndefines: echo\nreference: reference.py\nrubric: {a: 1}\n"
REFERENCE = """\
import os, sys

def echo(value):
    return value

def refuse():
    raise ValueError("no: never")

def number(text):
    return int(text)

def leave(*status):
    sys.exit(*status)

def complain(message):
    raise ValueError(message)

def chance():
    return os.urandom(16)
"""
# Gives the criterion a check, whatever the file under test holds.
OTHER = "cases: [{id: other, steps: [{run: echo(0), returns: 0, marks: a}]}]"


@pytest.fixture
def folder(tmp_path):
    for name, text in {
        "assignment.yaml": DESCRIPTION,
        "reference.py": REFERENCE,
        "other.yaml": OTHER,
    }.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def recorded(folder, runner):
    """Record a file of cases, and return its new text with the reasons for what was left."""

    def run(text):
        (folder / "cases.yaml").write_bytes(text.encode())
        entries = record(load_assignment(folder, unfinished=True), runner)
        problems = [entry.problem for entry in entries if entry.problem]
        if not problems:
            finished = load_assignment(folder)
            assert grade_one(finished, reference_submission(finished), runner).passed
            assert record(finished, runner) == []
        return (folder / "cases.yaml").read_bytes().decode(), problems

    return run


def steps(*lines):
    return "cases:\n- id: one\n  steps:\n" + "".join(f"  {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("run", "marks", "added"),
    [
        ("echo((1, 2))", "a", ["returns: (1, 2)"]),
        ("echo('no')", "a", ["returns: \"'no'\""]),
        ("echo(None)", "a", ["returns: None"]),
        ("echo(3)", None, ['returns: "3"']),
        ("echo(None)", None, []),
        ("echo(object())", None, []),
        ("x = echo(1)", None, []),
        ("assert echo(1)", "a", []),
        ("print('0111')", "a", ['prints: "0111\\n"']),
        ("print(1) or 2", "a", ['prints: "1\\n"', 'returns: "2"']),
        ("print('a\\n\\nb') or 2", "[a, a, a]", ["prints: |", "  a", "", "  b"]),
        ("print('a \\n b')", "a", ['prints: "\\', "   a \\n\\", '  \\ b\\n"']),
        ("refuse()", "a", ['raises: "ValueError: no: never"']),
        ("number('x')", "a", ["raises: ValueError"]),
        ("leave(1)", "a", ["exits: 1"]),
        ("leave()", "a", ["exits: 0"]),
        ("leave(-1)", "a", ["exits: 255"]),
        ("print(1) or leave('why')", "a", ['prints: "1\\n"', "exits: 1"]),
        ("os._exit(3)", "a", ["exits: 3"]),
    ],
)
def test_what_is_recorded(recorded, run, marks, added):
    after = [f"  marks: {marks}"] if marks else []
    expected = steps(f"- run: {run}", *(f"  {line}" for line in added), *after).replace("\n    \n", "\n\n")
    assert recorded(steps(f"- run: {run}", *after)) == (expected, [])


def test_every_plain_value_is_recorded(recorded):
    values = [
        *("frozenset({1, 2})", "frozenset()", "set()", "{frozenset({(1,)}): [set(), b'\\xff']}", "()"),
        *("1e999", "-1e999", "float('nan')", "{float('nan'), float('nan')}", "-0.0", "1e-320"),
        *("-1j", "1 - 2j", "complex(1e999, float('nan'))", "10**5000", "-(10**5000)"),
        *("bytearray(1)", "chr(0xD800) + chr(0x2028) + chr(0)"),
        "[[frozenset({1e999})] * 2, ['a row of some length', 'and another']]",
    ]  # fmt: skip
    text, problems = recorded(
        steps(*(f"- {{run: {json.dumps(f'echo({each})')}, marks: a}}" for each in values))
    )
    assert (problems, text.count("returns:")) == ([], len(values))


@pytest.mark.parametrize(("body", "score"), [("exit(1)", 1), ("exit(0)", 0), ("exit(2)", 0), ("pass", 0)])
def test_only_the_recorded_status_earns_the_mark(folder, recorded, runner, body, score):
    (folder / "other.yaml").unlink()
    recorded(steps("- {run: leave(1), marks: a}"))
    work = tiny.submission(f"from sys import exit\necho = None\ndef leave(status): {body}")
    assert grade_one(load_assignment(folder), work, runner).score == score


def test_doubtful_answers_are_recorded_with_a_warning(folder, runner):
    doubtful = {
        "echo(0.1 + 0.2 + 0.3)": "0.6000000000000001 is compared to its last digit",
        "echo([{1: 1e-7 / 3}])": "3.3333333333333334e-08 is compared",
        "print('mean', 2 / 3)": "0.6666666666666666 is compared",
        "complain(1 / 3)": "0.3333333333333333 is compared",
        "print(1) or object()": "<object object>, is not checked",
    }
    sound = ["echo(0.6)", "echo(round(1 / 3, 9))", "echo(2.0**50)", "echo(7**30)", "echo(1.25e-12)"]
    runs = [*doubtful, *sound]
    (folder / "cases.yaml").write_text(steps(*(f"- {{run: {json.dumps(run)}, marks: a}}" for run in runs)))
    doubts = {each.answer.run: each.doubts for each in record(load_assignment(folder), runner)}
    assert [doubts[run] for run in sound] == [()] * len(sound)
    for run, words in doubtful.items():
        assert words in doubts[run][0]


def test_the_command_shows_its_warnings(folder, command):
    (folder / "cases.yaml").write_text(steps("- run: echo(0.1 * 3)", "- run: echo(None)", "  marks: a"))
    done = command("record", folder)
    assert done.returncode == 0
    assert "cases.yaml:4: warning: 0.30000000000000004 is compared" in done.stdout
    assert "cases.yaml:6: warning: an empty function earns marks" in done.stdout


# What record must add stands between the guillemets.
LAYOUT = """\
# Café ☕ 😀
cases:

    -   id: one   # odd indentation
        steps:
            -   marks: a
                run:   'echo(1)'   # stays on its line«
                returns: "1"»
            # between steps

            -   run: |
                    x = 2  # code, not a comment
                    echo(x)«
                returns: "2"»


            - {run: echo(3)«, returns: "3"» , marks: a}
            - {run: "print(4, 5, sep='\\\\n')"«, prints: "4\\n5\\n"»,
               marks: [a, a]}
            - run: &twice
                echo(
                6)«
              returns: "6"»
            - run: *twice  # an alias«
              returns: "6"»
            - {run: *twice«, returns: "6"»}
            - run: print(7, 8, sep='\\n')«
              prints: "7\\n8\\n"»
                        # a block of text would swallow this
            - any_of:
                - run: echo(9)«
                  returns: "9"»
                - {run: echo(10), returns: 10}
            - run: print(11) or 12
              prints: 11
            - &shared
              run: echo(13)«
              returns: "13"»
    -   id: two
        steps: [*shared]
    -   id: three
        steps:
        - run: print(14, 15, sep='\\n')«
          prints: |
            14
            15»"""


@pytest.mark.parametrize(
    ("start", "newline", "end"), [("", "\n", "\n"), ("\ufeff", "\r\n", "\r\n"), ("---\n", "\n", "")]
)
def test_only_the_expectations_are_added(recorded, start, newline, end):
    pieces = (start + LAYOUT.replace("\n", newline) + end).replace("»", "«").split("«")
    assert recorded("".join(pieces[::2])) == ("".join(pieces), [])


def test_a_wrong_expectation_is_not_overwritten(folder, runner):
    (folder / "cases.yaml").write_text(text := steps("- {run: echo(1), returns: 2}"))
    assert record(load_assignment(folder), runner) == []
    assert (folder / "cases.yaml").read_text() == text


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["- run: ecko(1)"], "the step itself raises NameError"),
        (["- {run: echo(object()), marks: a}"], "no literal can equal"),
        (["- {run: print(1), marks: [a, a]}"], "2 marks, 1 lines"),
        (["- {run: refuse(), marks: [a]}"], "a list of marks scores printed lines"),
        (["- run: chance()"], "different results"),
        (["- run: os.abort()"], "did not finish step 1"),
        (["- {run: leave(1), marks: [a]}"], "it exits, but a list of marks"),
        (["- {run: 'echo([range(3)])', marks: a}"], "[<range object>], which no literal can equal"),
        (["- {run: 'echo([0] * 10**6)', marks: a}"], "very large list"),
        (["- run: print(object())"], "address in memory"),
        (["- run: repr(echo)"], "address in memory"),
        (["- run: complain('a' + chr(10))"], "cannot hold the message"),
        (["- {run: refuse(), returns: 1}", "- run: echo(1)"], "step 1 raises an exception"),
    ],
)
def test_what_must_not_become_an_answer_is_left(recorded, lines, cause):
    text, (problem,) = recorded(steps(*lines))
    assert text == steps(*lines)
    assert cause in problem


def test_recording_goes_on_after_an_exception_that_it_recorded(recorded):
    text, _ = recorded(steps("- run: refuse()", "- run: leave(2)", "- run: echo(1)"))
    assert text.endswith('returns: "1"\n')


def test_a_reference_that_does_not_load_records_nothing(folder, recorded):
    (folder / "reference.py").write_text("def echo(:\n")
    with pytest.raises(GraderError, match=r"reference\.py did not run.*SyntaxError"):
        recorded(steps("- run: echo(1)"))


def test_a_translation_leaves_the_files_it_borrows(folder, runner):
    (folder / "cases.yaml").write_text(text := steps("- run: echo(1)"))
    (edition := folder / "edition").mkdir()
    translates = "translates: {from: .., words: {one: een}}\n"
    (edition / "assignment.yaml").write_text(
        DESCRIPTION.replace("reference.py", "../reference.py") + translates
    )
    assert record(load_assignment(edition, unfinished=True), runner) == []
    assert (folder / "cases.yaml").read_text() == text


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_private_file_stays_private(folder, recorded):
    (folder / "cases.yaml").touch(0o600)
    recorded(steps("- run: echo(1)"))
    assert (folder / "cases.yaml").stat().st_mode & 0o777 == 0o600


def test_the_command_records_what_it_can_and_names_the_rest(folder, cli):
    (folder / "cases.yaml").write_text(steps("- run: echo(1)", "- run: ecko(2)"))
    done = cli("record", cwd=folder)
    assert done.returncode == 1
    assert (
        "cases.yaml:4: echo(1) returns 1\ncases.yaml:6: not recorded: the step itself raises" in done.stdout
    )
    assert (folder / "cases.yaml").read_text() == steps("- run: echo(1)", '  returns: "1"', "- run: ecko(2)")
