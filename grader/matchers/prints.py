"""`prints`: the output, line for line."""

from grader.matchers.matcher import Matcher, by_line
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome


def compare(answer: Answer, outcome: Outcome) -> Mismatch | None:
    if outcome.printed == answer.prints or split_lines(outcome.printed) == split_lines(answer.prints):
        return None
    return by_line("output", "Output", answer.prints, outcome.printed)


MATCHER = Matcher("prints", "Exactly what the code prints.", "output", compare, built_in=True)
