"""A cohort of notebooks on one set of tests, against otter-grader on the same cores."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic

from timing import CORES, row, run

from grader.model.notebook import write_notebook

START = "import pandas as pd\nsales = pd.DataFrame({'shop': list('abcab'), 'sold': [3, 1, 4, 1, 5]})"
QUESTIONS = {
    "q1": ("def double(n):\n    return 2 * n", [f"assert double({n}) == {2 * n}" for n in range(4)]),
    "q2": (
        "totals = sales.groupby('shop')['sold'].sum()",
        ["assert totals['a'] == 4", "assert len(totals) == 3"],
    ),
    "q3": ("best = totals.idxmax()", ["assert best == 'b'", "# HIDDEN\nassert totals[best] == 6"]),
}
# What `otter run` and its containers call, without unpacking an autograder for each student.
OTTER = """
import glob, sys
from otter.execute import grade_notebook
tests = sorted(glob.glob("tests/*.py"))
results = grade_notebook(sys.argv[1], tests_glob=tests, test_dir="tests", ignore_errors=True)
print("total", results.total)
"""


def notebook_cohort(folder: Path, size: int, peers: Path) -> None:
    cells = [("code", START)]
    for name, (solution, tests) in QUESTIONS.items():
        cells += [("raw", f"# BEGIN QUESTION\nname: {name}"), ("code", solution), ("raw", "# BEGIN TESTS")]
        cells += [*(("code", test) for test in tests), ("raw", "# END TESTS"), ("raw", "# END QUESTION")]
    for name in ("cohort", "tests"):
        (folder / name).mkdir(parents=True)
    (folder / "lab.ipynb").write_bytes(write_notebook(*cells))
    run(["grader", "import", "lab.ipynb", "--out", "library"], folder)
    for test in (folder / "library/suite/tests").iterdir():
        (folder / "tests" / test.name).write_text(f"OK_FORMAT = True\n{test.read_text()}")
    paths = [folder / f"cohort/s{number:03}.ipynb" for number in range(size)]
    for number, path in enumerate(paths):
        solutions = (("code", solution) for solution, _ in QUESTIONS.values())
        path.write_bytes(write_notebook(("code", f"{START}\n# {number}"), *solutions))

    ours = run(["grader", "grade", "cohort", "--assignment", "./library", "--out", "reports"], folder).seconds
    scores = {
        each["score"] for each in json.loads((folder / "reports/results.json").read_text())["submissions"]
    }
    started = monotonic()
    with ThreadPoolExecutor(CORES) as pool:
        theirs = list(
            pool.map(lambda path: run([str(peers / "bin/python"), "-c", OTTER, str(path)], folder), paths)
        )
    seconds = monotonic() - started
    if scores != {3} or not all("total 3" in each.printed for each in theirs):
        raise SystemExit(f"A right notebook did not earn full marks:\n{theirs[0].printed}")
    row(f"{size} notebooks, against otter-grader", f"{seconds / ours:.1f}x", ours, seconds)
