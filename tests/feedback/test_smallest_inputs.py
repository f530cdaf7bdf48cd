import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from grader.feedback.smallest_inputs import InputSearch, explain, search_inputs
from grader.runner import Runner
from grader.runner.scheduler import Scheduler

SIZE = "return sum(map(len, self.rows))"
RUNS_MERGE = ('.count("*")', '.replace("****", "*").count("*")')  # only a hidden case has four in a row
LONG_SKY = ("{len(self.rows)}", "{min(len(self.rows), 5)}")  # no case has six rows


def reproduced(recipe, folder):
    for name, text in recipe.files.items():
        (folder / name).write_bytes(text.encode())
    command = recipe.command.replace("python", f'"{sys.executable}"', 1)
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, check=True).stdout


def test_a_failure_shrinks_and_its_recipe_reproduces_it(tally, grade, runner, tmp_path):
    result = grade('f"{stars} stars"', 'f"{stars + 1} stars"')
    (found,) = explain(tally, result, runner, count=10).explanations
    assert (found.origin, found.hidden, found.failure.case.files) == ("three", False, {"sky.txt": "*\n*\n"})
    assert (found.size_before, found.size_after) == (9, 4)
    (tmp_path / "tally.py").write_bytes(result.submission.files["tally.py"])
    assert reproduced(found.recipe, tmp_path) == "The sky has 3 stars.\nRows counted: 2\n"


def test_shrinking_keeps_the_kind_of_failure(tally, grade, runner):
    public = tally.public()
    result = grade('f"{stars} stars"', 'f"{stars + 1 if stars != 2 else 1 / 0} stars"', assignment=public)
    (found,) = explain(public, result, runner).explanations
    assert (found.problem.kind, found.failure.case.files) == ("wrong-answer", {"sky.txt": "*\n*\n*\n"})


def test_a_value_is_reproduced_with_no_toolkit_and_any_file_name(tally, grade, runner, tmp_path):
    plain = replace(tally, toolkit=None)
    result = grade(SIZE, SIZE + " + 1")
    (tmp_path / "my work (2).py").write_bytes(source := result.submission.files["tally.py"])
    renamed = replace(result.submission, files={"my work (2).py": source}, entry="my work (2).py")
    (found,) = explain(plain, replace(result, submission=renamed), runner).explanations
    assert (found.runs, reproduced(found.recipe, tmp_path)) == (0, "3\n")


def test_a_hidden_failure_is_explained_from_a_random_input(tally, grade, runner):
    (found,) = explain(tally, grade(*RUNS_MERGE), runner, count=40).explanations
    assert (found.origin, found.hidden) == (None, False)
    assert "".join(found.failure.case.files["sky.txt"].split()) == "****"


def test_what_is_shrunk_from_a_hidden_case_is_marked_so(tally, grade, runner):
    result = grade(*RUNS_MERGE)
    (found,) = explain(tally, result, runner, count=0).explanations
    assert (found.origin, found.hidden, found.failure.case.hidden) == ("hidden-run", True, True)
    assert explain(tally, result, runner, count=0, hidden=False).explanations == ()


def test_the_result_is_the_same_whatever_the_jobs(tally, grade):
    result = grade(*LONG_SKY)
    finds = []
    for jobs in (1, 3):
        with Runner(jobs=jobs) as runner:
            (found,) = search_inputs(tally, result, runner, count=8).explanations
        finds.append((found.recipe, found.runs))
    assert finds[0] == finds[1]
    assert found.size_after == 12


def test_the_budget_of_runs_is_kept(tally, grade, runner):
    search = InputSearch(tally, grade(*LONG_SKY).submission, runner)
    assert search.shrink(next(search.find()), runs=5).runs == 5


def test_a_search_ends_once_the_program_has_used_its_time(tally, grade, runner):
    search = InputSearch(tally, grade(*LONG_SKY).submission, runner, seconds=1e-9)
    list(search.find(count=300))
    assert search.tried == 2  # the first batch


def test_a_program_that_loops_costs_few_timeouts(tally, grade, runner):
    hasty = replace(tally, limits=replace(tally.limits, seconds=0.1))
    search = InputSearch(
        hasty,
        grade("stars = ", "while True: pass\n        stars = ", assignment=tally.with_cases(())).submission,
        runner,
    )
    assert 0 < len(list(search.find(count=300))) <= 6


@pytest.fixture
def run(command, tally, mistaken, tmp_path):
    def run(changes, *options):
        (tmp_path / "tally.py").write_text(mistaken(*changes))
        return command("explain", tmp_path / "tally.py", "--assignment", tally.folder, *options)

    return run


