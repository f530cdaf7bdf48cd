"""The search for small edits of logic, and what each reader is told of one."""

import json
import textwrap

import pytest
import tiny

import grader
from grader.course.decisions.actions import AcceptRepair
from grader.feedback.fixes import with_fixes
from grader.pipeline.graded_cohort import GradedCohort
from grader.runner.run_and_mark import grade_one

# How many of the numbers are above the limit.
RIGHT = """\
def solve(numbers, limit):
    count = 0
    for number in numbers:
        if number > limit:
            count += 1
    return count
"""
INPUTS = [
    ([], 0),
    ([1], 0),
    ([1], 1),
    ([3, 1, 2], 1),
    ([5, 5, 9], 5),
    ([0, 7, 8, 9], 2),
    ([4, 4], 9),
    ([2, 6], 1),
]
AT_THE_LIMIT = tiny.edited(RIGHT, ">", ">=")


def expected(numbers, limit):
    return sum(each > limit for each in numbers)


def counting(hidden=INPUTS[5:]):
    cases = (
        tiny.case(
            tiny.step(f"solve{each}", returns=str(expected(*each))), name=f"c{n}", hidden=each in hidden
        )
        for n, each in enumerate(INPUTS)
    )
    return tiny.assignment(*cases)


def located(runner, source, assignment=None):
    assignment = assignment or counting()
    return with_fixes(assignment, grade_one(assignment, tiny.submission(source), runner), runner).located


@pytest.mark.parametrize(
    ("changes", "lines"),
    [
        ((">", ">="), [4]),
        (("count = 0", "count = 1"), [2]),
        (("return count", "return limit"), [6]),
        (("number > limit", "limit > number"), [4]),
        (("    return count", "        return count"), [6]),
        (("    return count", "    count"), [6]),
        (("in numbers", "in numbers[1:]"), [3]),
        ((">", ">=", "+= 1", "-= 1"), [4, 5]),
    ],
)
def test_a_small_mistake_of_logic_is_found_at_its_line(runner, changes, lines):
    source = tiny.edited(RIGHT, *changes)
    assignment = counting()
    result = with_fixes(assignment, grade_one(assignment, tiny.submission(source), runner), runner)
    fix = result.located or result.repair
    assert fix.score == 1
    assert sorted(edit.lines[0] for edit in fix.edits) == lines
    assert result.score < 1


def test_all_for_any(runner):
    calls = {"[]": False, "[1, -1]": True, "[1]": False, "[-1]": True, "[2, 3, -4]": True}
    cases = (tiny.case(tiny.step(f"solve({a})", returns=str(b)), name=f"c{len(a)}") for a, b in calls.items())
    fix = located(runner, "def solve(xs):\n    return all(x < 0 for x in xs)\n", tiny.assignment(*cases))
    assert fix.submission.files["task.py"] == b"def solve(xs):\n    return any(x < 0 for x in xs)\n"


def test_an_edit_that_only_fits_the_public_cases_does_not_count(runner):
    squares = [
        tiny.case(tiny.step(f"solve({n})", returns=str(n**3)), name=f"c{n}", hidden=n > 1) for n in range(4)
    ]
    source = "def solve(n):\n    return n + 1\n"
    assert located(runner, source, tiny.assignment(*squares[:2])).score == 1
    assert located(runner, source, tiny.assignment(*squares)) is None


def test_of_two_edits_the_one_that_hidden_cases_disprove_is_left_out(runner):
    def case(call, answer, criterion, hidden=False):
        return tiny.case(tiny.step(call, marks=[criterion], returns=str(answer)), name=call, hidden=hidden)

    cases = [case(f"solve({n})", n > 2, "big", n > 3) for n in range(1, 6)]
    cases += [case(f"cube({n})", n**3, "cube", n > 1) for n in range(4)]
    source = "def solve(n):\n    return n >= 2\ndef cube(n):\n    return n + 1\n"
    fix = located(runner, source, tiny.assignment(*cases, rubric={"big": 1, "cube": 1}))
    assert [edit.lines for edit in fix.edits] == [(2,)]


def test_a_program_that_loops_under_an_edit_does_not_stop_the_search(runner):
    source = """
        def solve(numbers, limit):
            count = i = 0
            while i < len(numbers):
                count += numbers[i] >= limit
                i += 1
            return count
    """
    assert "numbers[i] > limit" in located(runner, source).diff


def test_the_edit_keeps_the_line_ends_and_comments(runner):
    source = AT_THE_LIMIT.replace("limit:", "limit:  # caf\xe9").replace("\n", "\r\n").encode()
    assert located(runner, source).submission.files["task.py"] == source.replace(b">=", b">")


@pytest.fixture
def library(tmp_path):
    line = "- {{id: c{}, hidden: {}, steps: [{{run: 'solve{}', returns: '{}', marks: only}}]}}\n"
    cases = "".join(line.format(n, n > 4, each, expected(*each)) for n, each in enumerate(INPUTS))
    return tiny.write_library(tmp_path / "library", f"cases:\n{cases}", rubric="{only: 8}")


def test_a_check_names_the_line_and_keeps_the_edit_to_itself(command, library, tmp_path):
    work = tiny.write_cohort(tmp_path / "work", s=AT_THE_LIMIT) / "s"
    said = command("check", work, "--assignment", library, "--out", tmp_path / "out").stdout
    assert "A change to line 4 of task.py makes these cases pass: c2, c3" in " ".join(said.split())
    written = [path.read_text() for path in (tmp_path / "out").rglob("*") if path.is_file()]
    for text in (said, *written):
        assert "number > limit" not in text
        assert "number &gt; limit" not in text
    with (library / "assignment.yaml").open("a") as description:
        description.write("locate: false\n")
    assert "A change to" not in command("check", work, "--assignment", library).stdout


def test_it_changes_no_mark_until_staff_accept_it(library, tmp_path):
    work = tiny.write_cohort(tmp_path / "work", a=AT_THE_LIMIT, b=f"# mine\n{AT_THE_LIMIT}", c=RIGHT)
    policy, out = tmp_path / "policy.yaml", tmp_path / "out"
    policy.write_text(textwrap.dedent("format: 1\nrepairs: {penalty: 0%}\n"))
    grader.grade(work, library, out=out, policy=policy)

    def records():
        return {each["id"]: each for each in json.loads((out / "results.json").read_bytes())["submissions"]}

    a, b, c = records().values()
    assert (a["final"], a["repair"], a["located"]) == (5, None, [{"file": "task.py", "line": 4}])
    assert (b["located"], c["located"]) == ([{"file": "task.py", "line": 5}], None)
    assert "With 1 change of logic, this would earn 8 / 8" in (out / "students/a.html").read_text()
    cohort = GradedCohort(out)
    assert len({row.logic for row in cohort.rows()[:2]}) == 1
    cohort.decide("tutor", AcceptRepair(logic=True), ["a", "b"])
    cohort.refresh()
    assert [each["final"] for each in records().values()] == [8, 8, 8]


def test_a_table_of_data_is_never_edited_to_fit_the_answers(runner):
    source = "TABLE = [(1, 5), (2, 6)]\ndef solve(row):\n    return sum(row) // 2 + row[0]\n"
    cases = [tiny.case(tiny.step("solve(__import__('task').TABLE[0])", returns="8"))]
    fix = located(runner, source, tiny.assignment(*cases))
    assert [edit.lines for edit in fix.edits] == [(3,)]
