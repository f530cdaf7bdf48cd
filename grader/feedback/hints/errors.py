"""Exceptions: one that was not asked for, and one that was but did not come."""

import re
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice

from grader.clipping import clipped
from grader.feedback.hints.answers import printed_not_returned, returns_nothing, same_answer
from grader.feedback.hints.survey import Survey, subject
from grader.feedback.hints.symptom import Symptom, code
from grader.feedback.hints.text import near_miss, spacing
from grader.feedback.literals import as_string
from grader.model.assignment import Case, ExpectedError
from grader.model.observation import Raised
from grader.model.results import StepResult

MEANINGS = {
    "IndexError": "An index is out of range. Check the first and last positions, and empty input.",
    "KeyError": "That key is not in the dictionary or set when this line runs.",
    "UnboundLocalError": "On this input, no assignment to that variable runs before the line that reads it.",
    "ZeroDivisionError": "The divisor is zero on this input.",
}


def wrong_exception(survey: Survey, case: Case, step: StepResult, raised: Raised) -> Symptom:
    wanted = step.answer.raises
    if wanted and wanted.name in raised.names:
        return _wrong_message(survey, wanted, raised)._replace(raised=raised)
    symptom = (
        _instead_of(wanted, raised)
        or _call_failed(survey, step, raised)
        or known_cause(survey, raised, case)
        or (None if wanted else _refused(survey, raised))
        or crash(survey, raised)
    )
    if wanted and symptom.kind in ("crash", "exit"):
        advice = f"On this input your code should raise {code(str(wanted))}"
        symptom = symptom._replace(hints=(*symptom.hints, advice))
    return symptom._replace(raised=raised)


def never_raised(survey: Survey, step: StepResult, wanted: ExpectedError) -> Symptom:
    outcome, name = step.outcome, wanted.name
    never = f"{name} is never raised"
    if wanted.message and wanted.message in outcome.printed:
        hint = (
            f"You print the message. Use {code(_raise(wanted))} and let it reach the caller: do not catch it."
        )
        return Symptom(
            "never-raised", f"The message is printed, but {name} is not raised", (hint,), f"printed {name}"
        )
    if outcome.returned == f"<{name} object>":
        return Symptom(
            "never-raised", never, ("You `return` the exception. Use `raise`.",), f"returned {name}"
        )
    if number := _built_not_raised(survey, wanted):
        hint = f"Line {number} builds the exception and drops it. Put `raise` in front."
        return Symptom("never-raised", f"{name} is built but not raised", (hint,), f"built {name}")
    if survey.fixed_file or (
        outcome.printed and (outcome.printed, outcome.returned) in survey.constants.values()
    ):
        return same_answer(survey)
    hint = f"Your code should raise {code(str(wanted))} on this input, but no exception comes out of it."
    return Symptom(
        "accepted", f"Bad input is accepted, where it should raise {wanted}".rstrip("."), (hint,), str(wanted)
    )


def no_str(survey: Survey, step: StepResult) -> Symptom | None:
    """Python's own text for an object, which it gives where the class has none."""
    text = step.outcome.printed or as_string(step.outcome.returned or "") or ""
    match = re.fullmatch(r"<(?:\w+\.)*(\w+) object at [^>]*>\n?", text[:300])
    if match and subject(step.answer.run) == "__str__":
        return _undefined(survey, "__str__", f"{clipped(match[1])} has no __str__")
    return None


def known_cause(survey: Survey, raised: Raised, case: Case | None) -> Symptom | None:
    """An exception that means the same wherever it is raised."""
    names, message = raised.names, raised.message[:1000]
    if "RecursionError" in names:
        hint = (
            "Python limits how deep calls may nest, by default to about 1,000. If your recursion does end, "
            "this input is too large for it: use a loop, with a list as your stack. "
            "If it does not, check the base case and what you mark as done."
        )
        return Symptom("recursion", "The recursion goes too deep", (hint,))
    if "SystemExit" in names:
        hint = "`sys.exit()`, `exit()` and `quit()` end the caller too. Use `return` or `raise` instead."
        return Symptom("exit", "Your code exits", (hint,))
    if "EOFError" in names and message == "EOF when reading a line":
        if case and case.stdin:
            return Symptom(
                "input", "More input is read than there is", ("`input()` is called once too often.",)
            )
        hint = "Nobody types anything while your code is checked. Remove the call of `input()`."
        return Symptom("input", "Your code waits for input()", (hint,))
    if "ModuleNotFoundError" in names and (match := re.match(r"No module named '([\w.]+)'$", message)):
        hint = (
            f"{code(match[1])} is neither installed in the Python that ran your code nor among your files. "
            "If it is your own, hand it in too. If it is a package, ask whether you may use it."
        )
        return Symptom(
            "missing-package", f"The module {clipped(match[1])} is missing", (hint,), clipped(match[1])
        )
    if "NameError" in names and (match := re.match(r"name '(\w+)' is not defined", message)):
        return _undefined(survey, match[1], f"The name {clipped(match[1])} is not defined")
    if not raised.frames and (match := re.match(r"module '\w+' has no attribute '(\w+)'", message)):
        return _undefined(survey, match[1], f"The name {clipped(match[1])} is not defined")  # in `__all__`
    if "FileNotFoundError" in names or "PermissionError" in names:
        return _hard_coded(survey, message)
    return None


