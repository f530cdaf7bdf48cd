"""Measure the reports of a large cohort. Not a test: run `python tests/browser/measure.py`."""

import os
import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from statistics import median

from headless import start_chromium

from grader.assignment import load_assignment
from grader.course import open_course
from grader.feedback.diagnosis import page_reports
from grader.reports.cohort import CohortFolder, Edition
from grader.runner import Runner
from grader.runner.run_and_mark import grade_many

STUDENTS = 2000
AFTER_NEXT_FRAME = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now() / 1000)))"


def write_reports(out, assignment, machine, samples):
    """Returns the processor time for each student, in milliseconds."""
    start = time.process_time()
    students = tuple(f"s{number}" for number in range(STUDENTS))
    folder = CohortFolder(out, Edition(assignment, machine, students))
    for student, sample in zip(students, cycle(samples)):
        result = replace(sample, submission=replace(sample.submission, id=student))
        folder.add(*page_reports(assignment, result, machine))
    folder.finish()
    return (time.process_time() - start) * 1000 / STUDENTS


def open_page(driver, path):
    """Returns the seconds until it is loaded and drawn: by the clock, and of the page's processor time."""
    driver.get("about:blank")
    driver.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
    driver.get(path.as_uri())
    elapsed = driver.execute_async_script(AFTER_NEXT_FRAME)
    metrics = driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    driver.execute_cdp_cmd("Performance.disable", {})
    return elapsed, next(each["value"] for each in metrics if each["name"] == "TaskDuration")


def main(out):
    assignment = load_assignment("labyrinth")
    cohort = open_course(Path(__file__).parents[2] / "submissions/labyrinth", assignment)
    with Runner() as runner:
        samples = list(grade_many(assignment, cohort.submissions, runner))
        machine = runner.machine
    for run in ("first run", "regrade"):
        print(f"{run}: {write_reports(out, assignment, machine, samples):.1f} ms a student")
    for name in ("index.html", "results.json"):
        print(f"{name}: {(out / name).stat().st_size / 1e6:.1f} MB")
    with start_chromium(out / "profile", logs=False) as driver:
        clock, processor = zip(*(open_page(driver, out / "index.html") for _ in range(9)), strict=True)
    print(f"the index opens in {median(clock):.2f} s, with {median(processor):.2f} s of processor time")
    print(f"load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
