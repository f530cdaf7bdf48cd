"""What users stored with release 1.0 opens whole."""

import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

import grader


def regrade():
    return grader.grade("cohort", "./tally", out="reports", roster="roster.csv", policy="policy.yaml")


def observations():
    with closing(sqlite3.connect("reports/observations.sqlite")) as database:
        return set(database.execute("SELECT program, inputs, time_limit FROM observations"))


def test_a_library_keeps_all_that_it_says(release):
    """These are the attributes that a toolkit sees."""
    tally = grader.load_assignment("./tally")
    assert (tally.title, tally.file, tally.defines) == ("Tally", "tally.py", ("Tally", "Counter"))
    assert [path.name for path in (tally.reference, tally.starter, tally.toolkit)] == [
        "reference.py",
        "starter.py",
        "toolkit",
    ]
    limits = tally.limits
    assert (limits.seconds, limits.memory_mb, limits.output_kb, limits.disk_mb) == (20, 512, 64, 8)
    assert (tally.max_bytes, tally.files, tally.silent_import) == (2000, {"shared.txt": "1 2 3\n"}, True)

    shared, own, refused, either, typed, any_message = tally.cases
    assert (shared.why, shared.hint) == ("One, two and three make six.", "Add up every number.")
    assert [(step.answers[0].returns, step.marks) for step in shared.steps] == [(None, ()), ("6", ("total",))]
    assert own.files == {"own.txt": "007 1\r\n2\n"}
    assert (own.steps[0].marks, own.steps[0].by_line) == (("report", "total"), True)
    assert (refused.given, typed.stdin) == ({"text": "1 no"}, "10 -4\n")
    errors = [case.steps[0].answers[0].raises for case in (refused, any_message)]
    assert [(each.name, each.message) for each in errors] == [
        ("ValueError", "Not a number."),
        ("Exception", None),
    ]
    assert [(each.run, each.prints, each.returns) for each in either.steps[1].answers] == [
        ("tally.report()", "count: 2\ntotal: 9", None),
        ("tally.report()", "total: 9\ncount: 2", None),
        ("tally.numbers", "", "(4, 5)"),
    ]


def test_a_translation_keeps_its_words(release):
    telling = grader.load_assignment("./telling")
    assert telling.words == {"count:": "aantal:", "Not a number.": "Geen getal."}
    assert str(telling.cases[2].steps[0].answers[0].raises) == "ValueError: Geen getal."
    assert [answer.prints for answer in telling.cases[3].steps[1].answers] == ["aantal: 2\ntotal: 9", ""]


def test_a_regrade_changes_no_mark_and_loses_no_observation(release):
    stored = observations()
    assert regrade().changes == ()
    assert observations() >= stored != set()


def test_a_regrade_compares_with_the_stored_marks(release):
    policy = Path("policy.yaml")
    policy.write_bytes(policy.read_bytes().replace(b"of: maximum", b"of: earned"))
    graded = regrade()
    assert graded.finals["002"] == Fraction(17, 4) * Fraction(9, 10)
    assert [change.partition(":")[0] for change in graded.changes] == ["002", "003"]
    assert "3.25 -> 3.83" in graded.changes[0]


@pytest.mark.parametrize("platform", ["blackboard", "brightspace", "canvas", "moodle"])
def test_export_fills_a_sheet_from_the_stored_marks(release, command, platform):
    assert command("export", "reports", f"sheets/{platform}.csv").returncode == 0
    assert Path(f"sheets/{platform}-filled.csv").read_bytes() == Path(f"filled/{platform}.csv").read_bytes()


def test_a_library_that_import_translated_marks_as_it_did(tmp_path):
    library = Path(__file__).with_name("release-1.1") / "imported"
    right = (library / "reference.py").read_text()
    for source, score in (right, 3), (right.replace("items.pop()", "items.pop(0)"), Fraction(9, 4)):
        (tmp_path / "stack.py").write_text(source)
        assert grader.check(tmp_path, library, repairs=False).score == score
