"""What is sent to a worker. No expected value or case name is ever sent."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache

from grader.model.assignment import Assignment, Case
from grader.model.content import Content
from grader.model.submission import Submission
from grader.runner.actions import Action, setup_of, steps_of
from grader.runner.program import batch_of, for_json


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class Inputs:
    """All of a case that its process is given."""

    def __init__(
        self,
        setup: list[Action],
        steps: list[Action],
        files: Mapping[str, Content] | None = None,
        stdin: Content = "",
        traced: bool = False,
    ) -> None:
        inputs = {
            "setup": setup,
            "steps": steps,
            "files": {name: for_json(content) for name, content in (files or {}).items()},
            "stdin": for_json(stdin),
            "traced": traced,
        }
        self.json = json.dumps(inputs, sort_keys=True)
        self.key = _digest(self.json)

    @classmethod
    def of(cls, assignment: Assignment, case: Case) -> "Inputs":
        return cls(setup_of(assignment, case), steps_of(assignment, case), case.files, case.stdin)


def program_key(assignment: Assignment, submission: Submission, fingerprint: str) -> str:
    """All that can change an observation besides the case's inputs and the time limit."""
    limits = asdict(assignment.limits) | {"seconds": None}
    setting = (assignment.file, sorted(assignment.files.items()), limits)
    return _digest(ascii((_runner_version(), fingerprint, submission.digest, setting)))


@cache
def _runner_version() -> str:
    """A digest of the code that runs cases, which nobody can forget to raise."""
    from importlib.resources import files  # the kit's code lies in a zip

    sources, folders = [files("grader") / "literal.py"], [files("grader") / "runner"]
    for folder in folders:
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
        sources += [entry for entry in entries if entry.name.endswith(".py")]
        folders += [entry for entry in entries if entry.is_dir()]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def make_batch(assignment: Assignment, submission: Submission, cases: Iterable[Inputs]) -> str:
    return batch_of(assignment, submission, [case.json for case in cases])
