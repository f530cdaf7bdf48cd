"""On a machine that cannot confine, only the kit runs a student's code without being asked."""

import os
import subprocess
import sys

import pytest
import tiny

import grader
from grader.runner.sandbox.support import SandboxSupport

# Landlock's binding is what a kit or an installed grader finds missing first.
WITHOUT_LANDLOCK = "import runpy, sys; sys.modules['landlock'] = None; "


@pytest.fixture
def place(tmp_path, monkeypatch):
    """A library, and work that leaves the file `ran` if it runs unconfined."""
    monkeypatch.setattr(
        "grader.runner.pool.find_support", lambda *_: SandboxSupport(lacking="this is a test")
    )
    library = tiny.write_doubling(tmp_path / "library", 2, "reference: model.py")
    (library / "model.py").write_text("def solve(n): return 2 * n")
    source = f"open({str(tmp_path / 'ran')!r}, 'w').close()\ndef solve(n): return 2 * n"
    tiny.write_cohort(tmp_path / "cohort", work=source)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("line", ["check cohort/work", "explain cohort/work", "grade cohort"])
def test_a_command_must_be_asked(command, place, line):
    words = [*line.split(), "--assignment", "./library"]
    refused = command(*words)
    if sys.platform == "linux":  # elsewhere the fixture asks
        assert (refused.returncode, "add --no-sandbox" in refused.stderr) == (2, True)
        assert not (place / "ran").exists()
    assert command(*words, "--no-sandbox").returncode == 0
    assert (place / "ran").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the fixture asks")
def test_so_must_watching(command, place):
    assert command("check", "cohort/work", "--assignment", "./library", "--watch").returncode == 2


def test_so_must_the_api(place):
    for function, path in ((grader.check, "cohort/work"), (grader.grade, "cohort")):
        with pytest.raises(grader.GraderError, match="cannot be confined"):
            function(path, "./library")
    assert not (place / "ran").exists()
    assert grader.check("cohort/work", "./library", sandbox=False).passed


def test_so_must_the_pytest_plugin(place):
    line = [
        sys.executable,
        "-c",
        f"{WITHOUT_LANDLOCK}runpy.run_module('pytest', run_name='__main__')",
        "library",
    ]
    env = {**os.environ, "GRADER_SUBMISSION": "cohort/work", "PYTEST_ADDOPTS": ""}
    refused = subprocess.run(line, env=env, capture_output=True, text=True)
    assert (refused.returncode, "add --submission-no-sandbox" in refused.stdout) == (2, True)
    assert not (place / "ran").exists()
    assert subprocess.run([*line, "--submission-no-sandbox"], env=env, capture_output=True).returncode == 0


def test_the_authors_own_code_and_the_kit_need_no_flag(command, place):
    for line in ("record library", "kit ./library --out kit"):
        assert command(*line.split()).returncode == 0, line
    code = f"{WITHOUT_LANDLOCK}runpy.run_path('kit/check.pyz', run_name='__main__')"
    assert subprocess.run([sys.executable, "-c", code, "cohort/work"], capture_output=True).returncode == 0
    assert (place / "ran").exists()
