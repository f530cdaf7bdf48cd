"""A tutor's jobs in `grader review`, done with the mouse and the keyboard."""

import csv
import threading
from contextlib import contextmanager
from fractions import Fraction

import pytest
import tiny
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait
from small_class import HALF, RIGHT, Class
from werkzeug.serving import make_server

from grader.course.decisions.actions import Adjust, GiveMark
from grader.review.app import create_app


class Tutor:
    def __init__(self, browser, opened, link):
        self.browser, self.opened, self.link = browser, opened, link

    def open(self, path=""):
        self.browser.driver.get(self.link + path)

    def press(self, *keys):
        ActionChains(self.browser.driver).send_keys(*keys).perform()

    def click(self, selector):
        self.until(selector)
        self.browser.one(selector).click()

    def until(self, selector, text=""):
        def is_shown(_):
            assert not self.browser.texts("#toast.error")
            return any(text in each for each in self.browser.texts(selector))

        WebDriverWait(self.browser.driver, 60, 0.05).until(is_shown, f"no {text!r} in {selector}")

    def is_on(self, student):
        self.until("body:has(script) h1", student)
        self.rests()

    def rests(self):
        idle = "return document.readyState == 'complete' && !document.querySelector('.waiting')"
        WebDriverWait(self.browser.driver, 60, 0.05).until(lambda _: self.browser.run(idle))

    def confirm(self):
        """Returns the changes that the preview showed."""
        self.until("#preview h3")
        names, steps = (self.browser.texts(f"#preview tbody {cell}") for cell in ("th", "td:last-child"))
        self.click("#preview .primary")
        self.rests()
        return dict(zip(names, steps, strict=True))

    def marks(self):
        self.rests()
        return {row.summary.id: row.summary.final for row in self.opened.rows()}


@contextmanager
def reviewing(browser, cohort):
    opened = cohort.opened()
    server = make_server("127.0.0.1", 0, create_app(opened, "tutor-a", "token"), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05]).start()
    yield Tutor(browser, opened, f"http://127.0.0.1:{server.server_port}/token/")
    server.shutdown()


@pytest.fixture
def tutor(browser, cohort):
    with reviewing(browser, cohort) as tutor:
        yield tutor


@pytest.fixture
def marked(tutor):
    """Everyone has a tutor's mark, and so a final one."""
    tutor.opened.decide("tutor-b", GiveMark("style", Fraction()), ["half", "right", "slip"])


def test_a_class_is_marked_from_the_keyboard(tutor):
    tutor.open()
    tutor.press("j")
    tutor.is_on("slip")
    tutor.press("1", Keys.ENTER, "1.5", Keys.ENTER, "j")  # without waiting for either to be saved
    tutor.is_on("half")
    tutor.press("2", Keys.ENTER, "a", "-1", Keys.TAB, "Late <b>demo</b>", Keys.ENTER)
    tutor.until("#marks", "Late <b>demo</b>")
    assert tutor.marks() == {"slip": Fraction("1.5"), "half": 5, "right": None}
    tutor.press(Keys.ESCAPE, "u")
    assert tutor.marks()["half"] == 6
    tutor.press("k")
    tutor.is_on("slip")
    assert tutor.browser.texts("#total .tag") == ["final"]


def test_a_repair_is_refused_and_then_accepted(tutor, marked):
    tutor.open("student/slip.html")
    tutor.click("[value=refuse-repair]")
    tutor.until("#repair", "Refuse the repair")
    tutor.rests()
    tutor.browser.one("#penalty").send_keys(Keys.HOME, "5")
    tutor.click("[value=accept-repair]")
    assert tutor.marks()["slip"] == 4
    assert tutor.browser.texts("#total b") == ["4"]


