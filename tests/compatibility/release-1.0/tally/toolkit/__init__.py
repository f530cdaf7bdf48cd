"""Uses all that the bundled toolkits of 1.0 import. Records are built by position, which pins the order."""

from dataclasses import replace
from pathlib import Path

from grader.library.model import Answer, Assignment, Case, ExpectedError, Step
from grader.library.steps import split_code
from grader.library.toolkit import Focus, Picture, import_file, reference_module
from grader.library.translation import translate
from grader.library.writing import case_yaml
from grader.literal import literal


def case_for(assignment: Assignment, text: str) -> Case:
    try:
        total = reference_module(assignment).Tally(text).total()
    except ValueError as error:
        step = Step((Answer("Tally(text)", "", None, ExpectedError("ValueError", str(error))),), ("errors",))
    else:
        step = Step((Answer("Tally(text).total()", "", literal(total)),), ("total",), False)
    return translate(Case("made", (step,), {}, {"text": text}), assignment.words)


def generate(assignment: Assignment, random) -> Case:
    return case_for(assignment, " ".join(str(random.randint(-9, 9)) for _ in range(6)))


def shrink(assignment: Assignment, case: Case):
    words = case.given.get("text", "").split()
    for index in range(len(words)):
        smaller = case_for(assignment, " ".join(words[:index] + words[index + 1 :]))
        yield replace(smaller, hidden=case.hidden)


def draw(assignment: Assignment, case: Case, focus: Focus) -> Picture:
    _, expression = split_code(case.steps[focus.step].run)
    shapes = import_file(Path(__file__).with_name("shapes.py"))
    return Picture(shapes.DOT, f"A dot for {focus.criterion}.", f"drawn: {expression}")


def frozen(assignment: Assignment, text: str) -> str:
    return case_yaml(case_for(assignment, text))
