"""A step that ran to its end with the wrong output or value."""

import re

from grader.feedback.hints.survey import Survey, subject
from grader.feedback.hints.swaps import transposed
from grader.feedback.hints.symptom import Symptom, code
from grader.feedback.hints.text import near_miss, spacing
from grader.feedback.hints.wording import pattern
from grader.feedback.literals import as_string, atoms, type_name
from grader.marking.align import align, common_ends
from grader.marking.lines import split_lines
from grader.model.results import StepResult

FLOOD = 200  # with this many lines too many, the others are not worth reading


def wrong_answer(survey: Survey, step: StepResult) -> list[Symptom]:
    if symptom := _wrong_channel(step) or _no_return(survey, step) or _constant(survey, step):
        return [symptom]
    found = wrong_output(survey, step)
    expected, actual = step.answer.returns, step.outcome.returned
    if expected is not None and actual is not None and expected != actual:
        found[:0] = _wrong_value(survey, step, expected, actual)
    return found or [_unexplained(step)]


def wrong_output(survey: Survey, step: StepResult) -> list[Symptom]:
    expected, actual = split_lines(step.answer.prints), split_lines(step.outcome.printed)
    if expected and not actual:
        return [Symptom("no-output", "Nothing is printed", ("This code should print its answer.",))]
    return _wrong_lines(survey, step, expected, actual) if expected != actual else []


def _criterion(step: StepResult, line: int | None = None) -> str | None:
    marks = step.step.marks
    if step.step.by_line and len(set(marks)) > 1:
        return None if line is None else marks[line]
    return marks[0] if marks else None


def _unexplained(
    step: StepResult, line: int | None = None, excess: int | None = None, criterion: str | None = None
) -> Symptom:
    criterion = criterion or _criterion(step, line)
    name = criterion or subject(step.answer.run)
    title = f"Wrong answer for {name}" if criterion else f"Wrong answer from {name}"
    return Symptom("wrong-answer", title, which=name, line=line, excess=excess)


def _wrong_channel(step: StepResult) -> Symptom | None:
    answer, printed, returned = step.answer, step.outcome.printed, step.outcome.returned or ""
    if (
        answer.returns
        and printed
        and not answer.prints
        and _prints_the_value(answer.returns, printed, returned)
    ):
        return printed_not_returned(subject(answer.run))
    if answer.prints and not printed and returned != "None":
        text = as_string(returned)
        if split_lines(returned if text is None else text) == split_lines(answer.prints):
            hint = f"{code(subject(answer.run))} returns the right answer, but should `print` it."
            return Symptom(
                "returned-not-printed", "The answer is returned where it should be printed", (hint,)
            )
    return None


def _prints_the_value(expected: str, printed: str, returned: str) -> bool:
    if expected == returned != "None":
        return False
    lines = split_lines(printed)
    if any(
        text is not None and split_lines(text + "\n") == lines for text in (expected, as_string(expected))
    ):
        return True
    # Several calls in one list, each of which printed its answer and returned nothing.
    values = [atom for atom in atoms(expected) if atom != "None"]
    as_printed = ([atom for atom in atoms(printed) if atom != "None"], [repr(line) for line in lines])
    return set(atoms(returned)) == {"None"} and bool(values) and values in as_printed


def printed_not_returned(name: str) -> Symptom:
    hint = f"{code(name)} prints its answer. Hand it back with `return`, and print nothing."
    return Symptom(
        "printed-not-returned", "The answer is printed where it should be returned", (hint,), variant=name
    )


def _constant(survey: Survey, step: StepResult) -> Symptom | None:
    given = step.outcome.printed, step.outcome.returned
    unscored = not step.step.marks and step.outcome.printed
    if survey.constants.get(step.step.marks) != given and not (
        unscored and given in survey.constants.values()
    ):
        return None
    return None if given == ("", "None") else same_answer(survey)


def _no_return(survey: Survey, step: StepResult) -> Symptom | None:
    name = subject(step.answer.run)
    return returns_nothing(name) if step.answer.returns and name in survey.always_none else None


def returns_nothing(name: str) -> Symptom:
    hint = (
        f"{code(name)} gives `None` in every case. That is what a function gives if it reaches no `return`."
    )
    return Symptom("returns-nothing", "Nothing is returned", (hint,), variant=name)


def same_answer(survey: Survey) -> Symptom:
    if survey.fixed_file:
        number, name = survey.fixed_file
        hint = (
            f"Your answer is the same for every input, and line {number} names {code(name)}. "
            "Open the file whose name your code is given."
        )
        return Symptom("hard-coded-file", "A file name is hard-coded", (hint,))
    hint = "The inputs differ and so do their right answers. Check that your code uses the input it is given."
    return Symptom("same-answer", "The same answer for every input", (hint,))