def test_the_command_keeps_hidden_cases_hidden_unless_revealed(run, tmp_path):
    kept = run(RUNS_MERGE, "--random", "0", "--out", tmp_path / "out")
    assert (kept.returncode, "****" in kept.stdout, (tmp_path / "out").exists()) == (1, False, False)
    assert "Only hidden cases lost marks for: stars" in kept.stdout
    revealed = run(RUNS_MERGE, "--random", "0", "--reveal", "--out", tmp_path / "out")
    assert "hidden case hidden-run, shrunk from 24 to" in revealed.stdout
    assert """python -c "from tally import *; Tally('sky.txt').report()\"""" in revealed.stdout
    assert (tmp_path / "out/1/sky.txt").read_text().replace("\n", "") == "****"


def test_random_inputs_are_suggested_only_where_there_are_some(command, tally, mistaken, tmp_path):
    library = shutil.copytree(tally.folder, tmp_path / "library")
    (library / "toolkit/__init__.py").write_text("")
    (tmp_path / "tally.py").write_text(mistaken(*RUNS_MERGE))
    told = command("explain", tmp_path / "tally.py", "--assignment", library).stdout
    assert ("--reveal" in told, "--random" in told) == (True, False)


def test_the_command_finds_nothing_wrong_with_a_right_answer(run):
    done = run((), "--random", "10")
    assert done.stdout == "Tally: 10 of 10 cases passed, and 10 random inputs showed nothing wrong.\n"
    assert done.returncode == 0


def test_a_find_becomes_a_case_that_catches_the_mistake(run, command, tally, tmp_path):
    library = shutil.copytree(tally.folder, tmp_path / "library")
    (library / "found.yaml").write_text(run(LONG_SKY, "--random", "8", "--as-case").stdout)
    assert command("verify", library).returncode == 0
    assert (
        "10 of 11 cases passed"
        in command("check", tmp_path / "tally.py", "--assignment", library, "--hidden").stdout
    )


def test_a_timeout_shrinks_under_a_short_limit_and_says_so(tally, grade, runner, monkeypatch):
    monkeypatch.setattr("grader.feedback.smallest_inputs.SECONDS", 0.2)
    three = tally.with_cases([tally.cases[2]])
    result = grade(
        "        phrase =",
        "        while stars > 1: stars += 1\n        phrase =",
        assignment=three,
        seconds=0.3,
    )
    (found,) = explain(three, result, runner).explanations
    assert (found.problem.kind, found.failure.case.files) == ("timeout", {"sky.txt": "*\n*\n"})
    assert "given 0.2 s and not the full limit" in " ".join(found.problem.hints)


def test_hints_drawn_from_hidden_cases_reach_no_explanation_for_a_student(tally, grade, runner):
    secret = tally.with_cases(
        replace(case, hidden=case.hidden or case.id == "letter") for case in tally.cases
    )
    result = grade("Nothing there.", "Bad character.", *RUNS_MERGE, assignment=secret)
    found = explain(secret, result, runner, count=0).explanations
    assert [each.problem.kind for each in found if not each.hidden] == ["wrong-message"]


def graded_page(command, library, source, folder):
    (folder / "cohort/a").mkdir(parents=True)
    (folder / "cohort/a/tally.py").write_text(source)
    options = ["--assignment", library, "--out", folder / "out", "--explain", "--no-repairs"]
    assert command("grade", folder / "cohort", *options).returncode == 0
    return (folder / "out/students/a.html").read_text(encoding="utf-8")


def test_the_page_says_when_a_search_found_nothing(command, tally, mistaken, tmp_path):
    library = shutil.copytree(tally.folder, tmp_path / "library")
    with open(library / "toolkit/__init__.py", "a") as toolkit:
        toolkit.write("\n\ndef generate(assignment, random):\n")
        toolkit.write("    return assignment.cases[0] if random.random() < 0.05 else None\n")
    page = graded_page(command, library, mistaken(*RUNS_MERGE), tmp_path)
    assert "random inputs. That search found no other problem" in page


def test_the_search_of_a_cohort_ends_before_any_hidden_case(command, tally, mistaken, tmp_path, monkeypatch):
    hidden, send = [], Scheduler._send

    def watched(scheduler, entry, positions):
        if entry.submission.id == "a":
            hidden.extend(scheduler.assignment.cases[each].hidden for each in positions if each >= 0)
        return send(scheduler, entry, positions)

    monkeypatch.setattr(Scheduler, "_send", watched)
    page = graded_page(command, tally.folder, mistaken(*RUNS_MERGE), tmp_path)
    assert "A search of random inputs found what follows" in page
    assert hidden == sorted(hidden) and len(set(hidden)) == 2
