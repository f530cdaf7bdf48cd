import html
import json
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from fractions import Fraction
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from review.tutor import OWN, Tutor
from small_class import HALF, RIGHT

from grader.course.decisions.actions import GiveMark
from grader.course.decisions.ledger import decision_paths
from grader.model.errors import GraderError
from grader.model.submission import source_text
from grader.review.app import Refresher
from grader.review.code_editor import changed_files

MARKUP = "<img src=x onerror=alert(1)>'\"{{ 7 * 7 }}"
PAGES = (
    "",
    "student/slip.html",
    "edit/slip.html",
    "together",
    "mistakes",
    "cases",
    "comments",
    "history",
    "tutors",
)


@pytest.fixture
def tutor(cohort):
    return Tutor(cohort)


@pytest.mark.parametrize(
    "path", ["/", "/wrong/", "/tokens/", "/tok\xe9n/", "/static/review.js", "/grades.csv"]
)
def test_nothing_is_served_without_the_token(tutor, path):
    assert tutor.client.get(path).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test", "Origin": "http://other.test"},
        {"Host": "localhost.other.test", "Origin": "http://localhost.other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_can_neither_read_nor_decide(tutor, headers):
    fields = dict(tutor.scope("half"), kind="mark", criterion="style", marks="1")
    assert tutor.client.get("/token/", headers=headers).status_code == 403
    assert tutor.client.post("/token/decide", json=fields, headers=headers).status_code == 403
    assert tutor.client.post("/token/decide", json=fields).status_code == 403
    assert not tutor.opened.ledger().decisions
    assert tutor.client.post("/token/decide", json=fields, headers=OWN).status_code == 200


def test_only_the_reports_are_served(tutor, cohort):
    outside = cohort.write("outside.html", "private")
    (cohort.out / "staff/half.html").unlink()
    (cohort.out / "staff/half.html").symlink_to(outside)
    for path in ("../outside.html", "staff/..%2f..%2foutside.html", "staff/half.html", "cohort.sqlite"):
        assert tutor.client.get(f"/token/{path}").status_code == 404
    assert tutor.client.get("/token/static/../guard.py").status_code == 404
    assert tutor.get("students/half.html") == cohort.page("half")
    assert tutor.client.get("/token/").headers["Referrer-Policy"] == "same-origin"


def test_text_stays_text_on_every_page(cohort):
    cohort.write("work/slip/task.py", f"def solve(n):\n    raise ValueError({MARKUP!r})  # </textarea>\n")
    cohort.write("work/<img src=y>/task.py", RIGHT)
    cohort.grade()
    tutor = Tutor(cohort, MARKUP)
    tutor.decide("slip", kind="comment", text=MARKUP, file="task.py", line=1, deduction="1")
    tutor.decide("slip", kind="adjust", marks="1", reason=MARKUP)
    tutor.post("decide", kind="drop-case", case="n4", reason=MARKUP)
    shown = [tutor.get(path) for path in PAGES]
    shown.append(json.loads(tutor.get("suggestions"))["html"])
    shown.append(tutor.post("preview", tutor.scope("slip"), kind="adjust", marks="1", reason=MARKUP)["html"])
    for text in shown:
        assert "<img" not in text
        assert MARKUP in html.unescape(text)


def test_the_queue_starts_with_what_needs_a_human_and_keeps_still_during_a_walk(tutor):
    assert tutor.queue() == ["slip", "half", "right"]
    tutor.decide("slip", kind="accept-repair", penalty="25%")
    tutor.decide("slip", kind="mark", criterion="style", marks="2")
    assert re.search(r'rel="next" href="/token/student/half\.html"', tutor.get("student/slip.html"))
    assert tutor.queue() == ["half", "right", "slip"]
    assert "1 of 3 students done" in tutor.get()
    assert tutor.finals()["slip"] == Fraction("7.5")


def test_filters_and_shares(tutor):
    assert tutor.queue("?flag=repair") == tutor.queue("?find=SLI") == ["slip"]
    assert tutor.queue("?case=n3") == ["half"]
    assert sorted(tutor.queue("?share=1/2") + tutor.queue("?share=2/2")) == ["half", "right", "slip"]
    assert tutor.queue("?share=0/0") == tutor.queue("?mistake=gone") == []
    keys = re.findall(r"together\?mistake=(\w+)", tutor.get("mistakes"))
    assert sorted(tutor.queue(f"?mistake={key}") for key in keys) == [["half"], ["slip"]]


def test_a_dismissed_flag_leaves_the_queue_until_it_is_undone(tutor):
    made = tutor.decide("slip", kind="dismiss", flag="zero")
    assert tutor.queue("?flag=zero") == []
    tutor.post("decide", kind="undo", decision=made["id"])
    assert tutor.queue("?flag=zero") == ["slip"]
    assert "must stay" in tutor.decide("slip", kind="dismiss", flag="conflict")["error"]


def test_look_alikes_stay_in_the_queue_after_a_regrade_that_changes_nothing(cohort):
    padding = "".join(f"def f{n}(a, b):\n    return [a * {n} + c for c in b if c]\n" for n in range(20))
    cohort.write("work/right/task.py", padding + RIGHT)
    cohort.write("work/twin/task.py", f"# Mine\n{padding}{RIGHT}")
    for _ in range(3):
        cohort.grade()
    tutor = Tutor(cohort)
    assert tutor.queue("?flag=look-alike") == ["right", "twin"]
    assert re.search("Compare it with <a .*?>twin<", tutor.get("student/right.html"))


def test_two_tabs_conflict_until_someone_decides_with_both_in_view(tutor):
    tab = tutor.scope("right")
    for marks in ("1", "2"):
        tutor.post("decide", tab, kind="mark", criterion="style", marks=marks)
    assert tutor.queue("?flag=conflict") == ["right"]
    assert tutor.get("student/right.html").count("Keep this mark") == 2
    tutor.decide("right", kind="mark", criterion="style", marks="2")
    assert tutor.queue("?state=done") == ["right"]
    assert tutor.get("history").count(">replaced<") == 2


def test_a_tab_from_before_a_regrade_cannot_decide_on_changed_work(tutor, cohort):
    tab = tutor.scope("right")
    tutor.decide("right", kind="adjust", marks="-1", reason="Copied")
    cohort.write("work/right/task.py", HALF)
    cohort.write("work/new/task.py", RIGHT)
    cohort.grade()
    assert "has changed" in tutor.post("decide", tab, kind="mark", criterion="style", marks="2")["error"]
    assert "Out of date." in tutor.get("student/right.html")
    assert "Decide for all 2 with these files" in tutor.get("student/new.html") + tutor.get(
        "student/half.html"
    )


@pytest.mark.parametrize("typed", ["1.5", " 1,5 ", "+1.50", "\uff11.\uff15"])
def test_a_mark_as_people_type_it(tutor, typed):
    tutor.decide("right", kind="mark", criterion="style", marks=typed)
    assert tutor.finals()["right"] == Fraction("9.5")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"kind": "mark", "criterion": "style", "marks": "3"}, "from 0 to 2"),
        ({"kind": "mark", "criterion": "style", "marks": "1e999999999"}, "must be a number"),
        ({"kind": "mark", "criterion": "style", "marks": ""}, "must be a number"),
        ({"kind": "adjust", "marks": "1", "reason": " "}, "needs a reason"),
        ({"kind": "comment", "text": "Why?", "file": "task.py", "line": 9}, "no line 9"),
        ({"kind": "comment", "text": "Why?", "line": "1"}, "cannot be understood"),
        ({"kind": "accept-repair", "files": {"task.py": HALF}}, "the same as"),
        ({"kind": "accept-repair", "files": {"../other.py": "1"}}, "has no file"),
        ({"kind": "other"}, "no decision of the kind"),
    ],
)
def test_a_bad_form_is_explained_and_saves_nothing(tutor, fields, message):
    assert message in tutor.decide("half", **fields)["error"]
    assert not tutor.opened.ledger().decisions


