import pytest

from grader.assignment import load_assignment
from grader.toolkit import import_file


@pytest.fixture(scope="session")
def english():
    return load_assignment("perfect-maze")


@pytest.fixture(scope="session")
def dutch():
    return load_assignment("perfect-doolhof")


@pytest.fixture(params=["english", "dutch"])
def edition(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def package(english):
    """The toolkit's own modules."""
    return import_file(english.toolkit / "__init__.py")
