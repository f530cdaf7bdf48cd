"""What a step did and what it should have done, in half a sentence."""

from grader.feedback.symptom import code, quoted_line
from grader.matchers.align import common_ends
from grader.model.compare import EXACT
from grader.model.mismatch import Mismatch, split_lines
from grader.model.results import StepResult

WIDTH = 90  # of each value
ERROR_WIDTH = 140


def contrast(step: StepResult) -> str:
    """On the mismatch that matters most, and there on the first difference."""
    by_channel = {mismatch.channel: mismatch for mismatch in step.mismatches}
    raised, wanted = step.outcome.raised, step.answer.raises
    if "ending" in by_channel:
        return _ending(step, by_channel["ending"])
    if raised and not wanted:
        return ""
    if (value := by_channel.get("value")) and not value.reason:
        if step.answer.returns is None or step.outcome.returned_in_order or value.compare != EXACT:
            return versus("gives", value.expected.removesuffix("\n"), value.actual.removesuffix("\n"))
        return versus("gives", step.answer.returns, step.outcome.returned or "")
    if (output := by_channel.get("output")) and not output.reason:
        return _first_line(output, "prints")
    if (file := by_channel.get("files")) and not file.reason:
        return _first_line(file, "writes")
    return ""


def versus(verb: str, expected: str, actual: str) -> str:
    """Long values are cut around their first difference."""
    first, _ = common_ends(expected, actual)
    around = first if first > WIDTH - 10 else 0
    right, wrong = (code(text, WIDTH, around) if text else "a blank line" for text in (expected, actual))
    return f"{verb} {wrong} where {right} is expected"


def _ending(step: StepResult, mismatch: Mismatch) -> str:
    raised, wanted = step.outcome.raised, step.answer.raises
    if mismatch.reason:
        return ""
    if step.outcome.exit_status is not None and not step.outcome.crashed:
        return f"exits where {code(str(wanted), WIDTH)} is expected" if wanted else "exits"
    if raised and wanted:
        return versus("raises", str(wanted), str(raised))
    if raised:
        return f"raises {code(str(raised), ERROR_WIDTH)}"
    if step.outcome.interrupted:
        return ""
    return f"raises nothing where {code(str(wanted), WIDTH)} is expected"


def _first_line(mismatch: Mismatch, verb: str) -> str:
    expected, actual = split_lines(mismatch.expected), split_lines(mismatch.actual)
    for stretch in mismatch.alignment:
        if stretch.kind == "changed":
            return versus(verb, expected[stretch.expected_start], actual[stretch.actual_start])
        if stretch.kind == "missing":
            return f"leaves out {quoted_line(expected[stretch.expected_start], WIDTH)}"
        if stretch.kind == "extra":
            return f"also {verb} {quoted_line(actual[stretch.actual_start], WIDTH)}"
    return ""
