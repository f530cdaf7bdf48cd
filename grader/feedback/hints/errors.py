"""Exceptions: one that was not asked for, and one that was but did not come."""

import re

from grader.clipping import clipped
from grader.feedback.hints.hiding import hidden_module, hidden_name
from grader.feedback.hints.meanings import meaning
from grader.feedback.hints.slips import slip
from grader.feedback.hints.survey import Survey
from grader.feedback.hints.wrong import plainly_wrong, returner
from grader.feedback.symptom import Symptom, code, printers, raisers
from grader.model.assignment import Case, ExpectedError
from grader.model.mismatch import Mismatch
from grader.model.observation import Raised
from grader.model.results import StepResult
from grader.model.values import Opaque

MAX_MESSAGE = 1_000  # characters that are searched
MAX_RAISES = 5  # statements that are listed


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
    if hiding := hidden_module(survey, raised) or hidden_name(survey, raised, run):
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
            return Symptom("input", "More input is read than there is", (hint,))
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
    name, place = clipped(raised.name, 60), _place(survey, raised)
    return Symptom("crash", name, meaning(raised) if place else (), name + place, place=place)


def _wrong_exception(survey: Survey, case: Case, step: StepResult, raised: Raised) -> Symptom:
    wanted, run = step.answer.raises, step.answer.run
    if "SystemExit" in raised.names and step.outcome.handling:
        return _exit_while_handling(survey, wanted, step.outcome.handling)
    if wanted is None:
        return _call_failed(step, raised) or _refused(survey, raised) or unexpected(survey, raised, case, run)
    if wanted.name in raised.names:
        loose = any(each.compare.loosens_lines for each in step.mismatches if each.channel == "ending")
        return _wrong_message(survey, wanted, raised, loose)
    if raised.message == wanted.message and "SystemExit" not in raised.names:
        return _wrong_class(wanted, raised)
    return _call_failed(step, raised) or unexpected(survey, raised, case, run)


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
    return Symptom("accepted", title, (_raise_statements(survey, wanted),), str(wanted))


def _raise_statements(survey: Survey, wanted: ExpectedError) -> str:
    """A run has no line to show for what did not happen, so the source is searched."""
    statement = re.compile(rf"[^#]{{0,200}}\braise\s+[\w.]{{0,80}}\b{re.escape(wanted.name)}\b")
    lines = [
        (f"{file}:{number}", line)
        for file in survey.submission.files
        if file.endswith(".py")
        for number, line in enumerate(survey.source.lines(file), 1)
        if statement.match(line)
    ]
    words = code(f"raise {wanted.name}")
    if not lines:
        return f"The exception must come out of this very call, and no line of your code says {words}."
    with_message = [each for each in lines if (wanted.message or "").rstrip(".") in each[1]]
    places = [place for place, _ in with_message or lines]
    listed = ", ".join(places[:MAX_RAISES]) + (" and elsewhere" if len(places) > MAX_RAISES else "")
    return f"You have {words} at {listed}, but none came out of this call. Check what leads there."


def _wrong_message(survey: Survey, wanted: ExpectedError, raised: Raised, loose: bool) -> Symptom:
    right, wrong = wanted.message or "", raised.message
    if ExpectedError(wanted.name, wrong) in survey.errors:
        title = f"{wanted.name} has the message of another error"
        return Symptom("other-error", title, (), wanted.name, right)
    title = f"{wanted.name} has the wrong message"
    slipped = None if loose else slip(right, wrong)  # it could be one that did not count
    return slipped or Symptom("wrong-message", title, (), wanted.name, right)


def _wrong_class(wanted: ExpectedError, raised: Raised) -> Symptom:
    hint = f"The message is right, but the class must be named {code(wanted.name)}, not {code(raised.name)}."
    title = f"{clipped(raised.name, 60)} is raised in place of {wanted.name}"
    return Symptom("wrong-class", title, (hint,), wanted.name)


def _refused(survey: Survey, raised: Raised) -> Symptom | None:
    """An exception that other cases ask for, in one that does not."""
    if ExpectedError(raised.name, raised.message) not in survey.errors:
        return None
    return Symptom("refused", "Valid input is refused", variant=f"{raised}{_place(survey, raised)}")


def _call_failed(step: StepResult, raised: Raised) -> Symptom | None:
    """The step's own code failed while none of the student's was running. Python's message says on what."""
    if raised.frames:
        return None
    error = f"{raised.name}: {raised.message[:MAX_MESSAGE]}"
    if match := re.match(r"NameError: name '(\w+)' is not defined", error):
        return _undefined(match[1], f"The name {clipped(match[1])} is not defined")
    if match := re.match(r"AttributeError: '(?!NoneType')(\w+)' object has no attribute '(\w+)'", error):
        return _undefined(match[2], f"{clipped(match[1])} has no {clipped(match[2])}")
    if match := re.match(r"TypeError: ([\w.]+)\(\) (takes|missing|got) ", error):
        name = clipped(match[1])
        hint = f"Its parameters do not fit the call {code(step.answer.run)}."
        return Symptom("signature", f"{name} takes other arguments", (hint,), name)
    return None


def _undefined(name: str, title: str) -> Symptom:
    hint = f"The case uses {code(name)}, with exactly that spelling and letter case."
    return Symptom("undefined-name", title, (hint,), clipped(name))


def _place(survey: Survey, raised: Raised) -> str:
    frame = raised.frames[-1] if raised.frames else None
    if frame is None or survey.source.code(frame.file, frame.line) is None:
        return ""
    return f" at line {frame.line} of {frame.file}"
