"""Data flows one way: a stage never imports a later one."""

import ast
import re
from pathlib import Path

import pytest

import grader

PACKAGE = Path(grader.__file__).parent
STAGES = ["library", "intake", "runner", "marking", "course", "feedback", "reporting", "grading", "cli"]


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("stage", STAGES[:-2])
def test_a_stage_imports_no_later_one(stage):
    later = re.compile(rf"grader\.({'|'.join(STAGES[STAGES.index(stage) + 1 :])})\b")
    paths = list((PACKAGE / stage).rglob("*.py"))
    assert paths
    assert [(path.name, name) for path in paths for name in imported(path) if later.match(name)] == []
