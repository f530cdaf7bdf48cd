"""One set of rules for every route, and one answer in every output."""

import csv
import re
import shutil
from fractions import Fraction

import pytest
import tiny
from small_class import HALF, RIGHT, SLIP, Class

from grader.assignment import load_assignment
from grader.course.assessment import why_not_dropped
from grader.course.decisions.actions import (
    AcceptRepair,
    Adjust,
    Comment,
    DropCase,
    GiveMark,
    SavedComment,
    Undo,
)
from grader.course.roster.people import Identities, Identity
from grader.model.errors import GraderError

STYLE = "id,style\nright,2\nslip,2\nhalf,2\n"
APPEAL = "students: {half: {adjustments: {marks: 1, reason: Appeal upheld}}}"
DUE = "due: 2026-03-01 17:00\nzone: UTC\nlate: {per_day: 10%, of: maximum, cut_off: 2 days}\n"


@pytest.fixture
def final(command):
    """A student's mark or, if it is held, the kinds of reason. Every output must say the same."""

    def final(cohort, student):
        everyone = [each.summary.id for each in cohort.opened().rows()]
        sheet = cohort.write("book.csv", "id,tiny\n" + "".join(f"{each},\n" for each in everyone))
        assert command("export", cohort.out, sheet, "--missing", "zero").returncode == 0
        record = cohort.record(student)
        (row,) = (each for each in cohort.opened().rows() if each.summary.id == student)
        index = (cohort.out / "index.html").read_text(encoding="utf-8")
        shown = [
            read_csv(cohort.folder / "book-filled.csv")[everyone.index(student)]["tiny"],
            next(each for each in read_csv(cohort.out / "grades.csv") if each["id"] == student)["final"],
            re.search('class="score"><b>(.*?)</b>', cohort.page(student))[1],
            re.search(rf'>{student}</a>(?:<td class="words name">[^<]*)?\s*<td class="total">([^<]*)', index)[
                1
            ],
        ]
        if record["held"]:
            assert (record["final"], record["final_exact"], row.summary.final) == (None, None, None)
            assert shown == ["", "", "Held", "held"]
            assert all(each["settled_by"] for each in record["held"])
            return [each["kind"] for each in record["held"]]
        assert {*map(float, shown), float(row.summary.final)} == {record["final"]}
        return record["final"]

    return final


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def plain(tmp_path):
    """A cohort of no students yet, with one mark and no tutor."""
    return Class(tmp_path, tiny.write_doubling(tmp_path / "tiny"))


# Duplicates and conflicts


def test_one_adjustment_counts_once_by_every_route_and_another_amount_holds_the_mark(cohort, final):
    cohort.grade(APPEAL, STYLE)
    review = cohort.opened()
    review.decide("a", Adjust(Fraction(1), "Appeal upheld"), ["half"])
    review.decide("b", Adjust(Fraction(1), "appeal  upheld."), ["half"])
    review.decide("b", Adjust(Fraction(1), "Helped in class"), ["half"])
    assert final(cohort, "half") == 8
    other = review.decide("c", Adjust(Fraction(2), "Appeal upheld"), ["half"])
    assert final(cohort, "half") == ["conflict"]
    review.decide("c", Undo(other.id))
    assert final(cohort, "half") == 8


def test_a_comment_that_two_tutors_saved_apart_is_shown_and_deducted_once(cohort, final):
    cohort.grade(marks="id,style,comment\nhalf,2,Unclear names\n")
    review = cohort.opened()
    for tutor in "ab":
        saved = SavedComment("Unclear names", Fraction(1))
        review.decide(tutor, Comment(saved=saved.key), ["half"], saving=saved)
    review.decide("c", Adjust(Fraction(-1), "Unclear names"), ["half"])
    assert final(cohort, "half") == 5
    assert len(cohort.record("half")["comments"]) == 1


def test_two_sheets_that_differ_hold_only_that_mark(cohort, final):
    cohort.grade(marks="id,style\nhalf,1\nright,2\nhalf,2\nright,2.0\n")
    assert (final(cohort, "half"), final(cohort, "right")) == (["conflict"], 10)


def test_a_saved_comment_that_has_not_arrived_holds_the_mark_but_a_withdrawn_one_does_not(cohort, final):
    cohort.grade(marks=STYLE)
    review, saved = cohort.opened(), SavedComment("Unclear names", Fraction(1))
    saving = review.decide("a", saved)
    review.decide("b", Comment(saved=saved.key), ["half"])
    with cohort.apart("a"):
        assert final(cohort, "half") == ["decision-missing"]
    assert final(cohort, "half") == 5
    review.decide("a", Undo(saving.id))
    assert final(cohort, "half") == 6


