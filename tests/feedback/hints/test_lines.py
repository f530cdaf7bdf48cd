"""A problem names the line that a run points to, and no other."""

import json

import pytest
import tiny

from grader.feedback.diagnosis import examples_to_trace, report_on
from grader.model.assignment import ExpectedError
from grader.reports.pages.student import student_page
from grader.runner.run_and_mark import grade_many, grade_one
from grader.runner.store import Store

TWO = tiny.step("solve()", returns="2")
HELLO = tiny.step("solve()", prints="Hello\nBye\n")
REFUSES = tiny.step("solve()", raises=ExpectedError("ValueError", "No."))


@pytest.fixture
def report(runner):
    def report(source, step=TWO, seconds=30, siblings=None, **fields):
        assignment = tiny.assignment(tiny.case(step), limits={"seconds": seconds}, **fields)
        work = tiny.submission(source, **siblings or {})
        result = grade_one(assignment, work, runner, to_trace=examples_to_trace(assignment, runner.machine))
        return report_on(assignment, result, runner.machine)

    return report


def remarks(problem):
    return [(each.line, each.text) for each in problem.annotations if each.text]


@pytest.mark.parametrize(
    ("body", "step", "kind", "expected"),
    [
        ("print('Hello')\nprint('Hi')", HELLO, "wrong-answer", [(3, "This printed `Hi`")]),
        ("print('Hello ')\nprint('Bye')", HELLO, "whitespace", [(2, "This printed `Hello `")]),
        ("print('Hello')\nprint(7)\nprint('Bye')", HELLO, "extra-output", [(3, "This printed `7`")]),
        (
            "for word in 'Hello', 'Bye', 'Bye':\n    print(word)",
            HELLO,
            "repeated-output",
            [(3, "This printed `Bye` more than once.")],
        ),
        (
            "print('Hello')\nprint('Bye')\nprint('Bye')",
            HELLO,
            "repeated-output",
            [(3, "This printed `Bye`"), (4, "This printed it again.")],
        ),
        ("x = 1\nprint(2)", TWO, "printed-not-returned", [(3, "This printed `2`")]),
        ("if True:\n    return 3\nreturn 2", TWO, "wrong-answer", [(3, "This returned `3`")]),
        (
            "x = 'it returns'",
            TWO,
            "wrong-answer",
            [(2, "After this line the function ended with no `return`, and so gave `None`.")],
        ),
        (
            "x = [2]\nreturn x.sort()",
            TWO,
            "wrong-answer",
            [(3, "This returned `None`, as a list's `sort` always does.")],
        ),
        ("return 2", tiny.step("solve() + 1000", returns="2"), "wrong-answer", []),
        ("print('Oh')\nprint('No.')", REFUSES, "never-raised", [(3, "This printed `No.`")]),
    ],
)
def test_a_wrong_answer_points_to_where_it_came_from(report, body, step, kind, expected):
    source = "def solve():\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    (problem,) = report(source, step).problems
    assert (problem.kind, remarks(problem)) == (kind, expected)


@pytest.mark.parametrize(
    ("body", "held"),
    [
        ("row, i, other = (), 0, 1\nother = row[i]  # other", "`row = ()`, `i = 0`"),
        ("solve.rows = list(range(99))\nsolve.rows.pop(200)", "`solve.rows = <list of length 99>`"),
        ("ages, Ann = {'Bo': 3}, 1\nages['Ann']", "`ages = {'Bo': 3}`"),
        ("class Loud:\n    __repr__ = exit\nrow = [Loud()]\nrow[1]", "`row = <list of length 1>`"),
    ],
)
def test_a_crash_shows_the_variables_on_its_line_and_runs_no_code_for_it(report, body, held):
    source = "def solve():\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    (problem,) = report(source).problems
    assert problem.annotations[-1].text.endswith(f"`, with {held}")


def test_output_printed_twice_points_to_the_call_too_many(report):
    source = "class solve:\n def __init__(self):\n  self.show()\n def show(self):\n  print('Hello\\nBye')"
    (problem,) = report(source, tiny.step("solve().show()", prints="Hello\nBye\n")).problems
    assert (problem.kind, [each.line for each in problem.annotations]) == ("repeated-output", [3])


def test_output_that_a_second_run_does_not_repeat_names_no_line(report):
    (problem,) = report("import os\ndef solve():\n    print(os.urandom(9).hex())", HELLO).problems
    assert problem.annotations == ()


@pytest.mark.parametrize("leave", ["sys.exit()", "os._exit(0)"])
def test_an_exit_shows_the_exception_that_was_being_handled(report, leave):
    source = f"import os, sys\ndef solve():\n try:\n  raise ValueError('No.')\n except ValueError:\n  {leave}"
    (problem,) = report(source, REFUSES).problems
    (raised_at, raised), ended = remarks(problem)
    assert (raised_at, ended) == (4, (6, "This ended the program."))
    assert "`ValueError: No.`, which was still being handled" in raised


def test_a_timeout_shows_its_stack(report):
    (problem,) = report("def solve():\n    spin()\ndef spin():\n    while True: pass", seconds=0.5).problems
    assert [(each.function, each.line) for each in problem.annotations] == [("solve", 2), ("spin", 4)]


def test_code_that_keeps_asking_on_import_is_told_to_guard_its_call(report):
    source = "def ask():\n while True:\n  try: return input()\n  except EOFError: pass\nask()"
    (problem,) = report(source, seconds=0.5).problems
    assert problem.title == "Your file cannot be imported: your code keeps calling input()"
    assert remarks(problem) == [(3, "This asked for input again and again.")]
    assert "Line 5 of task.py" in problem.hints[-1] and "keep it" in problem.hints[-1]


