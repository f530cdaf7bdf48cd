"""All that an assignment's own code may import. These names keep working from release to release.

docs/authors/authoring.md shows how to write a toolkit.
"""

from grader.assignment.python_code import split_code
from grader.assignment.toolkit import Focus, Picture, reference_module
from grader.assignment.translation import translate
from grader.assignment.yaml_writer import case_yaml
from grader.judge.author_code import import_file
from grader.model.assignment import (
    Answer,
    Assignment,
    Case,
    Compare,
    Expectation,
    ExpectedError,
    Limits,
    Step,
    Tolerance,
)
from grader.model.literal import literal

__all__ = [
    "Answer",
    "Assignment",
    "Case",
    "Compare",
    "Expectation",
    "ExpectedError",
    "Focus",
    "Limits",
    "Picture",
    "Step",
    "Tolerance",
    "case_yaml",
    "import_file",
    "literal",
    "reference_module",
    "split_code",
    "translate",
]
