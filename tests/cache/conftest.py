import pytest

from grader.model import cache


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty cache, which is this test's alone."""
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "caches"))
    return cache.location()