# Work that changes


@pytest.mark.parametrize(
    ("before", "kept"),
    [
        ({"marks": STYLE}, {"marks": "id,style\nhalf,1\n"}),
        ({"marks": STYLE}, {"marks": "id,style,submission\nhalf,1,v{}\n"}),
        (
            {"marks": "id,style,comment\nhalf,2,Hm\n"},
            {"marks": "id,style,comment,submission\nhalf,1,Hm,{}\n"},
        ),
        (
            {"marks": "id,style\nhalf,2\n", "policy": APPEAL},
            {"marks": "id,style\nhalf,0\n", "policy": APPEAL.replace("{adj", "{submission: {}, adj")},
        ),
    ],
)
def test_a_sheet_or_the_policy_is_for_one_version_of_the_work(cohort, final, before, kept):
    cohort.grade(**before)
    cohort.write("work/half/task.py", RIGHT)
    cohort.grade()  # a run that leaves the files out forgets nothing
    changes = cohort.grade(**before, repairs=False).changes
    assert final(cohort, "half") == ["decision-lapsed"]
    assert not [each for each in changes if each.startswith("half")]
    digest = cohort.record("half")["digest"][:12]
    graded = cohort.grade(**{name: text.replace("{}", digest) for name, text in kept.items()}, repairs=False)
    assert final(cohort, "half") == 9
    assert any(each.startswith("half: held -> 9") for each in graded.changes)


def test_a_sheet_that_was_filled_before_a_resubmission_and_read_after_it(cohort, command, final):
    command("sheets", cohort.out, cwd=cohort.folder)
    filled = (cohort.folder / "marks/everyone.csv").read_bytes().replace(b",,,", b",,2,")
    cohort.write("work/half/task.py", RIGHT)
    cohort.grade(marks=filled)
    assert (final(cohort, "half"), final(cohort, "right")) == (["decision-lapsed"], 10)


def test_an_adjustment_for_no_work_is_out_of_date_when_work_arrives(plain, final):
    roster, policy = (
        plain.write("r.csv", "id\ns1\ns2\n"),
        "students: {s1: {adjustments: {marks: 1, reason: Seen}}}",
    )
    plain.write("work/s2/task.py", RIGHT)
    plain.grade(policy, roster=roster)
    assert final(plain, "s1") == 1
    plain.write("work/s1/task.py", HALF)
    plain.grade(policy, roster=roster)
    assert final(plain, "s1") == ["decision-lapsed"]


# Ids that change


def test_decisions_outlast_a_roster_that_is_added_and_taken_away(plain, final):
    plain.write("work/onea_1001_77_task.py", HALF)
    plain.write("work/twob_1002_78_task.py", RIGHT)
    roster = plain.write(
        "r.csv", "Student,ID,SIS User ID,Section,tiny (7)\nA One,1001,1002,S,\nB Two,1002,z2,S,\n"
    )
    plain.grade()
    plain.opened().decide("a", Adjust(Fraction(-1, 4), "No header"), ["1002"])
    assert plain.grade(roster=roster).finals == {"1002": 0.5, "z2": 0.75}
    plain.opened().decide("a", Adjust(Fraction(1, 4), "Appeal"), ["1002"])
    assert plain.grade().finals == {"1001": 0.75, "1002": 0.75}


def test_a_decision_on_a_groups_work_reaches_the_members_that_a_roster_names(plain):
    tiny.write_cohort(plain.folder / "work", owls=RIGHT, s3=HALF)
    plain.grade()
    plain.opened().decide("a", Adjust(Fraction(-1, 4), "No report"), ["owls"])
    roster = plain.write("r.csv", "id,Group\ns1,owls\ns2,owls\ns3,\n")
    assert plain.grade(roster=roster).finals == {"s1": 0.75, "s2": 0.75, "s3": 0.5}


def test_a_decision_on_the_same_files_under_an_unknown_id_holds_the_mark(plain, final):
    tiny.write_cohort(plain.folder / "work", old=RIGHT, other=HALF)
    plain.grade()
    made = plain.opened().decide("a", Adjust(Fraction(-1, 4), "No report"), ["old"])
    (plain.folder / "work/old").rename(plain.folder / "work/new")
    plain.grade()
    assert final(plain, "new") == ["decisions-unplaced"]
    plain.opened().decide("a", Undo(made.id), ["new"])
    assert final(plain, "new") == 1


