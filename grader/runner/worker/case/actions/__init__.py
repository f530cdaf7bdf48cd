"""What a case's process can be asked to do.

An action is a dict of plain data with a `kind`, made in `grader.runner.actions`. A kind has two functions:

    prepare(action, program)    optional; runs in the supervisor, unconfined, so it must never parse or
                                run what a student wrote. It returns the action with what it worked out.
    perform(action, session)    runs in the case's process. What it returns, raises and prints is the
                                action's outcome. It calls `session.run` itself, with no helper in between,
                                so that the student's code has the recursion depth of plain Python.

A step's action may also have `collect`: the names of files to read once it has ended.
Every worker imports all of these, so `perform` imports on use whatever is slow to load.
"""

from __future__ import annotations

from . import basic, script, student_tests, suite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..session import Session


def _prepare_screen(action: dict[str, Any], program: dict[str, Any]) -> dict[str, Any]:
    cases = [
        case | {"setup": prepare(case["setup"], program), "steps": prepare(case["steps"], program)}
        for case in action["cases"]
    ]
    return action | {"cases": cases}


def _perform_screen(action: dict[str, Any], session: Session) -> str:
    """Try small edits of the `sources` on some `cases`, within a `budget`."""
    from ..edits.screen import Screen

    return Screen(action, session, PERFORM).run()


PERFORM: dict[str, Callable[[dict[str, Any], Session], object]] = {
    "assign": basic.perform_assign,
    "compile": basic.perform_compile,
    "evaluate": basic.perform_evaluate,
    "import": basic.perform_import,
    "inspect": basic.perform_inspect,
    "parse": basic.perform_parse,
    "screen": _perform_screen,
    "script": script.perform,
    "setup": basic.perform_setup,
    "suite": suite.perform,
    "terminal": basic.perform_terminal,
    "test": student_tests.perform,
}
PREPARE = {
    "evaluate": basic.prepare_evaluate,
    "import": basic.prepare_import,
    "inspect": basic.prepare_inspect,
    "screen": _prepare_screen,
    "setup": basic.prepare_setup,
    "test": student_tests.prepare,
}


def prepare(actions: list[dict[str, Any]], program: dict[str, Any]) -> list[dict[str, Any]]:
    return [PREPARE[each["kind"]](each, program) if each["kind"] in PREPARE else each for each in actions]
