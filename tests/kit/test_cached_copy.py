"""The whole command, through the kit, which uses every kind of entry."""

import os
import subprocess
import sys

import pytest
from tiny import write_doubling

from grader.kit.run import cached_copy
from grader.model import cache

pytestmark = pytest.mark.usefixtures("empty_cache")

PASSED = "2 of 2 public cases passed"


@pytest.fixture(scope="module")
def kit(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("kit")
    assert command("kit", write_doubling(folder / "doubling"), "--out", folder / "kit").returncode == 0
    (folder / "kit/task.py").write_text("def solve(n):\n    return 2 * n\n")
    return folder / "kit/check.pyz"


def start(kit, *flags):
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([sys.executable, *flags, "-S", kit], cwd=kit.parent, text=True, **output)


def check(kit, *flags):
    return start(kit, *flags).communicate()[0]


def test_runs_at_once_later_runs_and_runs_after_damage_say_the_same(kit, empty_cache):
    first, second = (each.communicate()[0] for each in [start(kit), start(kit)])
    assert PASSED in first
    assert second == first == check(kit)

    imported = {line.split()[-1] for line in check(kit, "-X", "importtime").splitlines()}
    assert "grader.pipeline.check" in imported
    assert not imported & {"yaml", "pyseccomp", "zipfile", "jinja2", "grader.feedback.cards"}

    (copy,) = (empty_cache / "kits").iterdir()
    (compiled,) = copy.glob("grader/judge/matchers/__pycache__/returns.*")
    compiled.write_bytes(compiled.read_bytes()[:40])
    (copy / "grader/model/literal.py").unlink()
    (copy / "json.py").write_text("raise SystemExit('a stray file')")
    (cases,) = copy.glob("assignment/cases/*/*.yaml")
    cases.write_text(cases.read_text().replace("2", "3"))
    assert check(kit) == first

    for path in empty_cache.rglob("*"):
        if path.is_file():
            path.write_bytes(bytes(path.stat().st_size))  # as a power cut can leave them
    assert check(kit) == first


def test_it_needs_no_cache(kit, empty_cache):
    empty_cache.parent.write_text("Nobody can make a cache in a file, not even root.")
    assert PASSED in check(kit)


def test_old_copies_go(kit, empty_cache):
    for number in range(cache.MOST_ENTRIES + 3):
        old = cache.entry(cached_copy.KITS, number)
        (old / "grader").mkdir(parents=True)
        os.utime(old, (number, number))
    copy = cache.entry(cached_copy.KITS, "new")
    cached_copy._restore(copy, kit, {}, {})
    assert len(list(copy.parent.iterdir())) == cache.MOST_ENTRIES
    assert copy.is_dir()
