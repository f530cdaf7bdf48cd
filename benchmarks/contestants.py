"""The same cases, written for each grader in the quickest form that it offers."""

import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment.yaml_writer import case_yaml
from grader.model.assignment import Assignment, Case

Command = list[str]

# The peers share this: lay out the case's files, run its code, and compare what is printed or raised.
IN_PROCESS = """\
def outcome(files, code, namespace):
    import contextlib, io, pathlib
    for name, text in files.items():
        pathlib.Path(name).write_bytes(text.encode())
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            exec(code, namespace)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return printed.getvalue()
"""

CHECK50_CHECK = '''
@check50.check(timeout=30)
def case_{number}():
    """{id}"""
    module = check50.py.import_("labyrinth.py")
    if outcome({files!r}, {code!r}, vars(module)) != {expected!r}:
        raise check50.Failure("wrong")
'''

OTTER_CASE = """
@test_case(points=1)
def test_{number}(env):
    assert outcome({files!r}, {code!r}, dict(env)) == {expected!r}
"""

PYTEST_TEST = """
def test_{number}(tmp_path):
    for name, text in {files!r}.items():
        (tmp_path / name).write_bytes(text.encode())
    command = [sys.executable, "-c", "from labyrinth import *; " + {code!r}]
    done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True, timeout=30)
    error = done.stderr.splitlines()[-1].removeprefix("labyrinth.") if done.returncode else ""
    assert done.stdout + error == {expected!r}
"""


def _fields(assignment: Assignment, case: Case) -> dict[str, object]:
    answer = case.steps[0].answers[0]
    files = {**assignment.files, **case.files}
    return {
        "id": case.id,
        "files": files,
        "code": answer.run,
        "expected": str(answer.raises or answer.prints),
    }


def _fill(template: str, assignment: Assignment) -> str:
    cases = enumerate(assignment.cases)
    return "".join(template.format(number=n, **_fields(assignment, case)) for n, case in cases)


def set_up_grader(assignment: Assignment, folder: Path) -> Command:
    lines = (assignment.folder / "assignment.yaml").read_text().splitlines(keepends=True)
    description = "".join(
        line for line in lines if not line.startswith(("reference:", "starter:", "task:", "toolkit:"))
    )
    (folder / "assignment.yaml").write_text(f"{description}\ntoolkit: {assignment.toolkit}\n")
    (folder / "cases.yaml").write_text("cases:\n" + "".join(map(case_yaml, assignment.cases)))
    return ["grader", "check", "--hidden", "--assignment", str(folder)]


def set_up_kit(assignment: Assignment, folder: Path) -> Command:
    """A kit holds only public cases, so here all are."""
    library = folder / "library"
    library.mkdir()
    set_up_grader(assignment.with_cases(replace(case, hidden=False) for case in assignment.cases), library)
    with open(library / "assignment.yaml", "a") as description:
        description.write(f"reference: {assignment.reference}\n")  # the toolkit draws with it
    build = [sys.executable, "-m", "grader", "kit", str(library), "--out", str(folder / "kit")]
    subprocess.run(build, check=True, capture_output=True)
    return [sys.executable, str(folder / "kit/check.pyz")]


def set_up_check50(assignment: Assignment, folder: Path) -> Command:
    (folder / ".cs50.yaml").write_text("check50: true\n")
    checks = "import check50\nimport check50.py\n\n" + IN_PROCESS + _fill(CHECK50_CHECK, assignment)
    (folder / "__init__.py").write_text(checks)
    return ["check50", "--dev", "--log-level", "error", str(folder), "--output", "json"]


def set_up_otter(assignment: Assignment, folder: Path) -> Command:
    head = "from otter.test_files import test_case\n\nOK_FORMAT = False\nname = 'labyrinth'\n\n"
    (folder / "labyrinth_cases.py").write_text(head + IN_PROCESS + _fill(OTTER_CASE, assignment))
    return ["otter", "check", "labyrinth.py", "--tests-path", str(folder)]


def set_up_pytest(assignment: Assignment, folder: Path) -> Command:
    head = "import os, subprocess, sys\n\nENVIRONMENT = {'PYTHONPATH': os.getcwd()}\n"
    (folder / "test_cases.py").write_text(head + _fill(PYTEST_TEST, assignment))
    return ["pytest", "-q", "-n", "auto", "-p", "no:cacheprovider", str(folder)]


def set_up_bare_fork(assignment: Assignment, folder: Path) -> Command:
    (folder / "cases.json").write_text(json.dumps([_fields(assignment, case) for case in assignment.cases]))
    return [sys.executable, str(Path(__file__).with_name("bare_fork.py")), str(folder / "cases.json")]


# How to set each up, and what it prints only if every one of so many cases passed.
CONTESTANTS: dict[str, tuple[Callable[[Assignment, Path], Command], Callable[[str, int], bool]]] = {
    "grader": (set_up_grader, lambda printed, cases: f"{cases} of {cases} cases passed" in printed),
    "kit": (set_up_kit, lambda printed, cases: f"{cases} of {cases} public cases passed" in printed),
    "check50": (set_up_check50, lambda printed, cases: printed.count('"passed": true') == cases),
    "pytest": (set_up_pytest, lambda printed, cases: f"{cases} passed" in printed),
    "bare-fork": (set_up_bare_fork, lambda printed, cases: f"{cases} passed" in printed),
    "otter-grader": (set_up_otter, lambda printed, cases: "All tests passed!" in printed),
}


def spread(cases: Sequence[Case], count: int) -> list[Case]:
    """So many scored cases of one step, evenly through the library, from its smallest to its largest."""
    fitting = [case for case in cases if len(case.steps) == 1 and case.steps[0].marks]
    return [fitting[round(n * (len(fitting) - 1) / (count - 1))] for n in range(count)]
