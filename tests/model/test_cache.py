import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from tiny import outcome

from grader import GraderError
from grader.model import cache
from grader.runner import Runner, interpreter
from grader.runner.sandbox import support

pytestmark = pytest.mark.usefixtures("empty_cache")

posix = pytest.mark.skipif(os.name != "posix", reason="needs owners and modes")
confined = pytest.mark.skipif(sys.platform != "linux", reason="needs confinement")


def test_a_value_is_found_by_its_key_alone():
    cache.write("kind", ("a", 1), {"answer": b"42"})
    assert cache.read("kind", ("a", 1)) == {"answer": b"42"}
    cache.entry("kind", ("a", 1)).rename(cache.entry("kind", ("a", 2)))
    assert cache.read("kind", ("a", 2)) is None


def test_any_damage_counts_as_a_miss():
    cache.write("kind", "key", "value")
    path = cache.entry("kind", "key")
    whole = path.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            assert cache.read("kind", "key") is None


@posix
@pytest.mark.parametrize("fault", ["open to others", "another's", "a link"])
def test_a_folder_that_is_not_private_is_neither_read_nor_written(empty_cache, monkeypatch, fault):
    cache.write("kind", "old", 1)
    assert empty_cache.stat().st_mode & 0o777 == 0o700
    if fault == "open to others":
        empty_cache.chmod(0o750)
    elif fault == "another's":
        monkeypatch.setattr(os, "geteuid", lambda: empty_cache.stat().st_uid + 1)
    else:
        empty_cache.symlink_to(empty_cache.rename(empty_cache.with_name("elsewhere")))
    cache.write("kind", "new", 2)
    assert cache.read("kind", "old") is None
    assert len(list((empty_cache / "kind").iterdir())) == 1


@posix
def test_it_is_not_made_in_another_users_home(empty_cache, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: tmp_path.stat().st_uid + 1)
    cache.write("kind", "key", 1)
    assert not empty_cache.parent.exists()


def test_it_keeps_only_what_was_used_last_and_nothing_huge(empty_cache):
    for number in range(3 * cache.MOST_ENTRIES):
        cache.write("kind", number, number)
        os.utime(cache.entry("kind", number), (number, number))
        assert cache.read("kind", 0) == 0
    cache.write("kind", "huge", bytes(cache.MOST_BYTES))
    assert len(list((empty_cache / "kind").iterdir())) == cache.MOST_ENTRIES
    assert [cache.read("kind", key) for key in (1, number, "huge")] == [None, number, None]


def test_writers_at_once_never_leave_a_mixture():
    values = [bytes([number]) * 100_000 for number in range(8)]

    def write_and_read(value):
        cache.write("kind", "key", value)
        return cache.read("kind", "key")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, values)) <= set(values)


@confined
def test_confined_code_cannot_reach_it_even_among_the_interpreters_files(tmp_path, monkeypatch):
    packages = tmp_path / "site-packages"
    packages.mkdir()
    (packages / "open.txt").write_text("open")
    monkeypatch.setenv("GRADER_CACHE", str(packages))
    monkeypatch.setattr(interpreter.Interpreter, "library_paths", [str(packages)])
    cache.write("libraries", "key", "hidden answer")
    secret = cache.entry("libraries", "key")
    with Runner(jobs=1) as runner:
        source = "def solve(path, mode): return open(path, mode).read()"
        assert outcome(runner, source, f"solve({str(packages / 'open.txt')!r}, 'r')").returned == "'open'"
        for path, mode in ((secret, "rb"), (secret, "ab"), (secret.with_name("new"), "w")):
            assert outcome(runner, source, f"solve({str(path)!r}, {mode!r})").raised.name == "PermissionError"


def test_this_interpreter_is_asked_again_only_once_its_path_has_changed(monkeypatch):
    asked = interpreter.InterpreterQuery(None).answer()
    monkeypatch.setattr(interpreter, "QUESTIONS", "no Python at all")
    assert interpreter.InterpreterQuery(None).answer() == asked
    monkeypatch.setattr(sys, "path", [*sys.path, "more/site-packages"])
    with pytest.raises(GraderError):
        interpreter.InterpreterQuery(None).answer()


@confined
def test_cached_filters_are_the_ones_that_would_be_built(monkeypatch):
    from grader.runner.sandbox import seccomp_filters

    built = [support._filters(guards) for guards in (True, False)]
    assert built[0] != built[1]
    monkeypatch.delattr(seccomp_filters, "shared_filter")
    assert [support._filters(guards) for guards in (True, False)] == built
