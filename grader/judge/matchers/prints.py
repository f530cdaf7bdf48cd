"""`prints`: the output, line for line."""

from grader.judge.comparison.texts import compare_texts
from grader.judge.matchers.matcher import Matcher, StepContext
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome
from grader.model.text import plain_lines


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    return compare_texts("output", "Output", plain_lines(answer.prints), outcome.printed, context.compare)


MATCHER = Matcher("prints", "Exactly what the code prints.", "output", compare, built_in=True)
