"""`checker`: the author's own function judges the value and the output."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from grader.judge.comparison.alignment import as_a_whole
from grader.judge.matchers.matcher import Matcher, NoVerdict, StepContext
from grader.model.assignment import Answer, Case, Expectation
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome
from grader.model.text import Content, as_content, clipped
from grader.model.values import Value, value_of

UNSHOWN = "(any answer that the task allows)"
MAX_REASON = 500
SECONDS = 20  # for one verdict. Past that there is no mark, so the machine's load decides none.


class _NoPlainValue(BaseException):
    """Not an Exception, so that a checker's own `except` lets it through."""


class _CheckerRequest(NamedTuple):
    """What is sent to the checker's process."""

    checker: Path
    printed: str
    returned: str
    data: str
    given: Mapping[str, str]
    stdin: Content
    files: Mapping[str, Content]
    written: Mapping[str, Content]
    hidden: bool


class _CheckerReply(NamedTuple):
    right: bool = False
    reason: str = ""
    saw_value: bool = False
    fault: str = ""  # what the checker did in place of giving a verdict


class CheckerInput:
    """What a checker is given. All of it is plain data, and its own copy."""

    def __init__(self, request: _CheckerRequest, shared_files: Mapping[str, Content]) -> None:
        self._value = Value(request.returned)
        self.printed = request.printed
        self.data = value_of(request.data)  # the step's `with`, or None
        self.given, self.stdin = request.given, request.stdin
        self.files = {**shared_files, **request.files}  # as they were before the code ran
        self.written = request.written

    def search(self, pattern: str, text: str) -> bool:
        """Whether `re.search` would find it, in time that no text can make endless."""
        from grader.judge.comparison.regex import search

        return search(pattern, text)

    @cached_property
    def value(self) -> Any:
        """What the code returned. If that is not a plain value, the answer is wrong at once."""
        if not self._value.is_plain:
            raise _NoPlainValue
        return self._value.data


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    from grader.judge.author_code import Stopped, call

    wanted = MATCHER.expectation(answer)
    try:
        verdict = call(_judge, context.assignment.files, _request(wanted, outcome, context), seconds=SECONDS)
    except Stopped as stop:
        verdict = _CheckerReply(fault=str(stop))
    if verdict.fault:
        raise NoVerdict(f"The assignment's checker {wanted.text} {verdict.fault}.")
    if verdict.right:
        return None
    shown = wanted.option("shown") or UNSHOWN
    reason = verdict.reason or "This is not one of the answers that the task allows."
    if verdict.saw_value:
        return as_a_whole("value", "Value", shown, outcome.returned or "(no value)", reason)
    return as_a_whole("output", "Output", shown, outcome.printed, reason)


def checker_names(case: Case) -> list[str]:
    answers = (answer for step in case.steps for answer in step.answers)
    return [each.text for answer in answers for each in answer.others if each.key == MATCHER.key]


def _request(wanted: Expectation, outcome: Outcome, context: StepContext) -> _CheckerRequest:
    assignment, case = context.assignment, context.case
    # Those that the step `writes`. One that is missing or too large to read is empty.
    written: dict[str, Content] = {name: "" for answer in context.step.answers for name, _ in answer.writes}
    written |= {name: as_content(content) for name, content in outcome.files if content}
    return _CheckerRequest(
        checker=assignment.checkers.get(wanted.text, assignment.folder / wanted.text).absolute(),
        printed=outcome.printed,
        returned=outcome.returned_in_order or outcome.returned or "",
        data=wanted.option("with") or "None",
        given=dict(case.given),
        stdin=case.stdin,
        files=dict(case.files),
        written=written,
        hidden=case.hidden,
    )


def _judge(shared_files: Mapping[str, Content], request: _CheckerRequest) -> _CheckerReply:
    """This runs in the checker's process."""
    from grader.judge.author_code import import_file

    attempt = CheckerInput(request, shared_files)
    try:
        said = import_file(request.checker).check(attempt)
    except _NoPlainValue:
        reason = "The answer should be made of plain values, such as numbers, strings, lists and dicts."
        return _CheckerReply(False, reason, saw_value=True)
    except BaseException as error:
        return _CheckerReply(fault=f"raised {_described(error, request)}")
    saw_value = "value" in vars(attempt)
    match said:
        case bool():
            return _CheckerReply(said, "", saw_value)
        case (bool() as right, str() as reason):
            return _CheckerReply(right, clipped(str.__str__(reason), MAX_REASON), saw_value)
    return _CheckerReply(
        fault=f"returned {type(said).__name__}, where it must return True, or False and a reason"
    )


def _described(error: BaseException, request: _CheckerRequest) -> str:
    from traceback import extract_tb

    lines = [at.lineno for at in extract_tb(error.__traceback__) if at.filename == str(request.checker)]
    cause = type(error).__name__ + (f" on line {lines[-1]}" if lines else "")
    # In a hidden case, its message could quote the input.
    return cause if request.hidden else f"{cause} ({clipped(str(error), 200)})"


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
