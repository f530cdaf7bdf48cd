"""Exceptions: one that was not asked for, and one that was but did not come."""

import re
import sys
from importlib.machinery import FrozenImporter
from pathlib import PurePosixPath

from grader.feedback.hints.survey import Survey, plainly_wrong, returner
from grader.feedback.hints.wrong_output import typo
from grader.feedback.symptoms import Pointer, Symptom, code, printers, raisers
from grader.model.assignment import Case, ExpectedError
from grader.model.mismatch import Mismatch
from grader.model.observation import Raised
from grader.model.results import StepResult
from grader.model.suite import NOT_IN_THE_MODULE
from grader.model.text import clipped
from grader.model.trace import Frame
from grader.model.values import Opaque

MAX_MESSAGE = 1_000  # characters that are searched
NO_ATTRIBUTE = re.compile(r"AttributeError: '(?!NoneType')(\w+)' object has no attribute '(\w+)'")

MAX_LINE = 300  # characters that are searched
LACKS_A_NAME = re.compile(
    r"(?:partially initialized )?module '(\w+)' (?:from '[^']*' )?has no attribute"
    r"|cannot import name '\w+' from (?:partially initialized module )?'(\w+)'"
    r"|No module named '[\w.]+'; '(\w+)' is not a package"
)

MAX_EXPLAINED = 300  # characters that are searched
FUNCTION = "'(builtin_function_or_method|function|method)' object"
# What Python means by its commonest messages. Each is a fact of the language, and no guess at a cause.
MEANINGS = {
    r"IndexError: .*index out of range": (
        "With n items, the indexes go from 0 to n - 1. With no items, even `[0]` and `[-1]` fail."
    ),
    r"KeyError": "A dictionary or set raises `KeyError` when it is asked for a key that it does not hold.",
    r"UnboundLocalError": (
        "A function that assigns to a name has its own variable of that name, whatever the name means "
        "outside it. This one had not been given a value when the line read it."
    ),
    r"NameError: name ": "Nothing has that name when this line runs.",
    r"(Type|Attribute)Error: .*'NoneType'": "A value on this line is `None`.",
    rf"TypeError: {FUNCTION} is not subscriptable": "A function is called with `(...)`, not `[...]`.",
    rf"AttributeError: {FUNCTION} has no": "Without `()`, a function is only named, and not called.",
    r"TypeError: '(int|float|bool)' object is not iterable": (
        "`for`, `extend` and `+=` on a list need a collection, and not a single value. "
        "`append` adds one item to a list."
    ),
    r"TypeError: '(int|float|bool)' object is not subscriptable": "`[...]` is applied to a single value.",
    r"TypeError: '(tuple|str)' object does not support item": (
        "A tuple or a string cannot be changed. Build a new one, or use a list."
    ),
    r"TypeError: can only concatenate tuple": "`+` joins a tuple only to a tuple. One of one item is `(x,)`.",
}


def wrong_ending(survey: Survey, case: Case, step: StepResult, mismatch: Mismatch) -> Symptom:
    raised, wanted = step.outcome.raised, step.answer.raises
    exited_as_asked = step.answer.exits is not None and step.outcome.exit_status is not None
    if raised and (step.outcome.crashed or not exited_as_asked):
        return _wrong_exception(survey, case, step, raised).pointing(raisers(step.outcome))
    if wanted:
        return _never_raised(survey, step, wanted)
    return plainly_wrong(survey, step, reason=mismatch.reason).pointing(raisers(step.outcome))


