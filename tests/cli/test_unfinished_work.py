"""What staff see while slow programs run, and that those hold up nobody else."""

import threading

import pytest
from tiny import write_cohort, write_doubling

import grader
from grader.feedback.smallest_inputs import Findings
from grader.pipeline import grade as cohort_run
from grader.pipeline.grade import Job, Listener, grade_cohort
from grader.runner.pool import open_runner
from grader.runner.threads import in_turn, side_by_side, waiting

RIGHT = "def solve(n): return n + n"
STUCK_ON_THREE = "import time\ndef solve(n): return time.sleep(60) if n == 3 else n + n"


def grade(folder, listener, jobs=1, **options):
    assignment = grader.load_assignment(write_doubling(folder / "library", extra="limits: {seconds: 1}"))
    job = Job(folder / "work", folder / "out", repairs=False, **options)
    return grade_cohort(assignment, job, lambda: open_runner(assignment, jobs=jobs), listener)


def texts(out):
    paths = (path for path in out.rglob("*.*") if path.suffix in (".html", ".csv", ".json"))
    return {path.relative_to(out).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def test_only_staff_see_provisional_results_and_none_is_left(tmp_path):
    write_cohort(tmp_path / "work", a_slow=STUCK_ON_THREE, quick=RIGHT)
    meanwhile = {}

    class Watcher(Listener):
        def on_progress(self, progress):
            if progress.only_slow_left and not meanwhile:
                meanwhile.update(texts(tmp_path / "out"))

    assert grade(tmp_path, Watcher()).scores == {"a_slow": 0.75, "quick": 1}

    pages = {"index.html", "cases.html", "staff/a_slow.html", "staff/quick.html", "students/quick.html"}
    assert meanwhile.keys() == pages
    assert {name for name in pages if "Provisional" in meanwhile[name]} == {"index.html", "staff/a_slow.html"}
    assert "</span><td>2 of 4<td>1<td>1</tr>" in meanwhile["index.html"]
    assert "0.25" not in meanwhile["staff/a_slow.html"].partition("<main")[2].lower().replace(
        "costs 0.25", ""
    )
    assert "cut short" not in meanwhile["staff/a_slow.html"]
    assert not any("provisional" in text.lower() for text in texts(tmp_path / "out").values())


def test_a_long_search_for_inputs_holds_up_no_other_student(tmp_path, monkeypatch):
    write_cohort(tmp_path / "work", a_searched=RIGHT + " # long", quick=RIGHT)
    reported, forecasts, released = [], [], threading.Event()

    def search(assignment, public, pool, seconds):
        if public.submission.id == "a_searched":
            with waiting():
                assert released.wait(60)
        return Findings()

    class Watcher(Listener):
        def on_progress(self, progress):
            forecasts.append(progress)

        def on_report(self, for_staff):
            reported.append(for_staff.result.submission.id)
            released.set()

    monkeypatch.setattr(cohort_run, "search_inputs", search)
    grade(tmp_path, Watcher(), jobs=2, explain=True)
    assert reported == ["quick", "a_searched"]
    assert all(each.seconds_left is None for each in forecasts if each.callbacks_left)
    assert forecasts[0].seconds_at_most > 2 * cohort_run.SEARCH_SECONDS


def test_a_fault_in_that_search_stops_the_run(tmp_path, monkeypatch):
    write_cohort(tmp_path / "work", quick=RIGHT)
    monkeypatch.setattr(cohort_run, "search_inputs", lambda *arguments, seconds: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        grade(tmp_path, Listener(), explain=True)


def test_a_long_search_for_a_repair_holds_up_no_other():
    released, found = threading.Event(), []

    def search(number):
        with waiting():
            assert number > 0 or released.wait(60)
        return number

    with in_turn():
        for number in side_by_side(search, range(10), jobs=2):
            found.append(number)
            if len(found) == 9:
                released.set()
    assert sorted(found) == list(range(10)) and found[-1] == 0
