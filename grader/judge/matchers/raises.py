"""`raises`: the exception's class or a subclass, and its message if one is given."""

from grader.judge.comparison.alignment import as_a_whole, by_line
from grader.judge.comparison.texts import compare_texts
from grader.judge.comparison.values import same_value
from grader.judge.matchers.matcher import Matcher, NoVerdict, StepContext
from grader.judge.matchers.matches import TOO_SLOW, is_found
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome, Raised


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    wanted, raised = answer.raises, outcome.raised
    if wanted is None and raised is None:
        return None
    right_class = False
    if wanted and raised and wanted.name in raised.names:
        right_class = True
        if wanted.pattern is not None:
            return _compare_pattern(wanted.pattern, raised, context)
        if wanted.message is None or same_value(wanted.message, raised.message, context.compare):
            return None
    expected, actual = str(wanted or "(no exception)"), str(raised or "(no exception)")
    if split_lines(expected) == split_lines(actual):  # as when the message has a newline too many
        actual = repr(actual)
    loosely = compare_texts("ending", "Exception", expected, actual, context.compare) if right_class else None
    return loosely or by_line("ending", "Exception", expected, actual)


def _compare_pattern(pattern: str, raised: Raised, context: StepContext) -> Mismatch | None:
    from grader.judge.comparison.regex import TooMuchWork

    try:
        if is_found(pattern, raised.message, context.compare):
            return None
    except TooMuchWork:
        raise NoVerdict(TOO_SLOW) from None
    wanted = f"a message in which the regular expression {pattern} is found"
    if not raised.message:
        reason = "The exception is of the right class, but it needs a message."
    else:
        reason = "The exception is of the right class, but its message does not say what is asked for."
    return as_a_whole("ending", "Exception", f"{raised.name}, with {wanted}", str(raised), reason)


MATCHER = Matcher(
    "raises",
    'The exception that the code raises: "Name", or "Name: message".',
    "ending",
    compare,
    built_in=True,
)