def crash(survey: Survey, raised: Raised) -> Symptom:
    place, name = _place(survey, raised), clipped(raised.name, 60)
    hints = (MEANINGS[name],) if name in MEANINGS else ()
    if not raised.frames and "SyntaxError" not in raised.names:
        hints = ("None of your lines was running: the error comes from using what your code made.",)
    return Symptom("crash", f"{name}{place}", hints, name + place)


def _place(survey: Survey, raised: Raised) -> str:
    line = survey.source.at(raised.frames[-1]) if raised.frames else None
    return f" at line {line.line} of {line.file}" if line else ""


def _raise(error: ExpectedError) -> str:
    return f"raise {error.name}({error.message!r})"


def _built_not_raised(survey: Survey, wanted: ExpectedError) -> int | None:
    """A line that is nothing but a call of the exception's class, with this message."""
    name, message = re.escape(wanted.name), re.escape(wanted.message or "")
    call = rf"""^\s*(if .*:\s*|return )?{name}\(['"]{message}['"]\)\s*(#|$)"""
    for number, _ in survey.source.search(call):
        if not survey.source.entry[number - 2].rstrip().endswith(("(", "[", "{", ",", "\\")):
            return number
    return None


def _wrong_message(survey: Survey, wanted: ExpectedError, raised: Raised) -> Symptom:
    right, wrong = wanted.message or "", raised.message
    if ExpectedError(wanted.name, wrong) in survey.errors:
        hints = (
            f"You raise {code(wrong)} where it should be {code(right)}",
            "Check which rule this input breaks and, if it breaks several, which of them comes first.",
        )
        return Symptom("other-error", f"The other {wanted.name} is raised", hints, wanted.name, right)
    if right == wrong.rstrip():
        return spacing("Your exception's message ends with whitespace that should not be there.")
    hint = f"The class is right. Its message should be {code(right)}" + (
        "" if wrong else ", and yours has none."
    )
    symptom = Symptom("wrong-message", f"{wanted.name} has the wrong message", (hint,), wanted.name, right)
    return near_miss(right, wrong, survey.wordings, None) or symptom


def _instead_of(wanted: ExpectedError | None, raised: Raised) -> Symptom | None:
    if not wanted or raised.message != wanted.message or "SystemExit" in raised.names:
        return None
    hint = f"The message is right, but the class must be named {code(wanted.name)}, not {code(raised.name)}."
    return Symptom(
        "wrong-class", f"{clipped(raised.name, 60)} is raised in place of {wanted.name}", (hint,), wanted.name
    )


def _refused(survey: Survey, raised: Raised) -> Symptom | None:
    if ExpectedError(raised.name, raised.message) not in survey.errors:
        return None
    place = _place(survey, raised)
    hint = f"This input is valid, yet you raise {code(str(raised))}{place}. Check the condition for that."
    return Symptom("refused", "Valid input is refused", (hint,), variant=str(raised))


def _call_failed(survey: Survey, step: StepResult, raised: Raised) -> Symptom | None:
    """The step's own code failed, before or after any of the student's ran."""
    if raised.frames:
        return None
    message = raised.message[:1000]
    if raised.name == "AttributeError" and (
        match := re.match(r"'(\w+)' object has no attribute '(\w+)'", message)
    ):
        owner, name = clipped(match[1]), clipped(match[2])
        if owner != "NoneType":
            return _undefined(survey, name, f"{owner} has no {name}")
    if raised.name != "TypeError":
        return None
    if message == "__str__ returned non-string (type NoneType)":
        return (printed_not_returned if step.outcome.printed else returns_nothing)("__str__")
    if message.endswith("() takes no arguments"):
        return _undefined(survey, "__init__", "The class has no __init__")
    if match := re.match(r"([\w.]+)\(\) (takes|missing|got) ", message):
        hint = f"Match its parameters to {code(step.answer.run)}. Those of a method start with `self`."
        return Symptom("signature", f"{clipped(match[1])} takes other arguments", (hint,), clipped(match[1]))
    return None


def _undefined(survey: Survey, name: str, title: str) -> Symptom:
    name, defined = clipped(name), survey.source.definitions
    hint = f"Define {code(name)}, with exactly that spelling and letter case."
    if name not in survey.names and not name.startswith("__"):  # the task does not ask for it
        hint = f"{code(name)} is used before anything gives it a value. Check its spelling, and your imports."
    if name in defined:
        hint = f"Line {defined[name]} defines {code(name)}, but not where or when it is looked for."
    elif close := _misspelling(survey, name):
        hint = f"Line {defined[close]} defines {code(close)}, but the name used is {code(name)}."
    return Symptom("undefined-name", title, (hint,), name)


def _misspelling(survey: Survey, name: str) -> str | None:
    """A definition that is nearly `name`, and is not itself a name that the cases ask for."""
    unasked = (each for each in survey.source.definitions if each not in survey.names)
    return _closest(name, tuple(islice(unasked, 200)))


@lru_cache(maxsize=64)
def _closest(name: str, names: tuple[str, ...]) -> str | None:
    by_letters = {each.lower().replace("_", ""): each for each in names}
    close = get_close_matches(name.lower().replace("_", ""), by_letters, n=1, cutoff=0.75)
    return by_letters[close[0]] if close else None


def _hard_coded(survey: Survey, message: str) -> Symptom | None:
    match = re.search(r": '(.+)'$", message)
    if not match:
        return None
    for number, _ in survey.source.search(rf"""['"]{re.escape(match[1])}['"]"""):
        hint = (
            f"Line {number} names {code(match[1])}, which cannot be opened where your code is checked. "
            "Open only the file whose name your code is given."
        )
        return Symptom("hard-coded-file", "A file name is hard-coded", (hint,))
    return None
