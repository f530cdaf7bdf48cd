import shutil
from pathlib import Path

import pytest


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A copy of the files of release 1.0, as the working directory."""
    copy = shutil.copytree(Path(__file__).with_name("release-1.0"), tmp_path / "release")
    monkeypatch.chdir(copy)
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)
    return copy
