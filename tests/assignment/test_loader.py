import re

import pytest
import tiny

from grader import GraderError, load_assignment
from grader.assignment.python_code import split_code
from grader.model.assignment import Answer, ExpectedError, Limits
from grader.model.literal import literal

GOOD = "cases:\n- id: a\n  steps:\n  - run: solve()\n    marks: only\n"


@pytest.mark.parametrize(
    ("more", "line", "cause"),
    [
        ("    print: x", 6, "unknown key 'print'. Did you mean 'prints'?"),
        ("  hiden: true", 6, "Did you mean 'hidden'?"),
        ("    run: again()", 6, "duplicate key 'run', first on line 4"),
        ("- id: a\n  steps: [{run: x}]", 6, "duplicate id 'a', first at"),
        ("  - run: x\n    marks: onyl", 7, "'onyl' is not in the rubric. Did you mean 'only'?"),
        ("  files: {../up: x}", 6, "not a plain path inside the working directory"),
        ("  files: {/root: x}", 6, "not a plain path"),
        ("  files: {'..\\up': x}", 6, "not a plain path"),
        ("  files: {'C:x': x}", 6, "not a plain path"),
        ("  files: {a: x, a/b: x}", 6, "both a file and a folder"),
        ("  given: {not a name: x}", 6, "cannot be the name of a variable"),
        ("  hidden: maybe", 6, "must be true or false"),
        ("    returns: yes please", 6, "must be a Python literal"),
        ("    returns: [1, 2]", 6, "must be text. Put it in quotes"),
        ("    raises: Error: bad", 6, "put text that holds ': ' in quotes"),
        ("    raises: no such class", 6, "must be a class name"),
        ("    returns: '1'\n    raises: Error", 7, "'raises' cannot stand beside 'returns'"),
        ("    returns: '1'\n    exits: 0", 7, "'exits' cannot stand beside 'returns'"),
        ("    raises: Error\n    exits: 0", 7, "'exits' cannot stand beside 'raises'"),
        ("    exits: 256", 6, "a number from 0 to 255, nonzero or asking"),
        ("    exits: -1", 6, "a number from 0 to 255, nonzero or asking"),
        ("    returns: frozenset(open('x'))", 6, "must be a Python literal"),
        ("    returns: bytearray(99999999999)", 6, "must be a Python literal"),
        ("  - {run: x, prints: a, exits: 0, marks: [only]}", 6, "goes with the text of 'prints' alone"),
        ("    prints: x\n    any_of: [{prints: y}]", 6, "cannot stand beside 'any_of'"),
        ("    any_of: []", 6, "leaves no right answer"),
        ("  - run: solve(", 6, "not valid Python"),
        ("  - run: return 1", 6, "not valid Python"),
        ("  - prints: x", 6, "'run' is missing"),
        ("  - run: x\n    prints: one line\n    marks: [only, only]", 8, "2 marks, 1 lines"),
        ("- id: two words\n  steps: [{run: x}]", 6, "an id is one word"),
        ("- id: b\n  steps: []", 7, "at least one step"),
        ("- id: b", 6, "'steps' is missing"),
        ("\tabout: x", 6, "spaces, not tabs"),
        ("  about:\xa0pasted\n  why: x", 7, "no-break space"),
        ("```", 6, "Markdown fence"),
        ("format: 2\nnew_key: x", 6, "format 2 needs a later grader"),
    ],
)
def test_a_mistake_in_a_case_gives_file_line_and_cause(tmp_path, more, line, cause):
    folder = tiny.write_library(tmp_path, GOOD + more + "\n")
    with pytest.raises(GraderError, match=rf"cases\.yaml:{line}: .*{re.escape(cause)}"):
        load_assignment(folder)