def unexpected(survey: Survey, raised: Raised, case: Case | None, run: str = "") -> Symptom:
    """Some exceptions mean the same wherever they are raised. Any other is told by its line."""
    names, message = raised.names, raised.message[:MAX_MESSAGE]
    if hiding := shadowed_module(survey, raised) or shadowed_name(survey, raised, run):
        return hiding
    if "RecursionError" in names:
        hint = (
            "Python limits how deep calls may nest, by default to about 1,000. If your recursion does end, "
            "this input is too large for it: use a loop, with a list as your stack. "
            "If it does not, check the base case and what you mark as done."
        )
        return Symptom("recursion", "The recursion goes too deep", (hint,))
    if "SystemExit" in names:
        hint = "`sys.exit()`, `exit()` and `quit()` end the whole program, and so the code that called yours."
        return Symptom("exit", "Your code exits", (hint,))
    if "EOFError" in names and message == "EOF when reading a line":
        if case and case.stdin:
            hint = "`input()` is called after the last line of input has been read."
            return Symptom("input", "More input is read than there is", (hint,), "exhausted")
        return Symptom(
            "input", "Your code waits for input()", ("Nobody types anything while this code runs.",)
        )
    if "ModuleNotFoundError" in names and (match := re.match(r"No module named '([\w.]+)'$", message)):
        module = clipped(match[1])
        hint = (
            f"{code(module)} is neither installed in the Python that ran your code nor among your files. "
            "If it is your own, hand it in too. If it is a package, ask whether you may use it."
        )
        return Symptom("missing-package", f"The module {module} is missing", (hint,), module)
    if lacking := _lacks_attribute(survey, raised):
        return lacking
    name, place = clipped(raised.name, 60), _place(survey, raised)
    if not place:
        return Symptom("crash", name, which=name)
    frame = raised.frames[-1]
    hints = meaning(raised)
    if "NameError" in names and survey.source.is_class(frame.function):
        owner = code(frame.function)
        hints = (f"This line is in the class {owner} but in none of its methods. Check its indentation.",)
    return Symptom("crash", name, hints, name, place=place, instance=f"{frame.file}:{frame.line}")


def _lacks_attribute(survey: Survey, raised: Raised) -> Symptom | None:
    """One of the student's own objects does. That is one mistake, wherever the attribute is read."""
    match = NO_ATTRIBUTE.match(str(raised)[:MAX_MESSAGE])
    if match is None or not survey.source.is_class(match[1]):
        return None
    symptom = _undefined(match[2], owner=clipped(match[1]))
    if raised.frames:
        symptom = symptom._replace(hints=(f"Nothing has set {code(f'self.{match[2]}')} when it is read.",))
    if line := survey.source.assignment_in("__init__", match[2]):
        remark = f"This sets a variable of `__init__` alone. The attribute is {code(f'self.{match[2]}')}."
        return symptom.pointing([Pointer((Frame(str(survey.submission.entry), line, "__init__"),), remark)])
    return symptom


def _wrong_exception(survey: Survey, case: Case, step: StepResult, raised: Raised) -> Symptom:
    wanted, run = step.answer.raises, step.answer.run
    if "SystemExit" in raised.names and step.outcome.handling:
        return _exit_while_handling(survey, wanted, step.outcome.handling)
    if wanted is None:
        return (
            _call_failed(survey, step, raised)
            or _refused(survey, raised)
            or unexpected(survey, raised, case, run)
        )
    if wanted.name in raised.names:
        loose = any(each.compare.loosens_lines for each in step.mismatches if each.channel == "ending")
        return _wrong_message(survey, wanted, raised, loose)
    if raised.message == wanted.message and "SystemExit" not in raised.names:
        return _wrong_class(wanted, raised)
    return _call_failed(survey, step, raised) or unexpected(survey, raised, case, run)


def _exit_while_handling(survey: Survey, wanted: ExpectedError | None, handled: Raised) -> Symptom:
    name = clipped(handled.name, 60)
    if wanted and wanted.name in handled.names:
        hint = (
            f"The case expects {code(wanted.name)} to reach the caller, but your code catches it and exits."
        )
        return Symptom("exit", f"{wanted.name} is caught, and the program exits", (hint,), wanted.name)
    if wanted is None and any(error.name == handled.name for error in survey.errors):
        hint = f"This input is valid, yet your code raises {code(name)}, catches it, and exits."
        return Symptom("refused", "Valid input is refused", (hint,), variant="exit")
    hint = f"Your code catches {code(name)}, and then ends the whole program."
    return Symptom("exit", f"Your code exits after catching {name}", (hint,), f"after {name}")