def _wrong_lines(survey: Survey, step: StepResult, expected: list[str], actual: list[str]) -> list[Symptom]:
    if len(actual) > len(expected) + FLOOD:
        return [_extra_lines([line for line in actual[:FLOOD] if line not in expected] or actual[-1:])]
    if len(expected) != len(actual):
        if [line for line in expected if line.strip()] == [line for line in actual if line.strip()]:
            more = len(actual) > len(expected)
            return [spacing("You have a blank line too many." if more else "A blank line is missing.")]
        if (
            any(map(str.isalpha, "".join(expected)))
            and " ".join(expected).split() == " ".join(actual).split()
        ):
            return [spacing("The words are right, but the lines break in other places.")]
    elif step.step.by_line and sorted(expected) == sorted(actual):
        return [
            Symptom("order", "The right lines in the wrong order", ("Print them in the order expected.",))
        ]
    short = step.step.by_line and len(actual) < len(expected)
    pairs = align(expected, survey.wordings.righted(actual, expected) if short else actual)
    found = []
    for i, j in pairs:
        if i is not None and j is None:
            found.append(_missing_line(survey, step, i, expected[i]))
        elif i is not None and j is not None and expected[i] != actual[j]:
            found.append(_wrong_line(survey, step, i, expected[i], actual[j]))
        if found and not step.step.by_line and found[-1].kind == "wrong-answer":
            telling = len(expected) == 1 or not step.step.marks
            return [found[-1]._replace(line=None, excess=found[-1].excess if telling else None)]
    extra = [actual[j] for i, j in pairs if i is None and j is not None]
    return [_extra_lines(extra), *found] if extra else found


def _wrong_line(survey: Survey, step: StepResult, index: int, expected: str, actual: str) -> Symptom:
    wordings = survey.wordings
    criterion = _criterion(step, index) or wordings.criterion(expected)
    if symptom := survey.swaps.in_pair(expected, actual) or _other_brackets(expected, actual):
        return symptom._replace(line=index)
    if symptom := near_miss(expected, actual, wordings, criterion):
        return symptom._replace(line=index)
    excess = None
    if pattern(expected) == pattern(actual) or wordings.knows(actual):
        right, wrong = wordings.count(expected, criterion), wordings.count(actual, criterion)
        excess = None if right is None or wrong is None else wrong - right
    return _unexplained(step, index, excess or None, criterion)


def _missing_line(survey: Survey, step: StepResult, index: int, expected: str) -> Symptom:
    criterion = step.step.marks[index] if step.step.by_line else survey.wordings.criterion(expected)
    if criterion is None:
        return _unexplained(step)
    hint = f"There is no line for {criterion}, such as {code(expected)}"
    return Symptom(
        "missing-output", "Lines are missing from the output", (hint,), variant=criterion, line=index
    )


def _extra_lines(lines: list[str]) -> Symptom:
    shown = next((line for line in lines if line.strip()), None)
    if shown is None:
        return spacing("You have a blank line too many.")
    if shown == "None":
        hint = "You print `None`, as happens when `print` is given the result of a call that returns nothing."
        return Symptom("extra-output", "More is printed than is asked for", (hint,), variant=shown)
    hints = (
        f"You print {code(shown)}, which is not asked for.",
        "Remove banners and debugging prints, or send them to `file=sys.stderr`, which is never compared.",
    )
    return Symptom("extra-output", "More is printed than is asked for", hints)


def _wrong_value(survey: Survey, step: StepResult, expected: str, actual: str) -> list[Symptom]:
    text, other = as_string(expected), as_string(actual)
    if text is not None and other is not None and len(text) > 1:
        if text.rstrip("\n") == other.rstrip("\n"):
            more = len(other) > len(text)
            return [
                spacing(
                    "Your text ends with a newline too many."
                    if more
                    else "Your text lacks its final newline."
                )
            ]
        found = _wrong_lines(survey, step, text.split("\n"), other.split("\n"))
        if all(symptom.kind != "extra-output" for symptom in found):
            return [symptom._replace(line=None) for symptom in found]
    symptom = (
        survey.swaps.in_pair(expected, actual)
        or transposed(expected, actual)
        or _other_type(expected, actual)
    )
    whole = all(re.fullmatch(r"-?\d{1,18}", value) for value in (expected, actual))
    return [symptom or _unexplained(step, excess=int(actual) - int(expected) if whole else None)]


def _other_brackets(expected: str, actual: str) -> Symptom | None:
    return _other_type(expected, actual) if expected[:1] in ("(", "[") else None


def _other_type(expected: str, actual: str) -> Symptom | None:
    right, wrong = type_name(expected), type_name(actual)
    if _as_lists(expected) == _as_lists(actual):  # they may lie deep inside
        first, _ = common_ends(expected, actual)
        right, wrong = type_name(expected[first : first + 1]), type_name(actual[first : first + 1])
    if right is None or wrong is None or right == wrong or _content(expected) != _content(actual):
        return None
    right, wrong = (f"an {name}" if name == "int" else f"a {name}" for name in (right, wrong))
    hint = f"The content is right, but the type counts too: {code(actual, 40)} is not {code(expected, 40)}."
    return Symptom(
        "wrong-type", f"{wrong.capitalize()} where {right} is expected", (hint,), f"{wrong} for {right}"
    )


def _as_lists(value: str) -> str:
    return value.replace("(", "[").replace(")", "]")


def _content(value: str) -> str:
    """What a value says, whatever its type: the same for `(1, 2)` and `[1, 2]`, or `3`, `3.0` and `'3'`."""
    truths = {"True": "1", "False": "0"}
    parts = atoms(value)
    if all(part[0] in "'\"" for part in parts):
        return "".join(part[1:-1] for part in parts)
    return ",".join(truths.get(part) or part.removesuffix(".0") for part in parts)