def test_a_classmate_does_not_inherit_the_decisions_of_one_who_has_left():
    classmate = Identity("s2", "same", {"student_id": "s2", "folder": "owls"})
    assert Identities([classmate]).find("s1", "same", {"student_id": "s1", "folder": "owls"}) == []


# Repairs


def test_an_accepted_repair_needs_no_search(cohort, final, monkeypatch):
    cohort.opened().decide("a", AcceptRepair(Fraction(1, 5)), ["slip"])
    monkeypatch.setattr("grader.pipeline.grade.CohortRun._seeks_repair", lambda *_: False)
    cohort.grade(marks=STYLE, fresh=True)
    assert (cohort.record("slip")["repair"], final(cohort, "slip")) == (None, 8)


@pytest.mark.parametrize("policy", ["repairs: {penalty: 20%}", "students: {slip: {repair: {penalty: 20%}}}"])
def test_no_repairs_changes_no_mark_that_the_policy_gives(cohort, final, policy):
    cohort.grade(policy, STYLE, repairs=False)
    assert final(cohort, "slip") == 8


def test_an_accepted_repair_that_the_grader_does_not_find_holds_the_mark(cohort, final):
    cohort.grade("students: {half: {repair: {}}, right: {repair: {}}}", STYLE)
    assert (final(cohort, "half"), final(cohort, "right")) == (["no-repair"], 10)


def test_export_lists_a_repair_until_someone_has_decided_on_it(cohort, command):
    sheet, listed = (
        cohort.write("b.csv", "id,tiny\nslip,\n"),
        "slip: nobody has decided on a repair that earns 8",
    )
    cohort.grade(marks="id,style\nslip,0\n")
    assert listed in command("export", cohort.out, sheet).stdout
    for decided in ("repair: no", "dismiss: repair"):
        cohort.grade(f"students: {{slip: {{{decided}}}}}", "id,style\nslip,0\n")
        assert listed not in command("export", cohort.out, sheet).stdout


def test_no_mark_is_promised_for_a_repair_past_the_cut_off(cohort, final):
    cohort.grade(DUE + "students: {slip: {submitted: 2026-03-09 12:00}}", STYLE)
    index = (cohort.out / "index.html").read_text(encoding="utf-8")
    assert "to 10 marks, but the work is past the cut-off" in index
    cohort.opened().decide("a", AcceptRepair(), ["slip"])
    assert final(cohort, "slip") == 0


# Dropped cases


def test_the_only_right_implementation_for_students_tests_cannot_be_dropped(tmp_path):
    cases = (
        "cases:\n"
        "  - {id: right, files: {shop.py: 'a = 1'}, steps: [{tests: pass, marks: only}]}\n"
        "  - {id: wrong, files: {shop.py: 'a = 2'}, steps: [{tests: fail, marks: only}]}\n"
    )
    library = tmp_path / "tests"
    library.mkdir()
    (library / "assignment.yaml").write_text("format: 1\ntitle: T\nfile: test_shop.py\nrubric: {only: 4}\n")
    (library / "cases.yaml").write_text(cases)
    assignment = load_assignment(library)
    assert "nobody could earn the marks for only" in why_not_dropped(assignment, ["right"])
    assert why_not_dropped(assignment, ["wrong"]) is None


def test_the_cases_that_dropped_timeouts_cut_short_are_run(plain):
    slow = "def solve(n):\n    while n == 1:\n        pass\n    return 2 * n\n"
    tiny.write_cohort(plain.folder / "work", slow=slow, right=RIGHT)
    options = {"timeout": 1, "max_timeouts": 1, "repairs": False}
    assert plain.grade(**options).finals["slow"] == 0
    review = plain.opened()
    review.decide("a", DropCase("n1"))
    review.refresh()
    assert (plain.record("slow")["final"], plain.notes("slow")) == (1, {})
    assert plain.grade(**options).changes == ()


# Work that nobody has seen


def test_lateness_in_doubt_is_held_everywhere_and_the_change_is_listed(plain, final):
    plain.write("work/A B_7_assignsubmission_file_task.py", RIGHT)
    worksheet = plain.write(
        "w.csv",
        "Identifier,Full name,ID number,Status,Grade,Last modified (submission)\n"
        'Participant 7,A B,s1,Submitted for grading,,"Sunday, 1 March 2026, 11:00 PM"\n'
        "Participant 8,C D,s2,No submission - Assignment is overdue by: 1 day,,-\n",
    )
    plain.grade(roster=worksheet)
    assert plain.grade(DUE, roster=worksheet).changes == ("s1: 1 -> held (raw mark: still 1)",)
    assert final(plain, "s1") == ["late-in-doubt"]
    graded = plain.grade(DUE + "platform_zone: Australia/Sydney", roster=worksheet)
    assert graded.changes == ("s1: held -> 1 (raw mark: still 1)",)


