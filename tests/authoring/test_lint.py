import textwrap

import pytest
import tiny

from grader import load_assignment
from grader.assignment import bundled_names
from grader.authoring.lint import lint, names_for_content

IDLE = "an empty function earns"
NOTHING = "expects nothing"


def warned_and_marked(folder, found):
    """The lines that got a warning, and those that a comment marks as due one."""
    marked = set()
    for path in folder.glob("*.yaml"):
        for number, line in enumerate(path.read_text().splitlines(), start=1):
            if "  # " in line:
                marked.add((path.name, number, line.rpartition("  # ")[2]))
    causes = {cause for _, _, cause in marked}
    warned = [(each.path.name, each.line, next(c for c in causes if c in each.text)) for each in found]
    return sorted(warned), sorted(marked)


def test_scored_steps_that_take_no_work_are_named_and_no_others(tmp_path, runner):
    cases = f"""
        cases:
          - id: functions
            steps:
              - {{run: solve(1), marks: only}}  # {NOTHING}
              - {{run: x = solve(1), marks: only}}  # {NOTHING}
              - &shared {{run: solve(1), returns: None, marks: only}}  # {IDLE}
              - {{run: bool(helper(4)), returns: "False", marks: only}}  # {IDLE}
              - {{run: assert not IsOdd(4), marks: only}}  # {IDLE}
              - {{run: "xs = [1, 2]; solve(xs); xs", returns: "[1, 2]", marks: only}}  # {IDLE}
              - {{run: print(solve(1)), prints: None, marks: only}}  # {IDLE}
              - {{run: "print('a'); solve(1)", prints: "a\\nb", marks: [only, only]}}  # {IDLE}
              - {{run: solve(1) + 1, raises: TypeError, marks: only}}  # {IDLE}
              - {{run: solve(1), any_of: [{{returns: 1}}, {{prints: ""}}], marks: only}}  # {IDLE}
              - {{run: import task; task.third(), returns: None, marks: only}}  # {IDLE}
          - id: methods
            steps:
              - *shared
              - {{run: s = Stack()}}
              - {{run: s.items, returns: "[]", marks: only}}
              - {{run: s.pop(), returns: None, marks: only}}  # {IDLE}
              - {{run: "s.items[0]", marks: only}}  # {NOTHING}
          - id: sound
            steps:
              - {{run: solve(1)}}
              - {{run: solve(1), returns: None, marks: only, empty_ok: true}}
              - {{run: "solve(1), solve(2)", returns: "(None, 2)", marks: only}}
              - {{run: solve(1), returns: "False", marks: only}}
              - {{run: solve(1), exits: 0, marks: only}}
              - {{run: solve(1), raises: Exception, marks: only}}
              - {{run: assert solve(1), marks: only}}
    """
    folder = tiny.write_library(tmp_path, cases, "starter: start.py")
    (folder / "start.py").write_text("def IsOdd(number): ...")
    warned, marked = warned_and_marked(folder, lint(load_assignment(folder), runner))
    assert warned == marked


def test_a_criterion_that_a_crash_or_endless_asking_earns_is_named(tmp_path, runner):
    cases = """
        cases:
          - {id: a, steps: [{script: [], exits: nonzero, marks: usage}]}  # crashes at once
          - {id: b, steps: [{script: [x], exits: 1, prints: {contains: ""}, marks: usage}]}
          - {id: c, stdin: cat, steps: [{script: [], exits: asking, marks: again}]}  # only asks
          - {id: d, stdin: cat, steps: [{script: [], exits: asking, marks: mixed}]}
          - {id: e, steps: [{script: [], exits: nonzero, marks: mixed}]}
          - {id: f, steps: [{script: [], exits: nonzero, prints: Usage, marks: told}]}
          - {id: g, steps: [{script: [], exits: nonzero, empty_ok: true, marks: meant}]}
    """
    folder = tiny.write_library(tmp_path, cases, rubric="{usage: 1, again: 1, mixed: 1, told: 1, meant: 1}")
    warned, marked = warned_and_marked(folder, lint(load_assignment(folder), runner))
    assert warned == marked


def test_the_name_of_a_file_in_the_place_of_its_text_is_named(tmp_path):
    cases = """
        cases:
          - id: slips
            files:
              water.pdb: water.pdb  # very text
              b.txt: data\\b.txt  # very text
              c.txt: beside.txt  # very text
            stdin: beside.txt  # very text
            steps:
              - run: solve()
                prints: beside.txt  # very text
                marks: only
          - id: sound
            files: {a.txt: "a.txt\\n", empty: "", index: beside.txt, beside.txt: absent.txt}
            stdin: beside.txt
            steps: [{run: solve(), prints: beside.txt}]
    """
    folder = tiny.write_library(tmp_path, cases, "files: {shared.csv: shared.csv}  # very text")
    (folder / "beside.txt").touch()
    warned, marked = warned_and_marked(folder, names_for_content(load_assignment(folder)))
    assert warned == marked


@pytest.mark.parametrize("name", bundled_names())
def test_the_bundled_libraries_get_no_warning(name, runner):
    assert lint(load_assignment(name), runner) == []


@pytest.fixture
def careless(tmp_path):
    cases = """
        cases:
          - id: one
            files: {in.txt: in.txt}
            steps:
              - {run: solve(), marks: only}
    """
    folder = tiny.write_library(tmp_path / "library", textwrap.dedent(cases), "reference: reference.py")
    (folder / "reference.py").write_text("def solve(): return frozenset()")
    return folder


def assert_warned(done):
    assert done.returncode == 0
    assert "cases.yaml:3: warning: 'in.txt' is the very text" in done.stdout
    assert f"cases.yaml:5: warning: this scored step {NOTHING}" in done.stdout


def test_verify_warns(careless, command):
    assert_warned(command("verify", careless))


def test_grade_warns_every_time(careless, command, tmp_path):
    cohort = tiny.write_cohort(tmp_path / "cohort", idle="def solve(): pass")
    for _ in ("run", "regraded from what was kept"):
        done = command("grade", cohort, "--assignment", careless, "--out", tmp_path / "out")
        assert_warned(done)
        assert "The library has 2 warnings" in done.stdout
