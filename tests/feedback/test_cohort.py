from dataclasses import replace
from random import Random

import pytest

from grader.feedback import diagnose
from grader.feedback.cohort import CohortAnalysis
from grader.feedback.diff import line_diff
from grader.model.submission import Note

SIZE = "return sum(map(len, self.rows))"


def analysed(assignment, results):
    analysis = CohortAnalysis(assignment)
    for result in results:
        analysis.add(result, diagnose(assignment, result))
    return analysis


def copies(result, count):
    return [replace(result, submission=replace(result.submission, id=f"s{n}")) for n in range(count)]


@pytest.fixture(scope="module")
def cohort(grade):
    renamed = Note("wrong-file-name", "It is called work.py.")
    close = grade(id="close")
    return [
        grade(SIZE, SIZE + " + 1", id="over-a"),
        grade(SIZE, "return 1 + len(''.join(self.rows))", id="over-b"),
        grade(SIZE, SIZE + " - 1", id="under"),
        grade(SIZE, "return self.rows[9]", id="crash-a"),
        grade(SIZE, "size = 9\n        return self.rows[size]", id="crash-b"),
        grade("The sky", "the sky", id="lower"),
        grade(SIZE, "return 7", id="guess"),
        grade(after="def (", id="broken"),
        grade('.count("*")', '.replace("****", "*").count("*")', id="public-only"),
        replace(grade(id="renamed"), notes=(renamed, Note("import-prints", "It prints.", False))),
        replace(close, cases=(replace(close.cases[0], near_limit=True), *close.cases[1:])),
    ]


def test_students_are_grouped_by_behaviour_and_not_by_source(tally, cohort):
    groups = analysed(tally, cohort).groups()
    assert {group.students for group in groups[:2]} == {("over-a", "over-b"), ("crash-a", "crash-b")}
    assert all(len(group.students) == 1 for group in groups[2:])
    over = next(group for group in groups if "over-a" in group.students)
    assert (over.student, over.example.case.id, over.example.step_result.outcome.returned) == (
        "over-a",
        "right",
        "3",
    )


def test_who_needs_a_human(tally, cohort):
    findings = analysed(tally, cohort).findings()
    assert [(finding.kind, *dict(finding.students)) for finding in findings] == [
        ("did-not-load", "broken"),
        ("wrong-file-name", "renamed"),
        ("near-limit", "close"),
        ("same-answer", "guess"),
        ("hidden-only", "public-only"),
    ]


def test_the_order_of_arrival_changes_nothing(tally, cohort):
    first, second = analysed(tally, cohort), analysed(tally, Random(1).sample(cohort, len(cohort)))
    assert (first.groups(), first.findings()) == (second.groups(), second.findings())


def test_a_case_that_almost_everybody_fails(tally, grade):
    wrong = grade("Nothing there.", "Empty.")
    (finding,) = (each for each in analysed(tally, [*copies(wrong, 4), grade()]).findings() if each.cases)
    assert finding.cases == (("empty", "Failed by 4 of the 5 programs that pass any case."),)
    assert not any(each.cases for each in analysed(tally, copies(wrong, 2)).findings())


def test_an_example_does_not_keep_a_flood_of_output(tally, grade):
    (group,) = analysed(tally, [grade(SIZE, "print('x' * 200_000); " + SIZE)]).groups()
    assert len(repr(group)) < 10_000


def test_the_diff_of_a_clipped_example_can_still_be_drawn(tally, grade):
    (group,) = analysed(tally, [grade("stars = ", "print('x\\n' * 9000); stars = ")]).groups()
    rows = line_diff(*group.example.step_result.mismatches, max_rows=10_000)
    assert 900 < len(rows) < 1_100
    assert (rows[0].kind, rows[0].actual.text) == ("extra", "x")