@pytest.mark.parametrize(
    ("source", "step", "title", "line"),
    [
        ("def solve():\n sum = 0\n return sum([2])", TWO, "Your sum hides Python's own sum", 2),
        (
            "def solve():\n for max in 1, 2: pass\n return max(1, 2)",
            TWO,
            "Your max hides Python's own max",
            2,
        ),
        ("solve = list\nlen = 3", tiny.step("len(solve())"), "Your len hides Python's own len", 2),
        ("list = []\ndef solve():\n isinstance(2, list)", TWO, "Your list hides Python's own list", 1),
        ("import time\ntime = 3\ndef solve():\n time.time()", TWO, "Your time hides the module time", 2),
    ],
)
def test_a_name_that_hides_one_of_pythons_is_named(report, source, step, title, line):
    (problem,) = report(source, step).problems
    assert (problem.title, problem.annotations[0].line) == (title, line)


@pytest.mark.parametrize(
    "source",
    [
        "def other():\n sum = 0\ndef solve(size=3):\n return sum([size()])",
        "def solve():\n sum = 0\n return sum + 'a'",
        "def solve():\n time = 3\n return time.strip()",
        "import random\ndef solve():\n return random.randnt(1, 2)",
    ],
)
def test_a_name_is_not_blamed_for_another_error(report, source):
    assert [problem.kind for problem in report(source).problems] == ["crash"]


@pytest.mark.parametrize("use", ["import random\ndef solve(): random.seed()", "from random import seed"])
def test_a_file_that_hides_a_module_is_named(report, use):
    (problem,) = report(use, siblings={"random": "x = 1"}).problems
    assert "file random.py hides Python's module random" in problem.title


@pytest.mark.parametrize(
    ("source", "siblings", "place"),
    [
        (b"x = 1\ny = 'caf\xe9'\n", {}, "at line 2 of task.py"),
        ("x = 1\n".encode("utf-16"), {}, "at line 1 of task.py"),
        (b"import extra\n", {"extra": b"\n\nx = '\xe9'\n"}, "at line 3 of extra.py"),
        (b"import extra\n", {"extra": "x = 1\n".encode("utf-16")}, "at line 1 of extra.py"),
    ],
)
def test_a_file_that_python_cannot_decode_is_named(report, source, siblings, place):
    (problem,) = report(source, siblings=siblings).problems
    assert problem.title.endswith(f"Python cannot decode the text {place}")


def test_a_bad_escape_is_no_matter_of_encoding(report):
    (problem,) = report("path = 'C:\\Users'").problems
    assert problem.title.endswith("SyntaxError at line 1 of task.py")


def test_the_listing_of_the_code_shows_each_remark_as_text(report):
    page = student_page(report("def solve():\n    return '<b>'"))
    listing = page.partition('<ol class="source">')[2]
    assert 'id="L0-2" class="remarked"' in listing
    assert "This returned <code>&#39;&lt;b&gt;&#39;</code> (problem 1)" in listing


@pytest.mark.parametrize("format", ["text", "github", "junit", "gradescope", "ed"])
def test_every_format_names_the_line(command, tmp_path, format):
    library = tiny.write_doubling(tmp_path / "library")
    work = tiny.write_cohort(tmp_path, a="def solve(n):\n    n += 1\n    return n * 9\n") / "a"
    output = command("check", work, "--assignment", library, "--format", format, "--no-repairs")
    assert "task.py:3, in solve" in output.stdout


class Watched:
    """A pool that notes, for each case that it is sent, its code and whether it is traced."""

    def __init__(self, pool):
        self._pool, self.sent = pool, []

    def __getattr__(self, name):
        return getattr(self._pool, name)

    def submit(self, batch, *callbacks):
        self.sent += [
            (each["steps"][0]["expression"], each["traced"])
            for each in json.loads(batch)["cases"]
            if each["steps"]
        ]
        self._pool.submit(batch, *callbacks)


def test_one_example_is_traced_before_any_hidden_case_and_is_then_kept(runner, tmp_path):
    steps = {n: tiny.step(f"solve({n})", returns=str(n)) for n in (1, 2, 30, 40)}
    cases = [tiny.case(step, name=f"n{n}", hidden=n == 2) for n, step in steps.items()]
    assignment, work = tiny.assignment(*cases), tiny.submission("def solve(n):\n    return n + 1")
    to_trace = examples_to_trace(assignment, runner.machine)
    first, second = Watched(runner), Watched(runner)
    with Store(tmp_path) as store:
        (traced,) = grade_many(assignment, [work], first, store=store, to_trace=to_trace)
        (again,) = grade_many(assignment, [work], second, store=store, to_trace=to_trace)
        (plain,) = grade_many(assignment, [work], second, store=store)
    assert first.sent[3:] == [("solve(1)", True), ("solve(2)", False)]
    assert (second.sent, again) == ([], traced)
    assert traced.cases[0].steps[0].outcome.returned_at
    assert [(each.verdict, each.observation.seconds) for each in traced.cases] == [
        (each.verdict, each.observation.seconds) for each in plain.cases
    ]


def test_work_that_passes_runs_once(runner):
    assignment, pool = tiny.assignment(tiny.case(TWO)), Watched(runner)
    work = tiny.submission("def solve():\n    return 2")
    assert grade_one(assignment, work, pool, to_trace=examples_to_trace(assignment, runner.machine)).passed
    assert pool.sent == [("solve()", False)]
