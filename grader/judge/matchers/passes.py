"""`passes`: a test of the assignment's suite, which is judged by the suite's own runner."""

from grader.judge.comparison.alignment import as_a_whole
from grader.judge.matchers.matcher import Matcher, StepContext
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome

_LABEL = "Test"
_PASSES = "the test passes"


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    tested = outcome.tested
    if tested is None and outcome.raised is None:
        return None  # it was cut off, and the verdict says how
    if tested and tested.earned == 1:
        return None
    if outcome.raised:
        return as_a_whole("ending", _LABEL, _PASSES, str(outcome.raised), "The test fails.")
    if tested and tested.share is not None:
        given = f"{float(tested.share):.0%} of its marks"
        return as_a_whole("ending", _LABEL, "all of its marks", given, "The test gives partial credit.")
    return as_a_whole("ending", _LABEL, _PASSES, "it does not", "The test fails.")


MATCHER = Matcher(
    "passes",
    "A test of the assignment's suite, such as test_lab.py::test_empty, which its runner must pass.",
    "ending",
    compare,
    translated=False,
)
