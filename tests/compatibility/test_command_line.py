"""Each command and flag of release 1.0 is still taken, and exit statuses mean the same."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

RUNNING = "--timeout 2.5 --jobs 2 --python python3 --no-sandbox"
GRADING = (
    "--out out --roster roster.csv --policy policy.yaml --explain --reveal --fresh --max-timeouts 2 "
    f"--scheduler ADDRESS {RUNNING}"
)
COMMAND_LINES = [
    "check",
    f"check work --assignment a --hidden --case x,y --case z* --keep-going --verbose --out out {RUNNING}",
    "check -v --watch",
    *(f"check --format {name}" for name in ("text", "github", "junit", "gradescope", "ed", "json")),
    "explain",
    f"explain work --assignment a --reveal --random 5 --seed 1 --as-case --out out {RUNNING}",
    "grade cohort",
    f"grade cohort --assignment a {GRADING}",
    "demo",
    *(f"demo {name} {GRADING}" for name in ("labyrinth", "perfect-maze", "perfect-doolhof")),
    "collect cohort",
    "collect cohort --assignment a --roster roster.csv --policy policy.yaml --out out",
    "export reports sheet.csv --out out.csv --column Marks --scale --missing zero --verbose",
    "export reports sheet.csv --no-scale --missing leave -v",
    "kit a --for students --out out --python python3 --timeout 2.5 --packages numpy",
    "kit a --for gradescope --minutes 20 --memory-mb 1024",
    *(f"kit a --release {when}" for when in ("after_published", "after_due_date", "visible")),
    "new a",
    "record",
    f"record a {RUNNING}",
    "record --assignment a",
    "verify",
    f"verify a b {RUNNING}",
    "verify --assignment a",
    f"audit a --save found.yaml --random 5 --seed 1 {RUNNING}",
    "doctor --python python3 --no-sandbox",
]


@pytest.mark.parametrize("line", COMMAND_LINES)
def test_a_command_line_is_taken(command, line):
    """An unknown flag stops the command before it runs, and must be all that it complains of."""
    done = command(*line.split(), "--unknown")
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].endswith("unrecognized arguments: --unknown")


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--version", 0),
        ("--help", 0),
        ("check cohort/001 --assignment ./tally", 0),
        ("check cohort/002 --assignment ./tally", 1),
        ("check cohort/001 --assignment ./absent", 2),
        ("check absent --assignment ./tally", 2),
        ("explain cohort/001 --assignment ./tally --random 3", 0),
        ("explain cohort/002 --assignment ./tally --random 3", 1),
        ("grade absent --assignment ./tally", 2),
        ("collect cohort --assignment ./tally", 0),
        ("export absent sheets/canvas.csv", 2),
        ("new fresh", 0),
        ("record ./tally", 0),
        ("verify ./tally", 0),
    ],
)
def test_an_exit_status(release, command, line, status):
    done = command(*line.split())
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr


def test_a_library_that_disagrees_with_its_reference_is_bad_input(release, command):
    Path("tally/reference.py").write_bytes(Path("cohort/002/tally.py").read_bytes())
    assert command("verify", "./tally").returncode == 2


def test_the_kit_has_its_files_and_its_checker_takes_its_flags(release, command):
    assert command("kit", "./tally").returncode == 0
    names = ["README.md", "tally.py", "shared.txt", ".gitlab-ci.yml", ".github/workflows/check.yml"]
    assert [name for name in names if not Path("tally-kit", name).is_file()] == []

    flags = (
        "--case own-file --keep-going --verbose --format json --out out --timeout 25 --jobs 1 --no-sandbox"
    )
    checker = [sys.executable, "tally-kit/check.pyz", "cohort/002", "--python", sys.executable]
    done = subprocess.run([*checker, *flags.split()], capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    (case,) = json.loads(done.stdout)["submissions"][0]["cases"]
    assert (case["id"], case["verdict"], case["earned"]) == ("own-file", "failed", {"report": 1, "total": 0})


def test_the_gradescope_zip_has_its_name_and_scripts(release, command):
    assert command("kit", "./tally", "--for", "gradescope").returncode == 0
    with zipfile.ZipFile("tally-gradescope/autograder.zip") as archive:
        assert {"run_autograder", "setup.sh"} <= set(archive.namelist())


@pytest.mark.parametrize("flag", ["-hidden", "-timeout"])
def test_the_pytest_plugin_has_its_flags(pytestconfig, flag):
    assert pytestconfig.getoption(f"--submission{flag}", default="unknown") != "unknown"
