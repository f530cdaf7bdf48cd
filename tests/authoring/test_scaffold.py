import pytest
import tiny

from grader.assignment import bundled_names, load_assignment
from grader.authoring.scaffold import scaffold
from grader.model.errors import GraderError
from grader.runner.run_and_mark import grade_one


def test_a_new_assignment_verifies_and_grades_at_once(command, tmp_path):
    assert command("new", "first task", cwd=tmp_path).stdout.count("'first task'") == 4
    assert command("verify", "first task", cwd=tmp_path).returncode == 0
    for student in ("reference", "starter"):
        (tmp_path / "cohort" / student).mkdir(parents=True)
        (tmp_path / "cohort" / student / "work.py").write_text(
            (tmp_path / f"first task/{student}.py").read_text()
        )
    assert (
        command("grade", "cohort", "--assignment", "first task", "--out", "out", cwd=tmp_path).returncode == 0
    )
    rows = (tmp_path / "out/grades.csv").read_text().splitlines()[1:]
    assert [row.split(",")[:4] for row in rows] == [["reference", "3", "1", "4"], ["starter", "0", "0", "0"]]


@pytest.mark.parametrize(("kind", "cases"), [("class", 3), ("script", 4)])
def test_the_other_kinds_verify_with_no_warning(kind, cases, command, runner, tmp_path):
    assert command("new", kind, "--kind", kind, cwd=tmp_path).returncode == 0
    verified = command("verify", kind, cwd=tmp_path).stdout
    assert verified == f"{kind}: the reference passes {cases} of {cases} cases (1 hidden).\n"
    assignment = load_assignment(tmp_path / kind)
    assert grade_one(assignment, tiny.submission(assignment.starter.read_text()), runner).score == 0


@pytest.mark.parametrize(
    ("name", "title"), [("word-count", "Word count"), ("2026", "2026"), ("#1 café", "#1 café"), ("_", "_")]
)
def test_the_title_comes_from_the_name(tmp_path, name, title):
    scaffold(tmp_path / name)
    assert load_assignment(tmp_path / name).title == title


@pytest.mark.parametrize("target", ["", "cases.yaml", "cases.yaml/below"])
def test_nothing_is_overwritten(tmp_path, target):
    (tmp_path / "cases.yaml").write_text("mine")
    with pytest.raises(GraderError, match=r"already exists|Cannot create"):
        scaffold(tmp_path / target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_advice_does_not_lead_to_a_bundled_assignment(command, tmp_path):
    assert "grader verify ./labyrinth\n" in command("new", "labyrinth", cwd=tmp_path).stdout


@pytest.mark.parametrize("name", bundled_names())
def test_a_copy_of_a_bundled_assignment_stands_alone(name, command, tmp_path):
    assert command("new", "mine", "--from", name, cwd=tmp_path).returncode == 0
    copy, original = load_assignment(tmp_path / "mine"), load_assignment(name)
    assert [each.steps for each in copy.cases] == [each.steps for each in original.cases]
    assert copy.reference.parent == tmp_path / "mine"
    assert "already exists" in command("new", "mine", "--from", name, cwd=tmp_path).stderr
