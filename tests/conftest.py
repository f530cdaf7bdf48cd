import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pytest
from small_class import cohort, graded_once  # noqa: F401

import grader
from grader.cli import main
from grader.model.cache import location
from grader.runner import Runner

SAMPLES = Path(__file__).parents[1] / "submissions"


def pytest_configure(config):
    """Before any test file is imported, since some load a library then. The user's cache is left alone."""
    folder = TemporaryDirectory(prefix="test-cache-", ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    os.environ["GRADER_CACHE"] = folder.name


def _words(arguments):
    """Only Linux confines. Elsewhere the tests' own programs are trusted."""
    words = [str(each) for each in arguments]
    return words + ["--no-sandbox"] * (sys.platform != "linux" and words[:1] in (["check"], ["explain"]))


@pytest.fixture(scope="session")
def runner():
    with Runner() as shared:
        yield shared


@pytest.fixture(scope="session")
def cli():
    """Run the real command, and return the finished process with its output as text."""

    def run(*arguments, cwd=None, env=None, **options):
        return subprocess.run(
            [sys.executable, "-m", "grader", *_words(arguments)],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            **options,
        )

    return run


@pytest.fixture(scope="session")
def command():
    """Like `cli`, but in this process, which spares starting Python and importing the grader."""

    def run(*arguments, cwd=None, env=None):
        arguments = _words(arguments)
        stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(stdout), redirect_stderr(stderr):
            patch.chdir(cwd or ".")
            for name, value in (env or {}).items():
                patch.setenv(name, value)
            try:
                status = main(arguments)
            except SystemExit as leaving:
                status = leaving.code
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(arguments, status, stdout.read(), stderr.read())

    return run


class SampleReports(NamedTuple):
    folder: Path
    students: dict  # each one's entry in results.json, by id


@pytest.fixture(scope="session")
def sample_reports(tmp_path_factory):
    """The reports on a bundled cohort, which is graded once for the whole suite. Do not change them."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent

    @cache
    def reports(name):
        folder = shared / "sample-reports" / name
        results, finished = folder / "results.json", folder.with_suffix(".finished")
        if not finished.exists():  # results.json is written before the repairs too
            # If another worker is at it, this waits for that one and then has nothing left to run.
            grader.grade(SAMPLES / name, name, out=folder)
            finished.touch()
        submissions = json.loads(results.read_bytes())["submissions"]
        return SampleReports(folder, {each["id"]: each for each in submissions})

    return reports


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """The folder of a cache that is this test's alone."""
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "caches"))
    return location()
