"""What is sent to a worker and what comes back. No expected value or case name is ever sent."""

import hashlib
import json
import keyword
import re
import sys
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from grader.library.steps import split_code
from grader.model.assignment import Assignment, Case
from grader.model.observation import Frame, Observation, Outcome, Raised
from grader.model.submission import Submission

# Imported once for a submission that names them, not in every case. None does anything on import.
WARM = """
    abc array bisect collections copy dataclasses decimal enum fractions functools heapq io itertools logging
    math numpy operator pathlib pprint queue random re string threading time typing""".split()
IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([^\r\n#;]{1,200}))", re.MULTILINE)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class Inputs:
    """All of a case that its process is given."""

    def __init__(self, case: Case) -> None:
        runs = [split_code(run) for step in case.steps for run in step.runs]
        inputs = {"files": dict(case.files), "given": dict(case.given), "stdin": case.stdin, "runs": runs}
        self.json = json.dumps(inputs, sort_keys=True)
        self.key = _digest(self.json)


TRIAL_IMPORT = Inputs(Case("", ()))


def program_key(assignment: Assignment, submission: Submission, fingerprint: str) -> str:
    """All that can change an observation besides the case's inputs and the time limit."""
    limits = asdict(assignment.limits) | {"seconds": None}
    setting = (assignment.file, assignment.defines, sorted(assignment.files.items()), limits)
    return _digest(ascii((_runner_version(), fingerprint, submission.digest, setting)))


@cache
def _runner_version() -> str:
    """A digest of the code that runs cases, which nobody can forget to raise."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def make_batch(assignment: Assignment, submission: Submission, cases: Iterable[Inputs]) -> str:
    sources = [content for name, content in submission.files.items() if name.endswith(".py")]
    own = {name.partition("/")[0].removesuffix(".py") for name in submission.files}
    module = _module_name(assignment, submission)
    program = {
        "files": {name: content.decode("latin-1") for name, content in submission.files.items()},
        "entry": submission.entry,
        "module": module,
        "own_modules": sorted(own),
        "defines": assignment.defines,
        "shared": dict(assignment.files),
        "limits": asdict(assignment.limits),
        # A library imported ahead would not pick up a student's module that takes a standard one's name.
        "warm": [] if any(map(_is_library, (module, *own))) else _libraries_named(sources),
        "mirror": any(b"__file__" in source for source in sources),
    }
    return f'{{"program": {json.dumps(program)}, "cases": [{", ".join(case.json for case in cases)}]}}'


def _module_name(assignment: Assignment, submission: Submission) -> str:
    if assignment.file:
        return assignment.file.removesuffix(".py")
    stem = str(submission.entry).removesuffix(".py")
    importable = stem.isascii() and stem.isidentifier() and not keyword.iskeyword(stem)
    return stem if importable and not _is_library(stem) and stem != "__main__" else "submission"


def _is_library(name: str) -> bool:
    return name in sys.stdlib_module_names or name in WARM


def _libraries_named(sources: list[bytes]) -> list[str]:
    lines = b" ".join(part for source in sources for parts in IMPORT.findall(source) for part in parts)
    named = set(re.findall(rb"\w+", lines))
    return [name for name in WARM if name.encode() in named]


def read_reply(reply: dict[str, Any]) -> Observation:
    load, *outcomes = [_read_outcome(*outcome) for outcome in reply["outcomes"]]
    return Observation(
        reply["end"], load, tuple(outcomes), reply["stderr"], reply["seconds"], reply["detail"]
    )


def _read_outcome(printed: str, returned: str | None, raised: list[Any] | None) -> Outcome:
    if raised is None:
        return Outcome(printed, returned)
    names, message, frames = raised
    return Outcome(printed, None, Raised(tuple(names), message, tuple(Frame(*frame) for frame in frames)))
