import pytest

from grader.runner import Runner


@pytest.fixture(scope="session")
def confined(runner):
    if runner.lacking:
        pytest.skip(runner.lacking)
    return runner


@pytest.fixture(scope="session")
def portable():
    with Runner(sandbox=False) as spawning:
        yield spawning


@pytest.fixture(params=["confined", "portable"])
def either(request):
    """Each way of starting cases in turn."""
    return request.getfixturevalue(request.param)
