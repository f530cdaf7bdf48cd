"""Run tests of the assignment's suite with their own runner, which reports to a journal as it goes.

The supervisor makes this action, in `supervisor/suite.py`, and has laid the student's files among the
suite's. So the runner finds them as it would anywhere.
"""

from __future__ import annotations

import os
import sys

from .. import notebook
from ..session import EntryFinder
from ..suites import doctests, pytests, unittests
from ..suites.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session

RUNNERS = {"pytest": pytests, "unittest": unittests, "doctest": doctests, "okpy": doctests, "otter": doctests}


def perform(action: dict[str, Any], session: Session) -> None:
    students = os.path.normpath(session.folder + action["student_folder"])
    os.chdir(session.folder)
    sys.meta_path[:] = [finder for finder in sys.meta_path if not isinstance(finder, EntryFinder)]
    notebook.waits_for_tests = action["runner"] == "otter"
    if action["split"]:
        sys.path[:], already_imported = action["path"], set(sys.modules)
        from ..confirmation.split import split_process

        split_process(session.folder, action, already_imported)
    # The students' folder comes last, as an installed `src` does, so that `src/numbers.py` hides nothing.
    sys.path[:] = dict.fromkeys((os.path.normpath(session.folder), *action["path"], students))
    if "gradescope_utils" in action["needs"]:
        _move_gradescopes_submission(students)
    if action["setup"]:
        session.run(compile(action["setup"], "<string>", "exec"))
    RUNNERS[action["runner"]].run(action, Journal(action, session))


def _move_gradescopes_submission(folder: str) -> None:
    """Its check of what was handed in looks in /autograder/submission, which is not here."""
    from gradescope_utils.autograder_utils import files

    files.SUBMISSION_BASE = folder
    files.check_submitted_files.__defaults__ = (folder,)
