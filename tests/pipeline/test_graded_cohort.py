"""Decisions, from the call that makes one to the gradebook."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from grader.course.decisions.actions import (
    AcceptRepair,
    Adjust,
    Comment,
    DropCase,
    GiveMark,
    RefuseRepair,
    SavedComment,
    Undo,
)
from grader.model.errors import GraderError

EVERYONE = ["half", "right", "slip"]
RIGHT = b"def solve(n):\n    return 2 * n\n"


def style(marks):
    return GiveMark("style", Fraction(marks))


def finals(review):
    return {row.summary.id: row.summary.final for row in review.rows()}


@pytest.fixture
def review(cohort):
    review = cohort.opened()
    review.decide("a", style(2), EVERYONE)
    return review


def outputs(cohort):
    paths = [*cohort.out.glob("st*/*.html"), cohort.out / "grades.csv", cohort.out / "results.json"]
    return {path.relative_to(cohort.out): path.read_bytes() for path in paths}


def test_a_refresh_needs_no_download_and_writes_what_a_fresh_regrade_does(cohort, review):
    (cohort.folder / "work").rename(cohort.folder / "away")
    review.decide("a", AcceptRepair(Fraction(1, 5), "A colon."), ["slip"])
    review.decide("b", Comment("<b>Why 3?</b>", "task.py", 2), ["half"])
    review.decide("b", Adjust(Fraction(1, 2), "Appeal"), ["half"])
    assert finals(review) == {"half": 6.5, "right": 10, "slip": 8}
    assert len(review.refresh()) == 3
    assert "&lt;b&gt;Why 3?" in cohort.page("half")
    refreshed = outputs(cohort)
    (cohort.folder / "away").rename(cohort.folder / "work")
    assert cohort.grade(fresh=True).changes == ()
    assert outputs(cohort) == refreshed


def test_export_takes_in_decisions_that_no_refresh_has_seen(cohort, command):
    cohort.opened().decide("a", style(1), ["right"])
    done = command("export", cohort.out, cohort.write("book.csv", "id,tiny\nright,\nhalf,\n"))
    assert (cohort.folder / "book-filled.csv").read_text() == "id,tiny\nright,9.00\nhalf,\n"
    assert "half: A tutor has yet to mark style." in done.stdout


def test_a_edited_copy_is_marked_before_it_is_accepted(cohort, review):
    assert review.try_copy("half", {"task.py": RIGHT}).result.score == 8
    accept = AcceptRepair(Fraction(1, 10), "", {"task.py": RIGHT + b"# \xc3\xa9\r\n"})
    assert [(each.before.final, each.after.final) for each in review.preview(accept, ["half"])] == [(6, 9)]
    assert finals(review)["half"] == 6
    review.decide("a", accept, ["half"])
    assert review.student("half").decisions[-1].action == accept
    assert cohort.grade().finals["half"] == 9


def test_tutors_who_differ_hold_the_mark_back_until_one_has_seen_both(review):
    review.decide("b", style(2), ["right"])
    review.decide("b", style(1), ["half"])
    assert finals(review) == {"half": None, "right": 10, "slip": 2}
    screen = review.student("half")
    assert "2 (a); 1 (b)" in screen.for_staff.result.held[0].text
    settled = review.decide("c", style(0), ["half"], seen=screen.seen)
    assert finals(review) == {"half": 4, "right": 10, "slip": 2}
    undo = review.decide("c", Undo(settled.id))
    assert finals(review)["half"] is None
    review.decide("c", Undo(undo.id))
    assert finals(review)["half"] == 4


def test_a_decision_conflicts_with_a_sheet_and_with_a_students_own_policy(cohort, review):
    review.decide("a", RefuseRepair(), ["slip"])
    graded = cohort.grade("students: {slip: {repair: {penalty: 0%}}}", "id,style\nright,1\nhalf,2\n")
    assert graded.finals == {"half": 6, "right": None, "slip": None}
    assert "1 (marks.csv:2); 2 (a)" in cohort.notes("right")["conflict"]
    assert cohort.grade("repairs: {penalty: 0%}").finals["slip"] == 2


def test_a_saved_comment_costs_once_and_changes_for_everyone(review):
    saved = SavedComment("Name things.", Fraction(1))
    first = review.decide("a", saved)
    for line in (1, 2):
        review.decide("a", Comment(file="task.py", line=line, saved=saved.key), ["right", "half"])
    assert finals(review) == {"half": 5, "right": 9, "slip": 2}
    cheaper = SavedComment(saved.text, Fraction(1, 2), saved.key)
    assert [each.id for each in review.preview(cheaper, seen=[first.id])] == ["half", "right"]
    review.refresh()
    review.decide("b", cheaper, seen=[first.id])
    assert finals(review) == {"half": 5.5, "right": 9.5, "slip": 2}
    review.decide("c", SavedComment(saved.text, Fraction(2), saved.key), seen=[first.id])
    assert finals(review) == {"half": None, "right": None, "slip": 2}


def test_a_case_dropped_during_a_regrade_can_still_be_brought_back(cohort, review):
    assert [each.id for each in review.preview(DropCase("n4"))] == ["half"]
    drop = review.decide("a", DropCase("n4"))
    assert cohort.grade().finals == {"half": Fraction(22, 3), "right": 10, "slip": 2}
    review.decide("a", Undo(drop.id))
    review.refresh()
    assert cohort.record("half")["final"] == 6


def test_one_student_can_be_taken_out_of_a_decision_for_many(review):
    made = review.decide("a", Adjust(Fraction(-1), "No header"), EVERYONE)
    review.decide("a", Undo(made.id), ["right"])
    assert finals(review) == {"half": 5, "right": 10, "slip": 1}


def test_decisions_go_out_of_date_when_the_submission_changes(cohort, review):
    digests = {row.summary.id: row.digest for row in review.rows()}
    cohort.write("work/half/task.py", RIGHT)
    assert cohort.grade().finals["half"] is None
    assert "decision-lapsed" in cohort.notes("half")
    with pytest.raises(GraderError, match="has changed"):
        review.decide("a", style(1), ["half"], digests=digests)
    review.decide("a", style(1), ["half"], seen=review.student("half").seen)
    assert finals(review)["half"] == 9


def test_a_write_cut_short_anywhere_loses_nothing_else(cohort, review):
    path = cohort.out / "decisions" / "a.jsonl"
    before = path.read_bytes()
    review.decide("a", Adjust(Fraction(-1), "Cut"), ["right"])
    whole = path.read_bytes()
    for size in range(len(before) + 2, len(whole) - 1):
        path.write_bytes(whole[:size])
        assert len(review.ledger().decisions) == 1
    review.decide("a", Adjust(Fraction(-2), "Later"), ["right"])
    graded = cohort.grade()
    assert graded.finals["right"] == 8
    assert [note.kind for note in graded.notes] == ["decision-cut-short"]


def test_writers_at_once_and_merged_copies_keep_each_decision_once(cohort, review):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: review.decide("a", Adjust(Fraction(-1, 4), f"{n}"), ["right"]), range(20)))
    path = cohort.out / "decisions" / "a.jsonl"
    shutil.copy(path, path.with_stem("a (conflicted copy)"))
    lines = path.read_bytes().splitlines()
    path.write_bytes(b"\r\n".join([b"<<<<<<< HEAD", *reversed(lines), b"=======", b">>>>>>> main"]))
    assert finals(review)["right"] == 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(b'"format": 1', b'"format": 2', "has format 2"), (b'"marks": "2"', b'"marks": two', "not a decision")],
)
def test_a_line_that_cannot_be_read_is_named(cohort, review, old, new, message):
    path = cohort.out / "decisions" / "a.jsonl"
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(GraderError, match=f"a.jsonl:2: .*{message}"):
        cohort.grade()


@pytest.mark.parametrize(
    ("action", "students", "message"),
    [
        (style(3), ["right"], "from 0 to 2"),
        (style(1), ["nobody"], "No student"),
        (style(1), [], "at least one"),
        (GiveMark("only", Fraction(1)), ["right"], "not a tutor's"),
        (AcceptRepair(), ["right"], "no repair for right"),
        (AcceptRepair(files={"../x.py": b""}), ["half"], "no file"),
        (Comment("Hm", "task.py", 3), ["right"], "no line 3"),
        (Adjust(Fraction(1), " "), ["right"], "needs a reason"),
        (DropCase("n9"), [], "No case"),
        (Undo("none"), [], "no decision"),
    ],
)
def test_what_cannot_be_carried_out_is_not_saved(graded_once, action, students, message):
    with pytest.raises(GraderError, match=message):
        graded_once.opened().decide("a", action, students)
    assert not graded_once.opened().ledger().decisions


def test_the_last_case_of_a_criterion_cannot_be_dropped(review):
    for case in ("n1", "n2", "n3"):
        review.decide("a", DropCase(case))
    with pytest.raises(GraderError, match="nobody could earn the marks for only"):
        review.decide("a", DropCase("n4"))


def test_a_regrade_replaces_a_damaged_cohort_file(cohort, review):
    (cohort.out / "cohort.sqlite").write_bytes(b"damaged" * 1000)
    with pytest.raises(GraderError, match="damaged"):
        review.rows()
    cohort.grade()
    assert finals(review)["right"] == 10
