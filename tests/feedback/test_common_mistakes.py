from dataclasses import replace
from random import Random

import pytest

from grader.feedback.common_mistakes import Mistakes
from grader.feedback.diff import line_diff
from grader.feedback.problems import diagnose
from grader.feedback.symptoms import SHAPES

SIZE = "return sum(map(len, self.rows))"


def grouped(assignment, results):
    mistakes = Mistakes(assignment)
    for result in results:
        mistakes.add(result.submission.id, diagnose(assignment, result, reveal=True))
    return mistakes.groups()


@pytest.fixture(scope="module")
def cohort(grade):
    return [
        grade(SIZE, SIZE + " + 1", id="over-a"),
        grade(SIZE, "return 1 + len(''.join(self.rows))", id="over-b"),
        grade(SIZE, SIZE + " + 2", id="over-c"),
        grade(SIZE, "return self.rows[9]", id="crash-a"),
        grade(SIZE, "size = 9\n        return self.rows[size]", id="crash-b"),
        grade('.count("*")', '.replace("****", "*").count("*")', id="public-only"),
        grade(id="right"),
    ]


def test_one_mistake_is_one_group_with_its_variants_inside(tally, cohort):
    size, crash, _ = grouped(tally, cohort)
    assert (size.students, crash.students) == (("over-a", "over-b", "over-c"), ("crash-a", "crash-b"))
    over, further = size.variants
    assert [card.student for card in over.cards] == ["over-a", "over-b"]
    assert [card.student for card in further.cards] == ["over-c"]
    assert all(part in over.title for part in ("size", "`3`", "`2`"))
    assert over.example.example.step_result.outcome.returned == "3"


def test_wrong_answers_that_go_opposite_ways_are_two_mistakes(tally, grade):
    results = [grade(SIZE, f"{SIZE} {sign} 1", id=sign) for sign in "+-"]
    assert [group.title for group in grouped(tally, results)] == [
        "Wrong answer for size: too high",
        "Wrong answer for size: too low",
    ]


def test_a_group_says_who_has_no_card_because_only_hidden_cases_show_it(tally, cohort):
    assert [group.unaware for group in grouped(tally, cohort)] == [(), (), ("public-only",)]


def test_neither_the_order_of_arrival_nor_a_second_arrival_changes_anything(tally, cohort):
    assert grouped(tally, cohort) == grouped(tally, Random(1).sample(cohort * 2, len(cohort) * 2))


def test_no_problem_is_dropped_however_many_a_student_has(tally, cohort):
    feedback = diagnose(tally, cohort[0])
    problems = tuple(replace(feedback.problems[0], which=str(n)) for n in range(100))
    mistakes = Mistakes(tally)
    mistakes.add("s", replace(feedback, problems=problems))
    assert sorted(group.variants[0].cards[0].number for group in mistakes.groups()) == list(range(1, 101))


def test_an_example_does_not_keep_a_flood_of_output(tally, grade):
    (group,) = grouped(tally, [grade(SIZE, "print('x' * 200_000); " + SIZE)])
    assert len(repr(group)) < 15_000


def test_the_diff_of_a_clipped_example_can_still_be_drawn(tally, grade):
    (group,) = grouped(tally, [grade("stars = ", "print('x\\n' * 9000); stars = ")])
    rows = line_diff(*group.variants[0].example.example.step_result.mismatches, max_rows=10_000)
    assert 900 < len(rows) < 1_100
    assert (rows[0].kind, rows[0].actual.text) == ("extra", "x")


def test_a_mistake_is_the_same_however_it_is_worded(tally, cohort, monkeypatch):
    before = grouped(tally, cohort)
    monkeypatch.setitem(SHAPES, "high", "more than it should be")
    after = grouped(tally, cohort)
    assert after[0].title != before[0].title
    assert [group.id for group in after] == [group.id for group in before]


def test_two_crashes_are_two_problems_but_one_mistake(tally, grade):
    result = grade(SIZE, "if len(self.rows) == 1: return [][0]\n        return [][0]")
    one, other = diagnose(tally, result).problems
    assert one.key != other.key
    assert one.mistake_id == other.mistake_id
