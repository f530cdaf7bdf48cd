"""What no single misbehaving submission can show."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from contextlib import ExitStack
from pathlib import Path

import pytest
import tiny

from grader.pipeline.grade import Job
from grader.runner import Runner
from grader.runner.pool import open_runner
from grader.runner.run_and_mark import grade_many, grade_one
from grader.runner.self_test import try_promises

as_root = pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="needs root")

# Looks for a text in its own heap. It copies each page through a pipe, which fails safely if there is none.
SEARCHES_MEMORY = """
    import ctypes, gc, os

    def solve(*halves):
        libc, (back, out), found = ctypes.CDLL(None), os.pipe(), 0
        anchors = {id(each) >> 20 for each in gc.get_objects()} | {id(bytes(900)) >> 20, id(halves) >> 20}
        for block in {anchor + offset for anchor in anchors for offset in range(-8, 9)}:
            for page in range(block << 20, (block + 1) << 20, 4096):
                if libc.write(out, ctypes.c_void_p(page), 4096) > 0:
                    memory = os.read(back, 4096)
                    found += any(part.startswith(halves[1]) for part in memory.split(halves[0])[1:])
        return found > 0
"""


def test_no_answer_input_or_output_of_another_case_is_in_memory(confined):
    other = tiny.case(
        tiny.step("print(word * 300)", prints="other-secret" * 300), given={"word": "other-secret"}
    )
    searches = [
        tiny.case(tiny.step("solve(b'other-', b'secret')", returns="False"), name="other"),
        tiny.case(
            tiny.step("solve(b'own-', b'secret')", returns="True"), name="own", given={"word": "own-secret"}
        ),
    ]
    with Runner(jobs=1) as runner:
        assert grade_one(tiny.assignment(other), tiny.submission("# other-secret"), runner).passed
        result = grade_one(tiny.assignment(other, *searches), tiny.submission(SEARCHES_MEMORY), runner)
    assert [case.verdict for case in result.cases] == ["passed"] * 3


def test_the_folder_keeps_no_trace_of_the_case_before(confined, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # on a disk, where a folder that has grown never shrinks
    monkeypatch.setattr(tempfile, "tempdir", None)
    source = """
        import os, helper
        def solve():
            seen = [(os.stat(each).st_size, os.stat(each).st_nlink) for each in (".", "..", "helper.py")]
            for number in range(200):
                os.mkdir(f"{number:0100}")
            os.link("helper.py", "twin.py"), open("helper.py", "a").write("+ 1")
            return seen, helper.x
    """
    cases = [tiny.case("solve()", name=str(number)) for number in range(2)]
    with Runner(jobs=1) as runner:
        result = grade_one(tiny.assignment(*cases), tiny.submission(source, helper="x = 1"), runner)
    assert result.passed
    assert result.cases[0].steps[0].outcome == result.cases[1].steps[0].outcome


def test_a_classmate_who_ran_before_has_left_nothing(confined):
    look = tiny.step("solve()", returns="['task.py']")
    source = "import os\ndef solve(): return sorted(os.listdir(os.path.dirname(__file__)))"
    cohort = [tiny.submission(source, "first", notes="x = 1"), tiny.submission(source, "second")]
    with Runner(jobs=1) as runner:
        results = grade_many(tiny.assignment(tiny.case(look)), cohort, runner)
        assert {each.submission.id: each.passed for each in results} == {"first": False, "second": True}


def test_a_case_inherits_only_its_own_streams_however_many_files_the_grader_has_open(confined):
    source = "import os\ndef solve(): return [number for number in range(2000) if os.path.exists(number)]"
    with ExitStack() as many:
        for _ in range(300):
            many.enter_context(open(os.devnull))
        with Runner(jobs=1) as runner:
            assert tiny.outcome(runner, source, "solve()").returned == "[0, 1, 2, 3, 4, 5]"


def test_a_python_built_for_an_old_c_library_is_confined_too(confined, monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    with Runner(jobs=1) as runner:
        assert try_promises(runner) == dict.fromkeys(confined.machine.protections, True)


@pytest.fixture
def private_python(tmp_path):
    """An interpreter with none of our packages, in a home that only its owner may enter."""
    home = tmp_path / "home"
    venv.create(home / "venv", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": home / "venv"}))
    for name in (
        "allowed.py",
        "grader/bundled/cases/hidden.yaml",
        "course/cases.yaml",
        "../../../../project/a.py",
    ):
        (packages / name).parent.mkdir(parents=True, exist_ok=True)
        (packages / name).write_text("value = 1")
    (packages / "editable.pth").write_text(str(home / "project"))
    (packages / "shortcut").symlink_to(packages / "course")
    home.chmod(0o700)
    if os.geteuid() == 0:
        os.chown(home, 61234, 61234)
    return str(home / "venv/bin/python"), packages


@pytest.mark.parametrize(
    "path",
    [
        "grader/bundled/cases/hidden.yaml",
        "course/cases.yaml",
        "shortcut/cases.yaml",
        "../../../../project/a.py",
    ],
)
def test_packages_are_readable_but_not_the_answers_among_them(confined, private_python, path):
    python, packages = private_python
    with Runner(python, jobs=1, secrets=[packages / "course", packages.parents[3]]) as runner:
        assert tiny.outcome(runner, "import allowed", "allowed.value").returned == "1"
        assert tiny.outcome(runner, "", f"open({str(packages / path)!r})").raised.name == "PermissionError"


def test_staffs_files_are_hidden_among_the_packages_too(confined, private_python, tmp_path, monkeypatch):
    python, packages = private_python
    names = ["expected.txt", "marks.csv", "fixed.py", "out/cohort.sqlite", "kept/grader/libraries/a"]
    staff = packages / "staff"
    for name in (*names, "open.txt"):
        (staff / name).parent.mkdir(parents=True, exist_ok=True)
        (staff / name).touch()
    monkeypatch.setenv("GRADER_CACHE", str(staff / "kept"))
    policy = tmp_path / "policy.yaml"
    policy.write_text(f"format: 1\nstudents: {{a: {{repair: {{file: {staff / 'fixed.py'}}}}}}}")
    job = Job(tmp_path, staff / "out", policy=policy, marks=(staff / "marks.csv",))
    assignment = tiny.assignment(data_files=(staff / "expected.txt",))  # as a translation has its original's
    with open_runner(assignment, job.private, jobs=1, python=python) as runner:
        assert tiny.outcome(runner, "", f"open('{staff}/open.txt')").raised is None
        for name in names:
            assert tiny.outcome(runner, "", f"open('{staff / name}')").raised.name == "PermissionError"


def test_a_package_that_the_interpreter_lacks_is_named(confined, private_python):
    with Runner(private_python[0], jobs=1) as runner:
        result = grade_one(tiny.assignment(tiny.case("solve()")), tiny.submission("import numpy"), runner)
    (note,) = [note for note in result.notes if note.kind == "missing-package"]
    assert "numpy" in note.text


@pytest.fixture
def first_landlock(confined, monkeypatch):
    """A runner with only the rules that Linux 5.13 has."""
    from landlock import FSAccess

    from grader.runner.sandbox import landlock_rules

    before_truncation = FSAccess((1 << 13) - 1)
    monkeypatch.setattr(landlock_rules, "landlock_version", lambda: 1)
    monkeypatch.setattr(FSAccess, "all", lambda: before_truncation)
    with Runner(jobs=1) as runner:
        yield runner


def test_truncation_is_refused_where_landlock_is_too_old_to(first_landlock, tmp_path):
    other = tmp_path / "other"
    other.write_text("kept")
    for attempt in ("os.truncate(other, 0)", "posix.truncate(other, 0)", "os.open(other, os.O_TRUNC)"):
        seen = tiny.outcome(first_landlock, "import os, posix", attempt, given={"other": str(other)})
        assert seen.raised.name == "PermissionError"
    # This one may be opened for reading, so only seccomp stands in the way.
    attempt = "os.open('task.py', os.O_RDONLY | os.O_TRUNC)"
    assert tiny.outcome(first_landlock, "import os", attempt).raised.name == "PermissionError"
    assert other.read_text() == "kept"


def test_files_are_moved_and_truncated_alike_on_every_landlock(confined, first_landlock):
    source = """
        import os, pathlib, shutil
        def solve():
            os.makedirs("d/full/x"), os.mkdir("e"), pathlib.Path("a").write_text("text")
            os.rename("a", "d/a"), pathlib.Path("d/a").replace("e/b"), os.truncate("e/b", 2)
            os.rename("e", "d/e"), shutil.move("d/e/b", ".")
            os.mkdir("f")
            try:
                os.rename("f", "d/full")
            except OSError as error:
                print(error)
            return sorted(map(str, pathlib.Path().rglob("*"))), open("b").read()
    """
    seen = tiny.outcome(first_landlock, source)
    assert seen == tiny.outcome(confined, source)
    assert seen.returned == repr((["b", "d", "d/e", "d/full", "d/full/x", "f", "task.py"], "te"))


def test_a_link_that_the_first_landlock_refuses_is_flagged(first_landlock):
    case = tiny.case("os.mkdir('d'); os.link('task.py', 'd/copy')")
    result = grade_one(tiny.assignment(case), tiny.submission("import os"), first_landlock)
    assert [note.kind for note in result.notes] == ["confinement"]


def test_the_doctor_finds_every_promise_kept(confined):
    assert try_promises(confined) == dict.fromkeys(confined.machine.protections, True)


def test_the_doctor_believes_its_probes_over_what_the_machine_claims(confined, portable, monkeypatch):
    monkeypatch.setattr(portable, "machine", confined.machine)
    broken = {name for name, holds in try_promises(portable).items() if not holds}
    assert broken == {
        "reading",
        "grader-process",
        "writing",
        "metadata",
        "network",
        "signals",
        "processes",
        "state",
    }


@as_root
@pytest.mark.skipif(not shutil.which("/usr/bin/python3"), reason="needs a Python that any user can run")
def test_it_all_holds_for_a_user_who_is_not_root(confined):
    """The code is imported first, since it may lie where that user cannot go."""
    script = """if True:
        import atexit, os, shutil, tempfile, tiny
        from grader.runner.run_and_mark import grade_one
        from grader.runner import Runner, self_test, worker_start
        from grader.runner.sandbox import landlock_rules, seccomp_filters
        home = tempfile.mkdtemp()
        shutil.copytree(os.path.dirname(worker_start.__file__) + "/worker", home + "/runner/worker")
        os.mkdir(home + "/model")
        shutil.copy(os.path.dirname(worker_start.__file__) + "/../model/literal.py", home + "/model")
        worker_start.__file__ = home + "/runner/worker_start.py"
        import encodings.idna
        os.system(f"chown -R 61235 {home}"), atexit.register(shutil.rmtree, home, True)
        os.setgid(61235), os.setuid(61235)
        with Runner("/usr/bin/python3", jobs=1) as runner:
            assert all(self_test.try_promises(runner).values())
            hides = "os.mkdir('d', 0o300); [open(f'd/{n}', 'wb').write(bytes(1 << 20)) for n in range(3)]"
            cases = map(tiny.case, [hides, "os.mkdir('locked', 0)", "assert os.listdir() == ['task.py']"])
            assignment = tiny.assignment(*cases, limits={"disk_mb": 2})
            result = grade_one(assignment, tiny.submission("import os"), runner)
            print(*(case.verdict for case in result.cases))
    """
    environment = {name: value for name, value in os.environ.items() if name != "TMPDIR"}
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed == "output-limit passed passed\n"
