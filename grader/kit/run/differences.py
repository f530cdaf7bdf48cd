"""Where a student's Python differs from the instructor's in a way that can change a verdict."""

import re
import sys
from collections.abc import Iterator

from grader.kit.run.contents import Manifest, minor, package_key
from grader.model.notes import Note, NoteKind
from grader.model.observation import Machine
from grader.model.submission import Submission
from grader.runner.batches import IMPORT

NEED_PROCESSES = {"multiprocessing", "socket", "subprocess"}


def differences(manifest: Manifest, submission: Submission, machine: Machine) -> Iterator[Note]:
    """Nothing about a patch release, or about a package that the submission does not import."""
    if minor(machine.python) != manifest.minor_version:
        versions = f"This is Python {minor(machine.python)}, and marking uses {manifest.minor_version}"
        yield Note(NoteKind.OTHER_PYTHON, f"{versions}, where results can differ.", False)
    imported = _imported(submission)
    for module in sorted(imported - sys.stdlib_module_names)[:20]:
        if text := _package_difference(module, manifest, machine):
            yield Note(NoteKind.OTHER_PACKAGE, text, False)
    if manifest.confined and machine.confinement == "none":
        for module in sorted(imported & NEED_PROCESSES):
            text = f"You import {module}. In marking, code can neither start a process nor use the network."
            yield Note(NoteKind.OTHER_CONFINEMENT, text, False)


def _imported(submission: Submission) -> set[str]:
    """The top-level modules that it imports and does not bring along."""
    sources = [content for name, content in submission.files.items() if name.endswith(".py")]
    names = set()
    for source in sources:
        for single, listed in IMPORT.findall(source.removeprefix(b"\xef\xbb\xbf")):
            names.update(re.findall(r"(?:^|,)\s*(\w+)", (single or listed).decode(errors="replace")))
    return names - {name.partition("/")[0].removesuffix(".py") for name in submission.files}


def _package_difference(module: str, manifest: Manifest, machine: Machine) -> str | None:
    package = _package_of(module, manifest, machine)
    here = machine.packages.get(package)
    in_marking = manifest.packages.get(package)  # empty if it is promised, in no particular version
    if here and in_marking is None:
        return f"You import {module}, which the Python used for marking does not have. There it will fail."
    if not here and in_marking is not None:
        (requirement,) = manifest.pinned([package])
        return f"Marking has {package}. To have it here: python -m pip install {requirement}"
    if here and in_marking and minor(here) != minor(in_marking):
        return f"You have {package} {here}, and marking uses {in_marking}, where results can differ."
    return None


def _package_of(module: str, manifest: Manifest, machine: Machine) -> str:
    """Most have the name of their module, which spares a slow search."""
    if package_key(module) in (*machine.packages, *manifest.packages):
        return package_key(module)
    from importlib.metadata import packages_distributions

    return package_key(packages_distributions().get(module, [module])[0])
