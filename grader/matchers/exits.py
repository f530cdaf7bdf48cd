"""`exits`: the status with which the code ends the program."""

from grader.matchers.matcher import Matcher, Terms, as_a_whole
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome


def compare(answer: Answer, outcome: Outcome, terms: Terms) -> Mismatch | None:
    status = outcome.exit_status
    if answer.exits == "nonzero":
        right, expected = status not in (None, 0), "any status but 0"
    else:
        right, expected = status == answer.exits, f"status {answer.exits}"
    if right:
        return None
    if status is None:
        actual, seen = str(outcome.raised or "(no exit)"), "it does not exit"
    else:
        actual, seen = f"status {status}", f"it exits with status {status}"
    return as_a_whole(
        "ending", "Exit", expected, actual, f"Your code should exit with {expected}, but {seen}."
    )


MATCHER = Matcher(
    "exits", "The status with which the code exits: a number, or nonzero.", "ending", compare, built_in=True
)
