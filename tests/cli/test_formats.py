import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from grader.assignment import load_assignment
from grader.cli import main
from grader.cli.check import FORMATS
from grader.feedback.diagnosis import itemised, report_on
from grader.model.notes import Note
from grader.reports.formats import RENDERERS
from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission

RIGHT = "def solve(n):\n    return n * 2\n"
HALF_RIGHT = (
    "import sys\n\ndef solve(n):\n    print(n, file=sys.stderr)\n    return 4 if n == 2 else n + 77\n"
)
UNRULY = r"""
TEXT = "::error::a\n  ::add-mask::b\r::stop-commands::c\nd ##[error]e\n```\n]]><x>\0\x1b[31m\ufffe\u2028::f::"
print(TEXT)
def solve(n):
    print(TEXT)
    if n == 3:
        raise ValueError(TEXT)  # ##[group]
"""


@pytest.fixture
def check(library, capsys, monkeypatch):
    for name in ("CLASSROOM", "ASSIGNMENT", "SUBMISSION_TAG", "COMMIT_URL", "RELEASE_URL"):
        monkeypatch.setenv(name, "given")  # as Classroom 50's runner does

    def run(path, *options):
        status = main(["check", str(path), "--assignment", str(library), *map(str, options)])
        return status, capsys.readouterr()

    return run


def commands(text):
    """The lines that the runner of GitHub Actions would obey."""
    return [line for line in re.split("[\r\n]", text) if line.lstrip().startswith("::") or "##[" in line]


@pytest.mark.parametrize("form", FORMATS)
def test_hidden_cases_stay_hidden(check, work, form, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    (tmp_path / "summary.md").touch()
    status, output = check(work(HALF_RIGHT), "--hidden", "--format", form)
    everything = output.out + output.err + (tmp_path / "summary.md").read_text(encoding="utf-8")
    if form == "classroom50":  # it takes only names and scores, and a status of 1 for our failure
        assert status == 0 and '"three"' in everything
    else:
        assert status == 1 and "solve(3)" in everything
    assert not re.search(r"SECRET|solve\(77|\b154\b", everything)


def test_junit(check, work):
    _, output = check(work(HALF_RIGHT), "--hidden", "--format", "junit")
    suite = ElementTree.fromstring(output.out).find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("3", "2", "0")
    two, three, large = suite.findall("testcase")
    assert len(two) == 0
    assert three.get("classname") == "doubling.cases"
    assert "- 6\n+ 80" in three.find("failure").text
    assert large.attrib == {"classname": "doubling.hidden", "name": "large"}
    assert large.find("failure").text == "crashed"


def test_junit_tells_why_nothing_could_run(check, work):
    _, output = check(work("def solve(n)\n"), "--format", "junit")
    failures = ElementTree.fromstring(output.out).findall(".//failure")
    assert [("SyntaxError" in each.text, "task.py:1" in each.text) for each in failures] == [(True, True)] * 2


def test_gradescope_holds_back_whatever_depends_on_a_hidden_case(check, work):
    _, output = check(work(HALF_RIGHT), "--hidden", "--format", "gradescope")
    document = json.loads(output.out)
    assert document["score"] == 0.75
    assert document["output_format"] == document["test_output_format"] == "text"
    assert document["output"].startswith("Tiny: 0.75 / 1.5, 1 of 2 public cases passed")
    assert [(t["name"], t.get("score"), t.get("status"), t["visibility"]) for t in document["tests"]] == [
        ("Marks for small", 0.75, None, "after_published"),
        ("Marks for large", 0, None, "after_published"),
        ("two", None, "passed", "visible"),
        ("three", None, "failed", "visible"),
        ("Hidden case 1", None, "failed", "after_published"),
    ]


def test_the_scores_for_ed_add_up_to_the_mark(check, work):
    status, output = check(work(RIGHT), "--hidden", "--format", "ed")
    testcases = json.loads(output.out)["testcases"]
    assert status == 0
    assert sum(each["score"] for each in testcases) == 3.5
    assert [each["name"] for each in testcases if each["hidden"]] == ["Hidden case 1"]


def test_json_is_alone_on_stdout_and_is_the_results_file(check, work, tmp_path):
    _, output = check(work(HALF_RIGHT), "--format", "json", "--out", tmp_path / "out")
    written = json.loads((tmp_path / "out" / "results.json").read_text())
    written["submissions"][0]["page"] = None
    assert json.loads(output.out) == written


def test_a_fault_of_the_grader_has_no_score(library, work, runner):
    assignment = load_assignment(library).public()
    result = grade_one(assignment, read_submission(work(RIGHT), assignment), runner)
    cases = tuple(replace(each, verdict="grader-error", steps=()) for each in result.cases)
    result = replace(result, cases=cases, score=None, notes=(Note("grader-error", "The disk is full."),))
    gradescope, ed, junit = (
        RENDERERS[f](itemised(report_on(assignment, result, runner.machine)))
        for f in ("gradescope", "ed", "junit")
    )
    assert "score" not in gradescope
    assert "The disk is full." in gradescope
    assert [each["ok"] for each in json.loads(ed)["testcases"]] == [False]
    assert len(ElementTree.fromstring(junit).findall(".//error")) == 2


@pytest.mark.parametrize("form", FORMATS)
def test_student_output_is_no_workflow_command(check, work, form, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    _, output = check(work(UNRULY, "##[error]x.py"), "--format", form, "--verbose")
    assert ("add-mask" in output.out) == (form != "classroom50")
    found = commands(output.out + output.err)
    if form == "github":
        assert all(re.match(r"::(error title=|warning::)", line) and "##[" not in line for line in found)
    else:
        assert found == []
    if form == "junit":
        assert "d ##[error]e" in "".join(ElementTree.fromstring(output.out).itertext())
    elif form in ("json", "ed", "gradescope"):
        assert "d ##[error]e" in str(json.loads(output.out))


def test_an_error_message_is_no_workflow_command(check, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    status, output = check(tmp_path / "##[error]absent.py")
    assert (status, commands(output.err)) == (2, [])


@pytest.mark.parametrize(
    ("source", "name", "place"),
    [
        ("def solve(n):\n    n += 1\n    return 1 // 0\n", "a,b/task.py", "file=work/a%2Cb/task.py,line=3"),
        ("# Wrong.\n\ndef solve(n):\n    return n\n", "task (1).py", "file=work/task (1).py,line=4"),
        ("x = 1\ndef solve(n)\n", "task.py", "file=work/task.py,line=2"),
    ],
)
def test_annotations_point_at_the_students_line(check, work, tmp_path, monkeypatch, source, name, place):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    _, output = check(work(source, name), "--format", "github")
    assert commands(output.out)[0].startswith(f"::error {place},title=")


def test_the_step_summary_is_appended_and_fences_the_students_text(check, work, tmp_path, monkeypatch):
    summary = tmp_path / "summary.md"
    summary.write_text("Earlier\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    check(work(UNRULY), "--format", "github")
    before, inside, after = re.split(r"(?m)^````(?:text)?$", summary.read_text(encoding="utf-8"))
    assert before.startswith("Earlier\n## ❌ Tiny: 0 / 1.5")
    assert "| small | 0 | 1.5 |" in before
    assert "<x>" in inside
    assert "<x>" not in before + after
