"""Rubric items, groups, hidden names, and the other parts of marking a class."""

import json
import re
import time
from fractions import Fraction

import pytest
from review.tutor import Tutor
from small_class import HALF, RIGHT, SLIP


@pytest.fixture
def tutor(cohort):
    return Tutor(cohort)


def add(tutor, student, text, deduction, **fields):
    tutor.decide(student, kind="add-item", criterion="style", text=text, deduction=deduction, **fields)
    return tutor.opened.ledger().items_of("style")[-1].key


def forms(page, kind):
    found = map(json.loads, re.findall("data-fixed='(.*?)'", page))
    return [each for each in found if each["kind"] == kind]


def test_items_come_off_their_criterion_once_and_not_below_0(tutor):
    names = add(tutor, "right", "Unclear names", "0.5", file="task.py", line=1)
    tutor.decide("right", kind="toggle-item", saved=names, file="task.py", line=2)
    assert tutor.finals()["right"] == Fraction("9.5")
    assert tutor.get("student/right.html").count("deducted once") == 1
    add(tutor, "right", "No structure", "2")
    result = tutor.opened.student("right").for_student.result
    assert (result.criteria["style"], result.final, result.adjustments) == (0, 8, ())
    assert [each.text for each in result.items] == ["Unclear names", "No structure"]
    tutor.decide("right", kind="toggle-item", saved=names)
    assert not tutor.opened.student("right").for_student.result.annotations


def test_items_and_a_plain_mark_replace_each_other(tutor):
    tutor.decide("right", kind="mark", criterion="style", marks="2")
    first, _ = add(tutor, "right", "First", "0.5"), add(tutor, "right", "Second", "1")
    tutor.decide("right", kind="toggle-item", saved=first)
    assert tutor.finals()["right"] == 9
    tutor.decide("right", kind="mark", criterion="style", marks="0.25")
    assert tutor.finals()["right"] == Fraction("8.25")
    assert not any(tutor.opened.ledger().holders.values())


def test_a_deduction_never_raises_a_typed_mark(tutor):
    tutor.decide("right", kind="mark", criterion="style", marks="1")
    answer = tutor.decide("right", kind="add-item", criterion="style", text="A", deduction="0.5")
    assert "would raise style from the typed 1 to 1.5" in answer["error"]
    assert tutor.finals()["right"] == 9
    add(tutor, "right", "B", "1.5")
    assert tutor.finals()["right"] == Fraction("8.5")


def test_a_sheets_mark_that_differs_from_the_items_holds_the_mark(tutor, cohort):
    cohort.grade(marks="id,style\nright,1.5\nhalf,1\nslip,2\n")
    key = add(tutor, "right", "Unclear", "0.5")
    tutor.decide("half", kind="toggle-item", saved=key)
    assert tutor.finals() == {"right": Fraction("9.5"), "half": None, "slip": 2}


def test_only_a_comment_that_nobody_has_can_be_deleted(tutor):
    key = add(tutor, "right", "Unclear", "0.5")
    assert "Some students have" in tutor.post("decide", kind="delete-comment", key=key)["error"]
    tutor.decide("right", kind="toggle-item", saved=key)
    tutor.post("decide", *forms(tutor.get("comments"), "delete-comment"))
    assert "Unclear" not in tutor.get("comments")
    assert tutor.finals()["right"] is None


@pytest.fixture
def grouped(cohort):
    cohort.write("work/twin/task.py", HALF)
    roster = cohort.write(
        "roster.csv", "id,name,group\nhalf,Half Marks,Owls\ntwin,Half Twin,Owls\nright,Łatwe Right,\nslip,,\n"
    )
    cohort.grade(roster=roster)
    return Tutor(cohort)


def test_a_group_is_marked_once_unless_a_member_is_named(grouped):
    assert sorted(grouped.queue()) == ["half", "right", "slip"]
    assert grouped.queue("?find=twin") == ["half"]
    assert grouped.queue("?find=latwe") == ["right"]
    add(grouped, "half", "Unclear", "0.5")
    assert grouped.finals()["half"] == grouped.finals()["twin"] == Fraction("5.5")
    alone = json.loads(re.search("data-scope='(.*?)'", grouped.get("student/twin.html?alone=1"))[1])
    grouped.post("decide", alone, kind="comment", text="Absent", deduction="1", file="task.py", line=1)
    assert (grouped.finals()["half"], grouped.finals()["twin"]) == (Fraction("5.5"), Fraction("4.5"))
    assert "The members are not treated alike" in grouped.get("student/half.html")
    assert "marks differ" in grouped.get()
    assert not grouped.opened.student("half").for_student.result.annotations


