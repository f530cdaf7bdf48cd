"""`prints: {contains: ...}`: a text that stands anywhere in the output."""

from grader.clipping import clipped
from grader.matchers.lines import Form, counted_lines, folded, form_of
from grader.matchers.matcher import Matcher, Terms, as_a_whole
from grader.matchers.numbers import is_close
from grader.model.assignment import Answer
from grader.model.compare import Compare, Tolerance
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome

_LINE_END = "\0"  # no space, so that it outlasts `spaces: any`


def compare(answer: Answer, outcome: Outcome, terms: Terms) -> Mismatch | None:
    expectation = MATCHER.expectation(answer)
    wanted = expectation.text
    parts = split_lines(wanted) if terms.compare.order == "any" else [wanted]
    lacking = next((part for part in parts if not _holds(outcome.printed, part, terms.compare)), None)
    if lacking is None:
        return None
    if "\n" in lacking.strip():
        reason = "Your output should contain the expected lines, one after another."
    else:
        reason = f"Your output should contain `{clipped(lacking.strip(), 200)}`."
    return as_a_whole("output", "Output", expectation.option("shown") or wanted, outcome.printed, reason)


def _holds(text: str, part: str, compare: Compare) -> bool:
    if part in text:
        return True
    whole, sought = _joined(text, compare) + _LINE_END, _joined(part, compare)
    if part.endswith("\n") and sought:
        sought += _LINE_END
    if folded(sought, compare) in folded(whole, compare):
        return True
    if compare.tolerance is None:
        return False
    return _holds_nearly(form_of(whole, compare), form_of(sought, compare), compare.tolerance)


def _joined(text: str, compare: Compare) -> str:
    lines = split_lines(text)
    kept = [lines[index] for index in counted_lines(lines, compare)]
    return _LINE_END.join(line.rstrip() if compare.spaces == "trailing" else line for line in kept)


def _holds_nearly(whole: Form, part: Form, tolerance: Tolerance) -> bool:
    """Tries the part's first number against each number of the whole."""
    count = len(part.numbers)
    if not count:
        return False
    for start in range(len(whole.numbers) - count + 1):
        before, after = whole.words[start], whole.words[start + count]
        if not before.endswith(part.words[0]) or not after.startswith(part.words[-1]):
            continue
        between = all(whole.words[start + at] == part.words[at] for at in range(1, count))
        pairs = ((whole.numbers[start + at], part.numbers[at]) for at in range(count))
        if between and all(is_close(one, other, tolerance) for one, other in pairs):
            return True
    return False


MATCHER = Matcher(
    "contains",
    "A text that must stand somewhere in the output.",
    "output",
    compare,
    under="prints",
    options={"shown": "A right output, for students to see."},
)
