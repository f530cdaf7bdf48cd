"""A fault of the machine is never a mark, and is never kept."""

import sqlite3
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
import tiny

from grader import GraderError
from grader.model.assignment import Limits
from grader.runner import Runner, pool, self_test
from grader.runner.run_and_mark import grade_many, grade_one
from grader.runner.sandbox import support
from grader.runner.store import Store

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these faults are imitated on Linux")

WRITES_3_MB = """
    import tempfile
    def solve(n):
        with tempfile.TemporaryFile() as file:
            file.write(bytes(3 << 20))
        return 2 * n
"""
DOUBLES = tiny.assignment(tiny.case(tiny.step("solve(1)", returns="2")))
# These run at the start of the worker, and take effect while the file `trouble` exists.
NEARLY_FULL = """
statvfs = os.statvfs
def nearly_full(path):
    disk = list(statvfs(path))
    if os.path.exists(trouble):
        disk[4] = (2 << 20) // disk[1]
    return os.statvfs_result(disk)
os.statvfs = nearly_full
"""
OVER_QUOTA = """
def over_quota(*args):
    if os.path.exists(trouble):
        raise OSError(errno.EDQUOT, os.strerror(errno.EDQUOT))
os.posix_fallocate = over_quota
"""


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    venv.create(folder, symlinks=True)
    return str(folder / "bin/python"), Path(sysconfig.get_path("purelib", vars={"base": folder}))


@pytest.fixture
def python_with(bare, tmp_path):
    python, packages = bare

    def make(code):
        (tmp_path / "trouble").touch()
        start_up = f"import errno, os, resource, sys\ntrouble = {str(tmp_path / 'trouble')!r}\n{code}"
        (packages / "start_up.pth").write_text(f"import os; exec({start_up!r}, {{}})\n")
        return python

    yield make
    (packages / "start_up.pth").unlink(missing_ok=True)


def shell_limit(name, value, hard=True):
    ceiling = value if hard else f"resource.getrlimit(resource.{name})[1]"
    in_the_worker = "'worker.main' in str(sys.orig_argv)"  # a spawned case starts up too, and must inherit it
    return f"if {in_the_worker}: resource.setrlimit(resource.{name}, ({value}, {ceiling}))"


def test_a_nearly_full_disk_gives_no_mark_until_there_is_room(python_with, tmp_path):
    def grade(runner):
        with Store(tmp_path / "out") as store:
            (result,) = grade_many(DOUBLES, [tiny.submission(WRITES_3_MB)], runner, store=store)
        return result

    with Runner(python_with(NEARLY_FULL), jobs=1) as runner:
        short = grade(runner)
        assert (short.score, "2 MB of space free" in short.fault) == (None, True)
        assert "TMPDIR" in self_test.find_machine_fault(runner, Limits())
        (tmp_path / "trouble").unlink()
        assert grade(runner).score == 1


def test_a_full_quota_is_believed_only_when_it_is_seen(python_with, tmp_path):
    work = tiny.submission("import errno, os\ndef solve(n): print(os.strerror(errno.EDQUOT))")
    with Runner(python_with(OVER_QUOTA), jobs=1) as runner:
        assert grade_one(DOUBLES, work, runner).score is None
        (tmp_path / "trouble").unlink()
        assert grade_one(DOUBLES, work, runner).score == 0


@pytest.mark.parametrize("sandbox", [True, False])
@pytest.mark.parametrize(
    ("name", "value", "flag", "body"),
    [
        ("RLIMIT_FSIZE", 1000 << 10, "-f", "open('large', 'wb').write(bytes(2 << 20))"),
        ("RLIMIT_AS", 600 << 20, "-v", "bytes(700 << 20)"),
        ("RLIMIT_DATA", 600 << 20, "-d", "bytes(700 << 20)"),
        ("RLIMIT_NOFILE", 64, "-n", "[open(__file__) for _ in range(100)]"),
    ],
)
def test_a_limit_of_the_shell_is_named_or_lifted(python_with, sandbox, name, value, flag, body):
    work = tiny.submission(f"def solve(n): {body}; return 2 * n")
    with Runner(python_with(shell_limit(name, value)), jobs=1, sandbox=sandbox) as runner:
        assert f"ulimit {flag}" in self_test.find_machine_fault(runner, Limits())
        assert grade_one(DOUBLES, work, runner).score is None
    with Runner(python_with(shell_limit(name, value, hard=False)), jobs=1, sandbox=sandbox) as runner:
        assert grade_one(DOUBLES, work, runner).score == 1


def test_a_limit_that_a_program_never_meets_does_not_stop_a_check(python_with):
    with Runner(python_with(shell_limit("RLIMIT_AS", 600 << 20)), jobs=1) as runner:
        assert grade_one(DOUBLES, tiny.submission("def solve(n): return 3"), runner).score == 0


