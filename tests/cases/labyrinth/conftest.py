import pytest

from grader.assignment import load_assignment
from grader.assignment.toolkit import Toolkit, reference_module


@pytest.fixture(scope="session")
def labyrinth():
    return load_assignment("labyrinth")


@pytest.fixture(scope="session")
def reference(labyrinth):
    return reference_module(labyrinth)


@pytest.fixture(scope="session")
def toolkit(labyrinth):
    return Toolkit(labyrinth)
