"""No key and no field can be dropped on the way through writing, translation or the kit."""

import re
from dataclasses import MISSING, fields, replace
from pathlib import Path

import pytest
import yaml

from grader import load_assignment
from grader.assignment import describe_assignment, keys
from grader.assignment.translation import translate
from grader.assignment.yaml_writer import assignment_yaml, case_yaml
from grader.kit.build.packed_library import library_files
from grader.model.files import write_bytes

# Between them, these two give every field a value other than its default.
DESCRIPTION = """
format: 1
title: "no"
defines: [solve, other]
rubric: {a: 1/3, "2": 1.5, style: {marks: 2, by: tutor, items: {Unclear: 1/3}}}
file: task-1.ipynb
reference: reference.py
task: task.md
starter: starter.py
toolkit: toolkit
limits: {seconds: 0.00001, memory_mb: 2, output_kb: 3, disk_mb: 4, processes: 5}
max_bytes: 5
files: {shared.txt: " 1\\r\\n"}
silent_import: true
rules:
  - {require: {recursion: [f, true], loops: while}, marks: a, hint: word}
  - {forbid: {imports: os.path, calls: [sorted, .sort], loops: true, in: f}, costs: 12.5%}
  - {forbid: {loops: g}, costs: 2}
compare: {spaces: any, case: any, order: strict, tolerance: 1e-9, types: any, prints: any}
prompts: echo
suite: {folder: toolkit, runner: doctest, student_folder: src, student_modules: [other]}
all_or_nothing: a
locate: false
labels: {a: first}
setup: import random
"""
CASES = """
cases:
  - id: all
    about: word
    why: word
    explains: a
    hint: word
    topic: word
    hidden: true
    files: {a.txt: word}
    given: {s: word}
    seconds: 2.5
    stdin: word
    compare: {tolerance: {absolute: 0.5}}
    setup: word()
    steps:
      - {run: word(), prints: "word\\nb\\n", marks: [a, "2"], empty_ok: true}
      - {run: word(), prints: "a\\nb\\nc", marks: [a, {criterion: a, lines: 2}], compare: {case: exact}}
      - {run: word(), raises: "word: word", marks: a}
      - {run: word(), any_of: [{exits: 0}, {exits: nonzero}, {prints: ""}]}
      - {script: [a, b c], writes: {a.txt: word, b.bin: {base64: /w==}}, exits: asking}
      - {script: [], any_of: [{exits: 1}, {prints: word}]}
      - any_of: [{run: word(), returns: "'word'"}, {run: other()}]
"""
# The fields that no key of their own name fills, since the loader works them out.
DERIVED = {
    keys.ASSIGNMENT: {
        "name",
        "folder",
        "cases",
        "words",
        "sources",
        "hidden_cases",
        "hand_in",
        "items",
        "pictures",
        "data_files",
        "checkers",
        "by_tutor",
        "narrowed",
    },
    keys.LIMITS: set(),
    keys.CASE: {"group", "path", "line"},
    keys.STEP: {"answers", "by_line", "blocks"},
    keys.ANSWER: {"others", "returns_in_order"},  # test_new_matcher.py follows this one
}
TABLES = pytest.mark.parametrize("table", DERIVED, ids=lambda table: table.record.__name__)


def load(folder, description, cases):
    (folder / "toolkit").mkdir(exist_ok=True)
    for name in ("reference.py", "task.md", "starter.py", "toolkit/__init__.py"):
        (folder / name).touch()
    (folder / "assignment.yaml").write_text(description)
    (folder / "cases.yaml").write_text(cases)
    return load_assignment(folder)


@pytest.fixture
def full(tmp_path):
    return load(tmp_path, DESCRIPTION, CASES)


def records_in(assignment):
    steps = [step for case in assignment.cases for step in case.steps]
    answers = [answer for step in steps for answer in step.answers]
    return [assignment, assignment.limits, *assignment.cases, *steps, *answers]


@TABLES
def test_every_field_has_a_key(table):
    assert {field.name for field in fields(table.record)} == table.stored.keys() | DERIVED[table]


@TABLES
def test_the_library_above_sets_every_field(table, full):
    records = [record for record in records_in(full) if isinstance(record, table.record)]
    for field in fields(table.record):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if field.name in table.stored:
            assert any(getattr(record, field.name) != default for record in records), field.name


def test_every_field_reads_back_equal(full):
    stated = {name: getattr(full, name) for name in keys.ASSIGNMENT.stored}
    paths = {name: Path(path.name) for name, path in stated.items() if isinstance(path, Path)}
    paths["suite"] = replace(full.suite, folder=Path("toolkit"))
    cases = "\ncases:\n" + "".join(map(case_yaml, full.cases))
    assert load(full.folder, assignment_yaml(replace(full, **paths)), cases) == full


def test_a_path_of_this_machine_is_never_written(full):
    with pytest.raises(ValueError, match="on this machine only"):
        assignment_yaml(full)


def test_the_kit_leaves_only_the_instructors_files_behind(full, tmp_path):
    for name, content in library_files(full).items():
        write_bytes(tmp_path / "kit" / name, content)
    carried = describe_assignment(tmp_path / "kit")
    changed = {name for name in keys.ASSIGNMENT.stored if getattr(carried, name) != getattr(full, name)}
    assert changed == {"reference", "task", "starter", "toolkit", "suite"}  # which loses its hidden tests


def test_a_translation_changes_all_but_the_inputs_and_loses_nothing(full):
    (case,) = full.cases
    (expected,) = yaml.safe_load(case_yaml(case).replace("word", "woord"))
    expected |= {"files": {"a.txt": "word"}, "given": {"s": "word"}, "stdin": "word"}
    assert yaml.safe_load(case_yaml(translate(case, {"word": "woord"}))) == [expected]


@TABLES
def test_the_manual_names_every_key(table):
    manual = (Path(__file__).parents[2] / "docs/reference/library.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`(\w+)", manual))
    assert table.stored.keys() <= named
