"""Late penalties, extensions and adjustments."""

import cProfile
import shutil
from fractions import Fraction

import pytest
from downloads import POLICY, RIGHT, TALLY, WRONG, kinds, write_tree

from grader.course import open_course
from grader.course.assessment import Assessor, Student
from grader.course.decisions.ledger import Ledger
from grader.model.errors import GraderError
from grader.model.results import SubmissionResult


def assessed(course, student, score):
    raw = None if score is None else Fraction(score)
    marked = SubmissionResult(student, (), {"all": raw or 0}, raw, notes=student.notes)
    return Assessor(TALLY, None, Ledger([]), None).assess(Student(marked, course.terms[student.id]))


@pytest.fixture
def assess(tmp_path):
    """The result of student 007, who earned `score` and submitted at `time`."""

    def assess(time="2026-04-01 09:00", policy=POLICY, own="", score=8, files=None):
        shutil.rmtree(tmp_path / "d", ignore_errors=True)
        write_tree(tmp_path / "d", files or {"007/tally.py": RIGHT})
        policy += f"students:\n  007: {own}\n" if own else ""
        write_tree(tmp_path, {"r.csv": f"id,Submitted at\n007,{time}\n", "p.yaml": policy})
        course = open_course(
            tmp_path / "d", TALLY, None if files else tmp_path / "r.csv", tmp_path / "p.yaml"
        )
        [student] = course.submissions
        return assessed(course, student, score)

    return assess


# Due 2026-04-03 17:00 +11:00. From 5 April the offset is +10:00.
@pytest.mark.parametrize(
    ("time", "final"),
    [
        ("2026-04-03 17:00:00", "8"),
        ("2026-04-03 17:00:01", "7.5"),
        ("2026-04-03T06:00:00Z", "8"),
        ("2026-04-03T06:00:01Z", "7.5"),
        ("2026-04-04 17:00:00", "7.5"),
        ("2026-04-04 17:00:01", "7"),
        ("2026-04-05 17:00:00", "7"),
        ("2026-04-05 17:00:01", "6.5"),
        ("2026-04-08 17:00:00", "5.5"),
        ("2026-04-08 17:00:01", "0"),
    ],
)
def test_each_started_day_costs(assess, time, final):
    result = assess(time)
    assert (result.score, result.final) == (8, Fraction(final))


@pytest.mark.parametrize(
    ("due", "time", "final"),
    [
        ("2026-10-31 20:00", "2026-11-01 19:30", "7.5"),  # the clocks go back in between
        ("2026-10-31 20:00", "2026-11-01 20:01", "7"),
        ("2026-03-07 20:00", "2026-03-08 21:00", "7.5"),  # they go forward
        ("2026-03-07 20:00", "2026-03-08 21:01", "7"),
    ],
)
def test_a_late_day_ends_at_the_same_clock_time_or_after_24_hours(assess, due, time, final):
    policy = POLICY.replace("2026-04-03 17:00", due).replace("Australia/Sydney", "America/New_York")
    assert assess(time, policy).final == Fraction(final)


def test_finding_the_students_whom_a_policy_names_takes_linear_work(tmp_path):
    def calls(rows):
        roster = "id,email\n" + "".join(f"s{n},s{n}@example.edu\n" for n in range(rows))
        entries = "".join(f"  S{n}@example.edu: {{extension: 1 day}}\n" for n in range(0, rows, 2))
        write_tree(tmp_path, {"d/s0/tally.py": RIGHT, "r.csv": roster, "p.yaml": f"{policy}{entries}"})
        with cProfile.Profile() as profile:
            course = open_course(tmp_path / "d", TALLY, tmp_path / "r.csv", tmp_path / "p.yaml")
        assert sum(each.extended for each in course.terms.values()) == rows / 2
        return sum(each.callcount for each in profile.getstats())

    policy = "format: 1\ndue: 2026-04-03 17:00Z\nstudents:\n"
    assert calls(1000) < 11 * calls(100)


def test_a_capped_share_of_the_earned_mark_is_exact(assess):
    policy = POLICY.replace("of: maximum", "of: earned, cap: 12.5%")
    result = assess("2026-04-07 12:00", policy, score=Fraction(20, 3))
    assert result.final == Fraction(35, 6)
    assert result.adjustments[0].reason == (
        "Late by 3 days 20 hours: 4 started days at 5% of the earned mark, capped at 12.5%"
    )


@pytest.mark.parametrize(
    ("own", "time", "final"),
    [
        ("{extension: 3 days}", "2026-04-06 17:00", "8"),
        ("{extension: 72 hours}", "2026-04-06 17:00", "7.5"),
        ("{extension: 1 day 30 minutes}", "2026-04-04 17:30", "8"),
        ("{due: 2026-04-20 09:00}", "2026-04-25 09:00", "5.5"),
        ("{submitted: 2026-04-03 16:00}", "2026-04-25 09:00", "8"),
        ("{adjustments: [{marks: +1.1, reason: a}, {marks: -0.3, reason: b}]}", "2026-04-04 09:00", "8.3"),
        ("{adjustments: {marks: 5, reason: bonus}}", "2026-04-01 09:00", "10"),
        ("{adjustments: {marks: -9, reason: copied}}", "2026-04-01 09:00", "0"),
        ("{adjustments: {marks: 4, reason: appeal}}", "2026-05-01 09:00", "4"),
    ],
)
def test_special_cases(assess, own, time, final):
    assert assess(time, own=own).final == Fraction(final)


def test_a_penalty_stops_at_zero_and_does_not_eat_an_adjustment(assess):
    assert assess("2026-04-08 09:00", own="{adjustments: {marks: 1, reason: style}}", score=1).final == 1


