"""A name or a file of the student's that stood in the way of one of Python's own."""

import re
import sys
from importlib.machinery import FrozenImporter
from pathlib import PurePosixPath

from grader.feedback.hints.survey import Survey
from grader.feedback.symptom import Pointer, Symptom, code
from grader.model.observation import Frame, Raised

MAX_LINE = 300  # characters that are searched
LACKS_A_NAME = re.compile(
    r"(?:partially initialized )?module '(\w+)' (?:from '[^']*' )?has no attribute"
    r"|cannot import name '\w+' from (?:partially initialized module )?'(\w+)'"
    r"|No module named '[\w.]+'; '(\w+)' is not a package"
)


def hidden_module(survey: Survey, raised: Raised) -> Symptom | None:
    """Python's message says that a standard module lacks a name, and the student has a file so called."""
    match = LACKS_A_NAME.match(raised.message)
    if match is None:
        return None
    module = match[1] or match[2] or match[3]
    always_pythons = module in sys.builtin_module_names or FrozenImporter.find_spec(module)
    beside_entry = str(PurePosixPath(survey.submission.entry or "").parent / f"{module}.py")
    files = [name for name in (beside_entry, f"{module}.py") if name in survey.submission.files]
    if module not in sys.stdlib_module_names or always_pythons or not files:
        return None
    hint = f"`import {module}` finds your own {code(files[0])} first. Rename that file, or delete it."
    return Symptom("hidden-name", f"Your file {module}.py hides Python's module {module}", (hint,), module)


def hidden_name(survey: Survey, raised: Raised, run: str) -> Symptom | None:
    """A variable with the name of a built-in or a module, if the error is about that very variable."""
    frame = raised.frames[-1] if raised.frames else None
    line = (survey.source.code(frame.file, frame.line) or "") if frame else run
    file = frame.file if frame else survey.submission.entry or ""
    for name, kind in raised.rebound:
        if not name.isidentifier():
            continue
        if _failed_as_builtin(name, kind, line, raised.message):
            hidden = f"Python's own {name}"
        elif _failed_as_module(name, kind, line, raised.message) and _imports(survey, file, name):
            hidden = f"the module {name}"
        else:
            continue
        hint = f"When the error came, {code(name)} was your own {code(kind)}. Give yours another name."
        symptom = Symptom("hidden-name", f"Your {name} hides {hidden}", (hint,), name)
        return symptom.pointing(_binding(survey, file, name, frame))
    return None


def _failed_as_builtin(name: str, kind: str, line: str, message: str) -> bool:
    if name in sys.stdlib_module_names or not re.search(rf"(?<![\w.]){name}\b", line):
        return False
    if message.startswith("isinstance() arg 2"):
        return kind != "type" and bool(re.search(rf"isinstance\(.*,\s*{name}\)", line))
    called = re.search(rf"(?<![\w.]){name}\s*\(", line)
    return bool(called) and message == f"'{kind}' object is not callable"


def _failed_as_module(name: str, kind: str, line: str, message: str) -> bool:
    match = re.match(r"'(\w+)' object has no attribute '(\w+)'", message)
    return match is not None and match[1] == kind and f"{name}.{match[2]}" in line


def _imports(survey: Survey, file: str, module: str) -> bool:
    statement = re.compile(rf"\s*import\s.*\b{module}\b(?! as)")
    return any(statement.match(line[:MAX_LINE]) for line in survey.source.lines(file))


def _binding(survey: Survey, file: str, name: str, used_at: Frame | None) -> list[Pointer]:
    """The last line before the error that gives the name a value, or else the first after it."""
    binds = re.compile(
        rf"\s*(?:\w+\s*,\s*)*{name}\s*(?:,\s*\w+\s*)*=(?!=)"
        rf"|\s*for\s[\w\s,()]*\b{name}\b[\w\s,()]*\sin\b"
        rf"|\s*def\s(?:.*[(,])?\s*{name}\s*[(,)=:]"
    )
    lines = [n for n, line in enumerate(survey.source.lines(file), 1) if binds.match(line[:MAX_LINE])]
    before = [number for number in lines if used_at and number <= used_at.line]
    remark = f"This gives {code(name)} another meaning."
    return [Pointer((Frame(file, number, ""),), remark) for number in before[-1:] or lines[:1]]
