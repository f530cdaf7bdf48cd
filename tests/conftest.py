import os
import subprocess
import sys

import pytest

from grader.runner import Runner


@pytest.fixture(scope="session")
def runner():
    with Runner() as shared:
        yield shared


@pytest.fixture(scope="session")
def cli():
    """Run the real command, and return the finished process with its output as text."""

    def run(*arguments, cwd=None, env=None, **options):
        return subprocess.run(
            [sys.executable, "-m", "grader", *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            **options,
        )

    return run
