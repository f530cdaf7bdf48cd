"""What a user installs grades the sample cohort from an empty folder, as the checkout does."""

import json
import re
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command, cwd, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def marks(folder):
    results = json.loads((folder / "reports/labyrinth/results.json").read_text())
    assert len(list((folder / "reports/labyrinth/students").iterdir())) == len(results["submissions"]) >= 12
    return {each["id"]: each["criteria"] for each in results["submissions"]}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A fresh clone, after the README's first line has been pasted into it."""
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", ROOT, ".", cwd=folder)
    line = re.search(r"```sh\n(.*)\n", (folder / "README.md").read_text())[1]
    run(line, cwd=folder, shell=True)
    return folder


def test_the_readme_line_grades_the_samples_and_leaves_the_clone_clean(clone):
    assert sum(marks(clone)["correct"].values()) == 13
    assert run("git", "status", "--porcelain", cwd=clone) == ""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_does_the_same_outside_the_checkout(clone, source, tmp_path):
    requirement = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", cwd=clone)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    venv.create(tmp_path / "venv")
    python, grader, empty = tmp_path / "venv/bin/python", tmp_path / "venv/bin/grader", tmp_path / "empty"
    empty.mkdir()
    run(sys.executable, "-m", "pip", "--python", python, "install", requirement, "numpy", cwd=empty)
    if source == "wheel":  # pip builds the same one from git
        run(grader, "demo", cwd=empty)
        assert marks(empty) == marks(clone)
    # These read files that only the package's own data can give them.
    run(grader, "new", "sums", cwd=empty)
    run(grader, "verify", "sums", "perfect-doolhof", cwd=empty)
    run(grader, "kit", "labyrinth", "--out", "kit", cwd=empty)
    run(python, "-I", "-S", "kit/check.pyz", clone / "submissions/labyrinth/correct", cwd=empty)
    # Only an installed grader has the references and hidden cases inside its package.
    with zipfile.ZipFile(empty / "kit/check.pyz") as kit:
        assert [name for name in kit.namelist() if "bundled/" in name] == []