def _never_raised(survey: Survey, step: StepResult, wanted: ExpectedError) -> Symptom:
    name, outcome = wanted.name, step.outcome
    if wanted.message and wanted.message in outcome.printed:
        hint = f"The message appears in your output, but no {code(name)} reaches the caller."
        title = f"The message is printed, but {name} is not raised"
        line = outcome.printed.partition(wanted.message)[0].count("\n")
        return Symptom("never-raised", title, (hint,), f"printed {name}").pointing(printers(outcome, [line]))
    if outcome.value and outcome.value.data == Opaque(name):
        hint = "You `return` the exception. Use `raise`."
        symptom = Symptom("never-raised", f"{name} is never raised", (hint,), f"returned {name}")
        return symptom.pointing(returner(survey, step))
    title = f"Bad input is accepted, where it should raise {wanted}".rstrip(".")
    return Symptom("accepted", title, ("The exception must come out of this very call.",), str(wanted))


def _wrong_message(survey: Survey, wanted: ExpectedError, raised: Raised, loose: bool) -> Symptom:
    right, wrong = wanted.message or "", raised.message
    if ExpectedError(wanted.name, wrong) in survey.errors:
        title = f"{wanted.name} has the message of another error"
        return Symptom("other-error", title, (), wanted.name, right)
    title = f"{wanted.name} has the wrong message"
    mistyped = None if loose else typo(right, wrong)  # it could be one that did not count
    return mistyped or Symptom("wrong-message", title, (), wanted.name, right)


def _wrong_class(wanted: ExpectedError, raised: Raised) -> Symptom:
    hint = f"The message is right, but the class must be named {code(wanted.name)}, not {code(raised.name)}."
    title = f"{clipped(raised.name, 60)} is raised in place of {wanted.name}"
    return Symptom("wrong-class", title, (hint,), f"{clipped(raised.name, 60)}:{wanted.name}")


def _refused(survey: Survey, raised: Raised) -> Symptom | None:
    """An exception that other cases ask for, in one that does not."""
    if ExpectedError(raised.name, raised.message) not in survey.errors:
        return None
    return Symptom("refused", "Valid input is refused", variant=f"{raised}{_place(survey, raised)}")


def _call_failed(survey: Survey, step: StepResult, raised: Raised) -> Symptom | None:
    """The step's own code failed while none of the student's was running. Python's message says on what."""
    if raised.frames:
        return None
    error = f"{raised.name}: {raised.message[:MAX_MESSAGE]}"
    if match := re.match(r"NameError: name '(\w+)' is not defined", error):
        return _undefined(match[1])
    if step.excerpt and (match := re.match(NOT_IN_THE_MODULE, error)):
        return _undefined(match[1] or match[2])
    if match := NO_ATTRIBUTE.match(error):
        return _lacks_attribute(survey, raised) or _undefined(match[2], owner=clipped(match[1]))
    if match := re.match(r"TypeError: ([\w.]+)\(\) (takes|missing|got) ", error):
        name = clipped(match[1])
        hint = f"Its parameters do not fit the call {code(step.answer.run)}."
        return Symptom("signature", f"{name} takes other arguments", (hint,), name)
    return None


def _undefined(name: str, owner: str = "") -> Symptom:
    hint = f"The case uses {code(name)}, with exactly that spelling and letter case."
    name = clipped(name)
    title = f"{owner} has no {name}" if owner else f"The name {name} is not defined"
    return Symptom("undefined-name", title, (hint,), f"{owner}.{name}" if owner else name)


def _place(survey: Survey, raised: Raised) -> str:
    frame = raised.frames[-1] if raised.frames else None
    if frame is None or survey.source.code(frame.file, frame.line) is None:
        return ""
    return f" at {survey.source.place(frame)}"


# A name or a file of the student's that shadows one of Python's own.


def shadowed_module(survey: Survey, raised: Raised) -> Symptom | None:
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
    title = f"Your file {module}.py hides Python's module {module}"
    return Symptom("hidden-name", title, (hint,), f"{module}.py")


def shadowed_name(survey: Survey, raised: Raised, run: str) -> Symptom | None:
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


def meaning(raised: Raised) -> tuple[str, ...]:
    error = f"{raised.name}: {raised.message[:MAX_EXPLAINED]}"
    return tuple(sentence for pattern, sentence in MEANINGS.items() if re.match(pattern, error))[:1]
