"""When confinement refuses something, the report says so. It says so at no other time."""

import pytest
import tiny

from grader.feedback.attention import refused_in
from grader.runner.run_and_mark import grade_one

IMPORTS = "import mmap, multiprocessing, os, pathlib, shutil, socket, subprocess, sys, urllib.request\n"


def graded(runner, body, hidden=False, **given):
    work = tiny.submission(f"{IMPORTS}def solve(path):\n    " + body.replace("\n", "\n    "))
    case = tiny.case(tiny.step("solve(path)", returns="1"), given={"path": ""} | given, hidden=hidden)
    return grade_one(tiny.assignment(case), work, runner)


def flags(result):
    return [note.text for note in result.notes if note.kind == "confinement" and note.needs_human]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("open(path + '/log', 'w')", "/log'"),
        ("try: pathlib.Path(path, 'log').write_text('')\nexcept OSError: pass", "/log'"),
        ("os.listdir(path)", "list '"),
        ("os.mkdir('../outside')", "create '../outside'"),
        ("os.symlink('task.py', 'link')", "symbolic link"),
        ("subprocess.run([sys.executable, '-c', ''])", "start another process"),
        ("os.system('true')", "start another process"),
        ("multiprocessing.Pool(1)", "start another process"),
        ("try: socket.socket()\nexcept Exception: pass", "use the network"),
        ("mmap.mmap.__base__(-1, 10)", "Operation not permitted"),
    ],
)
def test_a_refusal_is_named_and_flagged(confined, body, said, tmp_path):
    (flag,) = flags(graded(confined, body, path=str(tmp_path)))
    assert "confinement" in flag
    assert said in flag


@pytest.mark.parametrize(
    "body",
    [
        "raise PermissionError('only a manager may')",
        "raise PermissionError(13, 'Permission denied', '/locked')",
        "print(\"[Errno 13] Permission denied: '/locked'\")",
        "open('absent.txt')",
        "open(path + '/absent/log', 'w')",
        "os.close(os.open('own', os.O_CREAT, 0o400)); open('own', 'w')",
        "shutil.copy2('task.py', 'copy.py')",
    ],
)
def test_nothing_else_is_blamed_on_confinement(confined, body, tmp_path):
    assert flags(graded(confined, body, path=str(tmp_path))) == []


def test_a_refusal_that_cost_nothing_says_so(confined):
    (flag,) = flags(graded(confined, "os.system('true'); return 1"))
    assert "No public case failed" in flag


def test_a_refusal_during_the_import_is_named(confined, tmp_path):
    work = tiny.submission(f"open({str(tmp_path / 'log')!r}, 'w')")
    (flag,) = flags(grade_one(tiny.assignment(tiny.case("solve()")), work, confined))
    assert "No public case failed" not in flag


def test_only_staff_hear_of_a_refusal_in_a_hidden_case(confined, tmp_path):
    result = graded(confined, "open(path, 'w')", hidden=True, path=str(tmp_path / "secret-input"))
    assert result.notes == ()
    assert "secret-input" not in repr(result.redacted())
    assert "secret-input" in refused_in(result)
