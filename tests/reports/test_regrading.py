import json
import shutil
from dataclasses import replace
from fractions import Fraction

import pytest
from reports.shouting import (
    ASSIGNMENT,
    ECHO,
    FIRST_WORD,
    add,
    adjusted,
    case,
    contents,
    graded,
    missing,
    opened,
    prints,
    raises,
    report,
    unmarked,
)

from grader.model.errors import GraderError
from grader.model.final import Adjustment
from grader.model.notes import Note


def with_adjustment(result, amount, reason="Late"):
    return adjusted(result, (Adjustment(reason, Fraction(amount)),))


def test_a_first_run_and_a_repeated_run_change_no_mark(tmp_path):
    results = [with_adjustment(graded("a"), "-1/3"), unmarked("b")]
    assert report(tmp_path, results) == []
    assert report(tmp_path, results) == []


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        (graded("a", FIRST_WORD), graded("a"), "a: 4 -> 10"),
        (graded("a"), with_adjustment(graded("a"), "-1/2"), "a: 10 -> 9.5 (raw mark: still 10)"),
        (graded("a", FIRST_WORD), with_adjustment(graded("a"), -6), "a: still 4 (raw mark: 4 -> 10)"),
        (graded("a"), with_adjustment(graded("a"), "-1/1000"), "a: 10 -> 9.999 (raw mark: still 10)"),
        (unmarked("a"), graded("a"), "a: held -> 10"),
    ],
)
def test_a_change_is_told(tmp_path, before, after, told):
    report(tmp_path, [before, graded("same")])
    assert report(tmp_path, [after, graded("same")]) == [told]
    assert told.removeprefix("a: ").replace("->", "→") in (tmp_path / "index.html").read_text(
        encoding="utf-8"
    )


def test_students_who_come_and_go_are_told(tmp_path):
    report(tmp_path, [graded("a")])
    assert report(tmp_path, [graded("b")]) == [
        "a: no longer in the cohort; had 10",
        "b: new to the cohort, with 10",
    ]


def test_a_stopped_run_does_not_lose_the_marks_to_compare_with(tmp_path):
    report(tmp_path, [graded("a", ECHO), graded("slow")])
    stopped = opened(tmp_path, ["a", "slow"])
    add(stopped, graded("a"))
    stopped.write_interim()
    assert "1 submission still to grade" in (tmp_path / "index.html").read_text(encoding="utf-8")
    assert report(tmp_path, [graded("a"), graded("slow")]) == ["a: 0 -> 10"]
    assert "still to grade" not in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_results_that_an_editor_saved_again_are_still_compared(tmp_path):
    report(tmp_path, [graded("a", ECHO)])
    path = tmp_path / "results.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=4), encoding="utf-8-sig", newline="\r\n")
    assert report(tmp_path, [graded("a")]) == ["a: 0 -> 10"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        '{"format": 1, "comm',
        '{"format": 1, "command": "grade", "assignment": "shouting", "submissions": [{}]}',
    ],
)
def test_unreadable_earlier_results_are_owned_up_to(tmp_path, text):
    (tmp_path / "results.json").write_text(text)
    assert report(tmp_path, [graded("a")]) == []
    assert "could not be read" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_the_reports_of_another_assignment_are_not_replaced(tmp_path):
    report(tmp_path, [graded("a")])
    with pytest.raises(GraderError, match="another assignment, 'shouting'"):
        opened(tmp_path, ["a"], replace(ASSIGNMENT, name="other"))


def test_the_order_of_arrival_changes_no_file(tmp_path):
    results = [graded("a"), graded("b", ECHO), graded("c", ECHO), graded("d", raises("no")), missing("e")]
    report(tmp_path / "one", results)
    report(tmp_path / "two", reversed(results))
    assert contents(tmp_path / "one") == contents(tmp_path / "two")


def test_only_the_graders_own_pages_of_those_who_left_are_removed(tmp_path):
    report(tmp_path, [graded("stays"), graded("leaves"), graded("a/b")])
    shutil.copy(tmp_path / "students/leaves.html", tmp_path / "students/kept for an appeal.html")
    (tmp_path / "staff/notes.html").write_text("<p>Mine")
    report(tmp_path, [graded("stays")])
    assert {name for name in contents(tmp_path) if "/" in name} == {
        "students/stays.html",
        "students/kept for an appeal.html",
        "staff/stays.html",
        "staff/notes.html",
    }


def test_a_page_that_is_up_to_date_is_not_written_again(tmp_path):
    report(tmp_path, [graded("a", ECHO)])
    pages = list(tmp_path.glob("*/a.html"))
    before = [page.stat().st_ino for page in pages]
    report(tmp_path, [graded("a", ECHO)])
    assert len(pages) == 2 and [page.stat().st_ino for page in pages] == before


REWORDED = replace(
    ASSIGNMENT, cases=(case("one-word", "hello", "words", about="New."), *ASSIGNMENT.cases[1:])
)


@pytest.mark.parametrize(
    ("result", "options"),
    [
        (graded("a", prints(str.title)), {}),
        (graded("a", ECHO, code=b"# new"), {}),
        (graded("a", ECHO, stderr="new"), {}),
        (graded("a", ECHO, name="New Name"), {}),
        (graded("a", ECHO, notes=(Note("new", "New."),)), {}),
        (with_adjustment(graded("a", ECHO), 1), {}),
        (graded("a", ECHO), {"reveal": True}),
        (graded("a", ECHO, REWORDED), {"assignment": REWORDED}),
    ],
)
def test_a_page_is_written_again_when_anything_on_it_changes(tmp_path, result, options):
    report(tmp_path / "again", [graded("a", ECHO)])
    before = contents(tmp_path / "again")
    for folder in ("again", "fresh"):
        report(tmp_path / folder, [result], **options)
    again, fresh = contents(tmp_path / "again"), contents(tmp_path / "fresh")
    assert again["students/a.html"] == fresh["students/a.html"] != before["students/a.html"]
    assert again["staff/a.html"] == fresh["staff/a.html"]
