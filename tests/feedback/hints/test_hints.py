"""Each mistake is told once, with the hint that fits it and no other."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.feedback.hints.wrong_output import typo
from grader.feedback.problems import diagnose
from grader.judge import mark_case
from grader.model.observation import Observation, Outcome, Raised
from grader.model.results import Annotation
from grader.model.submission import Submission
from grader.model.trace import Frame
from grader.runner.run_and_mark import grade_one

SKY = 'print(f"The sky has {phrase}.")'
ROWS = 'print(f"Rows counted: {len(self.rows)}")'
PLACE = 'return (r, row.index("*"))'
SIZE = "return sum(map(len, self.rows))"
EMPTY = 'raise TallyError("Nothing there.")'
BAD = 'raise TallyError("Bad character.")'

MISTAKES = [
    ((SKY, SKY.replace(".", ". ")), "whitespace", "ends with a space"),
    ((SKY, SKY.replace("sky ", "sky  ")), "whitespace", "`sky  has`"),
    ((ROWS, f"{ROWS}; print()"), "whitespace", "blank line too many"),
    ((SKY, SKY.replace("The", "the")), "letter-case", "Write `The` where you have `the`"),
    ((SKY, SKY.replace(".", "")), "punctuation", "final `.` is missing"),
    ((SKY, SKY.replace("The", "\\ufeffThe")), "invisible", "\\ufeff"),
    (("counted", "coutned"), "wording", "Write `counted:` where you have `coutned:`"),
    ((SKY, f'print("RESULTS"); {SKY}'), "extra-output", "also prints `RESULTS`"),
    (("read().split()", "read().split(); print(self.rows)"), "extra-output", "never compared"),
    ((ROWS, "pass"), "missing-output", "Rows counted"),
    ((SKY, "pass", ROWS, f"{ROWS}; {SKY}"), "order", "order"),
    ((SKY, "pass", ROWS, "pass"), "no-output", "leaves out `The sky has"),
    (
        (SKY, "pass", ROWS, 'return f"The sky has {phrase}.\\nRows counted: {len(self.rows)}"'),
        "returned-not-printed",
        "`report`",
    ),
    ((SIZE, "print(sum(map(len, self.rows)))"), "printed-not-returned", "`size`"),
    ((SIZE, "sum(map(len, self.rows))"), "wrong-answer", "Wrong answer for size"),
    ((SIZE, "return 7"), "same-answer", "Each public case"),
    ((SIZE, SIZE + " + 1"), "wrong-answer", "Wrong answer for size"),
    ((SIZE, "return str(sum(map(len, self.rows)))"), "wrong-type", "A str where an int"),
    ((PLACE, 'return [r, row.index("*")]'), "wrong-type", "A list where a tuple"),
    ((EMPTY, BAD), "other-error", "`TallyError: Bad character.` where `TallyError: Nothing there.`"),
    (("Nothing there.", "Nothing there"), "punctuation", "final `.`"),
    (("Nothing there.", "The file is empty."), "wrong-message", "where `TallyError: Nothing there.`"),
    (("raise TallyError", "raise ValueError"), "wrong-class", "must be named `TallyError`"),
    ((EMPTY, EMPTY.replace("raise ", "")), "accepted", "raises nothing where `TallyError: Nothing there.`"),
    (("raise TallyError", "print"), "never-raised", "no `TallyError` reaches the caller"),
    ((EMPTY, "pass"), "accepted", "TallyError: Nothing there."),
    ((EMPTY, "import sys; sys.exit(1)"), "exit", "exits where `TallyError: Nothing there.`"),
    (("if not self.rows", "if len(self.rows) in (0, 3)"), "refused", "raises `TallyError: Nothing there.`"),
    ((SIZE, "return self.size()"), "recursion", "use a loop"),
    ((SIZE, "return self.rows[99]"), "crash", "IndexError at line 27 of tally.py"),
    ((SIZE, "return input()"), "input", "input()"),
    ((SIZE, "import no_such_package"), "missing-package", "`no_such_package`"),
    ((SIZE, "import os; os._exit(3)"), "died", "Python itself stopped"),
    ((SIZE, "return bytearray(2**40)"), "memory-limit", "1536 MB"),
    ((SIZE, "print('x' * 300_000)"), "output-limit", "more than 256 KB"),
    (("open(name)", "open('/home/me/sky.txt')"), "crash", "FileNotFoundError at line 7"),
    (("class Tally:", "class tally:"), "undefined-name", "The name Tally is not defined"),
    (("def first_star", "def firstStar"), "undefined-name", "Tally has no first_star"),
    (("def __init__", "def _init_"), "signature", "Tally takes other arguments"),
    ((SIZE, "return sum(map(len, rows))"), "crash", "NameError at line 27"),
    ((ROWS, f"print({ROWS})"), "extra-output", "also prints `None`"),
    (("def size(self)", "def size()"), "signature", "do not fit the call `sky.size()`"),
]


def told(problem):
    return " ".join((problem.title, problem.contrast, *problem.hints))


@pytest.mark.parametrize(("changes", "kind", "words"), MISTAKES, ids=[each[1] for each in MISTAKES])
def test_one_mistake_is_one_problem_that_accounts_for_every_lost_mark(tally, grade, changes, kind, words):
    result = grade(*changes)
    problems = diagnose(tally, result).problems
    assert [problem.kind for problem in problems] == [kind]
    assert words in told(problems[0])
    assert problems[0].cases == tuple(each.case.id for each in result.cases if not each.passed)
    assert problems[0].cost == tally.max_score - result.score


@pytest.mark.parametrize(
    ("after", "words", "line"),
    [
        ("def broken(:\n", "SyntaxError at line 28", "def broken(:"),
        ("name = input('File? ')\n", "waits for input()", "name = input('File? ')"),
        (
            "Tally('mine.txt').report()\n",
            "Line 28 of tally.py runs as soon as your file is imported",
            "with open(name) as file:",
        ),
        ("import no_such_package\n", "no_such_package is missing", "import no_such_package"),
        ("raise SystemExit\n", "under `if __name__ == '__main__':`", "raise SystemExit"),
    ],
)
def test_a_failed_import_is_told_once_at_the_students_line(tally, grade, after, words, line):
    feedback = diagnose(tally, grade(after=after).redacted())
    (problem,) = feedback.problems
    assert (problem.kind, problem.annotations[-1].code, feedback.hidden_summary) == ("did-not-load", line, "")
    assert words in told(problem)


def test_a_timeout_bears_the_cost_of_the_cases_that_it_cut_off(tally, grade):
    result = grade(SKY, "while stars == 3: pass\n        " + SKY, seconds=0.5, max_timeouts=1)
    (problem,) = diagnose(tally, result).problems
    assert (problem.kind, problem.cases) == ("timeout", ("three",))
    assert problem.cost == tally.max_score - result.score
    assert "skipped 7 cases" in told(problem)


def test_nothing_to_grade(tally, runner):
    feedback = diagnose(tally, grade_one(tally, Submission("nobody"), runner).redacted())
    assert ([problem.kind for problem in feedback.problems], feedback.hidden_summary) == (["missing"], "")


def test_problems_come_costliest_first_with_their_smallest_example(tally, grade):
    size, case = diagnose(tally, grade("Nothing", "nothing", SIZE, SIZE + " * 2")).problems
    assert (size.cost, size.example.case.id, size.example.criterion) == (2, "right", "size")
    assert (case.cost, case.kind) == (Fraction(2, 3), "letter-case")


def test_one_slip_of_spacing_is_told_once_whatever_follows_it(tally, grade):
    (problem,) = diagnose(tally, grade("sky has", "sky has ")).problems
    assert sum(hint.startswith("Write") for hint in problem.hints) == 1


def test_an_exception_annotates_the_line_that_raised_it(tally, grade):
    crash, wrong = diagnose(tally, grade(SIZE, "return self.rows[99]", "Nothing there.", "No.")).problems
    assert crash.annotations == (
        Annotation(
            "tally.py",
            27,
            "This raised `IndexError: list index out of range`, with `self.rows = ['.*']`",
            "run",
            "return self.rows[99]",
            "size",
        ),
    )
    assert (crash.mistake, crash.place) == ("IndexError", " at line 27 of tally.py")
    assert [(each.line, each.text) for each in wrong.annotations] == [(10, "This raised `TallyError: No.`")]
    assert diagnose(tally, grade(SIZE, SIZE + " + 1")).problems[0].annotations == ()


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ("x = -5", "x = 5"),
        ("1.5 metres", "15 metres"),
        ("0.5", "5"),
        ("1.05 metres", "1.5 metres"),
        ("10 metres", "1.0 metres"),
        ("1 23", "12 3"),
        ("x > 3", "x < 3"),
        ("# #", "## "),
        ("5 is prime", "5 is not prime"),
        ("It has 3 gates.", "It has 4 gate."),
        ("It has no gate.", "It has a single gate."),
        ("It has no gate.", "It has 1 gates."),
        ("The input is valid.", "The input is invalid."),
    ],
)
def test_another_answer_is_never_called_a_near_miss(expected, actual):
    assert typo(expected, actual) is None


def test_a_student_who_fails_only_hidden_cases_learns_the_criteria_and_nothing_else(tally, grade):
    result = grade('.count("*")', '.replace("****", "*").count("*")').redacted()
    feedback = diagnose(tally, result)
    assert feedback.problems == ()
    assert "stars" in feedback.hidden_summary


def test_a_students_hints_do_not_draw_on_the_assignments_hidden_cases(tally, grade):
    secret = tally.with_cases(
        replace(case, hidden=case.hidden or case.id == "letter") for case in tally.cases
    )
    result = grade(EMPTY, BAD, assignment=secret)
    assert diagnose(secret, result, reveal=False).problems[0].kind == "wrong-message"
    assert diagnose(tally, grade(EMPTY, BAD), reveal=False).problems[0].kind == "other-error"


FORGED = st.text("[](),'\"\\ 019-.xN{u\n\x00\ud800", max_size=14) | st.sampled_from(
    ["9" * 5000, "[" * 9000, "'\\" * 9000]
)
FRAMES = st.builds(Frame, st.sampled_from(["tally.py", "../x"]), st.integers(-1, 99), FORGED)
NAMES = st.sampled_from(["TallyError", "NameError", "TypeError", "FileNotFoundError", "SyntaxError", ""])
RAISED = st.builds(Raised, st.tuples(NAMES), FORGED, st.lists(FRAMES, max_size=2).map(tuple))
OUTCOMES = st.builds(Outcome, FORGED, FORGED) | st.builds(Outcome, FORGED, st.none(), st.none() | RAISED)


@pytest.fixture(scope="module")
def correct(grade):
    return grade()


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(outcomes=st.lists(OUTCOMES, max_size=3))
def test_any_observation_gets_a_problem_and_only_real_source_lines(tally, correct, outcomes):
    observation = Observation("died", Outcome(returned="None"), tuple(outcomes))
    cases = tuple(mark_case(tally, case, observation) for case in tally.cases)
    problems = diagnose(tally, replace(correct, cases=cases)).problems
    assert {id for problem in problems for id in problem.cases} == {
        each.case.id for each in cases if not each.passed
    }
    assert all(
        line.file == "tally.py" and 1 <= line.line <= 27
        for problem in problems
        for line in problem.annotations
    )
    wrong = [
        step for each in cases for step in each.steps if not step.matched and not step.outcome.interrupted
    ]
    assert all(step.mismatches for step in wrong)
