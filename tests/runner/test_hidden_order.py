"""The clock and the system's counters pass from case to case, so what a student sees must come first."""

import pytest
import tiny

from grader.runner.quick_run import QuickRun
from grader.runner.run_and_mark import grade_many

SOURCE = """
    import time
    def solve():
        started = time.monotonic_ns()
        time.sleep(0.01)
        return started, time.monotonic_ns()
"""


@pytest.mark.parametrize("students", [1, 5])
def test_no_hidden_case_starts_before_every_public_one_has_ended(runner, students):
    cases = [tiny.case("solve()", name=str(n), hidden=n % 2 == 0, stdin=str(n)) for n in range(7)]
    cohort = [tiny.submission(SOURCE, f"s{number}") for number in range(students)]
    for result in grade_many(tiny.assignment(*cases), cohort, runner):
        times = {hidden: [] for hidden in (False, True)}
        for case in result.cases:
            times[case.case.hidden] += eval(case.steps[0].outcome.returned)
        assert max(times[False]) < min(times[True])


@pytest.mark.parametrize("max_timeouts", [1, 2])
@pytest.mark.parametrize("endless", [0, 1, 5])
def test_the_order_holds_among_cases_that_are_hurried_after_a_timeout(runner, endless, max_timeouts):
    cases = [
        tiny.case("while True: pass" if n == endless else "solve()", name=str(n), hidden=n % 2 == 0)
        for n in range(7)
    ]
    assignment = tiny.assignment(*cases, limits={"seconds": 0.3})
    observed = QuickRun(assignment, tiny.submission(SOURCE), runner, max_timeouts).observe()
    times = {hidden: [] for hidden in (False, True)}
    for number, (case, observation) in enumerate(zip(cases, observed.cases, strict=True)):
        if number != endless:
            times[case.hidden] += eval(observation.outcomes[0].returned)
    assert max(times[False]) < min(times[True])
