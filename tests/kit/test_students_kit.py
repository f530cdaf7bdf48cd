import ast
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from grader.assignment import bundled_names, load_assignment
from grader.assignment.bundled import SAMPLES
from grader.assignment.toolkit import Focus, Toolkit
from grader.cli import main
from grader.kit.build.zipapp import LIBRARIES
from grader.kit.run.contents import Manifest, unpacked
from grader.kit.run.differences import differences
from grader.model.observation import Machine
from grader.model.submission import Submission

PROJECT = Path(__file__).parents[2]
CARRIED = {"jinja2", "landlock", "markupsafe", "parso", "pygments", "pyseccomp", "termcolor", "tqdm", "yaml"}


@pytest.fixture(scope="module")
def kits(tmp_path_factory, library):
    folder = tmp_path_factory.mktemp("kits") / "accénted näme"
    for name in (*bundled_names(), str(library)):
        assert main(["kit", name, "--out", str(folder / Path(name).name)]) == 0
    return folder


def run_kit(kit, *arguments, cwd=None, **environment):
    """With -S, the interpreter has no package at all."""
    command = [sys.executable, "-S", str(kit / "check.pyz"), *map(str, arguments)]
    env = {**os.environ, "PYTHONUTF8": "1", **environment}
    return subprocess.run(command, cwd=cwd or kit, env=env, capture_output=True, encoding="utf-8")


def contents(kit):
    with zipfile.ZipFile(kit / "check.pyz") as archive:
        inside = {f"check.pyz/{name}": archive.read(name) for name in archive.namelist()}
    beside = {
        str(path): path.read_bytes() for path in kit.rglob("*") if path.is_file() and path.suffix != ".pyz"
    }
    return {name: content.decode() for name, content in (inside | beside).items()}


def functions(source):
    """The body of each function that does something, whatever it is called."""
    found = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return {body for node in found if len(body := "\n".join(map(ast.dump, node.body))) > 400}


@pytest.mark.parametrize("name", bundled_names())
def test_it_holds_no_reference_no_toolkit_and_no_hidden_case(kits, name):
    assignment, files = load_assignment(name), contents(kits / name)
    secret = [assignment.reference, *assignment.toolkit.glob("*.py")]
    answers = set().union(*(functions(path.read_bytes()) for path in secret))
    assert len(answers) > 10
    libraries = tuple(f"check.pyz/{library}" for library in CARRIED)
    code = [text for path, text in files.items() if path.endswith(".py") and not path.startswith(libraries)]
    assert not any(answers & functions(text) for text in code)
    places = {path.split("/")[1].removesuffix(".py") for path in files if path.startswith("check.pyz/")}
    assert places == {"__main__", "kit.json", "assignment", "grader", "licences", *CARRIED}
    assert not [
        path for path in files if re.match(r"check.pyz/grader/(bundled|audit|course|authoring)", path)
    ]

    public = {case.id for case in assignment.public().cases}
    written = [yaml.safe_load(text) for path, text in files.items() if "assignment/cases/" in path]
    assert {case["id"] for each in written for case in each["cases"]} == public
    gallery = json.loads(files["check.pyz/assignment/toolkit/pictures.json"])
    assert {key.split()[0] for key in gallery["index"]} <= public


def test_nothing_that_speaks_of_a_hidden_case_comes_along(kits):
    assert [path for path, text in contents(kits / "doubling").items() if "SECRET" in text] == []


def test_each_library_has_its_licence(kits):
    licences = [path.lower() for path in contents(kits / "doubling") if "/licences/" in path]
    assert all(any(f"/{name.lower()}-" in path for path in licences) for name in LIBRARIES)