def test_grade_and_doctor_refuse_before_anything_is_written(confined, python_with, command, tmp_path):
    python = python_with(shell_limit("RLIMIT_FSIZE", 1000 << 10))
    library, cohort = tiny.write_doubling(tmp_path / "library"), tmp_path / "cohort"
    tiny.write_cohort(cohort, s1=WRITES_3_MB)
    graded = command("grade", cohort, "--assignment", library, "--out", tmp_path / "out", "--python", python)
    assert (graded.returncode, "ulimit -f" in graded.stderr, (tmp_path / "out").exists()) == (2, True, False)
    doctor = command("doctor", "--python", python)
    assert (doctor.returncode, "ulimit -f" in " ".join(doctor.stdout.split())) == (1, True)


def test_packages_where_landlock_has_no_effect_are_found(confined, bare, monkeypatch):
    from grader.runner.sandbox import landlock_rules

    python, packages = bare
    rules = landlock_rules.reading_rules
    monkeypatch.setattr(
        landlock_rules,
        "reading_rules",
        lambda *args: [rule for rule in rules(*args) if not packages.is_relative_to(rule[0])],
    )
    with Runner(python, jobs=1) as runner:
        assert f"cannot read {packages}" in self_test.find_machine_fault(runner, Limits())
        assert grade_one(DOUBLES, tiny.submission(WRITES_3_MB), runner).score is None


@pytest.mark.parametrize("way", ["editable", "PYTHONPATH"])
def test_a_package_that_is_out_of_reach_costs_no_marks(confined, python_with, tmp_path, monkeypatch, way):
    (tmp_path / "course_tools.py").touch()
    if way == "PYTHONPATH":
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Runner(python_with(f"sys.path.append({str(tmp_path)!r})" * (way == "editable")), jobs=1) as runner:
        held = grade_one(DOUBLES, tiny.submission("import course_tools"), runner)
        assert held.score is None
        assert "course_tools is installed in editable mode" in held.trial.detail
        assert grade_one(DOUBLES, tiny.submission("import no_such_tools"), runner).score == 0


def test_a_container_with_too_little_memory_is_refused(runner, monkeypatch):
    monkeypatch.setattr(pool, "_fixed_bounds", lambda root: [768 << 20])
    assert "768 MB of memory" in self_test.find_machine_fault(runner, Limits())
    assert self_test.find_machine_fault(runner, Limits(memory_mb=512)) is None


def test_the_trial_names_what_its_program_could_not_do(python_with):
    broken = "import _thread\ndef refuse(*args): raise RuntimeError('none left')\n_thread.stack_size = refuse"
    with Runner(python_with(broken), jobs=1) as runner:
        assert "could not start 250 threads. RuntimeError: none left" in self_test.find_machine_fault(
            runner, Limits()
        )


def test_the_trial_passes_under_tight_limits(either):
    assert (
        self_test.find_machine_fault(either, Limits(seconds=0.01, memory_mb=16, output_kb=1, disk_mb=1))
        is None
    )


def test_a_case_killed_for_the_machines_lack_of_memory_has_no_mark(python_with):
    counting = """
import builtins, io, itertools
kills, really_open = itertools.count(), open
def open_counters(path, *args, **options):
    if path == "/proc/vmstat":
        return io.StringIO(f"oom_kill {next(kills)}")
    return really_open(path, *args, **options)
builtins.open = open_counters
"""
    work = tiny.submission("import os\ndef solve(n): os.kill(os.getpid(), 9)")
    with Runner(python_with(counting), jobs=1) as runner:
        assert "ran out of memory" in grade_one(DOUBLES, work, runner).fault


def test_a_folder_without_locks_is_named(tmp_path, monkeypatch):
    class NeverLocks(sqlite3.Connection):
        def execute(self, *args):
            raise sqlite3.OperationalError("database is locked")  # what SQLite makes of ENOLCK

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *args, **options: connect(*args, factory=NeverLocks))
    with pytest.raises(GraderError, match=r"cannot be locked.*local disk"):
        Store(tmp_path, waiting=lambda: pytest.fail("nobody holds the lock"))


def test_both_commands_say_what_to_do_without_confinement(command, tmp_path, monkeypatch):
    monkeypatch.setattr(support, "_find_landlock", lambda: (0, "this kernel has no Landlock"))
    library = tiny.write_doubling(tmp_path / "library")
    cohort = tiny.write_cohort(tmp_path / "cohort", s1=WRITES_3_MB)
    graded = command("grade", cohort, "--assignment", library, "--out", tmp_path / "out")
    for said in (graded.stderr, command("doctor").stdout):
        assert support.WHERE_TO_CONFINE in " ".join(said.split())
