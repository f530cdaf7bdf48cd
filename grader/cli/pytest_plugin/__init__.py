"""`GRADER_SUBMISSION=PATH pytest cases/NAME` makes each case a test.

Paths come from the environment. Pytest reads its command line before it loads any plugin, and takes the value
of an option that it does not know for a folder of tests, whose settings can make it import a student's code.

Every pytest run imports this module, so it does little.
"""

import argparse
import os
from pathlib import Path

import pytest

SUBMISSION, PYTHON = "GRADER_SUBMISSION", "GRADER_SUBMISSION_PYTHON"
# An option that pytest did not know would have it import the conftest.py in that path.
_REFUSED = {"--submission": SUBMISSION, "--submission-python": PYTHON}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grader", f"checking the submission that the variable {SUBMISSION} names")
    group.addoption(
        "--submission-hidden", action="store_true", help="run the hidden cases too, showing only verdicts"
    )
    group.addoption("--submission-timeout", metavar="SECONDS", help="the time limit of each case")
    group.addoption(
        "--submission-no-sandbox", action="store_true", help="no sandbox: only for code that you trust"
    )
    for option, variable in _REFUSED.items():
        group.addoption(option, dest=variable, help=argparse.SUPPRESS)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    given = early_config.known_args_namespace
    for option, variable in _REFUSED.items():
        if getattr(given, variable) is not None:
            raise pytest.UsageError(
                f"{option} is refused, since pytest can take its path for a folder of tests and import a "
                f"student's code outside the sandbox. Set the variable {variable} instead: "
                f"{variable}=PATH pytest ..."
            )
    path = _submission(early_config)
    if path is None:
        return
    if not path.exists():
        raise pytest.UsageError(f"{SUBMISSION} names {os.environ[SUBMISSION]!r}, which does not exist.")
    if early_config.invocation_params.dir.resolve().is_relative_to(path.resolve()):
        raise pytest.UsageError(
            "Start pytest outside the submission's folder. It takes its settings from where it starts, "
            "and a student's could make it import their code outside the sandbox."
        )
    given.noconftest = True  # one that lies near could be a student's


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "grader(marks, hidden): a test's weight and visibility, once imported")
    if path := _submission(config):
        from grader.cli.pytest_plugin.collection import CasePlugin

        config.pluginmanager.register(
            CasePlugin(config, path, os.environ.get(PYTHON) or None), "grader-cases"
        )


def _submission(config: pytest.Config) -> Path | None:
    named = os.environ.get(SUBMISSION)
    return config.invocation_params.dir / Path(named).expanduser() if named else None