@pytest.mark.parametrize("name", bundled_names())
def test_it_carries_the_public_cases_and_their_pictures_unchanged(kits, name):
    original = load_assignment(name).public()
    with unpacked(kits / name / "check.pyz") as (carried, _):
        placeless = [
            [replace(case, path=None, line=0) for case in each.cases] for each in (carried, original)
        ]
        assert placeless[0] == placeless[1]
        same = "name title defines rubric file limits max_bytes files silent_import hidden_cases".split()
        assert [getattr(carried, key) for key in same] == [getattr(original, key) for key in same]
        case = next(case for case in original.cases if case.steps[-1].marks)
        focus = Focus(len(case.steps) - 1, case.steps[-1].marks[-1])
        assert Toolkit(carried).draw(case, focus) == Toolkit(original).draw(case, focus) is not None


@pytest.mark.parametrize("sample", ["labyrinth/miscounts", "perfect-doolhof/english-header"])
def test_its_results_and_page_are_the_instructors(kits, command, tmp_path, sample):
    name = sample.split("/")[0]
    theirs = run_kit(kits / name, SAMPLES / sample, "--format", "json", "--out", tmp_path)
    ours = command("check", SAMPLES / sample, "--assignment", name, "--format", "json")
    assert theirs.returncode == ours.returncode == 1, theirs.stderr
    assert json.loads(theirs.stdout)["submissions"] == json.loads(ours.stdout)["submissions"]
    assert json.loads(theirs.stdout)["machine"] == json.loads(ours.stdout)["machine"]
    assert "<svg" in next(tmp_path.glob("students/*.html")).read_text(encoding="utf-8")


def test_it_tries_repairs_with_nothing_installed(kits):
    checked = run_kit(kits / "perfect-maze", SAMPLES / "perfect-maze/missing-colon")
    assert "With 1 small edit, this would earn 10 / 10" in checked.stdout, checked.stderr


def test_a_student_gets_from_the_starter_to_a_pass(kits, tmp_path):
    kit = Path(shutil.copytree(kits / "doubling", tmp_path / "my wörk"))
    for name in ("yaml", "random", "grader", "json"):
        (kit / f"{name}.py").write_text("raise SystemExit('not the library')\n")
    (kit / "task.py").write_text("def solve(n):\n    return n * n\n")
    wrong = run_kit(kit, PYTHONPATH=".", FORCE_COLOR="1")
    assert wrong.returncode == 1, wrong.stderr
    assert "0.75 / 1.5, 1 of 2 public cases passed" in wrong.stdout
    assert "1 hidden case" in wrong.stdout
    (kit / "task.py").write_text("def solve(n):\n    return n * 2\n")
    assert run_kit(kit).returncode == 0


@pytest.mark.parametrize("name", bundled_names())
def test_it_holds_the_statement_and_its_readme_points_there(kits, name):
    assert (kits / name / "task.md").read_bytes() == (PROJECT / "cases" / name / "task.md").read_bytes()
    assert "(task.md)" in (kits / name / "README.md").read_text()
    assert "task.md" not in (kits / "doubling" / "README.md").read_text()


def test_it_is_reproducible(kits, cli, library, tmp_path):
    assert cli("kit", library, "--out", tmp_path, env={"PYTHONHASHSEED": "7"}).returncode == 0
    assert (tmp_path / "check.pyz").read_bytes() == (kits / "doubling" / "check.pyz").read_bytes()


def test_building_again_replaces_its_own_files_and_nobody_elses(library, tmp_path, capsys):
    build = ["kit", str(library), "--out", str(tmp_path)]
    assert main(build) == main([*build, "--timeout", "7"]) == 0
    assert "7 s" in (tmp_path / "README.md").read_text()
    (tmp_path / "task.py").write_text("my solution")
    assert main(build) == 2
    assert "task.py is not as a kit left it" in capsys.readouterr().err
    assert (tmp_path / "task.py").read_text() == "my solution"
    assert main([*build, "--for", "gradescope"]) == 2
    assert not (tmp_path / "autograder.zip").exists()


