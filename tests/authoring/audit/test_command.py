import re
import sys

import pytest

from grader.cli import main

CHILD = "run: fee(3), returns: 0, marks: fees"
ADULT = "run: fee(40), returns: 5, marks: fees"


def test_gaps_are_found_and_the_saved_cases_close_them(command, library):
    folder = library(CHILD, ADULT)
    first = command("audit", folder, "--save", folder / "found.yaml")
    assert first.returncode == 1, first.stderr
    assert "Wrong, yet not caught (3):" in first.stdout
    assert re.search(r"fees.py:3\n +- if age < 12:\n +\+ if age <= 12:\n +caught by audit-", first.stdout)
    # Two of the three differ at the same age, so they share a case.
    assert sorted(re.findall(r"fee\((\d+)\)", (folder / "found.yaml").read_text())) == ["11", "12"]

    second = command("audit", folder)
    assert second.returncode == 0
    assert "and 0 kept full marks" in second.stdout


def test_the_rubric_is_reported_and_cases_are_printed(command, library):
    output = command("audit", library(CHILD, ADULT)).stdout
    assert re.search(r"fees +2 +2 +2 +1 +few checks; over a quarter are public", output)
    assert "A constant guess earns 1 of 2 (50%)." in output
    assert "\ncases:\n  - id: audit-" in output


def test_failing_only_an_unscored_case_is_surviving(command, library):
    output = command("audit", library(CHILD, ADULT, "run: fee(12), returns: 5"), "--random", 0).stdout
    assert "+ if age <= 12:" in output
    assert "Not searched (3)" in output


def test_without_a_generator_survivors_are_only_listed(command, library):
    done = command("audit", library(CHILD, ADULT, toolkit=""))
    assert done.returncode == 0
    assert "no toolkit with `generate` (3)" in done.stdout


def test_a_mutant_that_loops_is_stopped_and_counted_as_such(command, library):
    reference = "def fee(ages):\n    while ages:\n        ages.clear()\n    return ages\n"
    folder = library("run: 'fee([3])', returns: '[]', marks: fees", reference=reference, toolkit="")
    assert re.search(r"2 lost marks \(1 by running past \d+ s\)", command("audit", folder).stdout)


def test_a_reference_that_fails_a_case_stops_the_audit(command, library):
    done = command("audit", library(CHILD, "run: fee(40), returns: 6, marks: fees"))
    assert done.returncode == 2
    assert "The reference does not pass the case 'case-1'" in done.stderr


def test_a_wrong_case_from_the_toolkit_is_not_offered(command, library):
    toolkit = (
        "from grader.model.assignment import Answer, Case, Step\n"
        "def generate(assignment, random):\n"
        "    return Case('random', (Step((Answer('fee(1)', returns='9'),), ('fees',)),))\n"
    )
    done = command("audit", library(CHILD, ADULT, toolkit=toolkit))
    assert done.returncode == 2
    assert "The toolkit made a case that the reference does not pass" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--save", "cases.yaml"], "exists already"), (["--random", "-1"], "0 or more")],
)
def test_bad_usage_is_refused_before_any_work(command, library, arguments, message):
    folder = library(CHILD)
    done = command("audit", folder, *arguments, cwd=folder)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mutmut", None)
    assert main(["audit", "labyrinth"]) == 2
    assert "'.[audit]'" in capsys.readouterr().err
