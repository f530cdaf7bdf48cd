from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.assignment import bundled_names, load_assignment
from grader.assignment.loader import read_cases
from grader.assignment.yaml_reader import Reading
from grader.assignment.yaml_writer import case_yaml
from grader.model.assignment import Answer, Case, ExpectedError, Step
from grader.model.literal import literal

TEXTS = st.text(" \n\n\r\t#a:'\"\\-|0é\x85\xa0\u2028\ufeff\0😀", max_size=30)
SCALARS = TEXTS | st.integers() | st.none() | st.floats() | st.complex_numbers() | st.binary(max_size=3)
VALUES = st.recursive(SCALARS | st.frozensets(SCALARS) | st.sets(SCALARS), st.lists, max_leaves=6)


def read_back(cases, criteria, folder):
    path = folder / "cases.yaml"
    path.write_bytes(("cases:\n" + "".join(map(case_yaml, cases))).encode())
    return [unplaced(case) for case in read_cases(path, Reading(criteria))]


def unplaced(case):
    return replace(case, group="", path=None, line=0)


@pytest.mark.parametrize("name", bundled_names())
def test_every_bundled_case_reads_back_equal(name, tmp_path):
    assignment = load_assignment(name)
    assert read_back(assignment.cases, assignment.rubric, tmp_path) == list(map(unplaced, assignment.cases))


@settings(derandomize=True, database=None, deadline=None)
@given(TEXTS, VALUES)
def test_any_text_and_value_read_back_equal(tmp_path_factory, text, value):
    answers = (
        Answer("f()", text, literal(value)),
        Answer("g()", raises=ExpectedError("E", "a: b")),
        Answer("f()"),
    )
    case = Case("007", (Step(answers, ("no",)),), files={"1e3": text}, given={"s": text}, stdin=text)
    assert read_back([case], ["no"], tmp_path_factory.getbasetemp()) == [case]
    # Nothing is lost to an editor or a terminal that drops spaces at the end of a line.
    assert all(line == line.rstrip() for line in case_yaml(case).split("\n"))
