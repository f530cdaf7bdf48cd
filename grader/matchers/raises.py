"""`raises`: the exception's class or a subclass, and its message if one is given."""

from grader.matchers.matcher import Matcher, by_line
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome


def compare(answer: Answer, outcome: Outcome) -> Mismatch | None:
    wanted, raised = answer.raises, outcome.raised
    if wanted is None and raised is None:
        return None
    if wanted and raised and wanted.name in raised.names and wanted.message in (None, raised.message):
        return None
    expected, actual = str(wanted or "(no exception)"), str(raised or "(no exception)")
    if split_lines(expected) == split_lines(actual):  # as when the message has a newline too many
        actual = repr(actual)
    return by_line("ending", "Exception", expected, actual)


MATCHER = Matcher(
    "raises",
    'The exception that the code raises: "Name", or "Name: message".',
    "ending",
    compare,
    built_in=True,
)
