"""What a library must have, if it runs the students' own tests."""

from grader.model.assignment import Assignment, Case
from grader.model.errors import GraderError


def check_students_tests(assignment: Assignment) -> None:
    for case in assignment.cases:
        if case.tests and (fault := _fault(assignment, case)):
            raise GraderError(f"{case.path}:{case.line}: {fault}")


def _fault(assignment: Assignment, case: Case) -> str:
    if assignment.defines:
        return "'tests' runs the submitted file with pytest, so the assignment cannot have 'defines'."
    if len(case.steps) > 1 or len(case.steps[0].answers) > 1:
        return "'tests' must be its case's only step and answer, or their order would tell what to expect."
    if not case.modules:
        return "'tests' needs an implementation among the case's 'files', such as fuel.py."
    if not assignment.public().right_implementations:
        return "'tests' needs a public case with `tests: pass`, or tests that always fail would earn marks."
    if case.files.keys() != assignment.right_implementations[0].files.keys():
        return "every case with 'tests' needs the same file names, or these would tell what to expect."
    for name in case.modules:
        try:
            compile(case.files[name], name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            return f"its {name} is not valid Python, so any test would catch it: {error}."
    return ""