def test_a_preview_shows_the_change_and_saves_nothing(tutor):
    tutor.give_style("half")
    shown = tutor.post("preview", tutor.scope("half"), kind="comment", text="Unclear", deduction="-0.5")[
        "html"
    ]
    assert re.findall("<b>(.*?)</b>", shown) == ["1 mark", "4", "3.5"]
    assert len(tutor.opened.ledger().decisions) == 1


def test_two_changes_of_one_comment_are_shown_as_a_conflict(tutor):
    tutor.give_style("half", "right", "slip")
    for student in ("half", "right"):
        tutor.decide(student, kind="comment", text="Unclear", deduction="1")
    fixed = json.loads(re.search("data-fixed='(.*?)'", tutor.get("comments"))[1])
    for deduction in ("2", "3"):
        tutor.post("decide", fixed, text="Unclear", deduction=deduction)
    assert tutor.queue("?flag=conflict") == ["half", "right"]
    assert tutor.get("comments").count("Keep this version") == 2
    fixed = json.loads(re.search("data-fixed='(.*?)'", tutor.get("comments"))[1])
    tutor.post("decide", fixed, text="Unclear", deduction="2")
    assert tutor.finals() == {"half": 2, "right": 6, "slip": 0}


def test_a_reused_comment_has_the_deduction_that_another_tutor_has_just_given_it(tutor, cohort):
    tutor.give_style("half")
    tutor.decide("half", kind="comment", text="Unclear", deduction="1")
    offered = json.loads(re.search("data-reuse='(.*?)'", json.loads(tutor.get("suggestions"))["html"])[1])
    other = Tutor(cohort, "c")
    other.post(
        "decide",
        json.loads(re.search("data-fixed='(.*?)'", other.get("comments"))[1]),
        text="Unclear",
        deduction="2",
    )
    tutor.decide("half", kind="comment", file="task.py", line=1, **offered)
    assert tutor.finals()["half"] == 2


