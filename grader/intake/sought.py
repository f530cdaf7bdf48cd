"""How the file to grade is known by its content. Nothing else in intake reads `Assignment.defines`."""

from grader.intake.source import defines
from grader.model.assignment import Assignment


def defines_the_work(source: bytes, assignment: Assignment) -> bool:
    """Never true of an assignment with no `defines`, whose file is known by its name alone."""
    return bool(assignment.defines) and defines(source, assignment.defines)


def main_name(assignment: Assignment) -> str | None:
    """The class or function by which a message can say what is sought."""
    return assignment.defines[0] if assignment.defines else None