def test_hidden_names_are_on_no_page(grouped, cohort):
    cohort.write("work/right/task.py", f"# By Łatwe Right\n{RIGHT}")
    cohort.grade(roster=cohort.folder / "roster.csv")
    grouped.post("names")
    pages = [f"student/{each}.html" for each in grouped.queue()]
    for page in pages:
        grouped.decide(page[8:-5], kind="comment", text="Seen", deduction="1")
    assert len(pages) == 3
    for page in ("", "history", "comments", "together", *pages):
        text = re.sub("(?s)<style.*?</style>|<[^>]*>", " ", grouped.get(page))
        assert not re.search(r"Łatwe|Half |Owls|\b(twin|slip)\b", text), page


def test_shares_stay_put_when_students_are_added(tutor, cohort):
    before = {share: set(tutor.queue(f"?share={share}")) for share in ("1/2", "2/2", "1/3")}
    for name in "abc":
        cohort.write(f"work/{name}/task.py", RIGHT)
    cohort.grade()
    assert {share: set(tutor.queue(f"?share={share}")) - set("abc") for share in before} == before


def test_each_tutors_marks_stand_beside_the_automatic_ones(tutor, cohort):
    add(tutor, "right", "Unclear", "0.5")
    tutor.decide("half", kind="mark", criterion="style", marks="2")
    tutor.give_style("slip")
    table = re.sub(r"\s+", " ", re.sub("<[^>]*>", " ", tutor.get("tutors").partition('id="tutors"')[2]))
    assert "a b Marked 2 1 Mean automatic mark of the same work, out of 8 6 0" in table
    assert "out of 2 1.75 0 Unclear \N{MINUS SIGN}0.5 1 (50%) 0 (0%)" in table


def test_a_kept_comment_follows_its_line(tutor, cohort):
    add(tutor, "half", "Unclear", "0.5", file="task.py", line=2)
    cohort.write("work/half/task.py", f"import math\n{HALF}")
    cohort.grade()
    page = tutor.get("student/half.html")
    assert "What the resubmission changed" in page
    tutor.decide("half", **forms(page, "keep")[0])
    result = tutor.opened.student("half").for_student.result
    assert ([each.line for each in result.annotations], result.final) == ([3], Fraction("5.5"))


def test_a_new_penalty_keeps_the_edited_copy_and_a_resubmission_sets_it_aside(tutor, cohort):
    tutor.give_style("slip")
    tutor.decide("slip", kind="accept-repair", files={"task.py": HALF}, reason="By hand")
    tutor.decide("slip", kind="change-penalty", penalty="50")
    assert tutor.finals()["slip"] == 2
    cohort.write("work/slip/task.py", f"# again\n{SLIP}")
    cohort.grade()
    assert "Edited by" not in tutor.get("edit/slip.html")


def test_a_run_that_is_stopped_ends_its_thread(tutor):
    import threading

    before = set(threading.enumerate())
    run = tutor.post("run", tutor.scope("half"), files={"task.py": "import time; time.sleep(25)"})["run"]
    assert tutor.post(f"run/{run}") == {"done": 0, "cases": 4, "html": None}
    tutor.post(f"stop/{run}")
    while set(threading.enumerate()) - before:
        time.sleep(0.02)
    assert "was stopped" in tutor.post(f"run/{run}")["error"]
    copy = tutor.post("run", tutor.scope("half"), files={"task.py": RIGHT})["run"]
    while not (html := tutor.post(f"run/{copy}")["html"]):
        time.sleep(0.02)
    assert "4 of 4 cases passed" in html


def test_a_staff_page_says_what_a_failed_case_cost(cohort):
    assert (cohort.out / "staff/half.html").read_text().count('small">costs 2</span>') == 2
