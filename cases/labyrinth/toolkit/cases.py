"""From a case to the text of its input file, and back."""

import io
import re

from grader.toolkit import Answer, Assignment, Case, ExpectedError, Step, reference_module

LINES = ("gates", "walls", "inaccessible", "areas", "cul-de-sacs", "paths")
INCORRECT = "Incorrect input."
NOT_A_LABYRINTH = "Input does not represent a labyrinth."
ERRORS = {INCORRECT: "incorrect-input", NOT_A_LABYRINTH: "not-a-labyrinth"}


def input_of(assignment: Assignment, case: Case) -> tuple[str, str] | None:
    """The name and text of the file that the case opens, if it is there."""
    call = re.search(r"""Labyrinth\(['"](.+?)['"]\)""", case.steps[0].run)
    if call is None:
        return None
    text = {**assignment.files, **case.files}.get(call[1])
    return (call[1], text) if isinstance(text, str) else None


def lines_of(text: str) -> list[str]:
    """As reading the file gives them."""
    return io.StringIO(text, newline=None).readlines()


def rows_of(text: str) -> list[str]:
    """Without spaces and blank lines, whether or not they are well formed."""
    return [row for line in lines_of(text) if (row := line.removesuffix("\n").replace(" ", ""))]


def plain_text(rows: list[str]) -> str:
    return "".join(f"{row}\n" for row in rows)


def error_in(assignment: Assignment, text: str) -> str | None:
    reference = reference_module(assignment)
    try:
        reference.read_grid(lines_of(text))
    except reference.LabyrinthError as error:
        return str(error)
    return None


def case_for(assignment: Assignment, case_id: str, name: str, text: str, hidden: bool = False) -> Case:
    """The case that reads `text` from a file called `name`, with its right answer and marks."""
    call = f"Labyrinth({name!r})"
    if error := error_in(assignment, text):
        step = Step((Answer(call, raises=ExpectedError("LabyrinthError", error)),), (ERRORS[error],))
    else:
        report = reference_module(assignment).Features(rows_of(text)).report()
        step = Step((Answer(f"{call}.display_features()", prints=f"{report}\n"),), LINES, by_line=True)
    return Case(case_id, (step,), {name: text}, hidden=hidden)