@pytest.mark.parametrize(
    ("options", "status", "told"),
    [
        ("--minutes 41", 2, "at most 40 minutes"),
        ("--minutes 40", 0, "keeps within 40 minutes"),
        ("--memory-mb 6", 2, "needs at least 320"),
        ("--memory-mb 8192", 0, "not known to offer more than 6144 MB"),
        ("--memory-mb 768", 0, "--memory-mb to at least 1792"),
        ("--minutes 1 --timeout 50", 0, "may take 50 s, but all grading stops after 45 s"),
    ],
)
def test_gradescopes_own_limits_are_kept(command, library, tmp_path, options, status, told):
    finished = command("kit", library, "--for", "gradescope", "--out", tmp_path, *options.split())
    assert finished.returncode == status
    assert told in finished.stdout + finished.stderr
    assert (tmp_path / "autograder.zip").exists() == (status == 0)


def test_an_autograder_replaces_no_other_zip(library, tmp_path):
    build = ["kit", str(library), "--for", "gradescope", "--out", str(tmp_path / "lab.zip")]
    assert main(build) == main(build) == 0
    with zipfile.ZipFile(tmp_path / "lab.zip", "w") as archive:
        archive.writestr("task.py", "somebody's work")
    assert main(build) == 2
    assert zipfile.Path(tmp_path / "lab.zip", "task.py").read_text() == "somebody's work"


@pytest.mark.parametrize("line", ["starter: model.py", "task: model.py", "task: cases.yaml"])
def test_a_handed_out_file_that_holds_answers_is_refused(library, tmp_path, capsys, line):
    copy = shutil.copytree(library, tmp_path / "copy")
    with open(copy / "assignment.yaml", "a") as description:
        description.write(line)
    assert main(["kit", str(copy), "--out", str(tmp_path / "kit")]) == 2
    assert "give the answer away" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("python", "packages", "source", "told"),
    [
        ("3.11.2", {"numpy": "1.26.0", "scipy": "1.0"}, "import os, helper", ""),
        ("3.11.7", {"numpy": "2.1.9"}, "import numpy as np", ""),
        ("3.11.7", {"sympy": "1.13"}, "import sympy", ""),
        ("3.13.0", {}, "", "This is Python 3.13, and marking uses 3.11"),
        ("3.11.7", {"numpy": "1.26.0"}, "from numpy.linalg import det", "You have numpy 1.26.0"),
        ("3.11.7", {}, "\ufeffimport os, numpy as np\r\n", "pip install numpy==2.1.0"),
        ("3.11.7", {"pyyaml": "6.0"}, "def f():\n    import yaml", "marking does not have"),
        ("3.11.7", {}, "import multiprocessing", "neither start a process"),
    ],
)
def test_it_warns_only_of_differences_that_can_matter(python, packages, source, told):
    manifest = Manifest("tiny", 0, "3.11.7", {"numpy": "2.1.0", "sympy": ""}, confined=True)
    submission = Submission("student", {"task.py": source.encode(), "helper.py": b""}, "task.py")
    notes = differences(manifest, submission, Machine(python, "darwin", packages, "none", {}))
    assert [told in note.text for note in notes] == [True] * bool(told)


def test_the_gitlab_job_leaves_the_report_that_it_names(kits, tmp_path):
    kit = Path(shutil.copytree(kits / "doubling", tmp_path / "repository"))
    job = yaml.safe_load((kit / ".gitlab-ci.yml").read_text())["check"]
    command, _, report = job["script"][-1].partition(" > ")
    finished = run_kit(kit, *command.split()[2:])
    assert (finished.returncode, report) == (1, job["artifacts"]["reports"]["junit"])
    assert finished.stdout.count("<failure") == 2
    assert (kit / job["artifacts"]["paths"][0] / "results.json").exists()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_github_workflows_pass_actionlint(kits):
    workflows = [kits / "labyrinth/.github/workflows/check.yml", PROJECT / ".github/workflows/test.yml"]
    finished = subprocess.run(["actionlint", *workflows], capture_output=True, text=True)
    assert (finished.returncode, finished.stdout) == (0, "")