def test_a_copy_is_edited_and_run_before_it_can_be_accepted(tutor, marked):
    tutor.open("edit/half.html")
    assert not tutor.browser.texts("#accept")
    area = tutor.browser.one("textarea")
    area.send_keys(Keys.BACKSPACE * len(" if n < 3 else 0\n"))
    area.send_keys(Keys.CONTROL, Keys.ENTER)
    tutor.until("#result .score b", "8")
    assert "a tutor marks this" in tutor.browser.texts("#result .criteria")[0]
    assert tutor.marks()["half"] == 4
    tutor.click("#accept button")
    assert tutor.confirm() == {"half": "+4"}
    tutor.until("#repair", "edited copy")
    assert tutor.opened.student("half").for_staff.result.submission.files["task.py"] == HALF.encode()


def test_a_comment_is_reused_and_its_deduction_changed_for_everyone(tutor):
    tutor.open("student/half.html")
    tutor.click("#L0-2")
    tutor.press("Explain <i>this</i>", Keys.TAB, "0.5", Keys.ENTER)
    tutor.until("#L0-2 .comment", "Explain <i>this</i>")
    tutor.open("student/right.html")
    tutor.click("#L0-1")  # the comment is now an item, so the first click only selects
    tutor.click("#L0-1")
    tutor.click("[data-reuse]")
    tutor.until("#L0-1 .comment", "tutor-a")
    assert tutor.browser.one("#composer textarea").get_property("value") == ""
    tutor.click("#L0-1 .comment a")
    tutor.until("h1", "Comments")
    tutor.browser.one("[name=deduction]").send_keys(Keys.HOME, Keys.DELETE, "1", Keys.ENTER)
    assert len(tutor.confirm()) == 2
    assert tutor.marks() == {"half": Fraction("4.5"), "right": Fraction("8.5"), "slip": None}


def test_decisions_for_many_are_previewed_and_undone(tutor, marked):
    tutor.open("together")
    before = tutor.marks()
    tutor.click("[aria-label=right]")
    tutor.browser.one("#adjust input").send_keys("1", Keys.TAB, "Unclear task", Keys.ENTER)
    assert tutor.confirm() == {"half": "+1", "slip": "+1"}
    tutor.open("cases")
    tutor.click("tbody button")
    tutor.click("#preview [value='']")
    assert tutor.marks() == {"half": 5, "right": 8, "slip": 1}
    tutor.click("tbody button")
    tutor.confirm()
    assert tutor.marks()["half"] == Fraction(19, 3)
    tutor.click(".flagged button")
    tutor.confirm()
    tutor.open("history")
    tutor.click("tbody tr:nth-last-child(2) button")
    tutor.confirm()
    assert tutor.marks() == before


def test_a_mark_that_another_tutor_gave_meanwhile_is_a_conflict_to_settle(tutor):
    tutor.open("student/right.html")
    tutor.opened.decide("tutor-b", GiveMark("style", Fraction(1)), ["right"])
    tutor.click(".quick [value='2']")
    tutor.until("#flags", "Staff disagree")
    tutor.click(".disputed button")
    assert tutor.marks()["right"] == 9
    assert tutor.browser.texts("#flags .notice") == []


ITEMS = {"Unclear names": Fraction(1, 2), "Repeated code": Fraction(1, 4), "No comments": Fraction(1)}


def class_with_items(folder, size):
    """As Moodle hands it over. Every third program earns half of its 8 marks."""
    library = tiny.write_doubling(folder / "library")
    items = ", ".join(f"{text}: {marks}" for text, marks in ITEMS.items())
    rubric = f"{{only: 8, style: {{marks: 2, by: tutor, items: {{{items}}}}}}}"
    (library / "assignment.yaml").write_text(
        (library / "assignment.yaml").read_text().replace("{only: 1}", rubric)
    )
    cohort, rows = Class(folder, library), ["Identifier,Full name,Status,Grade,Maximum Grade"]
    for n in range(size):
        cohort.write(
            f"work/Student {n + 10}_{n + 10}_assignsubmission_file/task.py", RIGHT if n % 3 else HALF
        )
        rows.append(f"Participant {n + 10},Student {n + 10},Submitted for grading,,10.00")
    cohort.grade(roster=cohort.write("worksheet.csv", "\n".join(rows)), repairs=False)
    return cohort