def test_work_that_was_not_seen_is_held_until_staff_mark_it(plain, final):
    plain.write("work/broken.zip", b"PK\3\4 cut short")
    plain.write("work/fine.py", RIGHT)
    roster = plain.write(
        "r.csv",
        "id,Status,Submitted at\nbroken,,\nfine,,\nreopened,Reopened,\ntimed,,2026-03-01 12:00\nsaid,,\n",
    )
    plain.grade("students: {said: {submitted: 2026-03-01 12:00Z}}", roster=roster)
    held = {
        "broken": "unreadable",
        "reopened": "reopened",
        "timed": "not-in-download",
        "said": "not-in-download",
    }
    for student, reason in held.items():
        assert set(final(plain, student)) == {reason}
        assert not re.search(r"\b0\W*/ 1\b", re.sub("<.*?>", "", plain.page(student).partition("<main>")[2]))
    plain.opened().decide("a", Adjust(Fraction(-1, 4), "Not a zip"), ["broken"])
    assert set(final(plain, "broken")) == {"unreadable"}
    plain.opened().decide("a", Adjust(Fraction(3, 4), "Marked by hand"), ["broken"])
    assert final(plain, "broken") == 0.5


def test_a_decision_for_the_class_leaves_out_whoever_has_no_work(cohort, final):
    cohort.write("work/broken.zip", b"PK\3\4 cut short")
    cohort.grade(roster=cohort.write("r.csv", "id\nright\nslip\nhalf\nabsent\nbroken\n"))
    review, everyone = cohort.opened(), ["right", "slip", "half", "absent", "broken"]
    review.decide("a", GiveMark("style", Fraction(2)), everyone)
    review.decide("a", Adjust(Fraction(1), "The task was unclear"), everyone)
    assert (final(cohort, "half"), final(cohort, "absent")) == (7, 0)
    assert set(final(cohort, "broken")) == {"unreadable"}
    with pytest.raises(GraderError, match="None of them has work"):
        review.decide("a", GiveMark("style", Fraction(2)), ["absent", "broken"])


def test_a_drafts_flag_outlasts_an_adjustment_and_goes_when_it_is_dismissed(plain):
    tiny.write_cohort(plain.folder / "work", s1=RIGHT, s2=RIGHT)
    roster = plain.write("r.csv", "id,Status\ns1,Draft (not submitted)\ns2,Submitted\n")
    for entry, is_listed in (
        ("adjustments: {marks: -0.5, reason: No header}", True),
        ("dismiss: draft", False),
    ):
        plain.grade(f"students: {{s1: {{{entry}}}}}", roster=roster)
        assert ("draft" in plain.opened().rows()[0].flags) == is_listed
        assert ('id="human-draft"' in (plain.out / "index.html").read_text(encoding="utf-8")) == is_listed


def test_reports_that_moved_with_their_assignment_still_open(plain, tmp_path_factory):
    tiny.write_cohort(plain.folder / "work", s1=RIGHT, s2=SLIP)
    plain.grade(repairs=False)
    moved = shutil.move(plain.folder, tmp_path_factory.mktemp("elsewhere") / "course")
    assert [row.summary.final for row in Class(moved, None).opened().rows()] == [1, 0]


# What `export` repeats


def test_export_says_that_late_work_which_was_marked_by_hand_has_no_penalty(plain, command):
    plain.write("work/broken.zip", b"PK\3\4 cut short")
    plain.write("work/fine.py", RIGHT)
    own = "{submitted: 2026-03-02 12:00, adjustments: {marks: 1, reason: Marked by hand}}"
    plain.grade(DUE + f"students: {{broken: {own}}}")
    said = command("export", plain.out, plain.write("b.csv", "id,tiny\nbroken,\nfine,\n")).stdout
    assert "broken: the work is late, and an adjustment carries no late penalty" in said


def test_export_names_decisions_that_count_for_nobody(cohort, command):
    cohort.opened().decide("a", Adjust(Fraction(1), "Appeal"), ["half"])
    cohort.write("out/decisions/b.jsonl", '{"format": 1, "id": "12')
    shutil.rmtree(cohort.folder / "work/half")
    cohort.grade()
    said = command("export", cohort.out, cohort.write("b.csv", "id,tiny\nright,\n")).stdout
    assert "b.jsonl was cut short" in said and "There are decisions for half" in said
