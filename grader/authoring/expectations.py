"""What the reference did, as the answer to expect of everyone."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grader.assignment.code import split_code
from grader.assignment.contents import MAX_EXPECTED
from grader.assignment.steps import uncovered
from grader.judge.matchers.yields import MAX_ITEMS
from grader.model.assignment import Answer, Expectation, ExpectedError, Step
from grader.model.compare import Compare
from grader.model.content import Content, as_content
from grader.model.mismatch import split_lines
from grader.model.observation import Outcome, Raised
from grader.model.submission import Submission
from grader.model.text import clipped
from grader.model.values import Value

SURE_DIGITS = 12  # of a float; the order of the operations decides the few after these
_DECIMAL = re.compile(r"(?<![\d.])(\d+\.\d+)(?:e[-+]\d+)?")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}>")
_SURROGATE = re.compile("[\ud800-\udfff]")
_END_PLAINLY = "End the step with something plain, such as str(...) or list(...), or write `shows`."


class Unrecordable(Exception):
    """This outcome must not become an expectation. The message says why."""


def expected_answer(step: Step, old: Answer, outcome: Outcome, reference: Submission) -> Answer:
    """`old` is the answer as it stands in the library."""
    if old.exits == "asking" or outcome.left_waiting:
        outcome = outcome.until_it_asked()
    if _ADDRESS.search(outcome.printed):
        raise Unrecordable("it prints an object's address in memory, which no other program can repeat.")
    if old.script is None:
        answer = _of_code(step, old.run, outcome, reference)
    else:
        answer = _of_script(step, old, outcome)
    return replace(answer, writes=tuple((name, _written(name, outcome)) for name, _ in old.writes))


def _of_script(step: Step, old: Answer, outcome: Outcome) -> Answer:
    if outcome.crashed and not old.raises:
        raise Unrecordable(
            f"the reference raises {outcome.raised}. If that is meant, write `raises` yourself."
        )
    answer = Answer(old.run, _lines(step, outcome) if step.by_line else outcome.printed, script=old.script)
    if outcome.asking:
        return replace(answer, exits="asking")
    goes_without_saying = outcome.exit_status == 0 and (outcome.printed or old.writes)
    return answer if goes_without_saying else replace(answer, exits=outcome.exit_status)


def _written(name: str, outcome: Outcome) -> Content:
    files = dict(outcome.files)
    if name not in files:
        raise Unrecordable(f"the reference does not write {name}.")
    content = files[name]
    if content is None or len(content) > MAX_EXPECTED:
        raise Unrecordable(f"{name} is larger than {MAX_EXPECTED // 10**6} MB.")
    return as_content(content)


def _of_code(step: Step, run: str, outcome: Outcome, reference: Submission) -> Answer:
    if step.by_line:
        if outcome.returned is None:
            stops = "asks again" if outcome.asking else "exits"
            ending = f"raises {outcome.raised}" if outcome.crashed else stops
            raise Unrecordable(f"it {ending}, but a list of marks scores printed lines.")
        return Answer(run, _lines(step, outcome))
    if outcome.asking:
        return Answer(run, outcome.printed, exits="asking")
    if outcome.raised and not outcome.raised.frames:
        # Most likely a typing error, which every submission would then reproduce for a mark.
        raise Unrecordable(
            f"the step itself raises {outcome.raised}. If that is meant, write `raises` yourself."
        )
    if outcome.exit_status is not None:
        return Answer(run, outcome.printed, exits=outcome.exit_status)
    if outcome.raised:
        return Answer(run, outcome.printed, raises=_error(outcome.raised, reference))
    if outcome.yielded:
        return Answer(run, outcome.printed, others=(_items(Value(outcome.yielded)),))
    value = _value(step, run, outcome)
    return Answer(run, outcome.printed, value, returns_in_order=value and outcome.returned_in_order)


def _items(items: Value) -> Expectation:
    if not items.is_plain or len(items.data) > MAX_ITEMS:
        raise Unrecordable(
            "its iterator gives too many items, or some that no literal can equal. "
            "For one that has no end, write `yields` and `take` yourself."
        )
    return Expectation("yields", items.text)


def doubts(step: Step, answer: Answer, outcome: Outcome, compare: Compare) -> Iterator[str]:
    """What an author should know of an answer that was recorded."""
    message = answer.raises.message if answer.raises else None
    texts = [content for _, content in answer.writes if isinstance(content, str)]
    number = _long_float(
        " ".join(map(str, (answer.prints, answer.returns, message, outcome.yielded, *texts)))
    )
    if number and compare.tolerance is None:
        yield (
            f"{number} is compared to its last digit, where right solutions can differ. "
            "Add `compare: {tolerance: 1e-9}` to the step, the case or the assignment."
        )
    if step.marks and outcome.value and not answer.others and not outcome.value.is_plain:
        yield f"its value, {clipped(outcome.value.text, 60)}, is not checked. {_END_PLAINLY}"


def _value(step: Step, run: str, outcome: Outcome) -> str | None:
    """The value to expect, or None to accept any."""
    if not split_code(run)[1]:
        return None  # statements, such as an assert, only have to run without an exception
    value = outcome.value or Value("")
    only_result = bool(step.marks) and not outcome.printed  # so any answer would earn the mark without it
    if value.is_plain:
        if _ADDRESS.search(value.text):
            raise Unrecordable("its value holds an address in memory, which no other program can repeat.")
        return value.text if only_result or not value.is_none else None
    if only_result:
        raise Unrecordable(f"it gives {clipped(value.text, 60)}, which no literal can equal. {_END_PLAINLY}")
    return None


def _lines(step: Step, outcome: Outcome) -> str:
    if fault := uncovered(step, len(split_lines(outcome.printed))):
        raise Unrecordable(fault)
    return outcome.printed


def _error(raised: Raised, reference: Submission) -> ExpectedError:
    frame = raised.frames[-1]
    source = b"".join(reference.files[frame.file].splitlines()[frame.line - 1 : frame.line])
    if not re.search(rb"\braise\b", source):
        # Python's own messages change between versions, and between equally good solutions.
        return ExpectedError(raised.name)
    if raised.message.endswith("\n") or _SURROGATE.search(raised.message):
        raise Unrecordable(
            f"`raises` cannot hold the message {clipped(ascii(raised.message), 60)}. "
            f"Change it, or write `raises: {raised.name}` yourself."
        )
    return ExpectedError(raised.name, raised.message or None)


def _long_float(text: str) -> str | None:
    for match in _DECIMAL.finditer(text):
        digits = match[1].replace(".", "").strip("0")
        if len(digits) > SURE_DIGITS and not match[1].endswith(".0"):
            return clipped(match[0], 30)
    return None
