"""`prints: {matches: ...}`: a regular expression, found anywhere in the output."""

from grader.judge.comparison.alignment import as_a_whole
from grader.judge.comparison.texts import counted_lines, folded
from grader.judge.matchers.matcher import Matcher, NoVerdict, StepContext
from grader.model.assignment import Answer, Compare, Expectation
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome

UNSHOWN = "(text of the form that the task describes)"
TOO_SLOW = "One of the assignment's patterns is too slow to search this much text. It needs a lower count."


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    from grader.judge.comparison.regex import TooMuchWork

    wanted = MATCHER.expectation(answer)
    shown = wanted.option("shown")
    try:
        if is_found(wanted.text, outcome.printed, context.compare):
            return None
        reason = "Your output does not have the text that is asked for."
        if shown:
            reason += " The expected text shows one right way to put it."
    except TooMuchWork:
        if not outcome.interrupted:
            raise NoVerdict(TOO_SLOW) from None
        reason = "Your output is too long to be searched for the answer. Print only what is asked for."
    return as_a_whole("output", "Output", shown or UNSHOWN, outcome.printed, reason)


def is_found(pattern: str, text: str, compare: Compare) -> bool:
    """In the text as it is, or in the text without the spaces that do not count."""
    from grader.judge.comparison.regex import search

    any_case = compare.case == "any"
    if search(pattern, text, any_case=any_case):
        return True
    if ("\r" in pattern or r"\r" in pattern) and search(
        pattern, text.replace("\n", "\r\n"), any_case=any_case
    ):
        return True  # it asks for CRLF, which is the same line end
    if compare.spaces in (None, "exact"):
        return False
    lines = split_lines(text)
    kept = [lines[index].rstrip() for index in counted_lines(lines, compare)]
    if search(pattern, "".join(f"{line}\n" for line in kept), any_case=any_case):
        return True
    squeezed = "".join(folded(line, Compare(spaces="any")) + "\n" for line in kept)
    return compare.spaces == "any" and search(pattern, squeezed, any_case=any_case, no_spaces=True)


def _check(wanted: Expectation) -> object:
    from grader.judge.comparison.regex import compiled

    return compiled(wanted.text)


MATCHER = Matcher(
    "matches",
    "A regular expression that must match somewhere in the output, as for re.search.",
    "output",
    compare,
    under="prints",
    options={"shown": "A right output, which students see in place of the pattern."},
    check=_check,
)
