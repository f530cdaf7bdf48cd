import json
import re
from importlib.resources import files

import pytest
import yaml
from jsonschema import Draft7Validator

from grader.assignment import load_assignment
from grader.assignment.bundled import CASES
from grader.assignment.keys import schema_files
from grader.authoring.scaffold import scaffold
from grader.model.errors import GraderError

ASSIGNMENT = json.loads(schema_files()["assignment.schema.json"])
CASE_FILE = json.loads(schema_files()["cases.schema.json"])
DESCRIPTION = {"format": 1, "title": "T", "defines": "f", "rubric": {"a": 1}}
STEP = {"run": "f()", "returns": 1, "marks": "a"}


def read(path):
    """With types guessed, as an editor does."""
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@pytest.mark.parametrize("path", sorted(CASES.glob("*/*.yaml")), ids=lambda path: "/".join(path.parts[-2:]))
def test_the_bundled_libraries_are_valid(path):
    Draft7Validator(ASSIGNMENT if path.name == "assignment.yaml" else CASE_FILE).validate(read(path))


@pytest.mark.parametrize("name", ["assignment.yaml", "cases.yaml"])
def test_a_new_file_points_to_a_schema_that_it_meets(tmp_path, name):
    scaffold(tmp_path)
    pointer = re.match(r"# yaml-language-server: \$schema=(.*)", (tmp_path / name).read_text())
    schema = json.loads((tmp_path / pointer[1]).read_text())
    Draft7Validator.check_schema(schema)
    Draft7Validator(schema).validate(read(tmp_path / name))


def test_the_shipped_schemas_are_those_of_the_table():
    shipped = {name: (files("grader.authoring") / "schemas" / name).read_text() for name in schema_files()}
    assert shipped == schema_files(), "Run: grader new --schemas grader/authoring/schemas"


def test_the_schemas_of_an_assignment_can_be_renewed(tmp_path, command):
    scaffold(tmp_path)
    (tmp_path / ".schemas/cases.schema.json").write_text("{}")
    assert command("new", "--schemas", tmp_path / ".schemas").returncode == 0
    assert json.loads((tmp_path / ".schemas/cases.schema.json").read_text()) == CASE_FILE


@pytest.mark.parametrize(
    ("valid", "description", "case", "step"),
    [
        (True, {}, {}, STEP),
        (True, {"defines": ["f", "é_2"], "file": "task_1.py", "rubric": {"a": "1/3"}}, {}, STEP),
        (True, {"limits": {"seconds": 0.5}}, {"id": 7, "hidden": "yes", "files": {"in/.a": 0}}, STEP),
        (True, {}, {}, {"any_of": [{"run": "f()", "prints": 1}], "marks": "a"}),
        (True, {}, {}, {"run": "f()", "raises": "KeyError: 'a'", "marks": "a"}),
        (True, {}, {}, {"run": "f()", "exits": "nonzero", "marks": "a", "empty_ok": True}),
        (False, {}, {}, {"run": "f()", "exits": 256, "marks": "a"}),
        (False, {}, {}, STEP | {"exits": 0}),
        (False, {"format": 2}, {}, STEP),
        (False, {"defines": "two words"}, {}, STEP),
        (False, {"file": "my-task.py"}, {}, STEP),
        (False, {"rubric": {"a": 0}}, {}, STEP),
        (False, {"limits": {"memory_mb": 1.5}}, {}, STEP),
        (False, {}, {"id": "two words"}, STEP),
        (False, {}, {"hidden": "maybe"}, STEP),
        (False, {}, {"files": {"../a": ""}}, STEP),
        (False, {}, {"files": {"/a": ""}}, STEP),
        (False, {}, {"given": {"1st": ""}}, STEP),
        (False, {}, {"steps": []}, STEP),
        (False, {}, {}, STEP | {"print": ""}),
        (False, {}, {}, STEP | {"returns": [1]}),
        (False, {}, {}, STEP | {"raises": "KeyError"}),
        (False, {}, {}, STEP | {"any_of": [{"prints": 1}]}),
        (False, {}, {}, {"any_of": [{"prints": 1}], "marks": "a"}),
        (False, {}, {}, {"run": "f()", "any_of": [{"prints": 1}, {"prints": 2}], "marks": ["a"]}),
        (False, {}, {}, {"run": "f()", "raises": "any error", "marks": "a"}),
    ],
)
def test_the_schemas_and_the_loader_agree(tmp_path, valid, description, case, step):
    description, library = DESCRIPTION | description, {"cases": [{"id": "one", "steps": [step]} | case]}
    (tmp_path / "assignment.yaml").write_text(yaml.safe_dump(description))
    (tmp_path / "cases.yaml").write_text(yaml.safe_dump(library))
    met = Draft7Validator(ASSIGNMENT).is_valid(description) and Draft7Validator(CASE_FILE).is_valid(library)
    assert met == valid
    if valid:
        load_assignment(tmp_path)
    else:
        with pytest.raises(GraderError):
            load_assignment(tmp_path)