def test_a_decision_from_any_route_can_be_kept_after_a_resubmission(tutor, cohort):
    files = {
        "policy": "students: {half: {adjustments: {marks: -1, reason: Rude}}}",
        "marks": "id,style\nhalf,2\n",
    }
    cohort.grade(**files)
    tutor.decide("half", kind="comment", text="Unclear", deduction="0.5")
    cohort.write("work/half/task.py", RIGHT)
    cohort.grade(**files)
    forms = [json.loads(each) for each in re.findall("data-fixed='(.*?)'", tutor.get("student/half.html"))]
    keeps = [each for each in forms if each["kind"] == "keep"]
    assert len(keeps) == 3
    for form in keeps:
        assert tutor.finals()["half"] is None
        tutor.decide("half", **form)
    assert tutor.finals()["half"] == cohort.grade(**files).finals["half"] == Fraction("8.5")


def test_a_dismissed_flag_comes_back_after_a_resubmission_and_holds_nothing(tutor, cohort):
    tutor.decide("slip", kind="dismiss", flag="zero")
    assert tutor.queue("?flag=zero") == []
    cohort.write("work/slip/task.py", "def solve(n):\n    return 0\n")
    cohort.grade()
    assert tutor.queue("?flag=zero") == ["slip"]
    tutor.give_style("slip")
    assert tutor.finals()["slip"] == 0


def test_drops_that_clash_leave_every_page_open_and_can_be_undone(tutor, cohort):
    tutor.give_style("half", "right", "slip")
    for case in ("n1", "n2"):
        tutor.post("decide", kind="drop-case", case=case)
    with cohort.apart("a"):
        last = [Tutor(cohort, "c").post("decide", kind="drop-case", case=case) for case in ("n3", "n4")][-1]
    assert set(tutor.finals().values()) == set(cohort.grade().finals.values()) == {None}
    assert "nobody could earn the marks for only" in tutor.get()
    for path in PAGES:
        tutor.get(path)
    undo = tutor.post("decide", kind="undo", decision=last["id"])
    assert tutor.finals() == {"half": 0, "right": 8, "slip": 0}
    assert "nobody could earn" in tutor.post("decide", kind="undo", decision=undo["id"])["error"]


def test_work_with_no_code_can_be_opened_and_given_a_copy(tutor, cohort):
    cohort.write("work/empty/notes.txt", "Sorry")
    cohort.grade()
    assert "task.py" in tutor.get("edit/empty.html")
    assert "must stay" in tutor.decide("empty", kind="dismiss", flag="unreadable")["error"]
    tutor.decide("empty", kind="accept-repair", files={"task.py": RIGHT})
    tutor.give_style("empty")
    assert tutor.finals()["empty"] == 8


@pytest.mark.parametrize(
    "content", [b"a = 1\r\nb = 2\r\n", b"\xef\xbb\xbfa = 1\n", b"# coding: latin-1\na = 1  # \xe9\n"]
)
def test_an_edit_changes_nothing_else_in_a_file(content):
    edited = {"f.py": source_text(content).replace("a = 1", "a = 5")}
    assert changed_files({"f.py": content}, edited) == {"f.py": content.replace(b"a = 1", b"a = 5")}


def test_the_reports_follow_decisions_in_the_background_and_a_fault_is_kept(cohort):
    desk, refreshed = cohort.opened(), threading.Event()

    def refresh():
        if desk.refresh():
            refreshed.set()

    with Refresher(cohort.out, refresh, seconds=0.01):
        desk.decide("another", GiveMark("style", Fraction(2)), ["right"])
        assert refreshed.wait(60)
    assert cohort.record("right")["final"] == 10
    decision_paths(cohort.out)[0].write_text("damaged")
    with Refresher(cohort.out, refresh) as refresher:
        pass
    assert "Restore or delete it" in refresher.fault
    with pytest.raises(GraderError):
        desk.rows()


def test_the_command_serves_on_loopback_and_leaves_the_reports_up_to_date(cohort):
    arguments = [sys.executable, "-m", "grader", "review", str(cohort.out), "--tutor", "b"]
    # A shell may have started the tests with Ctrl-C ignored.
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **heed) as app:
        try:
            link = next(line.strip() for line in app.stdout if "http" in line)
            origin = re.fullmatch(r"(http://127\.0\.0\.1:\d+)/[\w-]{32}/", link)[1]
            fields = dict(Tutor(cohort).scope("right"), kind="mark", criterion="style", marks="1")
            headers = {"Origin": origin, "Content-Type": "application/json"}
            request = Request(f"{link}decide", json.dumps(fields).encode(), headers)
            build_opener(ProxyHandler({})).open(request).close()
        finally:
            app.send_signal(signal.SIGINT)
        assert app.wait(120) == 0
    assert cohort.record("right")["final"] == 9
    assert [path.name for path in decision_paths(cohort.out)] == ["b.jsonl"]


def test_the_command_says_what_is_wrong(cohort, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in command("review", cohort.out, "--port", str(taken.getsockname()[1])).stderr
    assert "--tutor" in command("review", cohort.out, "--tutor", " ").stderr
    shutil.rmtree(cohort.out)
    assert "grade again" in command("review", cohort.out).stderr
