"""A proved loop from the case's process to the card."""

import pytest
import tiny
from interpreters import other_pythons

from grader.assignment import load_assignment
from grader.feedback.problems import diagnose
from grader.runner import Runner
from grader.runner.run_and_mark import grade_many, grade_one
from grader.runner.store import Store

LONG = {"seconds": 20}
STUCK = "def solve():\n    i = 0\n    while i < 3:\n        i += i\n"


def graded(runner, source, limits=LONG, **fields):
    assignment = tiny.assignment(tiny.case(tiny.step("solve()", returns="1"), **fields), limits=limits)
    result = grade_one(assignment, tiny.submission(source), runner)
    return result, diagnose(assignment, result).problems


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        (STUCK, "The `while` on line 3 never ends: each pass leaves `i` at 0."),
        (
            "def solve(a='x', b=[1]):\n while a and b: b = b[:]",
            "The `while` on line 2 never ends: each pass leaves `a` at `'x'` and `b` at `[1]`.",
        ),
        (
            "def solve(a=0, b=1):\n while a != b:\n  a, b = b, a",
            "The `while` on line 2 never ends: after every 2 passes, all that it uses is as it was.",
        ),
        ("while True:\n pass", "The `while` on line 1 never ends: a pass changes nothing that it uses."),
    ],
)
def test_the_card_says_what_was_proved(runner, source, hint):
    result, (problem,) = graded(runner, source)
    assert result.cases[0].verdict == "timeout"
    assert problem.hints[0] == hint
    assert problem.annotations[-1].code.startswith("while")


def test_what_earlier_steps_earned_stands(runner):
    steps = tiny.step("print(1)", prints="1\n"), tiny.step("solve()"), tiny.step("1")
    result = grade_one(tiny.assignment(tiny.case(*steps), limits=LONG), tiny.submission(STUCK), runner)
    assert result.score * 3 == 1 and result.cases[0].observation.is_endless


def test_a_loop_that_is_not_proved_is_waited_for_and_its_while_is_named(runner):
    source = "def step(n):\n return n + 1\ndef solve(n=0):\n while n >= 0:\n  if True:\n   n = step(n)"
    result, (problem,) = graded(runner, source, {"seconds": 0.3})
    assert not result.cases[0].observation.is_endless
    assert (problem.title, problem.annotations[-1].line) == ("No answer within 0.3 s", 4)


def test_a_slow_program_at_the_recursion_limit_is_not_disturbed(runner):
    source = """
        import time
        def room():
            try:
                return room() + 1
            except RecursionError:
                return 0
        def dive(left, end):
            if left:
                return dive(left - 1, end)
            for _ in end:
                pass
            return 1
        def solve():
            return dive(room(), range(10_000_000))
    """
    assert graded(runner, source)[0].passed


def test_a_child_process_can_still_end_the_case(runner):
    source = """
        import os, time
        def solve():
            if os.fork() == 0:
                time.sleep(0.4)
                print("x" * 1_000_000)
                os._exit(0)
            while True:
                pass
    """
    assert graded(runner, source, LONG | {"processes": 1})[0].cases[0].verdict == "output-limit"


def test_a_claim_to_have_been_looking_buys_next_to_no_time(runner):
    source = r"""
        import os, time
        def solve():
            while time.process_time() < 0.8:
                os.write(4, b'\n{"event":"look","proof":null,"microseconds":9000000}\n')
                sum(range(100_000))
            return 1
    """
    assert graded(runner, source, {"seconds": 0.3})[0].cases[0].verdict == "timeout"


def test_a_proof_counts_towards_max_timeouts_and_is_stored_for_any_limit(runner, tmp_path):
    cases = [tiny.case("solve()", name=name) for name in "ab"]
    for seconds in (20, 30):
        with Store(tmp_path) as store:
            progress, assignment = [], tiny.assignment(*cases, limits={"seconds": seconds})
            (result,) = grade_many(assignment, [tiny.submission(STUCK)], runner, 1, progress.append, store)
        assert [each.verdict for each in result.cases] == ["timeout", "not-run"]
    assert progress[-1].cases_run == 0


@pytest.mark.parametrize("python", [None, *other_pythons()])
def test_it_works_without_a_fork_and_on_other_pythons(python):
    with Runner(python, jobs=1, sandbox=python is not None) as runner:
        for source in (STUCK, "def solve():\n while True: pass"):
            assert graded(runner, source)[0].cases[0].observation.is_endless


def test_a_case_can_have_its_own_time_limit(runner, tmp_path):
    line = "- {{id: {}, {} steps: [{{run: solve(), marks: only}}]}}\n"
    cases = (
        line.format("short", "seconds: 0.1,") + line.format("usual", "") + line.format("long", "seconds: 60,")
    )
    assignment = load_assignment(tiny.write_library(tmp_path, f"cases:\n{cases}", "limits: {seconds: 0.2}"))
    result = grade_one(assignment, tiny.submission("import time\nsolve = lambda: time.sleep(0.4)"), runner)
    assert [each.verdict for each in result.cases] == ["timeout", "timeout", "passed"]
    titles = [problem.title for problem in diagnose(assignment, result).problems]
    assert titles == ["No answer within 0.1 s", "No answer within 0.2 s"]
