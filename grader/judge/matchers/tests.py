"""`tests`: whether the student's own tests pass, or fail, on the implementation that the case supplies."""

from dataclasses import dataclass

from grader.judge.comparison.alignment import as_a_whole
from grader.judge.matchers.matcher import Matcher, StepContext
from grader.model.assignment import Answer, Expectation
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome
from grader.model.text import counted
from grader.model.values import NONE, Value

RUN = "pytest.main()"  # what such a step is shown to run
_LABEL = "Your tests"
_ALL_PASS, _SOME_FAIL = "every test passes", "at least one test fails"
UNTRUSTED = as_a_whole(
    "value",
    _LABEL,
    _SOME_FAIL,
    "(not counted)",
    "Catching a mistake counts only once all your tests pass on the right implementation.",
)


@dataclass(frozen=True)
class _TestCounts:
    passed: int = 0
    failed: int = 0
    failures: tuple[str, ...] = ()


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    counts = _read(outcome.value or NONE)
    if answer.tests == "fail":
        if counts.failed:
            return None
        mistake = f" Its mistake: {context.case.about}" if context.case.about else ""
        reason = f"None of your tests fails on this wrong implementation.{mistake}"
        return as_a_whole("value", _LABEL, _SOME_FAIL, f"{counted(counts.passed, 'test')} passed", reason)
    if counts.failed:
        reason = "This implementation is right, so a test that fails on it expects the wrong thing."
        actual = "\n".join(counts.failures) or f"{counted(counts.failed, 'test')} failed"
        return as_a_whole("value", _LABEL, _ALL_PASS, actual, reason)
    if not counts.passed:
        reason = "pytest ran no test. A test is a function whose name starts with test_."
        return as_a_whole("value", _LABEL, _ALL_PASS, "no test ran", reason)
    return None


def _read(value: Value) -> _TestCounts:
    """The student's process wrote it, so it could be anything."""
    match value.data:
        case {"passed": int(passed), "failed": int(failed), "failures": list(failures)}:
            if 0 <= passed < 10**9 and 0 <= failed < 10**9:
                return _TestCounts(passed, failed, tuple(map(_described, failures[:20])))
    return _TestCounts()


def _described(failure: object) -> str:
    match failure:
        case (str(name), int(line), str(why)):
            place = f", line {line}" if 0 < line < 10**9 else ""
            return f"{name[:200] or 'loading the file'} fails{place}: {why[:200]}"
    return "a test fails"


def _check(wanted: Expectation) -> None:
    if wanted.text not in ("pass", "fail"):
        raise ValueError(f"'tests' must be pass or fail, not {wanted.text!r}.")


MATCHER = Matcher(
    "tests",
    "Runs the submitted file with pytest on the case's files: pass if those are right, or else fail.",
    "value",
    compare,
    check=_check,
    translated=False,
)