def test_twenty_students_get_two_items_each_in_three_keys(browser, command, tmp_path):
    cohort, deductions, expected = class_with_items(tmp_path, 20), list(ITEMS.values()), {}
    with reviewing(browser, cohort) as tutor:
        tutor.open()
        tutor.press("j")
        for n in range(20):
            tutor.is_on(f"Student {n + 10}")
            first, second = (n % 2, 2) if n % 5 else (0, 1)
            tutor.press(str(first + 1), str(second + 1), "n")
            expected[f"Student {n + 10}"] = (10 if n % 3 else 6) - deductions[first] - deductions[second]
        tutor.until("h1", "20 of 20 students done")
    assert command("export", cohort.out, tmp_path / "worksheet.csv").returncode == 0

    def column(path, name, mark):
        return {
            row[name]: Fraction(row[mark]) for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())
        }

    assert column(tmp_path / "worksheet-filled.csv", "Full name", "Grade") == expected
    assert column(cohort.out / "grades.csv", "name", "final") == expected
    shown = {}
    for page in (cohort.out / "students").iterdir():
        browser.open(page)
        assert len(browser.texts(".given-item")) == 2
        shown[browser.texts("h1")[0]] = Fraction(browser.texts(".score b")[0])
    assert shown == expected


def test_items_go_on_lines_and_are_added_and_changed_in_place(browser, tmp_path):
    with reviewing(browser, class_with_items(tmp_path, 3)) as tutor:
        tutor.open("student/10.html")
        tutor.press(Keys.DOWN, Keys.DOWN, "1")
        tutor.until("#L0-2 .comment", "Unclear names")
        tutor.press(Keys.ESCAPE, "i", "Too long", Keys.TAB, "0.25", Keys.ENTER)
        tutor.until(".item [aria-pressed=true]", "Too long")
        tutor.press("c", "Typed, and not saved", Keys.ESCAPE, "n")
        tutor.is_on("Student 11")
        tutor.press("4", "4", "f", "n")
        tutor.is_on("Student 12")
        tutor.press("1")
        assert tutor.marks() == {"10": Fraction("5.25"), "11": 10, "12": Fraction("9.5")}
        assert tutor.opened.student("10").for_student.result.comments == ("Typed, and not saved",)
        tutor.click(".item summary")
        tutor.browser.one(".item [name=deduction]").send_keys(Keys.END, Keys.BACKSPACE, "75", Keys.ENTER)
        assert list(tutor.confirm().values()) == ["\N{MINUS SIGN}0.25"] * 2
        assert tutor.marks() == {"10": 5, "11": 10, "12": Fraction("9.25")}


def test_a_copy_that_hangs_shows_its_progress_and_can_be_stopped(tutor):
    tutor.open("edit/half.html")
    tutor.browser.one("textarea").send_keys("import time; time.sleep(25)", Keys.CONTROL, Keys.ENTER)
    tutor.until("#running output", "0 of 4 cases")
    assert tutor.opened.refresh() == []
    tutor.click("#running button")
    assert not tutor.browser.texts("#running")


def test_each_decision_is_kept_or_dropped_with_one_key(tutor, cohort):
    tutor.opened.decide("tutor-b", GiveMark("style", Fraction(1)), ["half"])
    tutor.opened.decide("tutor-b", Adjust(Fraction(-3), "Wrong from 3 on"), ["half"])
    cohort.write("work/half/task.py", RIGHT)
    cohort.grade()
    tutor.open("student/half.html")
    tutor.until("#changes .patch-old", "if n < 3")
    tutor.press("y", "x")
    tutor.until("#total", "9")
