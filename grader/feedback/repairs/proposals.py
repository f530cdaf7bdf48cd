"""Running the editor in the sandbox, since a source file can be made to exhaust or crash a parser.

The editor and parso travel as the files of a program, as a student's would. So every kind of worker can
run them with nothing installed, and what they propose is kept like any other observation.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from grader.feedback.repairs.editor.protocol import Clue, ProposedEdits
from grader.feedback.repairs.trials import MachineFault
from grader.model.assignment import Assignment, Limits
from grader.model.submission import Submission
from grader.runner.actions import evaluate
from grader.runner.batches import Inputs
from grader.runner.extra_runs import observe_each
from grader.runner.pool import Pool

if TYPE_CHECKING:
    from grader.runner.store import Store

MAX_FILES = 6
MAX_BYTES = 150_000  # of a file that is edited
MAX_LINES = 5000
LIMITS = Limits(seconds=10, memory_mb=512, output_kb=1024)
EDITING = Assignment("editor", Path(), "Editor", (), {}, (), limits=LIMITS)
ASK = Inputs([], [evaluate("from editor.fixers import answer\nanswer('request.json')")])


def propose(
    submission: Submission, clues: Sequence[Clue], pool: Pool, store: "Store | None"
) -> list[ProposedEdits]:
    """None for source that the editor cannot get through within its limits."""
    sources = {name: submission.files[name].decode("latin-1") for name in editable_files(submission)}
    if not sources:
        return []
    request = json.dumps({"files": sources, "clues": [asdict(clue) for clue in clues]})
    editor = Submission("editor", _editor_files() | {"request.json": request.encode()}, "request.json")
    (observation,) = observe_each(EDITING, editor, [ASK], pool, store)
    if observation.end == "grader-error":
        raise MachineFault
    if observation.end != "finished" or observation.outcomes[0].raised:
        return []
    return [ProposedEdits.read(each) for each in json.loads(observation.outcomes[0].printed)]


def editable_files(submission: Submission) -> list[str]:
    """The graded file, and the modules that it names, or that those do."""
    names = [str(submission.entry)]
    for name in names:
        for other in sorted(submission.files):
            module = other.rpartition("/")[2].removesuffix(".py").encode(errors="replace")
            wanted = other.endswith(".py") and other not in names and len(names) < MAX_FILES
            if wanted and module in submission.files[name][:MAX_BYTES]:
                names.append(other)
    return [name for name in names if _is_small(submission.files[name])]


def _is_small(content: bytes) -> bool:
    return len(content) <= MAX_BYTES and len(content.splitlines()) <= MAX_LINES


@cache
def _editor_files() -> dict[str, bytes]:
    packages = {
        "editor": "grader.feedback.repairs.editor",
        "parso": "parso",
        "parso/pgen2": "parso.pgen2",
        "parso/python": "parso.python",
    }
    return {name: content for folder, package in packages.items() for name, content in _read(folder, package)}


def _read(folder: str, package: str) -> Iterator[tuple[str, bytes]]:
    for file in sorted(files(package).iterdir(), key=lambda each: each.name):
        if file.name.endswith((".py", ".txt")):
            yield f"{folder}/{file.name}", file.read_bytes()
