"""What `grader explain` prints."""

from pathlib import Path

from grader.feedback.cards import SCRIPT, Explanation
from grader.model.text import counted
from grader.reports.terminal.failures import Describer
from grader.reports.terminal.style import indented


def explanation_lines(
    describer: Describer, number: int, explanation: Explanation, saved: Path | None
) -> list[str]:
    problem, failure, recipe = explanation.problem, explanation.failure, explanation.recipe
    body = [*describer.hints(problem.hints), ""] if problem.hints else []
    body += describer.annotations(problem.annotations)
    texts = recipe.files if SCRIPT in recipe.files else {**failure.case.given, **recipe.files}
    body += describer.with_picture(describer.texts(texts), failure)
    body += describer.evidence(failure)
    names = " and ".join(recipe.files)
    if not names:
        advice = "To reproduce it, run this in the folder of your code:"
    elif saved:
        advice = f"To reproduce it, copy {names} from {saved} to the folder of your code, and run:"
    else:
        advice = f"To reproduce it, save {names} in the folder of your code, and run:"
    body += ["", *describer.style.wrap(advice), "  " + describer.style.paint(recipe.command, None, "bold")]
    return [*describer.heading(number, problem.title, _origin(explanation)), *indented(body, "   ")]


def _origin(explanation: Explanation) -> str:
    origin = "a random input"
    if explanation.origin:
        origin = f"hidden case {explanation.origin}" if explanation.hidden else f"case {explanation.origin}"
    if explanation.size_after >= explanation.size_before:
        return origin
    return (
        f"{origin}, shrunk from {explanation.size_before:,} to {counted(explanation.size_after, 'character')}"
    )
