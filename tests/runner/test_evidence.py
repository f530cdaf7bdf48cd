"""Where in the student's code a timeout, a line of output or an exit came from."""

import textwrap

import pytest
import tiny
from interpreters import python_that_starts_with

from grader.model.observation import lasting_calls
from grader.model.trace import Frame
from grader.runner import Runner
from grader.runner.actions import TRIAL
from grader.runner.extra_runs import observe_each, second_run, with_trace
from grader.runner.run_and_mark import grade_one
from grader.runner.store import Store

LIMIT = 0.2


@pytest.fixture(scope="module")
def without_signals(tmp_path_factory):
    """As on Windows."""
    python = python_that_starts_with(
        tmp_path_factory.mktemp("python"), "import faulthandler as f; del f.register"
    )
    with Runner(python, sandbox=False) as runner:
        yield runner


@pytest.fixture(params=["confined", "portable", "without_signals"])
def every(request):
    return request.getfixturevalue(request.param)


class Run:
    """One case of one program, whose first line is line 1."""

    def __init__(self, runner, source, *steps, limits=None, entry="task.py", siblings=None, **fields):
        self.runner, self.case = runner, tiny.case(*steps or ["solve()"], **fields)
        self.assignment = tiny.assignment(self.case, limits=limits)
        self.submission = tiny.submission(source.lstrip("\n"), entry=entry, **siblings or {})
        self.result = grade_one(self.assignment, self.submission, runner)
        self.seen = self.result.blocker or self.result.cases[0].observation
        self.last = [self.seen.setup, *self.seen.outcomes][-1]

    def traced(self, store=None):
        case = TRIAL if self.result.blocker else self.case
        inputs = second_run(self.assignment, case, self.seen)
        (again,) = observe_each(self.assignment, self.submission, [inputs], self.runner, store)
        return with_trace(self.seen, again)


def timed_out(runner, source, *steps, **fields):
    run = Run(runner, source, *steps, limits={"seconds": LIMIT}, **fields)
    assert run.seen.end == "timeout"
    return run


def places(stack):
    return [(frame.function, frame.line) for frame in stack]


@pytest.mark.parametrize(
    "stuck",
    ["while True: pass", "time.sleep(60)", "re.match('(a+)+b', 'a' * 99)"],
    ids=["loop", "sleep", "C"],
)
def test_a_timeout_has_its_stack(every, stuck):
    run = timed_out(every, f"import re, time\ndef solve():\n    work()\ndef work():\n    {stuck}")
    assert run.last.stopped_at == (Frame("task.py", 3, "solve"), Frame("task.py", 5, "work"))


def test_so_has_one_on_import_in_any_language(either):
    source = "import 迷路\n迷路.zoé()"
    run = timed_out(either, source, siblings={"迷路": "def zoé():\n    while True: pass"})
    assert run.result.setup.stopped_at == (Frame("task.py", 2, "<module>"), Frame("迷路.py", 2, "zoé"))


def test_a_loop_is_named_and_not_the_function_that_it_calls(confined):
    source = """
        import time
        def solve():
            while True:
                look()
                look()
        def look():
            time.sleep(0.011)
    """
    assert places(timed_out(confined, source).last.stopped_at) in ([("solve", 4)], [("solve", 5)])


def test_a_thread_that_the_program_waits_for_is_followed(confined):
    source = """
        import threading, time
        def solve():
            thread = threading.Thread(target=work)
            thread.start()
            thread.join()
        def work():
            time.sleep(60)
    """
    assert places(timed_out(confined, source).last.stopped_at) == [("work", 7)]


def test_a_stack_too_deep_to_sample_whole_keeps_its_inner_calls(confined):
    source = "def solve(n=0):\n    while n == 500: pass\n    solve(n + 1)"
    assert places(timed_out(confined, source).last.stopped_at) == [("solve", 3), ("solve", 2)]


def test_samples_with_nothing_in_common_name_no_line():
    assert lasting_calls([(Frame("a.py", 1, "f"),), (Frame("a.py", 5, "g"),)]) == ()
    assert lasting_calls([]) == ()


@pytest.mark.parametrize(
    "then", ["return 1", "print('x' * 10**6)", "open('f', 'w').write('x' * 2**21)", "os.abort()"]
)
def test_nothing_counts_that_is_done_while_the_stack_is_sampled(confined, then):
    source = f"""
        import os, signal, sys
        def solve():
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
            print("before")
            signal.sigwait([signal.SIGUSR2])
            print("after"); print("after", file=sys.stderr)
            {then}
    """
    run = Run(confined, source, "solve()", "2", limits={"seconds": LIMIT, "disk_mb": 1})
    assert (run.result.cases[0].verdict, run.seen.stderr) == ("timeout", "")
    assert [(outcome.printed, outcome.interrupted) for outcome in run.seen.outcomes] == [("before\n", True)]


@pytest.mark.parametrize("read", ["input()", "sys.stdin.readline()", "sys.stdin.read()"])
def test_asking_for_ever_is_seen(either, read):
    source = f"""
        import sys
        def solve():
            while True:
                try:
                    {read}
                except EOFError:
                    pass
    """
    reads = timed_out(either, source, stdin="1\n2\n").last.reads_past_end
    assert (reads.count, places(reads.stack)) == (100, [("solve", 5)])


def test_reads_past_the_end_belong_to_their_step(confined):
    run = Run(confined, "def solve():\n    return input()", "solve()", "solve()", stdin="1\n")
    first, second = run.seen.outcomes
    assert (first.returned, first.reads_past_end) == ("'1'", None)
    assert (second.raised.name, second.reads_past_end.count) == ("EOFError", 1)


