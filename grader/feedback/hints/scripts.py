"""A program that asks for input when it should end, or the reverse, or that ends with the wrong status."""

from grader.feedback.symptom import Pointer, Symptom, raisers
from grader.model.mismatch import Mismatch
from grader.model.results import StepResult


def wrong_exit(step: StepResult, mismatch: Mismatch) -> Symptom | None:
    """None if an exception is what went wrong, or what was expected."""
    answer, outcome = step.answer, step.outcome
    is_script = answer.script is not None
    if outcome.asking or (outcome.left_waiting and is_script):
        hint = "All of this case's input has been typed, and your program still asks for more."
        if not outcome.asking:
            hint += " If the task says that Ctrl-D ends the input, catch the `EOFError`."
        stack = outcome.reads_past_end.stack if outcome.reads_past_end else ()
        symptom = Symptom("keeps-asking", "Your program asks for more input than there is", (hint,))
        return symptom.pointing([Pointer(stack, "This asked for more.")])
    if outcome.crashed or answer.raises:
        return None
    if answer.exits == "asking":
        hint = "After this input, your program should ask for another line. It stops instead."
        return Symptom("does-not-ask", "Your program does not ask again", (hint,)).pointing(raisers(outcome))
    if not is_script:
        return None
    if outcome.exit_status == 0:
        hint = '`sys.exit("a message")` gives the status 1. Just ending, or a bare `sys.exit()`, gives 0.'
        symptom = Symptom("exit-status", "Your program reports no error", (mismatch.reason, hint), "zero")
    else:
        symptom = Symptom("exit-status", "Your program exits with the wrong status", (mismatch.reason,))
    return symptom.pointing(raisers(outcome))