@pytest.mark.parametrize(
    ("rubric", "extra", "line", "cause"),
    [
        ("\n  only: 1\n  spare: 1", "", 7, "'spare' has no checks"),
        ("{only: 0}", "", 5, "more than 0"),
        ("\n  only: 1,5", "", 6, "a number such as 2 or 1.5"),
        ("{only: 1e999999999}", "", 5, "a number such as"),
        ("{only: 1}", "limits: {second: 3}", 6, "Did you mean 'seconds'?"),
        ("{only: 1}", "limits: {memory_mb: 1.5}", 6, "a whole number"),
        ("{only: 1}", "reference: absent.py", 6, "does not exist"),
        ("{only: 1}", "title: Again", 6, "duplicate key 'title'"),
    ],
)
def test_a_mistake_in_the_description_does_too(tmp_path, rubric, extra, line, cause):
    with pytest.raises(GraderError, match=rf"assignment\.yaml:{line}: .*{re.escape(cause)}"):
        load_assignment(tiny.write_library(tmp_path, GOOD, extra, rubric))


@pytest.mark.parametrize(
    "text", ["0111", "no", "1e3", "null", "~", "1_000", "12:30", "2026-01-01", "0x1F", "1.10"]
)
def test_text_stays_text(tmp_path, text):
    cases = GOOD.replace("id: a", f"id: {text}") + f"    prints: {text}\n  files:\n    a: {text}\n"
    (case,) = load_assignment(tiny.write_library(tmp_path, cases)).cases
    assert (case.id, case.files, case.steps[0].answers[0].prints) == (text, {"a": text}, text)


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_as_an_editor_saves_it_reads_the_same(tmp_path, encoding, newline):
    text = GOOD + "    prints: |\n      é\n      b\n"
    clean = load_assignment(tiny.write_library(tmp_path, text)).cases
    (tmp_path / "cases.yaml").write_text(text, encoding=encoding, newline=newline)
    assert load_assignment(tmp_path).cases == clean


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("inf", 1e999),
        ("-float('inf')", -1e999),
        ("[nan]", [float("nan")]),
        ("frozenset([1])", frozenset({1})),
    ],
)
def test_a_value_without_a_literal_can_be_typed_in_the_usual_ways(tmp_path, text, value):
    (case,) = load_assignment(tiny.write_library(tmp_path, GOOD + f'    returns: "{text}"\n')).cases
    assert case.steps[0].answers[0].returns == literal(value)


def test_another_encoding_is_named(tmp_path):
    (tiny.write_library(tmp_path, GOOD) / "cases.yaml").write_text(
        GOOD + "  about: café x\n", encoding="cp1252"
    )
    with pytest.raises(GraderError, match=r"cases\.yaml:6: .*UTF-8"):
        load_assignment(tmp_path)


def test_cases_in_a_misnamed_file_are_not_dropped_silently(tmp_path):
    (tiny.write_library(tmp_path, GOOD) / "more.yml").write_text(GOOD)
    with pytest.raises(GraderError, match=r"more\.yml: rename it"):
        load_assignment(tmp_path)


def test_an_unknown_assignment_suggests_the_nearest():
    with pytest.raises(GraderError, match="Did you mean 'labyrinth'"):
        load_assignment("labirynth")


def test_format_1_opens_whole(tmp_path):
    """Every key of format 1. Every later release must read this the same."""
    cases = """
        format: 1
        cases:
          - id: all
            about: What for
            why: Because
            hint: Try this
            hidden: true
            files: {a.txt: "1\\r\\n"}
            given: {s: text}
            stdin: typed
            steps:
              - {run: solve(), prints: "a\\nb\\n", marks: [only, only]}
              - {run: solve(), raises: "KeyError: 'a: b'"}
              - run: solve()
                any_of: [{returns: "( 1,2 )"}, {run: other, raises: KeyError, original_only: true}]
    """
    extra = """
        reference: cases.yaml
        starter: cases.yaml
        toolkit: .
        limits: {seconds: 0.5, memory_mb: 2, output_kb: 3, disk_mb: 4}
        max_bytes: 5
        files: {shared: x}
        silent_import: true
    """
    assignment = load_assignment(tiny.write_library(tmp_path, cases, extra, "{only: 0.1}"))
    assert (assignment.limits, assignment.max_bytes, assignment.files) == (
        Limits(0.5, 2, 3, 4),
        5,
        {"shared": "x"},
    )
    assert (assignment.max_score * 10, assignment.silent_import, assignment.hidden_cases) == (1, True, 1)
    (case,) = assignment.cases
    assert (case.about, case.why, case.hint, case.hidden) == ("What for", "Because", "Try this", True)
    assert (case.files, case.given, case.stdin) == ({"a.txt": "1\r\n"}, {"s": "text"}, "typed")
    assert [step.answers for step in case.steps] == [
        (Answer("solve()", "a\nb\n"),),
        (Answer("solve()", raises=ExpectedError("KeyError", "'a: b'")),),
        (Answer("solve()", returns="(1, 2)"), Answer("other", raises=ExpectedError("KeyError"))),
    ]