EXITS = """
    import os, sys
    def solve():
        try:
            look()
        except Exception:
            {}
    def look():
        return {{}}[(1, 2)]
"""


@pytest.mark.parametrize("leave", ["sys.exit(1)", "quit()", "raise SystemExit from None"])
def test_an_exit_has_the_exception_that_was_being_handled(confined, leave):
    outcome = Run(confined, EXITS.format(leave)).last
    assert (outcome.raised.name, str(outcome.handling)) == ("SystemExit", "KeyError: (1, 2)")
    assert places(outcome.handling.frames) == [("solve", 4), ("look", 8)]


def test_so_has_a_sudden_exit_once_it_is_traced(either):
    (outcome,) = Run(either, EXITS.format("os._exit(1)")).traced().outcomes
    assert (outcome.handling.name, places(outcome.stopped_at)) == ("KeyError", [("solve", 6)])


def test_an_exit_after_the_handler_has_none(confined):
    assert Run(confined, EXITS.format("pass"), "solve(); exit()").last.handling is None


@pytest.mark.parametrize("error", ["Loud()", "ValueError([Loud()])"])
def test_describing_that_exception_runs_none_of_the_students_code(confined, error):
    source = f"""
        class Loud(Exception):
            def __repr__(self): print("noise"); return "loud"
            __str__ = __repr__
        def solve():
            try: raise {error}
            except Exception: exit()
    """
    outcome = Run(confined, source).last
    assert (outcome.printed, outcome.handling.message) == ("", "")


def printers(outcome):
    lines = range(1, len(outcome.printed.splitlines()) + 1)
    return [[places(stack) for stack in outcome.printers(line)] for line in lines]


def test_each_line_has_the_statements_that_printed_it(either):
    source = """
        import os, sys
        print("Welcome")
        def show():
            print("é\\n#")
        def solve():
            show()
            show()
            sys.stdout.write("Name")
            input("? ")
            print()
            os.write(1, b"unseen\\n")
    """
    run = Run(either, source, "solve()", "print(1)", stdin="x\n")
    traced = run.traced()
    once, again = [[("solve", 6), ("show", 4)]], [[("solve", 7), ("show", 4)]]
    in_parts = [[("solve", 8)], [("solve", 9)], [("solve", 10)]]
    assert printers(traced.outcomes[0]) == [once, once, again, again, in_parts, []]
    assert printers(traced.setup) == [[[("<module>", 2)]]]
    assert printers(traced.outcomes[1]) == [[]]  # the step printed it
    assert printers(traced.outcomes[0].after(traced.setup))[:2] == [[[("<module>", 2)]], once]
    assert not run.seen.outcomes[0].spans


@pytest.mark.parametrize(
    "source",
    [
        "import os\ndef solve(): print(os.urandom(8).hex())",
        "import sys\nsys.stdout = open(1, 'w')\ndef solve():\n    print(1)\n    print(2, flush=True)",
    ],
    ids=["other output the second time", "buffered"],
)
def test_no_statement_is_named_without_proof(confined, source):
    (outcome,) = Run(confined, source).traced().outcomes
    assert outcome.printed and not outcome.spans


def test_a_flood_is_traced(confined):
    run = Run(confined, "def solve():\n    while True: print('x' * 99)", limits={"output_kb": 8})
    traced = run.traced()
    assert (traced.end, traced.seconds) == ("output-limit", run.seen.seconds)
    assert printers(traced.outcomes[0]) == [[[("solve", 2)]]] * 82


def test_a_failed_import_is_traced(confined):
    assert printers(Run(confined, "print(1)\n1 / 0").traced().setup) == [[[("<module>", 1)]]]


class Counting:
    def __init__(self, runner):
        self._runner, self.batches = runner, []
        self.jobs, self.fingerprint = runner.jobs, runner.fingerprint

    def submit(self, batch, *receivers):
        self.batches.append(batch)
        self._runner.submit(batch, *receivers)


def test_a_trace_is_kept_and_leaves_out_the_step_that_timed_out(confined, tmp_path):
    run = timed_out(confined, "def solve():\n    print(1)", "solve()", "while 'for ever': pass")
    run.runner = Counting(confined)
    with Store(tmp_path) as store:
        first, second = run.traced(store), run.traced(store)
    assert first == second and printers(first.outcomes[0]) == [[[("solve", 2)]]]
    (batch,) = run.runner.batches
    assert "for ever" not in batch


def test_forged_notes_are_bounded_and_change_no_verdict(confined):
    source = textwrap.dedent("""
        import json, os
        def solve():
            frame = {"file": "task.py", "line": -1, "function": "\\ud800" * 999, "repeats": 10**20}
            notes = [
                {"event": "stack", "number": [], "frames": []},
                {"event": "stack", "number": 7, "frames": [frame] * 100},
                {"event": "exited", "outcome": 1, "stack": 7, "handling": {"names": []}},
                {"event": "printed", "stack": 8, "start": 0, "end": 1},
                {"event": "printed", "stack": 7, "start": -5, "end": 10**30},
                *[{"event": "read past end", "outcome": 1, "stack": 7}] * 500,
            ]
            os.write(4, "\\n".join([*map(json.dumps, notes), '{"a":' * 10**5, "{"]).encode())
            return 1
    """)
    run = Run(confined, source, tiny.step("solve()", returns="1"))
    reads = run.last.reads_past_end
    assert run.result.passed and not run.last.spans
    assert (reads.count, reads.stack) == (100, (Frame("task.py", 1, ("\\ud800" * 999)[:200], 10**9),) * 40)
