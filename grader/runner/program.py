"""What a worker is told of a submission. This imports little, so that a check can send it early."""

import json
import keyword
import re
import sys
from dataclasses import asdict

from grader.model.assignment import Assignment
from grader.model.content import Content, as_bytes
from grader.model.submission import Submission
from grader.runner import layout

# Imported once for a submission that names them, not in every case. None does anything on import.
WARM = """
    abc argparse array bisect collections collections.abc contextlib copy csv dataclasses datetime decimal
    enum fractions functools heapq io itertools json logging math numpy operator pathlib pprint queue random
    re statistics string textwrap threading time traceback typing""".split()
IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+([\w.]+)|import[ \t]+([^\r\n#;]{1,200}))", re.MULTILINE)


def for_json(content: Content) -> str:
    """A character for each byte."""
    return as_bytes(content).decode("latin-1")


def batch_of(assignment: Assignment, submission: Submission, cases: list[str]) -> str:
    """Each case is given as JSON. With none, a worker only gets ready for the submission."""
    sources = [content for name, content in submission.files.items() if name.endswith(".py")]
    importable = layout.names_in(submission, "") | layout.names_in(submission, layout.own_folder(submission))
    own = {name.removesuffix(".py") for name in importable}
    module = _module_name(assignment, submission)
    if package := layout.package_of(submission, sources):
        module = f"{package}.{module}"
    program = {
        "files": {name: for_json(content) for name, content in submission.files.items()},
        "entry": submission.entry,
        "own_folder": layout.own_folder(submission),
        "start": layout.starting_folder(submission, sources),
        "module": module,
        "own_modules": sorted(own),
        "shared": {name: for_json(content) for name, content in assignment.files.items()},
        "limits": asdict(assignment.limits),
        # A library imported ahead would not pick up a student's module that takes a standard one's name.
        "warm": [] if any(map(_is_library, (module, *own))) else _libraries_named(sources),
    }
    return f'{{"program": {json.dumps(program)}, "cases": [{", ".join(cases)}]}}'


def _module_name(assignment: Assignment, submission: Submission) -> str:
    if assignment.file:
        return assignment.file.removesuffix(".py")
    stem = str(submission.entry).rpartition("/")[2].removesuffix(".py")
    importable = stem.isascii() and stem.isidentifier() and not keyword.iskeyword(stem)
    return stem if importable and not _is_library(stem) and stem != "__main__" else "submission"


def _is_library(name: str) -> bool:
    return name in sys.stdlib_module_names or name in WARM


def _libraries_named(sources: list[bytes]) -> list[str]:
    lines = b" ".join(part for source in sources for parts in IMPORT.findall(source) for part in parts)
    named = set(re.findall(rb"\w+", lines))
    return [name for name in WARM if named.issuperset(name.encode().split(b"."))]
