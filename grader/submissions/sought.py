"""How the file to grade is known by its content. Nothing else in intake reads `Assignment.defines`."""

from grader.model.assignment import Assignment
from grader.submissions.source import defines, is_same_program


def defines_the_work(source: bytes, assignment: Assignment) -> bool:
    """Never true of an assignment with no `defines`, whose file is known by its name alone."""
    return bool(assignment.defines) and defines(source, assignment.defines)


def is_starter(source: bytes, assignment: Assignment) -> bool:
    """Whether it is the file that the students were given, untouched."""
    return assignment.starter is not None and is_same_program(source, assignment.starter.read_bytes())


def main_name(assignment: Assignment) -> str | None:
    """The class or function by which a message can say what is sought."""
    return assignment.defines[0] if assignment.defines else None
