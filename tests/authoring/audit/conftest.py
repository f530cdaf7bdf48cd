from textwrap import dedent

import pytest

REFERENCE = '''\
def fee(age: int) -> int:
    """Children go free."""
    if age < 12:
        return 0
    return 5
'''
TOOLKIT = """\
from grader.model.assignment import Answer, Case, Step
from grader.assignment.toolkit import reference_module


def case_for(assignment, age):
    answer = Answer(f"fee({age})", returns=str(reference_module(assignment).fee(age)))
    return Case("random", (Step((answer,), ("fees",)),))


def generate(assignment, random):
    return case_for(assignment, random.randrange(20))
"""


@pytest.fixture
def library(tmp_path):
    """Writes a small assignment with a case for each step, and returns its folder."""

    def write(*steps, rubric="{fees: 2}", reference=REFERENCE, toolkit=TOOLKIT):
        folder = tmp_path / "fees"
        (folder / "toolkit").mkdir(parents=True)
        (folder / "fees.py").write_text(dedent(reference))
        (folder / "toolkit" / "__init__.py").write_text(toolkit)
        (folder / "assignment.yaml").write_text(
            f"format: 1\ntitle: Fees\ndefines: fee\nreference: fees.py\ntoolkit: toolkit\nrubric: {rubric}\n"
        )
        cases = (f"  - {{id: case-{number}, steps: [{{{step}}}]}}\n" for number, step in enumerate(steps))
        (folder / "cases.yaml").write_text("cases:\n" + "".join(cases))
        return folder

    return write
