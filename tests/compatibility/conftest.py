import re
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A copy of the files of release 1.0, as the working directory, after the changelog's upgrade step."""
    copy = shutil.copytree(Path(__file__).with_name("release-1.0"), tmp_path / "release")
    toolkit = copy / "tally/toolkit/__init__.py"
    toolkit.write_bytes(re.sub(rb"from grader\.[\w.]+", b"from grader.toolkit", toolkit.read_bytes()))
    monkeypatch.chdir(copy)
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)
    return copy
