"""Of a hidden case, a student learns the verdict and nothing else."""

import json
import re
from dataclasses import replace

import pytest
from reports.shouting import (
    ASSIGNMENT,
    ECHO,
    MACHINE,
    add,
    contents,
    graded,
    opened,
    raises,
    report,
    secret,
)

from grader.feedback.cards import Explanation, Recipe
from grader.feedback.diagnosis import report_on
from grader.feedback.problems import diagnose
from grader.model.submission import Submission
from grader.reports.check_folder import write_check
from grader.runner.run_and_mark import grade_one

ECHOES = {
    "prints": "print(seen)",
    "returns": "return seen",
    "warns": "print(seen, file=sys.stderr)",
    "raises": "raise ValueError(seen)",
    "names-a-class": "raise type(seen, (Exception,), {})",
    "exits": "sys.exit(seen)",
    "dies": "print(seen, flush=True); os._exit(3)",
    "floods": "print(seen * 50_000)",
}


def page(out, folder="students"):
    return (out / folder / "a.html").read_text(encoding="utf-8").lower()


@pytest.mark.parametrize("line", ECHOES.values(), ids=ECHOES)
def test_a_program_that_echoes_its_input_tells_its_author_nothing(tmp_path, runner, line):
    code = f"""import os, sys
def shout(text):
    seen = repr([text, os.listdir(), sys.stdin.read()])
    {line}
"""
    result = grade_one(ASSIGNMENT, Submission("a", {"shout.py": code.encode()}, "shout.py"), runner)
    report(tmp_path / "grade", [result])
    assert "secret text" in page(tmp_path / "grade", "staff")
    assert "good day" in page(tmp_path / "grade")
    assert "secret" not in page(tmp_path / "grade")

    write_check(tmp_path / "check", report_on(ASSIGNMENT, result, MACHINE))
    assert "secret" not in page(tmp_path / "check")
    text = (tmp_path / "check/results.json").read_text().lower()
    assert "secret" not in text.replace("secret-id", "")
    assert set(json.loads(text)["submissions"][0]["cases"][-1]) == {"id", "verdict"}


@pytest.mark.parametrize("program", [ECHO, raises("saw ")])
def test_not_one_byte_of_the_page_depends_on_what_a_hidden_case_holds(tmp_path, program):
    other = replace(ASSIGNMENT, cases=(*ASSIGNMENT.cases[:2], secret("something else")))
    report(tmp_path / "one", [graded("a", program)])
    report(tmp_path / "two", [graded("a", program, other)], other)
    assert page(tmp_path / "one") == page(tmp_path / "two")
    assert page(tmp_path / "one", "staff") != page(tmp_path / "two", "staff")


def test_reveal_opens_hidden_cases_and_leaving_it_out_closes_them_again(tmp_path):
    report(tmp_path, [graded("a", ECHO)], reveal=True)
    assert "secret text" in page(tmp_path)
    report(tmp_path, [graded("a", ECHO)])
    assert "secret" not in page(tmp_path)


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("reveal", [False, True])
def test_an_input_shrunk_from_a_hidden_case_is_hidden_too(tmp_path, hidden, reveal):
    result = graded("a", ECHO)
    problem = diagnose(ASSIGNMENT, result).problems[0]
    explanation = Explanation(problem, problem.example, Recipe({}, "run-me"), "origin", hidden, 9, 5, 3)
    cohort = opened(tmp_path, ["a"], revealed=reveal)
    add(cohort, result, reveal=reveal, explanations=[explanation])
    cohort.finish()
    assert ("run-me" in page(tmp_path)) == (reveal or not hidden)
    assert "run-me" in page(tmp_path, "staff")


@pytest.mark.parametrize("reveal", [False, True])
def test_a_students_page_leads_nowhere_and_names_nobody_else(tmp_path, reveal):
    report(tmp_path, [graded("a", raises("no")), graded("classmate", raises("no"))], reveal=reveal)
    links = re.findall(r'(?:href|src)="([^"]*)"', page(tmp_path))
    assert links and all(link.startswith(("#", "data:")) for link in links)
    assert b"classmate" not in contents(tmp_path)["students/a.html"]
