"""Every wrong sample is told what to fix, from its public cases alone."""

from pathlib import Path

import pytest

from grader.feedback.diagnosis import report_on
from grader.feedback.problems import diagnose
from grader.feedback.smallest_inputs import explain
from grader.reports.terminal.check import check_lines
from grader.reports.terminal.style import Style, show
from grader.runner.run_and_mark import grade_many, grade_one
from grader.runner.store import Store
from grader.submissions import read_submission

SAMPLES = Path(__file__).parents[2] / "submissions"
TOLD = {
    "labyrinth/asks-for-input": ["waits for input()"],
    "labyrinth/careless-input-checks": [
        "ValueError at line",
        "the message of another error",
        "IndexError at line",
        "Bad input is accepted",
    ],
    "labyrinth/ignores-loops": ["Wrong answer for paths", "Wrong answer for cul-de-sacs"],
    "labyrinth/leftover-debugging": ["FileNotFoundError at line 29"],
    "labyrinth/miscounts": ["Wrong answer for gates", "Wrong answer for inaccessible"],
    "labyrinth/recursive-search": ["recursion goes too deep"],
    "labyrinth/syntax-error": ["SyntaxError at line 9"],
    "labyrinth/two-gates-make-a-path": ["Wrong answer for paths"],
    "labyrinth/unfinished": ["Lines are missing", "exits", "Wrong answer for walls", "Bad input is accepted"],
    "labyrinth/wording-slips": ["punctuation", "whitespace", "wrong words"],
    "perfect-doolhof/compares-in-set": ["Wrong answer for getCel en setCel"],
    "perfect-doolhof/english-header": ["Wrong answer for __str__"],
    "perfect-doolhof/prints-results": [
        "printed where it should be returned",
        "for eersteDrieMuren",
        "More is printed",
    ],
    "perfect-doolhof/skips-last-row": ["Wrong answer for eersteDrieMuren"],
    "perfect-maze/column-first": ["Wrong answer for cells", "IndexError at line 18"],
    "perfect-maze/list-for-tuple": ["A list where a tuple"],
    "perfect-maze/missing-colon": ["SyntaxError at line 31"],
    "perfect-maze/one-pass": ["Wrong answer for route"],
    "perfect-maze/route-printed": ["More is printed"],
    "perfect-maze/rows-as-strings": ["A list of strings where a list of lists"],
    "perfect-maze/shared-data": ["Wrong answer for data"],
    "perfect-maze/square-only": ["for route", "for dead-ends", "for text"],
    "perfect-maze/stale-text": ["Wrong answer for text"],
    "perfect-maze/strips-lines": ["IndexError at line 27", "Wrong answer for data"],
}


def test_every_wrong_sample_is_listed():
    folders = {f"{path.parent.name}/{path.name}" for path in SAMPLES.glob("*/*") if path.is_dir()}
    assert {name for name in folders if "/correct" not in name} == {*TOLD, "labyrinth/wrong-file-name"}


@pytest.mark.parametrize("sample", TOLD)
def test_a_wrong_sample_is_told_each_mistake_once(sample, libraries, sample_reports, runner, capsys):
    name = sample.partition("/")[0]
    public = libraries[name].public()
    with Store(sample_reports(name).folder) as observed:
        (result,) = grade_many(public, [read_submission(SAMPLES / sample, public)], runner, store=observed)
    titles = [problem.title for problem in diagnose(public, result).problems if problem.cost]
    assert len(titles) == len(TOLD[sample]), titles
    assert all(any(words in title for title in titles) for words in TOLD[sample]), titles
    show(check_lines(report_on(public, result, runner.machine), Style(), verbose=False))
    assert capsys.readouterr().out.count("\n") <= 80


def test_a_wrong_count_on_a_full_size_labyrinth_shrinks_to_a_few_digits(libraries, runner):
    labyrinth = libraries["labyrinth"]
    large = labyrinth.with_cases(case for case in labyrinth.cases if case.id == "example-6")
    result = grade_one(large, read_submission(SAMPLES / "labyrinth/ignores-loops", large), runner)
    found = explain(large, result, runner).explanations
    assert "wrong-answer:cul-de-sacs" in [each.problem.key for each in found]
    for each in found:
        rows = "".join(each.failure.case.files.values()).split()
        assert each.size_before > 41 * 31
        assert max(len(rows), len(rows[0])) <= 5
