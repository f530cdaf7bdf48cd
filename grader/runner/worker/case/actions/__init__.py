"""What a case's process can be asked to do: a small file for each kind of action.

An action is a dict of plain data with a `kind`, made in `grader.runner.actions`. Its module defines:

    prepare(action, program)    optional; runs in the supervisor, unconfined, so it must never parse or
                                run what a student wrote. It returns the action with what it worked out.
    perform(action, session)    runs in the case's process. What it returns, raises and prints is the
                                action's outcome. It calls `session.run` itself, with no helper in between,
                                so that the student's code has the recursion depth of plain Python.

A step's action may also have `collect`: the names of files to read once it has ended.

Every worker imports all of these, so `perform` imports on use whatever is slow to load.
"""

from __future__ import annotations

from . import (
    assigning,
    compiling,
    evaluating,
    importing,
    inspecting,
    parsing,
    preparing,
    scripting,
    suite,
    testing,
    typing_in,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KINDS = {
    "assign": assigning,
    "compile": compiling,
    "evaluate": evaluating,
    "import": importing,
    "inspect": inspecting,
    "parse": parsing,
    "prepare": preparing,
    "script": scripting,
    "suite": suite,
    "terminal": typing_in,
    "test": testing,
}


def prepare(actions: list[dict[str, Any]], program: dict[str, Any]) -> list[dict[str, Any]]:
    prepared = []
    for action in actions:
        module = KINDS[action["kind"]]
        prepared.append(module.prepare(action, program) if hasattr(module, "prepare") else action)
    return prepared
