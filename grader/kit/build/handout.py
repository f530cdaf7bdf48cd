"""The folder that a class is given."""

import hashlib
import json
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from grader.kit.build.zipapp import Files, filled, save, zipapp
from grader.kit.run.contents import MANIFEST, Manifest
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.files import files_below, program_at
from grader.model.notebook import write_notebook
from grader.model.text import as_bytes
from grader.reports.page_names import page_name

CHECKER = "check.pyz"


def handout(
    assignment: Assignment, manifest: Manifest, packages: Sequence[str], entry: str
) -> dict[str, bytes]:
    """Its files by name. Students may use `packages`, and the checker starts in the module `entry`."""
    public = assignment.public()
    if not public.cases:
        raise GraderError(f"{assignment.name} has no public case, so a kit would have nothing to check.")
    starter = _starter(assignment)
    task = _task(assignment)
    inputs = _inputs(public)
    values = {
        "assignment": public,
        "starter": assignment.hand_in or next(iter(starter)),
        "task": next(iter(task), None),
        "python": manifest.minor_version,
        "has_inputs": bool(inputs),
        "requirements": manifest.pinned(packages),
    }
    files = {
        **inputs,
        **{name: as_bytes(content) for name, content in assignment.files.items()},
        **task,
        **starter,
        "README.md": filled("README.md", **values),
        ".github/workflows/check.yml": filled("github.yml", **values),
        ".gitlab-ci.yml": filled("gitlab.yml", **values),
    }
    manifest = replace(manifest, beside={name: _digest(content) for name, content in files.items()})
    return {CHECKER: zipapp(entry, public, manifest, cached=True), **files}


def write_handout(out: Path, files: Files) -> None:
    """It replaces only what an earlier kit put there: an edited starter may well be somebody's solution."""
    earlier = _earlier_kit(out / CHECKER)
    for name, content in files.items():
        path = out / name
        ours = (_digest(content), earlier.get(name))
        if path.exists() and _digest(path.read_bytes()) not in ours:
            raise GraderError(
                f"{path} is not as a kit left it. Move it, or choose another folder with --out."
            )
    # The checker goes last, so that after an interruption it still vouches for the files that are left.
    for name in sorted(files, key=lambda name: name == CHECKER):
        save(out / name, files[name])


def _starter(assignment: Assignment) -> dict[str, bytes]:
    starter, name = assignment.starter, assignment.handed_in
    if starter:
        content = _for_all(assignment, "starter", starter)
        if starter.is_dir():
            return {f"{name}{path}": each for path, each in files_below(starter).items()}
        return {name or starter.name: content}
    wanted = f"Define {assignment.defines[0]}" if assignment.defines else "Write your program"
    if assignment.form == "notebook":
        return {assignment.hand_in: write_notebook(("code", f"# {wanted} here."))}
    return {
        f"{name}__init__.py" if assignment.hand_in else name or "solution.py": f"# {wanted} here.\n".encode()
    }


def _inputs(public: Assignment) -> dict[str, bytes]:
    """The public cases' inputs that the author keeps as files, which a report may not show in full.

    Code stays inside the checker, since it may be a solution that the students' own tests are run against.
    """
    kept = {path.read_bytes() for path in public.data_files}
    inputs = {}
    for case in public.cases:
        folder = page_name(case.id).removesuffix(".html")
        for name, content in {"stdin.txt": case.stdin, **case.files}.items():
            if content and as_bytes(content) in kept and not name.endswith(".py"):
                inputs[f"inputs/{folder}/{name}"] = as_bytes(content)
    return inputs


def _task(assignment: Assignment) -> dict[str, bytes]:
    """The statement, if there is one. It is renamed, since many are called README.md as the kit's own is."""
    if assignment.task is None:
        return {}
    name, content = f"task{assignment.task.suffix}", _for_all(assignment, "task", assignment.task)
    if name in (*assignment.files, assignment.file):
        raise GraderError(f"The kit names the statement {name}, but the assignment has such a file already.")
    return {name: content}


def _for_all(assignment: Assignment, key: str, path: Path) -> bytes:
    """The content of a file that every student will see."""
    if assignment.reference and program_at(path).split() == program_at(assignment.reference).split():
        raise GraderError(f"The {key}, {path}, is the reference. It would give the answer away.")
    if any(map(path.samefile, assignment.sources)):
        raise GraderError(f"The {key}, {path}, is part of the case library. It would give the answer away.")
    return b"" if path.is_dir() else path.read_bytes()


def _earlier_kit(checker: Path) -> dict[str, str]:
    """The digest of each file that it was made with, itself included."""
    with suppress(OSError, KeyError, ValueError, zipfile.BadZipFile), zipfile.ZipFile(checker) as archive:
        return {**json.loads(archive.read(MANIFEST))["beside"], CHECKER: _digest(checker.read_bytes())}
    return {}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
