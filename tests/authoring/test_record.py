import os

import pytest

from grader.authoring.recording import record
from grader.errors import GraderError
from grader.grading import grade_one, reference_submission
from grader.library import load_assignment

DESCRIPTION = "format: 1\ntitle: T\ndefines: echo\nreference: reference.py\nrubric: {a: 1}\n"
REFERENCE = """\
import os

def echo(value):
    return value

def refuse():
    raise ValueError("no: never")

def number(text):
    return int(text)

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
    ],
)
def test_what_is_recorded(recorded, run, marks, added):
    after = [f"  marks: {marks}"] if marks else []
    expected = steps(f"- run: {run}", *(f"  {line}" for line in added), *after).replace("\n    \n", "\n\n")
    assert recorded(steps(f"- run: {run}", *after)) == (expected, [])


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
        (["- run: os._exit(1)"], "did not finish step 1"),
        (["- {run: refuse(), returns: 1}", "- run: echo(1)"], "step 1 raises an exception"),
    ],
)
def test_what_must_not_become_an_answer_is_left(recorded, lines, cause):
    text, (problem,) = recorded(steps(*lines))
    assert text == steps(*lines)
    assert cause in problem


def test_recording_goes_on_after_an_exception_that_it_recorded(recorded):
    text, _ = recorded(steps("- run: refuse()", "- run: echo(1)"))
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
