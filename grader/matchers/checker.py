"""`checker`: the author's own function judges the value and the output. It runs in the grader's process."""

import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from functools import cache, cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from grader.clipping import clipped
from grader.matchers.matcher import Matcher, Terms, as_a_whole
from grader.model.assignment import Answer, Expectation
from grader.model.content import as_content
from grader.model.literals import value_of
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome
from grader.model.values import Value

UNSHOWN = "(any answer that the task allows)"
MAX_REASON = 500
SECONDS = 20  # for one verdict. Past that there is no mark, so the machine's load decides none.

_ONE_AT_A_TIME = threading.Lock()


class CheckerFailed(Exception):
    """The checker gave no verdict. That is no fault of the student's, who may read this message."""


class _NoPlainValue(BaseException):
    """Not an Exception, so that a checker's own `except` lets it through."""


class _TooSlow(BaseException):
    pass


class Attempt:
    """What a checker is given. All of it is plain data, and its own copy."""

    def __init__(self, outcome: Outcome, data: Any, terms: Terms) -> None:
        self._spelt = outcome.returned_in_order or outcome.returned
        self.printed = outcome.printed
        self.data = data  # the step's `with`, or None
        self.given: Mapping[str, str] = dict(terms.case.given)
        self.stdin = terms.case.stdin
        self.files = {**terms.assignment.files, **terms.case.files}  # as they were before the code ran
        # Those that the step `writes`. One that is missing or too large to read is empty.
        self.written = {name: "" for answer in terms.step.answers for name, _ in answer.writes} | {
            name: as_content(content) for name, content in outcome.files if content
        }

    def search(self, pattern: str, text: str) -> bool:
        """Whether `re.search` would find it, in time that no text can make endless."""
        from grader.matchers.patterns import search

        return search(pattern, text)

    @cached_property
    def value(self) -> Any:
        """What the code returned. If that is not a plain value, the answer is wrong without more ado."""
        value = Value(self._spelt or "")
        if not value.is_plain:
            raise _NoPlainValue
        return value.data


def compare(answer: Answer, outcome: Outcome, terms: Terms) -> Mismatch | None:
    wanted = MATCHER.expectation(answer)
    shown = wanted.option("shown") or UNSHOWN
    attempt = Attempt(outcome, value_of(wanted.option("with") or "None"), terms)
    try:
        right, reason = _ask(wanted.text, attempt, terms)
    except _NoPlainValue:
        reason = "The answer should be made of plain values, such as numbers, strings, lists and dicts."
        return as_a_whole("value", "Value", shown, outcome.returned or "(no value)", reason)
    if right:
        return None
    reason = clipped(reason, MAX_REASON) or "This is not one of the answers that the task allows."
    if "value" in vars(attempt):  # the checker looked at it
        return as_a_whole("value", "Value", shown, str(outcome.returned), reason)
    return as_a_whole("output", "Output", shown, outcome.printed, reason)


def _ask(name: str, attempt: Attempt, terms: Terms) -> tuple[bool, str]:
    path = terms.assignment.checkers.get(name, terms.assignment.folder / name)
    try:
        # Another program may be reading our output. Two threads that both moved it might not put it back.
        with _ONE_AT_A_TIME, redirect_stdout(sys.stderr), _time_limit():
            verdict = _function(path, path.stat().st_mtime_ns)(attempt)
    except _TooSlow:
        raise CheckerFailed(f"The assignment's checker {name} took more than {SECONDS} seconds.") from None
    except (Exception, SystemExit) as error:
        import traceback

        lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)]
        cause = type(error).__name__ + (f" on line {lines[-1]}" if lines else "")
        if not terms.case.hidden:  # its message could quote a hidden input
            cause += f" ({clipped(str(error), 200)})"
        raise CheckerFailed(f"The assignment's checker {name} raised {cause}.") from None
    match verdict:
        case bool():
            return verdict, ""
        case (bool() as right, str() as reason):
            return right, reason
    raise CheckerFailed(
        f"The assignment's checker {name} returned {type(verdict).__name__}, "
        "where it must return True, or False and a reason."
    )


@contextmanager
def _time_limit() -> Iterator[None]:
    """An answer can lead a checker round in circles. An alarm signal would serve only Unix's main thread."""
    thread = threading.get_ident()

    def interrupt() -> None:
        import ctypes

        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_TooSlow))

    timer = threading.Timer(SECONDS, interrupt)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


@cache
def _function(path: Path, _version: int) -> Callable[[Attempt], object]:
    import runpy

    check: Callable[[Attempt], object] = runpy.run_path(str(path))["check"]
    return check


def _check(wanted: Expectation) -> None:
    path = PurePosixPath(wanted.text)
    if path.suffix != ".py" or path.is_absolute() or ".." in path.parts or {"\\", ":"} & set(wanted.text):
        raise ValueError("'checker' must name a Python file in the library's folder, such as route.py.")
    try:
        value_of(wanted.option("with") or "None")
    except ValueError:
        raise ValueError("'with' must be a Python literal. A string needs quotes of its own.") from None


MATCHER = Matcher(
    "checker",
    "A Python file in the library's folder, whose `check(attempt)` judges the value and the output.",
    "output",
    compare,
    options={
        "with": "A Python literal that the checker gets as `attempt.data`. No student's code sees it.",
        "shown": "What students see as the expected answer.",
    },
    check=_check,
    needs=lambda _: {"in_order": True},
    only_if_ended_well=True,
    translated=False,
)