def test_no_mark_stays_no_mark(assess):
    result = assess("2026-04-04 09:00", score=None)
    assert (result.final, result.adjustments) == (None, ())


@pytest.mark.parametrize(
    ("name", "options", "final", "notes"),
    [
        ("ab_LATE_007_88_tally.py", {}, None, ["time-unknown"]),
        ("ab_LATE_007_88_tally.py", {"own": "{extension: 2 days}"}, None, ["time-unknown", "extension"]),
        ("ab_LATE_007_88_tally.py", {"own": "{submitted: 2026-04-04 09:00}"}, 7.5, ["late"]),
        ("ab_LATE_007_88_tally.py", {"policy": "format: 1\n"}, 8, ["late-without-time"]),
        ("ab_007_88_tally.py", {}, 8, []),
        ("A B_007_assignsubmission_file/tally.py", {}, None, ["time-unknown"]),
        ("007/tally.py", {}, 8, []),
    ],
)
def test_a_penalty_that_cannot_be_worked_out_holds_the_mark(assess, name, options, final, notes):
    result = assess(files={name: RIGHT}, **options)
    assert (result.final, kinds(result)) == (final, notes)
    assert all("`submitted`" in reason.settled_by for reason in result.held)


def test_late_work_that_the_grader_could_not_read_is_held_even_once_staff_have_marked_it(assess):
    by_hand = "{adjustments: {marks: 8, reason: Marked by hand}}"
    late, on_time = (
        assess(files={f"ab{mark}_007_88_tally.zip": b"PK\3\4 cut short"}, own=by_hand, score=0)
        for mark in ("_LATE", "")
    )
    assert ([each.kind for each in late.held], on_time.final) == (["time-unknown"], 8)


@pytest.mark.parametrize(("zone", "finals"), [("", [None, None]), ("platform_zone: UTC\n", [7.5, 7.5])])
def test_a_rosters_times_that_canvas_contradicts_hold_the_mark_until_their_zone_is_stated(
    tmp_path, zone, finals
):
    write_tree(tmp_path / "d", {"ab_LATE_1_88_tally.py": RIGHT, "cd_2_89_tally.py": RIGHT})
    roster = "Canvas ID,Name,Submitted at\n1,A B,2026-04-03 08:00\n2,C D,2026-04-03 18:00\n"
    write_tree(tmp_path, {"r.csv": roster, "p.yaml": POLICY + zone})
    course = open_course(tmp_path / "d", TALLY, tmp_path / "r.csv", tmp_path / "p.yaml")
    assert [assessed(course, each, 8).final for each in course.submissions] == finals


def test_an_empty_cell_among_the_rosters_times_holds_the_mark(assess):
    assert assess("").final is None


def test_the_platforms_clock_can_be_in_another_zone(assess):
    files = {"Lab_007_attempt_2026-04-03-07-00-00_tally.py": RIGHT}
    assert assess(files=files).final == 8
    assert assess(files=files, policy=POLICY + "platform_zone: UTC\n").final == Fraction("7.5")


def test_an_extension_moves_the_cut_off_that_picks_the_attempt(assess):
    files = {
        f"Lab_007_attempt_2026-04-{day}-12-00-00_tally.py": code for day, code in [("01", WRONG), (10, RIGHT)]
    }
    assert assess(files=files).submission.files["tally.py"] == WRONG
    assert assess(files=files, own="{extension: 7 days}").submission.files["tally.py"] == RIGHT


def test_the_time_of_one_attempt_chooses_that_attempt(assess):
    files = {f"Lab_007_attempt_2026-04-0{n}-12-00-30_tally.py": code for n, code in [(1, WRONG), (5, RIGHT)]}
    for time, code in ("2026-04-01 12:00", WRONG), ("2026-04-03 17:00", RIGHT):
        result = assess(files=files, own=f"{{submitted: {time}}}")
        assert (result.submission.files["tally.py"], result.final) == (code, 8)


def test_staff_can_choose_among_candidates(assess):
    files = {"007/a/tally.py": WRONG, "007/b/tally.py": RIGHT, "007/tally.py": WRONG}
    assert assess(files=files, own="{file: b/tally.py}").submission.files == {"tally.py": RIGHT}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 1", "format: 2", ":1: .*format 1"),
        ("per_day", "perday", ":4: unknown key 'perday'. Did you mean 'per_day'"),
        ("5%", "0.05", ":4: .*percentage"),
        ("of: maximum,", "", ":4: say what the penalty is a share of"),
        ("5 days", "5", ":4: .*such as '5 days'"),
        (" 17:00", "", ":2: .*date and time"),
        ("2026-04-03 17:00", "2026-04-05 02:30", ":2: daylight saving"),
        ("2026-04-03 17:00", "2026-10-04 02:30", ":2: daylight saving"),
        ("zone: Australia/Sydney", "", ":2: .*no zone"),
        ("Australia/Sydney", "Sydney", ":3: .*such as Australia/Sydney"),
        ("Australia/Sydney", "EST", ":3: unknown zone"),
        ("due: 2026-04-03 17:00", "", ":4: 'late' needs a 'due'"),
        ("days}", "days}\nstudents: {7: {extension: 1 day}}", ":5: '7' is nobody"),
        ("days}", "days}\nstudents: {007: {adjustments: {marks: 1}}}", ":5: 'reason' is missing"),
        ("days}", "days}\nstudents: {007: {file: other.py}}", ":5: 007 has no file"),
        ("days}", "days}\nstudents: {007: {is: 8}}", ":5: '8' is nobody on the roster"),
    ],
)
def test_a_mistake_has_file_line_and_cause(assess, old, new, cause):
    with pytest.raises(GraderError, match=rf"p\.yaml{cause}"):
        assess(policy=POLICY.replace(old, new))
