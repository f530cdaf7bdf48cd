import os

import pytest
from tiny import write_library

from grader import GraderError, load_assignment
from grader.assignment import bundled_names, describe_assignment, library_cache, loader

pytestmark = pytest.mark.usefixtures("empty_cache")

CASES = """
    cases:
      - {id: one, stdin: {from: data/in.txt}, steps: [{run: solve(1), returns: '2', marks: only}]}
      - {id: two, steps: [{run: solve(2), checker: judge.py, marks: only}]}
"""


@pytest.fixture
def libraries(tmp_path):
    """An original and its translation."""
    original = write_library(tmp_path / "original", CASES, "compare: {case: any}\n")
    (original / "data").mkdir()
    (original / "data/in.txt").write_text("1\n")
    (original / "data/other.txt").write_text("2\n")
    (original / "judge.py").write_text("def check(attempt): ...\n")
    extra = "reference: model.py\ntranslates: {from: ../original, words: {nothing: niets}}\n"
    translation = write_library(tmp_path / "translation", "", extra)
    (translation / "cases.yaml").unlink()
    (translation / "model.py").touch()
    return tmp_path


def edit(path, old, new):
    """With the same size and time, as after a quick second save or a restored backup."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def relink(root):
    (root / "original/data/in.txt").unlink()
    (root / "original/data/in.txt").symlink_to("other.txt")


MORE = "cases: [{id: three, steps: [{run: solve(3), returns: '6', marks: only}]}]"
CHANGES = {
    "an answer": lambda root: edit(root / "original/cases.yaml", "'2'", "'3'"),
    "an input file": lambda root: edit(root / "original/data/in.txt", "1", "7"),
    "the description": lambda root: edit(root / "translation/assignment.yaml", "Tiny", "Mini"),
    "the original's description": lambda root: edit(root / "original/assignment.yaml", "any", "exact"),
    "a new file": lambda root: (root / "translation/more.yaml").write_text(MORE),
    "a new borrowed file": lambda root: (root / "original/more.yaml").write_text(MORE),
    "a misnamed file": lambda root: (root / "original/more.YML").write_text(MORE),
    "a checker": lambda root: edit(root / "original/judge.py", "check", "chuck"),
    "an own checker": lambda root: (root / "translation/judge.py").write_text("def check(attempt): ...\n"),
    "a lost reference": lambda root: (root / "translation/model.py").unlink(),
    "a link": relink,
}


def result_of(load, *arguments):
    try:
        return load(*arguments)
    except GraderError as error:
        return str(error)


@pytest.mark.parametrize("change", CHANGES)
def test_every_change_is_noticed(libraries, change):
    translation = (libraries / "translation").resolve()
    before = load_assignment(translation)
    CHANGES[change](libraries)
    after = result_of(load_assignment, translation)
    assert after == result_of(loader.read_assignment, translation, False)
    assert after != before


@pytest.mark.parametrize("name", bundled_names())
def test_an_unchanged_library_is_not_read_again(name, monkeypatch):
    read = load_assignment(name), describe_assignment(name)
    monkeypatch.delattr(loader, "_describe")
    assert (load_assignment(name), describe_assignment(name)) == read


def test_another_version_of_the_reader_reads_it_again(libraries, monkeypatch):
    load_assignment(libraries / "original")
    monkeypatch.setattr(library_cache, "_reader_version", lambda: ["another"])
    monkeypatch.setattr(loader, "read_assignment", lambda *_: "read again")
    assert load_assignment(libraries / "original") == "read again"
