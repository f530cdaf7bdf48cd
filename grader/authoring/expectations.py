"""What the reference did, as the answer to expect of everyone."""

import ast
import re

from grader.library.code import split_code
from grader.model.assignment import Answer, ExpectedError, Step
from grader.model.mismatch import split_lines
from grader.model.observation import Outcome, Raised
from grader.model.submission import Submission


class Unrecordable(Exception):
    """This outcome must not become an expectation. The message says why."""


def expected_answer(step: Step, run: str, outcome: Outcome, reference: Submission) -> Answer:
    if step.by_line:
        return Answer(run, _lines(step, outcome))
    if outcome.raised:
        return Answer(run, outcome.printed, raises=_error(outcome.raised, reference))
    # Without this, the step would have no expectation and any answer would earn its mark.
    needs_value = bool(step.marks) and not outcome.printed
    if not _is_literal(outcome.returned):
        if needs_value:
            raise Unrecordable(
                f"it gives {(outcome.returned or '')[:60]}, which no literal can equal. "
                "End the step with something plain, such as str(...) or list(...)."
            )
        return Answer(run, outcome.printed)
    if needs_value and not split_code(run)[1]:
        return Answer(run)  # statements, such as an assert, that only have to run without an exception
    return Answer(
        run, outcome.printed, outcome.returned if needs_value or outcome.returned != "None" else None
    )


def _lines(step: Step, outcome: Outcome) -> str:
    if outcome.raised:
        raise Unrecordable(f"it raises {outcome.raised}, but a list of marks scores printed lines.")
    if (lines := len(split_lines(outcome.printed))) != len(step.marks):
        raise Unrecordable(
            f"a list of marks needs one for each line: {len(step.marks)} marks, {lines} lines."
        )
    return outcome.printed


def _error(raised: Raised, reference: Submission) -> ExpectedError:
    if not raised.frames:
        # Most likely a typing error, which every submission would then reproduce for a mark.
        raise Unrecordable(f"the step itself raises {raised}. If that is meant, write `raises` yourself.")
    frame = raised.frames[-1]
    source = b"".join(reference.files[frame.file].splitlines()[frame.line - 1 : frame.line])
    # Python's own messages change between versions, and between equally good solutions.
    return ExpectedError(raised.name, raised.message or None if re.search(rb"\braise\b", source) else None)


def _is_literal(text: str | None) -> bool:
    try:
        ast.literal_eval(text or "")
    except (SyntaxError, ValueError):
        return False
    return True