def test_a_translation_replaces_whole_texts_and_refuses_one_that_matches_nothing(tmp_path):
    cases = "cases: [{id: a, topic: a cell, hint: Fill a cell., steps: [{run: f(), marks: only}]}]"
    tiny.write_library(tmp_path / "english", cases)
    translates = "translates: {from: ../english, words: {cell: cel}, texts: {%s: een cel}}"
    (case,) = load_assignment(tiny.write_library(tmp_path / "nl", "cases: []", translates % "a cell")).cases
    assert (case.topic, case.hint) == ("een cel", "Fill a cel.")
    with pytest.raises(GraderError, match=r"assignment.yaml:\d+: no translated case has 'one cell'"):
        load_assignment(tiny.write_library(tmp_path / "stale", "cases: []", translates % "one cell"))


def test_a_translation_replaces_whole_words_and_drops_what_only_the_original_accepts(tmp_path):
    cases = """
        cases:
          - id: a
            given: {s: cell}
            steps:
              - run: cell(cells)
                any_of: [{prints: "cell:"}, {returns: "1", original_only: true}]
                marks: only
    """
    tiny.write_library(tmp_path / "english", cases)
    dutch = tiny.write_library(
        tmp_path / "dutch", "cases: []", "translates: {from: ../english, words: {cell: cel}}"
    )
    (case,) = load_assignment(dutch).cases
    assert (case.given, case.steps[0].answers) == ({"s": "cell"}, (Answer("cel(cells)", "cel:"),))


@pytest.mark.parametrize(
    ("code", "statements", "expression"),
    [
        ("f()", "", "f()"),
        ("x = 1", "x = 1", ""),
        ("é = 'é'; (é +\n 'x');", "é = 'é'; ", "(é +\n 'x')"),
        ("for x in y:\n    f(x)\n(a), b  # why", "for x in y:\n    f(x)\n", "(a), b"),
        ("f();  # why", "", "f()"),
    ],
)
def test_the_last_expression_is_the_value(code, statements, expression):
    assert split_code(code) == (statements, expression)


def test_a_translation_has_the_files_prompts_and_setup_that_the_borrowed_cases_need(tmp_path):
    extra = "files: {in.txt: {from: in.txt}}\nprompts: ignore\nsetup: word = 1\n"
    (tiny.write_doubling(tmp_path / "original", extra=extra) / "in.txt").write_text("a word")
    translates = "translates: {from: ../original, words: {word: woord}}\n"
    edition = load_assignment(tiny.write_library(tmp_path / "edition", "cases: []", translates))
    assert (edition.files, edition.prompts, edition.setup) == ({"in.txt": "a word"}, "ignore", "woord = 1")
    assert edition.data_files == ((tmp_path / "original/in.txt").resolve(),)

    own = translates + "files: {}\nprompts: keep\nsetup: pass\n"
    edition = load_assignment(tiny.write_library(tmp_path / "edition", "cases: []", own))
    assert (edition.files, edition.prompts, edition.setup, edition.data_files) == ({}, "keep", "pass", ())
