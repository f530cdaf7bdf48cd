"""`pytest cases/NAME --submission PATH` makes each case a test.

Every pytest run imports this module, so it only declares the options.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grader", "checking a submission against an assignment's cases")
    group.addoption("--submission", metavar="PATH", help="the file, folder or archive to check")
    group.addoption(
        "--submission-hidden", action="store_true", help="run the hidden cases too, showing only verdicts"
    )
    group.addoption("--submission-python", metavar="PATH", help="the interpreter to run it with")
    group.addoption("--submission-timeout", metavar="SECONDS", help="for each case")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("submission") is not None:
        from grader.pytest_plugin.collection import CasePlugin

        config.pluginmanager.register(CasePlugin(config), "grader-cases")
